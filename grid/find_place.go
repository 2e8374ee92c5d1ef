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
	score   float64 // half-lines explained
}

// quarterTurn turns the plane so that the cell at the origin stays in place.
var quarterTurn = Homography{0, -1, 1, 1, 0, 0, 0, 0, 1}

// turned returns w as the plane has it after MovePlane(quarterTurn).
func (w span) turned() span {
	return span{Min: image.Pt(w.Min.Y, 1-w.Max.X), Max: image.Pt(w.Max.Y, 1-w.Min.X)}
}

// placements returns the best few ways to lay a layout of points over p's
// first cell, in so many quarter turns. A way is worth the half-lines that it explains, so the board's
// ends show by where its lines stop, even if pieces hide the last line wholly,
// and a frame around it gains nothing, since no lines lead out to it.
func (p *patch) placements(layout Layout, turns, few int) []placement {
	var ways []placement
	l, w := p.lattice, p.span
	surveys := [2]*survey{p.survey, p.survey.turned(p.polarity)}
	for turn := range turns {
		sv := surveys[turn%2]
		marks := sv.project(&l, p.polarity)
		var tallies [phases]tally
		for i := range tallies {
			if i == 0 || len(layout.Gaps) > 0 {
				tallies[i] = countHits(marks, &l.layout, r2.Vec{Y: float64(i) / phases}, w, growTolerance)
			}
		}
		rows, gaps := newRowScores(&tallies), slices.Clone(layout.Gaps)
		for left := max(1-layout.Cols, w.Min.X-2); left <= 1 && left+layout.Cols-3 <= w.Max.X; left++ {
			rows.choose(left, layout.Cols)
			for row := range layout.Rows {
				if top, score := rows.lay(&layout, row, gaps); len(ways) < few || score > ways[few-1].score {
					laid := l.MovePlane(translation(r2.Vec{X: float64(left), Y: top}))
					laid.layout = Layout{Cols: layout.Cols, Rows: layout.Rows, Gaps: slices.Clone(gaps)}
					at, _ := slices.BinarySearchFunc(ways, score, func(w placement, s float64) int { return cmp.Compare(s, w.score) })
					ways = slices.Insert(ways, at, placement{laid, sv, score})
					ways = ways[:min(len(ways), few)]
				}
			}
		}
		l, w = l.MovePlane(quarterTurn), w.turned()
	}
	return ways
}

// rowScores are the scores of a board's rows at every height, in phases.
type rowScores struct {
	first       int       // the height at index 0
	left, width int       // of the columns that the sums run over
	lineSums    []float64 // for each height, the running sum of the horizontal line
	cellSums    []float64 // and of the vertical lines from there to a cell below

	line, cells []float64 // those two at each height, for the chosen columns
}

func newRowScores(tallies *[phases]tally) *rowScores {
	w := tallies[0].span
	n, width := (w.Max.Y-w.Min.Y+1)*phases, w.Max.X-w.Min.X+2
	r := &rowScores{w.Min.Y * phases, w.Min.X, width, make([]float64, n*width), make([]float64, n*width), make([]float64, n), make([]float64, n)}
	for i := range n {
		t, y := &tallies[i%phases], w.Min.Y+i/phases
		if t.hits == nil {
			continue
		}
		for x, at := w.Min.X, i*width; x <= w.Max.X; x, at = x+1, at+1 {
			r.lineSums[at+1] = r.lineSums[at] + t.score(halfLine{false, y, 2 * x}) + t.score(halfLine{false, y, 2*x + 1})
			r.cellSums[at+1] = r.cellSums[at] + t.score(halfLine{true, x, 2 * y}) + t.score(halfLine{true, x, 2*y + 1})
		}
	}
	return r
}

// choose gives the board so many columns from left on.
func (r *rowScores) choose(left, cols int) {
	index := func(x int) int { return min(max(x-r.left, 0), r.width-1) }
	from, lineEnd, cellEnd := index(left), index(left+cols-1), index(left+cols)
	for i := range r.line {
		at := i * r.width
		r.line[i], r.cells[i] = r.lineSums[at+lineEnd]-r.lineSums[at+from], r.cellSums[at+cellEnd]-r.cellSums[at+from]
	}
}

// band returns the score of n evenly spaced lines from a height downwards.
func (r *rowScores) band(height, n int) (score float64) {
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
// each gap the height that suits the lines beyond it best. It writes those to
// gaps, and returns the height of the first line in cells and the score.
func (r *rowScores) lay(layout *Layout, row int, gaps []Gap) (top, score float64) {
	// Band b is the lines from start(b) to start(b+1)-1, and gap b follows it.
	start := func(b int) int {
		switch {
		case b == 0:
			return 0
		case b > len(gaps):
			return layout.Rows
		}
		return gaps[b-1].After + 1
	}
	lines := func(b int) int { return start(b+1) - start(b) }
	home := 0
	for start(home+1) <= row {
		home++
	}

	// measure sets a gap, given the top of the band beyond it for a height of 0, and its direction.
	measure := func(gap, band, top, dir int) int {
		given := layout.Gaps[gap].Height * phases
		best, bestScore := int(math.Ceil(given)), math.Inf(-1)
		for h := int(math.Ceil(given / gapRange)); h <= min(int(given*gapRange), len(r.line)); h++ {
			if s := r.band(top+dir*h, lines(band)); s > bestScore {
				if s -= gapCost(float64(h), given); s > bestScore {
					best, bestScore = h, s
				}
			}
		}
		gaps[gap].Height = float64(best) / phases
		score += bestScore
		return top + dir*best
	}
	first := (start(home) - row) * phases
	score = r.band(first, lines(home))
	for b, at := home+1, first; b <= len(gaps); b++ {
		at = measure(b-1, b, at+(lines(b-1)-1)*phases, 1)
	}
	for b := home - 1; b >= 0; b-- {
		first = measure(b, b, first-(lines(b)-1)*phases, -1)
	}
	return float64(first) / phases, score
}

// perOctave is half of a line across a xiangqi board.
const perOctave = 8

// gapCost is what it costs, in half-lines, for a gap not to be as high as
// expected. Without it, the fold along a river would pass for its far bank.
func gapCost(height, expected float64) float64 {
	octaves := math.Log2(height / expected)
	return perOctave * octaves * octaves
}

// gapCost sums the gapCost of l's gaps.
func (l Layout) gapCost(expected Layout) (sum float64) {
	for i, g := range l.Gaps {
		sum += gapCost(g.Height, expected.Gaps[i].Height)
	}
	return sum
}

// samePlace reports whether a and b, of one layout, put the same lines in the
// same places, however they are numbered.
func samePlace(a, b Lattice) bool {
	const within = 0.4 // cells
	plane := a.layout.corners()
	for _, c := range b.layout.corners() {
		p := a.Plane(b.pixel(c))
		if !slices.ContainsFunc(plane[:], func(q r2.Vec) bool { return r2.Norm2(r2.Sub(p, q)) < within*within }) {
			return false
		}
	}
	return true
}
