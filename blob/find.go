package blob

import (
	"math/bits"

	"gonum.org/v1/gonum/spatial/r2"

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
// pixels. Time and memory are in proportion to the size of m at worst.
func Find(m *morph.Mask, opts *Options) []Blob {
	return new(Finder).Find(m, opts)
}

// A Finder finds components in storage that it reuses, and so allocates nothing
// once it has seen the busiest of its masks. The zero value is ready for use.
type Finder struct {
	source source
	blobs  []Blob
}

type source struct {
	runs         [][]Run
	connectivity morph.Connectivity
}

func (s *source) runsOf(i int) []Run { return s.runs[i] }

// Find is like the function [Find], but the slice and the blobs in it are valid
// only until the next call. Copies of their exported fields stay valid.
func (f *Finder) Find(m *morph.Mask, opts *Options) []Blob {
	var o Options
	if opts != nil {
		o = *opts
	}
	reach := 1
	if o.Connectivity == morph.Four {
		reach = 0
	}
	var runs []Run
	var parent []int
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	r, above := m.Bounds(), 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		first := len(runs)
		for j, w := range m.Row(y) {
			for ; w != 0; w &= w + w&-w {
				x0 := r.Min.X + 64*j + bits.TrailingZeros64(w)
				x1 := r.Min.X + 64*j + bits.TrailingZeros64(w+w&-w)
				if n := len(runs); n > first && runs[n-1].X1 == x0 {
					runs[n-1].X1 = x1
				} else {
					runs, parent = append(runs, Run{y, x0, x1}), append(parent, n)
				}
			}
		}
		for a, b := above, first; a < first && b < len(runs); {
			if runs[a].X0 < runs[b].X1+reach && runs[b].X0 < runs[a].X1+reach {
				p, q := root(a), root(b)
				parent[max(p, q)] = min(p, q)
			}
			if runs[a].X1 < runs[b].X1 {
				a++
			} else {
				b++
			}
		}
		above = first
	}
	f.source = source{connectivity: o.Connectivity}
	for i, run := range runs {
		if parent[i] == i {
			parent[i] = len(f.source.runs)
			f.source.runs = append(f.source.runs, nil)
		} else {
			parent[i] = parent[parent[i]]
		}
		f.source.runs[parent[i]] = append(f.source.runs[parent[i]], run)
	}
	f.blobs = f.blobs[:0]
	for i, runs := range f.source.runs {
		b := Blob{source: &f.source, index: i}
		for _, run := range runs {
			n := run.X1 - run.X0
			b.Area += n
			b.Bounds = b.Bounds.Union(run.rect())
			b.Centroid = r2.Add(b.Centroid, r2.Scale(float64(n), r2.Vec{X: float64(run.X0+run.X1-1) / 2, Y: float64(run.Y)}))
		}
		b.Centroid = r2.Vec{X: b.Centroid.X / float64(b.Area), Y: b.Centroid.Y / float64(b.Area)}
		if b.Area >= o.MinArea && (o.MaxArea == 0 || b.Area <= o.MaxArea) {
			f.blobs = append(f.blobs, b)
		}
	}
	return f.blobs
}
