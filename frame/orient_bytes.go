package frame

import (
	"encoding/binary"
	"image"
	"math/bits"
)

// A phone stores most photos turned, so planes of single bytes are turned eight at a time.
const octet = 8

// A byteWalk says that the source of pixel (x, y) is src[first + x*stepX + y*stepY].
// One of the steps is 1 or -1.
type byteWalk struct {
	src                 []uint8
	first, stepX, stepY int
}

// load returns eight bytes from pixel (x, y) on, in the direction of the single step.
func (w *byteWalk) load(x, y int) uint64 {
	at := w.first + x*w.stepX + y*w.stepY
	if w.stepX == -1 || w.stepY == -1 {
		return bits.ReverseBytes64(binary.LittleEndian.Uint64(w.src[at-octet+1:]))
	}
	return binary.LittleEndian.Uint64(w.src[at:])
}

// flip fills a plane, eight pixels wide or more, whose rows are rows of the source.
// As in transpose, the last eight overlap those before.
func (w *byteWalk) flip(dst []uint8, size image.Point) {
	for y := range size.Y {
		for x := 0; x < size.X; x += octet {
			x := min(x, size.X-octet)
			binary.LittleEndian.PutUint64(dst[y*size.X+x:], w.load(x, y))
		}
	}
}

// transpose fills a plane, eight pixels or more each way, whose rows are columns of the source.
func (w *byteWalk) transpose(dst []uint8, size image.Point) {
	for left := 0; left < size.X; left += transposedStrip {
		for y := 0; y < size.Y; y += octet {
			y := min(y, size.Y-octet)
			for x := left; x < min(left+transposedStrip, size.X); x += octet {
				x := min(x, size.X-octet)
				w.transposeTile(dst[y*size.X+x:], size.X, x, y)
			}
		}
	}
}

// transposeTile exchanges the off-diagonal quarters of squares of 2, then 4, then 8 bytes.
func (w *byteWalk) transposeTile(dst []uint8, stride, x, y int) {
	const ones, twos, fours = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	exchange := func(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
		t := (a>>shift ^ b) & mask
		return a ^ t<<shift, b ^ t
	}
	r0, r1 := exchange(w.load(x, y), w.load(x+1, y), 8, ones)
	r2, r3 := exchange(w.load(x+2, y), w.load(x+3, y), 8, ones)
	r4, r5 := exchange(w.load(x+4, y), w.load(x+5, y), 8, ones)
	r6, r7 := exchange(w.load(x+6, y), w.load(x+7, y), 8, ones)
	r0, r2 = exchange(r0, r2, 16, twos)
	r1, r3 = exchange(r1, r3, 16, twos)
	r4, r6 = exchange(r4, r6, 16, twos)
	r5, r7 = exchange(r5, r7, 16, twos)
	r0, r4 = exchange(r0, r4, 32, fours)
	r1, r5 = exchange(r1, r5, 32, fours)
	r2, r6 = exchange(r2, r6, 32, fours)
	r3, r7 = exchange(r3, r7, 32, fours)
	for i, row := range [...]uint64{r0, r1, r2, r3, r4, r5, r6, r7} {
		binary.LittleEndian.PutUint64(dst[i*stride:], row)
	}
}
