package grid

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// A pyramid is one channel of an image at its full size, half of it, a
// quarter and so on. Levels are made when they are first asked for.
type pyramid struct {
	frame  image.Rectangle // the whole image, of which levels may hold a part
	origin r2.Vec          // the image's pixel at index (0, 0) of level 0
	levels []*image.Gray   // each with its origin at (0, 0)
}

// newPyramid covers the part of img inside r. It may share pixels with img.
func newPyramid(img image.Image, r image.Rectangle, c pixels.Channel) *pyramid {
	frame := img.Bounds()
	r = r.Intersect(frame)
	var base *image.Gray
	if m, ok := img.(*image.YCbCr); ok && c == pixels.Luma {
		base = &image.Gray{Pix: m.Y, Stride: m.YStride, Rect: m.Rect}
	} else if m, ok := img.(*image.Gray); ok {
		base = m
	} else if m, ok := img.(interface {
		SubImage(image.Rectangle) image.Image
	}); ok {
		base = pixels.Gray(nil, m.SubImage(r), c)
	} else {
		base = pixels.Gray(nil, img, c)
	}
	level := &image.Gray{}
	if !r.Empty() {
		level = &image.Gray{Pix: base.Pix[base.PixOffset(r.Min.X, r.Min.Y):], Stride: base.Stride, Rect: r.Sub(r.Min)}
	}
	return &pyramid{frame, r2.Vec{X: float64(r.Min.X), Y: float64(r.Min.Y)}, []*image.Gray{level}}
}

// level returns the image reduced n times by half. It may be empty.
func (p *pyramid) level(n int) *image.Gray {
	for len(p.levels) <= n {
		src := p.levels[len(p.levels)-1]
		w, h := src.Rect.Dx()/2, src.Rect.Dy()/2
		dst := image.NewGray(image.Rect(0, 0, w, h))
		for y := range h {
			a, b := src.Pix[2*y*src.Stride:][:2*w], src.Pix[(2*y+1)*src.Stride:][:2*w]
			row := dst.Pix[y*w:][:w]
			for x := range row {
				row[x] = uint8((uint(a[2*x]) + uint(a[2*x+1]) + uint(b[2*x]) + uint(b[2*x+1]) + 2) / 4)
			}
		}
		p.levels = append(p.levels, dst)
	}
	return p.levels[n]
}

// toLevel converts a pixel of the image to one of level n.
func (p *pyramid) toLevel(n int, v r2.Vec) r2.Vec {
	f := math.Ldexp(1, -n)
	return r2.Vec{X: (v.X-p.origin.X+0.5)*f - 0.5, Y: (v.Y-p.origin.Y+0.5)*f - 0.5}
}

// fromLevel converts a pixel of level n to one of the image.
func (p *pyramid) fromLevel(n int, v r2.Vec) r2.Vec {
	f := math.Ldexp(1, n)
	return r2.Vec{X: (v.X+0.5)*f - 0.5 + p.origin.X, Y: (v.Y+0.5)*f - 0.5 + p.origin.Y}
}

// shows reports whether the pyramid covers a pixel of the image.
func (p *pyramid) shows(v r2.Vec) bool {
	v, size := r2.Sub(v, p.origin), p.levels[0].Rect.Max
	return v.X >= 0 && v.Y >= 0 && v.X <= float64(size.X-1) && v.Y <= float64(size.Y-1)
}

// addSamples adds to dst[i] the bilinear sample of m at start + i·step.
// Beyond its border m repeats its outermost pixels. It must be 2×2 or larger.
func addSamples(dst []float32, m *image.Gray, start, step r2.Vec) {
	const one = 1 << 16
	x, y := int64(start.X*one), int64(start.Y*one)
	dx, dy := int64(step.X*one), int64(step.Y*one)
	maxX, maxY := int64(m.Rect.Max.X-1)*one-1, int64(m.Rect.Max.Y-1)*one-1
	pix, stride := m.Pix, m.Stride
	for i := range dst {
		cx, cy := min(max(x, 0), maxX), min(max(y, 0), maxY)
		fx, fy := int32(cx>>8&255), int32(cy>>8&255)
		at := int(cy>>16)*stride + int(cx>>16)
		a, b := pix[at:at+2:at+2], pix[at+stride:at+stride+2:at+stride+2]
		top := int32(a[0])<<8 + (int32(a[1])-int32(a[0]))*fx
		bottom := int32(b[0])<<8 + (int32(b[1])-int32(b[0]))*fx
		dst[i] += float32(top<<8+(bottom-top)*fy) * (1.0 / one)
		x, y = x+dx, y+dy
	}
}
