package morph_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"log"

	"github.com/crescent/crescent/morph"
)

// ramp has a light spot and a dark one on a ground that grows lighter.
var ramp = grays([]uint8{10, 10, 60, 10, 10, 40, 40, 40, 5, 40, 40})

// tenBits returns one row from a 10-bit camera.
func tenBits(levels ...uint16) *image.Gray16 {
	g := image.NewGray16(image.Rect(0, 0, len(levels), 1))
	for x, v := range levels {
		g.SetGray16(x, 0, color.Gray16{Y: v})
	}
	return g
}

// deepRamp is like ramp, with spots too faint for 8 bits.
var deepRamp = tenBits(600, 600, 602, 600, 600, 700, 700, 700, 699, 700, 700)

func ExampleDilateGray() {
	fmt.Printf("%d\n", morph.DilateGray(nil, ramp, morph.Rect(3, 1), nil).Pix)
	// Output: [10 60 60 60 40 40 40 40 40 40 40]
}

func ExampleErodeGray() {
	fmt.Printf("%d\n", morph.ErodeGray(nil, ramp, morph.Rect(3, 1), nil).Pix)
	// Output: [10 10 10 10 10 10 40 5 5 5 40]
}

func ExampleOpenGray() {
	fmt.Printf("%d\n", morph.OpenGray(nil, ramp, morph.Rect(3, 1), nil).Pix)
	// Output: [10 10 10 10 10 40 40 40 5 40 40]
}

func ExampleCloseGray() {
	fmt.Printf("%d\n", morph.CloseGray(nil, ramp, morph.Rect(2, 1), nil).Pix)
	// Output: [10 10 60 10 10 40 40 40 40 40 40]
}

func ExampleGradientGray() {
	fmt.Printf("%d\n", morph.GradientGray(nil, ramp, morph.Rect(3, 1), nil).Pix)
	// Output: [0 50 50 50 30 30 0 35 35 35 0]
}

func ExampleTopHatGray() {
	fmt.Printf("%d\n", morph.TopHatGray(nil, ramp, morph.Rect(3, 1), nil).Pix)
	// Output: [0 0 50 0 0 0 0 0 0 0 0]
}

func ExampleBlackHatGray() {
	fmt.Printf("%d\n", morph.BlackHatGray(nil, ramp, morph.Rect(2, 1), nil).Pix)
	// Output: [0 0 0 0 0 0 0 0 35 0 0]
}

func ExampleDilateGray16() {
	fmt.Println(levelsOf(morph.DilateGray16(nil, deepRamp, morph.Rect(3, 1), nil)))
	// Output: [600 602 602 602 700 700 700 700 700 700 700]
}

func ExampleErodeGray16() {
	fmt.Println(levelsOf(morph.ErodeGray16(nil, deepRamp, morph.Rect(3, 1), nil)))
	// Output: [600 600 600 600 600 600 700 699 699 699 700]
}

func ExampleOpenGray16() {
	fmt.Println(levelsOf(morph.OpenGray16(nil, deepRamp, morph.Rect(3, 1), nil)))
	// Output: [600 600 600 600 600 700 700 700 699 700 700]
}

func ExampleCloseGray16() {
	fmt.Println(levelsOf(morph.CloseGray16(nil, deepRamp, morph.Rect(2, 1), nil)))
	// Output: [600 600 602 600 600 700 700 700 700 700 700]
}

func ExampleGradientGray16() {
	fmt.Println(levelsOf(morph.GradientGray16(nil, deepRamp, morph.Rect(3, 1), nil)))
	// Output: [0 2 2 2 100 100 0 1 1 1 0]
}

func ExampleTopHatGray16() {
	fmt.Println(levelsOf(morph.TopHatGray16(nil, deepRamp, morph.Rect(3, 1), nil)))
	// Output: [0 0 2 0 0 0 0 0 0 0 0]
}

func ExampleBlackHatGray16() {
	fmt.Println(levelsOf(morph.BlackHatGray16(nil, deepRamp, morph.Rect(2, 1), nil)))
	// Output: [0 0 0 0 0 0 0 0 1 0 0]
}

func ExampleThreshold16() {
	fmt.Println(morph.Threshold16(nil, deepRamp, 601, 699))
	// Output: ..#.....#..
}

func ExampleThresholdDiff16() {
	fmt.Println(morph.ThresholdDiff16(nil, tenBits(500, 500, 500, 500), tenBits(501, 503, 497, 500), 2, 65535))
	// Output: .##.
}

func ExampleThresholdMean16() {
	fmt.Println(morph.ThresholdMean16(nil, tenBits(600, 601, 602, 606, 604, 605), 1, 2, 65535))
	// Output: ...#..
}

func ExampleOtsu16() {
	level := morph.Otsu16(deepRamp)
	fmt.Println(level, morph.Threshold16(nil, deepRamp, level, 65535))
	// Output: 603 .....######
}

// The ink on the right is lighter than the paper on the left.
func ExampleThresholdSauvola() {
	page := grays([]uint8{80, 30, 90, 100, 120, 140, 160, 180, 100, 200})
	fmt.Println(morph.ThresholdSauvola(nil, page, 1, 0.2))
	// Output: .#......#.
}

func ExampleMask_ColorModel() {
	var file bytes.Buffer
	if err := png.Encode(&file, morph.MustParse("#.# .#.")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Bytes()[24], "bit to a pixel") // the depth in its header
	// Output: 1 bit to a pixel
}

func ExampleMask_ColorIndexAt() {
	m := morph.MustParse(".#")
	fmt.Println(m.ColorIndexAt(0, 0), m.ColorIndexAt(1, 0))
	// Output: 0 1
}

func ExampleMask_Opaque() {
	m := morph.MustParse(".#")
	fmt.Println(m.Opaque(), m.Alpha(nil).Opaque())
	// Output: true false
}

func ExampleMask_Alpha() {
	picture, m := grays([]uint8{10, 20, 30, 40}), morph.MustParse(".##.")
	draw.DrawMask(picture, picture.Rect, image.White, image.Point{}, m.Alpha(nil), m.Bounds().Min, draw.Over)
	fmt.Printf("%d\n", picture.Pix)
	// Output: [10 255 255 40]
}
