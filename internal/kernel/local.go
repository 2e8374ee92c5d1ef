package kernel

import "math"

// The most pixels that a window with sums of 32 bits may hold, for each test.
const (
	MaxMeanArea    = 1 << 22
	MaxMean16Area  = 1 << 15
	MaxSauvolaArea = math.MaxInt32 / (255 * 255)
)

// A Window sums a band of rows over the columns within a radius of each pixel. Its sums
// wrap around, which their differences undo. There is vector code for sums of 32 bits, which
// cannot hold the squares of 16-bit levels, and for sums of 64 bits over such levels.
type Window[S uint32 | uint64] struct {
	// The sum around pixel x is sums[x+span]-sums[x]: these are running sums along the
	// row, which go on for a radius beyond each end. So are those of the squared levels.
	sums, squares []S
	counts        []S       // the number of pixels in each sum
	shares        []float32 // one over that, if there are squares
	span, rows    int
}

// Reset empties w, for rows of the given width. It sums squares only if asked to.
func (w *Window[S]) Reset(width, radius int, squares bool) {
	w.span, w.rows = 2*radius+1, 0
	w.sums, w.counts = Zeros(w.sums, width+w.span), Zeros(w.counts, width)
	if w.squares, w.shares = w.squares[:0], w.shares[:0]; squares {
		w.squares, w.shares = Zeros(w.squares, width+w.span), Zeros(w.shares, width)
	}
}

// SetRows tells w how many rows its band has.
func (w *Window[S]) SetRows(rows int) {
	if rows == w.rows {
		return
	}
	w.rows = rows
	width, radius := len(w.counts), w.span/2
	for x := 0; x < width; x++ {
		w.counts[x] = S(rows) * S(min(x+radius+1, width)-max(x-radius, 0))
		if len(w.shares) > 0 {
			w.shares[x] = 1 / float32(int64(w.counts[x]))
		}
		if end := width - radius; x == radius && x < end { // all windows up to there are whole
			if extend(w.counts[x:end]); len(w.shares) > 0 {
				extend(w.shares[x:end])
			}
			x = end - 1
		}
	}
}

// vectorPart returns w as the vector code takes it, and how many pixels it takes, which may be none.
func vectorPart[S uint32 | uint64](w *Window[S]) (*Window[uint32], int) {
	if narrow, ok := any(w).(*Window[uint32]); ok {
		return narrow, len(w.counts) &^ 7
	}
	return nil, 0
}

// maxWideArea keeps the sums of squares exact in a float64.
const maxWideArea = 1 << 20

// widePart is vectorPart for sums of 64 bits, and also returns levels as the vector code takes them.
func widePart[T uint8 | uint16, S uint32 | uint64](w *Window[S], levels []T) (*Window[uint64], []uint16) {
	wide, _ := any(w).(*Window[uint64])
	if deep, _ := any(levels).([]uint16); wide != nil && int64(w.rows)*int64(w.span) <= maxWideArea {
		return wide, deep[:len(deep)&^7]
	}
	return nil, nil
}

// Slide adds one row to the band of w, and takes another from it.
func Slide[T uint8 | uint16, S uint32 | uint64](w *Window[S], entering, leaving []T) {
	first, end := w.span/2+1, w.span/2+1+len(w.counts)
	entering, leaving = entering[:len(w.counts)], leaving[:len(w.counts)]
	var done int
	var sum, square S
	if narrow, n := vectorPart(w); HasSIMD && n > 0 {
		switch done = n; in := any(entering).(type) {
		case []uint8:
			out := any(leaving).([]uint8)
			sum = S(slideSIMD(narrow.sums[first:][:n], in, out))
			if len(w.squares) > 0 {
				square = S(slideSquaresSIMD(narrow.squares[first:][:n], in, out))
			}
		case []uint16:
			sum = S(slide16SIMD(narrow.sums[first:][:n], in, any(leaving).([]uint16)))
		}
	} else if wide, in := widePart(w, entering); HasSIMD && len(in) > 0 {
		_, out := widePart(w, leaving)
		done, sum = len(in), S(slideWideSIMD(wide.sums[first:][:len(in)], in, out, false))
		if len(w.squares) > 0 {
			square = S(slideWideSIMD(wide.squares[first:][:len(in)], in, out, true))
		}
	}
	slideGo(w.sums[first+done:end], entering[done:], leaving[done:], sum)
	extend(w.sums[end-1:])
	if len(w.squares) > 0 {
		slideSquaresGo(w.squares[first+done:end], entering[done:], leaving[done:], square)
		extend(w.squares[end-1:])
	}
}

// extend repeats the first value of s.
func extend[S any](s []S) {
	const few = 32 // which a loop sets sooner than copies would
	for i := range min(len(s), few) {
		s[i] = s[0]
	}
	for done := few; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}

// slideSIMD returns the total that slideGo would go on with.
//
//go:noescape
func slideSIMD(sums []uint32, entering, leaving []uint8) (total uint32)

//go:noescape
func slide16SIMD(sums []uint32, entering, leaving []uint16) (total uint32)

//go:noescape
func slideWideSIMD(sums []uint64, entering, leaving []uint16, squares bool) (total uint64)

func slideGo[T uint8 | uint16, S uint32 | uint64](sums []S, entering, leaving []T, total S) {
	entering, leaving = entering[:len(sums)], leaving[:len(sums)]
	for x := range sums {
		total += S(entering[x]) - S(leaving[x])
		sums[x] += total
	}
}

//go:noescape
func slideSquaresSIMD(sums []uint32, entering, leaving []uint8) (total uint32)

func slideSquaresGo[T uint8 | uint16, S uint32 | uint64](sums []S, entering, leaving []T, total S) {
	entering, leaving = entering[:len(sums)], leaving[:len(sums)]
	for x := range sums {
		total += (S(entering[x]) - S(leaving[x])) * (S(entering[x]) + S(leaving[x]))
		sums[x] += total
	}
}

// PackMean is [Pack] of each level less the mean of w around it. lo and hi must be no
// farther out than such a difference can be.
func PackMean[T uint8 | uint16, S uint32 | uint64](dst []uint64, levels []T, w *Window[S], lo, hi int) {
	levels, dst = levels[:len(w.counts)], dst[:(len(w.counts)+63)/64]
	if clear(dst); lo > hi {
		return
	}
	done := 0
	if narrow, n := vectorPart(w); HasSIMD && n > 0 {
		switch done = n; row := any(levels[:n]).(type) {
		case []uint8:
			packMeanSIMD(dst, row, narrow.sums, narrow.counts, w.span, int32(lo), int32(hi-lo))
		case []uint16:
			packMean16SIMD(dst, row, narrow.sums, narrow.counts, w.span, int32(lo), int32(hi-lo))
		}
	} else if wide, row := widePart(w, levels); HasSIMD && len(row) > 0 {
		packMeanWideSIMD(dst, row, wide.sums, wide.counts, w.span, int32(lo), int32(hi-lo))
		done = len(row)
	}
	packMeanGo(dst, levels, w, done, S(lo), S(hi-lo))
}

//go:noescape
func packMeanSIMD(dst []uint64, levels []uint8, sums, counts []uint32, span int, lo, spread int32)

//go:noescape
func packMean16SIMD(dst []uint64, levels []uint16, sums, counts []uint32, span int, lo, spread int32)

//go:noescape
func packMeanWideSIMD(dst []uint64, levels []uint16, sums, counts []uint64, span int, lo, spread int32)

// packMeanGo sets the bits from x on. Whatever is below lo wraps around to more than spread.
func packMeanGo[T uint8 | uint16, S uint32 | uint64](dst []uint64, levels []T, w *Window[S], x int, lo, spread S) {
	left, right, counts := w.sums[:len(levels)], w.sums[w.span:][:len(levels)], w.counts[:len(levels)]
	for ; x < len(levels); x++ {
		var within uint64
		if (S(levels[x])-lo)*counts[x]-(right[x]-left[x]) <= spread*counts[x] {
			within = 1
		}
		dst[x>>6] |= within << (x & 63)
	}
}

// PackSauvola is [Pack] of whether each level is at most m·(base + gain·s) + slack, where
// m and s are the mean and the standard deviation of w around it. w must sum squares.
func PackSauvola[T uint8 | uint16, S uint32 | uint64](dst []uint64, levels []T, w *Window[S], base, gain, slack float32) {
	levels, dst = levels[:len(w.counts)], dst[:(len(w.counts)+63)/64]
	_ = w.squares[len(w.sums)-1]
	clear(dst)
	// Squares that keep their signs compare as their roots do, and save taking one.
	gain *= max(gain, -gain)
	done := 0
	if narrow, n := vectorPart(w); HasSIMD && n > 0 {
		packSauvolaSIMD(dst, any(levels[:n]).([]uint8), narrow.sums, narrow.squares, w.shares, w.span, base, gain, slack)
		done = n
	} else if wide, row := widePart(w, levels); HasSIMD && len(row) > 0 {
		packSauvolaWideSIMD(dst, row, wide.sums, wide.squares, w.shares, w.span, base, gain, slack)
		done = len(row)
	}
	packSauvolaGo(dst, levels, w, done, base, gain, slack)
}

//go:noescape
func packSauvolaSIMD(dst []uint64, levels []uint8, sums, squares []uint32, shares []float32, span int, base, squaredGain, slack float32)

//go:noescape
func packSauvolaWideSIMD(dst []uint64, levels []uint16, sums, squares []uint64, shares []float32, span int, base, squaredGain, slack float32)

// packSauvolaGo sets the bits from x on. Conversions keep products from being fused, which
// would round them differently from one processor to another.
func packSauvolaGo[T uint8 | uint16, S uint32 | uint64](dst []uint64, levels []T, w *Window[S], x int, base, squaredGain, slack float32) {
	n := len(levels)
	left, right, shares := w.sums[:n], w.sums[w.span:][:n], w.shares[:n]
	leftSquares, rightSquares := w.squares[:n], w.squares[w.span:][:n]
	for x < n {
		var word uint64
		at := x >> 6
		for end := min(x|63+1, n); x < end; x++ {
			mean := float32(int64(right[x]-left[x])) * shares[x]
			meanSquare := float32(float32(int64(rightSquares[x]-leftSquares[x])) * shares[x])
			squaredMean := float32(mean * mean)
			variance := int32(math.Float32bits(meanSquare - squaredMean))
			excess := float32(levels[x]) - slack - float32(mean*base)
			var ink uint64
			if excess*math.Float32frombits(math.Float32bits(excess)&^(1<<31)) <= squaredMean*squaredGain*math.Float32frombits(uint32(max(variance, 0))) {
				ink = 1
			}
			word |= ink << (x & 63)
		}
		dst[at] |= word
	}
}
