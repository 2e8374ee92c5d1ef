package grid

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A sheet is the wrinkles of a board that is not flat: how far each place appears from where
// a flat board would have it. It is immutable, and has coordinates of its own so that
// it stays exact when a lattice is renumbered. Its fields are those of the stored format.
type sheet struct {
	FromPlane Homography   `json:"from_plane"`
	Cols      int          `json:"cols"`
	Shifts    [][2]float64 `json:"shifts"` // at the whole-numbered nodes, row by row; bilinear between, constant beyond

	toPlane Homography
}

// steepestWrinkle bounds the difference between the shifts of neighbouring nodes. Under
// 0.5 the sheet cannot fold, and the iteration that undoes it converges.
const steepestWrinkle = 0.4

// shift returns the displacement at a place in the sheet's own coordinates.
func (s *sheet) shift(p r2.Vec) r2.Vec {
	rows := len(s.Shifts) / s.Cols
	if math.IsNaN(p.X + p.Y) {
		return r2.Vec{}
	}
	x, y := clamp(p.X, 0, float64(s.Cols-1)), clamp(p.Y, 0, float64(rows-1))
	col, row := min(int(x), s.Cols-2), min(int(y), rows-2)
	above, below, fx, fy := s.Shifts[row*s.Cols+col:], s.Shifts[(row+1)*s.Cols+col:], x-float64(col), y-float64(row)
	mix := func(i int) float64 {
		top, bottom := above[0][i]+(above[1][i]-above[0][i])*fx, below[0][i]+(below[1][i]-below[0][i])*fx
		return top + (bottom-top)*fy
	}
	return r2.Vec{X: mix(0), Y: mix(1)}
}

// wrinkle returns the point of a flat board that appears where plane does on the sheet.
func (s *sheet) wrinkle(plane r2.Vec) r2.Vec {
	p := s.FromPlane.Apply(plane)
	return s.toPlane.Apply(r2.Add(p, s.shift(p)))
}

// smooth is the inverse of wrinkle.
func (s *sheet) smooth(flat r2.Vec) r2.Vec {
	const mostSteps, settled = 100, 1e-10
	target := s.FromPlane.Apply(flat)
	p := target
	for range mostSteps {
		last := p
		if p = r2.Sub(target, s.shift(p)); !(r2.Norm2(r2.Sub(p, last)) > settled*settled) {
			break
		}
	}
	return s.toPlane.Apply(p)
}

// moved returns the sheet, which may be nil, for a plane whose point p is h.Apply(p) of the old one.
func (s *sheet) moved(h Homography) *sheet {
	if s == nil {
		return nil
	}
	from := h.Then(s.FromPlane)
	return &sheet{from, s.Cols, s.Shifts, from.Inverse()}
}

func (s *sheet) check() error {
	if s.Cols < 2 || len(s.Shifts) < 2*s.Cols || len(s.Shifts)%s.Cols != 0 {
		return errors.New("the sheet's shifts do not fill its rows")
	}
	for i, d := range s.Shifts {
		// The neighbours to the left and above, or the node itself where it has none.
		for _, j := range [2]int{i - min(i%s.Cols, 1), i - min(i/s.Cols, 1)*s.Cols} {
			if e := s.Shifts[j]; !(math.Hypot(d[0]-e[0], d[1]-e[1]) <= steepestWrinkle) {
				return errors.New("the sheet is folded over")
			}
		}
	}
	return nil
}

const (
	// A mark pulls the nodes around it by a biweight that reaches sheetReach cells, which
	// takes in about a dozen marks each way. sheetPrior is the weight of no shift at all.
	sheetReach = 2
	sheetPrior = 0.7

	// A sheet is kept if it brings the median miss down to this share. Fitted to
	// mere noise, it leaves about 0.8.
	sheetGain = 0.6

	fewestSheetLines = 6 // each way; with fewer, a sheet would fit anything
)

// sheetTolerances narrow, in cells, as a sheet is fitted.
var sheetTolerances = []float64{widestMiss, 0.3, 0.2, growTolerance, growTolerance}

// fitSheet returns the flat lattice of points l with the wrinkles that the marks show, if they show
// any, and the median miss that is left, in pixels. Each round smooths the misses over the board
// and adds them to the sheet, which is how it follows a wrinkle beyond the tolerance.
func (a adjustment) fitSheet(l Lattice, residual float64) (Lattice, float64) {
	rough := a.roughness(&l)
	if rough < flatEnough || min(l.layout.Cols, l.layout.Rows) < fewestSheetLines {
		return l, residual
	}
	last, origin := l.layout.corners()[2], r2.Vec{X: 1, Y: 1}
	cols, rows := int(last.X)+3, int(math.Ceil(last.Y))+3
	s := &sheet{translation(origin), cols, make([][2]float64, cols*rows), translation(r2.Scale(-1, origin))}
	flat := a.survey.project(&l, a.polarity)
	marks := append([]planeMark(nil), flat...)
	for _, tolerance := range sheetTolerances {
		t, i := countHits(marks, &l.layout, r2.Vec{}, a.span, tolerance), -1
		sums, weights := make([][2]float64, len(s.Shifts)), make([][2]float64, len(s.Shifts))
		for st := range a.span.all {
			i++
			h, axis := t.hits[i], 1
			if h.score == 0 || st.vertical && l.layout.isGap(st.half>>1) {
				continue
			}
			if st.vertical {
				axis = 0
			}
			weight, at := float64(h.score), r2.Add(marks[h.mark].plane, origin)
			if a.span.isBorder(st) {
				weight *= 1 - flatDoubt
			}
			for y := max(int(at.Y)-sheetReach+1, 0); y <= min(int(at.Y)+sheetReach, rows-1); y++ {
				for x := max(int(at.X)-sheetReach+1, 0); x <= min(int(at.X)+sheetReach, cols-1); x++ {
					w := weight * biweight(math.Hypot(float64(x)-at.X, float64(y)-at.Y)/sheetReach)
					sums[y*cols+x][axis] += w * float64(h.miss)
					weights[y*cols+x][axis] += w
				}
			}
		}
		for i := range s.Shifts {
			for axis := range 2 {
				s.Shifts[i][axis] += sums[i][axis] / (weights[i][axis] + sheetPrior)
			}
		}
		if s.check() != nil {
			return l, residual
		}
		for i := range marks {
			marks[i].plane = s.smooth(flat[i].plane)
		}
	}
	left := a.innerMiss(countHits(marks, &l.layout, r2.Vec{}, a.span, widestMiss))
	if left > sheetGain*rough {
		return l, residual
	}
	l.sheet = s
	return l, left * l.CellSize()
}
