package morph

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
)

// bandWords is the size of the bands of rows that a filter works on, chosen so
// that all passes over one stay close to the processor, yet repay their calls.
const bandWords = 2048

// apply makes dst the result of one or two probes of src with e, on an
// unbounded plane of background.
func apply(dst, src *Mask, e Element, workers int, probes ...probe) *Mask {
	dst = reshape(dst, src.rect)
	if src.rect.Empty() {
		return dst
	}
	out := dst.words
	if dst == src {
		out = kernel.Resize(dst.spare, len(out))
	}
	s := borrow()
	defer s.release()
	s.filter.prepare(src, e, probes)
	first := &s.filter.stages[0]
	cost := wordCost * float64(len(out)) * float64((len(first.boxes)+2)*len(probes))
	if workers = workersFor(workers, cost, src.rect.Dy(), first.height); workers > 1 {
		share(out, src, e, workers, append([]probe(nil), probes...))
	} else {
		s.filter.run(out, src, 0, src.rect.Dy())
	}
	if dst == src {
		dst.words, dst.spare = out, dst.words
	}
	return dst
}

// share gives each worker an equal part of the rows.
func share(out []uint64, src *Mask, e Element, workers int, probes []probe) {
	parallel.Bands(workers, src.rect.Dy(), func(top, bottom int) {
		s := borrow()
		defer s.release()
		s.filter.prepare(src, e, probes)
		s.filter.run(out, src, top, bottom)
	})
}

// A filter streams a mask through one or two stages, a band of rows at a time.
//
// It needs as many blank bits at each end of a row as the element is wide. A
// mask has them for elements up to 64 wide, and is then read and written where it
// lies. For wider ones, each band is copied into longer rows and back.
type filter struct {
	stages []stage
	guard  int // blank words before each row
	stride int
	band   int // rows in a band

	input, middle, output []uint64
}

func (f *filter) prepare(src *Mask, e Element, probes []probe) {
	e = e.limit(src.rect.Size(), len(probes) == 2 && probes[0] == dilation)
	f.guard = 1
	if width := e.extent().Dx(); width > 64 {
		f.guard = 2 * wordsFor(width)
	}
	f.stride = strideFor(src.rect.Dx(), f.guard)
	f.stages = kernel.Resize(f.stages, 2)[:len(probes)]
	for i, p := range probes {
		f.stages[i].prepare(e, p, f.stride, f.guard)
	}
	f.stages[len(probes)-1].width = src.rect.Dx()
	// Each band reads the element's height in rows besides its own, so it must not
	// be much lower. A tall box is cheapest on a whole multiple of its height.
	first := &f.stages[0]
	rows := max(bandWords/f.stride, first.height/8)
	f.band = min(max((rows+first.tallest/2)/first.tallest, 1)*first.tallest, max(src.rect.Dy(), rows))
}

// run writes the rows from top to bottom of out, which is laid out like src.
func (f *filter) run(out []uint64, src *Mask, top, bottom int) {
	if len(f.stages) == 2 {
		f.prime(src, top)
	}
	for y := top; y < bottom; y += f.band {
		n := min(f.band, bottom-y)
		rows := out[y*src.stride:][:n*src.stride]
		result := rows
		if f.guard > 1 {
			f.output = kernel.Resize(f.output, n*f.stride)
			result = f.output
		}
		if f.compute(result, src, y, n) {
			clear(rows)
			continue
		}
		if f.guard > 1 {
			for i := range n {
				copy(rows[i*src.stride:][:src.stride], result[i*f.stride+f.guard-1:])
			}
		}
		src.trim(rows)
	}
}

// prime computes the rows of the first stage that the second needs for row y, all
// but the last. From then on they are carried over from each band to the next.
func (f *filter) prime(src *Mask, y int) {
	second := &f.stages[1]
	overlap := second.height - 1
	f.middle = kernel.Resize(f.middle, (overlap+f.band)*f.stride)
	for i := 0; i < overlap; i += f.band {
		n := min(f.band, overlap-i)
		if rows := f.middle[i*f.stride:][:n*f.stride]; f.stages[0].run(rows, f.read(src, y+second.top+i, n)) {
			clear(rows)
		}
	}
}

// compute is like [stage.run] for all stages, and the n rows from y on.
func (f *filter) compute(dst []uint64, src *Mask, y, n int) (blank bool) {
	first := &f.stages[0]
	if len(f.stages) == 1 {
		return first.run(dst, f.read(src, y, n))
	}
	second := &f.stages[1]
	overlap := (second.height - 1) * f.stride
	middle := f.middle[:overlap+len(dst)]
	if first.run(middle[overlap:], f.read(src, y+second.top+second.height-1, n)) {
		if kernel.IsZero(middle[:overlap]) {
			return true
		}
		clear(middle[overlap:])
	}
	blank = second.run(dst, middle)
	copy(middle, middle[len(dst):])
	return blank
}

// read returns the rows that the first stage needs to yield n rows from y on.
func (f *filter) read(src *Mask, y, n int) []uint64 {
	top := y + f.stages[0].top
	bottom := top + n + f.stages[0].height - 1
	from, to := max(top, 0), min(bottom, src.rect.Dy())
	if f.guard == 1 && from == top && to == bottom {
		return src.words[top*f.stride : bottom*f.stride]
	}
	f.input = kernel.Resize(f.input, (bottom-top)*f.stride)
	if f.guard == 1 && from < to {
		clear(f.input[:(from-top)*f.stride])
		copy(f.input[(from-top)*f.stride:], src.words[from*f.stride:to*f.stride])
		clear(f.input[(to-top)*f.stride:])
		return f.input
	}
	clear(f.input)
	for i := from; i < to; i++ {
		copy(f.input[(i-top)*f.stride+f.guard:], src.row(i))
	}
	return f.input
}

// A probe is a way to hold an element against a mask.
type probe struct {
	op        kernel.Op
	reflected bool
}

// place returns the offsets that p looks at for a box of the element.
func (p probe) place(box image.Rectangle) image.Rectangle {
	if p.reflected {
		return image.Rect(1-box.Max.X, 1-box.Max.Y, 1-box.Min.X, 1-box.Min.Y)
	}
	return box
}

var (
	erosion  = probe{kernel.And, false} // all of the element is on foreground
	contact  = probe{kernel.Or, false}  // some of it is
	dilation = probe{kernel.Or, true}
)
