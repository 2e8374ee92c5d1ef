package naming

import (
	"math"
	"sync"

	"github.com/crescent/crescent/xiangqi"
)

// NumKinds and NumNames count the different pieces. A name is an index into a table of them, Red's seven first.
const (
	NumKinds = 7
	NumNames = 2 * NumKinds
)

// NameOf returns the name of a piece.
func NameOf(p xiangqi.Piece) int { return int(p.Side())*NumKinds + int(p.Kind()-xiangqi.General) }

// PieceNamed is the inverse of [NameOf].
func PieceNamed(name int) xiangqi.Piece {
	return xiangqi.NewPiece(xiangqi.Side(name/NumKinds), xiangqi.General+xiangqi.Kind(name%NumKinds))
}

// A rulebook is one way in which pieces come to stand on a board, with what it costs, in nats, to depart from it.
type rulebook struct {
	rarity  float64 // the cost of a board being of this kind at all
	breach  float64 // for each piece too many, or where it cannot stand
	general float64 // for each general that is missing, though all its palace is in view
	prior   float64 // the weight of Prior
}

// rulebooks are a game, a board that was set up with a few mistakes, and pieces put down anywhere.
// The costs are round numbers that make a first breach dear and further ones cheaper.
var rulebooks = [...]rulebook{
	{rarity: 0, breach: 7, general: 4, prior: 1},
	{rarity: 3, breach: 3, general: 2, prior: 1},
	{rarity: 6, breach: 1},
}

// Prior is the logarithm of how much likelier than the average a piece is on a point,
// if it is still where it started a share of the time, and else on any point open to it.
var Prior = sync.OnceValue(func() *[NumNames][xiangqi.NumSquares]float64 {
	const (
		usuallyHome, generalHome = 0.25, 0.6 // round guesses: a general moves last
		average                  = 2.0 / xiangqi.NumSquares
	)
	table, start := new([NumNames][xiangqi.NumSquares]float64), xiangqi.Start()
	for name := range table {
		piece, open, atHome := PieceNamed(name), 0.0, usuallyHome
		if piece.Kind() == xiangqi.General {
			atHome = generalHome
		}
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if piece.CanStand(sq) {
				open++
			}
		}
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			share := (1 - atHome) * float64(piece.Kind().Count()) / open
			if start.At(sq) == piece {
				share += atHome
			}
			if piece.CanStand(sq) {
				table[name][sq] = math.Log(share / average)
			}
		}
	}
	return table
})

// fullSet is the name of each of the 32 pieces.
var fullSet = sync.OnceValue(func() (names []int) {
	for name := range NumNames {
		for range PieceNamed(name).Kind().Count() {
			names = append(names, name)
		}
	}
	return names
})

// whereabouts returns the probability of each point for one piece of a name, given that it is on a point
// which placement leaves empty.
func whereabouts(name int, placement *xiangqi.Placement) (chances [xiangqi.NumSquares]float64) {
	piece, sum := PieceNamed(name), 0.0
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if placement[sq] == xiangqi.NoPiece && piece.CanStand(sq) {
			chances[sq] = math.Exp(Prior()[name][sq])
			sum += chances[sq]
		}
	}
	for sq, chance := range chances {
		if chance > 0 {
			chances[sq] /= sum
		}
	}
	return chances
}
