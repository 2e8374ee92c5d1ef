package grid_test

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
)

var noughts = grid.Layout{Cols: 3, Rows: 3, Cells: true}

// ruled returns a white picture with a black 3×3 board of 40-pixel cells at each corner given.
func ruled(bounds image.Rectangle, corners ...image.Point) *image.Gray {
	img := image.NewGray(bounds)
	draw.Draw(img, bounds, image.White, image.Point{}, draw.Src)
	for _, c := range corners {
		for i := 0; i <= 120; i += 40 {
			draw.Draw(img, image.Rect(i-1, -1, i+2, 122).Add(c), image.Black, image.Point{}, draw.Src)
			draw.Draw(img, image.Rect(-1, i-1, 122, i+2).Add(c), image.Black, image.Point{}, draw.Src)
		}
	}
	return img
}

func ExampleFind() {
	img := ruled(image.Rect(0, 0, 320, 240), image.Pt(100, 60))
	match, err := grid.Find(img, grid.Layout{Cols: 3, Rows: 3, Cells: true}, nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f\n", match.Lattice.Corners())

	_, err = grid.Find(img, grid.Layout{Cols: 8, Rows: 8, Cells: true}, nil)
	fmt.Println(err)
	// Output:
	// [{100 60} {220 60} {220 180} {100 180}]
	// no board found
}

func ExampleRefine() {
	img := ruled(image.Rect(0, 0, 320, 240), image.Pt(100, 60))
	clicked := [4]r2.Vec{{X: 104, Y: 55}, {X: 217, Y: 63}, {X: 225, Y: 184}, {X: 98, Y: 176}}
	rough, err := grid.NewLattice(grid.Layout{Cols: 3, Rows: 3, Cells: true}, clicked, nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f\n", grid.Refine(img, rough, nil).Lattice.Corners())
	// Output:
	// [{100 60} {220 60} {220 180} {100 180}]
}

// cornersOf returns a scene's corners in the order of a lattice's.
func cornersOf(s *scene.Scene) [4]r2.Vec {
	c := s.Corners()
	return [4]r2.Vec{c[3], c[2], c[1], c[0]}
}

// worstCorner returns how many cells the farthest corner of l is from its place in want.
func worstCorner(l grid.Lattice, want [4]r2.Vec) (cells float64) {
	for i, c := range l.Corners() {
		cells = max(cells, pixelsApart(c, want[i])/l.CellSize())
	}
	return cells
}

func TestFindOtherGames(t *testing.T) {
	for _, c := range []struct {
		name    string
		pattern scene.Pattern
		layout  grid.Layout
	}{
		{"tic-tac-toe", scene.Cells, noughts},
		{"go", scene.Lines, grid.Layout{Cols: 13, Rows: 13}},
		{"chess", scene.Chequers, grid.Layout{Cols: 8, Rows: 8, Cells: true}},
		{"oblong", scene.Cells, grid.Layout{Cols: 7, Rows: 4, Cells: true}},
	} {
		for seed, degrees := range []float64{-40, 5, 40} {
			s := scene.Plain(uint64(seed), c.pattern, c.layout.Cols, c.layout.Rows, &scene.Options{MaxTilt: -1, Size: image.Pt(440, 440)})
			s.Camera.Roll = degrees * math.Pi / 180
			s.Camera.Fit(s.Board.Box(1))
			s.Put(image.Pt(1, 1), scene.DarkCounter)
			s.Put(image.Pt(2, 0), scene.LightCounter)
			m, err := grid.Find(s.Photo(), c.layout, nil)
			if err != nil {
				t.Errorf("%s at %g°: %v", c.name, degrees, err)
			} else if off := worstCorner(m.Lattice, cornersOf(s)); off > 0.05 {
				t.Errorf("%s at %g°: %.2f cells off, or not numbered upright", c.name, degrees, off)
			}
		}
	}
}

func TestFindRefusesOtherSizes(t *testing.T) {
	img := scene.Plain(1, scene.Lines, 6, 6, &scene.Options{Cell: 22}).Photo()
	for _, layout := range []grid.Layout{noughts, {Cols: 6, Rows: 5}, {Cols: 11, Rows: 6}, {Cols: 7, Rows: 7}} {
		if m, err := grid.Find(img, layout, nil); !errors.Is(err, grid.ErrNotFound) {
			t.Errorf("%v: got %v, %v", layout, m.Lattice.Corners(), err)
		}
	}
}

func TestFindSeveral(t *testing.T) {
	// The picture is wider than a tile, and its origin is not zero.
	places := []image.Point{{-260, 90}, {280, 130}, {800, 70}}
	img := ruled(image.Rect(-300, 50, 1000, 280), places...)
	if all, err := grid.FindAll(img, noughts, nil); err != nil || len(all) != len(places) {
		t.Errorf("found %d boards, %v", len(all), err)
	}
	for _, p := range places {
		corner := r2.Vec{X: float64(p.X), Y: float64(p.Y)}
		for _, offset := range vecs(60, 60, -30, -15) {
			near := r2.Add(corner, offset)
			m, err := grid.Find(img, noughts, &grid.FindOptions{Near: &near})
			if err != nil || pixelsApart(m.Lattice.Corners()[0], corner) > 0.2 {
				t.Errorf("near %v: got %v, %v", near, m.Lattice.Corners(), err)
			}
		}
	}
}

func TestFindLinesAsBrightAsTheBoard(t *testing.T) {
	lines := ruled(image.Rect(0, 0, 200, 200), image.Pt(40, 40))
	img := image.NewRGBA(lines.Rect)
	for i, v := range lines.Pix {
		copy(img.Pix[4*i:], [2][]byte{{220, 45, 45, 255}, {40, 134, 60, 255}}[v/255])
	}
	m, err := grid.Find(img, noughts, nil)
	if err != nil || worstCorner(m.Lattice, [4]r2.Vec(vecs(40, 40, 160, 40, 160, 160, 40, 160))) > 0.01 {
		t.Fatalf("got %v, %v", m.Lattice.Corners(), err)
	}
	if grid.Refine(img, m.Lattice, nil).Coverage < 0.9 {
		t.Error("Refine does not see the lines")
	}
}

func TestNothingToFindOrRefine(t *testing.T) {
	l, err := grid.NewLattice(noughts, [4]r2.Vec(vecs(10, 10, 130, 14, 125, 135, 12, 128)), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, img := range []image.Image{
		&image.RGBA{}, image.NewYCbCr(image.Rect(0, 0, 1, 1), image.YCbCrSubsampleRatio420),
		ruled(image.Rect(0, 0, 3000, 2)), ruled(image.Rect(0, 0, 150, 150)), ruled(image.Rect(500, 500, 550, 550)),
		grayNoise(image.Rect(0, 0, 150, 150), 1),
	} {
		if _, err := grid.Find(img, noughts, nil); !errors.Is(err, grid.ErrNotFound) {
			t.Errorf("%v: Find gave %v", img.Bounds(), err)
		}
		for _, scale := range []float64{1e-6, 1, 1e12} {
			given := l.MoveImage(grid.Similarity(scale, 0, r2.Vec{}))
			if m := grid.Refine(img, given, nil); m.Coverage != 0 || m.Lattice.Corners() != given.Corners() {
				t.Errorf("%v: Refine moved the lattice to %v", img.Bounds(), m.Lattice.Corners())
			}
		}
	}
}

func TestFindRefusesBadOptions(t *testing.T) {
	img := ruled(image.Rect(0, 0, 200, 200), image.Pt(40, 40))
	for _, opts := range []grid.FindOptions{
		{Near: &r2.Vec{X: math.NaN()}},
		{Diagonals: []grid.Diagonal{{To: image.Pt(4, 4)}}},
		{Diagonals: []grid.Diagonal{{}}},
	} {
		if _, err := grid.Find(img, noughts, &opts); err == nil || errors.Is(err, grid.ErrNotFound) {
			t.Errorf("%v: got %v", opts, err)
		}
	}
}
