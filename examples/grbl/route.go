package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// route returns the corners, after from, of a short way on which a piece touches none of the others, or nil.
// It is Dijkstra's search on the visibility graph of a polygon round each of them.
func route(from, to r2.Vec, pieces []r2.Vec, diameter float64) []r2.Vec {
	const sides = 16
	nodes := []r2.Vec{from, to}
	for _, p := range pieces {
		for i := range sides {
			nodes = append(nodes, r2.Add(p, r2.Rotate(r2.Vec{X: 1.001 * diameter / math.Cos(math.Pi/sides)}, 2*math.Pi*float64(i)/sides, r2.Vec{})))
		}
	}
	length, before, done := slices.Repeat([]float64{math.Inf(1)}, len(nodes)), make([]int, len(nodes)), make([]bool, len(nodes))
	length[0] = 0
	for at := 0; at != 1; {
		done[at] = true
		next := 1
		for i, p := range nodes {
			if done[i] {
				continue
			}
			if l := length[at] + r2.Norm(r2.Sub(p, nodes[at])); l < length[i] && free(nodes[at], p, pieces, diameter) {
				length[i], before[i] = l, at
			}
			if length[i] < length[next] {
				next = i
			}
		}
		if at = next; math.IsInf(length[at], 1) {
			return nil
		}
	}
	var path []r2.Vec
	for at := 1; at != 0; at = before[at] {
		path = append(path, nodes[at])
	}
	slices.Reverse(path)
	return path
}

// free reports whether a piece can slide from a to b. It may leave one that it touches at a.
func free(a, b r2.Vec, pieces []r2.Vec, diameter float64) bool {
	way := r2.Sub(b, a)
	return !slices.ContainsFunc(pieces, func(p r2.Vec) bool {
		along := min(r2.Dot(r2.Sub(p, a), way)/r2.Norm2(way), 1)
		return along > 0 && r2.Norm2(r2.Sub(p, r2.Add(a, r2.Scale(along, way)))) < diameter*diameter
	})
}
