package filter

import (
	"bytes"
	"slices"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
)

// A level is a grey level, or a channel's, at one of the two depths.
type level interface{ uint8 | uint16 }

// A plane is one channel of a picture that is not empty, with its origin at (0, 0).
type plane[T level] struct {
	pix          []T
	stride, w, h int
	pooled       *[]T // what holds pix, unless a picture does
}

var pool8, pool16 sync.Pool

func poolOf[T level]() *sync.Pool {
	if ^T(0) == 255 {
		return &pool8
	}
	return &pool16
}

// newPlane returns a plane with any content.
func newPlane[T level](w, h int) plane[T] {
	pix, ok := poolOf[T]().Get().(*[]T)
	if !ok {
		pix = new([]T)
	}
	*pix = kernel.Resize(*pix, w*h)
	return plane[T]{*pix, w, w, h, pix}
}

// release hands the storage of p on to a later call.
func (p plane[T]) release() {
	if p.pooled != nil {
		poolOf[T]().Put(p.pooled)
	}
}

// row returns row y, or the nearest that there is.
func (p plane[T]) row(y int) []T { return p.pix[min(max(y, 0), p.h-1)*p.stride:][:p.w] }

// even reports whether p has only one level.
func (p plane[T]) even() bool {
	equal := slices.Equal[[]T]
	if quicker, ok := any(bytes.Equal).(func(a, b []T) bool); ok {
		equal = quicker
	}
	first := p.row(0)
	for y := 1; y < p.h; y++ {
		if !equal(p.row(y), first) {
			return false
		}
	}
	return equal(first[1:], first[:p.w-1])
}

// bands shares the rows of p among the cores. cost is about how many nanoseconds a pixel takes.
func (p plane[T]) bands(cost float64, do func(top, bottom int)) {
	parallel.Bands(parallel.Workers(0, cost*float64(p.w)*float64(p.h)), p.h, do)
}

// repeatEnds fills the first and the last n pixels of row, each of step values, with the nearest of the others.
func repeatEnds[T any](row []T, n, step int) {
	for i, last := n*step-1, len(row)-1; i >= 0; i-- {
		row[i], row[last-i] = row[i+step], row[last-i-step]
	}
}

// A window holds the rows of a plane that are within a radius of one, from the top down. They are
// converted, and the plane's edges are repeated for a radius each way.
type window[T level, W any] struct {
	rows    [][]W
	src     plane[T]
	convert func(dst []W, src []T)
	next    int // the row that enters next
}

// newWindow returns a window whose first move is to row top.
func newWindow[T level, W any](src plane[T], radius, top int, convert func(dst []W, src []T)) *window[T, W] {
	w := &window[T, W]{make([][]W, 2*radius+1), src, convert, top - radius}
	width := src.w + 2*radius
	all := make([]W, len(w.rows)*width)
	for i := range w.rows {
		w.rows[i] = all[i*width:][:width]
	}
	for range 2 * radius {
		w.move()
	}
	return w
}

// move goes down a row.
func (w *window[T, W]) move() {
	row, radius := rotate(w.rows), len(w.rows)/2
	w.convert(row[radius:][:w.src.w], w.src.row(w.next))
	repeatEnds(row, radius, 1)
	w.next++
}

// rotate moves the first of rows to the end, and returns it.
func rotate[T any](rows []T) T {
	first := rows[0]
	rows[copy(rows, rows[1:])] = first
	return first
}
