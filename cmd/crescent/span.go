package main

import (
	"regexp"
	"time"

	"github.com/spf13/pflag"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
)

// registerSpan adds the flags that choose a part of the source.
func registerSpan(flags *pflag.FlagSet, o *frame.OpenOptions) {
	flags.Var(timeFlag{&o.From, o}, "from", "begin at this `time` in the source, such as 90, 1:30 or 1:02:03; times stay those of the whole")
	flags.Var(timeFlag{&o.To, o}, "to", "end at this `time` in the source")
}

// A timeFlag is one end of the span.
type timeFlag struct {
	time *time.Duration
	span *frame.OpenOptions
}

func (f timeFlag) Type() string { return "time" }

func (f timeFlag) String() string {
	if *f.time == 0 {
		return ""
	}
	return f.time.String()
}

// clockTime matches a time as a video player shows it, or a number of seconds.
var clockTime = regexp.MustCompile(`^(?:(?:(\d+):([0-5]?\d)|(\d+)):([0-5]?\d)|(\d+))(\.\d+)?$`)

func (f timeFlag) Set(text string) error {
	if m := clockTime.FindStringSubmatch(text); m != nil {
		text = "0" + m[1] + "h0" + m[2] + m[3] + "m" + m[4] + m[5] + m[6] + "s"
	}
	t, err := time.ParseDuration(text)
	if err != nil || t < 0 {
		return msg.New("want a time such as 90, 1:30, 1:02:03 or 1m30s")
	}
	if *f.time = t; f.span.To <= f.span.From && (f.span.To > 0 || f.time == &f.span.To) {
		return msg.New("--to must be later than --from")
	}
	return nil
}
