package evidence

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// MarkTouched sets the later shot's Touched. On the board's edge a hand can hold a piece and hide no point.
func (c *Comparison) MarkTouched() {
	// Fingers that leave change a picture just as those that come, so where
	// there may have been some, the view from before they came is the measure.
	untouched := c.earlier.untouched
	for sq := range c.earlier.Touched.All() {
		for near := range points.Of(sq).Dilated().Without(c.earlier.Touched).All() {
			untouched[near] = untouched[sq]
		}
	}
	changes := map[*diff.View]*diff.Comparison{c.earlier.View: c.Pixels}
	var fresh points.Set
	for sq := range c.Changed.All() {
		if untouched[sq] == nil {
			untouched[sq] = c.earlier.View
		}
		fresh[sq] = c.intruded[sq] || c.foreignBeside(sq) || points.OnEdge(sq) && c.wiped(sq) ||
			!c.earlier.Covered.Dilated()[sq] && c.reachedFromOutside(sq, untouched[sq], changes)
	}
	// A finger is narrower than a cell, and may show only as a line of changed points.
	fresh = c.Changed.ConnectedTo(fresh).Dilated()
	c.later.Touched = fresh.Or(points.Where(c.atPictureEdge)).And(c.Changed).Or(c.earlier.Touched.Without(c.Changed))
	for sq, touched := range c.later.Touched {
		if c.later.untouched[sq] = nil; touched {
			c.later.untouched[sq] = untouched[sq]
		}
	}
}

// reachedFromOutside reports whether something has changed next to a point, beyond the board's
// lines, since a view. It keeps the comparisons that it makes in changes.
func (c *Comparison) reachedFromOutside(sq xiangqi.Square, since *diff.View, changes map[*diff.View]*diff.Comparison) bool {
	// In cells.
	const (
		margin     = 0.6      // beyond the lines: the outer pieces stand within it
		near, far  = 0.7, 1.6 // from the piece: beyond its rim and shadow, and within a finger's length
		fingertips = 0.08     // square cells: half of one
		step       = 0.125
	)
	if changes[since] == nil {
		var err error
		if changes[since], err = diff.Compare(since, c.later.View, nil); err != nil { // the river has been measured again
			changes[since] = c.Pixels
		}
	}
	centre, lines := c.later.plane(sq), detect.Extent(c.earlier.Lattice)
	if face := c.now.faces[sq]; face != nil {
		centre = face.Centre
	}
	inside, area := r2.NewBox(-margin, -margin, lines.Max.X+margin, lines.Max.Y+margin), 0.0
	for y := -far; y <= far; y += step {
		for x := -far; x <= far; x += step {
			offset := r2.Vec{X: x, Y: y}
			if at, r := r2.Add(centre, offset), r2.Norm2(offset); near*near < r && r < far*far && !inside.Contains(at) {
				if p := c.earlier.View.Pixel(at); changes[since].Steps.Closed.Bit(int(math.Round(p.X)), int(math.Round(p.Y))) {
					area += step * step
				}
			}
		}
	}
	return area >= fingertips
}

// atPictureEdge reports whether a changed point has a piece so near the picture's edge that fingers on it might not show.
func (c *Comparison) atPictureEdge(sq xiangqi.Square) bool {
	const reach = 0.75 // cells: a piece's rim and a fingernail
	if !c.Changed[sq] || c.now.faces[sq] == nil {
		return false
	}
	l := c.later.Lattice
	p := l.Pixel(c.now.faces[sq].Centre)
	return !image.Pt(int(p.X), int(p.Y)).In(c.later.Image.Bounds().Inset(int(reach * l.CellSize())))
}

// foreignBeside reports whether the detector suspects something other than board and pieces next to a changed
// point. It may take a frame or the table for that too, but then does so in both shots.
func (c *Comparison) foreignBeside(sq xiangqi.Square) bool {
	const (
		suspicion  = 0.1 // low, since it only costs a wait
		directions = 16
	)
	for _, reach := range []float64{0.5, 0.75} { // cells: on a piece's rim, and just beyond it
		for i := range directions {
			at := r2.Add(c.later.plane(sq), r2.Rotate(r2.Vec{X: reach}, 2*math.Pi*float64(i)/directions, r2.Vec{}))
			if c.later.scans[sq].Covered(at) > suspicion+2*c.earlier.scans[sq].Covered(at) {
				return true
			}
		}
	}
	return false
}
