// Package points holds sets and costs over the 90 points of a xiangqi board.
package points

import (
	"iter"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi"
)

// A Set marks some points of the board.
type Set [xiangqi.NumSquares]bool

// Board is the set of every point.
var Board = Where(func(xiangqi.Square) bool { return true })

// Of returns the set of the given points.
func Of(squares ...xiangqi.Square) (s Set) {
	for _, sq := range squares {
		s[sq] = true
	}
	return s
}

// Where returns the set of the points that pass a test.
func Where(test func(xiangqi.Square) bool) (s Set) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		s[sq] = test(sq)
	}
	return s
}

// Differing returns the points at which two placements differ.
func Differing(a, b xiangqi.Placement) Set {
	return Where(func(sq xiangqi.Square) bool { return a[sq] != b[sq] })
}

// Occupied returns the points on which a placement has a piece.
func Occupied(placement xiangqi.Placement) Set { return Differing(placement, xiangqi.Placement{}) }

// All yields the points in order.
func (s Set) All() iter.Seq[xiangqi.Square] {
	return func(yield func(xiangqi.Square) bool) {
		for sq, in := range &s {
			if in && !yield(xiangqi.Square(sq)) {
				return
			}
		}
	}
}

// List returns the points in order, or nil if there are none.
func (s Set) List() []xiangqi.Square { return slices.Collect(s.All()) }

// Len counts the points.
func (s Set) Len() (n int) {
	for range s.All() {
		n++
	}
	return n
}

// Empty reports whether s has no point.
func (s Set) Empty() bool { return s == Set{} }

// String returns the points' names, with spaces between them.
func (s Set) String() string {
	var names []string
	for sq := range s.All() {
		names = append(names, sq.String())
	}
	return strings.Join(names, " ")
}

// Or returns the union of two sets.
func (s Set) Or(t Set) Set { return Where(func(sq xiangqi.Square) bool { return s[sq] || t[sq] }) }

// And returns the intersection of two sets.
func (s Set) And(t Set) Set { return Where(func(sq xiangqi.Square) bool { return s[sq] && t[sq] }) }

// Xor returns the points that are in just one of two sets.
func (s Set) Xor(t Set) Set { return Where(func(sq xiangqi.Square) bool { return s[sq] != t[sq] }) }

// Without returns the points of s that are not in t.
func (s Set) Without(t Set) Set {
	return Where(func(sq xiangqi.Square) bool { return s[sq] && !t[sq] })
}

// Dilated returns s with the eight neighbours of each of its points.
func (s Set) Dilated() (out Set) {
	for sq := range s.All() {
		for i := range 9 {
			if near := xiangqi.SquareAt(sq.File()+i%3-1, sq.Rank()+i/3-1); near < xiangqi.NumSquares {
				out[near] = true
			}
		}
	}
	return out
}
