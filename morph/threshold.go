package morph

import (
	"image"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// Threshold makes dst the pixels of src whose grey level is from lo to hi, both
// included. An *image.Gray is read as it is; of any other image the luma is taken.
func Threshold(dst *Mask, src image.Image, lo, hi uint8) *Mask {
	var l loan
	defer l.repay()
	gray := l.gray(src)
	if lo > hi || gray.Rect.Empty() {
		return dst.Reset(gray.Rect)
	}
	dst = reshape(dst, gray.Rect)
	for i := range gray.Rect.Dy() {
		kernel.Pack(dst.row(i), grayRow(gray, i), lo, hi)
	}
	return dst
}

// ThresholdDiff makes dst the pixels where the grey levels of a and b differ,
// either way, by lo to hi. It reads both once and stores no difference image.
func ThresholdDiff(dst *Mask, a, b image.Image, lo, hi uint8) *Mask {
	r := common(a.Bounds(), b.Bounds())
	if lo > hi || r.Empty() {
		return dst.Reset(r)
	}
	var la, lb loan
	defer la.repay()
	defer lb.repay()
	grayA, grayB := la.gray(a), lb.gray(b)
	dst = reshape(dst, r)
	for i := range r.Dy() {
		kernel.PackDiff(dst.row(i), grayRow(grayA, i), grayRow(grayB, i), lo, hi)
	}
	return dst
}

// ThresholdMean makes dst the pixels of src whose grey level, less the exact mean
// around them, is from lo to hi. The mean is over the part within bounds of the
// square that reaches radius pixels each way. For dark ink under uneven light,
// try lo = -255 and hi = -10. The cost does not depend on radius.
func ThresholdMean(dst *Mask, src image.Image, radius, lo, hi int) *Mask {
	if radius < 0 {
		panic("morph: negative radius")
	}
	var l loan
	defer l.repay()
	gray := l.gray(src)
	if gray.Rect.Empty() {
		return dst.Reset(gray.Rect)
	}
	dst = reshape(dst, gray.Rect)
	w, h := gray.Rect.Dx(), gray.Rect.Dy()
	radius = min(radius, max(w, h))
	low, high := int64(min(max(lo, -256), 256)), int64(min(max(hi, -256), 256))

	s := borrow()
	defer s.release()
	s.sums, s.flags = resize(s.sums, 2*w+1), resize(s.flags, w)
	clear(s.sums)
	// columns sums the rows from top to bottom; before[x] sums columns[:x].
	columns, before := s.sums[:w], s.sums[w:]
	top, bottom := 0, 0
	for y := range h {
		for ; bottom < min(y+radius+1, h); bottom++ {
			accumulate(columns, grayRow(gray, bottom), 1)
		}
		for ; top < y-radius; top++ {
			accumulate(columns, grayRow(gray, top), -1)
		}
		runningSums(before[1:], columns)
		// Flag each pixel in a byte, which the kernel then packs.
		levels, rows := grayRow(gray, y), int64(bottom-top)
		for x, end := 0, 0; x < w; x = end {
			if end = x + 1; x == radius {
				end = max(end, w-radius) // all the squares that are not cut off
			}
			left, right := max(x-radius, 0), min(x+radius+1, w)
			flagExcess(s.flags[x:end], levels[x:], before[left:], before[right:], int64(right-left)*rows, low, high)
		}
		kernel.Pack(dst.row(y), s.flags, 0, 0)
	}
	return dst
}

// flagExcess sets flags[i] to 0 if levels[i], less the mean of the n pixels that sum
// to right[i]-left[i], is from low to high, and to 1 if not. Inlined, its loop
// would run out of registers.
//
//go:noinline
func flagExcess(flags, levels []byte, left, right []int64, n, low, high int64) {
	levels, left, right = levels[:len(flags)], left[:len(flags)], right[:len(flags)]
	low, high = low*n, high*n
	for i := range flags {
		excess := int64(levels[i])*n - (right[i] - left[i])
		flags[i] = byte(uint64((excess-low)|(high-excess)) >> 63)
	}
}

// runningSums sets dst[x] to the sum of src up to x. It is kept apart like flagExcess.
//
//go:noinline
func runningSums(dst, src []int64) {
	var total int64
	for x, v := range src[:len(dst)] {
		total += v
		dst[x] = total
	}
}

func accumulate(sums []int64, row []byte, sign int64) {
	for x, v := range row[:len(sums)] {
		sums[x] += sign * int64(v)
	}
}

// Otsu returns the grey level that best parts src into two classes by Otsu's
// method, as the lowest level of the light class: Threshold(dst, src, Otsu(src), 255)
// selects that class. Among equally good levels it takes the lowest. An image of
// one level has no two classes, and gives 128.
func Otsu(src image.Image) uint8 {
	var l loan
	defer l.repay()
	gray := l.gray(src)
	if gray.Rect.Empty() {
		return 128
	}
	var histogram [256]int
	for i := range gray.Rect.Dy() {
		for _, v := range grayRow(gray, i) {
			histogram[v]++
		}
	}
	var count, sum float64
	for v, n := range histogram {
		count += float64(n)
		sum += float64(v) * float64(n)
	}
	level, best := 128, 0.0
	var dark, darkSum float64
	for v, n := range histogram {
		dark += float64(n)
		darkSum += float64(v) * float64(n)
		if n == 0 || dark == count {
			continue
		}
		gap := (sum-darkSum)/(count-dark) - darkSum/dark
		if variance := dark * (count - dark) * gap * gap; variance > best {
			level, best = v+1, variance
		}
	}
	return uint8(level)
}

// Gray unpacks m into dst, as 255 for foreground and 0 for background, and
// returns it. A dst with the bounds of m is written where it lies, even if it is
// a sub-image. Any other is given those bounds, and nil is allocated.
func (m *Mask) Gray(dst *image.Gray) *image.Gray {
	dst = pixels.SizeGray(dst, m.rect)
	if !m.rect.Empty() {
		for i := range m.rect.Dy() {
			kernel.Unpack(grayRow(dst, i), m.row(i))
		}
	}
	return dst
}

// grayRow returns the i-th row of g from the top.
func grayRow(g *image.Gray, i int) []byte {
	return g.Pix[i*g.Stride:][:g.Rect.Dx()]
}

// A loan holds the pooled copy that an image needs if it is not grey already.
type loan struct{ copy *image.Gray }

var grayPool = sync.Pool{New: func() any { return new(image.Gray) }}

// gray returns the grey levels of src, which are valid until repay.
func (l *loan) gray(src image.Image) *image.Gray {
	if g, ok := src.(*image.Gray); ok {
		return g
	}
	l.copy = grayPool.Get().(*image.Gray)
	if m, ok := src.(*Mask); ok {
		return m.Gray(l.copy)
	}
	l.copy = pixels.Gray(l.copy, src, pixels.Luma)
	return l.copy
}

func (l *loan) repay() {
	if l.copy != nil {
		grayPool.Put(l.copy)
	}
}
