package naming

import "math"

// none is the name of no piece, which any number of detections may have.
const none = NumNames

// byName holds a number for each name, and for none.
type byName [NumNames + 1]float64

// An assignment gives each detection a name so that the sum of their worths, and of what each name's
// count is worth, is highest. It is a flow of least cost through a graph of the names, in which an edge
// renames one detection, and an edge to or from none may also change a count.
type assignment struct {
	worths []byName // of each detection, in nats, with 0 for none
	// gains are what the first, second and each further piece of a name adds. They must not rise.
	gains [NumNames][mostOfAName]float64

	names  []int // of the detections that have been added
	counts [NumNames + 1]int
	costs  [NumNames + 1]byName            // of the cheapest edge from one name to another
	movers [NumNames + 1][NumNames + 1]int // the detection that it renames, or -1
}

// solve adds the detections one at a time, each along the shortest augmenting path, and returns the sum.
func (a *assignment) solve() (nats float64) {
	a.names, a.counts = make([]int, 0, len(a.worths)), [NumNames + 1]int{}
	for name := range a.costs {
		a.link(name)
	}
	for i := range a.worths {
		distances, next := a.pathsTo(none)
		best := none
		for name, worth := range a.worths[i] {
			if worth-distances[name] > a.worths[i][best]-distances[best] {
				best = name
			}
		}
		nats += a.worths[i][best] - distances[best]
		a.names = append(a.names, best)
		a.counts[best]++
		for from := best; from != none; from = next[from] {
			if mover := a.movers[from][next[from]]; mover >= 0 {
				a.names[mover] = next[from]
				a.counts[from]--
				a.counts[next[from]]++
			}
			a.link(from)
		}
	}
	a.link(none)
	return nats
}

// link finds the cheapest edges from a name.
func (a *assignment) link(from int) {
	gain := func(name, count int) float64 { return a.gains[name][min(count, mostOfAName)-1] }
	costs, movers := &a.costs[from], &a.movers[from]
	for to := range costs {
		costs[to], movers[to] = math.Inf(1), -1
		if from == none && to != none && a.counts[to] > 0 {
			costs[to] = gain(to, a.counts[to])
		}
	}
	if from != none {
		costs[none] = -gain(from, a.counts[from]+1)
	}
	for i, name := range a.names {
		if name != from {
			continue
		}
		for to, worth := range &a.worths[i] {
			if cost := a.worths[i][from] - worth; cost < costs[to] {
				costs[to], movers[to] = cost, i
			}
		}
	}
}

// pathsTo returns the length of the shortest path from each name to one, and its first step (Bellman and Ford).
func (a *assignment) pathsTo(target int) (distances byName, next [NumNames + 1]int) {
	const rounding = 1e-9 // a cycle of no cost must not pass for a gain
	for from := range distances {
		distances[from], next[from] = a.costs[from][target], target
	}
	distances[target] = 0
	for shorter := true; shorter; {
		shorter = false
		for from := range distances {
			if from == target {
				continue
			}
			for to, cost := range &a.costs[from] {
				if d := cost + distances[to]; d < distances[from]-rounding {
					distances[from], next[from], shorter = d, to, true
				}
			}
		}
	}
	return distances, next
}

// prices returns, for a detection of each name, what it costs the others if it takes each other name.
// With its own change of worth, that is how far the best such assignment falls short of this one.
func (a *assignment) prices() (prices [NumNames + 1]byName) {
	for name := range prices {
		prices[name], _ = a.pathsTo(name)
	}
	return prices
}
