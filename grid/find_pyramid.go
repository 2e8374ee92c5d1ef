package grid

import (
	"encoding/binary"
	"image"
	"image/color"
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
	"github.com/crescent/crescent/internal/pixels"
)

// A pyramid is one channel of an image at its full size, half of it, a
// quarter and so on. Levels are made when they are first asked for.
type pyramid struct {
	frame  image.Rectangle // the whole image, of which levels may hold a part
	origin r2.Vec          // the image's pixel at index (0, 0) of level 0
	size   image.Point     // of level 0
	levels []*image.Gray   // each with its origin at (0, 0)

	// edgesOf, if set, makes this the pyramid of the steepness of another.
	edgesOf *pyramid
}

// A view is a way to make a board's lines stand out in a grey image.
type view string

const lumaView view = "luma"

// views yields the pyramids of the part of img inside r that are worth a look,
// the likeliest first. Red lines on green cloth may be as bright as the cloth,
// and the squares of a chequered board have only edges between them.
func views(img image.Image, r image.Rectangle, layout Layout) iter.Seq2[view, *pyramid] {
	return func(yield func(view, *pyramid) bool) {
		luma := newPyramid(img, r, pixels.Luma)
		if !yield(lumaView, luma) {
			return
		}
		if layout.Cells && !yield("edges", &pyramid{frame: luma.frame, origin: luma.origin, size: luma.size, edgesOf: luma}) {
			return
		}
		if model := img.ColorModel(); model == color.GrayModel || model == color.Gray16Model {
			return
		}
		_ = yield("green", newPyramid(img, r, pixels.Green)) && yield("red", newPyramid(img, r, pixels.Red))
	}
}

// newPyramid covers the part of img inside r. It may share pixels with img.
func newPyramid(img image.Image, r image.Rectangle, c pixels.Channel) *pyramid {
	r = r.Intersect(img.Bounds())
	base := &image.Gray{Rect: r.Sub(r.Min)}
	if m, ok := img.(*image.YCbCr); ok && c == pixels.Luma && !r.Empty() {
		base.Pix, base.Stride = m.Y[m.YOffset(r.Min.X, r.Min.Y):], m.YStride
	} else {
		base = image.NewGray(base.Rect)
		for y := range r.Dy() {
			row := base.Pix[y*base.Stride:][:r.Dx()]
			copy(row, pixels.GrayRow(row, img, r.Min.X, r.Min.Y+y, c))
		}
	}
	origin := r2.Vec{X: float64(r.Min.X), Y: float64(r.Min.Y)}
	return &pyramid{frame: img.Bounds(), origin: origin, size: r.Size(), levels: []*image.Gray{base}}
}

// polarities returns the kinds of line that may be a board's in p.
func (p *pyramid) polarities() []lines.Polarity {
	if p.edgesOf != nil {
		return []lines.Polarity{lines.Light}
	}
	return []lines.Polarity{lines.Dark, lines.Light}
}

// level returns the image reduced n times by half, which may be empty.
// Level -1 is the image at twice its size.
func (p *pyramid) level(n int) *image.Gray {
	if n < 0 {
		return doubled(p.level(0))
	}
	for len(p.levels) <= n {
		p.levels = append(p.levels, nil)
	}
	switch {
	case p.levels[n] != nil:
	case p.edgesOf != nil:
		p.levels[n] = steepness(p.edgesOf.level(n))
	default:
		p.levels[n] = halved(p.level(n - 1))
	}
	return p.levels[n]
}

func halved(src *image.Gray) *image.Gray {
	w, h := src.Rect.Dx()/2, src.Rect.Dy()/2
	dst := image.NewGray(image.Rect(0, 0, w, h))
	for y := range h {
		a, b := src.Pix[2*y*src.Stride:][:2*w], src.Pix[(2*y+1)*src.Stride:][:2*w]
		row := dst.Pix[y*w:][:w]
		// Four pixels at a time, each in 16 bits of a word.
		const low = 0x00ff00ff00ff00ff
		for ; len(row) >= 4 && len(a) >= 8 && len(b) >= 8; row, a, b = row[4:], a[8:], b[8:] {
			u, v := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
			m := (u&low + u>>8&low + v&low + v>>8&low + 0x0002000200020002) >> 2 & low
			m |= m >> 8
			binary.LittleEndian.PutUint32(row, uint32(m&0xffff|m>>16&0xffff0000))
		}
		for x := range row {
			row[x] = uint8((uint(a[2*x]) + uint(a[2*x+1]) + uint(b[2*x]) + uint(b[2*x+1]) + 2) / 4)
		}
	}
	return dst
}

// doubled enlarges src by bilinear interpolation.
func doubled(src *image.Gray) *image.Gray {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	dst := image.NewGray(image.Rect(0, 0, 2*w, 2*h))
	other := func(i, n int) int { return min(max(i/2+i%2*2-1, 0), n-1) }
	for y := range 2 * h {
		near, far := src.Pix[y/2*src.Stride:], src.Pix[other(y, h)*src.Stride:]
		for x := range 2 * w {
			a, b := x/2, other(x, w)
			dst.Pix[y*dst.Stride+x] = uint8((9*uint(near[a]) + 3*(uint(near[b])+uint(far[a])) + uint(far[b]) + 8) / 16)
		}
	}
	return dst
}

// steepness returns the size of src's gradient, in which an edge is a light line.
func steepness(src *image.Gray) *image.Gray {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	dst := image.NewGray(src.Rect)
	for y := 1; y < h-1; y++ {
		for x := 1; x < w-1; x++ {
			i := y*src.Stride + x
			dx, dy := int(src.Pix[i+1])-int(src.Pix[i-1]), int(src.Pix[i+src.Stride])-int(src.Pix[i-src.Stride])
			dst.Pix[y*w+x] = uint8(min(math.Sqrt(float64(dx*dx+dy*dy)), 255))
		}
	}
	return dst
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
	v, size := r2.Sub(v, p.origin), p.size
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
