package hungarian

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// cheapestByTrial tries every assignment of the rows from row on.
func cheapestByTrial(t Table, row int, taken uint) float64 {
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

func TestSolveFindsTheCheapest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := New(rapid.IntRange(0, 6).Draw(t, "rows"), rapid.IntRange(0, 5).Draw(t, "cols"))
		for i := range table.costs {
			table.costs[i] = float64(rapid.IntRange(-9, 3).Draw(t, "cost"))
		}
		columns, total := table.Solve()
		sum := 0.0
		for row, col := range columns {
			if col != Unmatched {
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
