package morph

import (
	"image"
	"math/bits"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// ThresholdMean makes dst the pixels of src whose grey level, at 8 bits, less the exact
// mean around them, is from lo to hi. The mean is over the part within bounds of the
// square that reaches radius pixels each way. For dark ink under uneven light,
// try lo = -255 and hi = -10. The cost does not depend on a radius of up to 1023.
func ThresholdMean(dst *Mask, src image.Image, radius, lo, hi int) *Mask {
	g, s := depth8.borrow(), borrow()
	defer depth8.release(g)
	defer s.release()
	gray := g.read(src, onWhite(src))
	if windowArea(gray.rect, radius) <= kernel.MaxMeanArea {
		return thresholdMean(dst, g, gray, &s.narrow, radius, lo, hi)
	}
	return thresholdMean(dst, g, gray, &s.wide, radius, lo, hi)
}

// ThresholdMean16 is [ThresholdMean] on 16 bits.
func ThresholdMean16(dst *Mask, src image.Image, radius, lo, hi int) *Mask {
	g, s := depth16.borrow(), borrow()
	defer depth16.release(g)
	defer s.release()
	return thresholdMean(dst, g, g.read(src, onWhite(src)), &s.wide, radius, lo, hi)
}

func thresholdMean[T level, S sum](dst *Mask, g *grayScratch[T], gray plane[T], w *kernel.Window[S], radius, lo, hi int) *Mask {
	most := int(^T(0))
	lo, hi = max(lo, -most), min(hi, most)
	dst = reshape(dst, gray.rect)
	slide(g, gray, w, radius, false, func(i int) { kernel.PackMean(dst.row(i), gray.row(i), w, lo, hi) })
	return dst
}

// ThresholdSauvola makes dst the dark ink of a page, by the method of Sauvola and
// Pietikäinen (2000): the pixels whose grey level is at most m·(1 + k·(s/R - 1)), where m
// and s are the mean and the standard deviation over the square of [ThresholdMean], and R
// is half of the range of levels. Blank paper, where s is small, must be darker by the
// share k to count, so stains and shadows stay out. Try a radius of about a letter's
// height, and k = 0.2; a greater k keeps less.
//
// At 8 bits R is 128, and the limit is rounded to a whole level as in OpenCV. A source with
// 16 bits is read on all of them, and both scale with the fewest bits, from 8 up, that hold its
// lightest level, so a 10-bit camera needs no other k. What is transparent counts as white.
// The cost does not depend on a radius of up to 90.
func ThresholdSauvola(dst *Mask, src image.Image, radius int, k float64) *Mask {
	s, white := borrow(), seeThrough(src)
	defer s.release()
	if pixels.Deep(src) {
		g := depth16.borrow()
		defer depth16.release(g)
		gray, lightest := g.read(src, white), uint16(255)
		for i := range gray.height() {
			lightest = max(lightest, slices.Max(gray.row(i)))
		}
		return thresholdSauvola(dst, g, gray, &s.wide, radius, k, 1<<(bits.Len16(lightest)-1))
	}
	g := depth8.borrow()
	defer depth8.release(g)
	gray := g.read(src, white)
	if windowArea(gray.rect, radius) <= kernel.MaxSauvolaArea {
		return thresholdSauvola(dst, g, gray, &s.narrow, radius, k, 128)
	}
	return thresholdSauvola(dst, g, gray, &s.wide, radius, k, 128)
}

func thresholdSauvola[T level, S sum](dst *Mask, g *grayScratch[T], gray plane[T], w *kernel.Window[S], radius int, k float64, halfRange int) *Mask {
	base, gain, slack := float32(1-k), float32(k/float64(halfRange)), float32(halfRange)/256
	dst = reshape(dst, gray.rect)
	slide(g, gray, w, radius, true, func(i int) { kernel.PackSauvola(dst.row(i), gray.row(i), w, base, gain, slack) })
	return dst
}

// A sum adds up the levels in a window. The narrow kind has vector code.
type sum interface{ uint32 | uint64 }

// windowArea returns the most pixels of r that are in a square of the given radius.
func windowArea(r image.Rectangle, radius int) int64 {
	side := 2*int64(min(radius, max(r.Dx(), r.Dy()))) + 1
	return min(side, int64(r.Dx())) * min(side, int64(r.Dy()))
}

// slide moves w down gray, and calls visit when it is centred on the i-th row.
func slide[T level, S sum](g *grayScratch[T], gray plane[T], w *kernel.Window[S], radius int, squares bool, visit func(i int)) {
	if radius < 0 {
		panic("morph: negative radius")
	}
	width, height := gray.rect.Dx(), gray.height()
	if height == 0 {
		return
	}
	w.Reset(width, min(radius, width), squares)
	g.blank = kernel.Resize(g.blank, width)
	clear(g.blank)
	row := func(i int) []T {
		if i < 0 || i >= height {
			return g.blank
		}
		return gray.row(i)
	}
	radius = min(radius, height)
	for i := -radius; i < height; i++ {
		kernel.Slide(w, row(i+radius), row(i-radius-1))
		if i >= 0 {
			w.SetRows(min(i+radius+1, height) - max(i-radius, 0))
			visit(i)
		}
	}
}
