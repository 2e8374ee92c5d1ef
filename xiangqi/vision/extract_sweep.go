package vision

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// A sweep is what the detector saw at and around some points of a shot.
type sweep struct {
	faces  [xiangqi.NumSquares]*sight.Face
	hidden [xiangqi.NumSquares]float64 // log-odds that something foreign covers the point
	// doubt bounds the log-odds that a piece is on the point, from above if positive and from
	// below if negative, where it stands about as near to another. It is 0 elsewhere.
	doubt [xiangqi.NumSquares]float64
	// height is that of the pieces, in cells, which sets how far a top appears from its base.
	height float64
}

// sweep finds the pieces around the given points and gives each its point.
// Pieces often stand between points, so what is known helps to decide: the
// placement holds at the points marked still, or everywhere if still is nil,
// and a piece that is where it was in the earlier sweep keeps its point.
func (s *shot) sweep(points []xiangqi.Square, placement xiangqi.Placement, still *[xiangqi.NumSquares]bool, earlier *sweep) *sweep {
	const reach = 0.78 // the farthest that a piece stands from its point, in cells
	c := new(sweep)
	faces, pose := c.scan(s, points), detect.GuessPose(s.board.lattice)
	if earlier != nil {
		c.height = earlier.height
	} else {
		c.height = likeliestHeight(s.board, pose, faces, placement)
	}

	type claim struct {
		face int
		sq   xiangqi.Square
		cost float64
	}
	var claims []claim
	for i, f := range faces {
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			distance := r2.Norm(r2.Sub(pose.Below(f.Centre, c.height), s.board.Plane(sq)))
			if distance > reach {
				continue
			}
			cost := distance + (1-f.Score)/2
			if (still == nil || still[sq]) && placement[sq] == xiangqi.NoPiece {
				cost += 0.35
			}
			if earlier != nil && earlier.faces[sq] != nil && r2.Norm(r2.Sub(earlier.faces[sq].Centre, f.Centre)) < 0.12 {
				cost -= 0.35
			}
			claims = append(claims, claim{i, sq, cost})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.cost, b.cost) })
	won := make([]*claim, len(faces))
	for i, cl := range claims {
		if won[cl.face] == nil && c.faces[cl.sq] == nil {
			won[cl.face], c.faces[cl.sq] = &claims[i], &faces[cl.face]
		}
	}
	// A piece halfway to the next point may have been moved or only nudged.
	for _, cl := range claims {
		w := won[cl.face]
		if still == nil || w == nil || c.faces[cl.sq] != nil || still[cl.sq] || faces[cl.face].Score < 0.5 ||
			(placement[cl.sq] == xiangqi.NoPiece) == (placement[w.sq] == xiangqi.NoPiece) {
			continue
		}
		if odds := 0.1 + 14*(cl.cost-w.cost); 0 < odds && odds < 5 {
			c.faces[cl.sq], c.doubt[cl.sq], c.doubt[w.sq] = &faces[cl.face], -odds, odds
		}
	}
	return c
}

// likeliestHeight returns the height at which faces stand nearest to the occupied points.
func likeliestHeight(board Board, pose grid.Pose, faces []sight.Face, placement xiangqi.Placement) (best float64) {
	least := math.Inf(1)
	for height := 0.0; height < 3*detect.UsualHeight; height += detect.UsualHeight / 3 {
		cost := (height - detect.UsualHeight) * (height - detect.UsualHeight) / 3
		for _, f := range faces {
			miss := 0.5 * 0.5
			for sq, piece := range placement {
				if piece != xiangqi.NoPiece {
					miss = min(miss, r2.Norm2(r2.Sub(pose.Below(f.Centre, height), board.Plane(xiangqi.Square(sq)))))
				}
			}
			cost += f.Score * miss
		}
		if cost < least {
			best, least = height, cost
		}
	}
	return best
}

// scan returns the faces around some points, and notes how hidden those are.
func (c *sweep) scan(s *shot, points []xiangqi.Square) (faces []sight.Face) {
	s.survey(points)
	add := func(f sight.Face) {
		if !slices.ContainsFunc(faces, func(g sight.Face) bool { return r2.Norm2(r2.Sub(f.Centre, g.Centre)) < 0.3*0.3 }) {
			faces = append(faces, f)
		}
	}
	var shared []*survey
	for _, sq := range points {
		v, at := s.surveys[sq], s.board.Plane(sq)
		c.hidden[sq] = detect.LogOdds(v.Covered(at), 8)
		for _, f := range v.Faces {
			if r2.Norm2(r2.Sub(f.Centre, at)) < 1 {
				add(f)
			}
		}
		if v.shared && !slices.Contains(shared, v) {
			shared = append(shared, v)
		}
	}
	for _, v := range shared { // last, since a face at the edge of a survey is seen less well
		for _, f := range v.Faces {
			add(f)
		}
	}
	return faces
}

// occupancy returns the log-odds that a piece stands on sq.
func (c *sweep) occupancy(sq xiangqi.Square) float64 {
	switch {
	case c.faces[sq] == nil:
		return -6
	case c.doubt[sq] != 0:
		return min(c.doubt[sq], detect.LogOdds(c.faces[sq].Score, 8))
	}
	return detect.LogOdds(c.faces[sq].Score, 8)
}

// faceOr returns the face on sq, or else one of the usual size on the point itself.
func (c *sweep) faceOr(s *shot, sq xiangqi.Square) sight.Face {
	if c.faces[sq] != nil {
		return *c.faces[sq]
	}
	return sight.Face{Centre: s.board.Plane(sq), Radius: sight.UsualRadius, Print: sight.UsualPrint}
}
