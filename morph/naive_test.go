package morph_test

import (
	"image"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// A plane says of any point whether it is foreground. The definitions that the
// fast paths are held against are written on planes.
type plane func(x, y int) bool

// offsets are an element, spelt out.
type offsets []image.Point

func (p plane) dilate(e offsets) plane {
	return func(x, y int) bool {
		for _, d := range e {
			if p(x-d.X, y-d.Y) {
				return true
			}
		}
		return false
	}
}

func (p plane) erode(e offsets) plane {
	return func(x, y int) bool {
		for _, d := range e {
			if !p(x+d.X, y+d.Y) {
				return false
			}
		}
		return true
	}
}

func (p plane) not() plane { return func(x, y int) bool { return !p(x, y) } }

func (p plane) and(q plane) plane { return func(x, y int) bool { return p(x, y) && q(x, y) } }

// within is p inside r, and outside elsewhere.
func (p plane) within(r image.Rectangle, outside bool) plane {
	inside := masktest.Paint(r, p)
	return func(x, y int) bool { return inside.Bit(x, y) || outside && !image.Pt(x, y).In(r) }
}

// drawElement draws a rectangle, a disk or a shape: at times wider than a word or
// two, and often larger than the mask.
func drawElement(t *rapid.T) (morph.Element, offsets) {
	var picture *morph.Mask
	var e morph.Element
	size := image.Pt(rapid.IntRange(1, 9).Draw(t, "w"), rapid.IntRange(1, 9).Draw(t, "h"))
	switch rapid.IntRange(0, 3).Draw(t, "stretch") {
	case 1:
		size = image.Pt(rapid.IntRange(10, 66).Draw(t, "wide"), size.Y%3+1)
	case 2:
		size = image.Pt(rapid.SampledFrom([]int{64, 65, 127, 128, 129, 200, 330}).Draw(t, "wider"), size.Y%2+1)
	case 3:
		size = image.Pt(size.X%3+1, rapid.IntRange(10, 60).Draw(t, "tall"))
	}
	switch rapid.SampledFrom([]string{"rect", "shape", "disk"}).Draw(t, "kind") {
	case "rect":
		picture = masktest.Paint(image.Rectangle{Max: size}, func(int, int) bool { return true })
		e = morph.Rect(size.X, size.Y)
	case "shape":
		picture = masktest.Draw(t, image.Rectangle{Max: size})
		picture.SetBit(rapid.IntRange(0, size.X-1).Draw(t, "x"), rapid.IntRange(0, size.Y-1).Draw(t, "y"), true)
		e = morph.Shape(morph.Translate(nil, picture, image.Pt(-7, 3)))
	case "disk":
		r := rapid.IntRange(0, 10).Draw(t, "radius")
		picture, e = diskPicture(r), morph.Disk(r)
	}
	return e, offsetsOf(picture)
}

func diskPicture(r int) *morph.Mask {
	return masktest.Paint(image.Rect(-r, -r, r+1, r+1), func(x, y int) bool { return x*x+y*y <= r*r })
}

func offsetsOf(picture *morph.Mask) offsets {
	r := picture.Bounds()
	origin := r.Min.Add(image.Pt(r.Dx()/2, r.Dy()/2))
	var e offsets
	for _, p := range masktest.Points(picture) {
		e = append(e, p.Sub(origin))
	}
	return e
}

// reach returns r, widened by as far as e reaches.
func (e offsets) reach(r image.Rectangle) image.Rectangle {
	var d image.Point
	for _, p := range e {
		d = image.Pt(max(d.X, p.X, -p.X), max(d.Y, p.Y, -p.Y))
	}
	return image.Rectangle{Min: r.Min.Sub(d), Max: r.Max.Add(d)}
}

// check holds do against want, for each kind of destination. Mask.Equal also
// compares the words beside the rows, which must stay blank.
func check(t *rapid.T, src *morph.Mask, do step, want plane) {
	t.Helper()
	expected := masktest.Paint(src.Bounds(), want)
	original, inPlace := morph.Copy(nil, src), morph.Copy(nil, src)
	for name, got := range map[string]*morph.Mask{
		"nil":              do(nil, src),
		"of the same size": do(morph.Not(nil, src), src),
		"of another size":  do(morph.Not(nil, morph.NewMask(image.Rect(0, 0, 300, 45))), src),
		"the source":       do(inPlace, inPlace),
	} {
		if !got.Equal(expected) {
			t.Fatalf("with dst %s, from\n%v\ngot\n%v\nwant\n%v", name, src, got, expected)
		}
	}
	if !src.Equal(original) {
		t.Fatal("the source was modified")
	}
}

func drawMask(t *rapid.T) *morph.Mask { return masktest.Draw(t, masktest.Bounds(t)) }
