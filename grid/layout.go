package grid

import (
	"fmt"
	"slices"
)

// maxSide bounds a layout, so that a damaged file cannot ask for much memory.
const maxSide = 1000

// A Layout is the pattern of a board: Layout{Cols: 19, Rows: 19} for go, and
// Layout{Cols: 8, Rows: 8, Cells: true} for Western chess.
type Layout struct {
	// Cols and Rows count the places where a piece can stand: from 2 to 1,000
	// points each way, or from 1 to 1,000 cells.
	Cols int `json:"cols"`
	Rows int `json:"rows"`

	// Cells says that pieces stand between the lines, not where they cross.
	Cells bool `json:"cells,omitempty"`

	// Gaps lists the uneven rows, from the top down.
	Gaps []Gap `json:"gaps,omitempty"`
}

// A Gap is a space between two neighbouring horizontal lines that need not be
// one cell high, and that the vertical lines need not cross. The river of a
// xiangqi board is Gap{After: 4, Height: 1} until it has been measured.
type Gap struct {
	After  int     `json:"after"`  // the line above it, counted from 0
	Height float64 `json:"height"` // in cells
}

// lines returns the numbers of vertical and of horizontal lines.
func (l Layout) lines() (nx, ny int) {
	if l.Cells {
		return l.Cols + 1, l.Rows + 1
	}
	return l.Cols, l.Rows
}

// lineX returns the plane coordinate of vertical line i.
func (l Layout) lineX(i int) float64 {
	if l.Cells {
		return float64(i) - 0.5
	}
	return float64(i)
}

// lineY returns the plane coordinate of horizontal line j.
func (l *Layout) lineY(j int) float64 {
	y := float64(j)
	for _, g := range l.Gaps {
		if g.After < j {
			y += g.Height - 1
		}
	}
	if !l.Cells {
		return y
	}
	if len(l.Gaps) > 0 && l.Gaps[0].After == 0 {
		return y - l.Gaps[0].Height/2
	}
	return y - 0.5
}

func (l Layout) clone() Layout {
	l.Gaps = slices.Clone(l.Gaps)
	return l
}

// halfTurned returns the layout as it reads from the opposite corner.
func (l Layout) halfTurned() Layout {
	l = l.clone()
	_, ny := l.lines()
	slices.Reverse(l.Gaps)
	for i := range l.Gaps {
		l.Gaps[i].After = ny - 2 - l.Gaps[i].After
	}
	return l
}

func (l Layout) check() error {
	nx, ny := l.lines()
	if nx < 2 || ny < 2 || l.Cols > maxSide || l.Rows > maxSide {
		return fmt.Errorf("a board of %d×%d is out of range: each side needs 2 points or 1 cell, and may have %d", l.Cols, l.Rows, maxSide)
	}
	last := -1
	for _, g := range l.Gaps {
		if g.After <= last || g.After >= ny-1 {
			return fmt.Errorf("the gap after line %d is out of order or outside the board", g.After)
		}
		if !(g.Height > 0) || !finite(g.Height) {
			return fmt.Errorf("the gap after line %d has height %g, which is not a positive number", g.After, g.Height)
		}
		last = g.After
	}
	return nil
}

// rowAt is the inverse of lineY for a layout of points, linear between lines.
func (l *Layout) rowAt(y float64) float64 {
	for _, g := range l.Gaps {
		top := float64(g.After)
		if y <= top {
			break
		}
		if y < top+g.Height {
			return top + (y-top)/g.Height
		}
		y -= g.Height - 1
	}
	return y
}

// isGap reports whether the space below horizontal line j is a gap.
func (l *Layout) isGap(j int) bool {
	return slices.ContainsFunc(l.Gaps, func(g Gap) bool { return g.After == j })
}

// points returns the layout of the crossings of l's lines.
func (l Layout) points() Layout {
	nx, ny := l.lines()
	return Layout{Cols: nx, Rows: ny, Gaps: l.Gaps}
}
