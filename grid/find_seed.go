package grid

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

// smallestCell is the least distance between two lines, in pixels of the level
// that is searched.
const smallestCell = 8

// A seed is four crossings of segments that may be one cell of a board.
type seed struct {
	corners [4]r2.Vec // clockwise
	score   float64
}

// A crossing is where another segment meets one.
type crossing struct {
	t     float64 // along the segment
	other int
}

// A web is a set of segments and their crossings, in order along each.
type web struct {
	segments  []lines.Segment
	crossings [][]crossing
}

// reaches reports whether s gets to t, or would but for a piece in the way.
func reaches(s *lines.Segment, t float64) bool {
	slack := 6 + 0.2*(s.To-s.From)
	return t > s.From-slack && t < s.To+slack
}

func newWeb(segments []lines.Segment) web {
	w := web{segments, make([][]crossing, len(segments))}
	for i := range segments {
		for j := range i {
			a, b := &segments[i], &segments[j]
			if math.Abs(r2.Cross(a.Dir, b.Dir)) < 0.5 {
				continue
			}
			if ta, tb := lines.Meet(a, b); reaches(a, ta) && reaches(b, tb) {
				w.crossings[i] = append(w.crossings[i], crossing{ta, j})
				w.crossings[j] = append(w.crossings[j], crossing{tb, i})
			}
		}
	}
	for _, c := range w.crossings {
		slices.SortFunc(c, func(a, b crossing) int { return cmp.Compare(a.t, b.t) })
	}
	return w
}

// parallel reports whether two segments could be neighbours on a tilted board.
func (w web) parallel(i, j int) bool {
	return math.Abs(r2.Cross(w.segments[i].Dir, w.segments[j].Dir)) < 0.2
}

// A comb is evenly spaced segments across another. It is named by the two
// neighbouring teeth that it was started from.
type comb struct {
	first, second int
	pitch, score  float64
}

// comb counts and scores the teeth that go on from crossings i and j of c. A
// line that falls between two teeth counts against them, since the comb may
// be every second line of a board.
func (w web) comb(c []crossing, i, j int) (teeth int, score float64) {
	// The ceiling keeps a bold frame or fold from carrying a comb by itself.
	ceiling := min(w.segments[c[i].other].Strength, w.segments[c[j].other].Strength)
	strength := func(k int) float64 { return min(w.segments[c[k].other].Strength, ceiling) }
	between := func(lo, hi int) (most float64) {
		margin := 0.25 * (c[hi].t - c[lo].t)
		for k := lo + 1; k < hi; k++ {
			if c[k].t > c[lo].t+margin && c[k].t < c[hi].t-margin && w.parallel(c[k].other, c[lo].other) {
				most = max(most, strength(k))
			}
		}
		return 1.5 * most
	}
	teeth, score = 2, 2*ceiling-between(i, j)
	for _, dir := range [2]int{1, -1} {
		last, pitch := j, c[j].t-c[i].t
		if dir < 0 {
			last = i
		}
		for range 2 {
			next, best := -1, 0.0
			for k := last + dir; k >= 0 && k < len(c); k += dir {
				miss := math.Abs(c[k].t-c[last].t)/pitch - 1
				if miss > 0.2 {
					break
				}
				if s := strength(k) * biweight(miss/0.25); s > best && w.parallel(c[k].other, c[last].other) {
					next, best = k, s
				}
			}
			if next < 0 {
				break
			}
			teeth, score = teeth+1, score+best-between(min(last, next), max(last, next))
			last, pitch = next, math.Abs(c[next].t-c[last].t)
		}
	}
	return teeth, score
}

// seeds returns the cells whose sides belong to combs of at least so many
// teeth both ways, the likeliest first.
func (w web) seeds(teeth int) []seed {
	// combs[a*n+b] lists the combs across segment a whose first tooth is b.
	n := len(w.segments)
	combs := map[int][]comb{}
	for a, c := range w.crossings {
		for i := range c {
			for j, tried := i+1, 0; j < len(c) && tried < 5; j++ {
				pitch := c[j].t - c[i].t
				if pitch < smallestCell || !w.parallel(c[i].other, c[j].other) {
					continue
				}
				tried++
				if got, score := w.comb(c, i, j); got >= teeth && score > 0 {
					combs[a*n+c[i].other] = append(combs[a*n+c[i].other], comb{c[i].other, c[j].other, pitch, score})
				}
			}
		}
	}
	corner := func(a, b int) r2.Vec {
		t, _ := lines.Meet(&w.segments[a], &w.segments[b])
		return w.segments[a].At(t)
	}
	var seeds []seed
	for a, c := range w.crossings {
		for _, x := range c {
			if x.other > a {
				continue
			}
			for _, p := range combs[a*n+x.other] {
				for _, q := range combs[x.other*n+a] {
					if p.pitch > 2.5*q.pitch || q.pitch > 2.5*p.pitch {
						continue
					}
					s := seed{
						[4]r2.Vec{corner(a, p.first), corner(a, p.second), corner(q.second, p.second), corner(q.second, p.first)},
						math.Sqrt(p.score * q.score * min(p.pitch/q.pitch, q.pitch/p.pitch)),
					}
					if area(s.corners) < 0 {
						s.corners[1], s.corners[3] = s.corners[3], s.corners[1]
					}
					seeds = append(seeds, s)
				}
			}
		}
	}
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.score, a.score) })
	return seeds
}
