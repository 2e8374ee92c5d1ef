package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"strings"

	"github.com/jsummers/gobmp"
	"golang.org/x/image/bmp"
)

// isBMP asks for more than "BM": that the reserved fields are zero, or that the
// pixels' offset and the header's size are small.
var isBMP = magic("BM????\x00\x00\x00\x00", "BM??????????\x00\x00?\x00\x00\x00")

// Package x/image/bmp reads the plain kinds of BMP, and faster than gobmp, which
// adds run lengths, 16 bits, colour masks and the headers of OS/2.

func bmpConfig(data []byte) (image.Config, error) {
	config, err := bmp.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, bmp.ErrUnsupported) {
		config, err = gobmp.DecodeConfig(bytes.NewReader(data))
	}
	if feature := gobmp.UnsupportedError(""); errors.As(err, &feature) {
		return config, unsupportedError(strings.TrimPrefix(string(feature), "BMP "))
	}
	return config, err
}

// bmpDensest is the most pixels to a byte: there is no bound if runs can skip them.
func bmpDensest(data []byte) int64 {
	const compressionAt, rle8, rle4 = 30, 1, 2
	if len(data) >= compressionAt+4 {
		if c := binary.LittleEndian.Uint32(data[compressionAt:]); c == rle8 || c == rle4 {
			return 0
		}
	}
	return 8
}

func decodeBMP(data []byte) (image.Image, error) {
	img, err := bmp.Decode(bytes.NewReader(data))
	if errors.Is(err, bmp.ErrUnsupported) {
		// At a plain end, gobmp would return half a picture.
		cutOff := readerFunc(func([]byte) (int, error) { return 0, io.ErrUnexpectedEOF })
		img, err = gobmp.Decode(io.MultiReader(bytes.NewReader(data), cutOff))
	}
	// Many writers leave the fourth byte at zero under a header that calls it alpha.
	if m, ok := img.(*image.NRGBA); ok && isInvisible(m) {
		makeOpaque(m)
	}
	return img, err
}

func isInvisible(m *image.NRGBA) bool {
	for at := 3; at < len(m.Pix); at += 4 {
		if m.Pix[at] != 0 {
			return false
		}
	}
	return true
}
