package naming

import (
	_ "embed"
	"encoding/json"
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

// A census holds a number for each name on each point.
type census [NumNames][xiangqi.NumSquares]float64

func newCensus(count func(xiangqi.Piece, xiangqi.Square) float64) *census {
	c := new(census)
	for name := range c {
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			c[name][sq] = count(PieceNamed(name), sq)
		}
	}
	return c
}

// priorFile is written by "train prior"; see docs/model.md.
//
//go:embed prior.json
var priorFile []byte

// phases say how many pieces of each name stand on each point, on average, in each phase of a game.
var phases = sync.OnceValue(func() (all []*census) {
	const per = 10_000 // positions
	var counts [][NumKinds][xiangqi.NumRanks][xiangqi.NumFiles/2 + 1]float64
	if err := json.Unmarshal(priorFile, &counts); err != nil {
		panic("naming: embedded prior: " + err.Error())
	}
	for i := range counts {
		all = append(all, newCensus(func(p xiangqi.Piece, sq xiangqi.Square) float64 {
			if p.Side() == xiangqi.Black {
				sq = xiangqi.NumSquares - 1 - sq
			}
			return counts[i][p.Kind()-xiangqi.General][sq.Rank()][min(sq.File(), xiangqi.NumFiles-1-sq.File())] / per
		}))
	}
	return all
})

// Prior is the logarithm of how much likelier than the average a piece is on a point early in a game.
var Prior = sync.OnceValue(func() *[NumNames][xiangqi.NumSquares]float64 {
	const average, evenly = 2.0 / xiangqi.NumSquares, 0.6 // pieces are judged one by one, so none may say much
	usual := smoothed(phases()[1], evenly)
	return (*[NumNames][xiangqi.NumSquares]float64)(newCensus(func(p xiangqi.Piece, sq xiangqi.Square) float64 {
		return math.Log(usual[NameOf(p)][sq] / average)
	}))
})

// A source is one way in which pieces come to stand on a board. The prior is a mixture of them.
//
// Its probability of a placement is a product over the names: where for each piece, times byCount for their number.
type source struct {
	share    float64 // of all boards
	lawful   bool    // it tells the points apart
	where    census
	logWhere census
	byCount  [NumNames][mostOfAName + 1]float64
}

// mostOfAName bounds the counts that are told apart. Each further piece costs what the last did.
const mostOfAName = 9

// The shares of boards are those of half of the labelled photos, rounded towards games.
const (
	startShare     = 0.3
	settingUpShare = 0.01
	gameShare      = 0.49
	problemShare   = 0.05  // a few pieces, where they can stand
	posedShare     = 0.15  // pieces of one set, anywhere
	mixedShare     = 0.001 // pieces of several sets, which no labelled photo has
)

// What may be amiss on a board that is otherwise lawful.
const (
	missingAtStart = 0.02   // the probability that a piece has not been set up
	exchanged      = 0.02   // the odds that it has been set up on another's point
	astray         = 0.015  // that it stands anywhere at all
	surplus        = 0.0003 // that there is one more of its name than a set has
	unusual        = 0.12   // the share of pieces that people play where the engine would not
	mostSurvival   = 0.998  // even a general may be in someone's hand
)

// sources are the start position, the phases of a game, endgame problems, and boards that were posed anyhow.
var sources = sync.OnceValue(newSources)

func newSources() []*source {
	const most, half, few = 0.9, 0.5, 0.1 // of a set's pieces
	all := []*source{setUp(startShare, 1-missingAtStart), setUp(settingUpShare, half)}
	for _, phase := range phases() {
		all = append(all, newSource(gameShare/float64(len(phases())), surplus, smoothed(phase, unusual)))
	}
	all = append(all, newSource(problemShare, surplus, smoothed(newCensus(func(p xiangqi.Piece, _ xiangqi.Square) float64 {
		if p.Kind() == xiangqi.General {
			return 1.0 / xiangqi.NumSquares
		}
		return 2 * few * float64(p.Kind().Count()) / xiangqi.NumSquares
	}), 1)))
	for _, s := range all {
		s.lawful = true
		s.allow(func(xiangqi.Piece, xiangqi.Square) float64 { return astray / xiangqi.NumSquares })
	}
	anywhere := func(survival float64) *census {
		return newCensus(func(p xiangqi.Piece, _ xiangqi.Square) float64 {
			return survival * float64(p.Kind().Count()) / xiangqi.NumSquares
		})
	}
	return append(all,
		newSource(posedShare/3, surplus, anywhere(most)), newSource(posedShare/3, surplus, anywhere(half)),
		newSource(posedShare/3, surplus, anywhere(few)), newSource(mixedShare, 2, anywhere(half)))
}

// setUp returns the source in which a share of the pieces stand where they start.
func setUp(share, present float64) *source {
	start := xiangqi.Start()
	s := newSource(share, surplus, newCensus(func(p xiangqi.Piece, sq xiangqi.Square) float64 {
		switch {
		case start.At(sq) != p:
			return 0
		case p.Kind() == xiangqi.General: // the last to be forgotten
			return 1 - (1-present)*(1-present)
		}
		return present
	}))
	// Exchanges come in pairs, which are too rare to count in the normalisation.
	s.allow(func(p xiangqi.Piece, sq xiangqi.Square) float64 {
		other := start.At(sq)
		if other == xiangqi.NoPiece || other == p || other.Side() != p.Side() || other.Kind() == xiangqi.Soldier || p.Kind() == xiangqi.Soldier {
			return 0
		}
		return exchanged / float64(p.Kind().Count())
	})
	return s
}

// smoothed spreads a share of each name's pieces evenly over the points where they can stand.
func smoothed(c *census, share float64) *census {
	out := new(census)
	for name := range c {
		piece, total, open := PieceNamed(name), 0.0, 0.0
		for sq, count := range c[name] {
			if total += count; piece.CanStand(xiangqi.Square(sq)) {
				open++
			}
		}
		scale := min(1, mostSurvival*float64(piece.Kind().Count())/total)
		for sq, count := range c[name] {
			if piece.CanStand(xiangqi.Square(sq)) {
				out[name][sq] = scale * ((1-share)*count + share*total/open)
			}
		}
	}
	return out
}

// newSource returns the source in which each piece of a set is on the board or not, and on one point or another,
// by itself, so that a census comes about. A piece more than that has the given odds.
func newSource(share, more float64, c *census) *source {
	s := &source{share: share}
	for name := range c {
		inSet, total := PieceNamed(name).Kind().Count(), 0.0
		for _, count := range c[name] {
			total += count
		}
		for sq, count := range c[name] {
			s.where[name][sq] = count / total
			s.logWhere[name][sq] = math.Log(count / total)
		}
		weights, ways, sum := &s.byCount[name], symmetricSums(&s.where[name], mostOfAName), 1.0
		weights[0] = 1
		for k := 1; k <= mostOfAName; k++ {
			step := more
			if k <= inSet { // their number is binomial, however many ways there are to place them
				step = max(more, float64(inSet-k+1)/float64(k)*total/(float64(inSet)-total)*ways[k-1]/ways[k])
			}
			weights[k] = weights[k-1] * step
			sum += weights[k] * ways[k]
		}
		for k := range weights {
			weights[k] /= sum
		}
	}
	return s
}

// allow adds to the weight of each piece on each point.
func (s *source) allow(weight func(xiangqi.Piece, xiangqi.Square) float64) {
	for name := range NumNames {
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			s.where[name][sq] += weight(PieceNamed(name), sq)
			s.logWhere[name][sq] = math.Log(s.where[name][sq])
		}
	}
}

// symmetricSums returns, for each k up to most, the sum of the products of every k of the weights.
func symmetricSums(weights *[xiangqi.NumSquares]float64, most int) (sums [mostOfAName + 1]float64) {
	sums[0] = 1
	for _, w := range weights {
		for k := most; k > 0; k-- {
			sums[k] += w * sums[k-1]
		}
	}
	return sums
}
