package kernel

import "math"

// ToFloats converts as many levels as dst holds.
func ToFloats[T uint8 | uint16](dst []float32, src []T) {
	src = src[:len(dst)]
	if !HasSIMD || len(dst) < 8 {
		toFloatsGo(dst, src)
		return
	}
	switch src := any(src).(type) {
	case []uint8:
		toFloatsSIMD(dst, src)
	case []uint16:
		toFloats16SIMD(dst, src)
	}
}

//go:noescape
func toFloatsSIMD(dst []float32, src []uint8)

//go:noescape
func toFloats16SIMD(dst []float32, src []uint16)

func toFloatsGo[T uint8 | uint16](dst []float32, src []T) {
	for x, v := range src[:len(dst)] {
		dst[x] = float32(int32(v))
	}
}

// Sobel sets dx and dy to Sobel's gradient of the 3×3 squares of rows a, b and c that start at
// each index, and squares to its squared length. No result may overlap another slice.
func Sobel(dx, dy, squares, a, b, c []float32) {
	n := len(dx)
	if HasSIMD && n >= 8 {
		sobelRowSIMD(dx, dy[:n], squares[:n], a[:n+2], b[:n+2], c[:n+2])
	} else {
		sobelRowGo(dx, dy[:n], squares[:n], a[:n+2], b[:n+2], c[:n+2])
	}
}

//go:noescape
func sobelRowSIMD(dx, dy, squares, a, b, c []float32)

func sobelRowGo(dx, dy, squares, a, b, c []float32) {
	for x := range dx {
		falling, rising := c[x+2]-a[x], a[x+2]-c[x]
		across, down := b[x+2]-b[x], c[x+1]-a[x+1]
		u, v := (falling+rising)+(across+across), (falling-rising)+(down+down)
		dx[x], dy[x], squares[x] = u, v, float32(u*u)+float32(v*v)
	}
}

// Lengths sets each level of dst to a quarter of the root of a square, rounded, or to 65535 if that is less.
func Lengths(dst []uint16, squares []float32) {
	if HasSIMD && len(dst) >= 8 {
		lengthsSIMD(dst, squares[:len(dst)])
	} else {
		lengthsGo(dst, squares[:len(dst)])
	}
}

//go:noescape
func lengthsSIMD(dst []uint16, squares []float32)

func lengthsGo(dst []uint16, squares []float32) {
	for x, v := range squares[:len(dst)] {
		dst[x] = uint16(min((int32(float32(math.Sqrt(float64(v))))+2)>>2, 0xffff))
	}
}

// tanEighth is the tangent of 22.5°, where a direction comes closer to a diagonal than to an axis.
const tanEighth = math.Sqrt2 - 1

// Maxima is Canny's suppression of what is no maximum. It sets bit x of weak if here[x+1] is above low and
// above its two neighbours along the gradient (dx[x], dy[x]), and that of strong if it is also above high.
// Of two equals in a row or a column, the first is the maximum. There are 64 pixels for each word of weak.
func Maxima(weak, strong []uint64, dx, dy, above, here, below []float32, low, high float32) {
	n := 64 * len(weak)
	if HasSIMD && n > 0 {
		maximaSIMD(weak, strong[:len(weak)], dx[:n], dy[:n], above[:n+2], here[:n+2], below[:n+2], low, high, tanEighth)
	} else {
		maximaGo(weak, strong[:len(weak)], dx[:n], dy[:n], above, here, below, low, high)
	}
}

//go:noescape
func maximaSIMD(weak, strong []uint64, dx, dy, above, here, below []float32, low, high, tangent float32)

func maximaGo(weak, strong []uint64, dx, dy, above, here, below []float32, low, high float32) {
	clear(weak)
	clear(strong)
	for x, u := range dx {
		m := here[x+1]
		if m <= low {
			continue
		}
		var peak bool
		switch v := dy[x]; {
		case max(v, -v) < max(u, -u)*tanEighth:
			peak = m > here[x] && m >= here[x+2]
		case max(u, -u) < max(v, -v)*tanEighth:
			peak = m > above[x+1] && m >= below[x+1]
		case u*v < 0:
			peak = m > above[x+2] && m > below[x]
		default:
			peak = m > above[x] && m > below[x+2]
		}
		if peak {
			weak[x>>6] |= 1 << (x & 63)
			if m > high {
				strong[x>>6] |= 1 << (x & 63)
			}
		}
	}
}
