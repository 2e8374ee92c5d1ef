package main

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/grid"
)

// calibrateRow fits a camera to 13 views of 9×6 corners, which lens.py makes alike. Its result is the focal length.
var calibrateRow = row{"Calibrate", "13views", func(string) (func(), func() float64) {
	truth := grid.Camera{Intrinsics: grid.Intrinsics{Fx: 530, Fy: 530, Cx: 342, Cy: 234}, Distortion: grid.Distortion{K1: -0.28, K2: 0.1}}
	plane, views := make([]r2.Vec, 9*6), make([][]r2.Vec, 13)
	for v := range views {
		sin, cos := math.Sincos(float64(v))
		turn := r3.NewRotation(0.5, r3.Vec{X: cos, Y: sin})
		for i := range plane {
			plane[i] = r2.Vec{X: float64(i%9 - 4), Y: float64(i/9) - 2.5}
			p := r3.Add(turn.Rotate(r3.Vec{X: plane[i].X, Y: plane[i].Y}), r3.Vec{X: sin, Y: cos, Z: 12})
			seen := truth.Distort(r2.Vec{X: truth.Fx*p.X/p.Z + truth.Cx, Y: truth.Fy*p.Y/p.Z + truth.Cy})
			dy, dx := math.Sincos(math.Pow(float64(v*len(plane)+i), 2))
			views[v] = append(views[v], r2.Add(seen, r2.Vec{X: 0.2 * dx, Y: 0.2 * dy}))
		}
	}
	var camera grid.Camera
	return func() { camera, _, _ = grid.Calibrate(plane, views, image.Rect(0, 0, 640, 480), nil) }, func() float64 { return camera.Fx }
}}
