package scene

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// dice is a source of randomness that can be copied.
type dice struct{ source rand.PCG }

func newDice(seed uint64) dice { return dice{*rand.NewPCG(seed, seed*0x9e3779b97f4a7c15+1)} }

func (d *dice) seed() uint64                   { return d.source.Uint64() }
func (d *dice) intN(n int) int                 { return int(d.between(0, float64(n))) }
func (d *dice) chance(p float64) bool          { return d.between(0, 1) < p }
func (d *dice) between(lo, hi float64) float64 { return lo + (hi-lo)*float64(d.seed()>>11)/(1<<53) }
func (d *dice) amount(lo, hi float64) float32  { return float32(d.between(lo, hi)) }
func (d *dice) within(r float64) float64       { return d.between(-r, r) }
func (d *dice) vec(r float64) r2.Vec           { return r2.Vec{X: d.within(r), Y: d.within(r)} }
func (d *dice) direction() r2.Vec              { return heading(d.within(math.Pi)) }

// normal is close to Gaussian, but never beyond three standard deviations.
func (d *dice) normal(sigma float64) float64 {
	return d.within(sigma) + d.within(sigma) + d.within(sigma)
}

// maybe returns a number between lo and hi with probability p, and otherwise 0.
func (d *dice) maybe(p, lo, hi float64) float64 {
	if !d.chance(p) {
		return 0
	}
	return d.between(lo, hi)
}

func pick[T any](d *dice, choices ...T) T { return choices[d.intN(len(choices))] }

// tint returns a gain near 1 that differs by up to spread in red and blue.
func (d *dice) tint(spread float64) RGB {
	return RGB{1 + float32(d.within(spread)), 1 + float32(d.within(spread/3)), 1 + float32(d.within(spread))}
}

// colour returns something like one of the given colours.
func (d *dice) colour(choices ...uint32) RGB {
	return Hex(pick(d, choices...)).times(d.tint(0.05)).Scale(d.amount(0.88, 1.04))
}

// anyColour returns a colour, more often dull than vivid.
func (d *dice) anyColour() RGB {
	return Grey(d.amount(0.05, 0.95)).Mix(RGB{d.amount(0, 1), d.amount(0, 1), d.amount(0, 1)}, d.amount(0, 1))
}
