package circle

import (
	"image"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// A Detection is a circle found in a picture.
type Detection struct {
	Circle
	// Score runs from 0 to 1. For [Hough] and [Refine] it is the share of the
	// outline that lies on an edge, less what the texture around it would give by
	// chance; for [Segment], the share of the disk that has the colour.
	Score float64
}

// RefineOptions adjust [Refine]. Nil and zero fields mean the defaults.
type RefineOptions struct {
	// Reach is how far the centre may be off, in pixels. The default is a fifth of the
	// radius, and the most is half.
	Reach float64
	// Contrast is the faintest step that is an edge, in grey levels; a change of hue counts too. The default is 10.
	Contrast float64
}

const (
	defaultContrast = 10
	// largestRadius keeps the points of a search within the range of a sampler.
	largestRadius = 1 << 22
)

// Refine moves a rough circle onto the edges of img, to a fraction of a pixel. Every
// circular edge of 0.7 to 1.25 times the radius helps to fix the centre, such as the
// rim of a piece and a ring printed on it, while lines and lettering are ignored. The
// radius is, of the most complete edges, that of the one nearest to the radius given.
// If no edge covers a third of its circle, the result is rough with a Score of 0.
func Refine(img image.Image, rough Circle, opts *RefineOptions) Detection {
	s := search{rays: mostRays, reach: rough.Radius / 5, contrast: defaultContrast, inner: 0.7 * rough.Radius, outer: 1.25 * rough.Radius}
	if opts != nil && opts.Reach > 0 {
		s.reach = min(opts.Reach, rough.Radius/2)
	}
	if opts != nil && opts.Contrast > 0 {
		s.contrast = opts.Contrast
	}
	best := Detection{Circle: rough}
	area := Circle{rough.Center, 1.1*(s.outer+s.reach) + 3}.bounds(img.Bounds())
	if area.Dx() < 2 || area.Dy() < 2 || !(0 < rough.Radius && rough.Radius < largestRadius) {
		return best
	}
	found, most := s.concentric(planesOf(img, area), rough.Center), 0.0
	for _, d := range found {
		most = max(most, d.Score)
	}
	for _, d := range found {
		if d.Score >= nearlyAsGood*most && (best.Score == 0 || math.Abs(d.Radius-rough.Radius) < math.Abs(best.Radius-rough.Radius)) {
			best = d
		}
	}
	return best
}

// A search looks along rays from a point for circles with a common centre near it.
type search struct {
	inner, outer float64 // the range of radii
	reach        float64
	rays         int
	contrast     float64
	slack        float64 // how far an edge may stray from its circle, if more than the default

	finder  *edgeFinder
	centres []r2.Vec // those to try, in grains from the origin
	edges   []edge
	votes   []float64
}

// grain is the scale of the search in pixels: one, or more for large circles.
func (s *search) grain() float64 { return max(1, s.outer/40) }

// prepare lays out what is the same for every origin.
func (s *search) prepare() {
	s.finder = newEdgeFinder(s.rays, s.inner-s.reach, s.outer+s.reach, s.grain(), s.contrast)
	n := int(s.reach/s.grain() + 0.5)
	for y := -n; y <= n; y++ {
		for x := -n; x <= n; x++ {
			if x*x+y*y <= n*(n+1) {
				s.centres = append(s.centres, vec(image.Pt(x, y)))
			}
		}
	}
}

// concentric returns the circles, innermost first, about the best centre near origin.
func (s *search) concentric(p planes, origin r2.Vec) []Detection {
	if s.finder == nil {
		s.prepare()
	}
	s.edges = s.finder.find(p, origin)
	slack := max(s.slack, 0.8*s.grain())
	centre, votes := s.bestCentre()
	radii := s.radii(votes)
	for _, tolerance := range []float64{2, 1.5, 1.25, 1.25, 1.25} {
		centre = s.improve(centre, radii, tolerance*slack)
	}
	var found []Detection
	for _, r := range radii {
		if score := s.coverage(centre, r, slack); score >= 1.0/3 {
			found = append(found, Detection{Circle{r2.Add(origin, centre), r}, score})
		}
	}
	return found
}

// bestCentre tries every centre within reach. It returns the one about which the edges gather
// best, and the weight of the edges at each distance from it: a grain apart, and starting a
// grain short of the inner radius.
func (s *search) bestCentre() (centre r2.Vec, votes []float64) {
	perGrain := 1 / s.grain()
	bins, first := int((s.outer-s.inner)*perGrain)+4, s.inner*perGrain-1
	all := kernel.Resize(s.votes, bins*len(s.centres))
	clear(all)
	for _, e := range s.edges {
		// With the centres in the inner loop, no sum has to wait for the one before.
		from, start := r2.Scale(perGrain, e.at), 0
		for _, c := range s.centres {
			at := math.Sqrt(r2.Norm2(r2.Sub(from, c))) - first
			if i := int(at); at >= 0 && i < bins-1 {
				pair, upper := (*[2]float64)(all[start+i:]), e.weight*(at-float64(i))
				pair[0], pair[1] = pair[0]+(e.weight-upper), pair[1]+upper
			}
			start += bins
		}
	}
	s.votes = all
	best := 0.0
	for i, c := range s.centres {
		// The high power prefers one whole circle to several arcs.
		own, sum := all[i*bins:][:bins], 0.0
		for _, v := range own {
			sum += (v * v) * (v * v)
		}
		if sum > best {
			centre, votes, best = r2.Scale(s.grain(), c), own, sum
		}
	}
	return centre, votes
}

// radii returns the peaks of the votes from bestCentre, innermost first.
func (s *search) radii(votes []float64) (radii []float64) {
	for i := 1; i < len(votes)-1; i++ {
		if votes[i] > votes[i-1] && votes[i] >= votes[i+1] && votes[i] > float64(s.rays/10) {
			radii = append(radii, s.inner+(float64(i-1)+peakOffset(votes[i-1], votes[i], votes[i+1]))*s.grain())
		}
	}
	return radii
}

// improve takes one Gauss-Newton step for the common centre and the radii, with
// Tukey's weights. It updates radii and returns the centre.
func (s *search) improve(centre r2.Vec, radii []float64, tolerance float64) r2.Vec {
	// Each ring's sums are taken about their means, which eliminates its radius.
	var xx, xy, yy float64
	var pull r2.Vec
	directions := make([]r2.Vec, len(radii))
	for i, radius := range radii {
		var sw, sr, sxx, sxy, syy float64
		var su, sur r2.Vec
		for _, e := range s.edges {
			d := r2.Sub(e.at, centre)
			distance := math.Sqrt(r2.Norm2(d))
			off := distance - radius
			if t := 1 - off*off/(tolerance*tolerance); t > 0 && distance > 0 {
				w, u := e.weight*t*t, r2.Scale(1/distance, d)
				sw, sr, su, sur = sw+w, sr+w*off, r2.Add(su, r2.Scale(w, u)), r2.Add(sur, r2.Scale(w*off, u))
				sxx, sxy, syy = sxx+w*u.X*u.X, sxy+w*u.X*u.Y, syy+w*u.Y*u.Y
			}
		}
		if sw == 0 {
			continue
		}
		mean := r2.Scale(1/sw, su)
		radii[i], directions[i] = radius+sr/sw, mean
		trust := sw * sw / float64(s.rays*s.rays) // a whole ring counts for far more than an arc
		xx, xy, yy = xx+trust*(sxx-su.X*mean.X), xy+trust*(sxy-su.X*mean.Y), yy+trust*(syy-su.Y*mean.Y)
		pull = r2.Add(pull, r2.Scale(trust, r2.Sub(sur, r2.Scale(sr, mean))))
	}
	det := xx*yy - xy*xy
	shift := r2.Vec{X: (yy*pull.X - xy*pull.Y) / det, Y: (xx*pull.Y - xy*pull.X) / det}
	if !(r2.Norm(shift) < 2*tolerance) {
		return centre
	}
	for i := range radii {
		radii[i] -= r2.Dot(directions[i], shift)
	}
	return r2.Add(centre, shift)
}

// coverage returns the share of the rays that have an edge on the circle, beyond those that
// would by chance, going by how dense the other edges are. Texture thus scores little.
func (s *search) coverage(centre r2.Vec, radius, tolerance float64) float64 {
	var hit uint64
	others := len(s.edges)
	for _, e := range s.edges {
		if math.Abs(math.Sqrt(r2.Norm2(r2.Sub(e.at, centre)))-radius) <= tolerance {
			hit |= 1 << e.ray
			others--
		}
	}
	missed := 1 - float64(bits.OnesCount64(hit))/float64(s.rays)
	density := float64(others) / float64(s.rays) / (s.outer - s.inner + 2*s.reach + s.grain())
	return max(1-missed*math.Exp(2*tolerance*density), 0)
}
