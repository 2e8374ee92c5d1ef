package circle

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// mostRays is the most directions searched: one for each bit of a word.
const mostRays = 64

// An edge is a place where a ray crosses a step of colour, roughly head on.
type edge struct {
	at     r2.Vec // from the rays' origin
	ray    int
	weight float64 // from 0 to 1, growing with the contrast
}

// An edgeFinder looks for edges along rays, from one origin after another.
type edgeFinder struct {
	start, step float64 // the distance of a ray's first sample, and between its samples
	rays, steps int
	contrast    float64
	directions  []r2.Vec

	along, beside sampler  // the first has one sample of each ray, and then the next of each
	rising, spare []uint64 // a bit for each ray, a word for each step
	slopes        []float64
	edges         []edge
}

// newEdgeFinder covers the distances from near to far, with two samples to a grain.
// The rays must divide mostRays.
func newEdgeFinder(rays int, near, far, grain, contrast float64) *edgeFinder {
	f := &edgeFinder{start: max(near-2*grain, 0), step: grain / 2, contrast: contrast, rays: rays, directions: make([]r2.Vec, rays)}
	f.steps = int((far+2*grain-f.start)/f.step) + 1
	for ray := range f.directions {
		f.directions[ray].Y, f.directions[ray].X = math.Sincos(2 * math.Pi * float64(ray) / float64(rays))
	}
	for i := range f.steps {
		for ray := range rays {
			f.along.add(f.point(ray, float64(i)))
		}
	}
	f.rising, f.spare, f.slopes = make([]uint64, f.steps), make([]uint64, f.steps), make([]float64, f.steps*rays)
	return f
}

func (f *edgeFinder) point(ray int, i float64) r2.Vec {
	return r2.Scale(f.start+i*f.step, f.directions[ray])
}

// find returns the edges around origin. They are valid until the next call.
func (f *edgeFinder) find(p planes, origin r2.Vec) []edge {
	f.along.sample(p, origin)
	f.findSlopes()
	f.edges = f.edges[:0]
	f.beside.clear()
	rays, inside := f.rays, p.holds(origin, f.start+float64(f.steps)*f.step)
	for i := 3; i < f.steps-3; i++ {
		before, here, after := f.slopes[(i-1)*rays:], f.slopes[i*rays:], f.slopes[(i+1)*rays:]
		for left := f.rising[i]; left != 0; left &= left - 1 {
			ray := bits.TrailingZeros64(left)
			if here[ray] <= before[ray] || here[ray] < after[ray] {
				continue
			}
			rise := f.along.distance((i+2)*rays+ray, (i-2)*rays+ray)
			if rise < f.contrast {
				continue
			}
			at := f.point(ray, float64(i)+peakOffset(before[ray], here[ray], after[ray]))
			if !inside && !p.holds(r2.Add(origin, at), 2*f.step) {
				continue
			}
			aside := r2.Scale(2*f.step, r2.Vec{X: -f.directions[ray].Y, Y: f.directions[ray].X})
			f.beside.add(r2.Add(at, aside))
			f.beside.add(r2.Sub(at, aside))
			f.edges = append(f.edges, edge{at, ray, rise}) // weighed below
		}
	}

	// A ray meets an edge head on if the colour changes much less across the ray than along it.
	f.beside.sample(p, origin)
	headOn := f.edges[:0]
	for i, e := range f.edges {
		if rise := e.weight; f.beside.distance(2*i, 2*i+1) < 0.6*rise {
			e.weight = rise / (rise + 2*f.contrast)
			headOn = append(headOn, e)
		}
	}
	return headOn
}

// findSlopes marks as rising the samples across which some channel changes by the
// contrast. Only they can be edges, so only they and their neighbours get a slope.
func (f *edgeFinder) findSlopes() {
	rays := f.rays
	clear(f.rising)
	for _, values := range f.along.values {
		kernel.PackDiff(f.spare, values[4*rays:], values, uint8(min(math.Ceil(f.contrast), 255)), 255)
		for i := 3; i < f.steps-3; i++ {
			first := (i - 2) * rays
			f.rising[i] |= f.spare[first/64] >> (first % 64) & (1<<rays - 1)
		}
	}
	for i := 2; i < f.steps-2; i++ {
		for left := f.rising[i-1] | f.rising[i] | f.rising[i+1]; left != 0; left &= left - 1 {
			// The wide difference alone would have a flat top at a sharp edge.
			at := i*rays + bits.TrailingZeros64(left)
			f.slopes[at] = f.along.distance(at+2*rays, at-2*rays) + f.along.distance(at+rays, at-rays)
		}
	}
}

// peakOffset returns where, from -0.5 to 0.5, the parabola through three values peaks.
func peakOffset(before, peak, after float64) float64 {
	return (after - before) / (2 * (2*peak - before - after))
}
