package morph

import (
	"image"
	"image/color"
	"math"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// An HSV is a colour by its hue, saturation and value.
type HSV struct {
	H float64 // in degrees: red is 0, green 120 and blue 240; grey counts as 0
	S float64 // from 0 for grey to 1
	V float64 // the greatest of red, green and blue, from 0 to 1
}

// ToHSV converts a colour, as it looks on black.
func ToHSV(c color.Color) HSV {
	r, g, b, _ := c.RGBA()
	h, s, v := kernel.HSV(int32(r), int32(g), int32(b))
	return HSV{float64(h), float64(s), float64(v) / math.MaxUint16}
}

// ThresholdHSV makes dst the pixels of src whose hue, saturation and value are each from that
// of lo to that of hi, both included. The hues go round through red if lo.H is the greater, so
// 340 to 20 is red, as is -20 to 20. In a source of 16 bits a value of 1 is the most of the fewest
// of 8, 10, 12, 14 and 16 bits that hold every channel, so a 10-bit camera needs no other limits.
func ThresholdHSV(dst *Mask, src image.Image, lo, hi HSV) *Mask {
	if math.IsNaN(max(lo.H, lo.S, lo.V, hi.H, hi.S, hi.V)) {
		return dst.Reset(src.Bounds())
	}
	if m, ok := src.(*Mask); ok && m == dst {
		src = Copy(nil, m)
	}
	dst = reshape(dst, src.Bounds())
	job := hsvJob{dst: dst, src: src}
	if pixels.Deep(src) {
		job.white = pixels.NeedsWhite(src)
		job.most = 1<<pixels.Bits(src) - 1
		job.limits = hsvRange(lo, hi, float64(job.most))
		shareRows(dst.rect, 20*hsvCost, job, hsvJob.deepRows)
	} else {
		job.limits = hsvRange(lo, hi, math.MaxUint8)
		shareRows(dst.rect, hsvCost, job, hsvJob.rows)
	}
	return dst
}

// hsvCost is about how many nanoseconds a pixel of 8 bits takes.
const hsvCost = 0.3

func hsvRange(lo, hi HSV, most float64) kernel.HSVRange {
	hue := func(h float64) float32 { return float32(h - 360*math.Floor(h/360)) }
	limit := func(v float64) float32 {
		if v == 0 {
			return 0 // and not -0
		}
		return float32(v)
	}
	r := kernel.HSVRange{
		HueLo: hue(lo.H), HueHi: hue(hi.H), SaturationLo: limit(lo.S), SaturationHi: limit(hi.S),
		ValueLo: limit(lo.V * most), ValueHi: limit(hi.V * most),
	}
	if hi.H-lo.H >= 360 {
		r.HueLo, r.HueHi = 0, 360
	}
	return r
}

type hsvJob struct {
	dst    *Mask
	src    image.Image
	limits kernel.HSVRange
	// For 16 bits: the level of white, and whether it lies behind what is transparent.
	most  int32
	white bool
}

func (j hsvJob) rows(top, bottom int) {
	s := borrow()
	defer s.release()
	r, decided := j.dst.rect, false
	buf := s.row(0, 4*r.Dx())
	for i := top; i < bottom; i++ {
		row := pixels.RGBARow(buf, j.src, r.Min.X, r.Min.Y+i)
		if kernel.PackHSV(j.dst.row(i), row, &j.limits) {
			continue
		}
		if !decided {
			decided, j.white = true, pixels.NeedsWhite(j.src)
		}
		if j.white {
			for x, v := range row {
				buf[x] = min(v, row[x|3]) + ^row[x|3]
			}
			kernel.PackHSV(j.dst.row(i), buf[:len(row)], &j.limits)
		}
	}
}

func (j hsvJob) deepRows(top, bottom int) {
	r := j.dst.rect
	for y := r.Min.Y + top; y < r.Min.Y+bottom; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c, ground := pixels.At16(j.src, x, y), int32(0)
			if j.white {
				ground = int32(^c.A)
			}
			level := func(v uint16) int32 { return min(int32(v)+ground, j.most) }
			j.dst.SetBit(x, y, j.limits.Has(level(c.R), level(c.G), level(c.B)))
		}
	}
}
