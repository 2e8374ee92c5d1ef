package naming

import (
	"math"
	"sync"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/hungarian"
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

// An evidence says that a point holds each piece rather than none, in nats.
type evidence struct {
	square xiangqi.Square
	nats   [NumNames]float64
}

// A rulebook says how much a reading loses by breaking the rules, in nats.
type rulebook struct {
	breach  float64 // for each piece too many, or where it cannot stand
	general float64 // for each general that is missing
	prior   float64 // the weight of Prior
}

var (
	// gameRules is for positions that come from games.
	gameRules = rulebook{breach: 6, general: 4, prior: 1}
	// looseRules is for pieces that someone has set down anywhere.
	looseRules = rulebook{breach: 1}
)

// Prior is the logarithm of how much likelier than the average a piece is on a point,
// if it is still where it started a quarter of the time, and else on any point open to it.
var Prior = sync.OnceValue(func() *[NumNames][xiangqi.NumSquares]float64 {
	const (
		atHome  = 0.25
		average = 2.0 / xiangqi.NumSquares
	)
	table, start := new([NumNames][xiangqi.NumSquares]float64), xiangqi.Start()
	for name := range table {
		piece, open := PieceNamed(name), 0.0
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

// A naming is a piece, or none, for each evidence.
type naming struct {
	pieces   []xiangqi.Piece
	nats     float64
	breaches int
}

// solve returns the best naming. Each evidence takes a piece out of the set, or breaks the rules, or is dropped.
func (r rulebook) solve(seen []evidence) naming {
	n := naming{pieces: make([]xiangqi.Piece, len(seen))}
	costs := hungarian.New(len(seen), len(fullSet()))
	for i := range seen {
		c, otherwise := &seen[i], 0.0
		for name, nats := range c.nats {
			if nats-r.breach > otherwise {
				n.pieces[i], otherwise = PieceNamed(name), nats-r.breach
			}
		}
		n.nats += otherwise
		for slot, name := range fullSet() {
			if piece := PieceNamed(name); piece.CanStand(c.square) {
				nats := c.nats[name] + r.prior*Prior()[name][c.square]
				if piece.Kind() == xiangqi.General {
					nats += r.general
				}
				costs.Set(i, slot, otherwise-nats)
			}
		}
	}
	slots, cost := costs.Solve()
	n.nats -= cost
	for i, slot := range slots {
		if slot != hungarian.Unmatched {
			n.pieces[i] = PieceNamed(fullSet()[slot])
		} else if n.pieces[i] != xiangqi.NoPiece {
			n.breaches++
		}
	}
	return n
}

// chooseRules returns the rules that the pieces seem to have been set down by.
func chooseRules(seen []evidence) rulebook {
	// A misreading costs the game's rules a few nats; disorder costs them many.
	const disorder = 14
	if looseRules.solve(seen).nats > gameRules.solve(seen).nats+disorder {
		return looseRules
	}
	return gameRules
}

// margins returns, for each piece of the best naming, how much worse is the best that names it otherwise.
func (r rulebook) margins(seen []evidence, best naming) []float64 {
	margins := make([]float64, len(seen))
	for i, piece := range best.pieces {
		if piece == xiangqi.NoPiece {
			continue
		}
		nats := &seen[i].nats[NameOf(piece)]
		kept := *nats
		*nats = math.Inf(-1)
		margins[i] = max(0, best.nats-r.solve(seen).nats)
		*nats = kept
	}
	return margins
}
