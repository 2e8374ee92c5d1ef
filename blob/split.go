package blob

import (
	"cmp"
	"math"
	"math/bits"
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
	plane := m.Bounds().Inset(-2)
	plane.Max.X += -plane.Dx() & 7
	if int64(plane.Dx())*int64(plane.Dy()) > math.MaxInt32 {
		panic("blob: too many pixels to split")
	}
	morph.Distance(&s.distance, morph.Crop(&s.mask, m, plane), nil)
	s.climb()
	s.join()
	return s.parts()
}

// A splitter holds the working storage of [Split]. Pixels are indices into distance.
type splitter struct {
	SplitOptions
	mask     morph.Mask
	distance morph.DistanceMap
	// links holds for each pixel another on its way up, or else the complement of its hill's
	// label. The background leads to pixel 0, which has the label 0.
	links    []int32
	critical []uint8  // a bit for each pixel that is a peak or a saddle
	hills    []hill   // by label
	saddles  []uint64 // the bits of a height above those of a pixel, so that they sort by height
	runs     []labelledRun
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// A hill is the pixels that lead up to one peak.
type hill struct {
	peak   int32
	height float32
	parent int32 // a hill that it has been joined to, which is no lower, or itself
	part   int32
}

// climb links the pixels, and lists the hills and the saddles. As in Morse theory, these are
// the only pixels at which the land above a falling level gains an island or joins two.
func (s *splitter) climb() {
	heights, stride := s.distance.Pix, s.distance.Stride
	s.links, s.critical = kernel.Resize(s.links, len(heights)), kernel.Resize(s.critical, len(heights)/8)
	kernel.Uphill(s.links, s.critical, heights, stride)
	s.links[0] = ^0
	s.hills, s.saddles = append(s.hills[:0], hill{}), s.saddles[:0]
	for i := 2 * stride / 8; i < len(s.critical)-2*stride/8; i++ {
		for eight := s.critical[i]; eight != 0; eight &= eight - 1 {
			p := int32(8*i + bits.TrailingZeros8(eight))
			if label := int32(len(s.hills)); s.links[p] == p {
				s.links[p], s.hills = ^label, append(s.hills, hill{peak: p, height: heights[p], parent: label})
			} else {
				s.saddles = append(s.saddles, uint64(math.Float32bits(heights[p]))<<32|uint64(p))
			}
		}
	}
}

// labelled returns the first pixel on the way up from p that has a label.
func labelled(links []int32, p int32) int32 {
	for links[p] >= 0 {
		p = links[p]
	}
	return p
}

// relink gives a link or a label to the pixels before that one.
func relink(links []int32, p, link int32) {
	for links[p] >= 0 {
		p, links[p] = links[p], link
	}
}

// join joins the hills across each saddle that is not a neck.
func (s *splitter) join() {
	heights, steps := s.distance.Pix, neighbourSteps(s.distance.Stride)
	hillOf := func(p int32) int32 {
		peak := labelled(s.links, p)
		relink(s.links, p, peak)
		return s.root(^s.links[peak])
	}
	slices.Sort(s.saddles)
	for _, saddle := range slices.Backward(s.saddles) {
		p := int32(saddle)
		a := hillOf(p)
		for _, step := range steps {
			q := p + int32(step)
			if !kernel.Higher(heights, q, p) {
				continue
			}
			if b := hillOf(q); a != b && !s.isNeck(heights[p], a, b) {
				if s.hills[a].height < s.hills[b].height {
					a, b = b, a
				}
				s.hills[b].parent = a
			}
		}
	}
}

func (s *splitter) isNeck(saddle float32, a, b int32) bool {
	peak, neck := float64(min(s.hills[a].height, s.hills[b].height)), float64(saddle)
	return neck < s.Neck*peak && peak-neck > ridgeNoise && peak > s.MinRadius
}

// root returns the highest of the hills that one has been joined to.
func (s *splitter) root(label int32) int32 {
	for h := &s.hills[label]; h.parent != label; h = &s.hills[label] {
		h.parent = s.hills[h.parent].parent
		label = h.parent
	}
	return label
}

// parts makes a blob of each set of joined hills. It labels the pixels from the last to the
// first, so that a link to the right or down leads to one that is labelled already. The
// other links lead straight to the end of their slope, which many pixels share.
func (s *splitter) parts() []Blob {
	for label, h := range s.hills {
		s.links[h.peak] = ^s.root(int32(label))
	}
	plane, stride, runs := s.mask.Bounds(), s.distance.Stride, s.runs[:0]
	for y := plane.Dy() - 3; y >= 2; y-- {
		for end := stride; end > 0; {
			start, mark := lastRun(s.links, y*stride, end)
			if mark != ^0 {
				runs = append(runs, labelledRun{Run{plane.Min.Y + y, plane.Min.X + start, plane.Min.X + end}, ^mark})
			}
			end = start
		}
	}
	slices.Reverse(runs)
	var n int32
	for i, run := range runs {
		h := &s.hills[run.label]
		if h.part == 0 {
			n++
			h.part = n
		}
		runs[i].label = h.part
	}
	s.runs = runs
	return assemble(runs, int(n), morph.Eight)
}

// lastRun labels the last run among the n pixels from first on. It returns how many of them
// lie before it, and the complement of its label.
func lastRun(links []int32, first, n int) (before int, mark int32) {
	row := links[first:][:n]
	mark = links[labelled(links, int32(first+n-1))]
	for x := n - 1; x >= 0; x-- {
		// Most pixels are one link away from the label.
		if link := uint(row[x]); link < uint(len(links)) && links[link] == mark {
			row[x] = mark
			continue
		}
		p := int32(first + x)
		if links[labelled(links, p)] != mark {
			return x + 1, mark
		}
		relink(links, p, mark)
	}
	return 0, mark
}
