package filter

import (
	"encoding/binary"
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// A filter works on planes of levels. A picture that is stored otherwise goes through it in strips,
// which stay in the cache: each is split into planes, with the rows around it that the filter
// reads, and its results are put together in the destination.

// An operator plans a filter for one channel of a picture of the given size, at either depth.
type operator interface {
	plan8(size image.Point) pass[uint8]
	plan16(size image.Point) pass[uint16]
}

// A colourOperator can filter some pictures' rows of 8-bit colours as they are, which saves splitting them.
type colourOperator interface {
	planColours(size image.Point) (p pass[uint8], ok bool)
}

// A pass filters one channel.
type pass[T level] struct {
	reach int     // how many rows it reads above and below one
	cost  float64 // about how many nanoseconds a pixel takes
	// rows sets some rows of dst from src, which has its size and does not overlap it.
	rows func(dst, src plane[T], top, bottom int)
}

func withRadius[T level](radius int, cost float64, rows func(dst, src plane[T], radius, top, bottom int)) pass[T] {
	return pass[T]{radius, cost, func(dst, src plane[T], top, bottom int) { rows(dst, src, radius, top, bottom) }}
}

// apply makes dst src with each channel that dst has filtered by op.
func apply[P Picture](dst P, src image.Image, op operator) P {
	return fill(dst, src, func(out plane[uint8], src image.Image) {
		size := src.Bounds().Size()
		switch any(dst).(type) {
		case *image.Gray:
			inOneChannel(out, stored(src), src, op.plan8(size), grey8)
		case *image.Gray16:
			inStrips(out, src, op.plan16(size), grey16)
		case *image.RGBA:
			inColour(out, src, op)
		case *image.RGBA64:
			inStrips(out, src, op.plan16(size), colour16)
		}
	})
}

// inOneChannel filters the rows of src where they lie, if those are given, and otherwise in strips.
func inOneChannel(out, rows plane[uint8], src image.Image, p pass[uint8], l layout[uint8]) {
	if rows.pix == nil {
		inStrips(out, src, p, l)
		return
	}
	out.bands(p.cost, func(top, bottom int) { p.rows(out, rows, top, bottom) })
}

func inColour(out plane[uint8], src image.Image, op operator) {
	size := src.Bounds().Size()
	if op, ok := op.(colourOperator); ok {
		if p, ok := op.planColours(size); ok {
			var rows plane[uint8]
			if _, ok := src.(*image.RGBA); ok {
				rows, _ = bytesOf(src)
			}
			inOneChannel(out, rows, src, p, unsplit8)
			return
		}
	}
	inStrips(out, src, op.plan8(size), colour8)
}

// stored returns the luma of src at 8 bits if that is its own pixels, and otherwise no rows.
func stored(src image.Image) plane[uint8] {
	reader, size := pixels.NewReader(src), src.Bounds().Size()
	pix, stride := reader.Plane(1)
	return plane[uint8]{pix: pix, stride: stride, w: size.X, h: size.Y}
}

func inStrips[T level](out plane[uint8], src image.Image, p pass[T], l layout[T]) {
	const stripPixels = 1 << 16 // of which eight planes fit in a second cache
	size := src.Bounds().Size()
	size.X *= l.step
	reach := min(p.reach, size.Y)
	height := max(stripPixels/size.X, 8*min(reach, size.Y/8+1), 8)
	parallel.Bands(parallel.Workers(0, (p.cost+copyCost)*float64(l.channels)*float64(size.X)*float64(size.Y)), size.Y, func(top, bottom int) {
		from := source{Image: src, luma: pixels.NewReader(src)}
		for ; top < bottom; top += height {
			end := min(top+height, bottom)
			first := max(top-reach, 0)
			var planes [4]plane[T]
			strip := planes[:l.channels]
			for i := range strip {
				strip[i] = newPlane[T](size.X, min(end+reach, size.Y)-first)
			}
			for y := range strip[0].h {
				l.split(rowsOf(strip, y), &from, first+y)
			}
			for i, in := range strip {
				if len(strip) == 1 || !in.even() { // smoothing keeps an even channel, as alpha mostly is
					strip[i] = newPlane[T](in.w, in.h)
					p.rows(strip[i], in, top-first, end-first)
					in.release()
				}
			}
			for y := top; y < end; y++ {
				l.merge(out.row(y), rowsOf(strip, y-first))
			}
			for _, done := range strip {
				done.release()
			}
		}
	})
}

func rowsOf[T level](planes []plane[T], y int) (rows [4][]T) {
	for i := range planes {
		p := &planes[i]
		rows[i] = p.pix[y*p.stride:][:p.w]
	}
	return rows
}

// A source is a picture as one goroutine reads it.
type source struct {
	image.Image
	luma    pixels.Reader
	colours []uint8
}

// A layout converts row y from the top of a source to channels, and those to a row of a destination.
type layout[T level] struct {
	channels int
	step     int // how many levels a pixel has in each
	split    func(dst [4][]T, src *source, y int)
	merge    func(dst []uint8, src [4][]T)
}

var (
	grey8 = layout[uint8]{1, 1,
		func(dst [4][]uint8, src *source, y int) { copy(dst[0], src.luma.Row(dst[0], y)) },
		func(dst []uint8, src [4][]uint8) { copy(dst, src[0]) },
	}
	grey16 = layout[uint16]{1, 1,
		func(dst [4][]uint16, src *source, y int) { src.luma.Levels16(dst[0], y) },
		func(dst []uint8, src [4][]uint16) { kernel.ToBigEndian(dst, src[0]) },
	}
	unsplit8 = layout[uint8]{1, kernel.ColourStep,
		func(dst [4][]uint8, src *source, y int) {
			origin := src.Bounds().Min
			copy(dst[0], pixels.RGBARow(dst[0], src.Image, origin.X, origin.Y+y))
		},
		grey8.merge,
	}
	colour8 = layout[uint8]{4, 1,
		func(dst [4][]uint8, src *source, y int) {
			r := src.Bounds()
			src.colours = kernel.Resize(src.colours, 4*r.Dx())
			kernel.Deinterleave(dst[Red], dst[Green], dst[Blue], dst[Alpha], pixels.RGBARow(src.colours, src.Image, r.Min.X, r.Min.Y+y))
		},
		func(dst []uint8, src [4][]uint8) { kernel.Interleave(dst, src[Red], src[Green], src[Blue], src[Alpha]) },
	}
	colour16 = layout[uint16]{4, 1,
		func(dst [4][]uint16, src *source, y int) {
			origin := src.Bounds().Min
			for x := range dst[0] {
				p := pixels.At16(src.Image, origin.X+x, origin.Y+y)
				dst[Red][x], dst[Green][x], dst[Blue][x], dst[Alpha][x] = p.R, p.G, p.B, p.A
			}
		},
		func(dst []uint8, src [4][]uint16) {
			for x, red := range src[Red] {
				binary.BigEndian.PutUint64(dst[8*x:], uint64(red)<<48|uint64(src[Green][x])<<32|uint64(src[Blue][x])<<16|uint64(src[Alpha][x]))
			}
		},
	}
)
