package vision

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// ErrBadSize is wrapped by every error about a [Size] that no board can have.
var ErrBadSize = msg.New("bad board size")

// A Size is a board's dimensions in millimetres. It sets up board coordinates, whose
// origin is a0, with x towards i0 and y towards a9. The zero Size is unknown.
type Size struct {
	File        float64 `json:"file"`                   // from one file to the next
	Rank        float64 `json:"rank,omitempty"`         // from one rank to the next; 0 means File
	River       float64 `json:"river,omitempty"`        // from rank 4 to rank 5; 0 means as the board shows it
	PieceHeight float64 `json:"piece_height,omitempty"` // 0 if unknown
}

// IsZero reports whether s is the zero Size.
func (s Size) IsZero() bool { return s == Size{} }

// Validate returns an [ErrBadSize] unless File is positive and the rest are positive or 0.
func (s Size) Validate() error {
	names := [...]msg.Key{"file pitch", "rank pitch", "river width", "piece height"}
	for i, v := range [...]float64{s.File, s.Rank, s.River, s.PieceHeight} {
		if !(v > 0 || v == 0 && i > 0) || math.IsInf(v, 0) {
			return msg.Errorf("%w: the %s, %g, is not a positive number of millimetres", ErrBadSize, names[i], v)
		}
	}
	return nil
}

// Complete returns s with Rank and River filled in where they are 0. The river is
// that of b, or as wide as a rank if b is the zero Board.
func (s Size) Complete(b Board) Size {
	if s.Rank == 0 {
		s.Rank = s.File
	}
	if s.River == 0 {
		if s.River = s.Rank; !b.IsZero() {
			s.River *= b.River()
		}
	}
	return s
}

// Point returns the board coordinates of sq. A River of 0 counts as one rank here;
// see [Size.Complete].
func (s Size) Point(sq xiangqi.Square) r2.Vec {
	s = s.Complete(Board{})
	p := r2.Vec{X: float64(sq.File()) * s.File, Y: float64(sq.Rank()) * s.Rank}
	if sq.Rank() > riverRow {
		p.Y += s.River - s.Rank
	}
	return p
}

// A Touch is where an arm stood, in its own coordinates, when it touched a point of the board.
type Touch struct {
	Square xiangqi.Square
	At     r2.Vec
	// Z is its height there, if HasZ is set. Either all touches of an arm have one, or none.
	Z    float64
	HasZ bool
}

// An Arm takes board coordinates to those of a robot arm, which may be turned,
// mirrored and in any unit. The zero Arm is no arm.
type Arm struct {
	// Matrix holds the rows of an affine map: x' = m[0]·x + m[1]·y + m[2], and y' likewise.
	Matrix [6]float64 `json:"matrix"`
	// Residual is the furthest that a touch lay from where the map puts its point, in the
	// arm's units. Three touches always fit, so it takes a fourth to show a slip.
	Residual float64 `json:"residual"`
	// Surface is the plane of the board in the arm's coordinates, if the touches had heights.
	Surface Surface `json:"surface,omitzero"`
}

// A Surface is a plane in an arm's coordinates. The zero Surface is unknown.
type Surface struct {
	Known  bool    `json:"known"`
	Z      float64 `json:"z"` // at the arm's origin
	SlopeX float64 `json:"slope_x"`
	SlopeY float64 `json:"slope_y"`
}

// At returns the height of the plane at a place.
func (s Surface) At(p r2.Vec) float64 { return s.Z + s.SlopeX*p.X + s.SlopeY*p.Y }

// fitSurface returns the least-squares plane through touches that do not lie in a line.
func fitSurface(touches []Touch) (Surface, error) {
	var places, heights []float64
	for _, t := range touches {
		if t.HasZ {
			places, heights = append(places, 1, t.At.X, t.At.Y), append(heights, t.Z)
		}
	}
	if heights == nil {
		return Surface{}, nil
	}
	var fit mat.VecDense
	if len(heights) < len(touches) || fit.SolveVec(mat.NewDense(len(heights), 3, places), mat.NewVecDense(len(heights), heights)) != nil || math.IsNaN(0*mat.Sum(&fit)) {
		return Surface{}, msg.Errorf("%w: all touches need a finite height, or none", grid.ErrDegenerate)
	}
	return Surface{true, fit.AtVec(0), fit.AtVec(1), fit.AtVec(2)}, nil
}

// FitArm returns the least-squares map through three or more touches. It is
// best where they are far apart. Touches that lie in a line give a [grid.ErrDegenerate].
func FitArm(size Size, touches []Touch) (Arm, error) {
	if err := size.Validate(); err != nil {
		return Arm{}, err
	}
	var from, to []r2.Vec
	for _, t := range touches {
		from, to = append(from, size.Point(t.Square)), append(to, t.At)
	}
	h, err := grid.FitAffine(from, to)
	if err != nil {
		return Arm{}, msg.Errorf("touched points: %w", err)
	}
	arm := Arm{Matrix: [6]float64(h[:6])}
	if arm.Surface, err = fitSurface(touches); err != nil {
		return Arm{}, err
	}
	for i, t := range touches {
		miss := r2.Norm(r2.Sub(arm.Apply(from[i]), t.At))
		if t.HasZ {
			miss = math.Hypot(miss, arm.Surface.At(t.At)-t.Z)
		}
		arm.Residual = max(arm.Residual, miss)
	}
	return arm, nil
}

// IsZero reports whether a is the zero Arm.
func (a Arm) IsZero() bool { return a == Arm{} }

// Apply returns the arm's coordinates for a place on the board.
func (a Arm) Apply(mm r2.Vec) r2.Vec {
	m := a.Matrix
	return r2.Vec{X: m[0]*mm.X + m[1]*mm.Y + m[2], Y: m[3]*mm.X + m[4]*mm.Y + m[5]}
}

// Board is the inverse of [Arm.Apply]. For the zero Arm it returns at.
func (a Arm) Board(at r2.Vec) (mm r2.Vec) {
	if a.IsZero() {
		return at
	}
	m := a.Matrix
	return grid.Homography{m[0], m[1], m[2], m[3], m[4], m[5], 0, 0, 1}.Inverse().Apply(at)
}

// Distortion returns by what fraction the map stretches one direction more than
// another. With an arm whose axes are square and share a unit, more than a few
// hundredths means that a touch or a pitch is wrong.
func (a Arm) Distortion() float64 {
	m := a.Matrix
	turning, mirroring := math.Hypot(m[0]+m[4], m[3]-m[1]), math.Hypot(m[0]-m[4], m[3]+m[1])
	return (turning+mirroring)/math.Abs(turning-mirroring) - 1
}
