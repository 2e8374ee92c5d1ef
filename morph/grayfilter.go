package morph

import (
	"image"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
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
// from both ends of each block give those in three terms, whatever the height. A diagonal
// line is such a box whose columns slant.

// tallBox is the height from which running extremes cost less than a term for each row.
// fanIn is how many times as wide one pass spreads a row: more terms, but fewer stores.
// Vector code is bound by its loads and stores, and plain Go by its comparisons.
var tallBox, fanIn = func() (int, int) {
	if kernel.HasSIMD {
		return 8, 4
	}
	return 4, 2
}()

// cacheLine is to what rows are aligned, as a load across two lines counts as two.
const cacheLine = 64

// A graySource yields rows of levels: those of a picture, or those that a filter makes of them.
type graySource struct {
	*depth
	picture pixels.Reader
	filter  *grayFilter
}

// start announces that rows will be read in order, from top on.
func (s *graySource) start(top int) {
	if s.filter != nil {
		s.filter.start(top)
	}
}

// read returns the i-th row: in buf, which is as long, unless it is stored.
func (s *graySource) read(buf []byte, i int) []byte {
	if s.filter == nil {
		return s.depth.read(&s.picture, buf, i)
	}
	s.filter.next(buf)
	return buf
}

// A grayFilter streams rows through an erosion or a dilation. It plans once what it does for
// each, in offsets into its storage.
type grayFilter struct {
	from   graySource
	op     kernel.Op
	boxes  []image.Rectangle // the offsets that it looks at, the widest first
	reach  image.Rectangle   // holds them all, and the origin
	solid  bool              // the only box is the reach
	square bool              // it is 3×3 around the origin, for which there is a kernel
	slant  int               // of a tall diagonal line: the bytes that it goes right in a row
	width  int               // of a row, in bytes
	height int               // of the picture

	// storage holds lines: the ring, with one for each row of the reach, and four more.
	// Their margins hold the level that never counts.
	storage []byte
	stride  int
	margin  int // the bytes before a line's first level
	outside int // where the line starts that is all margin, which follows the ring
	columns int // that of the extremes down a solid element
	running int // that of the running extreme from the start of a block
	sum     int // that of the result so far

	// A solid element reads the picture's own rows, where it can, in place of the ring's.
	own       []byte
	ownStride int
	stacked   []int // from a row to those below it

	passes  []pass // the last yields the row
	terms   []int  // of all passes, at turn 0
	turned  []int  // at this turn
	y, turn int    // the next row to yield, and the line of the ring that holds the first that it needs
}

// A pass takes the extreme of some terms.
type pass struct {
	end    int // of its terms, which start where those of the last pass end
	length int // in bytes
}

func (f *grayFilter) prepare(from graySource, e Element, p probe) {
	size := from.picture.Bounds().Size()
	within := image.Rectangle{Min: image.Pt(1, 1).Sub(size), Max: size}
	f.from, f.op, f.width, f.height = from, p.op, size.X*from.size, size.Y
	f.boxes, f.reach = e.limit(size, false).appendBoxes(f.boxes[:0]), image.Rect(0, 0, 1, 1)
	for i, box := range f.boxes {
		f.boxes[i] = p.place(box).Intersect(within)
		f.reach = f.reach.Union(f.boxes[i])
	}
	f.boxes = slices.DeleteFunc(f.boxes, image.Rectangle.Empty)
	slices.SortFunc(f.boxes, func(a, b image.Rectangle) int { return b.Dx() - a.Dx() })
	f.solid, f.slant = len(f.boxes) == 1 && f.boxes[0] == f.reach, slantOf(f.boxes, f.reach)*from.size
	f.square = f.solid && f.reach == image.Rect(-1, -1, 2, 2) && kernel.CanSquare(f.width)
	f.layOut()
	f.plan()
}

// slantOf returns 1 if boxes are a tall diagonal of reach that falls to the right, -1 if it rises, or else 0.
func slantOf(boxes []image.Rectangle, reach image.Rectangle) int {
	n := len(boxes)
	if n < tallBox || reach.Size() != image.Pt(n, n) {
		return 0
	}
	falls, rises := 1, 1
	for _, box := range boxes {
		at := box.Min.Sub(reach.Min)
		if box.Size() != image.Pt(1, 1) {
			return 0
		}
		falls, rises = falls&int(bit(at.X == at.Y)), rises&int(bit(at.X+at.Y == n-1))
	}
	return falls - rises
}

func (f *grayFilter) layOut() {
	// A term that starts part of the way along a line needs a block more.
	rows, size := f.reach.Dy(), f.from.size
	left, right := -f.reach.Min.X, f.reach.Max.X
	if f.slant != 0 {
		left, right = rows+1, rows+1
	}
	f.margin = roundUp(left*size, cacheLine)
	f.stride = roundUp(f.margin+f.width+right*size+kernel.ExtremeBlock, cacheLine)
	f.storage = kernel.Resize(f.storage, (rows+4)*f.stride)
	f.outside, f.columns, f.running, f.sum = rows*f.stride, (rows+1)*f.stride, (rows+2)*f.stride, (rows+3)*f.stride
	blank := f.storage[:f.sum]
	f.own, f.ownStride = nil, f.stride
	if pix, stride := f.from.picture.Plane(size); pix != nil && f.solid && f.from.filter == nil {
		f.own, f.ownStride, blank = pix, stride, blank[f.outside:]
	}
	blank[0] = -byte(f.op)
	for done := 1; done < len(blank); done *= 2 {
		copy(blank[done:], blank[:done])
	}
	f.stacked = f.stacked[:0]
	for i := 1; i < min(rows, tallBox); i++ {
		f.stacked = append(f.stacked, i*f.ownStride)
	}
}

// roundUp returns the first multiple of a power of two from n on.
func roundUp(n, unit int) int { return (n + unit - 1) &^ (unit - 1) }

// plan takes in the boxes one by one, and then spreads them all over the narrowest.
func (f *grayFilter) plan() {
	f.passes, f.terms = f.passes[:0], f.terms[:0]
	across := 1
	for i, box := range f.boxes {
		if i > 0 {
			f.spread(across, box.Dx())
		}
		across = box.Dx()
		start := f.margin + box.Min.X*f.from.size
		if f.solid {
			f.terms = append(f.terms, f.columns+start)
			break
		}
		for y := box.Min.Y; y < box.Max.Y; y++ {
			f.terms = append(f.terms, (y-f.reach.Min.Y)*f.stride+start)
		}
	}
	if len(f.boxes) == 0 {
		f.terms = append(f.terms, f.outside)
	}
	f.spread(across, 1)
	f.passes = append(f.passes, pass{len(f.terms), f.width})
	f.turned = append(f.turned[:0], f.terms...)
}

// spread turns terms that have yet to be spread over from columns into terms that have
// to be spread over to columns, which are no more.
func (f *grayFilter) spread(from, to int) {
	// Each level of the terms will stand for done columns, so shifts that far apart leave no gap.
	for done, size := to, f.from.size; done < from; {
		pending := len(f.terms)
		if len(f.passes) > 0 {
			pending -= f.passes[len(f.passes)-1].end
		}
		start := f.sum
		if last := len(f.terms) - 1; pending == 1 {
			start, f.terms = f.terms[last], f.terms[:last]
		} else {
			f.passes = append(f.passes, pass{len(f.terms), roundUp(f.width+(from-done+to-1)*size, kernel.ExtremeBlock)})
		}
		span := min(done*fanIn, from)
		for x := 0; x < span-done; x += done {
			f.terms = append(f.terms, start+x*size)
		}
		f.terms, done = append(f.terms, start+(span-done)*size), span
	}
}

// forget drops the caller's picture, which a pool must not keep.
func (f *grayFilter) forget() { f.from, f.own = graySource{}, nil }

// start readies f to yield the rows from top on.
func (f *grayFilter) start(top int) {
	f.y, f.turn = top, 0
	copy(f.turned, f.terms)
	f.from.start(max(top+f.reach.Min.Y, 0))
	for i := 0; i < f.reach.Dy()-1 && f.own == nil; i++ {
		f.load(i)
	}
}

// lineAt returns where the i-th row of the reach has its first level in the ring.
func (f *grayFilter) lineAt(i int) int {
	at := (f.turn + i) * f.stride
	if at >= f.outside {
		at -= f.outside
	}
	return at + f.margin
}

func (f *grayFilter) line(i int) []byte { return f.storage[f.lineAt(i):] }

// load reads the i-th row of the reach into the ring.
func (f *grayFilter) load(i int) {
	line := f.line(i)[:f.width]
	if y := f.y + f.reach.Min.Y + i; y < 0 || y >= f.height {
		copy(line, f.storage[f.outside:])
	} else if got := f.from.read(line, y); &got[0] != &line[0] {
		copy(line, got)
	}
}

// next computes the next row into dst.
func (f *grayFilter) next(dst []byte) {
	rows := f.reach.Max.Y - f.reach.Min.Y
	if f.own == nil {
		f.load(rows - 1)
	}
	switch {
	case f.square:
		kernel.Square(f.op, dst, f.source(0), f.source(1), f.source(2), f.from.size)
	case f.slant != 0:
		f.stackSlanted(dst)
	case !f.solid:
		f.runPasses(dst)
		for i, at := range f.turned {
			if at < f.outside {
				if at += f.stride; at >= f.outside {
					at -= f.outside
				}
				f.turned[i] = at
			}
		}
	case len(f.terms) == 1:
		f.stack(dst)
	default:
		f.stack(f.storage[f.columns+f.margin:][:f.width])
		f.runPasses(dst)
	}
	if f.y, f.turn = f.y+1, f.turn+1; f.turn == rows {
		f.turn = 0
	}
}

func (f *grayFilter) runPasses(dst []byte) {
	first := 0
	for i, p := range f.passes {
		to := dst
		if i < len(f.passes)-1 {
			to = f.storage[f.sum:][:p.length]
		}
		f.from.extreme(f.op, to, f.storage[f.turned[first]:], f.storage, f.turned[first+1:p.end])
		first = p.end
	}
}
