package morph

import (
	"image"
	"slices"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
)

// An element is a union of boxes, and the extreme over a box is the extreme down its
// columns, spread along the row by its width. Spreading by one width and then by another
// spreads by their sum, so the boxes share that work as in Horner's rule: start with the
// columns of the widest, spread them by as much as it is wider than the next, take in the
// columns of that one, and so on. A disk costs one term for each of its rows, and two
// for each different width.
//
// A single tall box has its columns from the method of van Herk (1992) and of Gil and
// Werman (1993). The rows are cut into blocks as tall as the box. Wherever it lies, the
// box is then the end of one block and the start of the next, and the running extremes
// from both ends of each block give those in three terms, whatever the height.

const (
	// tallBox is the height from which running extremes take fewer loads and stores
	// than a term for each row.
	tallBox = 8
	// fanIn is how many times as wide one pass spreads a row: more terms, but fewer stores.
	fanIn = 4
	// workerLevels is the least work, in pixels times boxes, that repays a goroutine.
	workerLevels = 1 << 20
)

// probe applies the probes in turn, and returns the plane that holds the result: dst,
// or src if there are none.
func (s *grayScratch[T]) probe(dst, src plane[T], e Element, workers int, probes []probe) plane[T] {
	for _, p := range probes {
		s.filter.prepare(src.rect.Size(), e, p)
		work := int64(src.rect.Dx()) * int64(src.height()) * int64(len(s.filter.boxes))
		if n := int(min(int64(workers), work/workerLevels)); n > 1 {
			s.share(dst, src, e, n, p)
		} else {
			s.filter.run(dst, src, 0, src.height())
		}
		src = dst
	}
	return src
}

// share gives each worker an equal part of the rows.
func (s *grayScratch[T]) share(dst, src plane[T], e Element, workers int, p probe) {
	if &dst.pix[0] == &src.pix[0] {
		// Each would overwrite rows that its neighbours have yet to read.
		s.shared.reshape(src.rect)
		for i := range src.height() {
			copy(s.shared.row(i), src.row(i))
		}
		src = s.shared
	}
	var group sync.WaitGroup
	defer group.Wait()
	rows := (src.height() + workers - 1) / workers
	for top := 0; top < src.height(); top += rows {
		group.Go(func() {
			own := s.depth.borrow()
			defer s.depth.release(own)
			own.filter.prepare(src.rect.Size(), e, p)
			own.filter.run(dst, src, top, min(top+rows, src.height()))
		})
	}
}

// A grayFilter streams the rows of a plane through an erosion or a dilation. It copies
// each into a ring before it writes the same row of the result, so it can work in place.
type grayFilter[T level] struct {
	extreme func(op kernel.Op, dst []T, terms [][]T)
	op      kernel.Op
	boxes   []image.Rectangle // the offsets that it looks at, the widest first
	reach   image.Rectangle   // holds them all, and the origin
	width   int               // of the plane

	stride  int
	ring    []T   // reach.Dy() rows, each from column reach.Min.X of the plane on
	slots   [][]T // the rows of the ring
	outside []T   // a row of the level that never counts
	prefix  []T   // the running extreme from the start of a block
	row     []T   // the result so far
	terms   [][]T // whose extreme is the result so far, and not yet taken
}

func (f *grayFilter[T]) prepare(size image.Point, e Element, p probe) {
	f.op, f.width = p.op, size.X
	within := image.Rectangle{Min: image.Pt(1, 1).Sub(size), Max: size}
	f.boxes, f.reach = e.limit(size, false).appendBoxes(f.boxes[:0]), image.Rect(0, 0, 1, 1)
	for i, box := range f.boxes {
		f.boxes[i] = p.place(box).Intersect(within)
		f.reach = f.reach.Union(f.boxes[i])
	}
	f.boxes = slices.DeleteFunc(f.boxes, image.Rectangle.Empty)
	slices.SortFunc(f.boxes, func(a, b image.Rectangle) int { return b.Dx() - a.Dx() })
}

// wholeBlocks rounds a number of levels up to what the kernels take.
func wholeBlocks(n int) int { return (n + kernel.ExtremeBlock - 1) &^ (kernel.ExtremeBlock - 1) }

// run computes the rows of dst from top up to bottom.
func (f *grayFilter[T]) run(dst, src plane[T], top, bottom int) {
	// A term that starts part of the way along a row needs a block more.
	f.stride = wholeBlocks(f.width+f.reach.Dx()-1) + kernel.ExtremeBlock
	f.ring = kernel.Resize(f.ring, f.stride*f.reach.Dy())
	f.outside, f.prefix, f.row = kernel.Resize(f.outside, f.stride), kernel.Resize(f.prefix, f.stride), kernel.Resize(f.row, f.stride)
	for x := range f.outside {
		f.outside[x] = -T(f.op)
	}
	// The ring is listed twice over, so that the rows around any one follow each other.
	height := f.reach.Dy()
	f.slots = kernel.Resize(f.slots, 2*height)
	for i := range f.slots {
		f.slots[i] = f.ring[i%height*f.stride:][:f.stride]
	}
	for i := range height - 1 {
		f.load(f.slots[i], src, top+f.reach.Min.Y+i)
	}
	tall := len(f.boxes) == 1 && f.boxes[0] == f.reach && height >= tallBox
	for y := top; y < bottom; y++ {
		turn := (y - top) % height
		around := f.slots[turn:][:height]
		f.load(around[height-1], src, y+f.reach.Max.Y-1)
		if tall {
			f.gatherTall(around, turn)
		} else {
			f.gather(around)
		}
		f.finish(dst.row(y))
	}
}

// gather sets the terms from the rows around one, to be spread over the narrowest box.
func (f *grayFilter[T]) gather(around [][]T) {
	for i, box := range f.boxes {
		if i > 0 {
			f.spread(f.boxes[i-1].Dx(), box.Dx())
		}
		box = box.Sub(f.reach.Min)
		for _, row := range around[box.Min.Y:box.Max.Y] {
			f.terms = append(f.terms, row[box.Min.X:])
		}
	}
}

// gatherTall is gather for one box that holds the origin. At turn 0 the rows are a block,
// and each becomes the extreme from itself to the block's end.
func (f *grayFilter[T]) gatherTall(around [][]T, turn int) {
	merge := func(dst, a, b []T) {
		f.terms = append(f.terms, a, b)
		f.take(dst[:f.stride-kernel.ExtremeBlock])
	}
	last, prefix := len(around)-1, f.prefix
	switch turn {
	case 0:
		for i := last - 1; i >= 0; i-- {
			merge(around[i], around[i], around[i+1])
		}
		prefix = around[0]
	case 1:
		copy(prefix, around[last])
	default:
		merge(prefix, prefix, around[last])
	}
	f.terms = append(f.terms, around[0], prefix)
}

// load copies row y of src, and what lies outside it, into a slot of the ring.
func (f *grayFilter[T]) load(slot []T, src plane[T], y int) {
	if y >= 0 && y < src.height() {
		copy(slot[:-f.reach.Min.X], f.outside)
		slot = slot[-f.reach.Min.X:]
		slot = slot[copy(slot, src.row(y)):][:f.reach.Max.X-1]
	}
	copy(slot, f.outside)
}

// take sets dst to the extreme of the terms, which it uses up, and returns dst.
func (f *grayFilter[T]) take(dst []T) []T {
	f.extreme(f.op, dst, f.terms)
	f.terms = f.terms[:0]
	return dst
}

// spread turns terms that have yet to be spread over from columns into terms that have
// to be spread over to columns, which are no more.
func (f *grayFilter[T]) spread(from, to int) {
	// Each level of the terms will stand for done columns, so shifts that far apart leave no gap.
	for done := to; done < from; {
		row := f.terms[0]
		if len(f.terms) > 1 {
			f.take(f.row[:wholeBlocks(f.width+from-done+to-1)])
			row = f.row
		}
		span := min(done*fanIn, from)
		f.terms = f.terms[:0]
		for x := 0; x < span-done; x += done {
			f.terms = append(f.terms, row[x:])
		}
		f.terms, done = append(f.terms, row[span-done:]), span
	}
}

// finish spreads the terms over the narrowest box, into a row of the result.
func (f *grayFilter[T]) finish(dst []T) {
	if len(f.boxes) == 0 {
		copy(dst, f.outside)
		return
	}
	if f.spread(f.boxes[len(f.boxes)-1].Dx(), 1); len(dst) == wholeBlocks(len(dst)) {
		f.take(dst)
	} else {
		copy(dst, f.take(f.row[:wholeBlocks(len(dst))]))
	}
}
