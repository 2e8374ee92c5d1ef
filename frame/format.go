package frame

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// A format is one kind of picture file.
type format struct {
	name   string
	magic  []string // how its files start; '?' is any byte
	config func([]byte) (image.Config, error)
	decode func([]byte) (image.Image, error)
	exif   func([]byte) []byte // the EXIF block, or nil
	// densest is the most pixels that a byte can encode, or 0 for no bound. A
	// file too short for its header's claim is refused without allocating.
	densest int64
}

const (
	headSize  = 32 // bytes enough to identify a format
	jpegMagic = "\xff\xd8\xff"
	gifMagic  = "GIF8?a"
)

var formats = [...]format{
	{"JPEG", []string{jpegMagic}, jpegConfig, decodeJPEG, jpegEXIF, 8 * 64},
	{"PNG", []string{"\x89PNG\r\n\x1a\n"}, fromBytes(png.DecodeConfig), fromBytes(png.Decode), pngEXIF, 8 * 1032},
	{"GIF", []string{gifMagic}, fromBytes(gif.DecodeConfig), decodeGIF, noEXIF, 0},
	{"BMP", []string{"BM????\x00\x00\x00\x00"}, fromBytes(bmp.DecodeConfig), fromBytes(bmp.Decode), noEXIF, 8},
	{"TIFF", []string{"II*\x00", "MM\x00*"}, fromBytes(tiff.DecodeConfig), fromBytes(tiff.Decode), tiffEXIF, 0},
	{"WebP", []string{"RIFF????WEBP"}, fromBytes(webp.DecodeConfig), decodeWebP, webpEXIF, 0},
}

// identify names the format of the file that starts with head.
func identify(head []byte) (*format, error) {
	for i := range formats {
		if hasMagic(head, formats[i].magic...) {
			return &formats[i], nil
		}
	}
	if len(head) == 0 {
		return nil, fmt.Errorf("%w: the file is empty", ErrFormat)
	}
	if name := foreignFormat(head); name != "" {
		return nil, fmt.Errorf("%w: %s is not supported; convert it to JPEG, for example with ImageMagick: magick photo.%s photo.jpg",
			ErrFormat, name, strings.ToLower(name))
	}
	return nil, fmt.Errorf("%w: it is not a JPEG, PNG, GIF, BMP, TIFF or WebP image", ErrFormat)
}

// foreignFormat names the formats that phones write and Go cannot decode.
func foreignFormat(head []byte) string {
	generic := hasMagic(head, "????ftypmif1", "????ftypmsf1")
	switch {
	case hasMagic(head, "????ftypavi"), generic && bytes.Contains(head[:min(len(head), headSize)], []byte("avif")):
		return "AVIF"
	case hasMagic(head, "????ftyphei", "????ftyphev"), generic:
		return "HEIC"
	case hasMagic(head, "\xff\x0a", "\x00\x00\x00\x0cJXL "):
		return "JXL"
	}
	return ""
}

func hasMagic(data []byte, magics ...string) bool {
	for _, magic := range magics {
		n := 0
		for n < len(magic) && n < len(data) && (magic[n] == '?' || magic[n] == data[n]) {
			n++
		}
		if n == len(magic) {
			return true
		}
	}
	return false
}

// explain turns a decoder's complaint into one of this package's errors.
func (f *format) explain(err error) error {
	switch {
	case errors.As(err, new(jpeg.UnsupportedError)), errors.As(err, new(png.UnsupportedError)),
		errors.As(err, new(tiff.UnsupportedError)), errors.Is(err, bmp.ErrUnsupported):
		return fmt.Errorf("%w: %w; save it again as an ordinary JPEG or PNG", ErrFormat, err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		// Several decoders keep only the text of these.
		strings.HasSuffix(err.Error(), "EOF"), strings.Contains(err.Error(), "not enough"), strings.Contains(err.Error(), "riff: short"):
		return fmt.Errorf("%w: the %s data is cut off", ErrCorrupt, f.name)
	}
	return fmt.Errorf("%w: %w", ErrCorrupt, err)
}

func fromBytes[T any](decode func(io.Reader) (T, error)) func([]byte) (T, error) {
	return func(data []byte) (T, error) { return decode(bytes.NewReader(data)) }
}

// decodeGIF returns the first frame at the size of the whole screen, of which
// it may cover only a part.
func decodeGIF(data []byte) (image.Image, error) {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	img, err := gif.Decode(bytes.NewReader(data))
	screen := image.Rect(0, 0, config.Width, config.Height)
	if err != nil || img.Bounds() == screen {
		return img, err
	}
	whole := image.NewRGBA(screen)
	draw.Draw(whole, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return whole, nil
}

// decodeWebP stretches lossy pictures, which are stored in video range.
func decodeWebP(data []byte) (image.Image, error) {
	img, err := webp.Decode(bytes.NewReader(data))
	switch img := img.(type) {
	case *image.YCbCr:
		stretchRange(img)
	case *image.NYCbCrA:
		stretchRange(&img.YCbCr)
	}
	return img, err
}
