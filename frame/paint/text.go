package paint

import (
	"image"
	"image/color"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/gonum/spatial/r2"
)

// maxTextSize bounds the memory of one character, which is drawn whole before it is clipped.
const maxTextSize = 2000

// Text draws one line around a centre, at a font size in pixels of up to 2000. The font is Go Bold,
// which is built in, and has Latin, Greek and Cyrillic letters. Any other is drawn as a box.
func Text(dst *image.RGBA, centre r2.Vec, text string, size float64, ink color.Color) {
	size = min(size, maxTextSize)
	reach := size * float64(len(text)+1)
	left, right := clip(centre.X-reach, centre.X+reach, dst.Rect.Min.X, dst.Rect.Max.X)
	top, bottom := clip(centre.Y-size, centre.Y+size, dst.Rect.Min.Y, dst.Rect.Max.Y)
	if left == right || top == bottom {
		return
	}
	face, _ := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: size, DPI: 72}) // it has no failure
	d := font.Drawer{Dst: dst, Src: image.NewUniform(ink), Face: face}
	// In a font's coordinates a pixel's corner is the whole number.
	at := func(v float64) fixed.Int26_6 { return fixed.Int26_6(math.Round(64 * (v + 0.5))) }
	digit, _, _ := face.GlyphBounds('0')
	d.Dot = fixed.Point26_6{X: at(centre.X) - d.MeasureString(text)/2, Y: at(centre.Y) - (digit.Min.Y+digit.Max.Y)/2}
	d.DrawString(text)
}

var parsed struct {
	sync.Once
	font *opentype.Font
}

// typeface is no variable's initial value, so that a program that draws no text links no font.
func typeface() *opentype.Font {
	parsed.Do(func() { parsed.font, _ = opentype.Parse(gobold.TTF) }) // a constant, which a test draws
	return parsed.font
}
