// Package hungarian solves the assignment problem.
package hungarian

import (
	"math"
	"slices"
)

// Unmatched is the column of a row that got none.
const Unmatched = -1

// A Table is an assignment problem. Each row may take a column that no other row
// takes, or none, which costs nothing; so only negative costs attract.
type Table struct {
	rows, cols int
	costs      []float64
}

// New returns a table in which every cost is zero.
func New(rows, cols int) Table {
	return Table{rows, cols, make([]float64, rows*cols)}
}

// Set sets the cost of giving a column to a row.
func (t Table) Set(row, col int, cost float64) { t.costs[row*t.cols+col] = cost }

// at returns a cost in the table as if it had a spare column for each row.
func (t Table) at(row, col int) float64 {
	if col < t.cols && t.costs[row*t.cols+col] < 0 {
		return t.costs[row*t.cols+col]
	}
	return 0
}

// Solve returns the column of each row in the cheapest assignment, and its cost.
// It is the Hungarian method, which adds one row at a time along the shortest augmenting path.
func (t Table) Solve() (columns []int, total float64) {
	n := max(t.cols, t.rows)
	rowPrice, colPrice, slack := make([]float64, t.rows), make([]float64, n+1), make([]float64, n)
	owner := slices.Repeat([]int{Unmatched}, n+1) // column n holds the row being added
	before, reached := make([]int, n), make([]bool, n+1)
	for row := range t.rows {
		owner[n] = row
		clear(reached)
		for j := range slack {
			slack[j] = math.Inf(1)
		}
		col := n
		for owner[col] != Unmatched {
			reached[col] = true
			from, next := owner[col], Unmatched
			for j := range n {
				if reached[j] {
					continue
				}
				if cost := t.at(from, j) - rowPrice[from] - colPrice[j]; cost < slack[j] {
					slack[j], before[j] = cost, col
				}
				if next == Unmatched || slack[j] < slack[next] {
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

	columns = slices.Repeat([]int{Unmatched}, t.rows)
	for col, row := range owner[:n] {
		if row != Unmatched && t.at(row, col) < 0 {
			columns[row] = col
			total += t.at(row, col)
		}
	}
	return columns, total
}
