package vision_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/diagram"
	"github.com/crescent/crescent/xiangqi/vision"
)

func startDiagram(cell int) *image.RGBA {
	img, err := diagram.Draw(xiangqi.Start(), &diagram.Options{Cell: cell})
	if err != nil {
		panic(err)
	}
	return img
}

// pageOfDiagrams returns a page with four diagrams of the start, two by two.
func pageOfDiagrams() *image.RGBA {
	one := startDiagram(24)
	size := one.Bounds().Size()
	page := image.NewRGBA(image.Rectangle{Max: size.Mul(2)})
	for i := range 4 {
		draw.Draw(page, one.Bounds().Add(image.Pt(i%2*size.X, i/2*size.Y)), one, image.Point{}, draw.Src)
	}
	return page
}

func ExampleLocateAll() {
	boards, err := vision.LocateAll(pageOfDiagrams(), nil)
	if err != nil {
		panic(err)
	}
	for _, b := range boards {
		fmt.Printf("a0 at %.0f\n", b.Corners()[0])
	}
	// Output:
	// a0 at {24 240}
	// a0 at {264 240}
	// a0 at {24 504}
	// a0 at {264 504}
}

func TestLocateInkOnNothingFarAway(t *testing.T) {
	const far = 1 << 22
	printed := startDiagram(30)
	ink := image.NewNRGBA(printed.Bounds().Add(image.Pt(far, -far)))
	for i := range len(ink.Pix) / 4 {
		ink.Pix[4*i+3] = 255 - color.GrayModel.Convert(printed.At(i%ink.Rect.Dx(), i/ink.Rect.Dx())).(color.Gray).Y
	}
	want := r2.Vec{X: far + 30, Y: 300 - far}
	board, err := vision.Locate(ink, nil)
	if err != nil || r2.Norm(r2.Sub(board.Corners()[0], want)) > 0.3 {
		t.Fatalf("a0 at %.1f, want %.1f; %v", board.Corners()[0], want, err)
	}
	rough := board.Corners()
	rough[0].X += 5
	if board, err = vision.Locate(ink, &vision.LocateOptions{Corners: &rough}); err != nil || r2.Norm(r2.Sub(board.Corners()[0], want)) > 0.3 {
		t.Errorf("from corners: a0 at %.1f, want %.1f; %v", board.Corners()[0], want, err)
	}
}
