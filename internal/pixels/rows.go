package pixels

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// chunk is how many pixels are converted at a time, in buffers on the stack.
const chunk = 256

// fullAlpha is the alpha of a chunk of opaque pixels.
var fullAlpha = slices.Repeat([]byte{0xff}, chunk)

// GrayRow returns channel c of the len(buf) pixels that start at (x, y), all of
// which must lie in src. The result is buf or, where src stores that channel, the
// pixels of src themselves.
func GrayRow(buf []byte, src image.Image, x, y int, c Channel) []byte {
	row, _ := grayRow(buf, src, x, y, c)
	return row
}

// grayRow also reports whether those pixels are known to be opaque.
func grayRow(buf []byte, src image.Image, x, y int, c Channel) (row []byte, opaque bool) {
	if c != Alpha {
		if row := shades(buf, src, x, y); row != nil {
			return row, true
		}
	}
	weights := &channelWeights[c]
	switch src := src.(type) {
	case *image.YCbCr:
		if c == Luma {
			return src.Y[src.YOffset(x, y):][:len(buf)], true
		}
	case *image.NYCbCrA:
		if c == Luma && isFull(src.A[src.AOffset(x, y):][:len(buf)]) {
			return src.Y[src.YOffset(x, y):][:len(buf)], true
		}
	case *image.Alpha:
		return src.Pix[src.PixOffset(x, y):][:len(buf)], false
	case *image.RGBA:
		return buf, kernel.Weigh(buf, src.Pix[src.PixOffset(x, y):], weights)
	case *image.NRGBA:
		if kernel.Weigh(buf, src.Pix[src.PixOffset(x, y):], weights) {
			return buf, true
		}
	case *image.Paletted:
		if len(buf) >= len(src.Palette) {
			return buf, weighPalette(buf, src, x, y, weights)
		}
	}
	return buf, weighChunks(buf, src, x, y, weights)
}

func weighChunks(buf []byte, src image.Image, x, y int, weights *[4]int16) (opaque bool) {
	var colours [4 * chunk]byte
	opaque = true
	for i := 0; i < len(buf); i += chunk {
		n := min(chunk, len(buf)-i)
		opaque = kernel.Weigh(buf[i:i+n], RGBARow(colours[:4*n], src, x+i, y), weights) && opaque
	}
	return opaque
}

func weighPalette(buf []byte, src *image.Paletted, x, y int, weights *[4]int16) (opaque bool) {
	var colours paletteTable
	var levels [256]byte
	opaque = kernel.Weigh(levels[:colours.fill(src.Palette)], colours[:], weights)
	lookUp(buf, src.Pix[src.PixOffset(x, y):], &levels)
	return opaque
}

// A mask is a morph.Mask, whose package stands on this one.
type mask interface {
	image.PalettedImage
	Bit(x, y int) bool
	Row(y int) []uint64
}

// shades is GrayRow for the types that are grey and opaque. For others it returns nil.
func shades(buf []byte, src image.Image, x, y int) []byte {
	switch src := src.(type) {
	case *image.Gray:
		return src.Pix[src.PixOffset(x, y):][:len(buf)]
	case *image.Gray16:
		kernel.HighBytes(buf, src.Pix[src.PixOffset(x, y):])
		return buf
	case mask:
		x -= src.Bounds().Min.X
		words, head := src.Row(y)[x/64:], min(-x&63, len(buf))
		if head > 0 {
			kernel.Unpack(buf[:head], []uint64{words[0] >> (x % 64)})
			words = words[1:]
		}
		kernel.Unpack(buf[head:], words)
		return buf
	}
	return nil
}

// isFull reports whether every byte of row is 255.
func isFull(row []byte) bool {
	all := ^uint64(0)
	for ; len(row) >= 8; row = row[8:] {
		all &= binary.LittleEndian.Uint64(row)
	}
	for _, v := range row {
		all &= uint64(v) | ^uint64(0xff)
	}
	return all == ^uint64(0)
}
