package grid

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

const (
	// smallestCell is the least distance between two lines, in pixels of the level
	// that is searched.
	smallestCell = 8

	// A segment may stop short of a crossing by so many pixels, plus a share of its length.
	shortfallPixels, shortfallShare = 6, 0.2

	// What a tilt of 45° makes of a square grid, with room to spare.
	leastCrossing = 0.5 // the sine of the angle between a row and a column
	mostFanning   = 0.2 // the sine of the angle between neighbouring lines
	pitchDrift    = 0.2 // from one cell to the next, as a share
	longestCell   = 2.5 // the ratio of a cell's sides

	pitchesTried = 5 // from each crossing, to so many of the next
)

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

// A graph is a set of segments and their crossings, in order along each.
type graph struct {
	segments  []lines.Segment
	crossings [][]crossing
}

// reaches reports whether s gets to t, or would but for a piece in the way.
func reaches(s *lines.Segment, t float64) bool {
	slack := shortfallPixels + shortfallShare*(s.To-s.From)
	return t > s.From-slack && t < s.To+slack
}

func newGraph(segments []lines.Segment) graph {
	g := graph{segments, make([][]crossing, len(segments))}
	for i := range segments {
		for j := range i {
			a, b := &segments[i], &segments[j]
			if math.Abs(r2.Cross(a.Dir, b.Dir)) < leastCrossing {
				continue
			}
			if ta, tb := lines.Meet(a, b); reaches(a, ta) && reaches(b, tb) {
				g.crossings[i] = append(g.crossings[i], crossing{ta, j})
				g.crossings[j] = append(g.crossings[j], crossing{tb, i})
			}
		}
	}
	for _, c := range g.crossings {
		slices.SortFunc(c, func(a, b crossing) int { return cmp.Compare(a.t, b.t) })
	}
	return g
}

// parallel reports whether two segments could be neighbours on a tilted board.
func (g graph) parallel(i, j int) bool {
	return math.Abs(r2.Cross(g.segments[i].Dir, g.segments[j].Dir)) < mostFanning
}

// A pencil is evenly spaced segments across another. It is named by the two
// neighbours that it was started from.
type pencil struct {
	first, second int
	pitch, score  float64
}

// pencil counts and scores the lines that go on from crossings i and j of c. A
// line that falls between two of them counts against it, since the pencil may
// be every second line of a board.
func (g graph) pencil(c []crossing, i, j int) (count int, score float64) {
	// The ceiling keeps a bold frame or fold from carrying a pencil by itself.
	ceiling := min(g.segments[c[i].other].Strength, g.segments[c[j].other].Strength)
	strength := func(k int) float64 { return min(g.segments[c[k].other].Strength, ceiling) }
	between := func(lo, hi int) (most float64) {
		const penalty = 1.5 // so that a stray as strong as the pencil's own lines outweighs one
		margin := (c[hi].t - c[lo].t) / 4
		for k := lo + 1; k < hi; k++ {
			if c[k].t > c[lo].t+margin && c[k].t < c[hi].t-margin && g.parallel(c[k].other, c[lo].other) {
				most = max(most, strength(k))
			}
		}
		return penalty * most
	}
	count, score = 2, 2*ceiling-between(i, j)
	for _, dir := range [2]int{1, -1} {
		last, pitch := j, c[j].t-c[i].t
		if dir < 0 {
			last = i
		}
		for range 2 {
			next, best := -1, 0.0
			for k := last + dir; k >= 0 && k < len(c); k += dir {
				miss := math.Abs(c[k].t-c[last].t)/pitch - 1
				if miss > pitchDrift {
					break
				}
				if s := strength(k) * biweight(miss/(1.25*pitchDrift)); s > best && g.parallel(c[k].other, c[last].other) {
					next, best = k, s
				}
			}
			if next < 0 {
				break
			}
			count, score = count+1, score+best-between(min(last, next), max(last, next))
			last, pitch = next, math.Abs(c[next].t-c[last].t)
		}
	}
	return count, score
}

// seeds returns the cells whose sides belong to pencils of at least so many
// lines both ways, the likeliest first.
func (g graph) seeds(least int) []seed {
	// pencils[a*n+b] lists the pencils across segment a whose first line is b.
	n := len(g.segments)
	pencils := map[int][]pencil{}
	for a, c := range g.crossings {
		for i := range c {
			for j, tried := i+1, 0; j < len(c) && tried < pitchesTried; j++ {
				pitch := c[j].t - c[i].t
				if pitch < smallestCell || !g.parallel(c[i].other, c[j].other) {
					continue
				}
				tried++
				if got, score := g.pencil(c, i, j); got >= least && score > 0 {
					pencils[a*n+c[i].other] = append(pencils[a*n+c[i].other], pencil{c[i].other, c[j].other, pitch, score})
				}
			}
		}
	}
	corner := func(a, b int) r2.Vec {
		t, _ := lines.Meet(&g.segments[a], &g.segments[b])
		return g.segments[a].At(t)
	}
	var seeds []seed
	for a, c := range g.crossings {
		for _, x := range c {
			if x.other > a {
				continue
			}
			for _, p := range pencils[a*n+x.other] {
				for _, q := range pencils[x.other*n+a] {
					if p.pitch > longestCell*q.pitch || q.pitch > longestCell*p.pitch {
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
