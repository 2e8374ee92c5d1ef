package frame

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// ErrNoFFmpeg reports a source that needs ffmpeg where there is none.
var ErrNoFFmpeg = errors.New("ffmpeg was not found")

// cameraInput returns ffmpeg's input arguments if source names a camera.
func cameraInput(source string) ([]string, bool) {
	name, ok := strings.CutPrefix(source, "camera:")
	if !ok && !strings.HasPrefix(source, "/dev/video") && !strings.HasPrefix(source, "/dev/v4l/") {
		return nil, false
	}
	return cameraArguments(runtime.GOOS, name), true
}

func cameraArguments(system, name string) []string {
	switch system {
	case "darwin":
		// Most cameras refuse the default rate of 29.97.
		return []string{"-f", "avfoundation", "-framerate", "30", "-i", name + ":none"}
	case "windows":
		return []string{"-f", "dshow", "-i", "video=" + name}
	}
	if !strings.HasPrefix(name, "/") {
		name = "/dev/video" + name
	}
	return []string{"-f", "v4l2", "-i", name}
}

// ffmpeg sends the frames that ffmpeg decodes from an input, whose arguments end
// with "-i" and its name. It turns phone videos upright by itself.
func (f *feed) ffmpeg(ctx context.Context, stdin io.Reader, input ...string) error {
	last := len(input) - 2
	args := slices.Concat([]string{"-hide_banner", "-nostdin", "-nostats", "-loglevel", "level+info"},
		input[:last], f.opts.FFmpegInput, input[last:], []string{"-an", "-sn", "-dn", "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe"})
	run := func(more ...string) error {
		return f.runFFmpeg(ctx, stdin, slices.Concat(args, more, []string{"pipe:1"}))
	}
	// Left to itself, ffmpeg drops and repeats frames to even out their rate. The
	// option against that was renamed in version 5.1. A pipe cannot be read twice,
	// so it gets one try, without the option.
	if stdin != nil {
		return run()
	}
	err := run("-fps_mode", "passthrough")
	if err != nil && f.sent == 0 && strings.Contains(err.Error(), "fps_mode") {
		err = run("-vsync", "passthrough")
	}
	return err
}

func (f *feed) runFFmpeg(ctx context.Context, stdin io.Reader, args []string) error {
	running, kill := context.WithCancel(ctx)
	defer kill()
	cmd := exec.CommandContext(running, f.opts.FFmpeg, args...)
	toStdin, err1 := cmd.StdinPipe()
	stdout, err2 := cmd.StdoutPipe()
	stderr, err3 := cmd.StderrPipe()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w, and this source needs it: install it with \"apt install ffmpeg\", \"brew install ffmpeg\" or "+
			"\"winget install ffmpeg\", or from https://ffmpeg.org (photos, GIF, Y4M and MJPEG work without it)", ErrNoFFmpeg)
	} else if err != nil {
		return err
	}
	// If ffmpeg is a wrapper, its child may hold the pipes open after the kill.
	defer context.AfterFunc(running, func() { _, _ = stdout.Close(), stderr.Close() })()

	complaint := make(chan string, 1)
	go func() { complaint <- f.readLog(stderr) }()
	if stdin != nil {
		f.workers.Go(func() {
			_, _ = io.Copy(toStdin, stdin) // ffmpeg reports an input that ends early
			_ = toStdin.Close()
		})
	}

	in := newInput(stdout, 0)
	var err error
	if head, _ := in.Peek(1); len(head) > 0 {
		err = f.y4m(ctx, in)
	}
	if err != nil {
		kill()
	}
	reason := <-complaint
	switch failure := cmd.Wait(); {
	case err != nil:
		return err
	case failure != nil && reason != "":
		return fmt.Errorf("ffmpeg cannot read it: %s", reason)
	case failure != nil:
		return fmt.Errorf("ffmpeg: %w", failure)
	}
	return nil
}

var (
	logDuration = regexp.MustCompile(`^\[info\] +Duration: (\d+):(\d+):([\d.]+)`)
	logError    = regexp.MustCompile(`\[(?:error|fatal|panic)\] (.*\S)`)
)

// readLog notes the video's length, passes on the errors that ffmpeg meets while
// it decodes, and returns those that may explain a failure.
func (f *feed) readLog(r io.Reader) string {
	var (
		reasons  []string
		decoding bool
	)
	for lines := bufio.NewScanner(r); lines.Scan(); {
		line := lines.Text()
		decoding = decoding || strings.HasPrefix(line, "[info] Stream mapping")
		if m := logDuration.FindStringSubmatch(line); m != nil {
			length, _ := time.ParseDuration(m[1] + "h" + m[2] + "m" + m[3] + "s")
			f.length.Store(int64(length))
		} else if m := logError.FindStringSubmatch(line); m != nil {
			reason := strings.TrimSuffix(m[1], ".")
			reasons = append(reasons[max(0, len(reasons)-2):], reason)
			if decoding {
				f.warn(fmt.Errorf("ffmpeg: %s", reason))
			}
		}
	}
	_, _ = io.Copy(io.Discard, r) // an overlong line must not block ffmpeg
	return strings.Join(reasons, "; ")
}
