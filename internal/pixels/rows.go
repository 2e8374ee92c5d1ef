package pixels

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/crescent/crescent/internal/kernel"
)

// chunk is how many pixels are converted at a time, in buffers on the stack.
const chunk = 256

// GrayRow returns channel c of the len(buf) pixels that start at (x, y), all of
// which must lie in src. The result is buf or, where src stores that channel, the
// pixels of src themselves.
func GrayRow(buf []byte, src image.Image, x, y int, c Channel) []byte {
	switch src := src.(type) {
	case *image.Gray:
		if c != Alpha {
			return src.Pix[src.PixOffset(x, y):][:len(buf)]
		}
	case *image.YCbCr:
		if c == Luma {
			return src.Y[src.YOffset(x, y):][:len(buf)]
		}
	case *image.RGBA:
		kernel.Weigh(buf, src.Pix[src.PixOffset(x, y):], &channelWeights[c])
		return buf
	}
	var packed [4 * chunk]byte
	for i := 0; i < len(buf); i += chunk {
		n := min(chunk, len(buf)-i)
		row := rgbaRow(packed[:4*n], src, x+i, y)
		if row == nil {
			row = anyRow(packed[:4*n], src, x+i, y)
		}
		kernel.Weigh(buf[i:i+n], row, &channelWeights[c])
	}
	return buf
}

// rgbaRow is like GrayRow for whole pixels. It returns nil for a type that it does not know.
func rgbaRow(buf []byte, src image.Image, x, y int) []byte {
	switch src := src.(type) {
	case *image.RGBA:
		return src.Pix[src.PixOffset(x, y):][:len(buf)]
	case *image.NRGBA:
		return premultiply(buf, src.Pix[src.PixOffset(x, y):][:len(buf)])
	case *image.Gray:
		for i, v := range src.Pix[src.PixOffset(x, y):][:len(buf)/4] {
			binary.LittleEndian.PutUint32(buf[4*i:], uint32(v)*0x010101|0xff<<24)
		}
		return buf
	case *image.YCbCr:
		ycbcrRow(buf, src, x, y)
		return buf
	}
	return nil
}

// anyRow converts a row of any image.
func anyRow(buf []byte, src image.Image, x, y int) []byte {
	fast, _ := src.(image.RGBA64Image)
	for i := range len(buf) / 4 {
		var r, g, b, a uint32
		if fast != nil {
			r, g, b, a = fast.RGBA64At(x+i, y).RGBA()
		} else {
			r, g, b, a = src.At(x+i, y).RGBA()
		}
		buf[4*i], buf[4*i+1], buf[4*i+2], buf[4*i+3] = byte(r>>8), byte(g>>8), byte(b>>8), byte(a>>8)
	}
	return buf
}

// premultiply returns row itself if it is opaque.
func premultiply(buf, row []byte) []byte {
	if Opaque(row) {
		return row
	}
	for i := 0; i < len(row); i += 4 {
		r, g, b, a := color.NRGBA{R: row[i], G: row[i+1], B: row[i+2], A: row[i+3]}.RGBA()
		buf[i], buf[i+1], buf[i+2], buf[i+3] = byte(r>>8), byte(g>>8), byte(b>>8), byte(a>>8)
	}
	return buf
}

// Opaque reports whether every 4-byte pixel of row has full alpha.
func Opaque(row []byte) bool {
	all := ^uint64(0)
	for le := binary.LittleEndian; len(row) >= 32; row = row[32:] {
		all &= le.Uint64(row) & le.Uint64(row[8:]) & le.Uint64(row[16:]) & le.Uint64(row[24:])
	}
	alpha := byte(all>>24) & byte(all>>56)
	for ; len(row) >= 4; row = row[4:] {
		alpha &= row[3]
	}
	return alpha == 0xff
}

// ChromaShift returns how often each axis is halved in the chroma planes.
func ChromaShift(ratio image.YCbCrSubsampleRatio) image.Point {
	switch ratio {
	case image.YCbCrSubsampleRatio422:
		return image.Pt(1, 0)
	case image.YCbCrSubsampleRatio420:
		return image.Pt(1, 1)
	case image.YCbCrSubsampleRatio440:
		return image.Pt(0, 1)
	case image.YCbCrSubsampleRatio411:
		return image.Pt(2, 0)
	case image.YCbCrSubsampleRatio410:
		return image.Pt(2, 1)
	}
	return image.Point{}
}

func ycbcrRow(buf []byte, src *image.YCbCr, x, y int) {
	shift := ChromaShift(src.SubsampleRatio).X
	var cb, cr [chunk]byte
	for len(buf) > 0 {
		n := min(chunk, len(buf)/4)
		luma, at := src.Y[src.YOffset(x, y):][:n], src.COffset(x, y)
		if shift == 0 {
			kernel.FromYCbCr(buf, luma, src.Cb[at:], src.Cr[at:])
		} else {
			repeat(cb[:n], src.Cb[at:], x, shift)
			repeat(cr[:n], src.Cr[at:], x, shift)
			kernel.FromYCbCr(buf, luma, cb[:], cr[:])
		}
		buf, x = buf[4*n:], x+n
	}
}

// repeat widens a row of chroma whose first sample belongs to column x.
func repeat(dst, src []byte, x, shift int) {
	if shift == 1 && x >= 0 && x&1 == 0 {
		for ; len(dst) >= 8 && len(src) >= 4; dst, src = dst[8:], src[4:] {
			v := uint64(binary.LittleEndian.Uint32(src))
			v = (v | v<<16) & 0x0000ffff0000ffff
			binary.LittleEndian.PutUint64(dst, (v|v<<8)&0x00ff00ff00ff00ff*0x101)
		}
	}
	// Package image rounds towards zero, so a shift would be wrong left of the origin.
	for i, n := 0, 1<<shift; i < len(dst); i++ {
		dst[i] = src[(x+i)/n-x/n]
	}
}
