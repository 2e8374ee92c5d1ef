package frame

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// ErrNoFrames reports a source that ended without one readable frame.
var ErrNoFrames = msg.New("no readable frames")

// A Frame is one picture of a source.
type Frame struct {
	// Image is valid until the loop asks for the next frame, which may reuse its
	// pixels.
	Image image.Image
	// Index counts the source's frames from 0, the skipped and dropped included.
	Index int
	// Time runs from the start of the source: by a video's own times, by the clock
	// for a camera, and at one second a photo for a folder. It never goes back.
	Time time.Duration
	// Still marks a scene at rest, which its source does not repeat as a video
	// would: a photo, or a frame of a GIF unless that is shown for under 150 ms.
	Still bool
	// Name is the path of a photo, and otherwise empty.
	Name string
	// Progress is the share of the source read so far, or of the span that the
	// options choose, up to 1. It is 0 where the
	// length is unknown.
	Progress float64
}

// OpenOptions adjust [Open]. Nil and zero mean the defaults.
type OpenOptions struct {
	// Limits bound each frame.
	Limits Limits
	// Live treats a pipe as a camera. Cameras and streams from a URL always are
	// live, and files and folders never, be they on a disk or on a server.
	Live bool
	// FrameRate is the frames a second of an MJPEG file or pipe, which does not
	// say. The default is 5.
	FrameRate float64
	// From and To keep only the frames whose Time lies between them, both included.
	// A To of zero is the end. Times stay those of the whole source. A video
	// file is entered by seeking, and Index then counts from where decoding starts.
	From, To time.Duration
	// MaxDownload bounds the temporary file for an MP4 that has its index at the
	// end, and comes through a pipe or from a server that cannot send parts of it.
	// The default is 4 GiB.
	MaxDownload int64
	// Warn is told of each frame that is skipped and each connection that is
	// lost. It is called from the goroutine that runs the loop.
	Warn func(error)

	// Stdin is the source "-"; the default is [os.Stdin]. To end a Read that
	// blocks when the loop ends, Open closes it if it can and has no other way.
	Stdin io.Reader

	// Stall is how long a camera or a URL may send no frame before it is connected
	// again. The default is 10 seconds. It is doubled for a playlist, and for the
	// first frame through ffmpeg.
	Stall time.Duration
	// Retry is how long to keep trying a camera or a URL that has stopped sending
	// frames, before that is an error. The default is one minute.
	Retry time.Duration

	// FFmpeg is the program that decodes videos and opens cameras. The default is
	// "ffmpeg", found on the PATH.
	FFmpeg string
	// FFmpegInput holds arguments to put before ffmpeg's input, such as
	// {"-video_size", "1280x720"}.
	FFmpegInput []string
}

// Open returns the frames of a source, which is one of these:
//
//   - a folder of photos, in natural order (2 before 10), other files ignored;
//   - one photo, or an animated GIF;
//   - a Y4M, MJPEG or Netpbm file, or "-" for standard input;
//   - an http or https URL that serves any such file, an MJPEG stream, or single
//     pictures, which are fetched again and again;
//   - through ffmpeg, any other video file, pipe or URL (HLS, rtsp), and a
//     camera: "/dev/video0", or "camera:" and its number (Linux, macOS) or its
//     name (macOS, Windows).
//
// An https URL may end with "#sha256=" and the fingerprint of a certificate, as the
// error for an unknown one gives it. That certificate is then trusted, and no other.
//
// A live source keeps only its newest frame while the loop is busy, and drops the
// others undecoded. Any other source delivers every frame. A damaged frame is
// skipped and reported to [OpenOptions.Warn].
//
// An error is the last value of the sequence; once ctx is done, it is ctx.Err().
// Nothing is opened until the loop starts, and when the loop ends, for whatever
// reason, so have all the goroutines and processes that it started. Memory does
// not grow with the length of a stream.
func Open(ctx context.Context, source string, opts *OpenOptions) iter.Seq2[Frame, error] {
	var o OpenOptions
	if opts != nil {
		o = *opts
	}
	o.FFmpeg = cmp.Or(o.FFmpeg, "ffmpeg")
	if !(o.FrameRate > 0) {
		o.FrameRate = 5
	}
	if o.MaxDownload <= 0 {
		o.MaxDownload = 4 << 30
	}
	o.From, o.MaxDownload = max(o.From, 0), min(o.MaxDownload, 1<<62)
	if o.Stall <= 0 {
		o.Stall = 10 * time.Second
	}
	if o.Retry <= 0 {
		o.Retry = time.Minute
	}
	if o.Stdin == nil {
		o.Stdin = os.Stdin
	}
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	return func(yield func(Frame, error) bool) {
		err := newFeed(o).run(ctx, source, func(f Frame) bool { return yield(f, nil) })
		if err != nil {
			yield(Frame{}, err)
		}
	}
}

// produce sends the frames of any source.
func (f *feed) produce(ctx context.Context, source string) error {
	if source == "-" {
		return f.stream(ctx, f.opts.Stdin, "")
	}
	if args, ok := cameraInput(source); ok {
		return f.reconnect(ctx, source, func(ctx context.Context) error { return f.camera(ctx, args) })
	}
	if isURL(source) {
		return f.url(ctx, escapeLogin(source))
	}
	file, err := openWithoutWaiting(source)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return f.folder(ctx, source)
	}
	return f.stream(ctx, file, source)
}

// stream sends the frames of a file or a pipe, whose path may be unknown.
func (f *feed) stream(ctx context.Context, r io.Reader, path string) error {
	size := fileSize(r)
	f.live = f.opts.Live && size == 0
	if size == 0 {
		r = interruptible(ctx, r)
	}
	in := newInput(r, size)
	head, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	picture, notPicture := identify(head)
	foreign := foreignFormatOf(head)
	switch {
	case hasMagic(head, y4mMagic):
		return f.y4m(ctx, in, nil)
	case hasMagic(head, gifMagic):
		return f.gif(ctx, in)
	case hasMagic(head, jpegMagic) && !isPhotoName(path), // a photo may carry previews after its end
		hasMagic(head, multipartMagics...), // as saved from a URL
		strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".mjp"):
		return f.mjpeg(ctx, in)
	case isNetpbm(head) && !isPhotoName(path):
		return f.netpbm(ctx, in)
	case picture != nil:
		return f.photo(ctx, in, picture, path)
	case len(head) == 0, foreign != nil && !foreign.streams, isPhotoName(path):
		return notPicture
	case size > 0 && path != "":
		return f.ffmpeg(ctx, fileInput(path))
	case hasIndexLast(head, f.live):
		return f.downloadedVideo(ctx, in)
	}
	return f.ffmpeg(ctx, pipeInput(in))
}

// photo sends the one picture of a file or a pipe.
func (f *feed) photo(ctx context.Context, in *input, kind *format, path string) error {
	if err := f.opts.Limits.checkBytes(in.size); err != nil {
		return err
	}
	data, err := readAll(in, in.size, f.opts.Limits)
	if err != nil {
		return err
	}
	img, err := decodeBytes(data, f.opts.Limits)
	if err != nil {
		return err
	}
	if kind.hasMore != nil && kind.hasMore(data) {
		f.warn(msg.Errorf("only the first picture of this %s is read; save the others as files in a folder, or as a video", kind.name))
	}
	return f.send(ctx, &packet{Frame: Frame{Image: img, Still: true, Name: path, Progress: 1}})
}

// An input is a buffered stream that knows how far it has been read.
type input struct {
	*bufio.Reader
	source countingReader
	size   int64 // 0 unless it is a file of known length
}

func newInput(r io.Reader, size int64) *input {
	in := &input{source: countingReader{Reader: r}, size: size}
	in.Reader = bufio.NewReaderSize(&in.source, 16<<10)
	return in
}

func (in *input) progress() float64 {
	if in.size == 0 {
		return 0
	}
	return min(1, float64(in.source.n-int64(in.Buffered()))/float64(in.size))
}

type countingReader struct {
	io.Reader
	n int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}
