package circle

import (
	"image"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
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

const defaultContrast = 10

// Refine moves a rough circle onto the edges of img, to a fraction of a pixel. Every
// circular edge of 0.7 to 1.25 times the radius helps to fix the centre, such as the
// rim of a piece and a ring printed on it, while lines and lettering are ignored. The
// radius is, of the most complete edges, that of the one nearest to the radius given.
// If no edge covers a third of its circle, the result is rough with a Score of 0.
func Refine(img image.Image, rough Circle, opts *RefineOptions) Detection {
	s := search{reach: rough.Radius / 5, contrast: defaultContrast, inner: 0.7 * rough.Radius, outer: 1.25 * rough.Radius}
	if opts != nil && opts.Reach > 0 {
		s.reach = min(opts.Reach, rough.Radius/2)
	}
	if opts != nil && opts.Contrast > 0 {
		s.contrast = opts.Contrast
	}
	best := Detection{Circle: rough}
	area := Circle{rough.Center, 1.1*(s.outer+s.reach) + 3}.bounds(img.Bounds())
	if area.Empty() || !(rough.Radius > 0) || math.IsInf(rough.Radius, 0) {
		return best
	}
	found, most := s.concentric(asRGBA(img, area), rough.Center), 0.0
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

// asRGBA returns an image that holds at least the part r of img, for reading.
func asRGBA(img image.Image, r image.Rectangle) *image.RGBA {
	if rgba, ok := img.(*image.RGBA); ok {
		return rgba
	}
	return pixels.Crop(nil, img, r)
}

// rays is the number of directions searched: one for each bit of a word.
const rays = 64

// A search looks along rays from a point for circles with a common centre near it.
type search struct {
	inner, outer float64 // the range of radii
	reach        float64
	contrast     float64
	slack        float64 // how far an edge may stray from its circle, if more than the default

	edges []edge
	votes []float64
}

// An edge is a place where a ray crosses a step of colour, roughly head on.
type edge struct {
	at     r2.Vec // from the rays' origin
	ray    int
	weight float64 // from 0 to 1, growing with the contrast
}

// grain is the scale of the search in pixels: one, or more for large circles.
func (s *search) grain() float64 { return max(1, s.outer/40) }

// concentric returns the circles, innermost first, about the best centre near origin.
func (s *search) concentric(img *image.RGBA, origin r2.Vec) []Detection {
	s.findEdges(img, origin)
	grain := s.grain()
	var centre r2.Vec
	var best float64
	n := int(s.reach/grain + 0.5)
	for y := -n; y <= n; y++ {
		for x := -n; x <= n; x++ {
			if x*x+y*y > n*(n+1) {
				continue
			}
			// The high power prefers one whole circle to several arcs.
			c, sum := r2.Vec{X: float64(x) * grain, Y: float64(y) * grain}, 0.0
			for _, v := range s.vote(c) {
				sum += v * v * v * v
			}
			if sum > best {
				centre, best = c, sum
			}
		}
	}

	var radii []float64
	votes := s.vote(centre)
	for i := 1; i < len(votes)-1; i++ {
		if votes[i] > votes[i-1] && votes[i] >= votes[i+1] && votes[i] > rays/10 {
			radii = append(radii, s.inner+(float64(i-1)+peakOffset(votes[i-1], votes[i], votes[i+1]))*grain)
		}
	}
	slack := max(s.slack, 0.8*grain)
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

// peakOffset returns where, from -0.5 to 0.5, the parabola through three values peaks.
func peakOffset(before, peak, after float64) float64 {
	return (after - before) / (2 * (2*peak - before - after))
}

func (s *search) findEdges(img *image.RGBA, origin r2.Vec) {
	s.edges = s.edges[:0]
	grain := s.grain()
	step, start := grain/2, max(s.inner-s.reach-2*grain, 0)
	n := int((s.outer+s.reach+2*grain-start)/step) + 1
	colours, slopes := make([]colour, n), make([]float64, n)
	for ray := range rays {
		sin, cos := math.Sincos(2 * math.Pi * float64(ray) / rays)
		along := func(i float64) r2.Vec { return r2.Scale(start+i*step, r2.Vec{X: cos, Y: sin}) }
		for i := range colours {
			colours[i] = sample(img, r2.Add(origin, along(float64(i))))
		}
		for i := 2; i < n-2; i++ {
			// The wide difference alone would have a flat top at a sharp edge.
			slopes[i] = colours[i+2].distance(colours[i-2]) + colours[i+1].distance(colours[i-1])
		}
		for i := 3; i < n-3; i++ {
			if !(slopes[i] > slopes[i-1] && slopes[i] >= slopes[i+1]) {
				continue
			}
			rise := colours[i+2].distance(colours[i-2])
			if rise < s.contrast {
				continue
			}
			at := along(float64(i) + peakOffset(slopes[i-1], slopes[i], slopes[i+1]))
			p, aside := r2.Add(origin, at), r2.Vec{X: -sin * grain, Y: cos * grain}
			if sample(img, r2.Add(p, aside)).distance(sample(img, r2.Sub(p, aside))) < 0.6*rise {
				s.edges = append(s.edges, edge{at, ray, rise / (rise + 2*s.contrast)})
			}
		}
	}
}

// vote returns the weight of the edges at each distance from centre, a grain apart
// and starting a grain short of the inner radius.
func (s *search) vote(centre r2.Vec) []float64 {
	perGrain := 1 / s.grain()
	s.votes = append(s.votes[:0], make([]float64, int((s.outer-s.inner)*perGrain)+4)...)
	for _, e := range s.edges {
		at := (math.Sqrt(r2.Norm2(r2.Sub(e.at, centre)))-s.inner)*perGrain + 1
		if i := int(at); at >= 0 && i < len(s.votes)-1 {
			s.votes[i] += e.weight * (float64(i+1) - at)
			s.votes[i+1] += e.weight * (at - float64(i))
		}
	}
	return s.votes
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
		trust := sw * sw / (rays * rays) // a whole ring counts for far more than an arc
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
	missed := 1 - float64(bits.OnesCount64(hit))/rays
	density := float64(others) / rays / (s.outer - s.inner + 2*s.reach + s.grain())
	return max(1-missed*math.Exp(2*tolerance*density), 0)
}

type colour struct{ r, g, b float64 }

// distance is scaled so that a step in grey counts as its height, and one in a single channel as over half.
func (c colour) distance(d colour) float64 {
	r, g, b := c.r-d.r, c.g-d.g, c.b-d.b
	return math.Sqrt((r*r + g*g + b*b) / 3)
}

// sample interpolates img at p. Outside, it is NaN, which no comparison takes for an edge.
func sample(img *image.RGBA, p r2.Vec) colour {
	x, y := p.X-float64(img.Rect.Min.X), p.Y-float64(img.Rect.Min.Y)
	if !(x >= 0 && y >= 0 && x < float64(img.Rect.Dx()-1) && y < float64(img.Rect.Dy()-1)) {
		return colour{r: math.NaN()}
	}
	col, row := int(x), int(y)
	x, y = x-float64(col), y-float64(row)
	top, bottom := img.Pix[row*img.Stride+4*col:][:8], img.Pix[(row+1)*img.Stride+4*col:][:8]
	nw, ne, sw, se := (1-x)*(1-y), x*(1-y), (1-x)*y, x*y
	channel := func(i int) float64 {
		return nw*float64(top[i]) + ne*float64(top[i+4]) + sw*float64(bottom[i]) + se*float64(bottom[i+4])
	}
	return colour{channel(0), channel(1), channel(2)}
}
