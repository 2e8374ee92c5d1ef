package frame

import (
	"strconv"
	"time"
)

// seekMargin is how long before [OpenOptions.From] ffmpeg is told to start. In a format without an
// index, such as MPEG-TS, it may land after a key frame, and these are seldom further apart.
const seekMargin = 10 * time.Second

// seek returns where to start in a video that allows it, and ffmpeg's arguments for that.
func (o *OpenOptions) seek() (time.Duration, []string) {
	if o.From <= seekMargin {
		return 0, nil
	}
	at := (o.From - seekMargin).Truncate(time.Second)
	return at, []string{"-ss", strconv.Itoa(int(at.Seconds()))}
}

// progress turns a frame's share of its source into its share of the span from From to To.
func (o *OpenOptions) progress(f Frame) float64 {
	if f.Progress == 0 || o.From <= 0 && o.To <= 0 {
		return f.Progress
	}
	end := f.Time.Seconds() / f.Progress
	if o.To > 0 {
		end = min(end, o.To.Seconds())
	}
	if f.Time <= o.From {
		return 0
	}
	return min(1, (f.Time-o.From).Seconds()/(end-o.From.Seconds()))
}
