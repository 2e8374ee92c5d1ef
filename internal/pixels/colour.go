package pixels

import (
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

// RGBARow is like [GrayRow] for whole pixels, of which buf has room for len(buf)/4.
func RGBARow(buf []byte, src image.Image, x, y int) []byte {
	switch src := src.(type) {
	case *image.RGBA:
		return src.Pix[src.PixOffset(x, y):][:len(buf)]
	case *image.NRGBA:
		return premultiply(buf, src.Pix[src.PixOffset(x, y):][:len(buf)])
	case *image.RGBA64:
		kernel.HighBytes(buf, src.Pix[src.PixOffset(x, y):])
	case *image.NRGBA64:
		kernel.HighBytes(buf, src.Pix[src.PixOffset(x, y):])
		if !Opaque(buf) {
			anyRow(buf, src, x, y)
		}
	case *image.YCbCr:
		ycbcrRow(buf, src, x, y)
	case *image.NYCbCrA:
		ycbcrRow(buf, &src.YCbCr, x, y)
		if alpha := src.A[src.AOffset(x, y):][:len(buf)/4]; !isFull(alpha) {
			for i, a := range alpha {
				buf[4*i+3] = a
			}
			premultiply(buf, buf)
		}
	case *image.CMYK:
		cmykRow(buf, src.Pix[src.PixOffset(x, y):][:len(buf)])
	case *image.Paletted:
		palettedRow(buf, src, x, y)
	case *image.Gray, *image.Gray16, mask:
		var levels [chunk]byte
		for i := 0; i < len(buf)/4; i += chunk {
			FromGray(buf[4*i:], shades(levels[:min(chunk, len(buf)/4-i)], src, x+i, y))
		}
	default:
		anyRow(buf, src, x, y)
	}
	return buf
}

// FromGray sets a pixel of dst to opaque grey for each level.
func FromGray(dst, levels []byte) {
	for i := 0; i < len(levels); i += chunk {
		part := levels[i:min(i+chunk, len(levels))]
		kernel.Interleave(dst[4*i:], part, part, part, fullAlpha)
	}
}

// anyRow converts a row of any image.
func anyRow(buf []byte, src image.Image, x, y int) {
	if fast, ok := src.(image.RGBA64Image); ok {
		for i := range len(buf) / 4 {
			binary.LittleEndian.PutUint32(buf[4*i:], narrow(fast.RGBA64At(x+i, y).RGBA()))
		}
		return
	}
	for i := range len(buf) / 4 {
		binary.LittleEndian.PutUint32(buf[4*i:], narrow(src.At(x+i, y).RGBA()))
	}
}

// narrow packs channels of 16 bits into a pixel of four bytes.
func narrow(r, g, b, a uint32) uint32 { return r>>8 | g&0xff00 | b>>8<<16 | a>>8<<24 }

// premultiply returns row itself if it is opaque. buf may be row.
func premultiply(buf, row []byte) []byte {
	if Opaque(row) {
		return row
	}
	const alphas = 0xff000000ff000000
	for i, le := 0, binary.LittleEndian; i < len(row); i += 4 {
		// Most of a picture is opaque or blank, which four pixels show at once.
		for ; i < len(row)-16; i += 16 {
			from, to := row[i:i+16:i+16], buf[i:i+16:i+16]
			a, b := le.Uint64(from), le.Uint64(from[8:])
			if (a|b)&alphas == 0 {
				a, b = 0, 0
			} else if a&b&alphas != alphas {
				break
			}
			le.PutUint64(to, a)
			le.PutUint64(to[8:], b)
		}
		pixel := binary.LittleEndian.Uint32(row[i : i+4])
		switch a := byte(pixel >> 24); a {
		case 0xff:
		case 0:
			pixel = 0
		default:
			pixel = narrow(color.NRGBA{R: byte(pixel), G: byte(pixel >> 8), B: byte(pixel >> 16), A: a}.RGBA())
		}
		binary.LittleEndian.PutUint32(buf[i:i+4], pixel)
	}
	return buf
}

// cmykRow multiplies what each ink leaves of the light by what black leaves, all three at once.
func cmykRow(buf, row []byte) {
	const lanes = 0x00ff00ff00ff
	for i := 0; i < len(row); i += 4 {
		left := uint64(^binary.LittleEndian.Uint32(row[i : i+4]))
		v := (left|left<<24)&lanes*(left>>24) + 0x008000800080
		v = (v + v>>8&lanes) >> 8 & lanes
		binary.LittleEndian.PutUint32(buf[i:i+4], uint32(v|v>>24)|0xff<<24)
	}
}

// A paletteTable holds the pixel for each index.
type paletteTable [4 * 256]byte

// fill returns the number of colours that it has taken.
func (t *paletteTable) fill(p color.Palette) int {
	p = p[:min(len(p), 256)]
	for i, c := range p {
		binary.LittleEndian.PutUint32(t[4*i:], narrow(c.RGBA()))
	}
	return len(p)
}

func palettedRow(buf []byte, src *image.Paletted, x, y int) {
	if len(buf)/4 < len(src.Palette) {
		anyRow(buf, src, x, y)
		return
	}
	var colours paletteTable
	colours.fill(src.Palette)
	for i, index := range src.Pix[src.PixOffset(x, y):][:len(buf)/4] {
		*(*[4]byte)(buf[4*i:]) = [4]byte(colours[4*int(index):])
	}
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
	if shift == 1 && x >= 0 {
		dst[0] = src[0]
		double(dst[x&1:], src[x&1:])
		return
	}
	// Package image rounds towards zero, which left of the origin is up.
	sample := func(x int) int { return (x + x>>(bits.UintSize-1)&(1<<shift-1)) >> shift }
	for i := range dst {
		dst[i] = src[sample(x+i)-sample(x)]
	}
}

// double fills dst with each byte of src twice.
func double(dst, src []byte) {
	for ; len(dst) >= 8 && len(src) >= 4; dst, src = dst[8:], src[4:] {
		v := uint64(binary.LittleEndian.Uint32(src))
		v = (v | v<<16) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint64(dst, (v|v<<8)&0x00ff00ff00ff00ff*0x101)
	}
	for i := range dst {
		dst[i] = src[i/2]
	}
}
