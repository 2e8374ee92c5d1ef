package evidence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

const (
	// mostLogOdds is where the detector's answers stop meaning more.
	mostLogOdds = 8
	// noFace is the log-odds of a piece where the detector reports none; it reports down to -3.5.
	noFace = -6
	// plainlyClear is its log-odds of a cover under which there is none.
	plainlyClear = -1
)

// detections are what the detector saw at and around some points of a shot.
type detections struct {
	faces [xiangqi.NumSquares]*sight.Face
	// occupied and covered are log-odds: that a piece is on the point, and that something foreign hides it.
	occupied, covered [xiangqi.NumSquares]float64
	// height is that of the pieces, in cells, which sets how far a top appears from its base.
	height float64
}

// detect finds the pieces around some points and gives each its own. Pieces often stand between
// points, so what is known helps to decide: the placement holds at the known points, and a piece
// that is where it was in the earlier detections, if there are any, keeps its point.
func (s *Shot) detect(where points.Set, placement xiangqi.Placement, known points.Set, earlier *detections) *detections {
	// In cells. They were set on rendered pairs with nudged pieces.
	const (
		reach     = 0.78 // the farthest that a piece stands from its point
		handicap  = 0.35 // what knowledge is worth, as a distance
		samePlace = 0.12 // the detector's error
	)
	d := new(detections)
	faces, pose := s.facesAround(where), detect.GuessPose(s.Lattice)
	if earlier != nil {
		d.height = earlier.height
	} else {
		d.height = s.likeliestHeight(pose, faces, placement)
	}
	matcher := detect.Matcher{
		Lattice: s.Lattice,
		Reach:   reach,
		Base:    func(top r2.Vec) r2.Vec { return pose.Below(top, d.height) },
		Handicap: func(f sight.Face, sq xiangqi.Square) (cells float64) {
			if known[sq] && placement[sq] == xiangqi.NoPiece {
				cells += handicap
			}
			if earlier != nil && earlier.faces[sq] != nil && r2.Norm(r2.Sub(earlier.faces[sq].Centre, f.Centre)) < samePlace {
				cells -= handicap
			}
			return cells
		},
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if d.occupied[sq] = noFace; where[sq] {
			d.covered[sq] = detect.LogOdds(detect.Covered(s.Lattice, s.scans[sq].ScanResult, s.plane(sq)), mostLogOdds)
		}
	}
	assigned, _ := matcher.Match(faces)
	for i := range assigned {
		a := &assigned[i]
		d.faces[a.Square], d.occupied[a.Square] = &a.Face, detect.LogOdds(a.Face.Score, mostLogOdds)
	}
	for i := range assigned {
		d.doubtHalfway(&assigned[i], matcher, placement, known)
	}
	return d
}

// doubtHalfway shares a piece between its point and the next, if it stands about as near to
// both and so may have been moved or only nudged.
func (d *detections) doubtHalfway(a *detect.Detection, matcher detect.Matcher, placement xiangqi.Placement, known points.Set) {
	const (
		perCell = 14 // log-odds for each cell that one point is nearer, if people miss by 0.27 cells
		plain   = 5  // from which there is no doubt
	)
	for sq := range points.Of(a.Square).Dilated().Without(known).All() {
		if d.faces[sq] != nil || a.Face.Score < 0.5 || (placement[sq] == xiangqi.NoPiece) == (placement[a.Square] == xiangqi.NoPiece) {
			continue
		}
		if odds := perCell * (matcher.Distance(a.Face, sq) - matcher.Distance(a.Face, a.Square)); 0 <= odds && odds < plain {
			d.faces[sq], d.occupied[sq], d.occupied[a.Square] = &a.Face, -odds, min(odds, d.occupied[a.Square])
		}
	}
}

// likeliestHeight returns the height at which faces stand nearest to the occupied points.
func (s *Shot) likeliestHeight(pose grid.Pose, faces []sight.Face, placement xiangqi.Placement) (best float64) {
	const (
		outlier     = 0.5     // cells; a face this far from every piece says nothing
		priorWeight = 1.0 / 3 // of the usual height, against one sure face
	)
	least, occupied := math.Inf(1), points.Occupied(placement).List()
	for height := 0.0; height < 3*detect.UsualHeight; height += detect.UsualHeight / 3 {
		cost := priorWeight * (height - detect.UsualHeight) * (height - detect.UsualHeight)
		for _, f := range faces {
			base, miss := pose.Below(f.Centre, height), outlier*outlier
			for _, sq := range occupied {
				miss = min(miss, r2.Norm2(r2.Sub(base, s.plane(sq))))
			}
			cost += f.Score * miss
		}
		if cost < least {
			best, least = height, cost
		}
	}
	return best
}

// facesAround returns the faces near some points, each once.
func (s *Shot) facesAround(where points.Set) (faces []sight.Face) {
	const same = 0.3 // cells between the centres that two scans give one face
	s.scan(where)
	add := func(f sight.Face) {
		if !slices.ContainsFunc(faces, func(g sight.Face) bool { return r2.Norm2(r2.Sub(f.Centre, g.Centre)) < same*same }) {
			faces = append(faces, f)
		}
	}
	var shared []*scan
	for sq := range where.All() {
		scan := s.scans[sq]
		for _, f := range scan.Faces {
			if r2.Norm2(r2.Sub(f.Centre, s.plane(sq))) < 1 {
				add(f)
			}
		}
		if scan.shared && !slices.Contains(shared, scan) {
			shared = append(shared, scan)
		}
	}
	for _, scan := range shared { // last, since a face at the edge of a scan is seen less well
		for _, f := range scan.Faces {
			add(f)
		}
	}
	return faces
}

// Contradictions returns the points at which the shot plainly shows a piece where
// the placement has none, or none where it has one.
func (s *Shot) Contradictions(placement xiangqi.Placement) points.Set {
	const plainlyThere = 2 // log-odds that print on the board seldom gets
	inside := points.Board.Without(detect.Outside(s.Lattice, s.Image.Bounds()))
	d := s.detect(inside, placement, points.Board, nil)
	return inside.And(points.Where(func(sq xiangqi.Square) bool {
		if placement[sq] == xiangqi.NoPiece {
			return d.occupied[sq] > plainlyThere
		}
		return d.faces[sq] == nil && d.covered[sq] < plainlyClear
	}))
}
