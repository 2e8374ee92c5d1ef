package morph

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/pixels"
)

// ThresholdOtsu makes dst the light class of src by Otsu's method, and [Not] of that is the
// dark class. It reads src at its own depth, so 8, 10, 12 and 16 bits give the same mask.
// A picture of one level has no two classes: it is light if that level is in the upper half
// of the fewest of 8, 10, 12, 14 and 16 bits that hold it.
func ThresholdOtsu(dst *Mask, src image.Image) *Mask {
	if !pixels.Deep(src) {
		return Threshold(dst, src, Otsu(src), math.MaxUint8)
	}
	level, ok := otsu(&depth16, src)
	if !ok {
		level = 1 << (pixels.Bits(src) - 1)
	}
	return Threshold16(dst, src, uint16(level), math.MaxUint16)
}

// Otsu returns the grey level that best parts src into two classes by Otsu's
// method, as the lowest level of the light class. Among equally good levels it takes the
// lowest. An image of one level has no two classes, and gives 128. It reads src at 8 bits,
// for [Threshold]; [ThresholdOtsu] does both steps at any depth.
func Otsu(src image.Image) uint8 {
	level, _ := otsu(&depth8, src)
	return uint8(level)
}

// Otsu16 is [Otsu] on 16 bits, for [Threshold16]. An image of one level gives 32768.
func Otsu16(src image.Image) uint16 {
	level, _ := otsu(&depth16, src)
	return uint16(level)
}

// otsu returns the level that leaves the most variance between the classes, or else the middle one.
func otsu(d *depth, src image.Image) (level int, ok bool) {
	s := borrow()
	defer s.release()
	counts := s.histogram.of(d, src)
	var pixelCount, levelSum int64
	for v, n := range counts {
		pixelCount += n
		levelSum += int64(v) * n
	}
	count, sum, best := float64(pixelCount), float64(levelSum), 0.0
	var darkCount, darkSum int64
	for v, n := range counts {
		darkCount += n
		darkSum += int64(v) * n
		if n == 0 || darkCount == pixelCount {
			continue
		}
		// The conversions keep the products from being fused, on which a tie could depend.
		dark := float64(darkCount)
		gap := float64(sum*dark) - float64(count*float64(darkSum))
		if variance := gap * gap / (dark * (count - dark)); variance > best {
			level, best = v+1, variance
		}
	}
	if best == 0 {
		return len(counts) / 2, false
	}
	return level, true
}
