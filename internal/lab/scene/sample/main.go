// Sample renders the pair of photos in testdata: the start position, and then h2e2.
package main

//go:generate go run . ../../../../testdata

import (
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: sample FOLDER")
	}
	s := sample()
	save := func(name string) {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), s.JPEG(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	save("before.jpg")
	s.Play("h2e2")
	save("after.jpg")
	fmt.Printf("corners: %.1f\n", s.Corners())
}

// sample returns a boxwood set on a board with square cells of 40 mm.
func sample() *scene.Scene {
	s := scene.Random(1, &scene.Options{Size: image.Pt(1280, 960), Upright: true})
	s.Table = scene.Table{Surface: scene.Surface{Colour: scene.Hex(0x54392a), Grain: 0.16, Angle: 0.1}}
	s.Board = scene.Board{
		Cols: 9, Rows: 10, RankPitch: 1, River: 1, Millimetres: 40,
		Surface: scene.Surface{Colour: scene.Hex(0xd3a45e), Grain: 0.07, Angle: 1.56},
		Margin:  r2.Vec{X: 0.9, Y: 0.9}, Rim: 0.14, RimColour: scene.Hex(0x7a4520),
		Ink: scene.Hex(0x2c1c12), LineWidth: 0.028, Border: 0.11, Marks: true, RiverText: "楚河漢界", Decoration: 2,
	}
	look := func(ink uint32, characters string) scene.Look {
		return scene.Look{
			Body: scene.Hex(0xf3dcb2), Ink: scene.Hex(ink), RingInk: scene.Hex(ink), Ring: 0.8, RingWidth: 0.04, Print: 0.71,
			Script: scene.Script{Weight: r2.Vec{X: 0.008, Y: 0.008}, Round: 0.3}, Characters: [7]rune([]rune(characters)),
		}
	}
	s.Set = scene.Set{
		Radius: 0.43, Height: 0.35, Bevel: 0.15, Dome: 0.5, Gloss: 0.3, Engraving: 0.8, Grain: 0.05,
		Looks: [2]scene.Look{look(0xb81c1c, "帥仕相馬車炮兵"), look(0x1a1816, "將士象馬車砲卒")},
	}
	s.Light = scene.Light{
		Gain: scene.Grey(1), Gradient: r2.Vec{X: -0.008, Y: -0.004}, Vignette: 0.2,
		Cast: r2.Vec{X: 0.35, Y: 0.25}, Shadow: 0.42, Softness: 0.25,
	}
	s.Camera.Distance, s.Camera.Tilt, s.Camera.Lean, s.Camera.Roll = 18, 0.33, 0, 0.04
	s.Camera.Fit(s.Board.Box(1.25))
	s.Sensor = scene.Sensor{Blur: 0.6, Noise: 1.5, JPEG: 85}
	s.Habits = scene.Habits{Offset: 0.025, Spin: 0.3}
	s.SetUp(s.Placement())
	return s
}
