package blob

import (
	"image"
	"math"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// WatershedOptions adjust [Watershed].
type WatershedOptions struct {
	// Connectivity says to which neighbours a region spreads. The default is
	// morph.Eight, which passes through a diagonal ridge one pixel thick.
	Connectivity morph.Connectivity
}

// Watershed grows markers over the foreground of m until they meet, and returns what
// each has become, in their order. They flood relief from its dark valleys up, so they
// meet on its light ridges, and halfway across level ground. No line is left between
// them. Foreground that no marker can reach is in none.
//
// All 16 bits of relief count, if it has them; of a colour the luma is taken, and what
// is transparent counts as black. A nil relief is the distance from the background,
// upside down, whose ridges are the necks of m. A nil m is all of relief. If both are
// given they must have equal bounds.
//
// Markers come from [Find] or [FromLabels]. Only their pixels on the foreground count,
// and a pixel that is in several belongs to the first.
func Watershed(m *morph.Mask, markers []Blob, relief image.Image, opts *WatershedOptions) []Blob {
	switch {
	case m == nil && relief == nil:
		panic("blob: a watershed needs a mask or a relief")
	case m == nil:
		m = morph.NewMask(relief.Bounds())
		m.SetRect(m.Bounds(), true)
	case relief != nil && relief.Bounds() != m.Bounds():
		panic("blob: the mask " + m.Bounds().String() + " and the relief " + relief.Bounds().String() + " have different bounds")
	}
	var o WatershedOptions
	if opts != nil {
		o = *opts
	}
	if m.Bounds().Empty() {
		return make([]Blob, len(markers))
	}

	labels, levels := unreached(m, relief)
	queue := levelQueue{lists: make([]levelList, levels)}
	for i, marker := range markers {
		for _, run := range marker.Runs() {
			part := run.rect().Intersect(labels.Rect).Sub(labels.Rect.Min)
			for x := part.Min.X; x < part.Max.X; x++ {
				if p := part.Min.Y*labels.Stride + x; labels.Pix[p] < 0 {
					queue.push(int32(p), ^labels.Pix[p])
					labels.Pix[p] = int32(i + 1)
				}
			}
		}
	}
	queue.flood(labels.Pix, labels.Stride, o.Connectivity)
	for p, label := range labels.Pix {
		labels.Pix[p] = max(label, 0)
	}
	return assemble(labels.runs(), len(markers), o.Connectivity)
}

// neighbourSteps returns the offsets of a pixel's neighbours in rows of the given
// length: first the four that share an edge with it.
func neighbourSteps(stride int) [8]int {
	return [8]int{-stride, -1, 1, stride, -stride - 1, -stride + 1, stride - 1, stride + 1}
}

// unreached returns labels in which the foreground holds the complement of its level in the
// relief, so that a visit to a pixel is one to memory. A rim of background saves testing for
// the edges. It also returns how many levels there can be.
func unreached(m *morph.Mask, relief image.Image) (labels *LabelMap, levels int) {
	r, plane := m.Bounds(), m.Bounds().Inset(-1)
	if int64(plane.Dx())*int64(plane.Dy()) > math.MaxInt32 {
		panic("blob: too many pixels for a watershed")
	}
	labels = &LabelMap{Pix: make([]int32, plane.Dx()*plane.Dy()), Stride: plane.Dx(), Rect: plane}
	var distances *morph.DistanceMap
	if relief == nil {
		distances = morph.Distance(nil, m, nil)
	}
	// No pixel is farther from the outside than half of the shorter side.
	scale := math.MaxUint16 / float32(min(r.Dx(), r.Dy())/2+1)
	heights, foreground, highest := make([]uint16, r.Dx()), make([]byte, r.Dx()), uint16(0)
	for y := range r.Dy() {
		if relief != nil {
			pixels.Levels(heights, relief, r.Min.X, r.Min.Y+y)
		} else {
			for x, d := range distances.Pix[y*distances.Stride:][:len(heights)] {
				heights[x] = math.MaxUint16 - uint16(d*scale)
			}
		}
		kernel.Unpack(foreground, m.Row(r.Min.Y+y))
		row := labels.row(y + 1)[1:][:len(heights)]
		for x, height := range heights {
			row[x], highest = ^int32(height)&int32(int8(foreground[x])), highest|height
		}
	}
	return labels, int(highest) + 1
}

// A levelQueue yields pixels from the lowest level up, and those of one level in the order in
// which they came. Each level has a list of batches, so that the next few pixels are known early.
type levelQueue struct {
	lists []levelList
	spare *batch
}

type levelList struct{ first, last *batch }

// A batch takes 128 bytes, which 65536 levels can afford.
type batch struct {
	next   *batch
	n      int32
	pixels [29]int32
}

func (q *levelQueue) push(p, level int32) {
	b := q.lists[level].last
	if b == nil || int(b.n) == len(b.pixels) {
		b = q.extend(&q.lists[level])
	}
	b.pixels[b.n] = p
	b.n++
}

func (q *levelQueue) extend(list *levelList) *batch {
	b := q.spare
	if b == nil {
		b = new(batch)
	}
	q.spare, b.next, b.n = b.next, nil, 0
	if list.last == nil {
		list.first = b
	} else {
		list.last.next = b
	}
	list.last = b
	return b
}

// flood is Meyer's: the lowest pixel that has a label hands it to its neighbours. One that
// is below the level reached so far counts as at it.
func (q *levelQueue) flood(labels []int32, stride int, c morph.Connectivity) {
	steps, neighbours := neighbourSteps(stride), uint32(0xff)
	if c == morph.Four {
		neighbours = 0x0f
	}
	for level := range q.lists {
		for b := q.lists[level].first; b != nil; b, b.next, q.spare = b.next, q.spare, b {
			for i := int32(0); i < b.n; i++ {
				p := int(b.pixels[i])
				up, here, down := (*[3]int32)(labels[p-stride-1:]), (*[3]int32)(labels[p-1:]), (*[3]int32)(labels[p+stride-1:])
				open := sign(up[1]) | sign(here[0])<<1 | sign(here[2])<<2 | sign(down[1])<<3 |
					sign(up[0])<<4 | sign(up[2])<<5 | sign(down[0])<<6 | sign(down[2])<<7
				for open &= neighbours; open != 0; open &= open - 1 {
					next := p + steps[bits.TrailingZeros32(open)&7]
					q.push(int32(next), max(^labels[next], int32(level)))
					labels[next] = here[1]
				}
			}
		}
	}
}

func sign(v int32) uint32 { return uint32(v) >> 31 }
