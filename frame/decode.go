package frame

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/crescent/crescent/internal/msg"
)

// The errors of this package wrap one of these, or an error of the system.
var (
	// ErrFormat reports data that is not in a format this package reads.
	ErrFormat = msg.New("not a readable picture")
	// ErrCorrupt reports a picture that is cut off or damaged.
	ErrCorrupt = msg.New("damaged picture")
	// ErrTooLarge reports a picture beyond the [Limits].
	ErrTooLarge = msg.New("picture too large")
)

// Limits bound one picture. Anything larger is refused with [ErrTooLarge]
// before its pixels are allocated. Nil and zero mean the defaults.
type Limits struct {
	// MaxPixels is width times height. The default is 120 million, but 36 million
	// (8K) for a frame of a video, and 9 million (4K) for a GIF that [Open] plays,
	// where a few bytes make a frame.
	MaxPixels int64
	// MaxBytes is the encoded size. The default is 256 MiB.
	MaxBytes int64
}

func (l *Limits) orDefaults() Limits {
	out := Limits{MaxPixels: picturePixels, MaxBytes: 256 << 20}
	if l != nil && l.MaxPixels > 0 {
		out.MaxPixels = l.MaxPixels
	}
	if l != nil && l.MaxBytes > 0 {
		out.MaxBytes = min(l.MaxBytes, 1<<62)
	}
	return out
}

// The defaults of [Limits.MaxPixels].
const (
	picturePixels = 120_000_000
	videoPixels   = 36_000_000
	gifPixels     = 9_000_000
)

// orPixels returns l with n for its default size.
func (l Limits) orPixels(n int64) Limits {
	if l.MaxPixels <= 0 {
		l.MaxPixels = n
	}
	return l.orDefaults()
}

func (l Limits) checkSize(w, h int) error {
	if w <= 0 || h <= 0 {
		return msg.Errorf("%w: its size is %d×%d", ErrCorrupt, w, h)
	}
	if int64(w) > l.MaxPixels/int64(h) {
		return msg.Errorf("%w: %d×%d is over the limit of %g megapixels", ErrTooLarge, w, h, float64(l.MaxPixels)/1e6)
	}
	return nil
}

func (l Limits) checkBytes(n int64) error {
	if n > l.MaxBytes {
		return msg.Errorf("%w: its data is over the limit of %.4g MiB", ErrTooLarge, float64(l.MaxBytes)/(1<<20))
	}
	return nil
}

// Load reads the picture in a file, within the default [Limits]. Its errors
// name the file. To set other limits, open the file and call [Decode].
//
// Of a TIFF with several pages it returns only the first. Read a scan with [Pages].
func Load(path string) (image.Image, error) {
	return load(path, nil)
}

func load(path string, limits *Limits) (image.Image, error) {
	return fromFile(path, func(r io.Reader) (image.Image, error) { return Decode(r, limits) })
}

// fromFile decodes a file, and names it in any error.
func fromFile[T any](path string, decode func(io.Reader) (T, error)) (picture T, err error) {
	f, err := os.Open(path)
	if err != nil {
		return picture, named(path, err)
	}
	defer f.Close() //nolint:errcheck // only read
	picture, err = decode(f)
	if err != nil && !errors.As(err, new(*fs.PathError)) {
		err = msg.Errorf("%s: %w", path, err)
	}
	return picture, err
}

// Decode reads r to its end and returns the picture in it, turned upright by
// its EXIF orientation. Of an animation or of several pages it returns the first; see [Pages].
func Decode(r io.Reader, limits *Limits) (image.Image, error) {
	lim := limits.orDefaults()
	data, err := readPicture(r, lim)
	if err != nil {
		return nil, err
	}
	return decodeBytes(data, lim)
}

// readPicture reads r to its end, unless its start shows that it is no picture.
func readPicture(r io.Reader, lim Limits) ([]byte, error) {
	size := fileSize(r)
	if inMemory, ok := r.(interface{ Len() int }); ok {
		size = int64(inMemory.Len())
	}
	br := bufio.NewReader(r)
	head, err := br.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if _, err := identify(head); err != nil {
		return nil, err
	}
	if err := lim.checkBytes(size); err != nil {
		return nil, err
	}
	return readAll(br, size, lim)
}

// fileSize is how much r has left if it is a regular file, and otherwise 0.
func fileSize(r io.Reader) int64 {
	f, ok := r.(*os.File)
	if !ok {
		return 0
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	at, _ := f.Seek(0, io.SeekCurrent)
	return max(0, info.Size()-at)
}

// readAll reads r, which is expected to hold size bytes, up to the limit.
func readAll(r io.Reader, size int64, lim Limits) ([]byte, error) {
	var buf bytes.Buffer
	buf.Grow(int(min(size, 1<<30)) + bytes.MinRead)
	n, err := buf.ReadFrom(io.LimitReader(r, lim.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return buf.Bytes(), lim.checkBytes(n)
}

// decodeBytes leaves data unchanged and keeps no reference to it.
func decodeBytes(data []byte, lim Limits) (image.Image, error) {
	f, err := identify(data)
	if err != nil {
		return nil, err
	}
	return f.picture(data, lim)
}

// picture decodes a file of this format, and turns it upright.
func (f *format) picture(data []byte, lim Limits) (image.Image, error) {
	config, err := f.config(data)
	if err != nil {
		return nil, explain(f.name, err)
	}
	if err := lim.checkSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	if f.densest != nil {
		if most := f.densest(data); most > 0 && int64(config.Width)*int64(config.Height)/most > int64(len(data)) {
			return nil, explain(f.name, io.ErrUnexpectedEOF)
		}
	}
	img, err := f.decode(data)
	if err != nil {
		return nil, explain(f.name, err)
	}
	// Such an index makes At panic, in whichever goroutine calls it.
	if p, ok := img.(*image.Paletted); ok && int(slices.Max(p.Pix)) >= len(p.Palette) {
		return nil, explain(f.name, msg.New("a pixel names a colour that the palette lacks"))
	}
	if f.exif == nil {
		return img, nil
	}
	return exifOrientation(f.exif(data)).upright(img), nil
}
