package circle

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// leastScore is the share of a circle under which it is never reported.
const leastScore = 1.0 / 3

// A search looks along rays from a point for circles with a common centre near it.
type search struct {
	inner, outer float64 // the range of radii
	reach        float64 // how far the centre may be from the point
	rays         int
	contrast     float64
	slack        float64 // how far an edge may stray from its circle, if more than the default

	finder      *edgeFinder
	origin      r2.Vec
	edges, near []edge
	votes       []float64
	rings       []ringFit
	found       []Detection
}

// grainOf returns the scale in pixels at which a circle is looked at: one, or more if it is large.
func grainOf(radius float64) float64 { return max(1, radius/32) }

func (s *search) grain() float64     { return grainOf(s.outer / 1.25) }
func (s *search) tolerance() float64 { return max(s.slack, 0.8*s.grain()) }

// look finds the edges around a point. The other methods take centres from there.
func (s *search) look(p planes, origin r2.Vec) {
	if s.finder == nil {
		s.finder = newEdgeFinder(s.rays, s.inner-s.reach, s.outer+s.reach, s.grain(), s.contrast)
	}
	s.origin, s.edges, s.near = origin, s.finder.find(p, origin), s.near[:0]
}

// bestCentre tries every centre within reach, and returns the one about which the edges gather best.
func (s *search) bestCentre() (centre r2.Vec) {
	n, best := int(s.reach/s.grain()+0.5), 0.0
	for y := -n; y <= n; y++ {
		for x := -n; x <= n; x++ {
			if x*x+y*y > n*(n+1) {
				continue
			}
			c, sum := r2.Scale(s.grain(), r2.Vec{X: float64(x), Y: float64(y)}), 0.0
			for _, v := range s.vote(c) {
				sum += (v * v) * (v * v) // the high power prefers one whole circle to several arcs
			}
			if sum > best {
				centre, best = c, sum
			}
		}
	}
	return centre
}

// vote returns the weight of the edges at each distance from a centre: a grain apart, and
// starting a grain short of the inner radius.
func (s *search) vote(centre r2.Vec) []float64 {
	perGrain := 1 / s.grain()
	s.votes = kernel.Resize(s.votes, int((s.outer-s.inner)*perGrain)+4)
	votes, first := s.votes, s.inner*perGrain-1
	clear(votes)
	for i := range s.edges {
		e := &s.edges[i]
		at := math.Sqrt(r2.Norm2(r2.Sub(e.at, centre)))*perGrain - first
		if i := int(at); at >= 0 && i < len(votes)-1 {
			upper := e.weight * (at - float64(i))
			votes[i], votes[i+1] = votes[i]+(e.weight-upper), votes[i+1]+upper
		}
	}
	return votes
}

// A ringFit is one of the circles about a centre, with the edges that may belong to it.
type ringFit struct {
	radius float64
	edges  []edge
}

// ring returns a circle with the edges that are within a distance of it.
func (s *search) ring(centre r2.Vec, radius, within float64) ringFit {
	first, inner := len(s.near), max(radius-within, 0)
	middle, half := ((radius+within)*(radius+within)+inner*inner)/2, ((radius+within)*(radius+within)-inner*inner)/2
	near, n := append(s.near, s.edges...), first
	for i := range s.edges {
		near[n] = s.edges[i]
		if math.Abs(r2.Norm2(r2.Sub(s.edges[i].at, centre))-middle) <= half {
			n++
		}
	}
	s.near = near[:n]
	return ringFit{radius, near[first:n]}
}

// nearCentre returns the centre of the circle of about a radius, if that is within a grain or two, and its score.
func (s *search) nearCentre(radius float64) (centre r2.Vec, score float64) {
	wide := s.reach + s.tolerance()
	rings := []ringFit{s.ring(centre, radius, wide)}
	centre = improve(improve(centre, rings, wide), rings, 1.5*s.tolerance())
	return centre, s.score(centre, rings[0])
}

// concentric returns the circles, innermost first, about a centre that is good to a grain.
// They are valid until the next call.
func (s *search) concentric(centre r2.Vec) []Detection {
	votes, slack := s.vote(centre), s.tolerance()
	s.rings, s.found = s.rings[:0], s.found[:0]
	for i := 1; i < len(votes)-1; i++ {
		if votes[i] > votes[i-1] && votes[i] >= votes[i+1] && votes[i] > float64(s.rays/10) {
			radius := s.inner + (float64(i-1)+peakOffset(votes[i-1], votes[i], votes[i+1]))*s.grain()
			if r := s.ring(centre, radius, 2.5*slack); float64(len(r.edges)) >= leastScore*float64(s.rays) {
				s.rings = append(s.rings, r)
			}
		}
	}
	// The tolerance narrows as the centre settles, or at once if it has.
	const settled = 0.05 // of the slack
	for _, tolerance := range [...]float64{2, 1.5, 1.25} {
		last := centre
		if centre = improve(centre, s.rings, tolerance*slack); r2.Norm2(r2.Sub(centre, last)) < settled*settled*slack*slack {
			break
		}
	}
	centre = improve(centre, s.rings, 1.25*slack)
	for _, r := range s.rings {
		if score := s.score(centre, r); score >= leastScore {
			s.found = append(s.found, Detection{Circle{r2.Add(s.origin, centre), r.radius}, score})
		}
	}
	return s.found
}

// improve takes one Gauss-Newton step for the common centre and the radii, with
// Tukey's weights. It updates the radii and returns the centre.
func improve(centre r2.Vec, rings []ringFit, tolerance float64) r2.Vec {
	// Each ring's sums are taken about their means, which eliminates its radius.
	var xx, xy, yy float64
	var pull r2.Vec
	means, perSquare := make([]r2.Vec, 0, 8), 1/(tolerance*tolerance)
	for i, ring := range rings {
		var sw, sr, sxx, sxy float64
		var su, sur r2.Vec
		for j := range ring.edges {
			e := &ring.edges[j]
			d := r2.Sub(e.at, centre)
			distance := math.Sqrt(r2.Norm2(d)) + 1e-9
			off := distance - ring.radius
			t := 1 - off*off*perSquare
			t += math.Abs(t) // twice its positive part, with no branch
			w, u := e.weight*t*t, r2.Scale(1/distance, d)
			wu := r2.Scale(w, u)
			sw, sr, su, sur = sw+w, sr+w*off, r2.Add(su, wu), r2.Add(sur, r2.Scale(off, wu))
			sxx, sxy = sxx+wu.X*u.X, sxy+wu.X*u.Y
		}
		if means = append(means, r2.Vec{}); sw == 0 {
			continue
		}
		mean := r2.Scale(1/sw, su)
		rings[i].radius, means[i] = ring.radius+sr/sw, mean
		trust := sw * sw // a whole ring counts for far more than an arc
		xx, xy, yy = xx+trust*(sxx-su.X*mean.X), xy+trust*(sxy-su.X*mean.Y), yy+trust*(sw-sxx-su.Y*mean.Y)
		pull = r2.Add(pull, r2.Scale(trust, r2.Sub(sur, r2.Scale(sr, mean))))
	}
	det := xx*yy - xy*xy
	shift := r2.Vec{X: (yy*pull.X - xy*pull.Y) / det, Y: (xx*pull.Y - xy*pull.X) / det}
	if !(r2.Norm2(shift) < 4*tolerance*tolerance) {
		return centre
	}
	for i := range rings {
		rings[i].radius -= r2.Dot(means[i], shift)
	}
	return r2.Add(centre, shift)
}

// hits returns the rays that have an edge on the circle, and the number of those edges.
func (r ringFit) hits(centre r2.Vec, tolerance float64) (rays uint64, n int) {
	for i := range r.edges {
		var on int
		if math.Abs(math.Sqrt(r2.Norm2(r2.Sub(r.edges[i].at, centre)))-r.radius) <= tolerance {
			on = 1
		}
		rays, n = rays|uint64(on)<<(r.edges[i].ray%mostRays), n+on
	}
	return rays, n
}

// score returns the share of the rays that have an edge on the circle, beyond those that
// would by chance, going by how dense the other edges are. Texture thus scores little.
func (s *search) score(centre r2.Vec, r ringFit) float64 {
	rays, n := r.hits(centre, s.tolerance())
	missed := 1 - float64(bits.OnesCount64(rays))/float64(s.rays)
	density := float64(len(s.edges)-n) / float64(s.rays) / (s.outer - s.inner + 2*s.reach + s.grain())
	return max(1-missed*math.Exp(2*s.tolerance()*density), 0)
}
