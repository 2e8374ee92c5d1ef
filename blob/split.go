package blob

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/morph"
)

// SplitOptions adjust [Split].
type SplitOptions struct {
	// Neck is how narrow a neck must be to be cut, as a share of the width of the
	// thinner of the two parts that it joins. The default is 0.85. Less cuts less,
	// and 1 cuts wherever the outline narrows by more than its pixels explain.
	Neck float64
	// MinRadius keeps a part with its neighbour unless a disk of this radius fits in it.
	MinRadius float64
}

const (
	// defaultNeck lies between 1 and the 0.73 of two disks, one three times as wide
	// as the other, that overlap by a tenth of their summed radii.
	defaultNeck = 0.85
	// ridgeNoise is by how many pixels the distance along the middle of an even band
	// rises and falls, because its edges are steps.
	ridgeNoise = 1
)

// Split returns the things in m with those that touch cut apart, in the raster order
// of their first pixels. It cuts across necks, so it suits things that are roughly
// convex, of any mixture of sizes. Each part is 8-connected, and together they tile the
// foreground. A hole in a thing makes necks on each side of it, so fill such holes first.
//
// It is a watershed of the distance from the background. Each pixel belongs to the peak
// that the steepest way up leads to. Peaks are then joined across their saddles, the
// highest first, unless the saddle is well below both. The distance at a peak is half
// of a part's width, and that at a saddle half of a neck's.
func Split(m *morph.Mask, opts *SplitOptions) []Blob {
	if m.Bounds().Empty() {
		return nil
	}
	s := splitters.Get().(*splitter)
	defer splitters.Put(s)
	s.SplitOptions = SplitOptions{}
	if opts != nil {
		s.SplitOptions = *opts
	}
	s.Neck = cmp.Or(s.Neck, defaultNeck)

	// A rim of background saves testing for the edges.
	morph.Crop(&s.mask, m, m.Bounds().Inset(-1))
	morph.Distance(&s.distance, &s.mask, nil)
	s.climb()
	s.findSaddles()
	s.join()
	return s.parts()
}

// A splitter holds the working storage of [Split]. Pixels are indices into distance.
type splitter struct {
	SplitOptions
	mask     morph.Mask
	distance morph.DistanceMap
	labels   []int32       // by pixel: its hill, or 0
	hills    []hill        // by label
	runs     []labelledRun // of the hills, from the corner of mask
	saddles  []saddle
	path     []int
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// A hill is the pixels that lead up to one peak.
type hill struct {
	height float32
	parent int32 // a hill that it has been joined to, which is no lower, or itself
	part   int32
}

// A saddle is a way from one hill to another, and the height of its lowest point.
type saddle struct {
	height float32
	a, b   int32
}

// climb labels each pixel with its hill, and lists the runs of the hills.
func (s *splitter) climb() {
	heights, stride := s.distance.Pix, s.distance.Stride
	s.labels = kernel.Resize(s.labels, len(heights))
	clear(s.labels)
	s.hills, s.runs = append(s.hills[:0], hill{}), s.runs[:0]
	labels, steps := s.labels, neighbourSteps(stride)
	for y := range s.distance.Rect.Dy() {
		for p := y * stride; p < (y+1)*stride; p++ {
			if heights[p] == 0 || labels[p] != 0 {
				continue
			}
			path, q := s.path[:0], p
			for labels[q] == 0 {
				path = append(path, q)
				if way := steepest(heights, q, stride); way >= 0 {
					q += steps[way]
				} else {
					labels[q] = int32(len(s.hills))
					s.hills = append(s.hills, hill{height: heights[q], parent: labels[q]})
				}
			}
			for _, passed := range path {
				labels[passed] = labels[q]
			}
			s.path = path
		}
		s.runs = appendRuns(s.runs, labels[y*stride:][:stride], 0, y)
	}
}

// steepest returns which of [neighbourSteps] leads up most steeply from p, or -1 at a peak.
func steepest(heights []float32, p, stride int) int {
	above, row, below := heights[p-stride-1:][:3], heights[p-1:][:3], heights[p+stride-1:][:3]
	// Positive numbers order as their bits do. The last three make room for the way.
	key := func(slope float32, way int32) int32 { return int32(math.Float32bits(slope))&^7 | way }
	const diagonal = 1 / math.Sqrt2
	h := row[1]
	best := max(key(above[1]-h, 0), key(row[0]-h, 1), key(row[2]-h, 2), key(below[1]-h, 3),
		key((above[0]-h)*diagonal, 4), key((above[2]-h)*diagonal, 5), key((below[0]-h)*diagonal, 6), key((below[2]-h)*diagonal, 7))
	if best < 8 {
		return -1
	}
	return int(best & 7)
}

// findSaddles lists the saddles that may join hills.
func (s *splitter) findSaddles() {
	heights, stride := s.distance.Pix, s.distance.Stride
	s.saddles = s.saddles[:0]
	above := 0 // the first run of the row above that may touch this one or a later one
	for i, run := range s.runs {
		row := run.Y * stride
		if left := s.runs[max(i-1, 0)]; left.Y == run.Y && left.X1 == run.X0 {
			s.addSaddle(saddle{min(heights[row+run.X0-1], heights[row+run.X0]), left.label, run.label})
		}
		for s.runs[above].Y < run.Y-1 || s.runs[above].Y < run.Y && s.runs[above].X1 < run.X0 {
			above++
		}
		for _, other := range s.runs[above:] {
			if other.Y == run.Y || other.X0 > run.X1 {
				break
			}
			if other.label == run.label {
				continue
			}
			var height float32
			for x := max(run.X0, other.X0-1); x < min(run.X1, other.X1+1); x++ {
				for u := max(x-1, other.X0); u < min(x+2, other.X1); u++ {
					height = max(height, min(heights[row+x], heights[row-stride+u]))
				}
			}
			s.addSaddle(saddle{height, other.label, run.label})
		}
	}
}

// addSaddle drops a saddle that is a neck already, since joining only makes hills higher.
func (s *splitter) addSaddle(at saddle) {
	if !s.isNeck(at) {
		s.saddles = append(s.saddles, at)
	}
}

func (s *splitter) isNeck(at saddle) bool {
	peak, neck := float64(min(s.hills[at.a].height, s.hills[at.b].height)), float64(at.height)
	return neck < s.Neck*peak && peak-neck > ridgeNoise && peak > s.MinRadius
}

// join joins the hills across each saddle that is not a neck.
func (s *splitter) join() {
	slices.SortFunc(s.saddles, func(a, b saddle) int { return cmp.Compare(b.height, a.height) })
	for _, at := range s.saddles {
		at.a, at.b = s.root(at.a), s.root(at.b)
		if at.a == at.b || s.isNeck(at) {
			continue
		}
		if s.hills[at.a].height < s.hills[at.b].height {
			at.a, at.b = at.b, at.a
		}
		s.hills[at.b].parent = at.a
	}
}

// root returns the highest of the hills that one has been joined to.
func (s *splitter) root(label int32) int32 {
	for h := &s.hills[label]; h.parent != label; h = &s.hills[label] {
		h.parent = s.hills[h.parent].parent
		label = h.parent
	}
	return label
}

// parts makes a blob of each set of joined hills.
func (s *splitter) parts() []Blob {
	origin := s.mask.Bounds().Min
	runs, n := s.runs[:0], int32(0)
	for _, run := range s.runs {
		h := &s.hills[s.root(run.label)]
		if h.part == 0 {
			n++
			h.part = n
		}
		run = labelledRun{Run{origin.Y + run.Y, origin.X + run.X0, origin.X + run.X1}, h.part}
		if last := len(runs) - 1; last >= 0 && runs[last].label == run.label && runs[last].Y == run.Y && runs[last].X1 == run.X0 {
			runs[last].X1 = run.X1
		} else {
			runs = append(runs, run)
		}
	}
	return assemble(runs, int(n), morph.Eight)
}
