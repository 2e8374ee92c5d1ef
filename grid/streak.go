package grid

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Only so many of a tile's runs are joined, and so many streaks kept, which
// bounds the work on a tile however busy it is.
const (
	maxRuns    = 1500
	maxStreaks = 240
)

// A streak is a straight line through ridges, perhaps with breaks in it.
type streak struct {
	n, x, y, xx, xy, yy float64 // moments of the ridges
	depth               float64 // summed

	centre, dir r2.Vec
	from, to    float64 // the ends, along dir from centre
	strength    float64
}

func (s *streak) add(p r2.Vec, depth float64) {
	s.n, s.x, s.y, s.depth = s.n+1, s.x+p.X, s.y+p.Y, s.depth+depth
	s.xx, s.xy, s.yy = s.xx+p.X*p.X, s.xy+p.X*p.Y, s.yy+p.Y*p.Y
}

// fit lays the line through the ridges, and leaves its ends to extend.
func (s *streak) fit() {
	c := r2.Vec{X: s.x / s.n, Y: s.y / s.n}
	cos2, sin2 := s.xx-s.yy-s.n*(c.X*c.X-c.Y*c.Y), 2*(s.xy-s.n*c.X*c.Y)
	norm := math.Sqrt(cos2*cos2 + sin2*sin2)
	dir := r2.Vec{X: norm + cos2, Y: sin2}
	if cos2 < 0 {
		dir = r2.Vec{X: sin2, Y: norm - cos2}
	}
	s.centre, s.dir, s.from, s.to = c, r2.Scale(1/math.Sqrt(r2.Norm2(dir)), dir), 0, 0
	// Length counts for more than contrast: a board's lines may be its faintest.
	s.strength = math.Sqrt(s.n * math.Sqrt(s.depth/s.n))
}

func (s *streak) extend(p r2.Vec) {
	t := r2.Dot(r2.Sub(p, s.centre), s.dir)
	s.from, s.to = min(s.from, t), max(s.to, t)
}

func (s *streak) point(t float64) r2.Vec { return r2.Add(s.centre, r2.Scale(t, s.dir)) }

// continues reports whether the shorter streak o is more of the same line.
func (s *streak) continues(o *streak) bool {
	d := r2.Sub(o.centre, s.centre)
	along, aside := r2.Dot(d, s.dir), math.Abs(r2.Cross(d, s.dir))
	if aside > 4 {
		return false
	}
	half := (o.to - o.from) / 2
	gap := max(s.from-along, along-s.to, 0) - half
	return aside < 1+0.02*max(gap+half, 0) && gap < 2.5*(s.n+o.n) &&
		math.Abs(r2.Cross(s.dir, o.dir)) < 0.03+0.8/half
}

func (s *streak) absorb(o *streak) {
	ends := [4]r2.Vec{s.point(s.from), s.point(s.to), o.point(o.from), o.point(o.to)}
	s.n, s.x, s.y, s.depth = s.n+o.n, s.x+o.x, s.y+o.y, s.depth+o.depth
	s.xx, s.xy, s.yy = s.xx+o.xx, s.xy+o.xy, s.yy+o.yy
	s.fit()
	for _, p := range ends {
		s.extend(p)
	}
}

// join links the runs that lie on one line, across the pieces that stand on
// it, and returns the strongest streaks. It reorders runs.
func join(runs []streak) []streak {
	stronger := func(a, b streak) int { return cmp.Compare(b.strength, a.strength) }
	slices.SortFunc(runs, stronger)
	runs = runs[:min(len(runs), maxRuns)]
	var streaks []streak
	for len(runs) > 0 && len(streaks) < 2*maxStreaks {
		s := runs[0]
		runs = runs[1:]
		for grew := true; grew; {
			grew = false
			for i := range runs {
				if o := &runs[i]; o.n > 0 && s.continues(o) {
					s.absorb(o)
					o.n, grew = 0, true
				}
			}
		}
		if s.to-s.from >= 2*smallestCell {
			streaks = append(streaks, s)
		} else if len(streaks) > maxStreaks {
			break
		}
		for len(runs) > 0 && runs[0].n == 0 {
			runs = runs[1:]
		}
	}
	slices.SortFunc(streaks, stronger)
	return streaks[:min(len(streaks), maxStreaks)]
}
