package decode

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// A Hypothesis is one account of the game so far.
type Hypothesis struct {
	Last *Step
	Cost float64 // over that of the best
	// Reference is what stands on the board in the reference picture, by this account.
	Reference xiangqi.Placement
	// Dissents says that it denies a committed move, rather than having the players take it back.
	Dissents bool
}

// A Beam holds the hypotheses that are alive, the best first. It is never empty,
// and its methods leave it as it is.
type Beam []Hypothesis

const (
	// beamWindow is how far behind the best a hypothesis is given up: odds of 1 in 160,000.
	beamWindow = 12
	// beamWidth holds all the orders of four plies.
	beamWidth = 24
	// revisableSteps is how many committed steps a later picture may still show to be misread.
	revisableSteps = 4
)

// NewBeam returns the beam that is certain of one game, whose position the reference picture shows.
func NewBeam(last *Step) Beam { return Beam{{Last: last, Reference: last.Placement()}} }

// Best returns the last step of the best hypothesis.
func (b Beam) Best() *Step { return b[0].Last }

// Confidence returns the probability, among the hypotheses, that s was played.
func (b Beam) Confidence(s *Step) float64 {
	var with, all float64
	for _, h := range b {
		weight := math.Exp(-h.Cost)
		if all += weight; h.Last.Includes(s) {
			with += weight
		}
	}
	return with / all
}

// Charge returns the beam with something added to the cost of each hypothesis.
func (b Beam) Charge(cost func(*Step) float64) Beam {
	b = slices.Clone(b)
	for i := range b {
		b[i].Cost += cost(b[i].Last)
	}
	return b.pruned()
}

// Commit returns the beam once s, which the best hypothesis includes, is in the
// record. A rival then needs as much evidence as a takeback would.
func (b Beam) Commit(s *Step) Beam {
	b, final := slices.Clone(b), s.Ancestor(s.Depth-revisableSteps)
	for i := range b {
		h := &b[i]
		if h.Dissents = !h.Last.Includes(s); !h.Last.Includes(final) {
			h.Cost = math.Inf(1)
		} else if h.Dissents {
			h.Cost += costTakeback
		}
	}
	return b.pruned()
}

// Withdraw returns the beam once s, which the best hypothesis lacks, is out of the record again. A
// rival that keeps it, and reads the stepping back as moves, then needs as much evidence as a takeback would.
func (b Beam) Withdraw(s *Step) Beam {
	return b.Charge(func(last *Step) float64 {
		if last.Includes(s) {
			return costTakeback
		}
		return 0
	})
}

// Only returns the hypotheses that include s, as the best must.
func (b Beam) Only(s *Step) Beam {
	return slices.DeleteFunc(slices.Clone(b), func(h Hypothesis) bool { return !h.Last.Includes(s) })
}

// Rebased returns the beam for a new reference picture, which shows the present.
func (b Beam) Rebased() Beam {
	b = slices.Clone(b)
	for i := range b {
		b[i].Reference = b[i].Last.Placement()
	}
	return b
}

// pruned sorts b in place, and returns its best hypotheses, each once.
func (b Beam) pruned() (kept Beam) {
	slices.SortStableFunc(b, func(x, y Hypothesis) int { return cmp.Compare(x.Cost, y.Cost) })
	for _, h := range b {
		if h.Cost -= b[0].Cost; h.Cost > beamWindow || len(kept) == beamWidth {
			break
		}
		if !slices.ContainsFunc(kept, func(k Hypothesis) bool { return k.Last.Is(h.Last) }) {
			kept = append(kept, h)
		}
	}
	return kept
}
