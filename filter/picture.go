package filter

import (
	"encoding/binary"
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// Grey is a destination with one channel.
type Grey interface{ *image.Gray | *image.Gray16 }

// A Picture is a destination in grey or in colour.
type Picture interface {
	Grey | *image.RGBA | *image.RGBA64
}

// Gray makes dst the luma of src, with the weights of JPEG.
func Gray[P Grey](dst P, src image.Image) P { return extract(dst, src, luma) }

// A Channel is one of the four that a colour has.
type Channel uint8

// The channels. The first three are premultiplied by the last.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
	luma
)

// Extract makes dst one channel of src.
func Extract[P Grey](dst P, src image.Image, c Channel) P {
	if c > Alpha {
		panic("filter: no such channel")
	}
	return extract(dst, src, c)
}

// An operator filters one channel, into a plane of the same size that does not overlap it.
type operator interface {
	run8(dst, src plane[uint8])
	run16(dst, src plane[uint16])
}

// apply makes dst src with each channel that dst has filtered by op.
func apply[P Picture](dst P, src image.Image, op operator) P {
	r := src.Bounds()
	if dst = resize(dst, r); r.Empty() {
		return dst
	}
	switch dst := any(dst).(type) {
	case *image.Gray:
		levels := read8(src, luma, dst.Pix)
		defer levels.release()
		op.run8(planeOf(dst), levels)
	case *image.Gray16:
		levels := filtered(read16(src, luma), op.run16)
		defer levels.release()
		write16(dst, levels)
	case *image.RGBA:
		c := filterChannels(split8(src), op.run8)
		defer c.release()
		c[0].bands(copyCost, func(top, bottom int) {
			for y := top; y < bottom; y++ {
				kernel.Interleave(dst.Pix[y*dst.Stride:], c[0].row(y), c[1].row(y), c[2].row(y), c[3].row(y))
			}
		})
	case *image.RGBA64:
		c := filterChannels(split16(src), op.run16)
		defer c.release()
		c[0].bands(10*copyCost, func(top, bottom int) {
			for y := top; y < bottom; y++ {
				out, green, blue, alpha := dst.Pix[y*dst.Stride:], c[1].row(y), c[2].row(y), c[3].row(y)
				for x, red := range c[0].row(y) {
					binary.BigEndian.PutUint64(out[8*x:], uint64(red)<<48|uint64(green[x])<<32|uint64(blue[x])<<16|uint64(alpha[x]))
				}
			}
		})
	}
	return dst
}

func extract[P Grey](dst P, src image.Image, c Channel) P {
	r := src.Bounds()
	if dst = resize(dst, r); r.Empty() {
		return dst
	}
	switch dst := any(dst).(type) {
	case *image.Gray:
		if g, ok := src.(*image.Gray); ok && overlap(g.Pix, dst.Pix) {
			levels := read8(src, c, dst.Pix)
			defer levels.release()
			src, c = &image.Gray{Pix: levels.pix, Stride: levels.stride, Rect: r}, luma
		}
		convert8(planeOf(dst), src, c)
	case *image.Gray16:
		levels := read16(src, c)
		defer levels.release()
		write16(dst, levels)
	}
	return dst
}

// resize returns dst with the bounds r, and any content.
func resize[P Picture](dst P, r image.Rectangle) P {
	var sized image.Image
	switch dst := any(dst).(type) {
	case *image.Gray:
		sized = pixels.SizeGray(dst, r)
	case *image.Gray16:
		sized = pixels.SizeGray16(dst, r)
	case *image.RGBA:
		sized = pixels.SizeRGBA(dst, r)
	case *image.RGBA64:
		if dst == nil {
			dst = new(image.RGBA64)
		}
		if sized = dst; dst.Rect != r {
			*dst = *image.NewRGBA64(r)
		}
	}
	return sized.(P)
}

// filtered returns the result of run on src, which it releases.
func filtered[T level](src plane[T], run func(dst, src plane[T])) plane[T] {
	defer src.release()
	dst := newPlane[T](src.w, src.h)
	run(dst, src)
	return dst
}

// channels holds a plane for each Channel.
type channels[T level] [4]plane[T]

func newChannels[T level](size image.Point) (c channels[T]) {
	for i := range c {
		c[i] = newPlane[T](size.X, size.Y)
	}
	return c
}

func (c channels[T]) release() {
	for _, p := range c {
		p.release()
	}
}

// filterChannels passes over a channel that is even, as alpha mostly is, since smoothing keeps it.
func filterChannels[T level](c channels[T], run func(dst, src plane[T])) channels[T] {
	for i, p := range c {
		if !p.even() {
			c[i] = filtered(p, run)
		}
	}
	return c
}
