package naming

import (
	"math"
	"slices"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// A Specimen is a picture of a known piece.
type Specimen struct {
	Piece xiangqi.Piece
	Patch *sight.Patch
	sight.Description
}

// NewSpecimen describes the picture of a known piece.
func NewSpecimen(piece xiangqi.Piece, patch *sight.Patch) Specimen {
	return Specimen{piece, patch, sight.Study(patch, 2)}
}

// Specimens are what the pieces of one physical set look like. Nil is no set.
type Specimens []Specimen

// WithoutMisplaced deletes the pieces that were set up on the wrong point: those that the model
// plainly reads as another kind, though it reads one of their fellows rightly.
func (s Specimens) WithoutMisplaced() Specimens {
	const sure, ruledOut = 0.9, 0.02 // probabilities of the kind that a piece should be
	belief := func(sp *Specimen) float64 { return math.Exp(sp.Kinds[sp.Piece.Kind()-xiangqi.General]) }
	var legible [NumNames]bool
	for i := range s {
		if sp := &s[i]; belief(sp) > sure {
			legible[NameOf(sp.Piece)] = true
		}
	}
	return slices.DeleteFunc(s, func(sp Specimen) bool { return legible[NameOf(sp.Piece)] && belief(&sp) < ruledOut })
}

// weigh adds to the log-likelihood of each name how like d is to the set's pieces
// of that name, and returns the most that it added.
func (s Specimens) weigh(nats *[NumNames]float64, d *sight.Description) (most float64) {
	var likest [NumNames]float64
	for i := range s {
		name := NameOf(s[i].Piece)
		likest[name] = max(likest[name], leastLikeness, sight.Likeness(d, &s[i].Description))
	}
	for name, likeness := range likest {
		if likeness > 0 { // else the set has no such piece
			odds := specimenWeight * (likeness - evenLikeness)
			nats[name] += odds
			most = max(most, odds)
		}
	}
	return most
}

// Agreement returns how well the model's idea of red and black fits the sides, from -1 to 1.
func (s Specimens) Agreement() (mean float64) {
	for i := range s {
		mean += math.Tanh(s[i].Red) * (1 - 2*float64(s[i].Piece.Side())) / float64(len(s))
	}
	return mean
}
