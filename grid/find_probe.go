package grid

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/lines"
)

// A probe looks for printed lines in a narrow strip of the plane. The strip
// is cut into slices along the expected direction of the line, and a line
// counts only as much as it shows in its weakest slice. That is what tells it
// from the strokes of a character or the rim of a piece.
const (
	probeSteps  = 40 // samples to a cell, across the line
	probeSlices = 3
	sliceDepth  = 3 // samples averaged along the line in each slice
	probeMargin = 6 // samples beyond the reach, to compare a line with its sides
	probeLen    = probeSteps + 2*probeMargin + 1
	probeRows   = probeSlices * sliceDepth

	// A probe reads the level in which its samples are from one to two times finestStep
	// pixels apart, so that they skip no pixel. It gives up on a cell of under smallestProbed.
	finestStep     = 0.7
	smallestProbed = 4

	sliceGain    = 4 * sliceDepth // a slice's value for one grey level
	faintestLine = 10             // in those units: under a grey level
)

// A mark is a short piece of a line that a probe has seen.
type mark struct {
	pixel    r2.Vec
	vertical bool    // the line runs down the plane, not across it
	contrast float64 // relative to the brightness around it
	rival    float64 // the highest contrast of this polarity in the same probe
}

// signs make a line of either polarity a trough.
var signs = [lines.NumPolarities]int32{lines.Dark: 1, lines.Light: -1}

// probe appends to marks the lines that run beside the segment from a to b on
// l's plane, within reach (at most half a cell) on either side.
// It reports whether the segment is in view.
func (p *pyramid) probe(marks *[lines.NumPolarities][]mark, l *Lattice, a, b r2.Vec, reach float64) bool {
	pa, pb := l.pixel(a), l.pixel(b)
	if !p.shows(pa) || !p.shows(pb) {
		return false
	}
	dir, mid := r2.Sub(b, a), r2.Scale(0.5, r2.Add(a, b))
	quarter := r2.Scale(0.25/math.Sqrt(r2.Norm2(dir)), r2.Vec{X: -dir.Y, Y: dir.X})
	centre, along := r2.Scale(0.5, r2.Add(pa, pb)), r2.Sub(pb, pa)
	step := r2.Scale(2.0/probeSteps, r2.Sub(l.pixel(r2.Add(mid, quarter)), l.pixel(r2.Sub(mid, quarter))))

	spacing := math.Abs(r2.Cross(step, along)) / math.Sqrt(r2.Norm2(along))
	if !(spacing*probeSteps > smallestProbed && (math.Abs(step.X)+math.Abs(step.Y))*probeLen < farthest) {
		return false
	}
	n := max(math.Ilogb(spacing/finestStep), 0)
	m, shrink := p.level(n), 1/float64(int(1)<<n)
	if m.Rect.Dx() < 2 || m.Rect.Dy() < 2 {
		return false
	}
	half := int(reach*probeSteps) + probeMargin
	first := r2.Sub(centre, r2.Scale(float64(half), step))
	pr := profile{n: 2*half + 1}
	pr.fill(p.strip.sample(m, p.toLevel(n, first), r2.Scale(shrink, step), r2.Scale(shrink/probeRows, along), pr.n))

	var depths [lines.NumPolarities][probeLen]int32
	var troughs [lines.NumPolarities][probeSteps]uint8
	var counts [lines.NumPolarities]int
	for i := probeMargin; i < pr.n-probeMargin; i++ {
		before, after, k := pr.sum[i-1]-pr.sum[i], pr.sum[i+1]-pr.sum[i], lines.Dark
		if before == 0 || before*after < 0 {
			continue
		}
		if before < 0 {
			k = lines.Light
		}
		if depth := pr.depth(i, signs[k]); depth >= faintestLine {
			depths[k][i], troughs[k][counts[k]] = depth, uint8(i)
			counts[k]++
		}
	}
	for k, sign := range signs {
		from, rival := len(marks[k]), 0.0
		for _, i := range troughs[k][:counts[k]] {
			// A camera's sharpening leaves a halo of the other polarity beside a line.
			depth := depths[k][i]
			if slices.Max(depths[1-k][i-probeMargin:i+probeMargin+1]) > 2*depth {
				continue
			}
			contrast := float64(depth) / float64(pr.sum[i]/probeSlices+sign*depth/2+lines.BlackLevel*sliceGain)
			rival = clamp(contrast, rival, math.MaxFloat64)
			pixel := r2.Add(first, r2.Scale(pr.middle(int(i), sign), step))
			marks[k] = append(marks[k], mark{pixel: pixel, vertical: dir.X == 0, contrast: contrast})
		}
		for i := from; i < len(marks[k]); i++ {
			marks[k][i].rival = rival
		}
	}
	return true
}

// A strip is the storage for the samples of a probe.
type strip struct {
	xs, ys  [probeRows * probeLen]int32
	offsets [probeRows * probeLen]uint32
	weights [probeRows * probeLen]uint16
	samples [probeRows * probeLen]byte
}

// sample returns probeRows rows of n bilinear samples of m, which must be 2×2 or larger and
// repeats its outermost pixels. The middle row begins at start.
func (s *strip) sample(m *image.Gray, start, step, nextRow r2.Vec, n int) []byte {
	for row := range probeRows {
		ray := newRay(r2.Add(start, r2.Scale(float64(row-probeRows/2), nextRow)), step)
		ray.Fill(s.xs[row*n:][:n], s.ys[row*n:])
	}
	n *= probeRows
	layout := kernel.Layout{Width: int32(m.Rect.Dx()), Height: int32(m.Rect.Dy()), Stride: int32(m.Stride)}
	kernel.Taps(s.offsets[:n], s.weights[:], s.xs[:], s.ys[:], &layout)
	kernel.Bilinear(s.samples[:n], m.Pix, &layout, s.offsets[:], s.weights[:])
	return s.samples[:n]
}

// A profile is the brightness across a probe. In its methods, sign is 1 for a
// dark line and -1 for a light one.
type profile struct {
	slices [probeSlices][probeLen]int32
	sum    [probeLen]int32
	n      int
}

// fill adds up the rows of each slice, and smooths them with the weights 1, 2, 1.
func (pr *profile) fill(samples []byte) {
	n := pr.n
	for s := range pr.slices {
		rows := samples[s*sliceDepth*n:]
		a, b, c, dst, sum := rows[:n], rows[n:][:n], rows[2*n:][:n], pr.slices[s][:n], pr.sum[:n]
		here := int32(a[0]) + int32(b[0]) + int32(c[0])
		pair := 2 * here
		for i := 1; i < len(a); i++ {
			next := int32(a[i]) + int32(b[i]) + int32(c[i])
			v := pair + here + next
			dst[i-1], sum[i-1] = v, sum[i-1]+v
			pair, here = here+next, next
		}
		dst[n-1] = pair + 2*here
		sum[n-1] += dst[n-1]
	}
}

// depth returns how far a line at i stands out from both of its sides in the
// slice where it does so least. A step from dark to light has no depth.
func (pr *profile) depth(i int, sign int32) int32 {
	least := int32(math.MaxInt32)
	for s := range pr.slices {
		v := (*[11]int32)(pr.slices[s][i-5:])
		core := min(sign*v[4], sign*v[5], sign*v[6])
		left := max(sign*v[0], sign*v[2], sign*v[3])
		right := max(sign*v[7], sign*v[8], sign*v[10])
		if least = min(least, left-core, right-core); least < faintestLine {
			break
		}
	}
	return least
}

// middle returns the point midway between the two flanks of the line at i,
// each taken at half its height. Unlike the extreme, it is well defined for a
// thick line.
func (pr *profile) middle(i int, sign int32) float64 {
	flank := func(dir int) float64 {
		core := sign * pr.sum[i]
		top := core
		for d := 1; d <= probeMargin; d++ {
			v := sign * pr.sum[i+dir*d]
			if d > 2 && 8*(v-top) < top-core {
				break // the flank has levelled off
			}
			top = max(top, v)
		}
		last := core
		for d := 1; d <= probeMargin; d++ {
			v := sign * pr.sum[i+dir*d]
			if 2*v > core+top {
				return float64(d) - float64(2*v-core-top)/float64(2*(v-last))
			}
			last = v
		}
		return 0.5
	}
	return float64(i) + (flank(1)-flank(-1))/2
}
