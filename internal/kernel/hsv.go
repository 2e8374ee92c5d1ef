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

// PackHSV is [Pack] of whether each 4-byte pixel of src is in the range.
func PackHSV(dst []uint64, src []byte, c *HSVRange) {
	dst = dst[:(len(src)/4+63)/64]
	clear(dst)
	done := 0
	if HasSIMD && len(src) >= 32 {
		done = len(src) / 4 &^ 7
		packHSVSIMD(dst, src[:4*done], c)
	}
	packHSVGo(dst, src, c, done)
}

//go:noescape
func packHSVSIMD(dst []uint64, src []byte, c *HSVRange)

// packHSVGo sets the bits from x on.
func packHSVGo(dst []uint64, src []byte, c *HSVRange, x int) {
	for ; x < len(src)/4; x++ {
		if p := src[4*x : 4*x+3]; c.Has(int32(p[0]), int32(p[1]), int32(p[2])) {
			dst[x>>6] |= 1 << (x & 63)
		}
	}
}
