package grid_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/grid"
)

func ground(size image.Point, level uint8) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{level}), image.Point{}, draw.Src)
	return img
}

// square returns the lattice of a layout whose first lines meet at corner.
func square(t *testing.T, layout grid.Layout, corner r2.Vec, cell float64) grid.Lattice {
	t.Helper()
	w, h := float64(layout.Cols-1), float64(layout.Rows-1)
	if layout.Cells {
		w, h = w+1, h+1
	}
	l, err := grid.NewLattice(layout, [4]r2.Vec(vecs(0, 0, w, 0, w, h, 0, h)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return l.MoveImage(grid.Similarity(cell, 0, corner))
}

// rule draws the lines of a lattice of points.
func rule(img *image.RGBA, l grid.Lattice, level uint8) {
	cols, rows := l.Size()
	for col := range cols {
		paint.Line(img, l.Pixel(l.At(col, 0)), l.Pixel(l.At(col, rows-1)), 1.5, color.Gray{level})
	}
	for row := range rows {
		paint.Line(img, l.Pixel(l.At(0, row)), l.Pixel(l.At(cols-1, row)), 1.5, color.Gray{level})
	}
}

// The last row of cells is cut short, and the card ends a cell above the first.
// Its edge is then a better line than the board's own last one.
func TestFindChequersOnACard(t *testing.T) {
	const cell = 24
	layout := grid.Layout{Cols: 7, Rows: 10, Cells: true}
	img := ground(image.Pt(260, 340), 40)
	draw.Draw(img, image.Rect(30, 48-cell, 222, 292), image.White, image.Point{}, draw.Src)
	for i := 0; i < 70; i += 2 {
		r := image.Rect(0, 0, cell, cell).Add(image.Pt(42+i%7*cell, 48+i/7*cell))
		draw.Draw(img, r.Intersect(image.Rect(0, 0, 260, 280)), image.Black, image.Point{}, draw.Src)
	}
	want := square(t, layout, r2.Vec{X: 41.5, Y: 47.5}, cell)
	if m, err := grid.Find(img, layout, nil); err != nil || worstCorner(m.Lattice, want.Corners()) > 0.1 {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
	rowOff := want.MovePlane(grid.Similarity(1, 0, r2.Vec{Y: -1}))
	if right, wrong := grid.Refine(img, want, nil).Coverage, grid.Refine(img, rowOff, nil).Coverage; right < 0.7 || wrong > right/2 {
		t.Errorf("the right lattice covers %.2f, and one that is a row off %.2f", right, wrong)
	}
}

func TestFindACrowdedGoBoard(t *testing.T) {
	layout := grid.Layout{Cols: 19, Rows: 19}
	want := square(t, layout, r2.Vec{X: 40, Y: 40}, 22)
	img := ground(image.Pt(480, 480), 180)
	rule(img, want, 60)
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 19 * 19 {
		// Walls of stones part the territories, and stop a patch that grows from any one.
		if col, row := i%19, i/19; col > 4 && col < 10 || row > 5 && row < 11 || col > 14 && row > 13 || rng.Float64() < 0.1 {
			paint.Disc(img, want.Pixel(want.At(col, row)), 10.7, [2]color.Gray{{20}, {240}}[rng.IntN(2)])
		}
	}
	if m, err := grid.Find(img, layout, nil); err != nil || worstCorner(m.Lattice, want.Corners()) > 0.1 {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
}

// The joints of a few courses happen to be in line, and the wall runs out of the picture.
func TestFindRefusesBrickwork(t *testing.T) {
	img := ground(image.Pt(360, 274), 90)
	for col := range 12 {
		x := 15 + 30*float64(col)
		paint.Line(img, r2.Vec{X: x}, r2.Vec{X: x, Y: 274}, 2, color.White)
		for row := col % 3; row < 10 && col >= 1 && col < 10; row += 3 {
			y := 2 + 30*float64(row)
			paint.Line(img, r2.Vec{X: x, Y: y}, r2.Vec{X: x + 30, Y: y}, 2, color.White)
		}
	}
	if m, err := grid.Find(img, grid.Layout{Cols: 9, Rows: 9, Cells: true}, nil); !errors.Is(err, grid.ErrNotFound) {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
}

// The lines beyond the river have worn away, so only the pieces show that the board goes on there.
func TestPiecesMakeUpForWornLines(t *testing.T) {
	layout := grid.Layout{Cols: 9, Rows: 10, Gaps: []grid.Gap{{After: 4, Height: 1}}}
	want := square(t, layout, r2.Vec{X: 50, Y: 50}, 28)
	img := ground(image.Pt(330, 350), 200)
	rule(img, square(t, grid.Layout{Cols: 9, Rows: 5}, want.Pixel(want.At(0, 5)), 28), 90)
	for _, row := range []int{0, 1, 3} {
		paint.Line(img, want.Pixel(want.At(3, row)), want.Pixel(want.At(4, row)), 1.5, color.Gray{90})
	}
	paint.Line(img, want.Pixel(want.At(0, 4)), want.Pixel(want.At(8, 4)), 1.5, color.Gray{90})
	var onPoints, astray []grid.Piece
	rng := rand.New(rand.NewPCG(1, 1))
	for i := 0; i < 90; i += 4 {
		onPoints = append(onPoints, grid.Piece{Pixel: want.Pixel(r2.Add(want.At(i%9, i/9), r2.Vec{Y: -0.2}))})
		astray = append(astray, grid.Piece{Pixel: want.Pixel(r2.Vec{X: 8 * rng.Float64(), Y: 9 * rng.Float64()})})
	}
	find := func(pieces []grid.Piece) (grid.Match, error) {
		return grid.Find(img, layout, &grid.FindOptions{Pieces: func(grid.Lattice) []grid.Piece { return pieces }})
	}
	if m, err := find(onPoints); err != nil || worstCorner(m.Lattice, want.Corners()) > 0.1 {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
	for _, pieces := range [][]grid.Piece{nil, astray} {
		if m, err := find(pieces); !errors.Is(err, grid.ErrNotFound) {
			t.Errorf("with %d pieces astray: got %.1f, %v", len(pieces), m.Lattice.Corners(), err)
		}
	}
}

func TestFindASmallBoardInALargePicture(t *testing.T) {
	layout := grid.Layout{Cols: 9, Rows: 9}
	want := square(t, layout, r2.Vec{X: 2750, Y: 2800}, 20)
	img := ground(image.Pt(3000, 3000), 200)
	rule(img, want, 60)
	if m, err := grid.Find(img, layout, nil); err != nil || worstCorner(m.Lattice, want.Corners()) > 0.1 {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
}

// The frame cuts both sides, so only pieces that belong on the middle file say which that is.
func TestPiecesPlaceACutBoard(t *testing.T) {
	layout := grid.Layout{Cols: 9, Rows: 8}
	img := ground(image.Pt(168, 280), 200)
	for _, left := range []float64{-14, -42} {
		want := square(t, layout, r2.Vec{X: left, Y: 40}, 28)
		rule(img, want, 60)
		var pieces []grid.Piece
		for row := range 8 {
			pieces = append(pieces, grid.Piece{Pixel: want.Pixel(want.At(4, row)), Prior: func(col, _ int) float64 {
				if col == 4 {
					return math.Log(9)
				}
				return math.Inf(-1)
			}})
		}
		if m, err := grid.Find(img, layout, nil); !errors.Is(err, grid.ErrNotFound) {
			t.Errorf("without pieces: got %.1f, %v", m.Lattice.Corners(), err)
		}
		m, err := grid.Find(img, layout, &grid.FindOptions{Pieces: func(grid.Lattice) []grid.Piece { return pieces }})
		if err != nil || worstCorner(m.Lattice, want.Corners()) > 0.1 {
			t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
		}
	}
}

// At half size its cells are too small to trace, and the picture is too large for the colour renditions.
func TestFindADenseChequerboardInClutter(t *testing.T) {
	const cell = 14
	layout, corner := grid.Layout{Cols: 25, Rows: 18, Cells: true}, image.Pt(60, 760)
	img := ground(image.Pt(1440, 1080), 90)
	rng := rand.New(rand.NewPCG(1, 1))
	anywhere := func() r2.Vec { return r2.Vec{X: 1440 * rng.Float64(), Y: 1080 * rng.Float64()} }
	for range 25 {
		paint.Line(img, anywhere(), anywhere(), 1+8*rng.Float64(), color.Gray{uint8(rng.IntN(256))})
	}
	draw.Draw(img, image.Rect(-cell, -cell, 26*cell, 19*cell).Add(corner), image.White, image.Point{}, draw.Src)
	for i := 0; i < 25*18; i += 2 {
		draw.Draw(img, image.Rect(0, 0, cell, cell).Add(corner).Add(image.Pt(i%25*cell, i/25*cell)), image.Black, image.Point{}, draw.Src)
	}
	want := square(t, layout, r2.Vec{X: float64(corner.X) - 0.5, Y: float64(corner.Y) - 0.5}, cell)
	if m, err := grid.Find(img, layout, nil); err != nil || worstCorner(m.Lattice, want.Corners()) > 0.1 {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
}
