package naming

import (
	"math"
	"math/rand/v2"
	"testing"
)

// bestByTrial returns the best sum over every way to give the detections the first few names or none,
// if the first detection has a given name.
func bestByTrial(a *assignment, few, first int) float64 {
	var counts [NumNames]int
	var try func(i, name int) float64
	try = func(i, name int) float64 {
		nats, rest := a.worths[i][name], 0.0
		if name != none {
			nats += a.gains[name][counts[name]]
			counts[name]++
			defer func() { counts[name]-- }()
		}
		if i+1 < len(a.worths) {
			rest = try(i+1, none)
			for next := range few {
				rest = max(rest, try(i+1, next))
			}
		}
		return nats + rest
	}
	return try(0, first)
}

func TestAssignmentAgainstTrial(t *testing.T) {
	const few, hopeless = 3, -100
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		a := &assignment{worths: make([]byName, 1+rng.IntN(5))}
		for name := range NumNames {
			for k, gain := 0, 4*rng.NormFloat64(); k < mostOfAName; k++ {
				a.gains[name][k] = gain
				gain -= float64(rng.IntN(4))
			}
			for i := range a.worths {
				if a.worths[i][name] = hopeless; name < few {
					a.worths[i][name] = float64(rng.IntN(12) - 3) // whole numbers make ties
				}
			}
		}
		nats, best := a.solve(), math.Inf(-1)
		own, prices := a.names[0], a.prices()
		for _, name := range []int{0, 1, 2, none} {
			want := bestByTrial(a, few, name)
			if got := nats + a.worths[0][name] - a.worths[0][own] - prices[own][name]; math.Abs(got-want) > 1e-6 {
				t.Fatalf("with the first named %d: got %v, want %v", name, got, want)
			}
			best = max(best, want)
		}
		if math.Abs(nats-best) > 1e-6 {
			t.Fatalf("got %v, want %v", nats, best)
		}
	}
}
