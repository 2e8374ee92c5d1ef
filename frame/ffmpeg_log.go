package frame

import (
	"bufio"
	"io"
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
)

// A stamp is what ffmpeg's log says about a frame, and about the video that it is from.
type stamp struct {
	time   time.Duration // from the start of the video; 0 if the frame has none
	start  time.Duration // of the video, by its own clock
	length time.Duration // of the video; 0 if it does not say
	matrix *colourMatrix // nil for BT.601, which is also assumed of a video that does not say
}

// readLog sends a stamp for each frame, passes on the errors that ffmpeg meets while
// it decodes, and returns those that may explain a failure.
func (f *feed) readLog(r io.Reader, stamps chan<- stamp) string {
	defer close(stamps)
	var (
		s        stamp
		reasons  []string
		decoding bool
	)
	for lines := bufio.NewScanner(r); lines.Scan(); {
		line := lines.Text()
		decoding = decoding || strings.HasPrefix(line, "[info] Stream mapping")
		if m := logFrame().FindStringSubmatch(line); m != nil && decoding {
			microseconds, _ := strconv.ParseInt(m[1], 10, 64)
			s.time = time.Duration(microseconds) * time.Microsecond
			stamps <- s
		} else if m := logDuration().FindStringSubmatch(line); m != nil && !decoding {
			s.length, _ = time.ParseDuration(m[1] + "h" + m[2] + "m" + m[3] + "s")
			s.start, _ = time.ParseDuration(m[4] + "s")
		} else if m := logMatrix().FindStringSubmatch(line); m != nil && !decoding {
			s.matrix = colourMatrices[m[1]]
		} else if m := logError().FindStringSubmatch(line); m != nil {
			reason := strings.TrimSuffix(m[1]+m[2], ".")
			reasons = append(reasons[max(0, len(reasons)-2):], reason)
			if decoding {
				f.warn(msg.Errorf("ffmpeg: %s", reason))
			}
		}
	}
	_, _ = io.Copy(io.Discard, r) // an overlong line must not block ffmpeg
	return strings.Join(reasons, "; ")
}
