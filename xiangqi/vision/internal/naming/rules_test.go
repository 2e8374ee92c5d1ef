package naming

import (
	"math"
	"slices"
	"testing"

	"github.com/crescent/crescent/xiangqi"
)

func TestRulesSettleDoubts(t *testing.T) {
	// on returns a evidence whose best name leads the second by so many nats.
	on := func(square, names string, lead float64) evidence {
		sq, _ := xiangqi.ParseSquare(square)
		c := evidence{square: sq}
		for name := range c.nats {
			c.nats[name] = map[string]float64{names[:1]: 20, names[1:]: 20 - lead}[PieceNamed(name).String()]
		}
		return c
	}
	for _, c := range []struct {
		why  string
		seen []evidence
		want string
	}{
		{"a third horse", []evidence{on("a5", "NR", 5), on("b5", "NR", 1), on("c5", "NR", 5)}, "NRN"},
		{"an elephant over the river", []evidence{on("e6", "BC", 2)}, "C"},
		{"a soldier behind its start", []evidence{on("b1", "PR", 2)}, "R"},
		{"the only possible general", []evidence{on("e8", "ak", 2)}, "k"},
		{"plain sight outweighs the rules", []evidence{on("e6", "BC", 15)}, "B"},
	} {
		best, got := gameRules.solve(c.seen), ""
		for _, piece := range best.pieces {
			got += piece.String()
		}
		if margin := slices.Min(gameRules.margins(c.seen, best)); got != c.want || margin <= 0 || math.IsInf(margin, 0) {
			t.Errorf("%s: got %s by %.1f nats, want %s", c.why, got, margin, c.want)
		}
	}
}
