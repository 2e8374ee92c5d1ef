package grid_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/grid"
)

func ExampleNewLattice() {
	corners := [4]r2.Vec{{X: 100, Y: 100}, {X: 400, Y: 100}, {X: 400, Y: 400}, {X: 100, Y: 400}}
	l, err := grid.NewLattice(grid.Layout{Cols: 3, Rows: 3, Cells: true}, corners, nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f\n", l.Pixel(l.At(2, 0)))
	fmt.Println(l.Nearest(r2.Vec{X: 120, Y: 290}))
	// Output:
	// {350 150}
	// 0 1 true
}

// drawLattice draws a lattice of any kind, and the corners that it was made from.
func drawLattice(t *rapid.T) (grid.Lattice, [4]r2.Vec) {
	layout := grid.Layout{Cols: rapid.IntRange(2, 19).Draw(t, "cols"), Rows: rapid.IntRange(2, 19).Draw(t, "rows"), Cells: rapid.Bool().Draw(t, "cells")}
	for after := range layout.Rows - 1 {
		if rapid.IntRange(0, 4).Draw(t, "gap") == 0 {
			layout.Gaps = append(layout.Gaps, grid.Gap{After: after, Height: rapid.Float64Range(0.5, 2).Draw(t, "height")})
		}
	}
	view := drawView(t)
	corners := [4]r2.Vec(vecs(0, 0, 20, 0, 20, 20, 0, 20))
	for i := range corners {
		corners[i] = view.Apply(corners[i])
	}
	lens := grid.Lens{Center: view.Apply(drawPoint(t)), Radius: 2 * pixelsApart(corners[0], corners[2]), K: rapid.Float64Range(-0.3, 0.3).Draw(t, "k")}
	l, err := grid.NewLattice(layout, corners, &grid.LatticeOptions{Lens: lens})
	if err != nil {
		t.Fatal(err)
	}
	return l, corners
}

func TestLatticeLaws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, corners := drawLattice(t)
		same := func(law string, got, want r2.Vec) {
			if !(pixelsApart(got, want) < 1e-5) {
				t.Fatalf("%s: got %v, want %v", law, got, want)
			}
		}
		for i, c := range l.Corners() {
			same("corners", c, corners[i])
		}
		same("origin", l.At(0, 0), r2.Vec{})

		cols, rows := l.Size()
		col, row := rapid.IntRange(0, cols-1).Draw(t, "col"), rapid.IntRange(0, rows-1).Draw(t, "row")
		p := r2.Add(l.At(col, row), r2.Vec{X: rapid.Float64Range(-0.49, 0.49).Draw(t, "dx"), Y: rapid.Float64Range(-0.24, 0.24).Draw(t, "dy")})
		same("there and back", l.Plane(l.Pixel(p)), p)
		if c, r, ok := l.Nearest(l.Pixel(p)); c != col || r != row || !ok {
			t.Fatalf("nearest is %d, %d, %v", c, r, ok)
		}
		if c, r, ok := l.Nearest(l.Pixel(r2.Vec{X: -0.55, Y: p.Y})); c != 0 || r != row || ok {
			t.Fatalf("beside the board, nearest is %d, %d, %v", c, r, ok)
		}

		h := grid.Similarity(0.9, 0.1, r2.Vec{X: 0.3, Y: -0.2})
		same("MoveImage", l.MoveImage(h).Pixel(p), h.Apply(l.Pixel(p)))
		same("MovePlane", l.MovePlane(h).Pixel(p), l.Pixel(h.Apply(p)))
		turned := l.HalfTurn()
		same("HalfTurn", turned.Pixel(turned.At(cols-1-col, rows-1-row)), l.Pixel(l.At(col, row)))
		if l.Mirrored() || !l.MoveImage(grid.Homography{-1, 0, 0, 0, 1, 0, 0, 0, 1}).Mirrored() {
			t.Fatal("Mirrored is wrong")
		}

		var read grid.Lattice
		if data, err := json.Marshal(l); err != nil {
			t.Fatal(err)
		} else if err := json.Unmarshal(data, &read); err != nil {
			t.Fatal(err)
		}
		same("JSON", read.Pixel(read.At(col, row)), l.Pixel(l.At(col, row)))
	})
}

func TestLatticeOwnsItsGaps(t *testing.T) {
	layout := grid.Layout{Cols: 2, Rows: 3, Gaps: []grid.Gap{{After: 0, Height: 2}}}
	l, err := grid.NewLattice(layout, [4]r2.Vec(vecs(0, 0, 9, 0, 9, 9, 0, 9)), nil)
	if err != nil {
		t.Fatal(err)
	}
	layout.Gaps[0].Height, l.Layout().Gaps[0].Height = 5, 6
	if y := l.At(0, 2).Y; y != 3 {
		t.Errorf("the last row is at %g, want 3", y)
	}
}

func TestNewLatticeRefuses(t *testing.T) {
	plain, square := grid.Layout{Cols: 9, Rows: 10}, vecs(0, 0, 9, 0, 9, 9, 0, 9)
	for _, c := range []struct {
		reason  string
		layout  grid.Layout
		corners []r2.Vec
		lens    grid.Lens
	}{
		{reason: "cross", layout: plain, corners: vecs(0, 0, 9, 0, 0, 9, 9, 9)},
		{reason: "in a line", layout: plain, corners: vecs(0, 0, 9, 0, 18, 0, 0, 9)},
		{reason: "inside", layout: plain, corners: vecs(0, 0, 9, 0, 2, 2, 0, 9)},
		{reason: "coincide", layout: plain, corners: vecs(0, 0, 9, 0, 0, 0, 0, 9)},
		{reason: "not finite", layout: plain, corners: vecs(0, 0, 9, 0, 9, math.Inf(1), 0, 9)},
		{reason: "out of range", layout: grid.Layout{Cols: 1, Rows: 5}, corners: square},
		{reason: "out of range", layout: grid.Layout{Cols: 5, Rows: 1 << 30}, corners: square},
		{reason: "outside the board", layout: grid.Layout{Cols: 3, Rows: 3, Gaps: []grid.Gap{{After: 2, Height: 1}}}, corners: square},
		{reason: "positive number", layout: grid.Layout{Cols: 3, Rows: 3, Gaps: []grid.Gap{{After: 1}}}, corners: square},
		{reason: "positive radius", layout: plain, corners: square, lens: grid.Lens{K: 0.1}},
		{reason: "folds", layout: plain, corners: square, lens: grid.Lens{K: -0.1, Radius: 1}},
	} {
		_, err := grid.NewLattice(c.layout, [4]r2.Vec(c.corners), &grid.LatticeOptions{Lens: c.lens})
		if err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("got %v, want %q", err, c.reason)
		}
	}
}

func TestLatticeRefusesBadJSON(t *testing.T) {
	for text, reason := range map[string]string{
		`{"version":3}`:                   "version 3",
		`{"version":1,"cols":-1}`:         "out of range",
		`{"version":1,"cols":9,"rows":9}`: "not finite",
		`[]`:                              "lattice",
	} {
		var l grid.Lattice
		if err := json.Unmarshal([]byte(text), &l); err == nil || !strings.Contains(err.Error(), reason) || !l.IsZero() {
			t.Errorf("%s: got %v, want %q", text, err, reason)
		}
	}
}
