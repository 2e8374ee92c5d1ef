package grid_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
)

// trueLattice returns the lattice of a scene of xiangqi.
func trueLattice(s *scene.Scene) grid.Lattice {
	c := s.Corners()
	layout := grid.Layout{Cols: 9, Rows: 10, Gaps: []grid.Gap{{After: 4, Height: s.Board.River / s.Board.RankPitch}}}
	l, err := grid.NewLattice(layout, [4]r2.Vec{c[3], c[2], c[1], c[0]}, nil)
	if err != nil {
		panic(err)
	}
	return l
}

// cellsApart returns the greatest distance between like corners of two lattices.
func cellsApart(a, b grid.Lattice) (cells float64) {
	for i, c := range a.Corners() {
		cells = max(cells, r2.Norm(r2.Sub(c, b.Corners()[i]))/a.CellSize())
	}
	return cells
}

func TestFollow(t *testing.T) {
	for name, alter := range map[string]func(*scene.Scene){
		"nudged":     func(s *scene.Scene) { s.Bump(0.1) },
		"one cell":   func(s *scene.Scene) { s.Camera.Target.X++ },
		"far, relit": func(s *scene.Scene) { s.Bump(1.8); s.Relight() },
		"turned":     func(s *scene.Scene) { s.Camera.Roll += 15 * math.Pi / 180 },
		"hand":       func(s *scene.Scene) { s.Bump(0.7); s.Reach(scene.Hand, 40) },
		"other size": func(s *scene.Scene) { s.Camera.Size = image.Pt(480, 360); s.Camera.Focal *= 0.75; s.Bump(0.5) },
	} {
		for seed := range uint64(2) {
			s := scene.Random(seed, nil)
			l, before := trueLattice(s), s.Render()
			s.Play("h2e2")
			alter(s)
			m, err := grid.Follow(l, before, s.Render(), nil)
			if err != nil {
				t.Errorf("%s, seed %d: %v", name, seed, err)
			} else if off := cellsApart(m.Lattice, trueLattice(s)); off > 0.1 {
				t.Errorf("%s, seed %d: %.2f cells off", name, seed, off)
			}
		}
	}
}

func TestFollowFarFromTheOrigin(t *testing.T) {
	const far = 1 << 22
	away := grid.Similarity(1, 0, r2.Vec{X: far, Y: -far})
	s := scene.Random(1, &scene.Options{Cell: 24})
	l, before := trueLattice(s).MoveImage(away), s.Render()
	s.Bump(1.2)
	after := s.Render()
	before.Rect, after.Rect = before.Rect.Add(image.Pt(far, -far)), after.Rect.Add(image.Pt(far, -far))
	m, err := grid.Follow(l, before, after, nil)
	if err != nil || cellsApart(m.Lattice, trueLattice(s).MoveImage(away)) > 0.1 {
		t.Errorf("got %.1f, %v", m.Lattice.Corners(), err)
	}
}

func TestFollowKeepsASteadyBoard(t *testing.T) {
	s := scene.Random(3, nil)
	l, before := trueLattice(s), s.Render()
	s.Play("b0c2")
	if m, err := grid.Follow(l, before, s.Render(), nil); err != nil || m.Lattice.Corners() != l.Corners() {
		t.Errorf("the board drifted from %v to %v (%v)", l.Corners(), m.Lattice.Corners(), err)
	}
}

func TestFollowLosesAnAbsentBoard(t *testing.T) {
	s := scene.Random(4, nil)
	l, before := trueLattice(s), s.Render()
	s.Board.Pattern, s.Pieces = scene.NoBoard, nil
	for _, after := range []image.Image{s.Render(), image.NewGray(before.Rect), image.NewGray(image.Rect(0, 0, 1, 1)), &image.Gray{}} {
		if _, err := grid.Follow(l, before, after, nil); !errors.Is(err, grid.ErrLost) {
			t.Errorf("%v: got %v, want ErrLost", after.Bounds(), err)
		}
	}
}

func ExampleFollow() {
	s := scene.Random(1, nil) // a rendered board stands in for two photos
	board, before := trueLattice(s), s.Render()
	s.Camera.Target.X += 2
	after := s.Render()

	motion, err := grid.Follow(board, before, after, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	middle := board.At(4, 4)
	fmt.Printf("the board moved by %.0f cells\n", r2.Norm(r2.Sub(board.Plane(motion.Lattice.Pixel(middle)), middle)))
	// Output: the board moved by 2 cells
}

// On a nearly empty board most tiles match just as well one cell further on.
func TestFollowAnEmptyBoardByOneCell(t *testing.T) {
	for seed := range uint64(4) {
		s := scene.Random(seed, &scene.Options{Cell: 28})
		s.Pieces, s.Board.Marks, s.Board.RiverText = nil, false, ""
		s.Camera.Focal *= 0.85
		l, before := trueLattice(s), s.Render()
		s.Camera.Target.X++
		m, err := grid.Follow(l, before, s.Render(), nil)
		if err != nil || cellsApart(m.Lattice, trueLattice(s)) > 0.1 {
			t.Errorf("seed %d: corners %v, agreement %.2f, %v; want %v", seed, m.Lattice.Corners(), m.Agreement, err, trueLattice(s).Corners())
		}
	}
}
