package morph

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// Threshold makes dst the pixels of src whose grey level is from lo to hi, both
// included. It reads src at 8 bits; [Threshold16] reads all 16.
func Threshold(dst *Mask, src image.Image, lo, hi uint8) *Mask {
	return threshold(dst, &depth8, src, uint16(lo), uint16(hi))
}

// Threshold16 is [Threshold] on 16 bits.
func Threshold16(dst *Mask, src image.Image, lo, hi uint16) *Mask {
	return threshold(dst, &depth16, src, lo, hi)
}

// ThresholdDiff makes dst the pixels where the grey levels of a and b, at 8 bits,
// differ either way by lo to hi. It reads both once and stores no difference image.
func ThresholdDiff(dst *Mask, a, b image.Image, lo, hi uint8) *Mask {
	return thresholdDiff(dst, &depth8, a, b, uint16(lo), uint16(hi))
}

// ThresholdDiff16 is [ThresholdDiff] on 16 bits.
func ThresholdDiff16(dst *Mask, a, b image.Image, lo, hi uint16) *Mask {
	return thresholdDiff(dst, &depth16, a, b, lo, hi)
}

// A thresholdJob is one call of a threshold with fixed limits.
type thresholdJob struct {
	*depth
	dst    *Mask
	lo, hi uint16
	a, b   pixels.Reader
}

func threshold(dst *Mask, d *depth, src image.Image, lo, hi uint16) *Mask {
	return thresholdJob{depth: d, dst: dst, lo: lo, hi: hi, a: pixels.NewReader(src)}.share(thresholdJob.levels)
}

func thresholdDiff(dst *Mask, d *depth, a, b image.Image, lo, hi uint16) *Mask {
	common(a.Bounds(), b.Bounds())
	return thresholdJob{d, dst, lo, hi, pixels.NewReader(a).Beside(b), pixels.NewReader(b).Beside(a)}.share(thresholdJob.differences)
}

func (j thresholdJob) share(rows func(j thresholdJob, top, bottom int)) *Mask {
	if j.lo > j.hi {
		return j.dst.Reset(j.a.Bounds())
	}
	j.dst = reshape(j.dst, j.a.Bounds())
	shareRows(j.dst.rect, packCost+readCost(&j.a), j, rows)
	return j.dst
}

// slabBytes is about how much of a picture a kernel takes at once. It then returns to the
// first row for the last few pixels of each, which should still be in the cache.
const slabBytes = 1 << 14

// slab returns the layout of the next rows from top on, in m and in a picture with the given stride.
func (m *Mask) slab(top, bottom, stride int) kernel.Rows {
	return kernel.Rows{Count: min(slabBytes/m.rect.Dx()+1, bottom-top), WordStride: m.stride, ByteStride: stride}
}

func (j thresholdJob) levels(top, bottom int) {
	if pix, stride := j.a.Plane(1); pix != nil && j.size == 1 {
		for top < bottom {
			rows := j.dst.slab(top, bottom, stride)
			kernel.PackRows(j.dst.words[top*j.dst.stride+1:], pix[top*stride:], j.dst.rect.Dx(), rows, uint8(j.lo), uint8(j.hi))
			top += rows.Count
		}
		return
	}
	s := borrow()
	defer s.release()
	buf := s.row(0, j.dst.rect.Dx()*j.size)
	for i := top; i < bottom; i++ {
		if j.size == 1 {
			kernel.Pack(j.dst.row(i), j.a.Row(buf, i), uint8(j.lo), uint8(j.hi))
		} else {
			kernel.Pack16(j.dst.row(i), j.a.Row16(buf, i), j.lo, j.hi)
		}
	}
}

func (j thresholdJob) differences(top, bottom int) {
	s := borrow()
	defer s.release()
	width := j.dst.rect.Dx() * j.size
	first, second, greater := s.row(0, width), s.row(1, width), s.row(2, width)
	for i := top; i < bottom; i++ {
		a, b := j.read(&j.a, first, i), j.read(&j.b, second, i)
		if j.size == 1 {
			kernel.PackDiff(j.dst.row(i), a, b, uint8(j.lo), uint8(j.hi))
			continue
		}
		kernel.Extreme16(kernel.Or, greater, a, b, []int{0})
		kernel.Extreme16(kernel.And, first, a, b, []int{0})
		kernel.Excess16(greater, greater, first)
		kernel.Pack16(j.dst.row(i), greater, j.lo, j.hi)
	}
}

// ThresholdDistance makes dst the pixels of src whose distance is from lo to hi, both
// included. hi may be +Inf.
func ThresholdDistance(dst *Mask, src *DistanceMap, lo, hi float32) *Mask {
	dst = reshape(dst, src.Rect)
	for i := range src.Rect.Dy() {
		kernel.PackFloats(dst.row(i), src.row(i), lo, hi)
	}
	return dst
}

// bit returns 1 for true, without a branch.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
