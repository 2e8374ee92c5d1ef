package grid_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/crescent/crescent/grid"
)

func ExampleFitPose() {
	// The corners of a board of 300×300 mm, and their pixels.
	view, err := grid.FitHomography(
		[]r2.Vec{{X: 0, Y: 0}, {X: 300, Y: 0}, {X: 300, Y: 300}, {X: 0, Y: 300}},
		[]r2.Vec{{X: 170, Y: 390}, {X: 470, Y: 390}, {X: 470, Y: 90}, {X: 170, Y: 90}})
	if err != nil {
		fmt.Println(err)
		return
	}
	pose, err := grid.FitPose(view, grid.Intrinsics{Fx: 600, Fy: 600, Cx: 320, Cy: 240})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("camera at %.0f\n", pose.Camera)
	fmt.Printf("a top 12 mm high that hides the corner stands at %.0f\n", pose.Below(r2.Vec{}, 12))
	// Output:
	// camera at {150 150 600}
	// a top 12 mm high that hides the corner stands at {3 3}
}

func ExampleFitAffine() {
	toArm, err := grid.FitAffine(
		[]r2.Vec{{X: 0, Y: 0}, {X: 2, Y: 0}, {X: 0, Y: 2}},
		[]r2.Vec{{X: 200, Y: 30}, {X: 200, Y: -30}, {X: 140, Y: 30}})
	fmt.Printf("%.0f %v\n", toArm.Apply(r2.Vec{X: 2, Y: 1}), err)
	// Output: {170 -30} <nil>
}

func TestPoseOfKnownCamera(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, name) }
		tilt, focal, mirror := draw("tilt", 0, 1), draw("focal", 600, 2500), rapid.SampledFrom([]float64{1, -1}).Draw(t, "mirror")
		roll, lean, bearing := r3.NewRotation(draw("roll", 0, 6.3), r3.Vec{Z: 1}), r3.NewRotation(tilt, r3.Vec{X: 1}), r3.NewRotation(draw("bearing", 0, 6.3), r3.Vec{Z: 1})
		turn := func(v r3.Vec) r3.Vec { return bearing.Rotate(lean.Rotate(roll.Rotate(v))) }
		right, down, axis := turn(r3.Vec{X: mirror}), turn(r3.Vec{Y: -1}), turn(r3.Vec{Z: -1})
		camera := r3.Sub(r3.Vec{X: 130, Y: 170}, r3.Scale(focal/2, axis))
		k := grid.Intrinsics{Fx: focal, Fy: focal, Cx: 639.5, Cy: 479.5}
		project := func(p r3.Vec) r2.Vec {
			p = r3.Sub(p, camera)
			return r2.Vec{X: k.Cx + focal*r3.Dot(p, right)/r3.Dot(p, axis), Y: k.Cy + focal*r3.Dot(p, down)/r3.Dot(p, axis)}
		}
		corners := []r2.Vec{{}, {X: 300}, {X: 300, Y: 300}, {Y: 300}}
		var pixels []r2.Vec
		for _, c := range corners {
			pixels = append(pixels, project(r3.Vec{X: c.X, Y: c.Y}))
		}
		view, err := grid.FitHomography(corners, pixels)
		if err != nil {
			t.Fatal(err)
		}
		pose, err := grid.FitPose(view.Then(grid.Homography{0: mirror, 4: mirror, 8: mirror}), k)
		if err != nil || r3.Norm(r3.Sub(pose.Camera, camera)) > 1e-4 || math.Abs(pose.Tilt()-tilt) > 1e-6 || math.Abs(pose.Depth(r2.Vec{X: 130, Y: 170})-focal/2) > 1e-4 {
			t.Fatalf("got %+v, %v; want the camera at %v", pose, err, camera)
		}
		if got := pose.Below(view.Inverse().Apply(project(r3.Vec{X: 40, Y: 250, Z: 15})), 15); r2.Norm(r2.Sub(got, r2.Vec{X: 40, Y: 250})) > 1e-5 {
			t.Fatalf("parallax: got %v", got)
		}
		if guess := grid.GuessIntrinsics(view, image.Rect(0, 0, 1280, 960)); tilt > 0.35 && math.Abs(guess.Fx/focal-1) > 0.05 {
			t.Fatalf("guessed %+v", guess)
		}
	})
}

func TestFitPoseRefuses(t *testing.T) {
	for _, k := range []grid.Intrinsics{{}, {Fx: 1, Fy: -1}, {Fx: 1, Fy: 1, Cx: math.NaN()}} {
		if _, err := grid.FitPose(grid.Identity(), k); !errors.Is(err, grid.ErrIntrinsics) {
			t.Errorf("%+v: %v", k, err)
		}
	}
	for _, view := range []grid.Homography{{}, {1, 0, 0, 0, 0, 0, 0, 1, 5}} {
		if _, err := grid.FitPose(view, grid.Intrinsics{Fx: 1, Fy: 1}); !errors.Is(err, grid.ErrDegenerate) {
			t.Errorf("%v: %v", view, err)
		}
	}
}
