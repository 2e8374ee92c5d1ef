package main

import (
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/crescent/crescent/frame"
)

func TestSpanFlags(t *testing.T) {
	const refused = -1
	for args, want := range map[string]time.Duration{
		"--from 90": 90 * time.Second, "--from 1:30.5": 90500 * time.Millisecond, "--from 75:00": 75 * time.Minute,
		"--from 1:02:03": 3723 * time.Second, "--to 2m --from 1m30s": 90 * time.Second, "--from 0": 0,
		"--from 1:75": refused, "--from -3s": refused, "--from soon": refused, "--to 0": refused,
		"--from 9 --to 9": refused, "--to 5 --from 9": refused,
	} {
		var o frame.OpenOptions
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		registerSpan(flags, &o)
		if err := flags.Parse(strings.Fields(args)); (err != nil) != (want == refused) || err == nil && o.From != want {
			t.Errorf("%s: from %v, error %v", args, o.From, err)
		}
	}
}

func TestRecordKeepsTrueTimesInASpan(t *testing.T) {
	photos := inEmptyFolder(t)
	if out, stderr, _ := call(t, "", "record", photos, "--from", "1"); strings.Contains(out, "h2e2") || !strings.Contains(out, "0:01  new game") {
		t.Errorf("from 1:\n%s%s", out, stderr)
	}
	if out, stderr, status := call(t, "", "record", photos, "--to", "0.5"); strings.Contains(out, "h2e2") || status != 0 {
		t.Errorf("to 0.5:\n%s%s", out, stderr)
	}
}
