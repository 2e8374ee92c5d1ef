package grid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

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

	faintestLine = 0.8 // grey levels
)

// A mark is a short piece of a line that a probe has seen.
type mark struct {
	pixel    r2.Vec
	vertical bool    // the line runs down the plane, not across it
	contrast float64 // relative to the brightness around it
	rival    float64 // the highest contrast of this polarity in the same probe
}

// probe appends to marks the lines that run beside the segment from a to b on
// l's plane, within reach (at most half a cell) on either side.
// It reports whether the segment is in view.
func (p *pyramid) probe(marks *[lines.NumPolarities][]mark, l *Lattice, a, b r2.Vec, reach float64) bool {
	dir := r2.Sub(b, a)
	normal := r2.Scale(0.25/math.Sqrt(r2.Norm2(dir)), r2.Vec{X: -dir.Y, Y: dir.X})
	mid := r2.Scale(0.5, r2.Add(a, b))
	pa, pb := l.Pixel(a), l.Pixel(b)
	if !p.shows(pa) || !p.shows(pb) {
		return false
	}
	centre, along := r2.Scale(0.5, r2.Add(pa, pb)), r2.Sub(pb, pa)
	step := r2.Scale(2.0/probeSteps, r2.Sub(l.Pixel(r2.Add(mid, normal)), l.Pixel(r2.Sub(mid, normal))))

	// Take the finest level in which the samples skip no pixel.
	spacing := math.Abs(r2.Cross(step, along)) / math.Sqrt(r2.Norm2(along))
	if !(spacing > 4.0/probeSteps && spacing < 1e4) {
		return false
	}
	n := max(math.Ilogb(spacing/0.7), 0)
	m, shrink := p.level(n), math.Ldexp(1, -n)
	if m.Rect.Dx() < 2 || m.Rect.Dy() < 2 {
		return false
	}

	half := int(reach*probeSteps) + probeMargin
	first := r2.Sub(centre, r2.Scale(float64(half), step))
	start := p.toLevel(n, first)
	var pr profile
	pr.n = 2*half + 1
	for s := range probeSlices {
		var raw [probeLen]float32
		for d := range sliceDepth {
			t := (float64(s*sliceDepth+d)+0.5)/(probeSlices*sliceDepth) - 0.5
			addSamples(raw[:pr.n], m, r2.Add(start, r2.Scale(t*shrink, along)), r2.Scale(shrink, step))
		}
		for i := range pr.n {
			v := (raw[max(i-1, 0)] + 2*raw[i] + raw[min(i+1, pr.n-1)]) * (0.25 / sliceDepth)
			pr.slices[s][i] = v
			pr.mean[i] += v * (1.0 / probeSlices)
		}
	}

	signs := [lines.NumPolarities]float32{lines.Dark: 1, lines.Light: -1}
	var depths [lines.NumPolarities][probeLen]float32
	for i := probeMargin; i < pr.n-probeMargin; i++ {
		for k, sign := range signs {
			if sign*(pr.mean[i-1]-pr.mean[i]) > 0 && sign*(pr.mean[i+1]-pr.mean[i]) >= 0 {
				depths[k][i] = pr.depth(i, sign)
			}
		}
	}
	for k, sign := range signs {
		from, rival := len(marks[k]), 0.0
		for i, depth := range depths[k][:pr.n] {
			// A camera's sharpening leaves a halo of the other polarity beside a line.
			if depth < faintestLine || slices.Max(depths[1-k][i-probeMargin:i+probeMargin+1]) > 2*depth {
				continue
			}
			contrast := float64(depth / (pr.mean[i] + sign*depth/2 + 24))
			rival = max(rival, contrast)
			pixel := r2.Add(first, r2.Scale(pr.middle(i, sign), step))
			marks[k] = append(marks[k], mark{pixel: pixel, vertical: dir.X == 0, contrast: contrast})
		}
		for i := from; i < len(marks[k]); i++ {
			marks[k][i].rival = rival
		}
	}
	return true
}

// A profile is the brightness across a probe. In its methods, sign is 1 for a
// dark line and -1 for a light one.
type profile struct {
	slices [probeSlices][probeLen]float32
	mean   [probeLen]float32
	n      int
}

// depth returns how far a line at i stands out from both of its sides in the
// slice where it does so least. A step from dark to light has no depth.
func (pr *profile) depth(i int, sign float32) float32 {
	least := float32(255)
	for s := range pr.slices {
		v := pr.slices[s][i-5 : i+6]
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
func (pr *profile) middle(i int, sign float32) float64 {
	flank := func(dir int) float32 {
		core, top := sign*pr.mean[i], sign*pr.mean[i]
		for d := 1; d <= probeMargin; d++ {
			v := sign * pr.mean[i+dir*d]
			if d > 2 && v-top < (top-core)/8 {
				break // the flank has levelled off
			}
			top = max(top, v)
		}
		level, last := (core+top)/2, core
		for d := 1; d <= probeMargin; d++ {
			v := sign * pr.mean[i+dir*d]
			if v > level {
				return float32(d) - (v-level)/(v-last)
			}
			last = v
		}
		return 0.5
	}
	return float64(i) + float64(flank(1)-flank(-1))/2
}
