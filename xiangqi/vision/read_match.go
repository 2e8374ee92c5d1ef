package vision

import (
	"math"
	"slices"
)

// unmatched is the column of a row that got none.
const unmatched = -1

// A costTable is an assignment problem. Each row may take a column that no other row
// takes, or none, which costs nothing; so only negative costs attract.
type costTable struct {
	rows, cols int
	costs      []float64
}

func newCostTable(rows, cols int) costTable {
	return costTable{rows, cols, make([]float64, rows*cols)}
}

func (t costTable) set(row, col int, cost float64) { t.costs[row*t.cols+col] = cost }

// at returns a cost in the table as if it had a spare column for each row.
func (t costTable) at(row, col int) float64 {
	if col < t.cols && t.costs[row*t.cols+col] < 0 {
		return t.costs[row*t.cols+col]
	}
	return 0
}

// match returns the column of each row in the cheapest assignment, and its cost.
// It is the Hungarian method, which adds one row at a time along the shortest augmenting path.
func (t costTable) match() (columns []int, total float64) {
	n := max(t.cols, t.rows)
	rowPrice, colPrice, slack := make([]float64, t.rows), make([]float64, n+1), make([]float64, n)
	owner := slices.Repeat([]int{unmatched}, n+1) // column n holds the row being added
	before, reached := make([]int, n), make([]bool, n+1)
	for row := range t.rows {
		owner[n] = row
		clear(reached)
		for j := range slack {
			slack[j] = math.Inf(1)
		}
		col := n
		for owner[col] != unmatched {
			reached[col] = true
			from, next := owner[col], unmatched
			for j := range n {
				if reached[j] {
					continue
				}
				if cost := t.at(from, j) - rowPrice[from] - colPrice[j]; cost < slack[j] {
					slack[j], before[j] = cost, col
				}
				if next == unmatched || slack[j] < slack[next] {
					next = j
				}
			}
			step := slack[next]
			for j, done := range reached {
				if done {
					rowPrice[owner[j]] += step
					colPrice[j] -= step
				} else {
					slack[j] -= step
				}
			}
			col = next
		}
		for ; col != n; col = before[col] {
			owner[col] = owner[before[col]]
		}
	}

	columns = slices.Repeat([]int{unmatched}, t.rows)
	for col, row := range owner[:n] {
		if row != unmatched && t.at(row, col) < 0 {
			columns[row] = col
			total += t.at(row, col)
		}
	}
	return columns, total
}
