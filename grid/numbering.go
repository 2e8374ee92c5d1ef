package grid

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// NumberedLike returns l numbered from whichever corner makes its rows run most nearly
// as those of other do in the image. It keeps the numbers of a symmetrical board stable
// from one picture to the next. Only turns that leave the pattern as it is are tried.
func (l Lattice) NumberedLike(other Lattice) Lattice {
	return heading(l.numberings(), other.rowDirection())
}

// rightward is the direction in which the rows of an upright board run.
var rightward = r2.Vec{X: 1}

// numberings returns l, its half turn and its quarter turns, as far as they leave the pattern as it is.
func (l Lattice) numberings() []Lattice {
	all := []Lattice{l}
	if half := l.HalfTurn(); sameGapLines(half.layout, l.layout) {
		all = append(all, half)
	}
	if l.layout.Cols == l.layout.Rows && len(l.layout.Gaps) == 0 {
		quarter := l.MovePlane(Homography{0, -1, float64(l.layout.Cols - 1), 1, 0, 0, 0, 0, 1})
		all = append(all, quarter, quarter.HalfTurn())
	}
	return all
}

// heading returns the first of the lattices whose rows run most nearly in a direction.
func heading(choices []Lattice, direction r2.Vec) Lattice {
	return slices.MaxFunc(choices, func(a, b Lattice) int {
		return cmp.Compare(r2.Dot(a.rowDirection(), direction), r2.Dot(b.rowDirection(), direction))
	})
}

func (l Lattice) rowDirection() r2.Vec {
	c := l.Corners()
	return r2.Unit(r2.Add(r2.Sub(c[1], c[0]), r2.Sub(c[2], c[3])))
}

func sameGapLines(a, b Layout) bool {
	return slices.EqualFunc(a.Gaps, b.Gaps, func(a, b Gap) bool { return a.After == b.After })
}
