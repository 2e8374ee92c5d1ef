package lines

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Only so many runs are joined, and so many segments kept, which bounds the
// work on a picture however busy it is.
const (
	maxRuns     = 1500
	maxSegments = 240
)

// A run continues a segment if it is in line with it and near enough. Lengths are in pixels.
const (
	joinAside    = 1    // how far a run may lie beside the segment,
	joinFan      = 0.02 // and how much farther for each pixel beyond its end, as a lens bends lines
	joinFarthest = 4    // but never more than this
	joinGap      = 2.5  // the longest gap, as a multiple of the two lengths: pieces hide most of a rank
	joinAngle    = 0.03 // the sine of the angle between them,
	joinWobble   = 0.8  // plus what an error of this much at its end turns the run by
)

// A Segment is a straight line through ridge points, perhaps with breaks in it.
type Segment struct {
	Centre, Dir r2.Vec
	From, To    float64 // the ends, along Dir from Centre
	Strength    float64 // grows with the number of points, and a little with their contrast

	n, x, y, xx, xy, yy float64 // moments of the points
	depth               float64 // summed
}

// At returns the point that lies t along the segment from its centre.
func (s *Segment) At(t float64) r2.Vec { return r2.Add(s.Centre, r2.Scale(t, s.Dir)) }

// Meet returns how far along a and along b their lines cross.
func Meet(a, b *Segment) (ta, tb float64) {
	d, sin := r2.Sub(b.Centre, a.Centre), r2.Cross(a.Dir, b.Dir)
	return r2.Cross(d, b.Dir) / sin, r2.Cross(d, a.Dir) / sin
}

func (s *Segment) add(p r2.Vec, depth float64) {
	s.n, s.x, s.y, s.depth = s.n+1, s.x+p.X, s.y+p.Y, s.depth+depth
	s.xx, s.xy, s.yy = s.xx+p.X*p.X, s.xy+p.X*p.Y, s.yy+p.Y*p.Y
}

// fit lays the line through the points, and leaves its ends to extend.
func (s *Segment) fit() {
	c := r2.Vec{X: s.x / s.n, Y: s.y / s.n}
	cos2, sin2 := s.xx-s.yy-s.n*(c.X*c.X-c.Y*c.Y), 2*(s.xy-s.n*c.X*c.Y)
	norm := math.Sqrt(cos2*cos2 + sin2*sin2)
	dir := r2.Vec{X: norm + cos2, Y: sin2}
	if cos2 < 0 {
		dir = r2.Vec{X: sin2, Y: norm - cos2}
	}
	s.Centre, s.Dir, s.From, s.To = c, r2.Scale(1/math.Sqrt(r2.Norm2(dir)), dir), 0, 0
	// Length counts for more than contrast: a board's lines may be its faintest.
	s.Strength = math.Sqrt(s.n * math.Sqrt(s.depth/s.n))
}

func (s *Segment) extend(p r2.Vec) {
	t := r2.Dot(r2.Sub(p, s.Centre), s.Dir)
	s.From, s.To = min(s.From, t), max(s.To, t)
}

// equation returns the numbers for which x·dy - y·dx - offset is a point's distance from the line.
func (s *Segment) equation() (dx, dy, offset float32) {
	return float32(s.Dir.X), float32(s.Dir.Y), float32(r2.Cross(s.Centre, s.Dir))
}

// continues reports whether the shorter o is more of the same line.
func (s *Segment) continues(o *Segment) bool {
	d := r2.Sub(o.Centre, s.Centre)
	along, aside := r2.Dot(d, s.Dir), math.Abs(r2.Cross(d, s.Dir))
	half := (o.To - o.From) / 2
	beyond := max(s.From-along, along-s.To, 0)
	return aside < joinAside+joinFan*beyond && beyond-half < joinGap*(s.n+o.n) &&
		math.Abs(r2.Cross(s.Dir, o.Dir)) < joinAngle+joinWobble/half
}

func (s *Segment) absorb(o *Segment) {
	ends := [4]r2.Vec{s.At(s.From), s.At(s.To), o.At(o.From), o.At(o.To)}
	s.n, s.x, s.y, s.depth = s.n+o.n, s.x+o.x, s.y+o.y, s.depth+o.depth
	s.xx, s.xy, s.yy = s.xx+o.xx, s.xy+o.xy, s.yy+o.yy
	s.fit()
	for _, p := range ends {
		s.extend(p)
	}
}

// Join links the runs that lie on one line, across whatever stands on it. Of the
// segments that are at least shortest long it returns the strongest, in that order.
func Join(runs []Segment, shortest float64) []Segment {
	// The search for runs in line goes through this list, which is small enough to stay in the cache.
	type entry struct {
		x, y, strength float32
		run            int32 // -1 once it has been absorbed
	}
	free := make([]entry, len(runs))
	for i := range runs {
		free[i] = entry{float32(runs[i].Centre.X), float32(runs[i].Centre.Y), float32(runs[i].Strength), int32(i)}
	}
	slices.SortFunc(free, func(a, b entry) int { return cmp.Compare(b.strength, a.strength) })
	free = free[:min(len(free), maxRuns)]
	var segments []Segment
	for ; len(free) > 0 && len(segments) < 2*maxSegments; free = free[1:] {
		if free[0].run < 0 {
			continue
		}
		s, rest := runs[free[0].run], free[1:]
		for grew := true; grew; {
			grew = false
			dx, dy, offset := s.equation()
			for i, e := range rest {
				if aside := e.x*dy - e.y*dx - offset; aside*aside <= joinFarthest*joinFarthest && e.run >= 0 && s.continues(&runs[e.run]) {
					s.absorb(&runs[e.run])
					rest[i].run, grew = -1, true
					dx, dy, offset = s.equation()
				}
			}
		}
		if s.To-s.From >= shortest {
			segments = append(segments, s)
		} else if len(segments) > maxSegments {
			break
		}
	}
	slices.SortFunc(segments, func(a, b Segment) int { return cmp.Compare(b.Strength, a.Strength) })
	return segments[:min(len(segments), maxSegments)]
}
