package morph

// stack sets dst to the extremes down the columns of a solid element.
func (f *grayFilter) stack(dst []byte) {
	switch rows := f.reach.Max.Y - f.reach.Min.Y; {
	case rows >= tallBox:
		f.stackTall(dst, rows-1)
	case f.own == nil:
		f.from.extreme(f.op, dst, f.storage[f.margin:], f.storage[f.margin:], f.stacked)
	default:
		top, bottom := max(f.y+f.reach.Min.Y, 0), min(f.y+f.reach.Max.Y, f.height)
		first := f.own[top*f.ownStride:]
		f.from.extreme(f.op, dst, first, first, f.stacked[:bottom-top-1])
	}
}

// itself is the offsets of one term that starts where its slice does.
var itself = []int{0}

func (f *grayFilter) merge(dst, a, b []byte) { f.from.extreme(f.op, dst, a, b, itself) }

// source returns the i-th row of the reach as the source gave it.
func (f *grayFilter) source(i int) []byte {
	switch y := f.y + f.reach.Min.Y + i; {
	case f.own == nil:
		return f.line(i)
	case y < 0 || y >= f.height:
		return f.storage[f.outside:]
	default:
		return f.own[y*f.ownStride:]
	}
}

// stackTall takes the running extremes. At turn 0 the rows of the reach are a block, and the
// line of each but the last becomes the extreme from there to the block's end.
func (f *grayFilter) stackTall(dst []byte, last int) {
	suffix, prefix, running := f.line(0), f.source(last), f.storage[f.running:][:f.width]
	switch f.turn {
	case 0:
		for i := last - 1; i > 0; i-- {
			f.merge(f.line(i)[:f.width], f.source(i), prefix)
			prefix = f.line(i)
		}
		suffix = f.source(0)
	case 1:
	case 2:
		f.merge(running, f.source(last-1), prefix)
		prefix = running
	default:
		f.merge(running, running, prefix)
		prefix = running
	}
	if f.turn == last {
		suffix = f.source(0)
	}
	f.merge(dst, suffix, prefix)
}

// stackSlanted is stackTall along a diagonal. The extremes to the end of a block run out into
// the margins, and the one from its start stays in place while the rows drift past it.
func (f *grayFilter) stackSlanted(dst []byte) {
	last, blank := f.reach.Dy()-1, f.storage[f.outside:f.columns]
	running, beyond := f.running+f.margin, f.reach.Dx()*f.from.size
	if newest := f.lineAt(last); f.turn == 0 {
		for i := last - 1; i >= 0; i-- {
			line := f.storage[f.lineAt(i)-beyond:][:f.width+2*beyond]
			f.merge(line, line, f.storage[f.lineAt(i+1)-beyond+f.slant:])
		}
		copy(f.storage[f.running:], blank)
	} else {
		prefix := f.storage[running-f.turn*f.slant:][:f.width]
		f.merge(prefix, prefix, f.storage[newest:])
	}
	x := f.reach.Min.X * f.from.size
	if f.slant < 0 {
		x -= last * f.slant
	}
	oldest := f.lineAt(0)
	f.merge(dst, f.storage[oldest+x:], f.storage[running+x+(last-f.turn)*f.slant:])
	copy(f.storage[oldest-beyond:oldest], blank)
	copy(f.storage[oldest+f.width:][:beyond], blank)
}
