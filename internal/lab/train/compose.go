package main

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// characterMix holds each character about as often as it is worth learning.
var characterMix = []rune("帥帥帥帅將將将将仕仕士士相相相象象象象傌傌馬馬馬馬马俥俥車車車車车炮炮炮砲砲包包兵兵兵卒卒卒")

// compose returns a scene that teaches as much as one can: it is crowded, each piece
// is in a script of its own, and a character's colour says nothing of what it is.
func compose(rng random, faces []glyph.Face) *scene.Scene {
	cells := pick(rng, [][2]float64{{6, coarseCell}, {coarseCell, 28}, {22, 34}, {28, 42}, {28, 42}, {28, 42}, {28, 42}, {36, 56}}...)
	options := &scene.Options{Wild: true, Faces: faces, Cell: rng.between(cells[0], cells[1]), MaxTilt: pick(rng, 20.0, 35, 55)}
	flat := rng.chance(0.14)
	if flat {
		options.MaxTilt = -1
	}
	s := scene.Random(rng.Uint64(), options)
	harden(rng, s)
	age(rng, &s.Board)
	reframe(rng, s)
	lacquered, plump := rng.chance(0.1), rng.chance(0.12)
	if lacquered || rng.chance(0.08) {
		darken(rng, &s.Board)
	}
	if plump {
		s.Set.Bevel, s.Set.Dome, s.Set.Gloss = float32(rng.between(0.25, 0.45)), 1, float32(rng.between(0.4, 1))
	}
	rare := rng.chance(0.5)
	if rare {
		rareBoard(rng, s)
	}
	if options.Cell < coarseCell {
		coarsen(rng, s)
	} else if rng.chance(0.3) {
		soften(rng, s, options.Cell)
	}
	if rng.chance(0.2) {
		dazzle(rng, s)
	}
	if !flat && rng.chance(0.1) {
		steepen(rng, s)
	}
	s.Habits = scene.Habits{Offset: rng.between(0.03, 0.18), Spin: math.Pi}
	if rng.chance(0.25) { // careless players, whose pieces stand anywhere
		s.Habits.Offset = rng.between(0.2, 0.45)
	}
	s.Scatter(rng.between(0.15, 0.75))
	strew(rng, s)

	var hands [6]glyph.Face
	for i := range hands {
		hands[i] = scene.Brush(rng.Uint64())
	}
	mixed := rng.chance(0.5)
	for i := range s.Pieces {
		p := &s.Pieces[i]
		other := scene.Random(rng.Uint64(), options).Set.Looks[p.Piece.Side()]
		look := s.Set.Looks[p.Piece.Side()]
		if mixed {
			look = other
		}
		look.Script = other.Script
		if rng.chance(0.4) {
			look.Script.Face, look.Script.Weight = &hands[rng.IntN(len(hands))], r2.Scale(0.3, look.Script.Weight)
		}
		character := pick(rng, characterMix...)
		for (*look.Script.Face)[character] == nil {
			character = pick(rng, characterMix...)
		}
		look.Characters[p.Piece.Kind()-xiangqi.General] = character
		varyPrint(rng, &look)
		if rare {
			rareLook(rng, &look, p.Piece.Side())
		}
		if plump {
			shrinkPrint(&look, rng.between(0.7, 0.85))
		}
		if lacquered {
			lacquer(rng, &look, p.Piece.Side())
		}
		if rng.chance(0.025) {
			look = blankCap(rng, look)
		}
		p.Look = &look
	}
	if flat {
		flatten(rng, s)
	}
	return s
}

// strew puts captured pieces around the edges of the board, and now and then lifts a piece.
func strew(rng random, s *scene.Scene) {
	for range rng.IntN(8) {
		point := image.Pt(pick(rng, -1, xiangqi.NumFiles), rng.IntN(xiangqi.NumRanks))
		if rng.chance(0.5) {
			point = image.Pt(rng.IntN(xiangqi.NumFiles), pick(rng, -1, xiangqi.NumRanks))
		}
		s.Remove(point)
		s.Put(point, xiangqi.NewPiece(pick(rng, xiangqi.Red, xiangqi.Black), xiangqi.Soldier))
	}
	if len(s.Pieces) > 0 && rng.chance(0.3) {
		s.Pieces[rng.IntN(len(s.Pieces))].Lift = rng.between(0.2, 1)
	}
}

// reframe now and then narrows the margin, or makes the board a tray, so that no edge is taken for a sleeve.
func reframe(rng random, s *scene.Scene) {
	b := &s.Board
	if rng.chance(0.5) {
		margin := rng.between(0.15, 0.7)
		b.Rim = pick(rng, 0, rng.between(0.05, 0.3), rng.between(0.2, 0.7))
		b.Margin = r2.Vec{X: margin + b.Rim, Y: margin*rng.between(0.8, 1.3) + b.Rim}
		b.RimColour = pick(rng, b.RimColour, b.Surface.Colour.Scale(float32(rng.between(0.4, 1.4))))
	} else if rng.chance(0.4) {
		b.Margin, b.Rim, b.Numbers = r2.Vec{X: 2, Y: 2}, 0, false
	}
	if rng.chance(0.2) {
		s.Table.Surface = scene.Surface{Colour: scene.Grey(pick[float32](rng, 0.02, 1.1))}
	}
}

// darken makes a board of dark, strongly figured wood, with fine light lines and often a bare river.
func darken(rng random, b *scene.Board) {
	b.Surface.Colour = scene.Hex(pick[uint32](rng, 0x70442c, 0x582820, 0x48203c, 0x805038, 0x686058)).Scale(float32(rng.between(0.7, 1.3)))
	b.Surface.Grain, b.LineWidth = float32(rng.between(0.1, 0.5)), rng.between(0.012, 0.04)
	b.Ink = scene.Hex(pick[uint32](rng, 0xf0e6d0, 0xe2bf6c)).Mix(b.Surface.Colour, float32(rng.between(0, 0.6)))
	if rng.chance(0.6) {
		b.RiverText, b.Slogans, b.Fold, b.Emblems = "", 0, 0, 0
	}
}

// age rubs, stains or crumples some boards.
func age(rng random, b *scene.Board) {
	if rng.chance(0.25) {
		b.Worn = float32(rng.between(0.3, 0.9))
	}
	if rng.chance(0.3) {
		b.Stains, b.Surface.Grain = float32(rng.between(0.03, 0.2)), b.Surface.Grain*float32(rng.between(1, 2.5))
	}
	if rng.chance(0.1) {
		b.Wrinkles = float32(rng.between(0.2, 0.8))
	}
	if rng.chance(0.06) {
		b.RiverPaint = float32(rng.between(0.2, 1))
	}
}

// coarseCell is the size of a cell, in pixels, under which a scene stands for a bad video.
const coarseCell = 17

// coarsen makes a small picture look like a frame of a bad video.
func coarsen(rng random, s *scene.Scene) {
	s.Sensor.Blur, s.Sensor.Sharpen, s.Sensor.JPEG = rng.between(0.3, 0.7), pick(rng, 0, rng.between(0.3, 1.5)), pick(rng, 0, 60+rng.IntN(35))
	s.Board.Emblems /= 4
	s.Board.Worn = pick(rng, s.Board.Worn, float32(rng.between(0.5, 1)))
	if rng.chance(0.4) {
		s.Sensor.Levels = 6 + rng.IntN(12)
	}
}

// soften makes a picture look like a shop's thumbnail that has been enlarged, or a photo out of focus.
func soften(rng random, s *scene.Scene, cell float64) {
	s.Sensor.Blur, s.Sensor.Sharpen = cell*rng.between(0.02, 0.05), pick(rng, 0, 0, rng.between(0.3, 1.5))
	s.Sensor.Noise, s.Sensor.JPEG = rng.between(0, 2), pick(rng, 0, 60+rng.IntN(35))
}

// dazzle puts the reflections of lamps or a window on the board, which wash the ink out and lend it their colour.
func dazzle(rng random, s *scene.Scene) {
	for range 1 + rng.IntN(4) {
		glare, blue := float32(rng.between(0.25, 0.65)), float32(rng.between(0, 0.3))
		s.Light.Patches = append(s.Light.Patches, scene.Patch{
			Centre: r2.Add(s.Board.Middle(), rng.scatter(3)), Radius: rng.between(0.6, 2.5), Edge: rng.between(0.3, 2),
			Glare: glare, Gain: scene.RGB{R: 1 - blue, G: 1, B: 1 + blue}.Scale(1 - 0.8*glare),
		})
	}
}

// steepen looks at thick pieces from low down, so that each rank hides the foot of the next.
func steepen(rng random, s *scene.Scene) {
	s.Set.Height, s.Camera.Tilt = s.Set.Radius*rng.between(0.9, 1.5), rng.between(40, 60)*math.Pi/180
	s.Camera.Fit(s.Board.Box(0.9))
}

// flatten turns a scene into an app's screen, or into a diagram in black and white.
func flatten(rng random, s *scene.Scene) {
	s.Light = scene.Light{Gain: scene.Grey(1), Cast: s.Light.Cast, Shadow: pick(rng, 0, s.Light.Shadow), Softness: 0.1}
	s.Sensor = scene.Sensor{Blur: rng.between(0, 0.6), JPEG: pick(rng, 0, s.Sensor.JPEG)}
	b := &s.Board
	b.Worn, b.Stains, b.Wrinkles, b.Scratches, b.Fold, b.Emblems = 0, 0, 0, 0, 0, b.Emblems/4
	s.Set.Sparkle, s.Set.Clear = 0, 0
	diagram := rng.chance(0.45)
	if diagram || rng.chance(0.5) {
		s.Set = scene.Set{Radius: s.Set.Radius, Height: 0.001, Looks: s.Set.Looks}
		b.Surface.Grain, b.Surface.Mottle = 0, 0
	}
	if !diagram {
		return
	}
	paper, ink := scene.Grey(float32(rng.between(0.9, 1.05))), scene.Grey(float32(rng.between(0, 0.25)))
	b.Surface, b.Ink, b.Rim, b.RiverPaint, s.Table = scene.Surface{Colour: paper}, ink, 0, 0, scene.Table{Surface: scene.Surface{Colour: paper}}
	s.Sensor.Saturation, s.Light.Shadow = -1, 0
	for _, p := range s.Pieces {
		l := p.Look
		l.Body, l.Ink, l.RingInk, l.InlaySize, l.Faded, l.Beads, l.OuterRing = paper, ink, ink, 0, 0, 0, 0
		l.Ring, l.RingWidth, l.Print = 0.96, float32(rng.between(0.04, 0.1)), rng.between(0.62, 0.85)
		switch rng.IntN(4) {
		case 0:
			l.Body, l.Ink = ink, paper
		case 1:
			l.OuterRing = l.RingWidth + float32(rng.between(0.05, 0.1))
			l.Ring -= l.OuterRing
			l.Print = min(l.Print, float64(l.Ring))
		}
	}
}

// obstruct puts hands, things and overlays over a scene.
func obstruct(rng random, s *scene.Scene) {
	anywhere := func() xiangqi.Square { return xiangqi.Square(rng.IntN(xiangqi.NumSquares)) }
	for range 1 + rng.IntN(3) {
		if rng.chance(0.02) {
			// Far enough in to be told from the board's own margin.
			inset := rng.between(0.3, 1.5)
			s.Superimpose(scene.Band, r2.Vec{X: pick(rng, inset, xiangqi.NumFiles-1-inset), Y: s.Board.Middle().Y})
			continue
		}
		if rng.chance(0.3) {
			kind := pick(rng, scene.Dialog, scene.Dialog, scene.Menu, scene.Menu, scene.PlayButton, scene.Watermark, scene.Watermark, scene.Watermark, scene.Markers)
			s.Superimpose(kind, r2.Add(s.Board.At(scene.Point(anywhere())), rng.scatter(0.3)))
			continue
		}
		shape := scene.JointedHand
		if rng.chance(0.3) {
			shape = pick(rng, scene.Hand, scene.Sleeve, scene.Sleeve, scene.Robot, scene.Thing)
		}
		o := s.Reach(shape, anywhere())
		o.Tip, o.From, o.Size = r2.Add(o.Tip, rng.scatter(0.3)), o.From+rng.normal(pick(rng, 0.5, 3)), o.Size*rng.between(0.75, pick(rng, 1.2, 1.7))
		o.Height = rng.between(0.4, pick(rng, 1.5, 4))
		o.Blur = pick(rng, 0, 0, 0, rng.between(0, 0.15), rng.between(0.05, 0.5))
		o.Seed = pick(rng, o.Seed, rng.Uint64(), rng.Uint64())
		if rng.chance(0.12) { // hardest to see where it has the board's own colour
			o.Colour = s.Board.Surface.Colour.Scale(float32(rng.between(0.7, 1.1)))
		}
	}
}

// harden adds what misleads a reader: decoys on the board, reflections in the strokes, and bad exposure.
func harden(rng random, s *scene.Scene) {
	s.Board.Emblems = rng.IntN(22)
	if rng.chance(0.1) {
		s.Board.Studs = rng.between(0.04, 0.17)
	}
	if rng.chance(0.25) {
		s.Set.Sparkle = float32(rng.between(0.15, 0.8))
	}
	if rng.chance(0.2) {
		s.Set.Radius *= rng.between(0.85, 1)
	}
	s.Light.Gain = s.Light.Gain.Scale(float32(pick(rng, 1, 1, 1, 1, 1, rng.between(1.1, 1.5), rng.between(0.35, 0.8))))
	if rng.chance(0.3) { // sunshine, or one bare lamp
		s.Light.Shadow, s.Light.Softness = float32(rng.between(0.4, 0.85)), rng.between(0.01, 0.2)
	}
	if rng.chance(0.2) {
		s.Sensor.Metering = rng.between(0.3, 1)
	}
	if rng.chance(0.15) {
		s.Sensor.Sharpen, s.Sensor.Saturation = rng.between(0.6, 1.6), float32(rng.between(0, 0.8))
	}
}

// rareBoard varies the marks and lines, and now and then takes a cheap webcam to the scene.
func rareBoard(rng random, s *scene.Scene) {
	s.Board.Marks, s.Board.MarkGrowth = true, rng.between(0, 1.8)
	if rng.chance(0.25) {
		s.Board.MarkStyle = pick(rng, scene.CrossMarks, scene.DotMarks, scene.RingMarks)
	}
	if rng.chance(0.1) {
		s.Board.LineWidth, s.Board.MarkGrowth = rng.between(0.05, 0.09), rng.between(0, 0.5)
	}
	if rng.chance(0.15) {
		s.Set.Radius *= rng.between(0.8, 0.95)
		s.Sensor = scene.Sensor{
			Blur: rng.between(0.4, 0.8), Sharpen: rng.between(0.5, 2), Saturation: float32(rng.between(0, 0.9)),
			Noise: rng.between(1, 4), JPEG: 60 + rng.IntN(30),
		}
		s.Light.Gain = s.Light.Gain.Scale(float32(rng.between(1, 1.25)))
	}
}
