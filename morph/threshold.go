package morph

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
)

// Threshold makes dst the pixels of src whose grey level is from lo to hi, both
// included. It reads src at 8 bits; [Threshold16] reads all 16.
func Threshold(dst *Mask, src image.Image, lo, hi uint8) *Mask {
	s := depth8.borrow()
	defer depth8.release(s)
	gray := s.read(src, onWhite(src))
	if lo > hi {
		return dst.Reset(gray.rect)
	}
	dst = reshape(dst, gray.rect)
	for i := range gray.height() {
		kernel.Pack(dst.row(i), gray.row(i), lo, hi)
	}
	return dst
}

// Threshold16 is [Threshold] on 16 bits.
func Threshold16(dst *Mask, src image.Image, lo, hi uint16) *Mask {
	s := depth16.borrow()
	defer depth16.release(s)
	gray := s.read(src, onWhite(src))
	dst = reshape(dst, gray.rect)
	for i := range gray.height() {
		packWithin(dst.row(i), gray.row(i), lo, hi)
	}
	return dst
}

// ThresholdDiff makes dst the pixels where the grey levels of a and b, at 8 bits,
// differ either way by lo to hi. It reads both once and stores no difference image.
func ThresholdDiff(dst *Mask, a, b image.Image, lo, hi uint8) *Mask {
	r := common(a.Bounds(), b.Bounds())
	if lo > hi {
		return dst.Reset(r)
	}
	sa, sb, white := depth8.borrow(), depth8.borrow(), onWhite(a) || onWhite(b)
	defer depth8.release(sa)
	defer depth8.release(sb)
	grayA, grayB := sa.read(a, white), sb.read(b, white)
	dst = reshape(dst, r)
	for i := range grayA.height() {
		kernel.PackDiff(dst.row(i), grayA.row(i), grayB.row(i), lo, hi)
	}
	return dst
}

// ThresholdDiff16 is [ThresholdDiff] on 16 bits.
func ThresholdDiff16(dst *Mask, a, b image.Image, lo, hi uint16) *Mask {
	r := common(a.Bounds(), b.Bounds())
	sa, sb, white := depth16.borrow(), depth16.borrow(), onWhite(a) || onWhite(b)
	defer depth16.release(sa)
	defer depth16.release(sb)
	grayA, grayB := sa.read(a, white), sb.read(b, white)
	dst = reshape(dst, r)
	for i := range grayA.height() {
		row := grayA.row(i) // a copy, at this depth
		for x, v := range grayB.row(i) {
			row[x] = max(row[x], v) - min(row[x], v)
		}
		packWithin(dst.row(i), row, lo, hi)
	}
	return dst
}

// ThresholdDistance makes dst the pixels of src whose distance is from lo to hi, both
// included. hi may be +Inf.
func ThresholdDistance(dst *Mask, src *DistanceMap, lo, hi float32) *Mask {
	dst = reshape(dst, src.Rect)
	for i := range src.Rect.Dy() {
		packWithin(dst.row(i), src.row(i), lo, hi)
	}
	return dst
}

// packWithin is [kernel.Pack] for values wider than a byte.
func packWithin[T uint16 | float32](dst []uint64, src []T, lo, hi T) {
	for i := range dst {
		var word uint64
		for x, v := range src[64*i : min(64*i+64, len(src))] {
			word |= bit(lo <= v) & bit(v <= hi) << (x & 63)
		}
		dst[i] = word
	}
}

// bit returns 1 for true, without a branch.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
