package detect

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/hungarian"
)

// farthestStray is how far from its point, in cells, a piece may stand.
const farthestStray = 0.68

// Assign gives each face a point of its own, and drops those that are near none.
//
// The top of a tall piece seen aslant may be nearer to the next point than to its own. The
// board's perspective tells which way the tops are displaced, but not how far. People aim for the
// points, so once the faces have theirs, the mean miss tells that.
func Assign(l grid.Lattice, faces []sight.Face) []Detection {
	faces = faces[:min(len(faces), xiangqi.NumSquares)]
	pose, corners := GuessPose(l), Extent(l).Vertices()
	var best []Detection
	least := math.Inf(1)
	for _, height := range []float64{UsualHeight, 0, 2 * UsualHeight, 3 * UsualHeight} {
		var guess parallaxFit
		for _, corner := range corners {
			guess.add(corner, r2.Sub(pose.Below(corner, height), corner), 0.25)
		}
		assigned, cost := assignUnder(l, faces, guess.solve())
		for range 3 {
			fit := guess
			for _, s := range assigned {
				miss := r2.Norm(r2.Sub(s.Base, Plane(l, s.Square))) / 0.2
				fit.add(s.Face.Centre, r2.Sub(Plane(l, s.Square), s.Face.Centre), s.Face.Score/(1+miss*miss))
			}
			assigned, cost = assignUnder(l, faces, fit.solve())
		}
		if cost += math.Abs(height - UsualHeight); !(cost >= least) {
			best, least = assigned, cost
		}
	}
	return best
}

// assignUnder is Assign under a given parallax.
func assignUnder(l grid.Lattice, faces []sight.Face, p Parallax) (assigned []Detection, cost float64) {
	return Matcher{Lattice: l, Reach: farthestStray, Base: p.Base}.Match(faces)
}

// A Matcher gives faces their points.
type Matcher struct {
	Lattice grid.Lattice
	// Reach is how far from its point, in cells, a piece may stand.
	Reach float64
	// Base returns where a piece stands whose top appears at a place on the plane.
	Base func(top r2.Vec) r2.Vec
	// Handicap, if set, is added to the distance between a face and a point, for what is known of them.
	Handicap func(sight.Face, xiangqi.Square) float64
}

// Distance returns how far a face stands from a point, handicap included, or +Inf beyond reach.
func (m Matcher) Distance(f sight.Face, sq xiangqi.Square) float64 {
	return m.distance(f, m.Base(f.Centre), sq)
}

func (m Matcher) distance(f sight.Face, base r2.Vec, sq xiangqi.Square) float64 {
	squared := r2.Norm2(r2.Sub(base, Plane(m.Lattice, sq)))
	switch {
	case !(squared < m.Reach*m.Reach):
		return math.Inf(1)
	case m.Handicap == nil:
		return math.Sqrt(squared)
	}
	return math.Sqrt(squared) + m.Handicap(f, sq)
}

// Match gives each face a point of its own, in the order of the points, and drops those that get
// none. The cost is lower the nearer the pieces are to their points.
func (m Matcher) Match(faces []sight.Face) (assigned []Detection, cost float64) {
	const worth = 1.2 // of a match, in squared reaches: a face at the limit of reach still wants one
	costs := hungarian.New(len(faces), xiangqi.NumSquares)
	for i, f := range faces {
		base := m.Base(f.Centre)
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if d := m.distance(f, base, sq); !math.IsInf(d, 1) {
				costs.Set(i, int(sq), f.Score*(d*math.Abs(d)-worth*m.Reach*m.Reach))
			}
		}
	}
	columns, cost := costs.Solve()
	for i, sq := range columns {
		if sq != hungarian.Unmatched {
			assigned = append(assigned, Detection{Square: xiangqi.Square(sq), Face: faces[i], Base: m.Base(faces[i].Centre)})
		}
	}
	slices.SortFunc(assigned, func(a, b Detection) int { return cmp.Compare(a.Square, b.Square) })
	return assigned, cost
}

// A Parallax is the displacement of the tops of pieces of one height. The plane of their tops appears
// as the board's own, enlarged about the place below the camera.
type Parallax struct {
	shift  r2.Vec
	shrink float64
}

// Base returns where a piece stands whose top appears at a place on the plane.
func (p Parallax) Base(top r2.Vec) r2.Vec { return r2.Add(r2.Scale(1-p.shrink, top), p.shift) }

// A parallaxFit gathers the sums for a least-squares Parallax.
type parallaxFit struct {
	weight, topTop, topFoot float64
	top, foot               r2.Vec
}

// add notes that foot leads from a top to its base.
func (f *parallaxFit) add(top, foot r2.Vec, weight float64) {
	f.weight += weight
	f.top, f.foot = r2.Add(f.top, r2.Scale(weight, top)), r2.Add(f.foot, r2.Scale(weight, foot))
	f.topTop += weight * r2.Norm2(top)
	f.topFoot += weight * r2.Dot(top, foot)
}

func (f *parallaxFit) solve() Parallax {
	top, foot := r2.Scale(1/f.weight, f.top), r2.Scale(1/f.weight, f.foot)
	shrink := max(0, (f.weight*r2.Dot(top, foot)-f.topFoot)/(f.topTop-f.weight*r2.Norm2(top)))
	return Parallax{shift: r2.Add(foot, r2.Scale(shrink, top)), shrink: shrink}
}
