package scene

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// random is a source of randomness that can be copied.
type random struct{ source rand.PCG }

func newRandom(seed uint64) random { return random{*rand.NewPCG(seed, seed*0x9e3779b97f4a7c15+1)} }

func (rng *random) seed() uint64          { return rng.source.Uint64() }
func (rng *random) intN(n int) int        { return int(rng.between(0, float64(n))) }
func (rng *random) chance(p float64) bool { return rng.between(0, 1) < p }
func (rng *random) between(lo, hi float64) float64 {
	return lo + (hi-lo)*float64(rng.seed()>>11)/(1<<53)
}
func (rng *random) amount(lo, hi float64) float32 { return float32(rng.between(lo, hi)) }
func (rng *random) within(r float64) float64      { return rng.between(-r, r) }
func (rng *random) vec(r float64) r2.Vec          { return r2.Vec{X: rng.within(r), Y: rng.within(r)} }
func (rng *random) direction() r2.Vec             { return heading(rng.within(math.Pi)) }

// normal is close to Gaussian, but never beyond three standard deviations.
func (rng *random) normal(sigma float64) float64 {
	return rng.within(sigma) + rng.within(sigma) + rng.within(sigma)
}

// maybe returns a number between lo and hi with probability p, and otherwise 0.
func (rng *random) maybe(p, lo, hi float64) float64 {
	if !rng.chance(p) {
		return 0
	}
	return rng.between(lo, hi)
}

func pick[T any](rng *random, choices ...T) T { return choices[rng.intN(len(choices))] }

// tint returns a gain near 1 that differs by up to spread in red and blue.
func (rng *random) tint(spread float64) RGB {
	return RGB{1 + float32(rng.within(spread)), 1 + float32(rng.within(spread/3)), 1 + float32(rng.within(spread))}
}

// colour returns something like one of the given colours.
func (rng *random) colour(choices ...uint32) RGB {
	return Hex(pick(rng, choices...)).times(rng.tint(0.05)).Scale(rng.amount(0.88, 1.04))
}

// anyColour returns a colour, more often dull than vivid.
func (rng *random) anyColour() RGB {
	return Grey(rng.amount(0.05, 0.95)).Mix(RGB{rng.amount(0, 1), rng.amount(0, 1), rng.amount(0, 1)}, rng.amount(0, 1))
}
