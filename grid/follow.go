package grid

import (
	"errors"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/align"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/pixels"
)

// ErrLost is the error of [Follow] when the second image does not show the board of the first.
var ErrLost = errors.New("the board of the first picture is not seen in the second")

// FollowOptions are the options of [Follow]. Nil means the defaults.
type FollowOptions struct {
	// Guesses are other places where the board may lie in the second image,
	// to within a quarter of a cell, such as what [Find] gave in each orientation.
	Guesses []Lattice
}

// A Motion says where a board has gone.
type Motion struct {
	Lattice Lattice // the board in the second image
	// Agreement runs from 0 to 1 with the likeness of the two pictures of the
	// board, once aligned. Moved pieces and hands lower it; light hardly does.
	Agreement float64
}

// Agreement at which no other alignment need be tried, and under which there is none.
// A lattice that is off by a whole cell still has most lines in common: on an empty board it nears 0.9.
const (
	ampleAgreement = 0.95
	leastAgreement = 0.3
)

// Follow finds the board that lies at l in before again in after, when the
// camera or the board has moved by up to three cells, 20 degrees and 15% in
// distance. It aligns what the two images show, so it needs no lines. The
// images may differ in size. If the board has not moved, the result is l itself.
func Follow(l Lattice, before, after image.Image, opts *FollowOptions) (Motion, error) {
	if l.IsZero() || before.Bounds().Empty() || after.Bounds().Empty() {
		return Motion{}, ErrLost
	}
	before, after = pixels.OnWhite(before), pixels.OnWhite(after)
	fine := newTemplate(l, before, fineSpan, fineMargin)
	starts := reframed(l, before.Bounds(), after.Bounds())
	var best Motion
	try := func(guesses []Lattice) {
		for _, guess := range guesses {
			if best.Agreement >= ampleAgreement {
				return
			}
			if m := fine.align(guess, after); m.Agreement > best.Agreement {
				best = m
			}
		}
	}
	try(starts)
	if opts != nil {
		try(opts.Guesses)
	}
	for _, start := range starts {
		if best.Agreement >= ampleAgreement {
			break
		}
		for _, guess := range coarseMatches(l, start, before, after) {
			if !best.near(guess) {
				try([]Lattice{guess})
			}
			if best.near(guess) && best.Agreement > 2*leastAgreement {
				return best, nil // the coarse vote and the fine match agree
			}
		}
	}
	if best.Agreement < leastAgreement {
		return Motion{}, ErrLost
	}
	return best, nil
}

// coarseMatches returns the likeliest few places, best first, to which the board may have
// jumped from start. The lines repeat every cell, so it is the pieces and the rim that decide.
func coarseMatches(l, start Lattice, before, after image.Image) (found []Lattice) {
	const wanted = 3
	s := newTemplate(l, before, align.Span, align.Margin)
	for _, p := range align.Search(s.Field, s.redrawn(start, after).Field, s.tiles(), align.Freedom{Turn: true, Scale: true}, wanted) {
		found = append(found, s.moved(start, Similarity(p.Scale, p.Angle, p.Shift)))
	}
	return found
}

// near reports whether l lies within half a cell of where the board has gone.
func (m Motion) near(l Lattice) bool {
	if m.Lattice.IsZero() {
		return false
	}
	for i, c := range l.Corners() {
		if r2.Norm(r2.Sub(c, m.Lattice.Corners()[i])) > l.CellSize()/2 {
			return false
		}
	}
	return true
}

// reframed returns where l lies in an image with other bounds if that is a scaled
// copy of the first, or a crop of it, or the same camera with another aspect ratio.
func reframed(l Lattice, from, to image.Rectangle) []Lattice {
	if from == to {
		return []Lattice{l}
	}
	scaled := func(s float64) Lattice {
		return l.MoveImage(Similarity(s, 0, r2.Sub(align.Centre(to), r2.Scale(s, align.Centre(from)))))
	}
	across, down := float64(to.Dx())/float64(from.Dx()), float64(to.Dy())/float64(from.Dy())
	starts := []Lattice{scaled(across), l}
	const sameAspect = 0.02 // allows for sizes rounded to whole blocks
	if math.Abs(across/down-1) > sameAspect {
		starts = append(starts, scaled(down))
	}
	return starts
}

// Sizes in the pixels of a template.
const (
	fineSpan   = 108 // the board's longer side: 12 to a xiangqi cell
	fineMargin = 14
	fineReach  = 4
)

// A template is a small rectified picture of a board that keeps only local
// contrast, which a change of light leaves alone.
type template struct {
	*field.Field
	span, margin int
	toPlane      Homography
	inFrame      func(r2.Vec) bool // whether the image shows a pixel of the template
}

func newTemplate(l Lattice, img image.Image, span, margin int) *template {
	c := l.Corners()
	first, last := l.Plane(c[0]), l.Plane(c[2])
	extent := r2.Sub(last, first)
	unit := max(extent.X, extent.Y) / float64(span)
	s := &template{
		Field:   &field.Field{W: int(math.Round(extent.X/unit)) + 2*margin, H: int(math.Round(extent.Y/unit)) + 2*margin},
		span:    span,
		margin:  margin,
		toPlane: Similarity(unit, 0, r2.Sub(first, r2.Vec{X: unit * float64(margin), Y: unit * float64(margin)})),
	}
	return s.redrawn(l, img)
}

// redrawn returns a template of the same part of the plane, from another lattice and image.
func (s *template) redrawn(l Lattice, img image.Image) *template {
	b := img.Bounds()
	// Repeating the image's edge keeps the frame from looking like the edge of a thing.
	inside := func(p r2.Vec) r2.Vec {
		return r2.Vec{X: min(max(p.X, float64(b.Min.X)), float64(b.Max.X-1)), Y: min(max(p.Y, float64(b.Min.Y)), float64(b.Max.Y-1))}
	}
	source := func(p r2.Vec) r2.Vec { return l.Pixel(s.toPlane.Apply(p)) }
	gray := NewMap(image.Pt(s.W, s.H), func(p r2.Vec) r2.Vec { return inside(source(p)) }, nil).Gray(nil, img)
	out := *s
	out.Field = align.Contrast(gray)
	out.inFrame = func(p r2.Vec) bool { q := source(p); return q == inside(q) }
	return &out
}

// tiles covers the board with overlapping squares, less those that the image cuts off.
func (s *template) tiles() []image.Rectangle {
	return slices.DeleteFunc(align.Tiles(s.Bounds().Inset(s.margin)), func(t image.Rectangle) bool { return !s.inFrame(align.Centre(t)) })
}

// moved returns l after a motion that is given in the pixels of s.
func (s *template) moved(l Lattice, h Homography) Lattice {
	moved := l.MovePlane(s.toPlane.Inverse().Then(h).Then(s.toPlane))
	moved.sheet = l.sheet // wrinkles go with the board
	return moved
}
