package vision

import (
	"math"
	"slices"
	"sync"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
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

// characterNats returns the log-likelihood of each name by the character alone.
func characterNats(d *sight.Description) (nats [numNames]float64) {
	for class, shares := range usageByClass() {
		for side, share := range shares {
			nats[side*numKinds+sight.KindOf(class)] += share * math.Exp(d.Characters[class])
		}
	}
	for name, likelihood := range nats {
		nats[name] = math.Log(likelihood)
	}
	return nats
}

// nameSuspects returns what each suspect is, and by what margin in nats. The set may be nil.
func nameSuspects(suspects []suspect, set *PieceSet) (pieces []xiangqi.Piece, margins []float64) {
	characters := make([][numNames]float64, len(suspects))
	for i := range suspects {
		characters[i] = characterNats(&suspects[i].Description)
		set.weigh(&characters[i], &suspects[i].Description)
	}
	// A first naming sorts the pieces into sides, which shows what tells these two apart.
	redness := firstRedness(suspects)
	claims := makeClaims(suspects, characters, redness)
	rules := chooseRules(claims)
	best := rules.solve(claims)
	for range 2 {
		claims = makeClaims(suspects, characters, refineRedness(suspects, best.pieces, redness))
		best = rules.solve(claims)
	}
	return best.pieces, rules.margins(claims, best)
}

// makeClaims joins the evidence of being a piece, of the character, and of the colour.
func makeClaims(suspects []suspect, characters [][numNames]float64, redness []float64) []claim {
	claims := make([]claim, len(suspects))
	for i := range suspects {
		c := claim{suspects[i].square, characters[i]}
		for kind := range numKinds {
			c.nats[kind] += redness[i]
		}
		top := slices.Max(c.nats[:])
		for name := range c.nats {
			c.nats[name] += suspects[i].presence - top
		}
		// That it is hard to name is no reason to think that a plain piece is not there.
		if excess := suspects[i].presence - 2; excess > 0 {
			for name := range c.nats {
				c.nats[name] += excess
			}
		}
		claims[i] = c
	}
	return claims
}
