package vision

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// ErrDepth is wrapped by every error about a depth image that cannot be used.
var ErrDepth = msg.New("unusable depth image")

// A depthSample is a depth reading, and the point of the board on its line of sight.
type depthSample struct {
	at    r2.Vec
	depth float64
}

// These were chosen by trial, on rendered depth images.
const (
	// leastSamples is how many readings it takes to trust their median.
	leastSamples = 12
	// Readings smear across a piece's rim. Its top is taken within so many of its radii, and the board beyond so many.
	topWithin, boardBeyond = 0.75, 1.6
	// How many steps the samples take across the board, and across a top.
	boardSteps, topSteps = 60, 24
)

// measureHeights sets the heights of the pieces, whose tops are given, and returns their median.
//
// Heights are taken against the depth image's own view of the board, so that a bias of
// the sensor or an error of the pose cancels.
func (r *ruler) measureHeights(pieces []Measured, tops []circle.Circle, depth image.Image, bounds image.Rectangle) (float64, error) {
	if depth.ColorModel() != color.Gray16Model {
		return 0, msg.Errorf("%w: it must be 16-bit grey", ErrDepth)
	}
	if d, p := depth.Bounds().Size(), bounds.Size(); d != p {
		return 0, msg.Errorf("%w: it is %d×%d and the picture %d×%d, so they are not registered", ErrDepth, d.X, d.Y, p.X, p.Y)
	}
	// sample reads the depth at each step of a box, wherever want says so.
	sample := func(box r2.Box, steps int, want func(r2.Vec) bool) (found []depthSample) {
		for i := range (steps + 1) * (steps + 1) {
			at := r2.Add(box.Min, r2.Scale(1/float64(steps), r2.Vec{X: box.Size().X * float64(i%(steps+1)), Y: box.Size().Y * float64(i/(steps+1))}))
			if !want(at) {
				continue
			}
			p := r.pixel(at)
			pixel := image.Pt(int(math.Round(p.X)), int(math.Round(p.Y))).Add(depth.Bounds().Min.Sub(bounds.Min))
			if d, _, _, _ := depth.At(pixel.X, pixel.Y).RGBA(); pixel.In(depth.Bounds()) && d != 0 && d != math.MaxUint16 {
				found = append(found, depthSample{at, float64(d)})
			}
		}
		return found
	}

	bare := sample(r2.Box{Max: r.size.Point(xiangqi.NumSquares - 1)}, boardSteps, func(at r2.Vec) bool {
		return !slices.ContainsFunc(tops, func(c circle.Circle) bool { c.Radius *= boardBeyond; return c.Contains(at) })
	})
	surface, bare := r.fitSurface(bare)
	height := func(s depthSample) float64 { return r.pose.Camera.Z * (1 - s.depth/surface(s.at)) }

	var heights, all []float64
	for i, top := range tops {
		top.Radius *= topWithin
		reach := r2.Vec{X: top.Radius, Y: top.Radius}
		heights = heights[:0]
		for _, s := range sample(r2.Box{Min: r2.Sub(top.Center, reach), Max: r2.Add(top.Center, reach)}, topSteps, top.Contains) {
			heights = append(heights, height(s))
		}
		if len(heights) < leastSamples {
			continue
		}
		h := midMean(heights)

		// A paper board is not quite flat, and neither is a sensor's view of one that is.
		heights = heights[:0]
		for _, s := range bare {
			if r2.Norm2(r2.Sub(s.at, top.Center)) < 6*r.size.File*r.size.File {
				heights = append(heights, height(s))
			}
		}
		if len(heights) >= 4*leastSamples {
			h -= midMean(heights)
		}
		if h > -r.size.File/20 && h < 2*r.size.File {
			pieces[i].Height, pieces[i].HasDepth = max(h, 0), true
			all = append(all, pieces[i].Height)
		}
	}

	common := r.size.PieceHeight
	if len(all) > 0 {
		common = midMean(all)
	} else if common == 0 && len(pieces) > 0 {
		return 0, msg.Errorf("%w: it has no plausible readings on any piece", ErrDepth)
	}
	for i := range pieces {
		if !pieces[i].HasDepth {
			pieces[i].Height = common
		}
	}
	return common, nil
}

// fitSurface returns the depth of the board at each of its points, which is linear in
// them, and the samples that agree with it. With too few, as from a glossy board, it
// falls back on the pose.
func (r *ruler) fitSurface(all []depthSample) (surface func(r2.Vec) float64, agreeing []depthSample) {
	if len(all) < 4*leastSamples {
		return r.pose.Depth, nil
	}
	errs := make([]float64, len(all))
	for i, s := range all {
		errs[i] = s.depth / r.pose.Depth(s.at)
	}
	scale := field.Median(errs)
	surface = func(at r2.Vec) float64 { return scale * r.pose.Depth(at) }

	for range 4 {
		for i, s := range all {
			errs[i] = math.Abs(s.depth - surface(s.at))
		}
		// Half a unit of rounding is no error; a hand or a stray reading is.
		limit := max(4*field.Median(errs), 1)
		agreeing = slices.DeleteFunc(slices.Clone(all), func(s depthSample) bool { return math.Abs(s.depth-surface(s.at)) > limit })
		var places, depths []float64
		for _, s := range agreeing {
			places, depths = append(places, s.at.X/r.size.File, s.at.Y/r.size.File, 1), append(depths, s.depth)
		}
		var fit mat.VecDense
		if a := mat.NewDense(len(depths), 3, places); mat.Cond(a, 2) > 200 || fit.SolveVec(a, mat.NewVecDense(len(depths), depths)) != nil {
			break // the readings lie in one strip, which fixes no slope across it
		}
		dx, dy, base := fit.AtVec(0)/r.size.File, fit.AtVec(1)/r.size.File, fit.AtVec(2)
		surface = func(at r2.Vec) float64 { return base + dx*at.X + dy*at.Y }
	}
	return surface, agreeing
}

// midMean sorts values and returns the mean of their middle half, which ignores strays as a
// median does but is not tied to the whole millimetres of the readings.
func midMean(values []float64) float64 {
	slices.Sort(values)
	values = values[len(values)/4 : len(values)-len(values)/4]
	var sum float64
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
