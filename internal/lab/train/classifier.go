package main

import (
	"math"

	"github.com/crescent/crescent/internal/nn"
	"github.com/crescent/crescent/internal/sight"
)

// A classifierCourse teaches what a patch says, which way up, and in what colour.
type classifierCourse struct {
	cards []card
	asked [8]question
}

// A question is a card as it was shown.
type question struct {
	card
	recoloured bool // so that Red no longer holds
}

func (*classifierCourse) network() *nn.Net { return sight.NewClassifier() }

func (c *classifierCourse) add(e *example) { c.cards = append(c.cards, e.Cards...) }

func (c *classifierCourse) pose(d dice, input *nn.Tensor) {
	input.Resize(len(c.asked), sight.Spokes, sight.Rings, sight.PolarChannels)
	for i := range c.asked {
		q, polar := question{card: pick(d, c.cards...)}, input.Picture(i)
		turn := d.between(0, 2*math.Pi)
		q.Spin -= turn
		warp := sight.Similarity(turn, math.Exp(0.02+d.normal(0.11)), d.scatter(pick(d, 0.04, 0.06, 0.11)))
		for axis := range warp {
			for term := 1; term < len(warp[axis]); term++ {
				warp[axis][term] += float32(d.normal(0.045))
			}
		}
		(*sight.Patch)(q.Patch).Unroll(polar, &warp)
		sight.Normalize(polar)
		q.recoloured = spoil(d, polar)
		c.asked[i] = q
	}
}

// spoil alters the contrast and colours of a polar picture, and may hide a part of it,
// so that no one stroke decides. It reports whether the colours have lost their meaning.
func spoil(d dice, polar []float32) (recoloured bool) {
	gain := math.Exp(d.normal(0.12))
	gains := [sight.PolarChannels]float32{float32(gain), float32(gain * d.between(0.5, 1.3)), float32(gain * d.between(0.4, 1.4))}
	if recoloured = d.chance(0.15); recoloured {
		for i := range gains {
			gains[i] *= pick[float32](d, -1, 1)
		}
	}
	for i := 0; i < len(polar); i += sight.PolarChannels {
		polar[i], polar[i+1], polar[i+2] = polar[i]*gains[0], polar[i+1]*gains[1], polar[i+2]*gains[2]
	}
	if d.chance(0.3) {
		spoke, ring := d.IntN(sight.Spokes), d.IntN(sight.Rings-4)
		keep, level := float32(d.between(0, 0.4)), float32(d.normal(0.8))
		rings := min(4+d.IntN(8), sight.Rings-ring)
		for i := range 5 + d.IntN(12) {
			part := polar[((spoke+i)%sight.Spokes*sight.Rings+ring)*sight.PolarChannels:][:rings*sight.PolarChannels]
			for j := 0; j < len(part); j += sight.PolarChannels {
				part[j], part[j+1], part[j+2] = keep*part[j]+level, keep*part[j+1], keep*part[j+2]
			}
		}
	}
	return recoloured
}

func (c *classifierCourse) mark(answers, slope *nn.Tensor, t tally) {
	const doubt = 0.01 // the share of the target that is spread over all answers
	for i, q := range c.asked {
		chances, turns := sight.Softmax(answers, i), turnShares(&q.card)
		right, redness := 0.0, float32(0)
		for turn, share := range turns {
			right += chances[turn][q.Class]
			redness += answers.At(i, 0, turn)[sight.ClassRed] / sight.Turns
			for class, chance := range chances[turn] {
				want := (1-doubt)*share*oneIf(class == q.Class) + doubt/float64(sight.Turns*sight.Classes)
				slope.At(i, 0, turn)[class] = float32(chance - want)
			}
		}
		t.add("loss", -math.Log(right))
		t.add("unsure", oneIf(right < 0.5))
		if q.Class == sight.ClassBlank || q.recoloured {
			continue
		}
		loss, byRedness := crossEntropy(redness, oneIf(q.Red))
		t.add("colour", loss)
		for turn := range turns {
			slope.At(i, 0, turn)[sight.ClassRed] = 0.5 * byRedness / sight.Turns
		}
	}
}

// turnShares divides a card's rotation between the two nearest turns. A blank has all equally.
func turnShares(c *card) (shares [sight.Turns]float64) {
	for turn := range shares {
		away := math.Remainder(c.Spin/(2*math.Pi)*sight.Turns-float64(turn), sight.Turns)
		shares[turn] = max(0, 1-math.Abs(away))
		if c.Class == sight.ClassBlank {
			shares[turn] = 1.0 / sight.Turns
		}
	}
	return shares
}
