package main

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// deck holds each character about as often as it is worth learning.
var deck = []rune("帥帥帥帅將將将将仕仕士士相相相象象象象傌傌馬馬馬馬马俥俥車車車車车炮炮炮砲砲包包兵兵兵卒卒卒")

// compose returns a scene that teaches as much as one can: it is crowded, each piece
// is in a script of its own, and a character's colour says nothing of what it is.
func compose(d dice, faces []glyph.Face, rare bool) *scene.Scene {
	options := &scene.Options{Wild: true, Faces: faces, Cell: d.between(28, pick(d, 42.0, 64)), MaxTilt: pick(d, 20.0, 35, 48)}
	s := scene.Random(d.Uint64(), options)
	harden(d, s)
	if rare {
		rareBoard(d, s)
	}
	s.Habits = scene.Habits{Offset: d.between(0.03, 0.16), Spin: math.Pi}
	s.Scatter(d.between(0.25, 0.8))

	var hands [6]glyph.Face
	for i := range hands {
		hands[i] = scene.Brush(d.Uint64())
	}
	mixed := d.chance(0.5)
	for i := range s.Pieces {
		p := &s.Pieces[i]
		other := scene.Random(d.Uint64(), options).Set.Looks[p.Piece.Side()]
		look := s.Set.Looks[p.Piece.Side()]
		if mixed {
			look = other
		}
		look.Script = other.Script
		if d.chance(0.4) {
			look.Script.Face, look.Script.Weight = &hands[d.IntN(len(hands))], r2.Scale(0.3, look.Script.Weight)
		}
		character := pick(d, deck...)
		for (*look.Script.Face)[character] == nil {
			character = pick(d, deck...)
		}
		look.Characters[p.Piece.Kind()-xiangqi.General] = character
		varyPrint(d, &look)
		if rare {
			rareLook(d, &look, p.Piece.Side())
		}
		p.Look = &look
	}
	for d.chance(0.25) {
		o := s.Reach(pick(d, scene.Hand, scene.Hand, scene.Sleeve, scene.Robot), xiangqi.Square(d.IntN(xiangqi.NumSquares)))
		o.Size *= d.between(0.8, 1.6)
	}
	return s
}

// harden adds what misleads a reader: decoys on the board, reflections in the strokes, and bad exposure.
func harden(d dice, s *scene.Scene) {
	s.Board.Emblems = d.IntN(22)
	if d.chance(0.1) {
		s.Board.Studs = d.between(0.04, 0.17)
	}
	if d.chance(0.25) {
		s.Set.Sparkle = float32(d.between(0.15, 0.8))
	}
	if d.chance(0.2) {
		s.Set.Radius *= d.between(0.85, 1)
	}
	s.Light.Gain = s.Light.Gain.Scale(float32(pick(d, 1, 1, 1, 1, 1, d.between(1.1, 1.5), d.between(0.35, 0.8))))
	if d.chance(0.15) {
		s.Sensor.Sharpen, s.Sensor.Saturation = d.between(0.6, 1.6), float32(d.between(0, 0.8))
	}
}

// varyPrint now and then gives a piece a wide rim, a second ring, a character that meets the ring, or a caption.
func varyPrint(d dice, look *scene.Look) {
	if d.chance(0.25) {
		shrink := d.between(0.76, 1)
		look.Print *= shrink
		look.Ring *= float32(shrink)
		look.InlaySize *= float32(shrink)
	}
	switch {
	case look.Ring == 0:
		look.Print = min(0.92, look.Print*d.between(0.9, 1.2))
	case d.chance(0.08):
		look.OuterRing = look.RingWidth + float32(d.between(0.03, 0.08))
	case d.chance(0.2):
		look.Print = float64(look.Ring) * d.between(0.92, 1.05)
	}
	look.Script.Caption = d.chance(0.025)
}

// rareBoard varies the marks and lines, and now and then takes a cheap webcam to the scene.
func rareBoard(d dice, s *scene.Scene) {
	s.Board.Marks, s.Board.MarkGrowth = true, d.between(0, 1.8)
	if d.chance(0.25) {
		s.Board.MarkStyle = pick(d, scene.CrossMarks, scene.DotMarks, scene.RingMarks)
	}
	if d.chance(0.1) {
		s.Board.LineWidth, s.Board.MarkGrowth = d.between(0.05, 0.09), d.between(0, 0.5)
	}
	if d.chance(0.15) {
		s.Set.Radius *= d.between(0.8, 0.95)
		s.Sensor = scene.Sensor{
			Blur: d.between(0.4, 0.8), Sharpen: d.between(0.5, 2), Saturation: float32(d.between(0, 0.9)),
			Noise: d.between(1, 4), JPEG: 60 + d.IntN(30),
		}
		s.Light.Gain = s.Light.Gain.Scale(float32(d.between(1, 1.25)))
	}
}

// rareLook now and then gives a piece unusual colours, or fills its face with heavy strokes.
func rareLook(d dice, look *scene.Look, side xiangqi.Side) {
	colour := func(choices ...uint32) scene.RGB {
		return scene.Hex(pick(d, choices...)).Scale(float32(d.between(0.85, 1.1)))
	}
	recolour := func(body, ink scene.RGB) { look.Body, look.Ink, look.RingInk, look.InlaySize = body, ink, ink, 0 }
	switch red := side == xiangqi.Red; d.IntN(25) {
	case 0: // bright paint on dark timber
		recolour(colour(0x4a281c, 0x2c2220, 0x603820), colour(0x40a868, 0x60a0d8, 0xd8d8d0))
		if red {
			recolour(look.Body, colour(0xe83828, 0xf05840))
		}
	case 1: // dark paint on coloured plastic
		recolour(colour(0x48a868, 0x5890d0, 0x909090), colour(0x181818))
		if red {
			recolour(colour(0xd84030, 0xe06048), look.Ink)
		}
	case 2, 3: // red that cool light has turned purple, and green that it has turned blue
		recolour(colour(0xe0ecfa, 0xc0d8f0), colour(0x2080c0, 0x204880))
		if red {
			recolour(look.Body, colour(0xb03090, 0x904078))
		}
	}
	if d.chance(0.15) {
		look.Script.Weight = r2.Add(look.Script.Weight, r2.Vec{X: d.between(0, 0.016), Y: d.between(0, 0.012)})
	}
}
