package frame

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// logTimes is the filter that makes ffmpeg log each frame's time in microseconds, just
// before it writes the frame. Y4M has no room for that. Only frames with metadata are logged.
const logTimes = "settb=AVTB,metadata=mode=add:key=frame:value=1,metadata=mode=print:key=frame"

var (
	logDuration = pattern(`^\[info\] +Duration: (?:(\d+):(\d+):([\d.]+)|N/A)(?:, start: (-?[\d.]+))?`)
	logMatrix   = pattern(`^\[info\] +Stream #.*: Video: .*\w\((?:[^()]*, )?(bt709|bt2020nc)[,/)]`)
	logFrame    = pattern(`frame:\d+ +pts:(\S+) +pts_time:`)
	logError    = pattern(`\[(?:error|fatal|panic)\] (.*\S)|\[warning\] (Failed to open segment.*\S)`)
	logMode     = pattern(`^(\d+)x(\d+)@\[[\d.]+ ([\d.]+)\]fps`)
	logNumber   = pattern(`0x[[:xdigit:]]+|-?\d+`)
)

// A stamp is what ffmpeg's log says about a frame, and about the video that it is from.
type stamp struct {
	time   time.Duration // from the start of the video; 0 if the frame has none
	start  time.Duration // of the video, by its own clock
	length time.Duration // of the video; 0 if it does not say
	matrix *colourMatrix // nil for BT.601, which is also assumed of a video that does not say
}

// An ffmpegError is the errors in ffmpeg's log that may explain a failure: of the last run of
// them, with no frame between, the first two and the last. The first names the cause, and
// since version 6.1 the last three say only that the input could not be opened.
type ffmpegError struct {
	lines []string
	modes []cameraMode
}

func (e *ffmpegError) Error() string { return strings.Join(e.lines, "; ") }

func (e *ffmpegError) add(line string) {
	if m := logMode().FindStringSubmatch(line); m != nil {
		var mode cameraMode
		mode.width, _ = strconv.Atoi(m[1])
		mode.height, _ = strconv.Atoi(m[2])
		mode.rate, _ = strconv.ParseFloat(m[3], 64)
		e.modes = append(e.modes, mode)
	}
	if !slices.Contains(e.lines, line) {
		e.lines = append(e.lines[:min(len(e.lines), 2)], line)
	}
}

// mostWarnings bounds the kinds of error that are remembered, and so told, of one run of ffmpeg.
const mostWarnings = 100

// readLog sends a stamp for each frame, and passes on each kind of error that ffmpeg meets while
// it decodes, once. It returns nil if there was none.
func (f *feed) readLog(r io.Reader, stamps chan<- stamp) *ffmpegError {
	defer close(stamps)
	var (
		s                 stamp
		failure           *ffmpegError
		decoding, failing bool
		told              = map[string]bool{}
	)
	for lines := bufio.NewScanner(r); lines.Scan(); {
		line := lines.Text()
		decoding = decoding || strings.HasPrefix(line, "[info] Stream mapping")
		if m := logFrame().FindStringSubmatch(line); m != nil && decoding {
			microseconds, _ := strconv.ParseInt(m[1], 10, 64)
			s.time, failing = time.Duration(microseconds)*time.Microsecond, false
			stamps <- s
		} else if m := logDuration().FindStringSubmatch(line); m != nil && !decoding {
			s.length, _ = time.ParseDuration(m[1] + "h" + m[2] + "m" + m[3] + "s")
			s.start, _ = time.ParseDuration(m[4] + "s")
		} else if m := logMatrix().FindStringSubmatch(line); m != nil && !decoding {
			s.matrix = colourMatrices[m[1]]
		} else if m := logError().FindStringSubmatch(line); m != nil {
			if !failing {
				failure, failing = new(ffmpegError), true
			}
			reason := strings.TrimSpace(strings.TrimSuffix(m[1]+m[2], "."))
			failure.add(reason)
			if kind := logNumber().ReplaceAllString(reason, ""); decoding && !told[kind] && len(told) < mostWarnings {
				told[kind] = true
				f.warn(msg.Errorf("ffmpeg: %s", reason))
			}
		}
	}
	_, _ = io.Copy(io.Discard, r) // an overlong line must not block ffmpeg
	return failure
}
