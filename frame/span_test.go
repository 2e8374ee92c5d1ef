package frame

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

// wantSpan checks frames 7 to 10 of a source whose frame n has shade n+1 and comes n periods in.
func wantSpan(t *testing.T, source string, opts OpenOptions, period time.Duration) (first Frame) {
	t.Helper()
	opts.From, opts.To = 13*period/2, 10*period
	var got []int
	var last Frame
	for f, err := range Open(t.Context(), source, &opts) {
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if got = append(got, shadeOf(f.Image)); len(got) == 1 {
			first = f
		}
		if last = f; f.Time != time.Duration(shadeOf(f.Image)-1)*period {
			t.Errorf("%s: shade %d comes at %v", source, shadeOf(f.Image), f.Time)
		}
	}
	if !slices.Equal(got, []int{8, 9, 10, 11}) || first.Progress > 0.2 || source != "-" && last.Progress < 0.99 {
		t.Errorf("%s: shades %v, progress from %v to %v", source, got, first.Progress, last.Progress)
	}
	return first
}

func TestSpan(t *testing.T) {
	dir, video := t.TempDir(), flatY4MHeader
	for _, shade := range twelve {
		writeFile(t, dir, fmt.Sprintf("%d.png", shade), picturetest.PNG(flat(shade)))
		video += flatY4M(shade)
	}
	writeFile(t, dir, "1.png", []byte("damaged, but never looked at"))
	wantSpan(t, dir, OpenOptions{Warn: func(err error) { t.Error(err) }}, time.Second)
	wantSpan(t, writeFile(t, dir, "a.y4m", []byte(video)), OpenOptions{}, time.Second/10)

	for want, opts := range map[string]OpenOptions{
		"from 1m0s on":            {From: time.Minute},
		"from 1.1s on up to 1.2s": {From: 1100 * time.Millisecond, To: 1200 * time.Millisecond},
	} {
		if err := play(t, dir, opts).err; !errors.Is(err, ErrNoFrames) || !strings.Contains(err.Error(), want) {
			t.Error(err)
		}
	}
}

func TestSpanOfAVideoIsReachedBySeeking(t *testing.T) {
	const slow = "-vf setpts=4*PTS -r 1/4 -g 2 -q:v 1 -c:v mpeg4 "
	dir := encode(t, slow+"a.mp4 "+slow+"a.mkv -vf setpts=4*PTS -fps_mode passthrough -g 2 -q:v 1 -c:v mpeg2video a.ts")
	for _, name := range []string{"/a.mp4", "/a.mkv"} {
		if first := wantSpan(t, dir+name, OpenOptions{}, 4*time.Second); first.Index >= 7 {
			t.Errorf("%s was decoded from its start", name)
		}
	}
	wantSpan(t, dir+"/a.ts", OpenOptions{}, 4*time.Second)
	wantSpan(t, "-", OpenOptions{Stdin: bytes.NewReader(readFile(t, dir+"/a.mkv"))}, 4*time.Second)
	if err := play(t, dir+"/a.mp4", OpenOptions{From: time.Hour}).err; !errors.Is(err, ErrNoFrames) {
		t.Error(err)
	}
}
