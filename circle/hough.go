package circle

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/disintegration/imaging"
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
// Edges vote for centres along their gradients, and each peak is then checked and
// fitted as by [Refine]. Large radii are sought in reduced copies, so the cost is
// in proportion to the area of img whatever the range.
func Hough(img image.Image, minRadius, maxRadius float64, opts *HoughOptions) []Detection {
	var o HoughOptions
	if opts != nil {
		o = *opts
	}
	o.MinScore, o.Contrast = cmp.Or(o.MinScore, 0.6), cmp.Or(max(o.Contrast, 0), defaultContrast)
	size := img.Bounds().Size()
	minRadius, maxRadius = max(minRadius, smallestRadius), min(maxRadius, float64(max(size.X, size.Y)))
	if size.X < 3 || size.Y < 3 || !(minRadius <= maxRadius) {
		return nil
	}
	rgba := asRGBA(img, img.Bounds())
	var found []Detection
	for inner := minRadius; inner == minRadius || inner < maxRadius; inner *= 2 {
		s := search{inner: inner, outer: min(2*inner, maxRadius), contrast: o.Contrast, slack: roundness * inner}
		s.reach = max(1.5, inner/6)
		for _, centre := range s.candidates(rgba, o.MinScore) {
			var best Detection
			for _, d := range s.concentric(rgba, centre) {
				if d.Score >= max(o.MinScore, nearlyAsGood*best.Score) && d.Radius >= minRadius-0.5 && d.Radius <= maxRadius+0.5 {
					best = d
				}
			}
			if best.Score > 0 {
				found = append(found, best)
			}
		}
	}
	return separate(found, o.MinDistance, 2*maxRadius)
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

// candidates returns the points at which enough edges aim.
func (s *search) candidates(img *image.RGBA, minScore float64) []r2.Vec {
	size, scale := img.Rect.Size(), r2.Vec{X: 1, Y: 1}
	small := &image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: image.Rectangle{Max: size}}
	if shrink := s.inner / workingRadius; shrink > 1.2 {
		w, h := max(int(float64(size.X)/shrink), 3), max(int(float64(size.Y)/shrink), 3)
		small = imaging.Resize(small, w, h, imaging.Linear)
		size, scale = image.Pt(w, h), r2.Vec{X: float64(size.X) / float64(w), Y: float64(size.Y) / float64(h)}
	}
	inner, outer := s.inner/scale.X, s.outer/scale.X
	votes := castVotes(small, inner, outer, s.contrast/2)

	// A circle has about 2πr edge pixels. Asking for half of the share wanted allows for stray votes.
	least := float32(minScore * math.Pi * inner)
	var centres []r2.Vec
	for y := 1; y < size.Y-1; y++ {
		for x := 1; x < size.X-1; x++ {
			if i := y*size.X + x; votes[i] >= least && isPeak(votes, i, size.X) {
				centres = append(centres, r2.Vec{
					X: float64(img.Rect.Min.X) + (float64(x)+0.5)*scale.X - 0.5,
					Y: float64(img.Rect.Min.Y) + (float64(y)+0.5)*scale.Y - 0.5,
				})
			}
		}
	}
	return centres
}

func isPeak(v []float32, i, stride int) bool {
	for _, d := range [...]int{1, stride - 1, stride, stride + 1} {
		if v[i] <= v[i-d] || v[i] < v[i+d] {
			return false
		}
	}
	return true
}

// castVotes returns, for each pixel, about how many edge pixels between inner and
// outer away have gradients that pass through the 3×3 square around it.
func castVotes(img *image.NRGBA, inner, outer, contrast float64) []float32 {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	slopes, strength := gradients(img)
	least := float32(16 * contrast * contrast) // Sobel's kernel multiplies a step by 4
	votes := make([]float32, w*h)
	for y := 1; y < h-1; y++ {
		for x := 1; x < w-1; x++ {
			i := y*w + x
			if strength[i] < least {
				continue
			}
			u := r2.Scale(1/math.Sqrt(float64(strength[i])), r2.Vec{X: float64(slopes[i][0]), Y: float64(slopes[i][1])})
			if d := int(math.Round(u.Y))*w + int(math.Round(u.X)); strength[i] <= strength[i-d] || strength[i] < strength[i+d] {
				continue
			}
			for r := inner - 1; r <= outer+1; r++ {
				for _, r := range [...]float64{r, -r} {
					if cx, cy := float64(x)+r*u.X+0.5, float64(y)+r*u.Y+0.5; cx >= 0 && cy >= 0 && int(cx) < w && int(cy) < h {
						votes[int(cy)*w+int(cx)]++
					}
				}
			}
		}
	}
	// A line through a 3×3 square votes in it three times.
	sums := strength
	for i := w + 1; i < len(votes)-w-1; i++ {
		above, here, below := votes[i-w-1:][:3], votes[i-1:][:3], votes[i+w-1:][:3]
		sums[i] = (above[0] + above[1] + above[2] + here[0] + here[1] + here[2] + below[0] + below[1] + below[2]) / 3
	}
	return sums
}

// gradients returns Sobel's gradient, in the channel where it is steepest, and its square.
func gradients(img *image.NRGBA) (slopes [][2]int16, strength []float32) {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	slopes, strength = make([][2]int16, w*h), make([]float32, w*h)
	for y := 1; y < h-1; y++ {
		for x := 1; x < w-1; x++ {
			at := y*img.Stride + 4*x - 4
			above, here, below := img.Pix[at-img.Stride:][:12], img.Pix[at:][:12], img.Pix[at+img.Stride:][:12]
			most := 0
			for c := range 3 {
				falling, rising := int(below[c+8])-int(above[c]), int(above[c+8])-int(below[c])
				dx, dy := falling+rising+2*(int(here[c+8])-int(here[c])), falling-rising+2*(int(below[c+4])-int(above[c+4]))
				if s := dx*dx + dy*dy; s > most {
					most, slopes[y*w+x] = s, [2]int16{int16(dx), int16(dy)}
				}
			}
			strength[y*w+x] = float32(most)
		}
	}
	return slopes, strength
}
