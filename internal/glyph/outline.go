package glyph

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/vector"
	"gonum.org/v1/gonum/spatial/r2"
)

// Em is the font size in the units of an outline. A Chinese character spans about nine tenths of it.
const Em = 1000

// An Outline is a character's closed contours, filled by the non-zero rule.
// The origin is the character's centre and y points down.
type Outline []Contour

// A Contour is a polygon. Outer contours run clockwise as seen, and holes the other way.
type Contour []r2.Vec

// Path returns the outline as SVG path data, in whole units.
func (o Outline) Path() string {
	var b strings.Builder
	for _, contour := range o {
		b.WriteString("M")
		for _, p := range contour {
			fmt.Fprintf(&b, " %d %d", int(math.Round(p.X)), int(math.Round(p.Y)))
		}
		b.WriteString("Z")
	}
	return b.String()
}

func parsePath(path string) (Outline, error) {
	var outline Outline
	for part := range strings.SplitSeq(strings.Trim(path, " MZ\r\n"), "ZM") {
		fields := strings.Fields(part)
		contour := make(Contour, len(fields)/2)
		for i := range contour {
			x, err := strconv.Atoi(fields[2*i])
			if err != nil {
				return nil, err
			}
			y, err := strconv.Atoi(fields[2*i+1])
			if err != nil {
				return nil, err
			}
			contour[i] = r2.Vec{X: float64(x), Y: float64(y)}
		}
		outline = append(outline, contour)
	}
	return outline, nil
}

// Map returns a copy of the outline with f applied to every vertex.
func (o Outline) Map(f func(r2.Vec) r2.Vec) Outline {
	mapped := make(Outline, len(o))
	for i, contour := range o {
		mapped[i] = make(Contour, len(contour))
		for j, p := range contour {
			mapped[i][j] = f(p)
		}
	}
	return mapped
}

// Place returns the outline at a font size of size, turned clockwise by angle radians and centred on centre.
func (o Outline) Place(centre r2.Vec, size, angle float64) Outline {
	turn := r2.NewRotation(angle, r2.Vec{})
	return o.Map(func(p r2.Vec) r2.Vec { return r2.Add(centre, turn.Rotate(r2.Scale(size/Em, p))) })
}

// Bounds returns the smallest box around the outline.
func (o Outline) Bounds() r2.Box {
	inf := math.Inf(1)
	box := r2.Box{Min: r2.Vec{X: inf, Y: inf}, Max: r2.Vec{X: -inf, Y: -inf}}
	for _, contour := range o {
		for _, p := range contour {
			box.Min = r2.Vec{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y)}
			box.Max = r2.Vec{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y)}
		}
	}
	if box.Min.X > box.Max.X {
		return r2.Box{}
	}
	return box
}

// Mask returns the anti-aliased coverage, within clip, of an outline that has been placed in pixels.
// A pixel's centre is a whole number.
func (o Outline) Mask(clip image.Rectangle) *image.Alpha {
	box := o.Bounds()
	r := image.Rect(int(math.Floor(box.Min.X)), int(math.Floor(box.Min.Y)), int(math.Ceil(box.Max.X))+1, int(math.Ceil(box.Max.Y))+1)
	mask := image.NewAlpha(r.Intersect(clip))
	if r = mask.Rect; r.Empty() {
		return mask
	}
	z := vector.NewRasterizer(r.Dx(), r.Dy())
	z.DrawOp = draw.Src
	for _, contour := range o {
		for i, p := range contour {
			x, y := float32(p.X-float64(r.Min.X)+0.5), float32(p.Y-float64(r.Min.Y)+0.5)
			if i == 0 {
				z.MoveTo(x, y)
			} else {
				z.LineTo(x, y)
			}
		}
		z.ClosePath()
	}
	z.Draw(mask, r, image.Opaque, image.Point{})
	return mask
}

// Draw paints the character on dst, upright, at a font size of size pixels.
func (o Outline) Draw(dst draw.Image, centre r2.Vec, size float64, ink color.Color) {
	mask := o.Place(centre, size, 0).Mask(dst.Bounds())
	draw.DrawMask(dst, mask.Rect, image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}
