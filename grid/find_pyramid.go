package grid

import (
	"image"
	"image/color"
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	filters "github.com/crescent/crescent/filter"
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

	strip strip // storage for probes
}

// A rendition is a way to make a grey image in which a board's lines stand out.
type rendition string

const lumaRendition, edgesRendition rendition = "luma", "edges"

// odd reports whether only the odd board needs r.
func (r rendition) odd() bool { return r != lumaRendition && r != edgesRendition }

// renditions yields the pyramids of the part of img inside r that are worth a look,
// the likeliest first. Red lines on green cloth may be as bright as the cloth,
// and the squares of a chequered board have only edges between them.
func renditions(img image.Image, r image.Rectangle, layout Layout) iter.Seq2[rendition, *pyramid] {
	return func(yield func(rendition, *pyramid) bool) {
		luma := newPyramid(img, r, pixels.Luma)
		if !yield(lumaRendition, luma) {
			return
		}
		if layout.Cells && !yield(edgesRendition, &pyramid{frame: luma.frame, origin: luma.origin, size: luma.size, edgesOf: luma}) {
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
		return WarpGray(nil, p.level(0), Similarity(2, 0, r2.Vec{X: 0.5, Y: 0.5}), image.Rectangle{Max: p.size.Mul(2)}, nil)
	}
	for len(p.levels) <= n {
		p.levels = append(p.levels, nil)
	}
	switch {
	case p.levels[n] != nil:
	case p.edgesOf != nil:
		p.levels[n] = filters.Magnitude(new(image.Gray), p.edgesOf.level(n)) // in which an edge is a light line
	default:
		p.levels[n] = pixels.Halved(p.level(n - 1))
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
	v, size := r2.Sub(v, p.origin), p.size
	return v.X >= 0 && v.Y >= 0 && v.X <= float64(size.X-1) && v.Y <= float64(size.Y-1)
}

// showsHalfLine reports whether the pyramid covers a half-line of l.
func (p *pyramid) showsHalfLine(l *Lattice, st halfLine) bool {
	a, b := st.ends(&l.layout)
	return p.shows(l.pixel(a)) && p.shows(l.pixel(b))
}
