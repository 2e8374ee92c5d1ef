package scene

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"
)

// Sample returns the scene of the pictures in testdata and the docs, at any size: a
// boxwood set in the start position, on a board with square cells of 40 mm.
func Sample(size image.Point) *Scene {
	s := Random(1, &Options{Size: size, Upright: true})
	s.Table = Table{Surface: Surface{Colour: Hex(0x54392a), Grain: 0.16, Angle: 0.1}}
	s.Board = Board{
		Cols: 9, Rows: 10, RankPitch: 1, River: 1, Millimetres: 40,
		Surface: Surface{Colour: Hex(0xd3a45e), Grain: 0.07, Angle: 1.56},
		Margin:  r2.Vec{X: 0.9, Y: 0.9}, Rim: 0.14, RimColour: Hex(0x7a4520),
		Ink: Hex(0x2c1c12), LineWidth: 0.028, Border: 0.11, Marks: true, RiverText: "楚河漢界", Decoration: 2,
	}
	look := func(ink uint32, characters string) Look {
		return Look{
			Body: Hex(0xf3dcb2), Ink: Hex(ink), RingInk: Hex(ink), Ring: 0.8, RingWidth: 0.04, Print: 0.71,
			Script: Script{Weight: r2.Vec{X: 0.008, Y: 0.008}, Round: 0.3}, Characters: [7]rune([]rune(characters)),
		}
	}
	s.Set = Set{
		Radius: 0.43, Height: 0.35, Bevel: 0.15, Dome: 0.5, Gloss: 0.3, Engraving: 0.8, Grain: 0.05,
		Looks: [2]Look{look(0xb81c1c, "帥仕相馬車炮兵"), look(0x1a1816, "將士象馬車砲卒")},
	}
	s.Light = Light{
		Gain: Grey(1), Gradient: r2.Vec{X: -0.008, Y: -0.004}, Vignette: 0.2,
		Cast: r2.Vec{X: 0.35, Y: 0.25}, Shadow: 0.42, Softness: 0.25,
	}
	s.Camera.Distance, s.Camera.Tilt, s.Camera.Lean, s.Camera.Roll = 18, 0.33, 0, 0.04
	s.Camera.Fit(s.Board.Box(1.25))
	s.Sensor = Sensor{Blur: 0.6, Noise: 1.5, JPEG: 85}
	s.Habits = Habits{Offset: 0.025, Spin: 0.3}
	s.SetUp(s.Placement())
	return s
}
