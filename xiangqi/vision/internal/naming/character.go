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

// sharpening multiplies the classifier's log-probabilities of the kinds: it is trained on harder pieces
// than most real ones. The weights in this package minimise the log-loss of the points on half of the
// labelled photos, each also halved, blurred and relit.
const sharpening = 1.55

// calibrate corrects the log-likelihood of each name for the classifier's want of confidence.
func calibrate(nats *[NumNames]float64, d *sight.Description) {
	for name := range nats {
		nats[name] += (sharpening - 1) * d.Kinds[name%NumKinds]
	}
}

// Likeness is a cosine between embeddings.
const (
	evenFellow    = 0.81 // says nothing of whether two pieces in a sharp picture are of one kind
	evenByBlur    = 0.3  // what that rises by with [illegibility], as a blur makes all pieces alike
	fellowWeight  = 25   // nats for a unit of likeness to another piece in the picture
	mostByFellows = 2    // nats

	evenLikeness   = 0.72 // the same for a learned piece, from another picture
	specimenWeight = 30   // nats for a unit of likeness to it
	leastLikeness  = 0.4  // under which all learned pieces are equally unlike
)

// weighFellows adds to the log-likelihood of each name how like detection i is to the others of that name.
func weighFellows(nats *[NumNames]float64, i int, found []detect.Detection, pieces []xiangqi.Piece, blur float64) {
	var sum, count [NumNames]float64
	for j, piece := range pieces {
		if j == i || piece == xiangqi.NoPiece {
			continue
		}
		odds := max(-mostByFellows, min(mostByFellows, fellowWeight*(sight.Likeness(&found[i].Description, &found[j].Description)-evenFellow-evenByBlur*blur)))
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

// illegibility returns the mean probability that a plain piece is not of the kind that it looks most like.
func illegibility(found []detect.Detection) float64 {
	sum, n := 0.0, 1.0
	for i := range found {
		if d := &found[i]; d.Presence > plainPresence {
			sum, n = sum+1-math.Exp(slices.Max(d.Kinds[:])), n+1
		}
	}
	return sum / n
}
