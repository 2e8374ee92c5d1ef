package main

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// random is a seeded source of the random choices in training.
type random struct{ *rand.Rand }

func newRandom(seed uint64) random { return random{rand.New(rand.NewPCG(seed, 0x7261696e))} }

func (rng random) chance(p float64) bool          { return rng.Float64() < p }
func (rng random) between(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }
func (rng random) normal(sigma float64) float64   { return sigma * rng.NormFloat64() }
func (rng random) scatter(sigma float64) r2.Vec {
	return r2.Vec{X: rng.normal(sigma), Y: rng.normal(sigma)}
}

func pick[T any](rng random, choices ...T) T { return choices[rng.IntN(len(choices))] }
