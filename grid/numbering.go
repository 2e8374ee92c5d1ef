package grid

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// NumberedLike returns l numbered from whichever corner makes its rows run most nearly
// as those of other do in the image. It keeps the numbers of a symmetrical board stable
// from one picture to the next. Only turns that leave the pattern as it is are tried.
func (l Lattice) NumberedLike(other Lattice) Lattice {
	heading := func(l Lattice) r2.Vec {
		c := l.Corners()
		return r2.Unit(r2.Add(r2.Sub(c[1], c[0]), r2.Sub(c[2], c[3])))
	}
	choices := []Lattice{l}
	if half := l.HalfTurn(); sameGapLines(half.layout, l.layout) {
		choices = append(choices, half)
	}
	if l.layout.Cols == l.layout.Rows && len(l.layout.Gaps) == 0 {
		quarter := l.MovePlane(Homography{0, -1, float64(l.layout.Cols - 1), 1, 0, 0, 0, 0, 1})
		choices = append(choices, quarter, quarter.HalfTurn())
	}
	best, want := l, heading(other)
	for _, c := range choices {
		if r2.Dot(heading(c), want) > r2.Dot(heading(best), want) {
			best = c
		}
	}
	return best
}

func sameGapLines(a, b Layout) bool {
	return slices.EqualFunc(a.Gaps, b.Gaps, func(a, b Gap) bool { return a.After == b.After })
}
