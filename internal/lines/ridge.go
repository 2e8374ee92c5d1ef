// Package lines finds the thin straight lines in a grey picture.
//
// A [Tracer] smooths the picture, marks its ridge points, and follows them into
// short straight runs. [Join] then links the runs that lie on one line.
package lines

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// A Polarity says how a line differs from its ground.
type Polarity uint8

// The polarities, and their number.
const (
	Dark Polarity = iota
	Light
	NumPolarities
)

// BlackLevel is added to a brightness before a contrast is taken relative to
// it, so that the noise in a shadow does not pass for a strong line.
const BlackLevel = 24

const (
	smoothGain    = 256                // of the 5×5 binomial filter
	faintestRidge = smoothGain * 5 / 8 // depth below both sides; just above the rounding of 8 bits

	// leastAnisotropy is the difference of the Hessian's eigenvalues over their sum,
	// which is 1 on a line and 0 on a spot or a crossing.
	leastAnisotropy = 0.45

	shortestRun = 7    // pixels
	longestJump = 7    // pixels; the width of a crossing line and its blur
	widestMiss  = 0.6  // the squared distance of a point from its run, in pixels
	leastAlike  = 0.7  // the cosine of twice the angle between two points of a run: 23°
	slopePrior  = 12.0 // what the first point's own direction weighs, as a sum of squared pixels
)

// A ridge is a pixel in the middle of a thin line.
type ridge struct {
	x, y       float32 // to a fraction of a pixel across the line
	cos2, sin2 float32 // of twice the line's angle, which has no sign to settle
	depth      float32 // relative to the brightness around it
	polarity   Polarity
	taken      bool // it belongs to a run
	tried      bool // it was on a trail too short for a run, as one from here would be
}

// A Tracer finds the straight thin lines in a tile of an image, and keeps its
// storage from one tile to the next. The zero Tracer is ready for use.
type Tracer struct {
	w, h   int
	rows   []uint16 // the tile, smoothed along its rows
	smooth []uint16
	at     []int32 // for each pixel, 1 + the index of its ridge, or 0
	ridges []ridge
	trail  []int32
}

// Trace returns the straight runs of ridges inside r, by polarity, in m's pixels.
func (t *Tracer) Trace(m *image.Gray, r image.Rectangle) (runs [NumPolarities][]Segment) {
	t.w, t.h = r.Dx(), r.Dy()
	if t.w < 16 || t.h < 16 {
		return runs
	}
	t.blur(m, r)
	t.findRidges()
	for i := range t.ridges {
		if p := &t.ridges[i]; !p.taken && !p.tried {
			if s, ok := t.follow(p, r2.Vec{X: float64(r.Min.X), Y: float64(r.Min.Y)}); ok {
				runs[p.polarity] = append(runs[p.polarity], s)
			}
		}
	}
	return runs
}

// blur leaves the two outermost rows and columns of t.smooth undefined.
func (t *Tracer) blur(m *image.Gray, r image.Rectangle) {
	w := t.w
	t.rows, t.smooth = kernel.Resize(t.rows, w*t.h), kernel.Resize(t.smooth, w*t.h)
	for y := range t.h {
		src := m.Pix[m.PixOffset(r.Min.X, r.Min.Y+y):][:w]
		a, b, c, d := uint16(src[0]), uint16(src[1]), uint16(src[2]), uint16(src[3])
		dst := t.rows[y*w+2:][:w-4]
		for x, v := range src[4:][:len(dst)] {
			e := uint16(v)
			dst[x] = a + e + 4*(b+d) + 6*c
			a, b, c, d = b, c, d, e
		}
	}
	dst := t.smooth[2*w : (t.h-2)*w]
	n := len(dst)
	a, b, c, d, e := t.rows[:n], t.rows[w:][:n], t.rows[2*w:][:n], t.rows[3*w:][:n], t.rows[4*w:][:n]
	for i := range dst {
		dst[i] = a[i] + e[i] + 4*(b[i]+d[i]) + 6*c[i]
	}
}

// findRidges keeps the pixels where the Hessian has one dominant direction and
// the brightness has an extreme across it, after Steger (1998).
func (t *Tracer) findRidges() {
	w, s := t.w, t.smooth
	t.at, t.ridges = kernel.Resize(t.at, w*t.h), t.ridges[:0]
	clear(t.at)
	for y := 4; y < t.h-4; y++ {
		mid := s[y*w+4:][:w-8]
		n := len(mid)
		left, right, up, down := s[y*w+2:][:n], s[y*w+6:][:n], s[(y-2)*w+4:][:n], s[(y+2)*w+4:][:n]
		for x, v := range mid {
			c := int32(v)
			l, r, u, d := int32(left[x])-c, int32(right[x])-c, int32(up[x])-c, int32(down[x])-c
			if max(min(l, r), min(u, d), -max(l, r), -max(u, d)) >= faintestRidge {
				t.addRidge(x+4, y, l, r, u, d)
			}
		}
	}
}

// addRidge tests a pixel, given how much brighter it is two pixels to the
// left, to the right, above and below.
func (t *Tracer) addRidge(x, y int, l, r, u, d int32) {
	w, s := t.w, t.smooth
	i := y*w + x
	xx, yy := l+r, u+d
	sign, k := int32(1), Dark
	if xx+yy < 0 {
		sign, k = -1, Light
	}
	steep := sign*xx > sign*yy
	across, depth := w, min(sign*u, sign*d)
	if steep {
		across, depth = 1, min(sign*l, sign*r)
	}
	c := int32(s[i])
	before, after := sign*(int32(s[i-across])-c), sign*(int32(s[i+across])-c)
	if depth < faintestRidge || before <= 0 || after < 0 {
		return
	}
	xy := int32(s[i+w+1]) + int32(s[i-w-1]) - int32(s[i+w-1]) - int32(s[i-w+1])
	cos2, sin2 := float32(sign*(yy-xx)), float32(-2*sign*xy)
	norm := float32(math.Sqrt(float64(cos2*cos2 + sin2*sin2)))
	if norm < leastAnisotropy*float32(sign*(xx+yy)) {
		return
	}
	p := ridge{x: float32(x), y: float32(y), cos2: cos2 / norm, sin2: sin2 / norm, polarity: k,
		depth: float32(depth) / float32(c+sign*depth/2+BlackLevel*smoothGain)}
	if shift := float32(before-after) / float32(2*(before+after)); steep {
		p.x += shift
	} else {
		p.y += shift
	}
	t.ridges = append(t.ridges, p)
	t.at[i] = int32(len(t.ridges))
}

// follow walks both ways from start, one column or row at a time, for as long
// as it meets ridges on the line through those that it has met.
func (t *Tracer) follow(start *ridge, origin r2.Vec) (Segment, bool) {
	// u is the coordinate that the line mostly runs along, and v the other.
	steep := start.cos2 < 0
	u0, v0, uEnd, vEnd, uStride, vStride := start.x, start.y, t.w, t.h, 1, t.w
	if steep {
		u0, v0, uEnd, vEnd, uStride, vStride = v0, u0, vEnd, uEnd, vStride, uStride
	}
	slope := start.sin2 / (1 + max(start.cos2, -start.cos2))

	// The sums of a least-squares line, with start's own direction as a prior.
	n, su, sv, suu, suv := float32(1), float32(0), float32(0), float32(slopePrior), slopePrior*slope
	offset := float32(0)
	t.trail = t.trail[:0]
	for _, dir := range [2]int{1, -1} {
		missed := 0
		for u := int(u0+0.5) + dir; u >= 0 && u < uEnd; u += dir {
			v := v0 + offset + slope*(float32(u)-u0)
			row := int(v)
			if row < 0 || row >= vEnd-1 {
				break
			}
			missed++
			for _, at := range [2]int32{t.at[u*uStride+row*vStride], t.at[u*uStride+(row+1)*vStride]} {
				if at == 0 {
					continue
				}
				p := &t.ridges[at-1]
				du, dv := p.x-u0, p.y-v0
				if steep {
					du, dv = p.y-u0, p.x-v0
				}
				miss := dv - offset - slope*du
				if p.taken || p.polarity != start.polarity || miss*miss > widestMiss || p.cos2*start.cos2+p.sin2*start.sin2 < leastAlike {
					continue
				}
				n, su, sv, suu, suv = n+1, su+du, sv+dv, suu+du*du, suv+du*dv
				slope = (n*suv - su*sv) / (n*suu - su*su)
				offset = (sv - slope*su) / n
				t.trail = append(t.trail, at-1)
				missed = 0
				break
			}
			// A run that has proved itself may jump a crossing line.
			if missed > 1 && (len(t.trail) < shortestRun || missed > longestJump) {
				break
			}
		}
	}
	if len(t.trail)+1 < shortestRun {
		for _, i := range t.trail {
			t.ridges[i].tried = true
		}
		return Segment{}, false
	}
	var s Segment
	place := func(p *ridge) r2.Vec { return r2.Vec{X: float64(p.x) + origin.X, Y: float64(p.y) + origin.Y} }
	start.taken = true
	s.add(place(start), float64(start.depth))
	for _, i := range t.trail {
		p := &t.ridges[i]
		p.taken = true
		s.add(place(p), float64(p.depth))
	}
	s.fit()
	for _, i := range t.trail {
		s.extend(place(&t.ridges[i]))
	}
	return s, true
}
