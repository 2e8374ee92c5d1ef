package frame

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
)

// A format is one kind of picture file. The functions after decode may be nil.
type format struct {
	name   string
	starts func(head []byte) bool
	config func([]byte) (image.Config, error)
	decode func([]byte) (image.Image, error)
	exif   func([]byte) []byte // the EXIF block, or nil
	// densest is the most pixels that a byte can encode, or 0 for no bound. A
	// file too short for its header's claim is refused without allocating.
	densest func([]byte) int64
	hasMore func([]byte) bool // pictures follow the first
	// resolution is in dots an inch, as the picture is stored.
	resolution func([]byte) r2.Vec
}

const (
	headSize  = 64 // bytes enough to identify a format
	jpegMagic = "\xff\xd8\xff"
	gifMagic  = "GIF8?a"
)

var formats = [...]format{
	{name: "JPEG", starts: magic(jpegMagic), config: jpegConfig, decode: decodeJPEG, exif: jpegEXIF, resolution: jpegResolution, densest: always(8 * 64)},
	{name: "PNG", starts: magic(pngMagic), config: pngConfig, decode: decodePNG, exif: pngEXIF, resolution: pngResolution, densest: always(8 * 1032), hasMore: pngHasMore},
	{name: "GIF", starts: magic(gifMagic), config: gifConfig, decode: decodeGIF},
	{name: "BMP", starts: isBMP, config: bmpConfig, decode: decodeBMP, densest: bmpDensest},
	{name: "TIFF", starts: magic("II*\x00", "MM\x00*"), config: tiffConfig, decode: decodeTIFF, exif: tiffEXIF, hasMore: tiffHasMore},
	{name: "WebP", starts: magic("RIFF????WEBP"), config: webpConfig, decode: decodeWebP, exif: webpEXIF, hasMore: isAnimatedWebP},
	{name: "Netpbm", starts: isNetpbm, config: netpbmConfig, decode: decodeNetpbm, densest: netpbmDensest},
}

func always(n int64) func([]byte) int64 { return func([]byte) int64 { return n } }

// identify names the format of the file that starts with head.
func identify(head []byte) (*format, error) {
	head = head[:min(len(head), headSize)]
	for i := range formats {
		if formats[i].starts(head) {
			return &formats[i], nil
		}
	}
	foreign := foreignFormatOf(head)
	// Decoders of HEIC tend to claim every file that starts as MP4 does.
	if foreign == nil && isVideo(head) {
		return nil, msg.Errorf("%w: it is a video; save one frame, for example with: ffmpeg -i video.mp4 -frames:v 1 photo.jpg", ErrFormat)
	}
	if f := registeredFormat(head); f != nil {
		return f, nil
	}
	switch {
	case len(head) == 0:
		return nil, msg.Errorf("%w: the file is empty", ErrFormat)
	case foreign != nil:
		return nil, msg.Errorf("%w: %s is not supported; convert it, for example with ImageMagick: magick photo.%s photo.jpg",
			ErrFormat, foreign.name, foreign.extension)
	}
	return nil, msg.Errorf("%w: it is not a JPEG, PNG, GIF, BMP, TIFF, WebP or Netpbm image", ErrFormat)
}

// registeredFormat returns the format that the program has registered with package
// image for a file that starts with head, or nil.
func registeredFormat(head []byte) *format {
	_, name, _ := image.DecodeConfig(bytes.NewReader(head)) // the name comes also with an error
	if name == "" || slices.ContainsFunc(formats[:], func(f format) bool { return strings.EqualFold(f.name, name) }) {
		return nil
	}
	return &format{
		name: name,
		config: func(data []byte) (image.Config, error) {
			config, _, err := image.DecodeConfig(bytes.NewReader(data))
			return config, err
		},
		decode: func(data []byte) (image.Image, error) {
			img, _, err := image.Decode(bytes.NewReader(data))
			if err != nil || img.Bounds().Min == (image.Point{}) {
				return img, err
			}
			moved := image.NewRGBA64(image.Rectangle{Max: img.Bounds().Size()})
			draw.Draw(moved, moved.Rect, img, img.Bounds().Min, draw.Src)
			return moved, nil
		},
	}
}

// A foreignFormat is a kind of picture file that is refused by name.
type foreignFormat struct {
	name, extension string
	starts          func(head []byte) bool
	streams         bool // ffmpeg reads a run of them as a video
}

var foreignFormats = [...]foreignFormat{
	{name: "AVIF", extension: "avif", starts: func(head []byte) bool {
		return hasMagic(head, "????ftypavi") || hasMagic(head, "????ftypm?f1") && bytes.Contains(head, []byte("avif"))
	}},
	{name: "HEIC", extension: "heic", starts: magic("????ftyphei", "????ftyphev", "????ftypm?f1")},
	{name: "JPEG XL (JXL)", extension: "jxl", starts: magic("\xff\x0a", "\x00\x00\x00\x0cJXL ")},
	{name: "JPEG 2000", extension: "jp2", starts: magic("\x00\x00\x00\x0cjP  ", "\xff\x4f\xff\x51"), streams: true},
	{name: "BigTIFF", extension: "tif", starts: magic("II+\x00", "MM\x00+")},
	{name: "PAM", extension: "pam", starts: magic("P7\n"), streams: true},
	{name: "PFM", extension: "pfm", starts: magic("PF\n", "Pf\n"), streams: true},
	{name: "Photoshop's format", extension: "psd", starts: magic("8BPS")},
	{name: "PDF", extension: "pdf", starts: magic("%PDF-")},
	{name: "SVG", extension: "svg", starts: magic("<svg")},
	{name: "a camera's raw format", extension: "raw", starts: magic("????ftypcrx", "FUJIFILMCCD-RAW", "IIRO", "IIU\x00")},
}

func foreignFormatOf(head []byte) *foreignFormat {
	for i := range foreignFormats {
		if foreignFormats[i].starts(head) {
			return &foreignFormats[i]
		}
	}
	return nil
}

// isVideo knows the commonest containers: MP4, Matroska, AVI and Y4M.
func isVideo(head []byte) bool {
	return hasMagic(head, mp4Magic, "\x1a\x45\xdf\xa3", "RIFF????AVI ", y4mMagic)
}

const mp4Magic = "????ftyp"

func magic(magics ...string) func([]byte) bool {
	return func(head []byte) bool { return hasMagic(head, magics...) }
}

// hasMagic reports whether data starts with one of magics, in which '?' is any byte.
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

// An unsupportedError names a feature of a valid file that is not read.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

func (e unsupportedError) Message() (key string, args []any) { return string(e), nil }

// explain turns the complaint of a format's decoder into one of this package's errors.
func explain(format string, err error) error {
	const advice = msg.Key("save it again as an ordinary JPEG or PNG, for example with ImageMagick")
	switch {
	case errors.As(err, new(unsupportedError)):
		return msg.Errorf("%w: %s with %w is not supported; %s", ErrFormat, format, err, advice)
	case errors.As(err, new(jpeg.UnsupportedError)), errors.As(err, new(png.UnsupportedError)):
		return msg.Errorf("%w: %w; %s", ErrFormat, err, advice)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		// Several decoders keep only the text of these.
		strings.HasSuffix(err.Error(), "EOF"), strings.Contains(err.Error(), "not enough"), strings.Contains(err.Error(), "riff: short"):
		return msg.Errorf("%w: the %s data is cut off", ErrCorrupt, format)
	}
	return msg.Errorf("%w: %w", ErrCorrupt, err)
}
