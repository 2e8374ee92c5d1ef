package main

import (
	"math"

	"github.com/crescent/crescent/internal/nn"
	"github.com/crescent/crescent/internal/sight"
)

// A classifierTask teaches what a patch says, which way up, and in what colour.
type classifierTask struct {
	patches []labelledPatch
	batch   [8]augmentedPatch
}

// An augmentedPatch is a patch as the network was shown it.
type augmentedPatch struct {
	labelledPatch
	recoloured bool // so that Red no longer holds
}

func (*classifierTask) network() *nn.Net { return sight.NewClassifier() }

func (c *classifierTask) add(e *example) { c.patches = append(c.patches, e.Patches...) }

func (c *classifierTask) sample(rng random, input *nn.Tensor) {
	input.Resize(len(c.batch), sight.Spokes, sight.Rings, sight.PolarChannels)
	for i := range c.batch {
		q, polar := augmentedPatch{labelledPatch: pick(rng, c.patches...)}, input.Picture(i)
		turn := rng.between(0, 2*math.Pi)
		q.Spin -= turn
		warp := sight.Similarity(turn, math.Exp(0.02+rng.normal(0.11)), rng.scatter(pick(rng, 0.04, 0.06, 0.11)))
		for axis := range warp {
			for term := 1; term < len(warp[axis]); term++ {
				warp[axis][term] += float32(rng.normal(0.045))
			}
		}
		(*sight.Patch)(q.Patch).Unroll(polar, &warp)
		sight.Normalize(polar)
		q.recoloured = distort(rng, polar) || q.Colourless
		c.batch[i] = q
	}
}

// distort alters the contrast and colours of a polar picture, and may hide a part of it,
// so that no one stroke decides. It reports whether the colours have lost their meaning.
func distort(rng random, polar []float32) (recoloured bool) {
	gain := math.Exp(rng.normal(0.12))
	gains := [sight.PolarChannels]float32{float32(gain), float32(gain * rng.between(0.5, 1.3)), float32(gain * rng.between(0.4, 1.4))}
	if recoloured = rng.chance(0.15); recoloured {
		for i := range gains {
			gains[i] *= pick[float32](rng, -1, 1)
		}
	}
	for i := 0; i < len(polar); i += sight.PolarChannels {
		polar[i], polar[i+1], polar[i+2] = polar[i]*gains[0], polar[i+1]*gains[1], polar[i+2]*gains[2]
	}
	if rng.chance(0.2) {
		spoke, ring := rng.IntN(sight.Spokes), rng.IntN(sight.Rings-4)
		keep, level := float32(rng.between(0, 0.4)), float32(rng.normal(0.8))
		rings := min(4+rng.IntN(8), sight.Rings-ring)
		for i := range 5 + rng.IntN(12) {
			part := polar[((spoke+i)%sight.Spokes*sight.Rings+ring)*sight.PolarChannels:][:rings*sight.PolarChannels]
			for j := 0; j < len(part); j += sight.PolarChannels {
				part[j], part[j+1], part[j+2] = keep*part[j]+level, keep*part[j+1], keep*part[j+2]
			}
		}
	}
	return recoloured
}

func (c *classifierTask) loss(outputs, slope *nn.Tensor, t metrics) {
	for i, q := range c.batch {
		q.classLoss(outputs, slope, i, t)
		if q.Class == sight.ClassBlank || q.recoloured {
			continue
		}
		var red float32
		for turn := range sight.Turns {
			red += outputs.At(i, 0, turn)[sight.ClassRed] / sight.Turns
		}
		loss, by := crossEntropy(red, oneIf(q.Red))
		t.add("colour", loss)
		for turn := range sight.Turns {
			slope.At(i, 0, turn)[sight.ClassRed] = 0.5 * by / sight.Turns
		}
	}
}

// classLoss judges what picture i of the outputs says of the character and its rotation.
func (p *labelledPatch) classLoss(outputs, slope *nn.Tensor, i int, t metrics) {
	const smoothing = 0.01 // the share of the target that is spread over all outputs
	chances, right := sight.Softmax(outputs, i), 0.0
	for turn, share := range turnShares(p) {
		right += chances[turn][p.Class]
		for class, chance := range chances[turn] {
			want := (1-smoothing)*share*oneIf(class == p.Class) + smoothing/float64(sight.Turns*sight.Classes)
			slope.At(i, 0, turn)[class] = float32(chance - want)
		}
	}
	t.add("loss", -math.Log(right))
	t.add("unsure", oneIf(right < 0.5))
}

// turnShares divides a patch's rotation between the two nearest turns. A blank has all equally.
func turnShares(c *labelledPatch) (shares [sight.Turns]float64) {
	for turn := range shares {
		away := math.Remainder(c.Spin/(2*math.Pi)*sight.Turns-float64(turn), sight.Turns)
		shares[turn] = max(0, 1-math.Abs(away))
		if c.Class == sight.ClassBlank {
			shares[turn] = 1.0 / sight.Turns
		}
	}
	return shares
}
