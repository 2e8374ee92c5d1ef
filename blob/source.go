package blob

import (
	"image"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/morph"
)

// A source is the labelled runs of one mask, which its blobs share.
type source struct {
	origin       image.Point
	connectivity morph.Connectivity
	// edges holds where each run starts and ends, from origin, in raster order.
	edges []int32
	// labels holds the label of each run. It starts with two zeros, and has one
	// more at the end of each row.
	labels []int32
	// parents joins labels into trees. A parent is less than its child, and a
	// root is its own. When the search ends, every parent is a root.
	parents []int32

	// Most callers never ask for runs, so they are sorted only on demand. Those
	// of a root label are runs[starts[label]:starts[label+1]].
	sorted sync.Once
	runs   []Run
	starts []int
}

func (s *source) reset(origin image.Point, c morph.Connectivity) {
	*s = source{
		origin: origin, connectivity: c,
		edges: s.edges[:0], labels: append(s.labels[:0], 0), parents: append(s.parents[:0], 0),
		runs: s.runs, starts: s.starts,
	}
}

// join puts labels into one tree, by Rem's algorithm: climb from two labels at
// once, and hang each node that is passed from the lesser of their parents.
func (s *source) join(labels []int32) {
	parents, first := s.parents, labels[0]
	for _, b := range labels[1:] {
		for a := first; parents[a] != parents[b]; {
			if parents[a] < parents[b] {
				a, b = b, a
			}
			a, parents[a] = parents[a], parents[b]
		}
	}
}

func (s *source) runsOf(label int) []Run {
	s.sorted.Do(s.sort)
	return s.runs[s.starts[label]:s.starts[label+1]:s.starts[label+1]]
}

// sort is a counting sort of the runs by their roots, and so keeps raster order.
func (s *source) sort() {
	s.starts = kernel.Resize(s.starts, len(s.parents)+2)
	clear(s.starts)
	for _, label := range s.labels {
		if label != 0 {
			s.starts[s.parents[label]+2]++
		}
	}
	for i := 1; i < len(s.starts); i++ {
		s.starts[i] += s.starts[i-1]
	}
	s.runs = kernel.Resize(s.runs, len(s.edges)/2)
	y, edges := s.origin.Y, s.edges
	for _, label := range s.labels[2:] {
		if label == 0 {
			y++
			continue
		}
		next := &s.starts[s.parents[label]+1]
		s.runs[*next] = Run{y, s.origin.X + int(edges[0]), s.origin.X + int(edges[1])}
		*next++
		edges = edges[2:]
	}
}
