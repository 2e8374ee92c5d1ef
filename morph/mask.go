package morph

import (
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A Mask is a binary image that holds a pixel in a bit. It is a draw.Image whose
// foreground is white, and png.Encode saves it at a bit to a pixel. The zero value is
// an empty mask, ready to be a destination.
type Mask struct {
	rect image.Rectangle
	// words holds the rows, stride words apart. Each has a blank word before
	// it and at least one after, and the bits past its last pixel are zero.
	// Kernels can therefore run over many rows as over one string of bits.
	words  []uint64
	stride int
	// spare takes the result of an operation that cannot work in place, and
	// then trades places with words.
	spare []uint64
}

// NewMask returns a mask with the bounds r that is all background.
func NewMask(r image.Rectangle) *Mask {
	return new(Mask).Reset(r)
}

// Reset makes m all background with the bounds r, reusing its storage, and
// returns it. If m is nil it returns a new mask.
func (m *Mask) Reset(r image.Rectangle) *Mask {
	m = reshape(m, r)
	clear(m.words)
	return m
}

// reshape returns m, or a new mask, with the bounds r. The caller must write
// every pixel, but finds the blank words blank.
func reshape(m *Mask, r image.Rectangle) *Mask {
	if m == nil {
		m = new(Mask)
	}
	w, h := r.Dx(), r.Dy()
	if r.Max.X < r.Min.X || r.Max.Y < r.Min.Y || w < 0 || h < 0 ||
		w > math.MaxInt32-1024 || h > math.MaxInt32-1024 || h > math.MaxInt/8/strideFor(w, 1) {
		panic(fmt.Sprintf("morph: bounds %v are negative or too large", r))
	}
	if m.stride == 0 || m.rect.Size() != r.Size() {
		m.stride = strideFor(w, 1)
		m.words = kernel.Zeros(m.words, m.stride*h)
	}
	m.rect = r
	return m
}

// wordsFor returns the number of words that hold n bits.
func wordsFor(n int) int { return (n + 63) >> 6 }

// strideFor returns the words in a row of the given width with guard blank words
// at each end, in whole vectors.
func strideFor(width, guard int) int {
	return (wordsFor(width) + 2*guard + kernel.Lanes - 1) &^ (kernel.Lanes - 1)
}

// row returns the words that hold the pixels of the i-th row from the top.
func (m *Mask) row(i int) []uint64 {
	start := i*m.stride + 1
	end := start + wordsFor(m.rect.Dx())
	return m.words[start:end:end]
}

// lastWord returns the bits of a row's last word that are pixels.
func (m *Mask) lastWord() uint64 {
	return math.MaxUint64 >> (-m.rect.Dx() & 63)
}

// trim clears all that is not a pixel in rows, which are laid out as those of m.
func (m *Mask) trim(rows []uint64) {
	n, last, stride := wordsFor(m.rect.Dx()), m.lastWord(), m.stride
	for i := 0; i < len(rows); i += stride {
		rows[i], rows[i+n+1] = 0, 0
		rows[i+n] &= last
	}
	for column := n + 2; column < stride; column++ {
		for i := column; i < len(rows); i += stride {
			rows[i] = 0
		}
	}
}

// Row returns row y for reading, 64 pixels to a word: bit i of word j is the pixel
// at x = Bounds().Min.X + 64*j + i, and bits past the last pixel are zero. The
// slice is valid until m is next written. It is nil if y is out of bounds.
func (m *Mask) Row(y int) []uint64 {
	if y < m.rect.Min.Y || y >= m.rect.Max.Y {
		return nil
	}
	return m.row(y - m.rect.Min.Y)
}

// Bounds returns the rectangle that m covers.
func (m *Mask) Bounds() image.Rectangle { return m.rect }

// Bit reports whether (x, y) is foreground. It is false out of bounds.
func (m *Mask) Bit(x, y int) bool {
	if !image.Pt(x, y).In(m.rect) {
		return false
	}
	i, bit := m.locate(x, y)
	return m.words[i]&bit != 0
}

// SetBit makes (x, y) foreground or background. It does nothing out of bounds.
func (m *Mask) SetBit(x, y int, on bool) {
	if image.Pt(x, y).In(m.rect) {
		i, bit := m.locate(x, y)
		paint(&m.words[i], bit, on)
	}
}

// locate returns the index of the word that holds (x, y), and its bit there.
func (m *Mask) locate(x, y int) (int, uint64) {
	x -= m.rect.Min.X
	return (y-m.rect.Min.Y)*m.stride + 1 + x>>6, 1 << (x & 63)
}

func paint(word *uint64, which uint64, on bool) {
	if on {
		*word |= which
	} else {
		*word &^= which
	}
}

// SetRect makes the part of r that is in bounds foreground or background.
func (m *Mask) SetRect(r image.Rectangle, on bool) {
	r = r.Intersect(m.rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		i, first := m.locate(r.Min.X, y)
		end, last := m.locate(r.Max.X-1, y)
		which := -first
		for ; i < end; i++ {
			paint(&m.words[i], which, on)
			which = math.MaxUint64
		}
		paint(&m.words[end], which&(last<<1-1), on)
	}
}

// Count returns the number of foreground pixels.
func (m *Mask) Count() int {
	n := 0
	for _, w := range m.words {
		n += bits.OnesCount64(w)
	}
	return n
}

// Equal reports whether m and other have the same bounds and the same pixels.
func (m *Mask) Equal(other *Mask) bool {
	return m.rect == other.rect && slices.Equal(m.words, other.words)
}

// Copy makes dst a copy of src.
func Copy(dst, src *Mask) *Mask {
	if dst != src {
		dst = reshape(dst, src.rect)
		copy(dst.words, src.words)
	}
	return dst
}

// Translate makes dst a copy of src whose bounds and pixels have moved by offset.
func Translate(dst, src *Mask, offset image.Point) *Mask {
	dst = Copy(dst, src)
	dst.rect = dst.rect.Add(offset)
	return dst
}

// Crop makes dst the part of src within r. Its bounds are r, and it is
// background where r reaches beyond src.
func Crop(dst, src *Mask, r image.Rectangle) *Mask {
	from := *src
	if dst == src {
		*dst = Mask{words: from.spare, spare: from.words}
	}
	dst = dst.Reset(r)
	shared := r.Intersect(from.rect)
	first, end := (shared.Min.X-r.Min.X)>>6, wordsFor(shared.Max.X-r.Min.X)
	dx := r.Min.X - from.rect.Min.X
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		row, origin := dst.Row(y), (y-from.rect.Min.Y)*from.stride+1+dx>>6
		for j := first; j < end; j++ {
			row[j] = from.words[origin+j]>>(dx&63) | from.words[origin+j+1]<<(64-dx&63)
		}
	}
	dst.trim(dst.words)
	return dst
}
