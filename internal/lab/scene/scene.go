// Package scene renders seeded pictures of boards with exact labels, for tests and for training.
//
// [Random] makes a [Scene], a plain struct that its user alters between calls of [Scene.Render].
//
// Lengths are in cells, that is, file pitches. On the board's plane x runs from
// file a to file i and y from rank 9 to rank 0, with a9 at the origin; heights
// rise towards the camera. Angles are in radians, clockwise as seen. A pixel's
// centre is a whole number.
//
// A Scene is not safe for concurrent use; its clones are independent of it.
package scene

import (
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// A Scene is everything in one picture.
type Scene struct {
	Table     Table
	Board     Board
	Set       Set
	Pieces    []Piece
	Occluders []Occluder
	Overlays  []Overlay
	Light     Light
	Camera    Camera
	Sensor    Sensor
	Habits    Habits

	rng   random
	cache *cache
}

// A Piece is one piece on or beside the board.
type Piece struct {
	Piece  xiangqi.Piece
	Point  image.Point // column and row; outside the lattice for a taken piece
	Offset r2.Vec      // from the point to the centre of the base
	Spin   float64     // 0 is upright for Red
	Lift   float64     // of the base above the board
	Grain  r2.Vec      // which part of the timber it was cut from
	Look   *Look       // if not nil, replaces the look of its side; never modify one that has been rendered
}

// Habits say how the players put pieces down.
type Habits struct {
	Offset float64 // standard deviation of each coordinate
	Spin   float64 // greatest turn away from facing the owner
}

// Point returns the column and row of a square.
func Point(sq xiangqi.Square) image.Point {
	return image.Pt(sq.File(), xiangqi.NumRanks-1-sq.Rank())
}

// Square returns the square that the piece stands on, or false for a taken piece.
func (p Piece) Square() (xiangqi.Square, bool) {
	if !p.Point.In(image.Rect(0, 0, xiangqi.NumFiles, xiangqi.NumRanks)) {
		return 0, false
	}
	return xiangqi.SquareAt(p.Point.X, xiangqi.NumRanks-1-p.Point.Y), true
}

// Clone returns an independent copy of the scene.
func (s *Scene) Clone() *Scene {
	c := *s
	c.Pieces = slices.Clone(s.Pieces)
	c.Occluders = slices.Clone(s.Occluders)
	c.Overlays = slices.Clone(s.Overlays)
	c.Light.Patches = slices.Clone(s.Light.Patches)
	c.cache = nil
	return &c
}

// Placement returns what stands on each square.
func (s *Scene) Placement() xiangqi.Placement {
	var placement xiangqi.Placement
	for _, p := range s.Pieces {
		if sq, ok := p.Square(); ok {
			placement[sq] = p.Piece
		}
	}
	return placement
}

// SetUp clears the table and sets the pieces up afresh.
func (s *Scene) SetUp(placement xiangqi.Placement) {
	s.Pieces = nil
	for sq, piece := range placement {
		if piece != xiangqi.NoPiece {
			s.Put(Point(xiangqi.Square(sq)), piece)
		}
	}
}

// Scatter clears the table and puts a random piece on the given share of the points, heedless of the rules.
func (s *Scene) Scatter(share float64) {
	s.Pieces = nil
	for point := range s.Board.points() {
		if s.rng.chance(share) {
			s.Put(point, xiangqi.NewPiece(xiangqi.Side(s.rng.intN(2)), xiangqi.General+xiangqi.Kind(s.rng.intN(7))))
		}
	}
}

// Put adds a piece at a column and row, as the players' habits have it.
// The result, like that of [Scene.At], is valid until pieces are added or removed.
func (s *Scene) Put(point image.Point, piece xiangqi.Piece) *Piece {
	s.Pieces = append(s.Pieces, Piece{Piece: piece, Point: point, Grain: s.rng.vec(textureSize)})
	p := &s.Pieces[len(s.Pieces)-1]
	s.Replace(p)
	return p
}

// Replace picks a piece up and puts it down again on its point, with a new offset and spin.
func (s *Scene) Replace(p *Piece) {
	p.Lift = 0
	p.Spin = s.rng.within(s.Habits.Spin)
	if p.Piece.Side() == xiangqi.Black {
		p.Spin += math.Pi
	}
	for spread := s.Habits.Offset; spread > 1e-3; spread *= 0.8 {
		p.Offset = r2.Vec{X: s.rng.normal(spread), Y: s.rng.normal(spread)}
		if !s.collides(p) {
			return
		}
	}
	p.Offset = r2.Vec{}
}

func (s *Scene) collides(p *Piece) bool {
	centre := s.centre(p)
	for i := range s.Pieces {
		if q := &s.Pieces[i]; q != p && r2.Norm2(r2.Sub(centre, s.centre(q))) < 4*s.Set.Radius*s.Set.Radius {
			return true
		}
	}
	return false
}

func (s *Scene) centre(p *Piece) r2.Vec { return r2.Add(s.Board.At(p.Point), p.Offset) }

// At returns the piece on a square, or nil.
func (s *Scene) At(sq xiangqi.Square) *Piece {
	for i := range s.Pieces {
		if s.Pieces[i].Point == Point(sq) {
			return &s.Pieces[i]
		}
	}
	return nil
}

// Remove takes whatever stands at a column and row out of the picture.
func (s *Scene) Remove(point image.Point) {
	s.Pieces = slices.DeleteFunc(s.Pieces, func(p Piece) bool { return p.Point == point })
}

// Take puts the piece on a square, if any, beside the board.
func (s *Scene) Take(sq xiangqi.Square) {
	p := s.At(sq)
	if p == nil {
		return
	}
	for i := 0; ; i++ {
		place := image.Pt(-2-i/s.Board.Rows, i%s.Board.Rows)
		if p.Piece.Side() == xiangqi.Black {
			place = image.Pt(s.Board.Cols-1-place.X, s.Board.Rows-1-place.Y)
		}
		if !slices.ContainsFunc(s.Pieces, func(q Piece) bool { return q.Point == place }) {
			p.Point = place
			s.Replace(p)
			return
		}
	}
}

// Move moves a piece, legally or not, and puts any captured piece beside the board.
// It panics if there is no piece to move.
func (s *Scene) Move(m xiangqi.Move) {
	p := s.At(m.From)
	if p == nil {
		panic(fmt.Sprintf("scene: no piece on %v", m.From))
	}
	s.Take(m.To)
	p.Point = Point(m.To)
	s.Replace(p)
}

// Play makes moves given in ICCS. It panics on a malformed one.
func (s *Scene) Play(moves ...string) {
	for _, text := range moves {
		m, err := xiangqi.ParseMove(text)
		if err != nil {
			panic(err)
		}
		s.Move(m)
	}
}

// Bump knocks the camera, so that the board shifts by the given number of cells in a random direction and turns a little.
func (s *Scene) Bump(cells float64) {
	c := &s.Camera
	c.Target = r2.Add(c.Target, r2.Scale(cells, s.rng.direction()))
	c.Roll += s.rng.within(0.06 * cells)
	c.Tilt += s.rng.within(0.04 * cells)
	c.Distance *= 1 + s.rng.within(0.02*cells)
}

// Relight replaces the light: its exposure, colour, direction and patches.
func (s *Scene) Relight() { s.Light = randomLight(&s.rng, s.Board.Middle(), 0.7) }
