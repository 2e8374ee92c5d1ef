package evidence

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// alteredLikeness is the likeness under which a point no longer shows its lines or
// character. Shadows and noise leave more, as a rule, and a hand leaves none.
const alteredLikeness = 0.55

// An Occlusion is what covers the board in the later shot.
type Occlusion struct {
	// Hand are the points that a hand, or something as large, is seen to cover.
	Hand points.Set
	// Hidden are those and all others whose evidence cannot be trusted for it. A hand is seldom made out
	// to its fingertips, and may carry a piece, so all the change that joins it counts, and any next to that.
	Hidden points.Set
	// Spots are covered by something too small for a hand, such as a cap or glare.
	Spots points.Set
}

// Hints are what a video says about a hand in one of its frames.
type Hints struct {
	// Recent are the points at which something has moved lately. What reaches in
	// there from beyond the board is a hand; elsewhere it may be a lasting shadow.
	Recent points.Set
	// Arms have the shape of a hand, but moves and shadows can make that too.
	Arms   points.Set
	Moving points.Set
}

// Occlusion tells what covers the board.
func (c *Comparison) Occlusion(h Hints) (o Occlusion) {
	const (
		largestSpot    = 2
		fewestUnderArm = 2 // one may be the shadow of a moved piece
		fewestWiped    = 3 // a screen marks the two ends of a move
	)
	altered := c.Covered.Or(c.intruded).Or(c.Changed.And(points.Where(func(sq xiangqi.Square) bool {
		return changeAt(c.Pixels, sq).Likeness < alteredLikeness
	})))
	// A bare point that shows neither its lines nor a piece is under something, whatever the detector says.
	wiped := altered.Without(points.Occupied(c.placement)).Without(c.uncovering).And(points.Where(func(sq xiangqi.Square) bool {
		return c.Costs[sq][xiangqi.NoPiece] == c.Costs[sq].Least() && changeAt(c.Pixels, sq).Area > stillArea
	}))
	large := altered.InPatchesOf(largestSpot + 1)
	// Fingertips, or a captured piece beside the board, intrude on a point or two. That only delays a move; see Touched.
	o.Hand = h.Moving.And(altered).Or(c.intruded.ConnectedTo(h.Recent).And(large))
	if underArms := h.Arms.ConnectedTo(h.Recent).And(wiped); underArms.Len() >= fewestUnderArm {
		o.Hand = o.Hand.Or(underArms)
	}
	o.Hand = o.Hand.Or(wiped.And(points.Where(c.lostLines)).InPatchesOf(fewestWiped)).Or(c.Covered.And(large))
	o.Hidden = altered.ConnectedTo(o.Hand).Dilated().And(c.Changed)
	o.Spots = c.Covered.Without(o.Hidden)
	return o
}

// Touched returns the points that fingertips may touch. On the board's edge a hand can hold a piece and hide no point.
func (c *Comparison) Touched() points.Set {
	return points.Where(func(sq xiangqi.Square) bool {
		if !c.Changed[sq] {
			return c.earlier.Touched[sq]
		}
		return c.intruded[sq] || c.later.foreignBeside(sq) || !c.uncovering[sq] && c.reachedFromOutside(sq)
	})
}

// reachedFromOutside reports whether something has changed next to a point, beyond the board's lines.
func (c *Comparison) reachedFromOutside(sq xiangqi.Square) bool {
	// In cells.
	const (
		margin     = 0.6      // beyond the lines: the outer pieces stand within it
		near, far  = 0.7, 1.6 // from the piece: beyond its rim and shadow, and within a finger's length
		fingertips = 0.08     // square cells: half of one
		step       = 0.125
	)
	centre, lines := c.later.plane(sq), detect.Extent(c.earlier.Lattice)
	if face := c.now.faces[sq]; face != nil {
		centre = face.Centre
	}
	inside, area := r2.NewBox(-margin, -margin, lines.Max.X+margin, lines.Max.Y+margin), 0.0
	for y := -far; y <= far; y += step {
		for x := -far; x <= far; x += step {
			offset := r2.Vec{X: x, Y: y}
			if at, r := r2.Add(centre, offset), r2.Norm2(offset); near*near < r && r < far*far && !inside.Contains(at) {
				if p := c.earlier.View.Pixel(at); c.Pixels.Steps.Closed.Bit(int(math.Round(p.X)), int(math.Round(p.Y))) {
					area += step * step
				}
			}
		}
	}
	return area >= fingertips
}

// foreignBeside reports whether the detector suspects something other than board and pieces next to a scanned point.
func (s *Shot) foreignBeside(sq xiangqi.Square) bool {
	const (
		reach      = 0.75 // cells: just beyond a piece's rim
		suspicion  = 0.1  // low, since it only costs a wait
		directions = 16
	)
	for i := range directions {
		beside := r2.Rotate(r2.Vec{X: reach}, 2*math.Pi*float64(i)/directions, r2.Vec{})
		if detect.Covered(s.Lattice, s.scans[sq].ScanResult, r2.Add(s.plane(sq), beside)) > suspicion {
			return true
		}
	}
	return false
}
