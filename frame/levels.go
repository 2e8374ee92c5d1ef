package frame

import (
	"image"
	"math"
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
