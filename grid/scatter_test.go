package grid_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
)

func ExampleFitLattice() {
	wells := []r2.Vec{
		{X: 100, Y: 50}, {X: 130, Y: 52}, {X: 160, Y: 54}, {X: 190, Y: 56},
		{X: 98, Y: 80}, {X: 158, Y: 84}, {X: 188, Y: 86}, // one is missing
		{X: 96, Y: 110}, {X: 126, Y: 112}, {X: 156, Y: 114}, {X: 186, Y: 116},
		{X: 143, Y: 70}, // a speck of dust
	}
	plate, inliers, err := grid.FitLattice(wells, grid.Layout{Cols: 4, Rows: 3}, nil)
	if err != nil {
		panic(err)
	}
	col, row, _ := plate.Nearest(wells[5])
	fmt.Println("well 5 is in column", col, "and row", row)
	fmt.Printf("the missing one is at %.0f\n", plate.Pixel(plate.At(1, 1)))
	fmt.Println("the speck is a well:", inliers[11])
	// Output:
	// well 5 is in column 2 and row 1
	// the missing one is at {128 82}
	// the speck is a well: false
}

// plateOf returns the places of a lattice with noise, less a share of the inner ones.
func plateOf(rng *rand.Rand, l grid.Lattice, missing float64) (points []r2.Vec) {
	cols, rows := l.Size()
	for row := range rows {
		for col := range cols {
			if corner := col%(cols-1) == 0 && row%(rows-1) == 0; corner || rng.Float64() >= missing {
				points = append(points, l.Pixel(r2.Add(l.At(col, row), r2.Vec{X: 0.03 * rng.NormFloat64(), Y: 0.03 * rng.NormFloat64()})))
			}
		}
	}
	return points
}

func TestFitLattice(t *testing.T) {
	layouts := []grid.Layout{
		{Cols: 12, Rows: 8}, {Cols: 24, Rows: 16}, {Cols: 7, Rows: 7, Cells: true},
		{Cols: 5, Rows: 10, Gaps: []grid.Gap{{After: 4, Height: 1.5}}},
	}
	for seed := range uint64(40) {
		rng, layout := rand.New(rand.NewPCG(seed, 1)), layouts[seed%4]
		// Rows are up to three times as far apart as columns, and the far edge is shorter.
		w := 30 * float64(layout.Cols)
		h, inset := 30*float64(layout.Rows)*(1+2*rng.Float64()), 0.1*w*rng.Float64()
		want, err := grid.NewLattice(layout, [4]r2.Vec(vecs(inset, 0, w-inset, 0, w, h, 0, h)), nil)
		if err != nil {
			t.Fatal(err)
		}
		want = want.MoveImage(grid.Similarity(1, 1.4*rng.Float64()-0.7, r2.Vec{X: 1 << 22}))
		points := plateOf(rng, want, 0.3)
		wells := len(points)
		for range wells / 5 {
			stray := r2.Vec{X: float64(layout.Cols+2)*rng.Float64() - 1.5, Y: float64(layout.Rows+2)*rng.Float64() - 1.5}
			points = append(points, want.Pixel(stray))
		}
		points = append(points, r2.Vec{X: math.NaN()}, r2.Vec{Y: math.Inf(1)}, points[0])
		rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })

		got, inliers, err := grid.FitLattice(points, layout, nil)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		count := 0
		for _, in := range inliers {
			if in {
				count++
			}
		}
		if off := worstCorner(got, want.Corners()); off > 0.2 || count < wells || count > wells+wells/10 {
			t.Errorf("seed %d: %.2f cells off, with %d inliers for %d wells", seed, off, count, wells)
		}
	}
}

func TestFitLatticeRefuses(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	plate, err := grid.NewLattice(grid.Layout{Cols: 12, Rows: 8}, [4]r2.Vec(vecs(0, 0, 330, 0, 330, 210, 0, 210)), nil)
	if err != nil {
		t.Fatal(err)
	}
	wells, cloud := plateOf(rng, plate, 0), make([]r2.Vec, 100)
	for i := range cloud {
		cloud[i] = r2.Vec{X: 300 * rng.Float64(), Y: 200 * rng.Float64()}
	}
	for name, points := range map[string][]r2.Vec{"none": nil, "one row": wells[:12], "a row short": wells[12:], "a cloud": cloud, "one spot": make([]r2.Vec, 50)} {
		if l, _, err := grid.FitLattice(points, plate.Layout(), nil); !errors.Is(err, grid.ErrNotFound) {
			t.Errorf("%s: got %.0f, %v", name, l.Corners(), err)
		}
	}
	if _, _, err := grid.FitLattice(wells, grid.Layout{Cols: 6, Rows: 4}, nil); !errors.Is(err, grid.ErrNotFound) {
		t.Errorf("a part of the plate: got %v", err)
	}
	for _, tolerance := range []float64{-1, 0.5, math.NaN()} {
		if _, _, err := grid.FitLattice(wells, plate.Layout(), &grid.FitLatticeOptions{Tolerance: tolerance}); err == nil || errors.Is(err, grid.ErrNotFound) {
			t.Errorf("tolerance %g: got %v", tolerance, err)
		}
	}
}
