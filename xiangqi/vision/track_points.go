package vision

import "github.com/crescent/crescent/xiangqi"

// A pointSet marks some points of the board.
type pointSet [xiangqi.NumSquares]bool

func (s *pointSet) list() []xiangqi.Square {
	var points []xiangqi.Square
	for sq, in := range s {
		if in {
			points = append(points, xiangqi.Square(sq))
		}
	}
	return points
}

func (s *pointSet) empty() bool { return *s == pointSet{} }

// grown returns s with the eight neighbours of each of its points.
func (s *pointSet) grown() pointSet {
	var out pointSet
	for _, sq := range s.list() {
		for i := range 9 {
			if near := xiangqi.SquareAt(sq.File()+i%3-1, sq.Rank()+i/3-1); near < xiangqi.NumSquares {
				out[near] = true
			}
		}
	}
	return out
}

func (s *pointSet) or(other *pointSet) pointSet {
	out := *s
	for sq, in := range other {
		out[sq] = out[sq] || in
	}
	return out
}

// joined returns the points of s that are among the seeds, or linked to them by
// steps along files and ranks within s.
func (s *pointSet) joined(seeds *pointSet) pointSet {
	var out pointSet
	var flood func(file, rank int)
	flood = func(file, rank int) {
		if sq := xiangqi.SquareAt(file, rank); sq < xiangqi.NumSquares && s[sq] && !out[sq] {
			out[sq] = true
			flood(file-1, rank)
			flood(file+1, rank)
			flood(file, rank-1)
			flood(file, rank+1)
		}
	}
	for _, sq := range seeds.list() {
		flood(sq.File(), sq.Rank())
	}
	return out
}

// arms returns the patches of changed points that come in from the board's edge and
// are larger than a move leaves. Where much of the board has changed, it was the
// light or the camera.
func (s *pointSet) arms() (arms pointSet) {
	const leastPoints = 5
	points := s.list()
	if len(points) > xiangqi.NumSquares/3 {
		return arms
	}
	for _, sq := range points {
		if onEdge := sq.File()%(xiangqi.NumFiles-1) == 0 || sq.Rank()%(xiangqi.NumRanks-1) == 0; onEdge && !arms[sq] {
			var seed pointSet
			seed[sq] = true
			if patch := s.joined(&seed); len(patch.list()) >= leastPoints {
				arms = arms.or(&patch)
			}
		}
	}
	return arms
}
