package circle

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// HoughOptions adjust [Hough]. Nil and zero fields mean the defaults.
type HoughOptions struct {
	// MinScore is the least share of a circle's outline that must lie on an edge.
	// The default is 0.6, and the least that has an effect is 1/3.
	MinScore float64
	// MinDistance is the least distance between two centres. By default no centre lies inside another circle.
	MinDistance float64
	// Contrast is as in [RefineOptions].
	Contrast float64
}

const (
	smallestRadius = 3
	// workingRadius is the radius that larger circles are reduced to for voting.
	workingRadius = 8
	// leastReduction is the smallest factor that is worth a copy.
	leastReduction = 1.2
	// roundness is how far an outline may stray from its circle, as a share of the radius.
	roundness = 0.05
	// nearlyAsGood is the share of the best score that lets size decide among circles with one centre.
	nearlyAsGood = 0.85
)

// Hough returns the circles in img with a radius from minRadius to maxRadius, best
// first, whether they are lighter than their ground, darker, or of another hue.
// Radii under 3 are not found. Of circles with one centre, it reports the outermost
// of the most complete.
//
// Edges vote for centres along their gradients. A peak that has edges facing it from
// enough sides is then checked and fitted as by [Refine]. Large radii are sought in
// reduced copies, so the cost is in proportion to the area of img whatever the range.
func Hough(img image.Image, minRadius, maxRadius float64, opts *HoughOptions) []Detection {
	var o HoughOptions
	if opts != nil {
		o = *opts
	}
	if o.MinScore = cmp.Or(o.MinScore, 0.6); !(o.Contrast > 0) {
		o.Contrast = defaultContrast
	}
	size := img.Bounds().Size()
	minRadius, maxRadius = max(minRadius, smallestRadius), min(maxRadius, float64(max(size.X, size.Y)))
	if size.X < 3 || size.Y < 3 || !(minRadius <= maxRadius) {
		return nil
	}
	full := planesOf(img, img.Bounds())
	copies := pyramid{level: full, scale: 1}
	var found []Detection
	for _, s := range searches(minRadius, maxRadius, o.Contrast) {
		small, scale := copies.reduced(s.inner / workingRadius)
		if size := small.size(); size.X < 3 || size.Y < 3 {
			break
		}
		// The centre of pixel p of the copy is at corner + scale·p.
		corner := r2.Add(vec(img.Bounds().Min), r2.Vec{X: (scale - 1) / 2, Y: (scale - 1) / 2})
		votes := castVotes(small, s.inner/scale, s.outer/scale, s.contrast/2)
		for peak := range votes.candidates(o.MinScore) {
			var best Detection
			for _, d := range s.concentric(full, r2.Add(corner, r2.Scale(scale, vec(peak)))) {
				if d.Score >= max(o.MinScore, nearlyAsGood*best.Score) && d.Radius >= minRadius-0.5 && d.Radius <= maxRadius+0.5 {
					best = d
				}
			}
			if best.Score > 0 {
				found = append(found, best)
				// The other peaks within reach would lead to the same circle.
				votes.dismiss(Circle{r2.Scale(1/scale, r2.Sub(best.Center, corner)), s.reach / scale})
			}
		}
	}
	return separate(found, o.MinDistance, 2*maxRadius)
}

// searches divides a range of radii into octaves, smallest first. Small circles need no
// reduced copy, so one search does for them all, and their outlines need only half the rays.
func searches(minRadius, maxRadius, contrast float64) []*search {
	between := func(inner, outer float64, rays int) *search {
		return &search{inner: inner, outer: outer, reach: max(1.5, inner/6), rays: rays, contrast: contrast, slack: roundness * inner}
	}
	if maxRadius <= leastReduction*workingRadius {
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
				if apart >= cmp.Or(minDistance, max(c.Radius, d.Radius)) {
					continue
				}
				if apart < 2*roundness*d.Radius && d.Radius > c.Radius && d.Score >= nearlyAsGood*c.Score {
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
