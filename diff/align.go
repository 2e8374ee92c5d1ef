package diff

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/align"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/pixels"
)

// ErrNoMatch is wrapped by the errors of [Align]. The rest of the message gives the reason.
var ErrNoMatch = errors.New("the pictures cannot be aligned")

// A Model is a kind of motion between two pictures.
type Model uint8

// The models. The one with the fewest freedoms that is true gives the best result.
const (
	Rigid      Model = iota // a turn and a shift
	Shift                   // a shift alone
	Affine                  // also a change of scale, a stretch and a shear
	Homography              // also perspective: a plane, or any scene from one place
)

// AlignOptions adjust [Align]. Nil and zero fields mean the defaults.
type AlignOptions struct {
	// Model is the motion to fit. The default is Rigid.
	Model Model
	// Guess is roughly the result, for pictures that are too far apart, or the last result in a video.
	// The result is then Guess combined with a motion of the model. The default is no motion.
	Guess grid.Homography
}

const (
	smallestSide = 24 // leaves room for a tile to move

	// Rivals are compared, and the result is judged, at the first level with at most this many
	// pixels: it shows what repeats in a pattern, and little of a camera's noise and blur.
	judgedArea = 400 * 400
	// leastAgreement lies between that of different circuit boards of one make, of which none in 300 pairs
	// reached it, and that of one scene of which a quarter is hidden.
	leastAgreement = 0.5
	// leastOverlap is the share of a's detail that b must show.
	leastOverlap = 0.2
	// clearlyBetter is the gain in agreement for which a farther motion is preferred.
	clearlyBetter = 0.002
	// A few motions of a rough search are always tried, and more while none has ample agreement, or several have.
	leastRivals, mostRivals, ampleAgreement = 3, 12, 0.85
)

// Align returns the motion that takes each pixel of a to its place in b, to about a twentieth
// of a pixel. It finds shifts of up to a third of the picture, turns of 20 degrees, and changes of
// scale of 15% if the model has them. The light may differ, a quarter of the scene may have changed,
// and the pictures may differ in size, type and depth; the third is then that of the smaller.
// To lay b over a, warp it by the inverse.
// Where a pattern repeats, it returns the smallest motion unless the rest clearly suits another better.
//
// Pictures that do not show the same thing under the model give an [ErrNoMatch], as do those
// that leave the motion open: a blank, parallel lines, or one disk under a model that turns.
//
// Small copies vote for a few rough motions, as in [grid.Follow]. Each is then improved from
// coarse to fine by the method of Lucas and Kanade, on a few hundred tiles that are weighted by
// how well they correlate. So beyond reading the pictures, the cost hardly grows with their size.
func Align(a, b image.Image, opts *AlignOptions) (grid.Homography, error) {
	var o AlignOptions
	if opts != nil {
		o = *opts
	}
	if o.Model > Homography {
		panic(fmt.Sprintf("diff: Align with the unknown model %d", o.Model))
	}
	if o.Guess == (grid.Homography{}) {
		o.Guess = grid.Identity()
	}
	ra, rb := a.Bounds(), b.Bounds()
	if min(ra.Dx(), ra.Dy(), rb.Dx(), rb.Dy()) < smallestSide {
		return grid.Homography{}, fmt.Errorf("%w: they are %d×%d and %d×%d, and each side must be at least %d", ErrNoMatch, ra.Dx(), ra.Dy(), rb.Dx(), rb.Dy(), smallestSide)
	}
	h, err := findMotion(a, b, o)
	// A part may show too little of the whole, which shows all of it.
	if err != nil && ra.Dx()*ra.Dy()/2 > rb.Dx()*rb.Dy() {
		if back, failure := findMotion(b, a, AlignOptions{o.Model, o.Guess.Inverse()}); failure == nil {
			h, err = back.Inverse(), nil
		}
	}
	if err != nil {
		return grid.Homography{}, err
	}
	for i := range h {
		h[i] /= h[8]
	}
	return h, nil
}

// findMotion is [Align] at any scale of the matrix, for a b that shows enough of a.
func findMotion(a, b image.Image, o AlignOptions) (grid.Homography, error) {
	// From here on, each picture's origin is its top left pixel.
	fromA, fromB := translation(a.Bounds().Min), translation(b.Bounds().Min)
	guess := fromA.Then(o.Guess).Then(fromB.Inverse())
	levels := newLevels(a, b, o.Model)
	judged := slices.IndexFunc(levels, func(l *level) bool { return l.a.Rect.Dx()*l.a.Rect.Dy() <= judgedArea })
	if judged < 0 {
		judged = len(levels) - 1
	}

	best := bestRival(levels[judged:], guess)
	switch {
	case len(levels[judged].tiles) == 0:
		return grid.Homography{}, fmt.Errorf("%w: the first is blank", ErrNoMatch)
	case !(best.merit() > 0 && best.agreement >= leastAgreement):
		return grid.Homography{}, fmt.Errorf("%w: no motion of the model makes them alike", ErrNoMatch)
	case !levels[judged].fixes(best.motion):
		return grid.Homography{}, fmt.Errorf("%w: what they share looks the same after some motion of the model", ErrNoMatch)
	}
	for _, l := range slices.Backward(levels[:judged]) {
		finer := l.improve(best.motion)
		if !(finer.agreement >= best.agreement/2) {
			break // this level shows little but noise
		}
		best.motion = finer.motion
	}
	return fromA.Inverse().Then(best.motion).Then(fromB), nil
}

func translation(p image.Point) grid.Homography {
	return grid.Similarity(1, 0, r2.Vec{X: float64(p.X), Y: float64(p.Y)})
}

// newLevels returns ever smaller copies of both pictures, down to about the size of the rough search.
func newLevels(a, b image.Image, model Model) (levels []*level) {
	const sigma = 1 // leaves a slope to follow for two pixels either side of a sharp edge
	a, b = pixels.FullScale(a), pixels.FullScale(b)
	for scale := 1.0; ; scale *= 2 {
		l := newLevel(filter.Gaussian(new(image.Gray), a, sigma), filter.Gaussian(new(image.Gray), b, sigma), scale, model)
		levels = append(levels, l)
		sa, sb := l.a.Rect.Size(), l.b.Rect.Size()
		if sa.X*sa.Y < 3*align.Span*align.Span || min(sa.X, sa.Y, sb.X, sb.Y) < 2*smallestSide {
			return levels
		}
		a, b = pixels.Halved(l.a), pixels.Halved(l.b)
	}
}

// bestRival improves the guess and the rough search's motions through the levels, and returns the best at the first.
func bestRival(levels []*level, guess grid.Homography) fit {
	// Coarse levels may show nothing of a fine pattern, so the guess also starts without them.
	best := levels[0].improve(guess)
	if !levels[0].near(best.motion, guess) {
		best = fit{}
	}
	ample := 0 // how many different motions have that much agreement
	tried := make([][]grid.Homography, len(levels))
	n := -1
	for motion := range starts(levels, guess) {
		n++
		if n > leastRivals && ample == 1 {
			break
		}
		for i, l := range slices.Backward(levels) {
			f := l.improve(motion)
			if !(f.agreement > leastAgreement/2 && l.near(f.motion, guess)) {
				if n > leastRivals {
					break
				}
				continue
			}
			if motion = f.motion; slices.ContainsFunc(tried[i], func(h grid.Homography) bool { return l.apart(h, motion) < 0.5 }) {
				break
			}
			tried[i] = append(tried[i], motion)
			if i == 0 && f.agreement >= ampleAgreement {
				ample++
			}
			if i == 0 && f.merit() > best.merit()+clearlyBetter {
				best = f
			}
		}
	}
	return best
}

// starts yields the guess, and then the motions of ever less likely rough searches.
func starts(levels []*level, guess grid.Homography) iter.Seq[grid.Homography] {
	return func(yield func(grid.Homography) bool) {
		if !yield(guess) {
			return
		}
		// The last level but one has the detail that the search needs. But where that is a
		// fine pattern, it drowns the marks that tell one period from the next.
		l := levels[max(len(levels)-2, 0)]
		for _, blur := range [...]float64{0, 2} {
			for _, motion := range l.roughMotions(guess, blur) {
				if !yield(motion) {
					return
				}
			}
		}
	}
}

// near reports whether a motion stretches no corner of a far more or less than the guess does.
// Given such freedom, any picture of a few edges matches some part of any other.
func (l *level) near(motion, guess grid.Homography) bool {
	const most = 1.5
	h, size := l.local(motion.Then(guess.Inverse())), l.a.Rect.Size()
	for i := range 8 {
		corner, step := r2.Vec{X: float64(i & 1 * size.X), Y: float64(i >> 1 & 1 * size.Y)}, r2.Vec{X: float64(i >> 2), Y: float64(1 - i>>2)}
		if stretch := r2.Norm(r2.Sub(h.Apply(r2.Add(corner, step)), h.Apply(corner))); !(1/most < stretch && stretch < most) {
			return false
		}
	}
	return true
}

// roughMotions returns a few motions after which the pictures may match, to a pixel or two of the
// last level. It blurs them first, by a standard deviation in the pixels of the search.
func (l *level) roughMotions(guess grid.Homography, blur float64) (found []grid.Homography) {
	size := l.a.Rect.Size()
	unit := min(math.Sqrt(float64(size.X*size.Y))/align.Span, float64(min(size.X, size.Y))/smallestSide)
	inner := image.Rect(0, 0, int(float64(size.X)/unit), int(float64(size.Y)/unit)).Add(image.Pt(align.Margin, align.Margin))
	toA := translation(inner.Min.Mul(-1)).Then(grid.Similarity(unit, 0, r2.Vec{X: (unit - 1) / 2, Y: (unit - 1) / 2}))
	copyOf := func(img *image.Gray, toImage grid.Homography) *field.Field {
		last := img.Rect.Size().Sub(image.Pt(1, 1))
		// Repeating the picture's edge keeps the frame from looking like the edge of a thing.
		small := grid.NewMap(inner.Inset(-align.Margin).Size(), func(p r2.Vec) r2.Vec {
			p = toImage.Apply(p)
			return r2.Vec{X: min(max(p.X, 0), float64(last.X)), Y: min(max(p.Y, 0), float64(last.Y))}
		}, nil).Gray(nil, img)
		return align.Contrast(filter.Gaussian(small, small, blur))
	}
	a, b := copyOf(l.a, toA), copyOf(l.b, toA.Then(l.local(guess)))
	toFull := toA.Then(l.toFull)
	free := align.Freedom{Turn: l.model != Shift, Scale: l.model == Affine || l.model == Homography}
	for _, p := range align.Search(a, b, align.Tiles(inner.Inset(align.TileSide/2)), free, mostRivals) {
		found = append(found, toFull.Inverse().Then(grid.Similarity(p.Scale, p.Angle, p.Shift)).Then(toFull).Then(guess))
	}
	return found
}
