package vision

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
)

// cheapestByTrial tries every assignment of the rows from row on.
func cheapestByTrial(t costTable, row int, taken uint) float64 {
	if row == t.rows {
		return 0
	}
	best := cheapestByTrial(t, row+1, taken)
	for col := range t.cols {
		if taken>>col&1 == 0 {
			best = min(best, t.costs[row*t.cols+col]+cheapestByTrial(t, row+1, taken|1<<col))
		}
	}
	return best
}

func TestMatchFindsTheCheapest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := newCostTable(rapid.IntRange(0, 6).Draw(t, "rows"), rapid.IntRange(0, 5).Draw(t, "cols"))
		for i := range table.costs {
			table.costs[i] = float64(rapid.IntRange(-9, 3).Draw(t, "cost"))
		}
		columns, total := table.match()
		sum := 0.0
		for row, col := range columns {
			if col != unmatched {
				sum += table.costs[row*table.cols+col]
				if slices.Index(columns, col) != row {
					t.Fatalf("column %d is taken twice", col)
				}
			}
		}
		if want := cheapestByTrial(table, 0, 0); total != want || sum != want {
			t.Fatalf("%v costs %v and is said to cost %v, want %v", columns, sum, total, want)
		}
	})
}

func TestRulesSettleDoubts(t *testing.T) {
	// on returns a claim whose best name leads the second by so many nats.
	on := func(square, names string, lead float64) claim {
		sq, _ := xiangqi.ParseSquare(square)
		c := claim{square: sq}
		for name := range c.nats {
			c.nats[name] = map[string]float64{names[:1]: 20, names[1:]: 20 - lead}[pieceNamed(name).String()]
		}
		return c
	}
	for _, c := range []struct {
		why    string
		claims []claim
		want   string
	}{
		{"a third horse", []claim{on("a5", "NR", 5), on("b5", "NR", 1), on("c5", "NR", 5)}, "NRN"},
		{"an elephant over the river", []claim{on("e6", "BC", 2)}, "C"},
		{"a soldier behind its start", []claim{on("b1", "PR", 2)}, "R"},
		{"the only possible general", []claim{on("e8", "ak", 2)}, "k"},
		{"plain sight outweighs the rules", []claim{on("e6", "BC", 15)}, "B"},
	} {
		best, got := gameRules.solve(c.claims), ""
		for _, piece := range best.pieces {
			got += piece.String()
		}
		if margin := slices.Min(gameRules.margins(c.claims, best)); got != c.want || margin <= 0 || math.IsInf(margin, 0) {
			t.Errorf("%s: got %s by %.1f nats, want %s", c.why, got, margin, c.want)
		}
	}
}
