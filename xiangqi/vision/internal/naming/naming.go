// Package naming gives the detections in a picture their kinds and sides, by their
// characters, their colours, their likeness to each other and the rules.
package naming

import (
	"math"
	"slices"
	"sync"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// usage is the share of sets in which Red and Black write their piece with each character.
var usage = map[rune][2]float64{
	'帥': {0.8, 0.01}, '帅': {0.18, 0.01}, '將': {0.01, 0.6}, '将': {0.01, 0.38},
	'仕': {0.7, 0.05}, '士': {0.3, 0.95},
	'相': {0.95, 0.03}, '象': {0.05, 0.97},
	'傌': {0.25, 0.01}, '馬': {0.65, 0.87}, '马': {0.1, 0.12},
	'俥': {0.25, 0.01}, '車': {0.65, 0.87}, '车': {0.1, 0.12},
	'炮': {0.9, 0.4}, '砲': {0.09, 0.35}, '包': {0.01, 0.25},
	'兵': {0.8, 0.2}, '卒': {0.2, 0.8},
}

// usageByClass is usage in the order of the classifier's characters.
var usageByClass = sync.OnceValue(func() (shares [len(sight.Characters)][2]float64) {
	for i, character := range sight.Characters {
		shares[i] = usage[character]
	}
	return shares
})

// CharacterNats returns the log-likelihood of each name by the character alone.
func CharacterNats(d *sight.Description) (nats [NumNames]float64) {
	for class, shares := range usageByClass() {
		for side, share := range shares {
			nats[side*NumKinds+sight.KindOf(class)] += share * math.Exp(d.Characters[class])
		}
	}
	for name, likelihood := range nats {
		nats[name] = math.Log(likelihood)
	}
	return nats
}

// trustPlainSight counts further against the other kinds where the model is as sure as it gets.
// It is trained never to be quite certain, which would let the rules overturn a plain piece.
func trustPlainSight(nats *[NumNames]float64, d *sight.Description) {
	const fair, plain, bonus = 0.94, 0.99, 8 // two probabilities, and nats
	top := slices.Max(d.Kinds[:])
	for name := range nats {
		if d.Kinds[name%NumKinds] < top {
			nats[name] -= bonus * max(0, min(1, (math.Exp(top)-fair)/(plain-fair)))
		}
	}
}

// Name returns what each detection is, and by what margin in nats. The set may be nil.
func Name(found []detect.Detection, set Specimens) (pieces []xiangqi.Piece, margins []float64) {
	characters, presence := make([][NumNames]float64, len(found)), make([]float64, len(found))
	for i := range found {
		s := &found[i]
		characters[i], presence[i] = CharacterNats(&s.Description), s.Presence
		if set == nil {
			trustPlainSight(&characters[i], &s.Description)
		} else {
			// A strange character passes for none, until the set shows it to be one.
			likest := set.weigh(&characters[i], &s.Description)
			presence[i] += max(0, likest) * s.Blank * s.Face.Score
		}
	}
	redness, seen := firstRedness(found, set), make([]evidence, len(found))
	for i := range found {
		seen[i] = newEvidence(found[i].Square, presence[i], characters[i], redness[i])
	}
	rules := chooseRules(seen)
	best := rules.solve(seen)

	// Each naming shows what tells the sides of this set apart, and what each kind looks like.
	for range 2 {
		for i, red := range refineRedness(found, best.pieces, set) {
			nats := characters[i]
			weighFellows(&nats, i, found, best.pieces)
			seen[i] = newEvidence(found[i].Square, presence[i], nats, redness[i]+red)
		}
		best = rules.solve(seen)
	}
	return best.pieces, rules.margins(seen, best)
}

// weighFellows adds to the log-likelihood of each name how like detection i is to the others of that name.
func weighFellows(nats *[NumNames]float64, i int, found []detect.Detection, pieces []xiangqi.Piece) {
	var sum, count [NumNames]float64
	for j, piece := range pieces {
		if j == i || piece == xiangqi.NoPiece {
			continue
		}
		odds := max(-3, min(3, 14*(sight.Likeness(&found[i].Description, &found[j].Description)-0.72)))
		trust := (1 + 2*math.Exp(found[j].Kinds[piece.Kind()-xiangqi.General])) / 3
		sum[NameOf(piece)] += trust * odds
		count[NameOf(piece)]++
	}
	for name := range nats {
		if count[name] > 0 {
			nats[name] += sum[name] / count[name]
		} else if rival := (name + NumKinds) % NumNames; sum[rival] > 0 {
			// The two sides may share a character, so likeness tells the kind but not the side.
			nats[name] += sum[rival] / count[rival]
		}
	}
}

// newEvidence joins the log-odds of being a piece, the log-likelihood of each name, and the log-odds of being Red's.
func newEvidence(sq xiangqi.Square, presence float64, nats [NumNames]float64, redness float64) evidence {
	for kind := range NumKinds {
		nats[kind] += redness
	}
	// That it is hard to name is no reason to think that a plain piece is not there.
	presence += max(0, presence-2)
	top := slices.Max(nats[:])
	for name := range nats {
		nats[name] += presence - top
	}
	return evidence{sq, nats}
}
