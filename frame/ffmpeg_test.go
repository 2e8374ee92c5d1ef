//go:build unix

package frame

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// fakeFFmpeg returns a script that runs commands in a folder that holds one.y4m,
// and a video that needs it.
func fakeFFmpeg(t *testing.T, commands string) (program, video string) {
	dir := t.TempDir()
	writeFile(t, dir, "one.y4m", []byte(flatY4MHeader+flatY4M(1)))
	const start = "#!/bin/sh\nPATH=/usr/bin:/bin:$PATH\ncd \"${0%/*}\"\n" // the caller's PATH may hold only Go
	return writeFile(t, dir, "ffmpeg", []byte(start+commands)), writeFile(t, dir, "game.mp4", []byte("video"))
}

func TestFFmpegDoesNotOutliveTheContext(t *testing.T) {
	noLeaks(t)
	program, video := fakeFFmpeg(t, "echo $$ > pid; cat one.y4m; exec sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range Open(ctx, video, &OpenOptions{FFmpeg: program}) {
		cancel()
	}
	text, _ := os.ReadFile(filepath.Join(filepath.Dir(program), "pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || !errors.Is(last, context.Canceled) {
		t.Fatal(err, last)
	}
	if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the process is still there: %v", err)
	}
}

func TestOlderFFmpeg(t *testing.T) {
	program, video := fakeFFmpeg(t, `case "$*" in *-fps_mode*) echo "[error] Unrecognized option 'fps_mode'." >&2; exit 1;; esac; cat one.y4m`)
	play(t, video, OpenOptions{FFmpeg: program}).want(t, 0, 1)
}

func TestCameraArguments(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", "2", "-f v4l2 -i /dev/video2"},
		{"darwin", "0", "-f avfoundation -framerate 30 -i 0:none"},
		{"windows", "USB Camera", "-f dshow -i video=USB Camera"},
	} {
		if got := strings.Join(cameraArguments(c[0], c[1]), " "); got != c[2] {
			t.Errorf("%s: %s", c[0], got)
		}
	}
}

func TestRealFFmpeg(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	noLeaks(t)
	t.Chdir(t.TempDir())
	writeFile(t, ".", "in.y4m", []byte(flatY4MHeader+flatY4M(1)+flatY4M(5)+flatY4M(12)))
	ffmpeg := func(args ...string) {
		if out, err := exec.Command("ffmpeg", append([]string{"-v", "error"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	ffmpeg("-i", "in.y4m", "-q:v", "1", "-c:v", "mpeg4", "flat.mp4", "-q:v", "1", "-c:v", "mpeg4", "flat.mkv")

	// A phone stores its picture sideways, with a matrix that says so.
	phone, err := os.ReadFile("flat.mp4")
	if err != nil {
		t.Fatal(err)
	}
	copy(phone[bytes.Index(phone, []byte("tkhd"))+44:], "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
	r := play(t, writeFile(t, ".", "-对局: $(one); two.mp4", phone), OpenOptions{})
	r.want(t, 0, 1, 5, 12)
	if r.err == nil && r.last.Image.Bounds() != image.Rect(0, 0, 8, 16) {
		t.Errorf("bounds %v", r.last.Image.Bounds())
	}

	piped, err := os.ReadFile("flat.mkv")
	if err != nil {
		t.Fatal(err)
	}
	play(t, "-", OpenOptions{Stdin: bytes.NewReader(piped)}).want(t, 0, 1, 5, 12)

	err = play(t, writeFile(t, ".", "cut.mp4", phone[:100]), OpenOptions{}).err
	if err == nil || !strings.Contains(err.Error(), "ffmpeg cannot read it") || strings.Contains(err.Error(), "\n") {
		t.Errorf("cut-off video: %v", err)
	}
}

func TestOlderFFmpegOnAPipe(t *testing.T) {
	program, _ := fakeFFmpeg(t, `case "$*" in *-fps_mode*) exit 1;; esac; cat >/dev/null; cat one.y4m`)
	play(t, "-", OpenOptions{FFmpeg: program, Stdin: strings.NewReader("video")}).want(t, 0, 1)
}

func TestGivingUpOnFFmpegIsAnError(t *testing.T) {
	noLeaks(t)
	for _, source := range []string{"camera:0", "rtsp://127.0.0.1/"} { // the script opens neither
		program, _ := fakeFFmpeg(t, `if [ -e ran ]; then echo "[error] Gone." >&2; exit 1; fi; touch ran; cat one.y4m`)
		r := play(t, source, OpenOptions{FFmpeg: program, Retry: 150 * time.Millisecond})
		if len(r.shades) != 1 || len(r.warnings) != 1 || r.err == nil || !strings.Contains(r.err.Error(), "gave up") || !strings.Contains(r.err.Error(), "Gone") {
			t.Errorf("%s: %+v", source, r)
		}
	}
}

func TestFFmpegThatNeverStartsIsAnError(t *testing.T) {
	program, _ := fakeFFmpeg(t, "exec sleep 600")
	if err := play(t, "camera:0", OpenOptions{FFmpeg: program, Stall: 50 * time.Millisecond}).err; err == nil || !strings.Contains(err.Error(), "no frame for") {
		t.Error(err)
	}
}

func TestFFmpegsCauseIsKept(t *testing.T) {
	program, video := fakeFFmpeg(t, `cat >&2 <<END
[mov,mp4,m4a,3gp,3g2,mj2 @ 0x55d0] [error] moov atom not found
[in#0 @ 0x55d1] [error] Error opening input: Invalid data found when processing input
[error] Error opening input file file:game.mp4.
[fatal] Error opening input files: Invalid data found when processing input
END
exit 183`)
	if err := play(t, video, OpenOptions{FFmpeg: program}).err; err == nil || !strings.Contains(err.Error(), "cannot read it: moov atom not found") {
		t.Error(err)
	}
}

func TestFFmpegWarnsOnceOfEachKind(t *testing.T) {
	program, video := fakeFFmpeg(t, `echo "[info] Stream mapping:" >&2
for n in 1 2 3; do
	echo "[mjpeg @ 0x55d0] [error] unable to decode APP fields: Invalid data found when processing input" >&2
	echo "[mjpeg @ 0x55d0] [error] overread $n" >&2
done
cat one.y4m`)
	play(t, video, OpenOptions{FFmpeg: program}).want(t, 2, 1)
}

func TestCameraThatRefusesTheUsualRate(t *testing.T) {
	const camera = `case "$*" in *"%s -i"*) cat one.y4m; exit;; esac
for line in "Selected framerate (30.000000) is not supported by the device." "Supported modes:" "  1920x1080@[1.000000 60.000000]fps" \
	"  320x240@[25.000000 25.000000]fps" "  1280x720@[25.000000 25.000000]fps" "  640x480@[7.500002 7.500002]fps"
do echo "[avfoundation @ 0x7fba] [error] $line" >&2; done; exit 1`
	for accepted, input := range map[string][]string{
		"-video_size 1280x720 -framerate 25":  nil,
		"-framerate 60 -video_size 1920x1080": {"-video_size", "1920x1080"},
		"nothing":                             nil,
	} {
		program, _ := fakeFFmpeg(t, fmt.Sprintf(camera, accepted))
		for _, err := range Open(t.Context(), "camera:0", &OpenOptions{FFmpeg: program, FFmpegInput: input}) {
			if (err != nil) != (accepted == "nothing") || err != nil && !strings.Contains(err.Error(), "Selected framerate") {
				t.Errorf("%s: %v", accepted, err)
			}
			break
		}
	}
}
