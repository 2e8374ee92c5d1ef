package grid

import (
	"encoding/binary"
	"image"
	"math/bits"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// A target is the pixels of a result, from some corner on.
type target struct {
	pix    []byte
	stride int
	bytes  int     // in a pixel: 1 or 4
	fill   [4]byte // the pixel that shows no part of the source
}

func (t target) at(x, y int) target {
	t.pix = t.pix[y*t.stride+x*t.bytes:]
	return t
}

// blank sets the pixels of row y from one column up to another to the fill.
func (t *target) blank(y, from, to int) {
	row := t.pix[y*t.stride:][from*t.bytes : to*t.bytes]
	if t.fill == [4]byte{} {
		clear(row)
		return
	}
	for done := copy(row, t.fill[:t.bytes]); done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

// A brush is the storage in which one goroutine paints.
type brush struct {
	lines   []byte // a row of each plane
	outside []byte // a bit for each pixel of a row

	block Map // the part of a one-call warp that is being painted
	taps  taps
}

var brushes = sync.Pool{New: func() any { return new(brush) }}

// paint warps what w holds into dst, for a range of m's places that is whole rows.
func (b *brush) paint(dst target, w *warper, m *Map, t *taps, from, to int) {
	n, whole := m.size.X, !m.gaps && m.reach.In(w.bounds)
	if len(w.planes) == 0 || !m.reach.Overlaps(w.bounds) {
		for y := range (to - from) / n {
			dst.blank(y, 0, n)
		}
		return
	}
	if whole && dst.stride == n*dst.bytes {
		n = to - from // the rows are as one
	}
	b.lines, b.outside = kernel.Resize(b.lines, 3*n), kernel.Resize(b.outside, (n+63)/64*8)
	spans := m.spans(w.bounds)
	for y, at := 0, from; at < to; y, at = y+1, at+n {
		b.sample(dst.pix[y*dst.stride:][:n*dst.bytes], n, w, t, at)
		if !whole {
			clear(b.outside[len(b.outside)-8:])
			kernel.Outside(b.outside, m.xs[at:at+n], m.ys[at:], &spans)
			b.blankOutside(&dst, y)
		}
	}
}

// spans returns the places that lie in r.
func (m *Map) spans(r image.Rectangle) [2]kernel.Span {
	r = r.Sub(m.origin).Intersect(image.Rect(-farthest, -farthest, farthest, farthest))
	return [2]kernel.Span{
		{Start: int32(r.Min.X*subpixels - subpixels/2), Length: uint32(r.Dx() * subpixels)},
		{Start: int32(r.Min.Y*subpixels - subpixels/2), Length: uint32(r.Dy() * subpixels)},
	}
}

// blankOutside fills the runs of a row whose bits are set.
func (b *brush) blankOutside(dst *target, y int) {
	for i := 0; i < len(b.outside); i += 8 {
		for word := binary.LittleEndian.Uint64(b.outside[i:]); word != 0; {
			past := word + word&-word
			dst.blank(y, 8*i+bits.TrailingZeros64(word), 8*i+bits.TrailingZeros64(past))
			word &= past
		}
	}
}

// sample interpolates a row of n pixels, whose taps start at an index.
func (b *brush) sample(dst []byte, n int, w *warper, t *taps, at int) {
	plane := func(dst []byte, i int) []byte {
		layout := min(i, 1)
		kernel.Bilinear(dst[:n], w.planes[i], &w.layouts[layout], t.offsets[layout][at:], t.weights[layout][at:])
		return dst[:n]
	}
	switch {
	case w.packed:
		kernel.BilinearRGBA(dst, w.planes[0], &w.layouts[0], t.offsets[0][at:], t.weights[0][at:])
	case len(dst) == n:
		plane(dst, 0)
	case len(w.planes) == 1:
		pixels.FromGray(dst, plane(b.lines, 0))
	default:
		kernel.FromYCbCr(dst, plane(b.lines, 0), plane(b.lines[n:], 1), plane(b.lines[2*n:], 2))
	}
}
