package grid_test

import (
	"encoding/json"
	"image"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
)

func TestLatticeBendsWithAWrinkledSheet(t *testing.T) {
	const cell = 32
	layout := grid.Layout{Cols: 9, Rows: 9}
	s := scene.Plain(1, scene.Lines, 9, 9, &scene.Options{Cell: cell, Upright: true})
	s.Camera.Lens = 0
	flat := s.Render()
	truth, err := grid.NewLattice(layout, cornersOf(s), nil)
	if err != nil {
		t.Fatal(err)
	}
	toFlat := func(p r2.Vec) r2.Vec {
		return r2.Add(p, r2.Scale(0.12*cell, r2.Vec{X: math.Sin(0.8 * p.Y / cell), Y: math.Sin(0.8 * p.X / cell)}))
	}
	wrinkled := grid.NewMap(flat.Rect.Size(), toFlat, nil).RGBA(nil, flat)
	found, err := grid.Find(wrinkled, layout, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, l := range map[string]grid.Lattice{"Find": found.Lattice, "Refine": grid.Refine(wrinkled, truth, nil).Lattice} {
		for i := range 7 * 7 {
			p := l.At(1+i%7, 1+i/7)
			if off := pixelsApart(toFlat(l.Pixel(p)), truth.Pixel(p)) / cell; off > 0.04 {
				t.Errorf("%s: point %v is %.2f cells off", name, p, off)
			}
		}
	}

	l := found.Lattice
	data, err := json.Marshal(l)
	var read grid.Lattice
	if err != nil || json.Unmarshal(data, &read) != nil {
		t.Fatalf("%s: %v", data, err)
	}
	h := grid.Homography{1.1, 0.2, 3, -0.1, 0.9, 1, 0.001, 0.002, 1}
	for _, p := range vecs(0, 0, 2.3, 4.9, 8, 3.5, -4, 20) {
		for law, miss := range map[string]float64{
			"Plane":     pixelsApart(l.Plane(l.Pixel(p)), p),
			"JSON":      pixelsApart(read.Pixel(p), l.Pixel(p)),
			"MoveImage": pixelsApart(l.MoveImage(h).Pixel(p), h.Apply(l.Pixel(p))),
			"MovePlane": pixelsApart(l.MovePlane(h).Pixel(p), l.Pixel(h.Apply(p))),
			"HalfTurn":  pixelsApart(l.HalfTurn().Pixel(r2.Sub(r2.Vec{X: 8, Y: 8}, p)), l.Pixel(p)),
		} {
			if !(miss < 1e-6) {
				t.Errorf("%s at %v is off by %g", law, p, miss)
			}
		}
	}

	slid := grid.Similarity(1, 0, r2.Vec{X: 40, Y: 25})
	m, err := grid.Follow(l, wrinkled, grid.WarpRGBA(nil, wrinkled, slid, image.Rectangle{Max: wrinkled.Rect.Max}, nil), &grid.FollowOptions{Guesses: []grid.Lattice{l.MoveImage(slid)}})
	if p := l.At(3, 3); err != nil || pixelsApart(m.Lattice.Pixel(p), slid.Apply(l.Pixel(p))) > 1 {
		t.Errorf("the wrinkles did not follow the board: %v", err)
	}

	// Earlier releases go on reading the lattice of a flat board.
	if data, _ := json.Marshal(grid.Refine(flat, l, nil).Lattice); !strings.HasPrefix(string(data), `{"version":1,`) {
		t.Errorf("a flat board is written as %.40s", data)
	}
}

func TestStoredWrinkledLattice(t *testing.T) {
	const stored = `{"version":2,"cols":2,"rows":2,"view":[10,0,0,0,10,0,0,0,1],"lens":0,"sensor":[1,0,0,0,1,0,0,0,1],
		"sheet":{"from_plane":[1,0,0,0,1,0,0,0,1],"cols":2,"shifts":[[0,0],[0.2,0],[0,0],[0.2,-0.1]]}}`
	var l grid.Lattice
	if err := json.Unmarshal([]byte(stored), &l); err != nil || worstCorner(l, [4]r2.Vec(vecs(0, 0, 12, 0, 12, 9, 0, 10))) > 1e-9 {
		t.Errorf("got %v, %v", l.Corners(), err)
	}
	for _, c := range [][3]string{
		{`"cols":2,"shifts"`, `"cols":0,"shifts"`, "do not fill"}, {`,[0.2,-0.1]`, ``, "do not fill"},
		{`[0.2,0]`, `[-1.5,0]`, "folded"}, {`"from_plane":[1`, `"from_plane":[0`, "not finite"},
	} {
		if err := json.Unmarshal([]byte(strings.Replace(stored, c[0], c[1], 1)), &l); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}
