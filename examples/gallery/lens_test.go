package gallery

import (
	"fmt"
	"image"
	"io"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

func calibrateLens(out io.Writer, photos []image.Image) (image.Image, error) {
	var plane []r2.Vec
	views := make([][]r2.Vec, len(photos))
	for i, photo := range photos {
		match, err := grid.Find(photo, grid.Layout{Cols: 10, Rows: 7, Cells: true}, nil)
		if err != nil {
			return nil, err
		}
		plane = nil
		for _, c := range grid.Crossings(photo, match.Lattice) {
			if c.Col%10 != 0 && c.Row%7 != 0 { // not on the rim
				plane, views[i] = append(plane, r2.Vec{X: float64(c.Col), Y: float64(c.Row)}), append(views[i], c.Measured)
			}
		}
	}
	camera, rms, err := grid.Calibrate(plane, views, photos[0].Bounds(), nil)
	fmt.Fprintf(out, "%.0f, k1 %.2f, within %.1f pixel\n", camera.Intrinsics, camera.K1, rms)
	return grid.NewMap(photos[0].Bounds().Size(), camera.Distort, nil).Gray(nil, filter.FullScale(photos[0])), err
}

func measureThroughLens(out io.Writer, photo image.Image, cols, rows int, pitch float64) (image.Image, error) {
	var centres []r2.Vec
	for _, b := range blob.Find(morph.ThresholdSauvola(nil, photo, 25, 0.2), &blob.Options{MinArea: 4}) {
		centres = append(centres, b.Centroid)
	}
	sheet, _, err := grid.FitLattice(centres, grid.Layout{Cols: cols, Rows: rows}, nil)
	if err != nil {
		return nil, err
	}
	overhead := func(p r2.Vec) r2.Vec { return sheet.Pixel(r2.Vec{X: p.X/pitch - 0.5, Y: p.Y/pitch - 0.5}) }
	flat := grid.NewMap(image.Pt(cols*int(pitch), rows*int(pitch)), overhead, nil).Gray(nil, filter.FullScale(photo))
	filter.Gaussian(flat, flat, pitch/30) // against noise
	var diameters []float64
	for _, b := range blob.Find(morph.ThresholdSauvola(nil, flat, int(pitch/2), 0.2), &blob.Options{MinArea: 10}) {
		diameters = append(diameters, 2*circle.Refine(flat, circle.EqualArea(b), nil).Radius)
	}
	mean, spread := stat.MeanStdDev(diameters, nil)
	fmt.Fprintf(out, "%d dots, %.1f ± %.1f pixels wide\n", len(diameters), mean, spread)
	return flat, nil
}

// throughWideLens photographs a plane, whose origin lies ahead at some distance, and which is turned about an axis.
func throughWideLens(distance float64, axis r3.Vec, level func(p r2.Vec) float64) image.Image {
	camera := grid.Camera{
		Intrinsics: grid.Intrinsics{Fx: 240, Fy: 240, Cx: 166, Cy: 116},
		Distortion: grid.Distortion{K1: -0.3, K2: 0.08},
	}
	turn := r3.NewRotation(r3.Norm(axis), axis)
	x, y := turn.Rotate(r3.Vec{X: 1}), turn.Rotate(r3.Vec{Y: 1})
	toPlane := grid.Homography{x.X, y.X, 0, x.Y, y.Y, 0, x.Z, y.Z, distance}.
		Then(grid.Similarity(camera.Fx, 0, r2.Vec{X: camera.Cx, Y: camera.Cy})).Inverse()
	return shade(320, 240, func(p r2.Vec) float64 { return level(toPlane.Apply(camera.Straighten(p))) })
}

func tiltedCheckerboard(axis r3.Vec) image.Image {
	return throughWideLens(9, axis, func(p r2.Vec) float64 {
		switch p = r2.Add(p, r2.Vec{X: 5, Y: 3.5}); {
		case !within(p, 10, 7, 0.5):
			return 110
		case within(p, 10, 7, 0) && int(p.X)%2 == int(p.Y)%2:
			return 30
		}
		return 230
	})
}

func firstCheckerboard() image.Image { return tiltedCheckerboard(r3.Vec{X: 0.1, Y: 0.35, Z: 0.05}) }

func calibrateFromThree(out io.Writer, first image.Image) (image.Image, error) {
	return calibrateLens(out, []image.Image{first, tiltedCheckerboard(r3.Vec{X: 0.4, Y: -0.1}), tiltedCheckerboard(r3.Vec{X: -0.3, Y: -0.25, Z: -0.1})})
}

func wideDots() image.Image {
	return throughWideLens(10, r3.Vec{X: 0.1, Y: 0.05, Z: 0.03}, func(p r2.Vec) float64 {
		if p = r2.Add(p, r2.Vec{X: 6, Y: 4}); within(p, 12, 8, 0.4) && math.Hypot(p.X-math.Round(p.X), p.Y-math.Round(p.Y)) < 0.22 {
			return 40
		}
		return 210
	})
}

func measureWideDots(out io.Writer, photo image.Image) (image.Image, error) {
	return measureThroughLens(out, photo, 13, 9, 24)
}
