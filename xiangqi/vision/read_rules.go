package vision

import (
	"math"
	"sync"

	"github.com/crescent/crescent/xiangqi"
)

// numNames counts the different pieces. A name is an index into a table of them, Red's seven first.
const (
	numKinds = 7
	numNames = 2 * numKinds
)

func nameOf(p xiangqi.Piece) int { return int(p.Side())*numKinds + int(p.Kind()-xiangqi.General) }

func pieceNamed(name int) xiangqi.Piece {
	return xiangqi.NewPiece(xiangqi.Side(name/numKinds), xiangqi.General+xiangqi.Kind(name%numKinds))
}

// A claim is the evidence that a point holds each piece rather than none, in nats.
type claim struct {
	square xiangqi.Square
	nats   [numNames]float64
}

// A rulebook says how much a reading loses by breaking the rules, in nats.
type rulebook struct {
	breach  float64 // for each piece too many, or where it cannot stand
	general float64 // for each general that is missing
	habit   float64 // the weight of homeliness
}

var (
	// gameRules is for positions that come from games.
	gameRules = rulebook{breach: 6, general: 4, habit: 1}
	// looseRules is for pieces that someone has set down anywhere.
	looseRules = rulebook{breach: 1}
)

// homeliness is the logarithm of how much likelier than the average a piece is on a point,
// if it is still where it started a quarter of the time, and else on any point open to it.
var homeliness = sync.OnceValue(func() *[numNames][xiangqi.NumSquares]float64 {
	const (
		atHome  = 0.25
		average = 2.0 / xiangqi.NumSquares
	)
	table, start := new([numNames][xiangqi.NumSquares]float64), xiangqi.Start()
	for name := range table {
		piece, open := pieceNamed(name), 0.0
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
	for name := range numNames {
		for range pieceNamed(name).Kind().Count() {
			names = append(names, name)
		}
	}
	return names
})

// A naming is a piece, or none, for each claim.
type naming struct {
	pieces   []xiangqi.Piece
	nats     float64
	breaches int
}

// solve returns the best naming. Each claim takes a piece out of the set, or breaks the rules, or is dropped.
func (r rulebook) solve(claims []claim) naming {
	n := naming{pieces: make([]xiangqi.Piece, len(claims))}
	costs := newCostTable(len(claims), len(fullSet()))
	for i := range claims {
		c, otherwise := &claims[i], 0.0
		for name, nats := range c.nats {
			if nats-r.breach > otherwise {
				n.pieces[i], otherwise = pieceNamed(name), nats-r.breach
			}
		}
		n.nats += otherwise
		for slot, name := range fullSet() {
			if piece := pieceNamed(name); piece.CanStand(c.square) {
				nats := c.nats[name] + r.habit*homeliness()[name][c.square]
				if piece.Kind() == xiangqi.General {
					nats += r.general
				}
				costs.set(i, slot, otherwise-nats)
			}
		}
	}
	slots, cost := costs.match()
	n.nats -= cost
	for i, slot := range slots {
		if slot != unmatched {
			n.pieces[i] = pieceNamed(fullSet()[slot])
		} else if n.pieces[i] != xiangqi.NoPiece {
			n.breaches++
		}
	}
	return n
}

// chooseRules returns the rules that the pieces seem to have been set down by.
func chooseRules(claims []claim) rulebook {
	// A misreading costs the game's rules a few nats; disorder costs them many.
	const disorder = 14
	if looseRules.solve(claims).nats > gameRules.solve(claims).nats+disorder {
		return looseRules
	}
	return gameRules
}

// margins returns, for each piece of the best naming, how much worse is the best that names it otherwise.
func (r rulebook) margins(claims []claim, best naming) []float64 {
	margins := make([]float64, len(claims))
	for i, piece := range best.pieces {
		if piece == xiangqi.NoPiece {
			continue
		}
		nats := &claims[i].nats[nameOf(piece)]
		kept := *nats
		*nats = math.Inf(-1)
		margins[i] = max(0, best.nats-r.solve(claims).nats)
		*nats = kept
	}
	return margins
}
