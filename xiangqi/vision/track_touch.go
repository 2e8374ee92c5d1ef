package vision

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// findFingers sets s.touched, once s has been weighed against a reference. On the
// board's edge a hand can hold a piece and hide no point.
func (s *shot) findFingers(reference *shot, still *pointSet) {
	change := s.compare(reference)
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		switch {
		case still[sq]:
			s.touched[sq] = reference.touched[sq]
		case changeAt(change, sq).Covered && !reference.touched[sq]: // fingers that leave look the same
			s.touched[sq] = true
		default:
			s.touched[sq] = s.foreignBeside(sq)
		}
	}
}

// foreignBeside reports whether the detector suspects something other than board and pieces next to a point.
func (s *shot) foreignBeside(sq xiangqi.Square) bool {
	const reach, suspect, directions = 0.75, 0.1, 16
	for i := 0; i < directions && s.surveys[sq] != nil; i++ {
		beside := r2.Rotate(r2.Vec{X: reach}, 2*math.Pi*float64(i)/directions, r2.Vec{})
		if s.surveys[sq].Covered(r2.Add(s.board.Plane(sq), beside)) > suspect {
			return true
		}
	}
	return false
}
