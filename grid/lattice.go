package grid

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Lattice is a board as it lies in an image: a [Layout], a perspective, a
// radial lens distortion and, where [Find] or [Refine] saw any, the wrinkles of a
// sheet that is not flat. It is an immutable value that survives a round trip through
// JSON. The zero Lattice is no board, and only IsZero and Size
// mean anything for it.
type Lattice struct {
	layout Layout

	// A point of the plane goes through view, is bent about the origin by k,
	// and goes through sensor. With a homography on each side of the lens, a
	// lattice stays exact under a homography of either the plane or the image.
	view, sensor       Homography
	k                  float64
	viewInv, sensorInv Homography

	sheet *sheet // acts on the plane before view; nil for a flat board
}

// A Lens is a radial distortion in the one-term division model: a pixel at r
// times Radius from Center would, through a perfect lens, lie 1/(1+K·r²) times
// as far from it. K is negative for barrel distortion. The zero Lens is perfect.
type Lens struct {
	Center r2.Vec
	Radius float64
	K      float64
}

// LatticeOptions are the options of [NewLattice]. Nil means the defaults.
type LatticeOptions struct {
	Lens Lens
}

// NewLattice returns the lattice whose outermost lines meet at the given
// pixels, in the order of [Lattice.Corners]. Corners that run anticlockwise
// describe a mirrored picture. Corners that cross, coincide, lie in a line,
// make a dent or are not finite give an [ErrDegenerate].
func NewLattice(layout Layout, corners [4]r2.Vec, opts *LatticeOptions) (Lattice, error) {
	if err := layout.check(); err != nil {
		return Lattice{}, err
	}
	if err := checkCorners(corners); err != nil {
		return Lattice{}, err
	}
	sensor, k := Identity(), 0.0
	if opts != nil && opts.Lens.K != 0 {
		lens := opts.Lens
		if !finite(lens.K, lens.Radius, lens.Center.X, lens.Center.Y) || lens.Radius <= 0 {
			return Lattice{}, errors.New("a lens needs finite values and a positive radius")
		}
		sensor, k = Similarity(lens.Radius, 0, lens.Center), lens.K
	}
	for i, c := range corners {
		c = sensor.Inverse().Apply(c)
		if math.Abs(k)*r2.Norm2(c) >= 1 {
			return Lattice{}, fmt.Errorf("a lens term of %g folds the picture inside the corners", k)
		}
		corners[i] = straighten(c, k)
	}
	plane := layout.corners()
	view, err := FitHomography(plane[:], corners[:])
	if err != nil {
		return Lattice{}, err
	}
	return makeLattice(layout.clone(), view, k, sensor), nil
}

func makeLattice(layout Layout, view Homography, k float64, sensor Homography) Lattice {
	return Lattice{layout, view, sensor, k, view.Inverse(), sensor.Inverse(), nil}
}

// corners returns the plane coordinates of the outermost lines' crossings.
func (l Layout) corners() [4]r2.Vec {
	nx, ny := l.lines()
	x0, x1, y0, y1 := l.lineX(0), l.lineX(nx-1), l.lineY(0), l.lineY(ny-1)
	return [4]r2.Vec{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}}
}

// checkCorners says why c is not a convex quadrilateral, if it is not.
func checkCorners(c [4]r2.Vec) error {
	for i, p := range c {
		if !finite(p.X, p.Y) {
			return fmt.Errorf("%w: corner (%g, %g) is not finite", ErrDegenerate, p.X, p.Y)
		}
		for _, q := range c[:i] {
			if p == q {
				return fmt.Errorf("%w: two corners coincide at (%g, %g)", ErrDegenerate, p.X, p.Y)
			}
		}
	}
	clockwise := 0
	for i, p := range c {
		sin := r2.Cross(r2.Unit(r2.Sub(p, c[(i+3)%4])), r2.Unit(r2.Sub(c[(i+1)%4], p)))
		const flattest = 0.01 // about half a degree
		if !(math.Abs(sin) > flattest) {
			return fmt.Errorf("%w: three corners lie in a line", ErrDegenerate)
		}
		if sin > 0 {
			clockwise++
		}
	}
	switch clockwise {
	case 2:
		return fmt.Errorf("%w: the corners cross; give them in order round the board", ErrDegenerate)
	case 1, 3:
		return fmt.Errorf("%w: one corner lies inside the other three", ErrDegenerate)
	}
	return nil
}

// strongestLens bounds k·r², well inside the radius where the model would fold over.
const strongestLens = 0.75

// straighten undoes the distortion k about the origin. Like bend, it stops
// growing stronger at strongestLens, so that the two are inverses everywhere.
func straighten(p r2.Vec, k float64) r2.Vec {
	return r2.Scale(1/(1+clamp(k*r2.Norm2(p), -strongestLens, strongestLens)), p)
}

// bend applies the distortion k about the origin.
func bend(p r2.Vec, k float64) r2.Vec {
	if k == 0 {
		return p
	}
	const least, most = -strongestLens / ((1 - strongestLens) * (1 - strongestLens)), strongestLens / ((1 + strongestLens) * (1 + strongestLens))
	return r2.Scale(2/(1+math.Sqrt(1-4*clamp(k*r2.Norm2(p), least, most))), p)
}

// clamp is min(max(v, lo), hi) without their costly care for signed zeros.
func clamp(v, lo, hi float64) float64 {
	if v < lo {
		return lo
	}
	if v > hi {
		return hi
	}
	return v
}

// IsZero reports whether l is the zero Lattice.
func (l Lattice) IsZero() bool { return l.layout.Cols == 0 }

// Layout returns a copy of the board's pattern, with the heights of its gaps.
func (l Lattice) Layout() Layout { return l.layout.clone() }

// Size returns the numbers of points, or of cells, across and down.
func (l Lattice) Size() (cols, rows int) { return l.layout.Cols, l.layout.Rows }

// At returns the plane coordinates of a point, or of a cell's centre. Beyond
// the board the pattern goes on in steps of one cell.
func (l Lattice) At(col, row int) r2.Vec {
	y := l.layout.lineY(row)
	if l.layout.Cells {
		y = (y + l.layout.lineY(row+1)) / 2
	}
	return r2.Vec{X: float64(col), Y: y}
}

// Pixel returns where a point of the plane appears in the image.
func (l Lattice) Pixel(plane r2.Vec) r2.Vec { return l.pixel(plane) }

// pixel is Pixel without a copy of the lattice.
func (l *Lattice) pixel(plane r2.Vec) r2.Vec {
	if l.sheet != nil {
		plane = l.sheet.wrinkle(plane)
	}
	return l.sensor.Apply(bend(l.view.Apply(plane), l.k))
}

// Plane returns the point of the plane that appears at pixel.
func (l Lattice) Plane(pixel r2.Vec) r2.Vec {
	plane := l.viewInv.Apply(straighten(l.sensorInv.Apply(pixel), l.k))
	if l.sheet != nil {
		return l.sheet.smooth(plane)
	}
	return plane
}

// Nearest returns the point or cell nearest to pixel on the plane, and whether
// pixel is on the board: inside a cell, or at most half a cell beyond the
// outermost points.
func (l Lattice) Nearest(pixel r2.Vec) (col, row int, ok bool) {
	p := l.Plane(pixel)
	if !finite(p.X, p.Y) {
		return 0, 0, false
	}
	// below returns the boundary between a row and the next.
	below := func(row int) float64 {
		if l.layout.Cells {
			return l.layout.lineY(row + 1)
		}
		return (l.layout.lineY(row) + l.layout.lineY(row+1)) / 2
	}
	cols, rows := l.Size()
	for row < rows-1 && p.Y > below(row) {
		row++
	}
	col = int(math.Round(min(max(p.X, 0), float64(cols-1))))
	return col, row, math.Abs(p.X-float64(col)) <= 0.5 && p.Y >= below(-1) && p.Y <= below(rows-1)
}

// Corners returns the pixels where the outermost lines meet: top left, top
// right, bottom right and bottom left, as the plane has them. On a board of
// cells these are the outer corners of the corner cells.
func (l Lattice) Corners() [4]r2.Vec {
	c := l.layout.corners()
	for i := range c {
		c[i] = l.Pixel(c[i])
	}
	return c
}

// CellSize returns the side, in pixels, of a square with the area of the
// board's average cell.
func (l Lattice) CellSize() float64 {
	return math.Sqrt(math.Abs(area(l.Corners()) / area(l.layout.corners())))
}

// Mirrored reports whether the image shows the plane as in a mirror.
func (l Lattice) Mirrored() bool { return area(l.Corners()) < 0 }

// area is positive for corners that run clockwise in an image.
func area(c [4]r2.Vec) float64 {
	return r2.Cross(r2.Sub(c[2], c[0]), r2.Sub(c[3], c[1])) / 2
}

// MoveImage returns the same board in an image that h has moved, such as a
// scaled or cropped copy: its Pixel(p) is h.Apply(l.Pixel(p)).
func (l Lattice) MoveImage(h Homography) Lattice {
	l.sensor = l.sensor.Then(h)
	l.sensorInv = l.sensor.Inverse()
	return l
}

// MovePlane returns the board after h has moved it on its own plane, while
// the lens stayed where it was: its Pixel(p) is l.Pixel(h.Apply(p)).
func (l Lattice) MovePlane(h Homography) Lattice {
	l.view, l.sheet = h.Then(l.view), l.sheet.moved(h)
	l.viewInv = l.view.Inverse()
	return l
}

// HalfTurn returns the same board numbered from the opposite corner.
func (l Lattice) HalfTurn() Lattice {
	turned := l.layout.halfTurned()
	sum := r2.Add(l.layout.corners()[2], turned.corners()[0])
	l.layout = turned
	return l.MovePlane(Homography{-1, 0, sum.X, 0, -1, sum.Y, 0, 0, 1})
}

// A lattice is written in the oldest version that can hold it, which earlier releases then read.
const (
	flatVersion     = 1
	wrinkledVersion = 2
)

type latticeJSON struct {
	Version int `json:"version"`
	Layout
	View   Homography `json:"view"`
	Lens   float64    `json:"lens"`
	Sensor Homography `json:"sensor"`
	Sheet  *sheet     `json:"sheet,omitempty"`
}

// MarshalJSON writes the lattice with a format version, and the zero Lattice as null.
func (l Lattice) MarshalJSON() ([]byte, error) {
	if l.IsZero() {
		return []byte("null"), nil
	}
	version := flatVersion
	if l.sheet != nil {
		version = wrinkledVersion
	}
	return json.Marshal(latticeJSON{version, l.layout, l.view, l.k, l.sensor, l.sheet})
}

// UnmarshalJSON reads what MarshalJSON wrote, and refuses whatever
// [NewLattice] would.
func (l *Lattice) UnmarshalJSON(data []byte) error {
	var j *latticeJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return fmt.Errorf("lattice: %w", err)
	}
	if j == nil {
		return nil
	}
	if j.Version != flatVersion && j.Version != wrinkledVersion {
		return fmt.Errorf("lattice: format version %d, but only %d and %d can be read", j.Version, flatVersion, wrinkledVersion)
	}
	if err := j.check(); err != nil {
		return fmt.Errorf("lattice: %w", err)
	}
	read := makeLattice(j.Layout, j.View, j.Lens, j.Sensor)
	if j.Sheet != nil {
		if err := j.Sheet.check(); err != nil {
			return fmt.Errorf("lattice: %w", err)
		}
		read.sheet = j.Sheet.moved(Identity())
	}
	if err := checkCorners(read.Corners()); err != nil {
		return fmt.Errorf("lattice: %w", err)
	}
	*l = read
	return nil
}
