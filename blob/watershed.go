package blob

import (
	"image"
	"math"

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

	// A rim of background saves testing for the edges.
	const unreached = -1
	plane := m.Bounds().Inset(-1)
	labels := &LabelMap{Pix: make([]int32, plane.Dx()*plane.Dy()), Stride: plane.Dx(), Rect: plane}
	foreground := m.Gray(nil)
	for y := range m.Bounds().Dy() {
		row := labels.row(y + 1)[1:]
		for x, v := range foreground.Pix[y*foreground.Stride:][:foreground.Stride] {
			row[x] = int32(int8(v)) // 255 is unreached
		}
	}
	queue := newLevelQueue(heights(m, relief))
	for i, marker := range markers {
		for _, run := range marker.Runs() {
			part := run.rect().Intersect(plane).Sub(plane.Min)
			for x := part.Min.X; x < part.Max.X; x++ {
				if p := part.Min.Y*labels.Stride + x; labels.Pix[p] == unreached {
					labels.Pix[p] = int32(i + 1)
					queue.push(p)
				}
			}
		}
	}

	// Meyer's flooding: the lowest pixel that has a label hands it to its neighbours.
	steps := neighbourSteps(labels.Stride)
	neighbours := steps[:]
	if o.Connectivity == morph.Four {
		neighbours = steps[:4]
	}
	for p := queue.pop(); p != 0; p = queue.pop() {
		for _, step := range neighbours {
			if q := p + step; labels.Pix[q] == unreached {
				labels.Pix[q] = labels.Pix[p]
				queue.push(q)
			}
		}
	}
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

// heights returns the relief of [Watershed], with a rim of one pixel.
func heights(m *morph.Mask, relief image.Image) []uint16 {
	r := m.Bounds()
	stride := r.Dx() + 2
	levels := make([]uint16, stride*(r.Dy()+2))
	if relief != nil {
		for y := range r.Dy() {
			pixels.Levels(levels[(y+1)*stride+1:][:r.Dx()], relief, r.Min.X, r.Min.Y+y)
		}
		return levels
	}
	// No pixel is farther from the outside than half of the shorter side.
	scale := math.MaxUint16 / float32(min(r.Dx(), r.Dy())/2+1)
	for p, d := range morph.Distance(nil, morph.Crop(nil, m, r.Inset(-1)), nil).Pix {
		levels[p] = math.MaxUint16 - uint16(d*scale)
	}
	return levels
}

// A levelQueue yields pixels from the lowest level up, and those of one level in the
// order in which they came. One that is below the level reached so far counts as at it.
// Each may enter once. Pixel 0 never does, and stands for none.
type levelQueue struct {
	levels []uint16 // by pixel
	next   []int32  // by pixel: the one after it at its level
	lists  []struct{ first, last int32 }
	level  int
}

func newLevelQueue(levels []uint16) *levelQueue {
	if len(levels) > math.MaxInt32 {
		panic("blob: too many pixels for a watershed")
	}
	var highest uint16
	for _, level := range levels {
		highest = max(highest, level)
	}
	return &levelQueue{levels: levels, next: make([]int32, len(levels)), lists: make([]struct{ first, last int32 }, int(highest)+1)}
}

func (q *levelQueue) push(p int) {
	list := &q.lists[max(int(q.levels[p]), q.level)]
	if list.first == 0 {
		list.first = int32(p)
	} else {
		q.next[list.last] = int32(p)
	}
	list.last = int32(p)
}

func (q *levelQueue) pop() int {
	for ; q.level < len(q.lists); q.level++ {
		if list := &q.lists[q.level]; list.first != 0 {
			p := list.first
			list.first = q.next[p]
			return int(p)
		}
	}
	return 0
}
