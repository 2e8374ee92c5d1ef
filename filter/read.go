package filter

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// copyCost is about how many nanoseconds it takes to move a pixel from one layout to another.
const copyCost = 0.15

var pixelChannels = [...]pixels.Channel{Red: pixels.Red, Green: pixels.Green, Blue: pixels.Blue, Alpha: pixels.Alpha}

// read8 returns a channel of src, which is not empty. It is the pixels of src themselves if that
// stores them so, and they are not in the array of written.
func read8(src image.Image, c Channel, written []uint8) plane[uint8] {
	r, reader := src.Bounds(), pixels.NewReader(src)
	if pix, stride := reader.Plane(1); c == luma && pix != nil && !overlap(pix, written) {
		return plane[uint8]{pix: pix, stride: stride, w: r.Dx(), h: r.Dy()}
	}
	own := newPlane[uint8](r.Dx(), r.Dy())
	convert8(own, src, c)
	return own
}

// overlap reports whether a and b are in one array, as a picture and its sub-images are.
func overlap(a, b []uint8) bool {
	return cap(a) > 0 && cap(b) > 0 && &a[:cap(a)][cap(a)-1] == &b[:cap(b)][cap(b)-1]
}

func convert8(dst plane[uint8], src image.Image, c Channel) {
	origin := src.Bounds().Min
	dst.bands(copyCost, func(top, bottom int) {
		reader := pixels.NewReader(src)
		for y := top; y < bottom; y++ {
			if row := dst.row(y); c == luma {
				copy(row, reader.Row(row, y))
			} else {
				copy(row, pixels.GrayRow(row, src, origin.X, origin.Y+y, pixelChannels[c]))
			}
		}
	})
}

// read16 returns a copy of a channel of src, which is not empty.
func read16(src image.Image, c Channel) plane[uint16] {
	if c != luma {
		all := split16(src)
		one := all[c]
		all[c] = plane[uint16]{}
		all.release()
		return one
	}
	r := src.Bounds()
	dst := newPlane[uint16](r.Dx(), r.Dy())
	dst.bands(copyCost, func(top, bottom int) {
		reader := pixels.NewReader(src)
		for y := top; y < bottom; y++ {
			reader.Levels16(dst.row(y), y)
		}
	})
	return dst
}

func write16(dst *image.Gray16, src plane[uint16]) {
	src.bands(copyCost, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			kernel.ToBigEndian(dst.Pix[y*dst.Stride:], src.row(y))
		}
	})
}

func split8(src image.Image) channels[uint8] {
	r := src.Bounds()
	c := newChannels[uint8](r.Size())
	c[0].bands(4*copyCost, func(top, bottom int) {
		var weights [len(c)][4]int16
		buf := make([]uint8, 4*r.Dx())
		for y := top; y < bottom; y++ {
			row := pixels.RGBARow(buf, src, r.Min.X, r.Min.Y+y)
			for i, p := range c {
				weights[i][i] = kernel.WeightOne
				kernel.Weigh(p.row(y), row, &weights[i])
			}
		}
	})
	return c
}

func split16(src image.Image) channels[uint16] {
	r := src.Bounds()
	c := newChannels[uint16](r.Size())
	c[0].bands(20*copyCost, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			red, green, blue, alpha := c[Red].row(y), c[Green].row(y), c[Blue].row(y), c[Alpha].row(y)
			for x := range red {
				p := pixels.At16(src, r.Min.X+x, r.Min.Y+y)
				red[x], green[x], blue[x], alpha[x] = p.R, p.G, p.B, p.A
			}
		}
	})
	return c
}
