package vision

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
)

// A lens is believed if it is a barrel, a bare perspective leaves a residual of bentLines cells, and the lens
// makes that clearLens times smaller. On photos of real boards, five terms otherwise fit the flaws of the
// print, and swing out at the corners. The lattice's own term serves for the milder lenses.
const bentLines, clearLens = 0.008, 2.5

// fitLens returns the camera whose lens makes the board's lines straight, and the river as it then
// appears, in ranks. It reports false unless they clearly show a lens. Its focal length is only rough.
func fitLens(seen []sighting, bounds image.Rectangle, size Size, k *grid.Intrinsics) (camera grid.Camera, river float64, ok bool) {
	r := &ruler{size: size}
	for range trimmingRounds + 1 {
		var err error
		if camera, r.size, err = fitCameraAndSize(seen, bounds, r.size, k); err != nil || r.fitView(camera, seen) != nil {
			return grid.Camera{}, 0, false
		}
		kept := r.trim(seen)
		if len(kept) == len(seen) {
			break
		}
		seen = kept
	}
	bare := &ruler{size: r.size}
	ok = camera.K1 < 0 && bare.fitView(grid.Camera{Intrinsics: camera.Intrinsics}, seen) == nil &&
		bare.residual(seen) > max(bentLines*size.File, clearLens*r.residual(seen))
	return camera, r.size.River / r.size.Rank, ok
}

// fitCameraAndSize lets the rank and the river go free, by a compass search, so that the lens does not
// bend to make up for a pitch that was measured badly or left out.
func fitCameraAndSize(seen []sighting, bounds image.Rectangle, size Size, k *grid.Intrinsics) (camera grid.Camera, _ Size, err error) {
	const (
		firstStep, lastStep = 0.02, 0.0003 // shares of a pitch
		rankSpread          = 0.02         // how far cells are from square, as a share
	)
	rank, least := size.Rank, math.Inf(1)
	try := func(s Size) bool {
		points, pixels := pairs(seen, s)
		c, rms, e := grid.Calibrate(points, [][]r2.Vec{pixels}, bounds, &grid.CalibrateOptions{Intrinsics: k})
		// The negative logarithm of the posterior, with the noise unknown.
		cost := 2*float64(len(seen))*math.Log(rms) + math.Pow(math.Log(s.Rank/rank)/rankSpread, 2)/2
		if err = e; e != nil || !(cost < least-negligibleGain) {
			return false
		}
		camera, size, least = c, s, cost
		return true
	}
	if !try(size) {
		return grid.Camera{}, size, err
	}
	stretched := func(ranks, river float64) bool {
		return try(Size{File: size.File, Rank: size.Rank * (1 + ranks), River: size.River * (1 + ranks + river)})
	}
	for step := firstStep; step > lastStep; {
		if !stretched(0, step) && !stretched(0, -step) && !stretched(step, 0) && !stretched(-step, 0) {
			step /= 2
		}
	}
	return camera, size, nil
}

const negligibleGain = 0.05 // in the logarithm of a probability

// refocused returns the camera with another focal length that distorts each pixel as c does.
func refocused(c grid.Camera, fx float64) grid.Camera {
	s := fx / c.Fx
	c.Fx, c.Fy, c.P1, c.P2 = s*c.Fx, s*c.Fy, s*c.P1, s*c.P2
	c.K1, c.K2, c.K3 = s*s*c.K1, math.Pow(s, 4)*c.K2, math.Pow(s, 6)*c.K3
	return c
}
