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

// A fan is evenly spaced points along rays from an origin.
type fan struct {
	sampler             // has one point of each ray, and then the next of each
	start, step float64 // the distance of a ray's first point, and between its points
	rays, steps int
}

var directions = func() (all [mostRays]r2.Vec) {
	for i := range all {
		all[i].Y, all[i].X = math.Sincos(2 * math.Pi * float64(i) / mostRays)
	}
	return all
}()

// lay makes f cover the distances from near to far. The rays must be mostRays, or half that.
func (f *fan) lay(rays int, near, far, step float64) {
	f.start, f.step, f.rays, f.steps = near, step, rays, int((far-near)/step)+1
	f.resize(f.rays * f.steps)
	for i := range f.steps {
		for ray := range rays {
			f.set(i*rays+ray, r2.Scale(f.distance(float64(i)), f.direction(ray)))
		}
	}
}

func (f *fan) direction(ray int) r2.Vec   { return directions[ray<<(1-f.rays/mostRays)%mostRays] }
func (f *fan) distance(i float64) float64 { return f.start + i*f.step }

// An edgeFinder looks for edges along rays, from one origin after another.
type edgeFinder struct {
	fan
	contrast float64

	beside               sampler
	rises, slopes, spare []uint8 // from the third point of each ray on
	marks                [3][]uint64
	edges                []edge
}

// newEdgeFinder covers the distances from near to far, with two samples to a grain.
func newEdgeFinder(rays int, near, far, grain, contrast float64) *edgeFinder {
	f := &edgeFinder{contrast: contrast}
	f.lay(rays, max(near-2*grain, 0), far+2*grain, grain/2)
	n := (f.steps*rays + 63) / 64 * 64
	f.rises, f.slopes, f.spare = make([]uint8, n), make([]uint8, n), make([]uint8, 2*n)
	for i := range f.marks {
		f.marks[i] = make([]uint64, n/64)
	}
	f.edges = make([]edge, n/2) // no two peaks are neighbours
	return f
}

// find returns the edges around origin. They are valid until the next call.
func (f *edgeFinder) find(p planes, origin r2.Vec) []edge {
	if f.steps < 7 {
		return nil
	}
	f.sample(p, origin)
	rays, inside := f.rays, p.holds(origin, f.distance(float64(f.steps)))
	edges, slopes, rises, rayBits := f.edges, f.slopes, f.rises[rays:], uint(bits.TrailingZeros(uint(rays)))
	f.beside.resize(2 * len(edges))
	n := 0
	for w, word := range f.peaks() {
		for ; word != 0; word &= word - 1 {
			i := 64*w + bits.TrailingZeros64(word)
			ray, offset := i&(rays-1), peakOffset(float64(slopes[i]), float64(slopes[i+rays]), float64(slopes[i+2*rays]))
			way := f.direction(ray)
			at := r2.Scale(f.distance(float64(i>>rayBits+3)+offset), way)
			if !inside && !p.holds(r2.Add(origin, at), 2*f.step) {
				continue
			}
			aside := r2.Scale(2*f.step, r2.Vec{X: -way.Y, Y: way.X})
			f.beside.set(2*n, r2.Add(at, aside))
			f.beside.set(2*n+1, r2.Sub(at, aside))
			edges[n] = edge{at, ray, float64(rises[i])} // weighed below
			n++
		}
	}

	// A ray meets an edge head on if the colour changes much less across the ray than along it.
	f.beside.resize(2 * n)
	f.beside.sample(p, origin)
	headOn := 0
	for i, e := range edges[:n] {
		across := 0
		for _, values := range f.beside.values {
			d := int(values[2*i]) - int(values[2*i+1])
			across = max(across, d, -d)
		}
		edges[headOn] = edge{e.at, e.ray, e.weight / (e.weight + 2*f.contrast)}
		if float64(across) < 0.6*e.weight {
			headOn++
		}
	}
	return edges[:headOn]
}

// peaks returns a bit for each point, from the fourth of each ray on, that is set if the
// colour rises by the contrast across it, and more steeply than across its neighbours.
func (f *edgeFinder) peaks() []uint64 {
	f.change(f.rises, 2)
	f.change(f.slopes, 1)
	// The wide difference alone would have a flat top at a sharp edge.
	copy(f.spare, f.slopes)
	kernel.Smooth(f.slopes, f.spare, f.rises, f.spare, 64)

	rays := f.rays
	n := (f.steps - 6) * rays
	whole := (n + 63) / 64 * 64
	peaks, steeper, topped := f.marks[0][:whole/64], f.marks[1], f.marks[2]
	kernel.Pack(peaks, f.rises[rays:][:whole], uint8(min(max(math.Ceil(f.contrast), 1), 255)), 255)
	kernel.Excess(f.spare[:whole], f.slopes[rays:], f.slopes)
	kernel.Pack(steeper, f.spare[:whole], 1, 255)
	kernel.Excess(f.spare[:whole], f.slopes[2*rays:], f.slopes[rays:])
	kernel.Pack(topped, f.spare[:whole], 0, 0)
	for i := range peaks {
		peaks[i] &= steeper[i] & topped[i]
	}
	peaks[len(peaks)-1] &= ^uint64(0) >> (whole - n)
	return peaks
}

// change sets dst to the most that a channel differs between so many steps before and after each point.
func (f *edgeFinder) change(dst []uint8, steps int) {
	n := (f.steps - 4) * f.rays
	clear(dst)
	for _, values := range f.values {
		kernel.RaiseToDiff(dst[:n], values[(2-steps)*f.rays:], values[(2+steps)*f.rays:], f.spare)
	}
}

// peakOffset returns where, from -0.5 to 0.5, the parabola through three values peaks.
func peakOffset(before, peak, after float64) float64 {
	return (after - before) / (2 * (2*peak - before - after))
}
