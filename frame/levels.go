package frame

import (
	"image"
	"math"
	"math/bits"
)

// Video keeps luma within 16..235 and chroma within 16..240. These tables take
// them to the 0..255 that package image/color assumes.
var (
	fullLuma   = levels(16, 0, 255.0/219)
	fullChroma = levels(128, 128, 255.0/224)
)

// A levelTable maps each sample value to another.
type levelTable [256]uint8

func levels(from, to, gain float64) *levelTable {
	var t levelTable
	for v := range t {
		t[v] = uint8(min(max(math.Round((float64(v)-from)*gain+to), 0), 255))
	}
	return &t
}

func (t *levelTable) apply(pix []uint8) {
	for ; len(pix) >= 8; pix = pix[8:] {
		p := (*[8]uint8)(pix)
		p[0], p[1], p[2], p[3] = t[p[0]], t[p[1]], t[p[2]], t[p[3]]
		p[4], p[5], p[6], p[7] = t[p[4]], t[p[5]], t[p[6]], t[p[7]]
	}
	for i, v := range pix {
		pix[i] = t[v]
	}
}

// stretchRange takes img from video range to full range, in place.
func stretchRange(img *image.YCbCr) {
	fullLuma.apply(img.Y)
	fullChroma.apply(img.Cb)
	fullChroma.apply(img.Cr)
}

// A colourMatrix takes colours from another standard to BT.601, which package image/color
// assumes. Its rows hold the weights of Cb and Cr, in 1/65536: in what luma gains, in
// the new Cb and in the new Cr.
type colourMatrix [3][2]int32

// colourMatrices has ffmpeg's names for keys, and the standards' shares of red and blue in luma.
var colourMatrices = map[string]*colourMatrix{"bt709": toBT601(0.2126, 0.0722), "bt2020nc": toBT601(0.2627, 0.0593)}

func toBT601(red, blue float64) *colourMatrix {
	const red601, blue601 = 0.299, 0.114
	var m colourMatrix
	for i, chroma := range [2]struct{ cb, cr float64 }{{cb: 1}, {cr: 1}} {
		r, b := 2*(1-red)*chroma.cr, 2*(1-blue)*chroma.cb
		g := -(red*r + blue*b) / (1 - red - blue)
		y := red601*r + (1-red601-blue601)*g + blue601*b
		for row, v := range [3]float64{y, (b - y) / (2 * (1 - blue601)), (r - y) / (2 * (1 - red601))} {
			m[row][i] = int32(math.Round(v * (1 << 16)))
		}
	}
	return &m
}

// apply converts a full-range picture whose origin is (0, 0), in place.
func (m *colourMatrix) apply(img *image.YCbCr) {
	size, cell := img.Rect.Size(), chromaCells[img.SubsampleRatio]
	chroma, shift := chromaSize(size, img.SubsampleRatio), bits.TrailingZeros(uint(cell.X))&3
	weigh := func(w [2]int32, cb, cr int32) int32 { return (w[0]*cb + w[1]*cr + 1<<15) >> 16 }
	clamp := func(v int32) uint8 { return uint8(min(max(v, 0), 255)) }
	gains := make([]int32, chroma.X)
	for row := range chroma.Y {
		cbs, crs := img.Cb[row*img.CStride:][:len(gains)], img.Cr[row*img.CStride:][:len(gains)]
		for x := range gains {
			cb, cr := int32(cbs[x])-128, int32(crs[x])-128
			gains[x], cbs[x], crs[x] = weigh(m[0], cb, cr), clamp(weigh(m[1], cb, cr)+128), clamp(weigh(m[2], cb, cr)+128)
		}
		for y := row * cell.Y; y < min((row+1)*cell.Y, size.Y); y++ {
			luma := img.Y[y*img.YStride:][:size.X]
			for x, v := range luma {
				luma[x] = clamp(int32(v) + gains[x>>shift])
			}
		}
	}
}
