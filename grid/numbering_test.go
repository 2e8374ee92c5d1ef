package grid_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
)

func TestNumberedLike(t *testing.T) {
	corners := [4]r2.Vec{{X: -50, Y: -50}, {X: 50, Y: -50}, {X: 50, Y: 50}, {X: -50, Y: 50}}
	for _, c := range []struct {
		layout     grid.Layout
		turn, want float64 // degrees
	}{
		{grid.Layout{Cols: 3, Rows: 3, Cells: true}, 100, 10},
		{grid.Layout{Cols: 3, Rows: 3, Cells: true}, 250, -20},
		{grid.Layout{Cols: 5, Rows: 5}, 170, -10},
		{grid.Layout{Cols: 4, Rows: 5}, 100, -80},
		{grid.Layout{Cols: 4, Rows: 4, Gaps: []grid.Gap{{After: 1, Height: 2}}}, 100, -80},
		{grid.Layout{Cols: 4, Rows: 4, Gaps: []grid.Gap{{After: 0, Height: 2}}}, 170, 170},
	} {
		l, err := grid.NewLattice(c.layout, corners, nil)
		if err != nil {
			t.Fatal(err)
		}
		turned := func(degrees float64) grid.Lattice {
			return l.MoveImage(grid.Similarity(1, degrees*math.Pi/180, r2.Vec{}))
		}
		got, want := turned(c.turn).NumberedLike(l).Corners(), turned(c.want).Corners()
		for i := range got {
			if r2.Norm(r2.Sub(got[i], want[i])) > 1e-6 {
				t.Errorf("%+v: corner %d is at %.0f, want %.0f", c, i, got[i], want[i])
			}
		}
	}
}
