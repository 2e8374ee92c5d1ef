package blob

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/morph"
)

// Options adjust the search for components. Nil means the defaults.
type Options struct {
	// Connectivity says which pixels are neighbours. The default is morph.Eight.
	Connectivity morph.Connectivity
	// MinArea and MaxArea are the smallest and the largest area that is
	// reported. Zero sets no limit.
	MinArea, MaxArea int
}

// Find returns the connected components of m in the raster order of their first
// pixels. Time and memory are at worst in proportion to the size of m.
func Find(m *morph.Mask, opts *Options) []Blob {
	f := finders.Get().(*Finder)
	defer finders.Put(f)
	blobs := f.Find(m, opts)
	f.source, f.blobs = nil, nil // which are the caller's
	return blobs
}

var finders = sync.Pool{New: func() any { return new(Finder) }}

// A Finder finds components in storage that it reuses, and so allocates nothing
// once it has seen the busiest of its masks. The zero value is ready for use.
type Finder struct {
	source  *source
	tallies []kernel.Tally // by label
	ranks   []kernel.Rank
	forks   []kernel.Fork
	blobs   []Blob
}

// Find is like the function [Find], but the slice and the blobs in it are valid
// only until the next call. Copies of their exported fields stay valid.
func (f *Finder) Find(m *morph.Mask, opts *Options) []Blob {
	var o Options
	if opts != nil {
		o = *opts
	}
	if f.source == nil {
		f.source = new(source)
	}
	f.source.reset(m.Bounds().Min, o.Connectivity)
	f.label(m)
	f.gather(o)
	return f.blobs
}

// label reads m once, row by row. A run takes the label of the first run that it
// touches in the row above, or else a new one, and is counted towards that label.
// Where it touches others too, their labels are joined.
func (f *Finder) label(m *morph.Mask) {
	s, r := f.source, m.Bounds()
	clear(f.tallies) // its spare capacity is always zero
	f.tallies = append(f.tallies[:0], kernel.Tally{})
	words := (r.Dx() + 63) / 64
	f.ranks = kernel.Resize(f.ranks, 3*(words+1))
	ranks, spare, none := f.ranks[:words+1], f.ranks[words+1:2*(words+1)], f.ranks[2*(words+1):]
	clear(none)
	f.forks = kernel.Resize(f.forks, r.Dx()/2+2)

	link := kernel.Linking{Above: none, Forks: f.forks, Diagonal: s.connectivity != morph.Four}
	above := 0 // where the labels of the row above start, with the 0 before them
	s.labels = append(s.labels, 0)
	for y := range r.Dy() {
		row, start := m.Row(r.Min.Y+y), len(s.labels)
		if kernel.IsZero(row) {
			s.labels = append(s.labels, 0)
			link.Above, above = none, start-1
			continue
		}
		first := len(s.edges)
		s.edges = kernel.AppendEdges(grow(s.edges, 64*words+kernel.EdgeSlack), ranks, row)
		runs := (len(s.edges) - first) / 2
		s.labels = grow(s.labels, runs+1)[:start+runs+1]
		s.labels[start+runs] = 0
		f.tallies = grow(f.tallies, runs)

		link.Y, link.Edges, link.Labels = y, s.edges[first:], s.labels[start:]
		link.AboveLabels, link.Parents, link.Tallies = s.labels[above:start], s.parents, f.tallies
		labels, forks := kernel.Link(&link)
		f.tallies = f.tallies[:labels]
		for label := len(s.parents); label < labels; label++ {
			s.parents = append(grow(s.parents, 1), int32(label))
		}
		for _, fork := range f.forks[:forks] {
			s.join(link.AboveLabels[fork.First : fork.Last+1])
		}
		link.Above, above = ranks, start-1
		ranks, spare = spare, ranks
	}
}

// gather adds up the tallies of joined labels, and makes a blob of each sum.
func (f *Finder) gather(o Options) {
	s := f.source
	roots := len(s.parents) - 1
	for label, parent := range s.parents {
		if int(parent) != label {
			roots--
			root := s.parents[parent] // final already, as parents come first
			s.parents[label] = root
			f.tallies[root].Add(&f.tallies[label])
		}
	}
	if f.blobs = f.blobs[:0]; o.MinArea == 0 && o.MaxArea == 0 {
		f.blobs = grow(f.blobs, roots)
	}
	for label := 1; label < len(s.parents); label++ {
		t := &f.tallies[label]
		area := int(t.Area)
		if int(s.parents[label]) != label || area < o.MinArea || o.MaxArea > 0 && area > o.MaxArea {
			continue
		}
		f.blobs = grow(f.blobs, 1)[:len(f.blobs)+1]
		b := &f.blobs[len(f.blobs)-1]
		x, y := t.Sums()
		b.Area, b.Bounds, b.source, b.label = area, t.Bounds().Add(s.origin), s, label
		b.Centroid = r2.Vec{X: float64(s.origin.X) + x/float64(area), Y: float64(s.origin.Y) + y/float64(area)}
	}
}

// grow makes room for n more elements. Unlike append it doubles a large slice too,
// which a busy mask repays.
func grow[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return slices.Grow(s, len(s)+n)
	}
	return s
}
