package main

import (
	"strings"
	"testing"
)

// call runs the command in this process.
func call(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

func TestWrongCall(t *testing.T) {
	for _, arg := range []string{"juggle", "--juggle"} {
		if _, stderr, status := call(t, "", arg); status != 2 || !strings.Contains(stderr, "juggle") {
			t.Errorf("%s: status %d, message %q", arg, status, stderr)
		}
	}
}
