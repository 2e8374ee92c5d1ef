package circle

import (
	"cmp"
	"image"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/morph"
)

// HoughOptions adjust [Hough]. Nil and zero fields mean the defaults.
type HoughOptions struct {
	// MinScore is the least share of a circle's outline that must lie on an edge.
	// The default is 0.6, and the least that has an effect is 1/3.
	MinScore float64
	// MinDistance is the least distance between two centres. By default no centre lies inside another
	// circle. One under a pixel lets circles share a centre, so that each of several rings is found.
	MinDistance float64
	// Contrast is as in [RefineOptions].
	Contrast float64
}

const (
	smallestRadius = 3
	// workingRadius is the radius that larger circles are reduced to, to find their centres.
	workingRadius = 8
	// leastReduction is the smallest factor that is worth a copy.
	leastReduction = 1.2
	// roundness is how far an outline may stray from its circle, as a share of the radius.
	roundness = 0.05
	// nearlyAsGood is the share of the best score that lets size decide among circles with one centre.
	nearlyAsGood = 0.85
	// sureScore is that of a circle that is too complete to be part of a better one.
	sureScore = 0.7
	// lineWidth is how far apart, in pixels, the two edges of one drawn line may be.
	lineWidth = 3.5
)

// Hough returns the circles in img with a radius from minRadius to maxRadius, best
// first, whether they are lighter than their ground, darker, or of another hue.
// Radii under 3 are not found. Of circles with one centre, it reports the outermost
// of the most complete.
//
// A pixel that has edges facing it from enough sides, at one distance, is checked and fitted as by
// [Refine]. Large radii are sought in reduced copies, so the cost is in proportion to the area of
// img whatever the range. With a MinScore under a half, a centre may lie outside img.
func Hough(img image.Image, minRadius, maxRadius float64, opts *HoughOptions) []Detection {
	var o HoughOptions
	if opts != nil {
		o = *opts
	}
	if o.MinScore = max(cmp.Or(o.MinScore, 0.6), leastScore); !(o.Contrast > 0) {
		o.Contrast = defaultContrast
	}
	if !(o.MinDistance > 0) {
		o.MinDistance = 0
	}
	size := img.Bounds().Size()
	minRadius, maxRadius = max(minRadius, smallestRadius), min(maxRadius, float64(max(size.X, size.Y)))
	if size.X < 3 || size.Y < 3 || !(minRadius <= maxRadius && o.MinScore <= 1) {
		return nil
	}
	h := hough{HoughOptions: o, minRadius: minRadius, maxRadius: maxRadius, full: planesOf(img, img.Bounds())}
	h.edges = facingMaps.Get().(*facingMap)
	defer facingMaps.Put(h.edges)
	copies := pyramid{level: h.full, scale: 1}
	for _, s := range searches(minRadius, maxRadius, o.Contrast) {
		small, scale := copies.reduced(s.inner / workingRadius)
		if size := small.size(); size.X < 3 || size.Y < 3 {
			break
		}
		if scale != h.scale {
			const rounding = 0.9 // what a rise may lose to the smoothing in Sobel's kernel
			h.edges.findEdges(small, rounding*o.Contrast)
			h.scale = scale
		}
		h.search(s)
	}
	return separate(h.found, o.MinDistance, 2*maxRadius)
}

var facingMaps = sync.Pool{New: func() any { return new(facingMap) }}

// hough is the state of a call of [Hough].
type hough struct {
	HoughOptions
	minRadius, maxRadius float64

	full  planes
	edges *facingMap // of a copy
	scale float64    // the picture's pixels to one of the copy's
	found []Detection
}

// search adds the circles of one range of radii.
func (h *hough) search(s *search) {
	// The centre of pixel p of the copy is at corner + scale·p.
	corner := r2.Add(vec(h.full[0].Rect.Min), r2.Vec{X: (h.scale - 1) / 2, Y: (h.scale - 1) / 2})
	// A centre outside the picture leaves less than half of its circle in it.
	beyond := int(s.outer/h.scale*max(math.Cos(math.Pi*h.MinScore), 0)) + 1
	dismissed := morph.NewMask(image.Rectangle{Max: h.edges.size}.Inset(-beyond))
	for _, c := range h.edges.candidates(s.inner/h.scale, s.outer/h.scale, h.MinScore, beyond) {
		at := h.edges.pixel(c)
		if !at.In(dismissed.Bounds()) || dismissed.Bit(at.X, at.Y) {
			continue
		}
		// Its neighbours would lead to the same circle, or to none.
		dismissed.SetRect(image.Rect(at.X-1, at.Y-1, at.X+2, at.Y+2), true)
		if !h.edges.standsOut(c, h.MinScore) {
			continue
		}
		if d, ok := h.keep(h.fit(s, r2.Add(corner, r2.Scale(h.scale, vec(at))), float64(c.radius))); ok {
			near := 2.5
			if h.MinDistance == 0 && d.Score >= sureScore {
				near = max(near, 0.7*d.Radius/h.scale) // no centre that far inside it will be kept
			}
			Circle{r2.Scale(1/h.scale, r2.Sub(d.Center, corner)), near}.Draw(dismissed)
		}
	}
}

// fit returns the circles about the best centre near a candidate, whose radius is in the pixels of the copy.
func (h *hough) fit(s *search, at r2.Vec, radius float64) []Detection {
	if s.look(h.full, at); h.scale == 1 {
		const hopeless = 0.7 // of the minimum score; a better fit seldom makes up for that
		centre, score := s.nearCentre(radius)
		if score < hopeless*h.MinScore {
			return nil
		}
		return s.concentric(centre)
	}
	// The copy blurs rings together, and may place their centre as far off as the search reaches.
	found := s.concentric(s.bestCentre())
	if len(found) == 0 {
		return nil
	}
	s.look(h.full, found[0].Center)
	return s.concentric(r2.Vec{})
}

// keep adds those of some circles with one centre that are wanted, and returns the last.
func (h *hough) keep(concentric []Detection) (last Detection, ok bool) {
	for _, d := range concentric {
		switch {
		case !(d.Score >= h.MinScore && d.Radius >= h.minRadius-0.5 && d.Radius <= h.maxRadius+0.5):
			continue
		case !ok || sharesCentres(h.MinDistance):
			h.found = append(h.found, d)
		case d.Score >= nearlyAsGood*last.Score:
			h.found[len(h.found)-1] = d
		default:
			continue
		}
		last, ok = d, true
	}
	return last, ok
}

// sharesCentres reports whether a least distance is one by which centres cannot be told apart.
func sharesCentres(minDistance float64) bool { return 0 < minDistance && minDistance < 1 }

// searches divides a range of radii into octaves, smallest first. Small circles need no
// reduced copy, so one search does for them all, and their outlines need only half the rays.
func searches(minRadius, maxRadius, contrast float64) []*search {
	between := func(inner, outer float64, rays int) *search {
		return &search{inner: inner, outer: outer, reach: max(1.5, inner/6), rays: rays, contrast: contrast, slack: roundness * inner}
	}
	if maxRadius <= 1.5*workingRadius {
		return []*search{between(minRadius, maxRadius, mostRays/2)}
	}
	var all []*search
	for inner := minRadius; inner == minRadius || inner < maxRadius; inner *= 2 {
		all = append(all, between(inner, min(2*inner, maxRadius), mostRays))
	}
	return all
}

// separate sorts circles by score and drops each that is too near a better one.
func separate(found []Detection, minDistance, diameter float64) []Detection {
	byScore := func(a, b Detection) int { return cmp.Compare(b.Score, a.Score) }
	slices.SortStableFunc(found, byScore)
	var kept []Detection
	// Rivals are in neighbouring squares of a coarse grid, which holds indices of kept.
	side, squares := max(minDistance, diameter), map[image.Point][]int{}
next:
	for _, d := range found {
		home := image.Pt(int(math.Floor(d.Center.X/side)), int(math.Floor(d.Center.Y/side)))
		for i := range 9 {
			for _, k := range squares[home.Add(image.Pt(i%3-1, i/3-1))] {
				c := &kept[k]
				apart := r2.Norm(r2.Sub(c.Center, d.Center))
				if !echoes(d, *c) && (apart >= cmp.Or(minDistance, max(c.Radius, d.Radius)) || sharesCentres(minDistance)) {
					continue
				}
				if apart < 2*roundness*d.Radius && d.Radius > c.Radius+apart && d.Score >= nearlyAsGood*c.Score {
					*c = d
				}
				continue next
			}
		}
		squares[home], kept = append(squares[home], len(kept)), append(kept, d)
	}
	slices.SortStableFunc(kept, byScore)
	return kept
}

// echoes reports whether d is made of the edges of a better circle: it is that circle again, or is
// clearly less complete and runs along a part of it.
func echoes(d, better Detection) bool {
	apart, larger := r2.Norm(r2.Sub(better.Center, d.Center)), math.Abs(better.Radius-d.Radius)
	width := max(lineWidth, 2*roundness*d.Radius)
	return apart+larger < width || d.Score < nearlyAsGood*better.Score && apart < d.Radius/2 && larger-apart < width
}
