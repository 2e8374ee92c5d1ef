package frame

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// ErrNoFFmpeg reports a source that needs ffmpeg where there is none.
var ErrNoFFmpeg = msg.New("ffmpeg was not found")

// An ffmpegInput is a source that ffmpeg decodes.
type ffmpegInput struct {
	args  []string  // they end with "-i" and its name
	stdin io.Reader // what "pipe:0" reads, or nil
	// remote says that ffmpeg fetches it, and so ends in the same way if the connection breaks.
	remote bool
	// buffered says that its frames come in bursts, so that only their own times will do
	// even if it is live. Whether it is shows only once ffmpeg has opened it.
	buffered bool
	playlist bool
	seekable bool
	skipped  time.Duration // by seeking; ffmpeg counts its times from there
}

func fileInput(path string) ffmpegInput {
	// The prefix keeps ffmpeg from taking the name for an option or a URL.
	return ffmpegInput{args: []string{"-i", "file:" + path}, seekable: true}
}

func pipeInput(r io.Reader) ffmpegInput {
	return ffmpegInput{args: []string{"-i", "pipe:0"}, stdin: r}
}

// ffmpeg sends the frames that ffmpeg decodes. It turns phone videos upright by itself.
func (f *feed) ffmpeg(ctx context.Context, in ffmpegInput) error {
	last := len(in.args) - 2
	var seek []string
	if in.seekable {
		in.skipped, seek = f.opts.seek()
	}
	run := func(syncOption string) error {
		return f.runFFmpeg(ctx, in, slices.Concat(
			[]string{"-hide_banner", "-nostdin", "-nostats", "-loglevel", "level+info"}, in.args[:last], seek, f.opts.FFmpegInput, in.args[last:],
			[]string{"-an", "-sn", "-dn", "-vf", logTimes, "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe", syncOption, "passthrough", "pipe:1"}))
	}
	// Left to itself, ffmpeg drops and repeats frames to even out their rate. The
	// option against that was renamed in version 5.1. A pipe cannot be read twice,
	// so there the new name is first tried without it.
	const newName, oldName = "-fps_mode", "-vsync"
	if in.stdin != nil && exec.CommandContext(ctx, f.opts.FFmpeg, newName, "passthrough", "-version").Run() != nil {
		return run(oldName)
	}
	err := run(newName)
	if err != nil && in.stdin == nil && strings.Contains(err.Error(), "option 'fps_mode'") {
		err = run(oldName)
	}
	return err
}

func (f *feed) runFFmpeg(ctx context.Context, in ffmpegInput, args []string) error {
	f.watchdog.start(slowStall * f.opts.Stall)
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
		return msg.Errorf("%w, and this source needs it: install it with \"apt install ffmpeg\", \"brew install ffmpeg\" or "+
			"\"winget install ffmpeg\", or from https://ffmpeg.org (photos, GIF, Y4M and MJPEG work without it)", ErrNoFFmpeg)
	} else if err != nil {
		return err
	}
	// If ffmpeg is a wrapper, its child may hold the pipes open after the kill.
	defer context.AfterFunc(running, func() { _, _ = stdout.Close(), stderr.Close() })()

	stamps, complaint, unread := make(chan stamp, 64), make(chan *ffmpegError, 1), make(chan error, 1)
	go func() { complaint <- f.readLog(stderr, stamps) }()
	if in.stdin != nil {
		f.workers.Go(func() { pump(toStdin, in.stdin, unread) })
	}

	frames, b := newInput(stdout, 0), &playback{feed: f, input: in, stamps: stamps}
	var err error
	if head, _ := frames.Peek(1); len(head) > 0 {
		err = f.y4m(ctx, frames, b)
	}
	if err != nil {
		kill()
	}
	for range stamps { // of frames that did not come
	}
	reason := <-complaint
	switch failure := cmd.Wait(); {
	case err != nil:
		return err
	case len(unread) > 0:
		return <-unread
	case failure != nil && reason != nil:
		return msg.Errorf("ffmpeg cannot read it: %w", reason)
	case failure != nil:
		return msg.Errorf("ffmpeg: %w", failure)
	case in.remote && b.missing() > 0 && reason != nil:
		return msg.Errorf("the video broke off at %v of %v: %w", b.last.time.Round(time.Second), b.last.length.Round(time.Second), reason)
	case b.last.length > 0 && b.missing() == 0 && b.last.time <= b.last.length+lengthSlack:
		f.live = false // it was a recording, and has been played to its end
	}
	return nil
}

// pump copies r to w and closes w. If r fails, it first sends the error to unread.
func pump(w io.WriteCloser, r io.Reader, unread chan<- error) {
	_, _ = io.Copy(w, readerFunc(func(p []byte) (int, error) { // ffmpeg says why it stops reading
		n, err := r.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			unread <- err
		}
		return n, err
	}))
	_ = w.Close()
}
