package vision

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A ruler relates millimetres on a board to pixels.
type ruler struct {
	size         Size
	pixel, plane func(r2.Vec) r2.Vec // from millimetres, and back
	view         grid.Homography     // from millimetres to the pixels of a perfect lens
	pose         grid.Pose
}

// newRuler takes the board's lattice as it is, unless the options give a lens. That is
// better than the lattice's one term, and then only the perspective is fitted to img.
func newRuler(board Board, img image.Image, size Size, opts *MeasureOptions) (*ruler, error) {
	if board.IsZero() {
		return nil, ErrNoBoard
	}
	if err := size.Validate(); err != nil {
		return nil, err
	}
	r := &ruler{size: size.Complete(board)}
	var err error
	if opts.Distortion == (grid.Distortion{}) {
		err = r.followLattice(board)
	} else if err = checkCamera(opts.Intrinsics, opts.Distortion); err == nil {
		err = r.followLens(grid.Camera{Intrinsics: *opts.Intrinsics, Distortion: opts.Distortion}, board, img)
	}
	if err != nil {
		return nil, err
	}
	k := opts.Intrinsics
	if k == nil {
		k = new(grid.GuessIntrinsics(r.view, img.Bounds()))
	}
	r.pose, err = grid.FitPose(r.view, *k)
	return r, err
}

// checkCamera says why no camera has these intrinsics, which may be nil, and this distortion.
func checkCamera(k *grid.Intrinsics, d grid.Distortion) error {
	switch {
	case k != nil:
		return grid.Camera{Intrinsics: *k, Distortion: d}.Validate()
	case d != grid.Distortion{}:
		return msg.Errorf("%w: a distortion means nothing without them", grid.ErrIntrinsics)
	}
	return nil
}

func (r *ruler) followLattice(board Board) (err error) {
	// Matching the corners is right whether or not the board's river has been measured.
	length, rows := r.size.Point(xiangqi.SquareAt(0, boardRows-1)).Y, board.Plane(xiangqi.SquareAt(0, 0)).Y
	lattice := board.lattice.MovePlane(grid.Homography{1 / r.size.File, 0, 0, 0, -rows / length, rows, 0, 0, 1})
	r.pixel, r.plane = lattice.Pixel, lattice.Plane

	var points, pixels []r2.Vec
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		p := r.size.Point(sq)
		points, pixels = append(points, p), append(pixels, r.pixel(p))
	}
	if r.view, err = grid.FitHomography(points, pixels); err != nil {
		return msg.Errorf("%w: %w", ErrBadSize, err)
	}
	return nil
}

func (r *ruler) followLens(camera grid.Camera, board Board, img image.Image) (err error) {
	seen, _ := sightCrossings(board, img)
	for range trimmingRounds {
		if err = r.fitView(camera, seen); err != nil {
			return err
		}
		seen = r.trim(seen)
	}
	return r.fitView(camera, seen)
}

func (r *ruler) fitView(camera grid.Camera, seen []sighting) error {
	points, pixels := pairs(seen, r.size)
	for i, p := range pixels {
		pixels[i] = camera.Straighten(p)
	}
	view, err := grid.FitHomography(points, pixels)
	if err != nil {
		return msg.Errorf("%w: the lens does not reach all of the board", grid.ErrIntrinsics)
	}
	toPlane := view.Inverse()
	r.view = view
	r.pixel = func(mm r2.Vec) r2.Vec { return camera.Distort(view.Apply(mm)) }
	r.plane = func(pixel r2.Vec) r2.Vec { return toPlane.Apply(camera.Straighten(pixel)) }
	return nil
}

// A sighting is the pixel at which the lines of a point cross.
type sighting struct {
	square xiangqi.Square
	pixel  r2.Vec
}

const (
	// fewestSightings fix a perspective with enough to spare to tell a stray. The start position shows about 40.
	fewestSightings = 16
	// A sighting is a stray, such as the rim of a piece, if it misses by so many times the median,
	// which with normal noise is 4.7 standard deviations.
	strayMiss, trimmingRounds = 4, 2
)

// sightCrossings measures the inner crossings; a frame often runs too close to the outer ones.
// If too few show, it returns the lattice's own, and false.
func sightCrossings(board Board, img image.Image) (seen []sighting, measured bool) {
	var fitted []sighting
	for _, c := range grid.Crossings(img, board.lattice) {
		if c.Col%(boardCols-1) == 0 || c.Row%(boardRows-1) == 0 {
			continue
		}
		s := sighting{xiangqi.SquareAt(c.Col, boardRows-1-c.Row), c.Measured}
		if fitted = append(fitted, s); c.Seen {
			seen = append(seen, s)
		}
	}
	if len(seen) < fewestSightings {
		return fitted, false
	}
	return seen, true
}

func pairs(seen []sighting, size Size) (points, pixels []r2.Vec) {
	for _, s := range seen {
		points, pixels = append(points, size.Point(s.square)), append(pixels, s.pixel)
	}
	return points, pixels
}

// miss returns how many millimetres from its point the ruler puts a sighting.
func (r *ruler) miss(s sighting) float64 {
	return r2.Norm(r2.Sub(r.plane(s.pixel), r.size.Point(s.square)))
}

// trim returns the sightings that are not strays.
func (r *ruler) trim(seen []sighting) (kept []sighting) {
	misses := make([]float64, len(seen))
	for i, s := range seen {
		misses[i] = r.miss(s)
	}
	limit := strayMiss * field.Median(misses)
	for _, s := range seen {
		if !(r.miss(s) > limit) {
			kept = append(kept, s)
		}
	}
	return kept
}

// residual returns the root mean square of the misses, less the strays.
func (r *ruler) residual(seen []sighting) float64 {
	seen, sum := r.trim(seen), 0.0
	for _, s := range seen {
		sum += r.miss(s) * r.miss(s)
	}
	return math.Sqrt(sum / float64(len(seen)))
}
