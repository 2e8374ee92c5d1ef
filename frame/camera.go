package frame

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// cameraInput returns ffmpeg's input arguments if source names a camera.
func cameraInput(source string) ([]string, bool) {
	name, ok := strings.CutPrefix(source, "camera:")
	if !ok && !strings.HasPrefix(source, "/dev/video") && !strings.HasPrefix(source, "/dev/v4l/") {
		return nil, false
	}
	return cameraArguments(runtime.GOOS, name), true
}

// What most cameras offer, and is enough.
const (
	usualRate  = 30
	usualWidth = 1280
)

func cameraArguments(system, name string) []string {
	switch system {
	case "darwin":
		// Most cameras refuse the default rate of 29.97.
		return []string{"-f", "avfoundation", "-framerate", strconv.Itoa(usualRate), "-i", name + ":none"}
	case "windows":
		return []string{"-f", "dshow", "-i", "video=" + name}
	}
	if !strings.HasPrefix(name, "/") {
		name = "/dev/video" + name
	}
	return []string{"-f", "v4l2", "-i", name}
}

// A cameraMode is a size of picture with its highest rate. On macOS, ffmpeg accepts
// only that very rate, and lists the camera's modes when it refuses another.
type cameraMode struct {
	width, height int
	rate          float64
}

// camera sends the frames of a camera. If that refuses the usual rate, it tries the camera's own.
func (f *feed) camera(ctx context.Context, args []string) error {
	sent := f.sent
	first := f.ffmpeg(ctx, ffmpegInput{args: args})
	refusal, ok := errors.AsType[*ffmpegError](first)
	if !ok || f.sent > sent {
		return first
	}
	for _, m := range modesToTry(refusal.modes) {
		size := strconv.Itoa(m.width) + "x" + strconv.Itoa(m.height)
		mode := []string{"-video_size", size, "-framerate", strconv.FormatFloat(m.rate, 'f', -1, 64)}
		err := f.ffmpeg(ctx, ffmpegInput{args: slices.Concat(args[:len(args)-2], mode, args[len(args)-2:])})
		if f.sent > sent || ctx.Err() != nil {
			return err
		}
	}
	return first
}

// modesToTry returns one mode for each rate, the nearest to the usual first. The others
// are needed where [OpenOptions.FFmpegInput] overrides the size.
func modesToTry(modes []cameraMode) []cameraMode {
	slices.SortFunc(modes, func(a, b cameraMode) int {
		return cmp.Or(
			cmp.Compare(math.Abs(a.rate-usualRate), math.Abs(b.rate-usualRate)), cmp.Compare(a.rate, b.rate),
			cmp.Compare(max(a.width-usualWidth, usualWidth-a.width), max(b.width-usualWidth, usualWidth-b.width)))
	})
	return slices.CompactFunc(modes, func(a, b cameraMode) bool { return a.rate == b.rate })
}
