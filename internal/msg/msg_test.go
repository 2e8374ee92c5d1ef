package msg

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"
)

func TestErrorsWrapAsThoseOfPackageFmt(t *testing.T) {
	sentinel, path := New("100% wrong"), &fs.PathError{Op: "open", Path: "x", Err: io.EOF}
	one, two := Errorf("ply %d: %w", 3, sentinel), Errorf("%w: %w", sentinel, path)
	if errors.Unwrap(one) != sentinel || errors.Is(one, New("100% wrong")) { //nolint:errorlint // the very value is meant
		t.Error("one cause is not unwrapped by its identity")
	}
	if got, _ := errors.AsType[*fs.PathError](two); got != path || !errors.Is(two, sentinel) || !errors.Is(two, io.EOF) {
		t.Error("two causes are not both found")
	}
	if errors.Is(Errorf("%v", sentinel), sentinel) {
		t.Error("an error that was only printed is wrapped")
	}
}

func TestZeroPrinterChangesNothing(t *testing.T) {
	for _, v := range []any{
		New("100% wrong"), Text{}, Key("50%"), Textf("50%%"), 7, time.Second,
		Textf("%-5v|%5.1f%%|%.3q|%#02x|%c|%d|%v|%%w", Key("red"), 2.25, "abcdef", 7, 'a', time.March, []int{1, 2}),
		Textf("%[2]s %[1]s", "a", "b"), Join([]int{1, 2, 3, 4, 5}, ", "),
		errors.Join(Errorf("%w: %w", io.EOF, New("b")), fmt.Errorf("c: %w, d", &fs.PathError{Op: "open", Path: "%d", Err: io.EOF})),
	} {
		if got, want := (Printer{}).Sprint(v), fmt.Sprint(v); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPrinterReachesEveryDepth(t *testing.T) {
	p := Printer{
		Translate: func(key string, operands []any) (string, bool) {
			return fmt.Sprint(strings.ToUpper(key), operands), key != "%v, %v"
		},
		Operand: func(arg any) any {
			if arg == 1.5 {
				return 3.0
			}
			return arg
		},
	}
	err := fmt.Errorf("foreign: %w", Errorf("in %s: %w", "user's", Errorf("%.2f %v", 1.5, Join([]any{time.March, Key("k")}, ", "))))
	if got, want := p.Sprint(err), "foreign: IN %S: %W[user's %.2F %V[3.00 %V[MARCH[]], %V[K[]]]]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
