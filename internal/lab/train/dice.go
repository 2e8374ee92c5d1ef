package main

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// dice is a seeded source of the random choices in training.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0x7261696e))} }

func (d dice) chance(p float64) bool          { return d.Float64() < p }
func (d dice) between(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }
func (d dice) normal(sigma float64) float64   { return sigma * d.NormFloat64() }
func (d dice) scatter(sigma float64) r2.Vec   { return r2.Vec{X: d.normal(sigma), Y: d.normal(sigma)} }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
