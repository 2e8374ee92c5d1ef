package glyph

import (
	"image"
	"image/color"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

func TestEmbeddedFaces(t *testing.T) {
	for _, tt := range []struct {
		face       Face
		characters string
	}{
		{Kai(), Pieces + River + Numerals + Latin},
		{Song(), "帥將仕士相象馬車炮兵卒楚河漢界"},
	} {
		for _, r := range tt.characters {
			outline := tt.face[r]
			if size := outline.Bounds().Size(); max(size.X, size.Y) < Em/3 || max(size.X, size.Y) > Em {
				t.Errorf("%c measures %v", r, size)
			}
			if again, err := parsePath(outline.Path()); err != nil || !reflect.DeepEqual(again, outline) {
				t.Errorf("%c does not survive Path: %v", r, err)
			}
		}
	}
}

func TestDrawCentresOnPixels(t *testing.T) {
	square := Outline{{{X: -500, Y: -500}, {X: 500, Y: -500}, {X: 500, Y: 500}, {X: -500, Y: 500}}}
	img := image.NewGray(image.Rect(10, 10, 14, 15))
	square.Draw(img, r2.Vec{X: 13, Y: 12}, 3, color.White)
	for y := 10; y < 15; y++ {
		for x := 10; x < 14; x++ {
			want := uint8(0)
			if image.Pt(x, y).In(image.Rect(12, 11, 15, 14)) {
				want = 255
			}
			if got := img.GrayAt(x, y).Y; got != want {
				t.Errorf("(%d, %d) is %d, want %d", x, y, got, want)
			}
		}
	}
}
