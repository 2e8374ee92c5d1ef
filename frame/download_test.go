package frame

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMP4WithItsIndexLastOnAPipe(t *testing.T) {
	// The sound is more than ffmpeg buffers.
	video := readFile(t, encode(t, "-f lavfi -t 12 -i anullsrc -map 0 -map 1 -c:v mpeg4 -q:v 1 -c:a pcm_s16le b.mov")+"/b.mov")
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	play(t, "-", OpenOptions{Stdin: bytes.NewReader(video), Live: true}).want(t, 0, twelve...)
	for source, stdin := range map[string]io.Reader{"-": bytes.NewReader(video), serveFile(t, video, 0): nil} {
		if err := play(t, source, OpenOptions{Stdin: stdin, MaxDownload: 1 << 19}).err; !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "0.5 MiB") {
			t.Errorf("%s: %v", source, err)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// serveUnsized sends parts with a pause between them, and does not state their size.
func serveUnsized(t *testing.T, pause time.Duration, parts ...string) string {
	return camera(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		for i, part := range parts {
			time.Sleep(time.Duration(min(i, 1)) * pause)
			_, _ = io.WriteString(w, part)
			w.(http.Flusher).Flush()
		}
	})
}

// playSlowly fails if the source is played a second time.
func playSlowly(t *testing.T, source string, opts OpenOptions, want ...int) {
	t.Helper()
	var got []int
	opts.Warn = func(err error) { t.Errorf("%v", err) }
	for f, err := range Open(t.Context(), source, &opts) {
		if err != nil || len(got) == len(want) {
			t.Fatalf("after %v: %v", got, err)
		}
		got = append(got, shadeOf(f.Image))
		time.Sleep(2 * time.Millisecond)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestVideoOfNoStatedSizeIsPlayedOnce(t *testing.T) {
	t.Run("short", func(t *testing.T) {
		playSlowly(t, serveUnsized(t, 0, string(slices.Concat(flatJPEG(1), flatJPEG(2), flatJPEG(3), flatJPEG(4)))), OpenOptions{}, 1, 2, 3, 4)
	})
	t.Run("without a duration", func(t *testing.T) {
		playSlowly(t, serveUnsized(t, 0, string(readFile(t, encode(t, "-c:v mpeg4 -q:v 1 -live 1 a.mkv")+"/a.mkv"))), OpenOptions{}, twelve...)
	})
	t.Run("slow to come", func(t *testing.T) {
		header := strings.Replace(flatY4MHeader, "F10:1", "F1:60", 1)
		address := serveUnsized(t, readAheadTime+100*time.Millisecond, header+flatY4M(1)+flatY4M(2)+flatY4M(3)+flatY4M(4), flatY4M(5))
		playSlowly(t, address, OpenOptions{}, 1, 2, 3, 4, 5)
	})
}

func TestCameraOfNoStatedTypeIsConnectedAgain(t *testing.T) {
	address := camera(t, func(n int, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "video/x-motion-jpeg")
		for end := time.Now().Add(readAheadTime * 3 / 2); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
			if _, err := w.Write(flatJPEG(n)); err != nil {
				return
			}
			w.(http.Flusher).Flush()
		}
	})
	for f, err := range Open(t.Context(), address, nil) {
		if err != nil {
			t.Fatal(err)
		} else if shadeOf(f.Image) == 2 {
			return
		}
	}
	t.Error("it was taken for a file")
}
