package grid

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// phases is the number of steps to a cell in which a gap's height is sought.
const phases = 10

// A placement is one way to lay the board on a patch.
type placement struct {
	lattice Lattice
	survey  *survey // with its marks' directions as lattice has them
	score   float64 // stretches explained
}

// quarterTurn turns the plane so that the cell at the origin stays in place.
var quarterTurn = Homography{0, -1, 1, 1, 0, 0, 0, 0, 1}

// turned returns w as the plane has it after MovePlane(quarterTurn).
func (w span) turned() span {
	return span{Min: image.Pt(w.Min.Y, 1-w.Max.X), Max: image.Pt(w.Max.Y, 1-w.Min.X)}
}

// placements returns the best few ways to lay a layout of points over p's
// first cell. A way is worth the stretches that it explains, so the board's
// ends show by where its lines stop, even if pieces hide the last line wholly,
// and a frame around it gains nothing, since no lines lead out to it.
func (p *patch) placements(layout Layout, few int) []placement {
	type way struct {
		lattice Lattice
		survey  *survey
		origin  r2.Vec
		gaps    []Gap
		score   float64
	}
	var ways []way
	l, w := p.lattice, p.span
	surveys := [2]*survey{p.survey, p.survey.turned()}
	for turn := range 4 {
		sv := surveys[turn%2]
		marks := sv.project(&l, p.polarity)
		var tallies [phases]tally
		for i := range tallies {
			if i == 0 || len(layout.Gaps) > 0 {
				tallies[i] = countHits(marks, &l.layout, float64(i)/phases, w, growTolerance)
			}
		}
		for left := max(1-layout.Cols, w.Min.X-2); left <= 1 && left+layout.Cols-3 <= w.Max.X; left++ {
			rows := newRowScores(&tallies, left, layout.Cols)
			for row := range layout.Rows {
				top, gaps, score := rows.lay(layout, row)
				if len(ways) < few || score > ways[few-1].score {
					at, _ := slices.BinarySearchFunc(ways, score, func(w way, s float64) int { return cmp.Compare(s, w.score) })
					ways = slices.Insert(ways, at, way{l, sv, r2.Vec{X: float64(left), Y: top}, gaps, score})
					ways = ways[:min(len(ways), few)]
				}
			}
		}
		l, w = l.MovePlane(quarterTurn), w.turned()
	}
	placements := make([]placement, len(ways))
	for i, w := range ways {
		w.lattice.layout = Layout{Cols: layout.Cols, Rows: layout.Rows, Gaps: w.gaps}
		placements[i] = placement{w.lattice.MovePlane(Similarity(1, 0, w.origin)), w.survey, w.score}
	}
	return placements
}

// rowScores are the scores of a board's rows at every height, in phases, once
// its columns have been chosen.
type rowScores struct {
	first int       // the height at index 0
	line  []float64 // of a horizontal line at that height
	cells []float64 // of the vertical lines from there to a cell below
}

func newRowScores(tallies *[phases]tally, left, cols int) rowScores {
	w := tallies[0].span
	n := (w.Max.Y - w.Min.Y + 1) * phases
	r := rowScores{w.Min.Y * phases, make([]float64, n), make([]float64, n)}
	for i := range n {
		t, y := &tallies[i%phases], w.Min.Y+i/phases
		if t.hits == nil {
			continue
		}
		for x := left; x < left+cols; x++ {
			r.cells[i] += t.score(stretch{true, x, 2 * y}) + t.score(stretch{true, x, 2*y + 1})
			if x > left {
				r.line[i] += t.score(stretch{false, y, 2*x - 2}) + t.score(stretch{false, y, 2*x - 1})
			}
		}
	}
	return r
}

// band returns the score of n evenly spaced lines from a height downwards.
func (r rowScores) band(height, n int) (score float64) {
	for j := range n {
		if i := height + j*phases - r.first; i >= 0 && i < len(r.line) {
			score += r.line[i]
			if j < n-1 {
				score += r.cells[i]
			}
		}
	}
	return score
}

// lay puts one row of layout at height 0 and works outwards from it, giving
// each gap the height that suits the lines beyond it best. It returns the
// height of the first line in cells, the gaps and the score.
func (r rowScores) lay(layout Layout, row int) (top float64, gaps []Gap, score float64) {
	// Band b is the lines from starts[b] to starts[b+1]-1, and gap b follows it.
	starts, home := []int{0}, 0
	for i, g := range layout.Gaps {
		starts = append(starts, g.After+1)
		if g.After < row {
			home = i + 1
		}
	}
	starts = append(starts, layout.Rows)
	lines := func(b int) int { return starts[b+1] - starts[b] }
	gaps = slices.Clone(layout.Gaps)

	// choose settles a gap, given the top of the band beyond it for each height.
	choose := func(gap, band int, bandTop func(height int) int) int {
		given := gaps[gap].Height * phases
		best, bestScore := int(math.Ceil(given)), math.Inf(-1)
		for h := int(math.Ceil(given / gapRange)); h <= min(int(given*gapRange), len(r.line)); h++ {
			if s := r.band(bandTop(h), lines(band)) - oddness(float64(h), given); s > bestScore {
				best, bestScore = h, s
			}
		}
		gaps[gap].Height = float64(best) / phases
		score += bestScore
		return bandTop(best)
	}
	first := (starts[home] - row) * phases
	score = r.band(first, lines(home))
	for b, at := home+1, first; b < len(starts)-1; b++ {
		at = choose(b-1, b, func(h int) int { return at + (lines(b-1)-1)*phases + h })
	}
	for b := home - 1; b >= 0; b-- {
		first = choose(b, b, func(h int) int { return first - h - (lines(b)-1)*phases })
	}
	return float64(first) / phases, gaps, score
}

// oddness is what it costs, in stretches, for a gap not to be as high as
// expected. Without it, the fold along a river would pass for its far bank.
func oddness(height, expected float64) float64 {
	octaves := math.Log2(height / expected)
	return 8 * octaves * octaves
}

// oddness sums the oddness of l's gaps.
func (l Layout) oddness(expected Layout) (sum float64) {
	for i, g := range l.Gaps {
		sum += oddness(g.Height, expected.Gaps[i].Height)
	}
	return sum
}

// samePlace reports whether a and b, of one layout, put the same lines in the
// same places, however they are numbered.
func samePlace(a, b Lattice) bool {
	plane := a.layout.corners()
	for _, c := range b.Corners() {
		p := a.Plane(c)
		if !slices.ContainsFunc(plane[:], func(q r2.Vec) bool { return r2.Norm2(r2.Sub(p, q)) < 0.4*0.4 }) {
			return false
		}
	}
	return true
}
