package circle

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// planes holds the channels of a picture, for reading: one if it is grey, and otherwise
// red, green and blue. They have the same bounds and stride.
type planes []*image.Gray

// planesOf returns planes that hold at least the part r of img.
func planesOf(img image.Image, r image.Rectangle) planes {
	img = pixels.Narrow(img, r)
	if grey, ok := img.(*image.Gray); ok {
		return planes{grey}
	}
	p := planes{image.NewGray(r), image.NewGray(r), image.NewGray(r)}
	var line image.RGBA
	for y := r.Min.Y; y < r.Max.Y; y++ {
		pixels.Crop(&line, img, image.Rect(r.Min.X, y, r.Max.X, y+1))
		for i, channel := range [...]pixels.Channel{pixels.Red, pixels.Green, pixels.Blue} {
			pixels.GrayRow(row(p[i], y-r.Min.Y), &line, r.Min.X, y, channel)
		}
	}
	if slices.Equal(p[0].Pix, p[1].Pix) && slices.Equal(p[0].Pix, p[2].Pix) {
		return p[:1]
	}
	return p
}

// row returns the pixels of a row, counted from the top.
func row(plane *image.Gray, y int) []uint8 { return plane.Pix[y*plane.Stride:][:plane.Rect.Dx()] }

func (p planes) size() image.Point { return p[0].Rect.Size() }

// halved returns p at half the size, with its origin at (0, 0).
func (p planes) halved() planes {
	half := make(planes, len(p))
	for i, plane := range p {
		half[i] = pixels.Halved(plane)
	}
	return half
}

// reduced returns p made smaller by a factor of 1 to 2, with its origin at (0, 0).
func (p planes) reduced(factor float64) planes {
	bounds := image.Rect(0, 0, int(float64(p.size().X)/factor), int(float64(p.size().Y)/factor))
	small := make(planes, len(p))
	for i := range small {
		small[i] = image.NewGray(bounds)
	}
	var line sampler
	line.resize(bounds.Dx())
	for x := range bounds.Dx() {
		line.set(x, r2.Vec{X: (float64(x)+0.5)*factor - 0.5})
	}
	for y := range bounds.Dy() {
		line.sample(p, r2.Add(vec(p[0].Rect.Min), r2.Vec{Y: (float64(y)+0.5)*factor - 0.5}))
		for i, values := range line.values {
			copy(row(small[i], y), values)
		}
	}
	return small
}

// A pyramid gives ever smaller copies of a picture.
type pyramid struct {
	level planes
	scale float64 // the picture's pixels to one of level's
}

// reduced returns a copy that is about so many times smaller, and how many times exactly.
// The factor must not be less than the last.
func (p *pyramid) reduced(factor float64) (planes, float64) {
	for 2*p.scale <= factor {
		p.level, p.scale = p.level.halved(), 2*p.scale
	}
	if size := p.level.size(); factor <= leastReduction*p.scale || size.X < 2 || size.Y < 2 {
		return p.level, p.scale
	}
	return p.level.reduced(factor / p.scale), factor
}

// holds reports whether all points within margin of at can be interpolated.
func (p planes) holds(at r2.Vec, margin float64) bool {
	lo, hi := vec(p[0].Rect.Min), vec(p[0].Rect.Max)
	return at.X-margin >= lo.X && at.Y-margin >= lo.Y && at.X+margin < hi.X-1 && at.Y+margin < hi.Y-1
}

func vec(p image.Point) r2.Vec { return r2.Vec{X: float64(p.X), Y: float64(p.Y)} }
