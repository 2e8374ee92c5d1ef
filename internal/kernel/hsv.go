package kernel

// An HSVRange holds the limits of a colour, which belong to it and are no NaN or -0. A hue is in degrees from 0 up to 360,
// and that of grey is 0. The value is the greatest channel, in its own units.
type HSVRange struct {
	HueLo, HueHi               float32 // through red if HueLo is the greater
	SaturationLo, SaturationHi float32
	ValueLo, ValueHi           float32
}

// Has reports whether a colour, of any depth, is in the range.
func (c *HSVRange) Has(r, g, b int32) bool {
	hue, saturation, value := HSV(r, g, b)
	return value >= c.ValueLo && value <= c.ValueHi && saturation >= c.SaturationLo && saturation <= c.SaturationHi &&
		hue >= c.HueLo != (hue > c.HueHi) != (c.HueLo > c.HueHi)
}

// HSV returns what an [HSVRange] limits.
func HSV(r, g, b int32) (hue, saturation, value float32) {
	most := max(r, g, b)
	chroma := most - min(r, g, b)
	sixths := r - g + 4*chroma // of a turn, times the chroma
	if most == g {
		sixths = b - r + 2*chroma
	}
	if red := g - b + (g-b)>>31&(6*chroma); most == r {
		sixths = red
	}
	return float32(60*sixths) / float32(max(chroma, 1)), float32(chroma) / float32(max(most, 1)), float32(most)
}

// PackHSV is [Pack] of whether each 4-byte pixel of src is in the range. It reports whether the
// last byte of every pixel is 255.
func PackHSV(dst []uint64, src []byte, c *HSVRange) (opaque bool) {
	dst = dst[:(len(src)/4+63)/64]
	clear(dst)
	done, opaque := 0, true
	if HasSIMD && len(src) >= 32 {
		done = len(src) / 4 &^ 7
		opaque = packHSVSIMD(dst, src[:4*done], c)
	}
	return packHSVGo(dst, src, c, done) && opaque
}

//go:noescape
func packHSVSIMD(dst []uint64, src []byte, c *HSVRange) (opaque bool)

// packHSVGo sets the bits from x on.
func packHSVGo(dst []uint64, src []byte, c *HSVRange, x int) (opaque bool) {
	alpha := byte(0xff)
	for ; x < len(src)/4; x++ {
		p := src[4*x : 4*x+4]
		if alpha &= p[3]; c.Has(int32(p[0]), int32(p[1]), int32(p[2])) {
			dst[x>>6] |= 1 << (x & 63)
		}
	}
	return alpha == 0xff
}
