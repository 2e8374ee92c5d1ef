package detect_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

var at = xiangqi.SquareAt

func newScene() *scene.Scene {
	return scene.Random(3, &scene.Options{Cell: 32, MaxTilt: 10, Upright: true})
}

func latticeOf(t *testing.T, s *scene.Scene) grid.Lattice {
	t.Helper()
	corners := s.Corners()
	slices.Reverse(corners[:])
	l, err := grid.NewLattice(grid.Layout{Cols: 9, Rows: 10, Gaps: []grid.Gap{{After: 4, Height: s.Board.River / s.Board.RankPitch}}}, corners, nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// present returns the points of the detections that are likelier pieces than not.
func present(r *detect.Result) (set points.Set) {
	for i := range r.Detections {
		set[r.Detections[i].Square] = r.Detections[i].Presence > 0
	}
	return set
}

func TestAllFindsThePiecesAndNothingElse(t *testing.T) {
	for name, alter := range map[string]func(*scene.Scene){
		"plain":   func(*scene.Scene) {},
		"emblems": func(s *scene.Scene) { s.Board.Studs, s.Board.Emblems = 0.12, 8 },
		"thick pieces, aslant": func(s *scene.Scene) {
			s.Set.Height, s.Camera.Tilt = 0.55, 0.75
			s.Camera.Fit(s.Board.Box(1.2))
		},
	} {
		s := newScene()
		alter(s)
		r := detect.All(latticeOf(t, s), s.Photo())
		if wrong := present(r).Xor(points.Occupied(s.Placement())); !wrong.Empty() || !r.Hidden.Empty() {
			t.Errorf("%s: wrong at %v, and %v are hidden", name, wrong, r.Hidden)
		}
	}
}

func TestAPieceBetweenTwoPointsHasARival(t *testing.T) {
	s := newScene()
	s.At(at(2, 6)).Offset = r2.Vec{X: 0.45}
	r := detect.All(latticeOf(t, s), s.Photo())
	for i := range r.Detections {
		d := &r.Detections[i]
		if between := d.Square == at(2, 6); between != (d.RivalOdds > 0.02) || between && d.Rival != at(3, 6) {
			t.Errorf("%v has the rival %v at odds of %.3f", d.Square, d.Rival, d.RivalOdds)
		}
	}
}

func TestWhatCannotBeSeenIsObscured(t *testing.T) {
	s := newScene()
	s.Reach(scene.Sleeve, at(4, 4))
	photo := s.Render()
	cut := photo.Rect
	cut.Max.Y = int(s.Pixel(at(4, 0)).Y+s.Pixel(at(4, 1)).Y) / 2
	r := detect.All(latticeOf(t, s), photo.SubImage(cut))
	for sq, hidden := range map[xiangqi.Square]bool{at(4, 4): true, at(4, 0): true, at(0, 8): false, at(8, 8): false} {
		if r.Hidden[sq] != hidden || r.Obscured[sq] >= 0.5 != hidden {
			t.Errorf("%v: hidden is %v, and obscured %.2f", sq, r.Hidden[sq], r.Obscured[sq])
		}
	}
}

func TestARankThatTheLatticeMissesLiesBeyond(t *testing.T) {
	s := newScene()
	r := detect.All(latticeOf(t, s).MovePlane(grid.Similarity(1, 0, r2.Vec{Y: 1})), s.Photo())
	if ahead, beside := r.Beyond[at(4, 9)][1], r.Beyond[at(4, 5)][1]; ahead < 0.5 || beside > 0 {
		t.Errorf("%.2f beyond rank 9, and %.2f beyond an inner point", ahead, beside)
	}
}

// Each top is nearer to the next rank than to its own, but for those of the nearest ranks.
func TestAssignAllowsForParallax(t *testing.T) {
	s := newScene()
	s.Set.Height, s.Camera.Tilt, s.Camera.Lean = 0.6, math.Pi/4, 0
	l := latticeOf(t, s)
	var faces []sight.Face
	for i := range s.Pieces {
		faces = append(faces, sight.Face{Centre: l.Plane(s.Label(&s.Pieces[i]).Top), Score: 1})
	}
	var got points.Set
	for _, d := range detect.Assign(l, append(faces, sight.Face{Centre: r2.Vec{X: -3, Y: 4}, Score: 1})) {
		got[d.Square] = true
	}
	if wrong := got.Xor(points.Occupied(s.Placement())); !wrong.Empty() {
		t.Errorf("wrong at %v", wrong)
	}
}

func TestMirrored(t *testing.T) {
	s := newScene()
	l, photo := latticeOf(t, s), s.Photo()
	if detect.Mirrored(l, photo) || !detect.Mirrored(detect.Mirror(l), photo) || detect.Mirrored(l, image.NewGray(photo.Bounds())) {
		t.Error("only the mirrored lattice shows mirrored characters")
	}
}
