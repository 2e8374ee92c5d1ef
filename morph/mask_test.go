package morph_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

func TestSetOperations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		other := masktest.Draw(t, m.Bounds())
		a, b := plane(m.Bit), plane(other.Bit)
		withOther := func(op func(dst, a, b *morph.Mask) *morph.Mask) step {
			return func(dst, src *morph.Mask) *morph.Mask { return op(dst, src, other) }
		}
		check(t, m, morph.Not, a.not())
		check(t, m, morph.Copy, a)
		check(t, m, withOther(morph.And), a.and(b))
		check(t, m, withOther(morph.AndNot), a.and(b.not()))
		check(t, m, withOther(morph.Or), a.not().and(b.not()).not())
		check(t, m, withOther(morph.Xor), func(x, y int) bool { return a(x, y) != b(x, y) })
		if got, want := m.Count(), len(masktest.Points(m)); got != want {
			t.Fatalf("Count = %d, want %d", got, want)
		}
	})
}

func TestCropAndSetRect(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		r := masktest.Bounds(t)
		r = r.Add(image.Pt(0, m.Bounds().Min.Y-r.Min.Y+rapid.IntRange(-10, 10).Draw(t, "down")))
		want, inPlace := masktest.Paint(r, m.Bit), morph.Copy(nil, m)
		if !morph.Crop(nil, m, r).Equal(want) || !morph.Crop(inPlace, inPlace, r).Equal(want) {
			t.Fatalf("cropping to %v differs", r)
		}
		on := rapid.Bool().Draw(t, "on")
		want = masktest.Paint(m.Bounds(), func(x, y int) bool {
			if image.Pt(x, y).In(r) {
				return on
			}
			return m.Bit(x, y)
		})
		if m.SetRect(r, on); !m.Equal(want) {
			t.Fatalf("setting %v differs", r)
		}
	})
}

func TestMaskIsADrawImage(t *testing.T) {
	m := morph.NewMask(image.Rect(-2, 5, 2, 7))
	draw.Draw(m, image.Rect(-1, 0, 9, 6), image.NewUniform(color.RGBA{200, 200, 0, 255}), image.Point{}, draw.Src)
	m.Set(0, 5, color.Gray{Y: 127})
	m.Set(2, 6, color.White)
	if got, want := m.String(), ".#.#\n...."; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if m.At(-1, 5) != m.ColorModel().Convert(color.White) || m.At(-9, 5) != (color.Gray{}) {
		t.Error("foreground is not white, or the outside not black")
	}
	if row := m.Row(5); len(row) != 1 || row[0] != 0b1010 || m.Row(7) != nil {
		t.Errorf("Row(5) = %b and Row(7) = %b", row, m.Row(7))
	}
}

func TestMaskSavesAtOneBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		if m.Bounds().Empty() {
			return
		}
		var file bytes.Buffer
		if err := png.Encode(&file, m); err != nil {
			t.Fatal(err)
		}
		if depth := file.Bytes()[24]; depth != 1 {
			t.Fatalf("the file has %d bits to a sample", depth)
		}
		back, err := png.Decode(&file)
		if err != nil || !morph.Translate(nil, morph.Threshold(nil, back, 255, 255), m.Bounds().Min).Equal(m) {
			t.Fatalf("the file holds another picture; error %v", err)
		}
	})
}

func TestAlphaMasksADrawing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMask(t)
		r, canvas := m.Bounds(), morph.NewMask(m.Bounds())
		if draw.DrawMask(canvas, r, image.White, r.Min, m.Alpha(nil), r.Min, draw.Over); !canvas.Equal(m) {
			t.Fatalf("through\n%v\ncame\n%v", m, canvas)
		}
	})
}

func TestZeroMaskIsEmpty(t *testing.T) {
	var zero morph.Mask
	for _, do := range []step{morph.Not, morph.Copy, fillHoles, with(morph.Gradient, morph.Disk(2))} {
		if !do(nil, &zero).Equal(&zero) {
			t.Error("an operation on the zero mask gives another")
		}
	}
}
