package vision_test

import (
	"errors"
	"image"
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A fisheye is a camera close over a board, with an equidistant lens whose centre is off the picture's middle.
type fisheye struct {
	*scene.Scene
	lens *grid.Map
	size vision.Size
}

func newFisheye(seed uint64) fisheye {
	s := scene.Random(seed, &scene.Options{Size: image.Pt(1000, 800), MaxTilt: 20})
	s.Camera.Distance, s.Camera.Lens = float64(8+seed%4), 0
	s.Camera.Fit(s.Board.Box(1.6))
	k, centre, mm := s.Camera.Intrinsics(), r2.Vec{X: 400 + 25*math.Cos(float64(seed)), Y: 320 + 20*math.Sin(float64(seed))}, s.Board.Millimetres
	lens := grid.NewMap(image.Pt(800, 640), func(p r2.Vec) r2.Vec {
		angle := r2.Norm(r2.Sub(p, centre)) / k[0]
		return r2.Add(r2.Vec{X: k[2], Y: k[3]}, r2.Scale(math.Tan(min(angle, 1.4))/angle, r2.Sub(p, centre)))
	}, nil)
	return fisheye{s, lens, vision.Size{File: mm, Rank: mm * s.Board.RankPitch, River: mm * s.Board.River, PieceHeight: mm * s.Set.Height}}
}

func (f fisheye) photo() image.Image { return f.lens.RGBA(nil, f.Render()) }

func TestRigMeasuresThroughAWideLens(t *testing.T) {
	seeds := uint64(1)
	if os.Getenv("CRESCENT_LONG") != "" {
		seeds = 12
	}
	var pieces, near, sum float64
	for seed := range seeds {
		f := newFisheye(seed)
		size := f.size
		if seed%2 == 1 {
			size.River = 0
		}
		made, err := vision.Calibrate(f.photo(), &vision.CalibrateOptions{Size: size, Tray: vision.NewTray(r3.Vec{X: -60, Z: 1})})
		path := filepath.Join(t.TempDir(), "wide.rig")
		if err != nil || made.Save(path) != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		rig, err := vision.LoadRig(path)
		if err != nil || rig.Distortion != made.Distortion || rig.Residual != made.Residual || rig.Tray.At(0) != made.Tray.At(0) {
			t.Fatalf("seed %d: loaded %+v, %v", seed, rig, err)
		}

		f.Play("h2e2", "h9g7", "a0a1", "i9i8")
		f.Camera.Target = r2.Add(f.Camera.Target, r2.Vec{X: 0.4, Y: -0.3}) // the board slides under the lens
		photo := f.photo()
		board, err := rig.Locate(photo, nil)
		reading, err2 := vision.Read(board, photo, &vision.ReadOptions{Set: rig.Set})
		measured, err3 := rig.Measure(board, photo, reading, nil)
		if err := errors.Join(err, err2, err3); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		pieces += float64(len(f.Pieces))
		before, worst := sum, 0.0
		for _, m := range measured {
			if p := f.At(m.Square); p != nil {
				miss := r2.Norm(r2.Sub(m.Center, f.Millimetres(f.Label(p).Centre)))
				if sum, worst = sum+miss, max(worst, miss); miss < 1 {
					near++
				}
			}
		}
		t.Logf("seed %d: %d pieces miss by %.2f mm, at worst %.2f; residual %.2f", seed, len(measured), (sum-before)/32, worst, rig.Residual)
	}
	if near < 0.95*pieces || sum > 0.4*pieces {
		t.Errorf("%.0f of %.0f pieces are within 1 mm, and they miss by %.2f on average", near, pieces, sum/pieces)
	}
}

func TestCalibrateRefusesAPoorFit(t *testing.T) {
	f := newFisheye(0)
	photo := f.photo()
	k := &grid.Intrinsics{Fx: f.Camera.Focal, Fy: f.Camera.Focal, Cx: 425, Cy: 320}
	rig, err := vision.Calibrate(photo, &vision.CalibrateOptions{Size: f.size, Intrinsics: k, Distortion: &grid.Distortion{K1: -0.32, K2: 0.12}})
	if err != nil || !(rig.Residual > 0 && rig.Residual < 0.3) {
		t.Fatalf("the right lens gives %+v, %v", rig, err)
	}
	wrongRiver := f.size
	wrongRiver.River *= 1.4
	for name, c := range map[string]struct {
		vision.CalibrateOptions
		want error
	}{
		"another lens":  {vision.CalibrateOptions{Size: f.size, Intrinsics: k, Distortion: &grid.Distortion{K1: 0.3}}, vision.ErrPoorFit},
		"another river": {vision.CalibrateOptions{Size: wrongRiver}, vision.ErrPoorFit},
		"a lens alone":  {vision.CalibrateOptions{Size: f.size, Distortion: &grid.Distortion{K1: -0.3}}, grid.ErrIntrinsics},
	} {
		c.Board = rig.Board
		if _, err := vision.Calibrate(photo, &c.CalibrateOptions); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCheckTray(t *testing.T) {
	rig := vision.Rig{Size: vision.Size{File: 40}, Arm: vision.Arm{Matrix: [6]float64{0, 0.001, 0.1, 0.001, 0, 0}}}
	for _, c := range []struct {
		places []r3.Vec
		ok     bool
	}{
		{[]r3.Vec{{X: 0.05}, {X: 0.05, Y: 0.04}}, true}, {[]r3.Vec{{X: 0.05}, {X: 0.05, Y: 0.02}}, false},
		{[]r3.Vec{{X: 0.08}}, false}, {[]r3.Vec{{X: 0.2, Y: 0.1}}, false}, {[]r3.Vec{{X: math.NaN()}}, false},
	} {
		if rig.Tray = vision.NewTray(c.places...); errors.Is(rig.CheckTray(), vision.ErrBadTray) == c.ok {
			t.Errorf("%v: got %v", c.places, rig.CheckTray())
		}
	}
}

func TestFitArmWithHeights(t *testing.T) {
	touches := []vision.Touch{
		{Square: 0, At: r2.Vec{}, Z: 0, HasZ: true}, {Square: 8, At: r2.Vec{X: 320}, Z: -1, HasZ: true}, {Square: 81, At: r2.Vec{Y: 360}, Z: 2, HasZ: true},
	}
	arm, err := vision.FitArm(vision.Size{File: 40}, touches)
	if z := arm.Surface.At(r2.Vec{X: 320, Y: 360}); err != nil || !arm.Surface.Known || math.Abs(z-1) > 1e-9 {
		t.Errorf("the far corner is at %g, %v", z, err)
	}
	touches[1].HasZ = false
	if _, err := vision.FitArm(vision.Size{File: 40}, touches); err == nil {
		t.Error("a touch without a height is taken")
	}
}
