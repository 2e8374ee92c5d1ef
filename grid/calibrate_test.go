package grid_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/grid"
)

var vga = image.Rect(0, 0, 640, 480)

// naiveProject is OpenCV's model as its manual writes it.
func naiveProject(c grid.Camera, p r3.Vec) r2.Vec {
	x, y := p.X/p.Z, p.Y/p.Z
	r := math.Hypot(x, y)
	radial := 1 + c.K1*r*r + c.K2*math.Pow(r, 4) + c.K3*math.Pow(r, 6)
	return r2.Vec{
		X: c.Fx*(x*radial+2*c.P1*x*y+c.P2*(r*r+2*x*x)) + c.Cx,
		Y: c.Fy*(y*radial+c.P1*(r*r+2*y*y)+2*c.P2*x*y) + c.Cy,
	}
}

func randomCamera(rng *rand.Rand) grid.Camera {
	focal, k1 := 380+400*rng.Float64(), 0.05-0.4*rng.Float64()
	return grid.Camera{
		Intrinsics: grid.Intrinsics{Fx: focal, Fy: focal, Cx: 320 + 15*rng.NormFloat64(), Cy: 240 + 15*rng.NormFloat64()},
		Distortion: grid.Distortion{K1: k1, K2: k1 * k1, P1: 0.001 * rng.NormFloat64(), P2: 0.001 * rng.NormFloat64()},
	}
}

// photograph returns the inner corners of a checkerboard, and views of them that all but fill the picture.
func photograph(rng *rand.Rand, c grid.Camera, count int, tilt, noise float64) (plane []r2.Vec, views [][]r2.Vec) {
	for i := range 9 * 6 {
		plane = append(plane, r2.Vec{X: 25 * float64(i%9), Y: 25 * float64(i/9)})
	}
	for range count {
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		turn, ahead := r3.NewRotation(tilt, r3.Vec{X: cos, Y: sin, Z: 0.2}), r3.Vec{X: 10 * rng.NormFloat64(), Y: 10 * rng.NormFloat64(), Z: 0.4 * c.Fx}
		var view []r2.Vec
		for _, p := range plane {
			pixel := naiveProject(c, r3.Add(turn.Rotate(r3.Vec{X: p.X - 100, Y: p.Y - 62}), ahead))
			view = append(view, r2.Add(pixel, r2.Vec{X: noise * rng.NormFloat64(), Y: noise * rng.NormFloat64()}))
		}
		views = append(views, view)
	}
	return plane, views
}

func ExampleCalibrate() {
	truth := grid.Camera{Intrinsics: grid.Intrinsics{Fx: 500, Fy: 500, Cx: 330, Cy: 235}, Distortion: grid.Distortion{K1: -0.25}}
	plane, views := photograph(rand.New(rand.NewPCG(1, 1)), truth, 5, 0.5, 0)
	camera, rms, err := grid.Calibrate(plane, views, image.Rect(0, 0, 640, 480), nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.0f, k1 %.2f, within %.2f pixel\n", camera.Intrinsics, camera.K1, rms)
	// Output: {500 500 330 235}, k1 -0.25, within 0.00 pixel
}

func ExampleCamera() {
	camera := grid.Camera{Intrinsics: grid.Intrinsics{Fx: 500, Fy: 500, Cx: 320, Cy: 240}, Distortion: grid.Distortion{K1: -0.25}}
	seen := camera.Distort(r2.Vec{X: 620, Y: 240})
	fmt.Printf("%.0f %.0f\n", seen, camera.Straighten(seen))
	// Output: {593 240} {620 240}
}

func TestCameraAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		c := randomCamera(rng)
		c.Fy, c.K3 = 1.1*c.Fx, 0.02*rng.Float64()
		ray := r3.Vec{X: 2*rng.Float64() - 1, Y: 2*rng.Float64() - 1, Z: 1}
		ideal, want := naiveProject(grid.Camera{Intrinsics: c.Intrinsics}, ray), naiveProject(c, ray)
		if got, back := c.Distort(ideal), c.Straighten(want); !(r2.Norm(r2.Sub(got, want))+r2.Norm(r2.Sub(back, ideal)) < 1e-6) {
			t.Fatalf("%v takes %v to %v, want %v, and back to %v", c, ideal, got, want, back)
		}
	}
}

func TestCameraDoesNotFoldBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for i := range 300 {
		c := grid.Camera{Intrinsics: grid.Intrinsics{Fx: 1, Fy: 1}}
		c.K1, c.K2, c.K3 = rng.NormFloat64(), rng.NormFloat64()*float64(min(i%3, 1)), rng.NormFloat64()*float64(i%3/2)
		furthest := 0.0
		for r := 0.01; r < 3; r += 0.01 {
			switch got := c.Distort(r2.Vec{X: r}).X; {
			case math.IsNaN(got):
				furthest = math.Inf(1)
			case got <= furthest:
				t.Fatalf("%v folds back to %g at %g", c, got, r)
			default:
				furthest = got
			}
		}
	}
	barrel := grid.Camera{Intrinsics: grid.Intrinsics{Fx: 1, Fy: 1}, Distortion: grid.Distortion{K1: -1. / 3}}
	if inside, beyond := barrel.Straighten(r2.Vec{X: 0.66}), barrel.Straighten(r2.Vec{X: 0.67}); !(inside.X < 1) || !math.IsNaN(beyond.X) {
		t.Errorf("a lens that reaches 2/3 gives %v and %v", inside, beyond)
	}
}

func TestCalibrate(t *testing.T) {
	for _, c := range []struct {
		name        string
		views       int
		tilt, focal float64 // the share by which the focal length may be off
		held        bool
	}{{"several", 10, 0.5, 0.005, false}, {"one", 1, 0.5, 0.08, false}, {"one, head on", 1, 0, 2, false}, {"all head on", 4, 0, math.Inf(1), false}, {"held", 1, 0, 1e-9, true}} {
		for seed := range uint64(10) {
			rng := rand.New(rand.NewPCG(seed, 4))
			want := randomCamera(rng)
			plane, views := photograph(rng, want, c.views, c.tilt, 0.1)
			var opts grid.CalibrateOptions
			if c.held {
				opts.Intrinsics = &want.Intrinsics
			}
			got, rms, err := grid.Calibrate(plane, views, vga, &opts)
			if err != nil || rms > 0.17 || rms < 0.1 || math.Abs(got.Fx/want.Fx-1) > c.focal {
				t.Fatalf("%s, seed %d: got %.3f within %.3f, %v; want %.3f", c.name, seed, got, rms, err, want)
			}
			row := views[0][:9]
			first, last := got.Straighten(row[0]), got.Straighten(row[8])
			if bow := r2.Cross(r2.Unit(r2.Sub(last, first)), r2.Sub(got.Straighten(row[4]), first)); !(math.Abs(bow) < 0.6) {
				t.Errorf("%s, seed %d: a straightened row bows by %.2f pixels", c.name, seed, bow)
			}
		}
	}
}

func TestCalibrateRefuses(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	plane, views := photograph(rng, randomCamera(rng), 1, 0.4, 0)
	view := views[0]
	for name, c := range map[string]struct {
		plane []r2.Vec
		views [][]r2.Vec
	}{
		"no view": {plane, nil}, "a short view": {plane, [][]r2.Vec{view, view[1:]}}, "a row": {plane[:9], [][]r2.Vec{view[:9]}},
		"few": {plane[7:11], [][]r2.Vec{view[7:11]}}, "one spot": {make([]r2.Vec, 54), views},
		"not a number": {plane, [][]r2.Vec{append(slices.Clone(view[1:]), r2.Vec{X: math.NaN()})}},
	} {
		if _, _, err := grid.Calibrate(c.plane, c.views, vga, nil); !errors.Is(err, grid.ErrDegenerate) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, _, err := grid.Calibrate(plane, views, vga, &grid.CalibrateOptions{Intrinsics: new(grid.Intrinsics)}); !errors.Is(err, grid.ErrIntrinsics) {
		t.Errorf("zero intrinsics: got %v", err)
	}
	if _, _, err := grid.Calibrate(plane, views, image.Rectangle{}, nil); err == nil {
		t.Error("an empty picture is taken")
	}
	rng.Shuffle(len(view), func(i, j int) { view[i], view[j] = view[j], view[i] })
	if _, rms, err := grid.Calibrate(plane, views, vga, nil); err == nil && rms < 20 {
		t.Errorf("shuffled points fit within %g", rms)
	}
}

func TestFitLatticeThroughAWideLens(t *testing.T) {
	for seed := range uint64(12) {
		rng, layout := rand.New(rand.NewPCG(seed, 6)), []grid.Layout{{Cols: 9, Rows: 7}, {Cols: 16, Rows: 12}, {Cols: 32, Rows: 24}}[seed%3]
		// A fisheye of about 110° across, which is in neither of our models, and whose centre is off the pattern's.
		turn, distance := r3.NewRotation(0.2, r3.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: 1}), float64(layout.Cols)/3.0
		middle := r2.Vec{X: float64(layout.Cols) * (0.4 + 0.1*rng.Float64()), Y: float64(layout.Rows) * (0.4 + 0.1*rng.Float64())}
		var points []r2.Vec
		for i := range layout.Cols * layout.Rows {
			p := turn.Rotate(r3.Vec{X: float64(i%layout.Cols) - middle.X, Y: float64(i/layout.Cols) - middle.Y})
			across := r2.Vec{X: p.X, Y: p.Y}
			pixel := r2.Scale(800*math.Atan2(r2.Norm(across), p.Z+distance), r2.Unit(across))
			points = append(points, r2.Add(pixel, r2.Vec{X: 0.3 * rng.NormFloat64(), Y: 0.3 * rng.NormFloat64()}))
		}
		l, inliers, err := grid.FitLattice(points, layout, nil)
		// The lattice's one term may miss the very corners of a fine pattern, which still get their numbers.
		if strays := slices.DeleteFunc(inliers, func(in bool) bool { return in }); err != nil || len(strays) > len(points)/100 {
			t.Errorf("seed %d: %v, with %d strays", seed, err, len(strays))
			continue
		}
		for i, p := range points {
			if col, row, _ := l.Nearest(p); row*layout.Cols+col != i {
				t.Fatalf("seed %d: point %d is at %d, %d", seed, i, col, row)
			}
		}
	}
}

func BenchmarkCalibrate(b *testing.B) {
	for _, count := range []int{1, 13, 200} {
		b.Run(fmt.Sprint(count, "views"), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 7))
			plane, views := photograph(rng, randomCamera(rng), count, 0.5, 0.2)
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := grid.Calibrate(plane, views, vga, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
