package scene

import (
	"cmp"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/xiangqi"
)

// Options steer [Random]. Nil gives an ordinary wooden or plastic set in fair
// light, in a 640×480 picture with any rotation and up to 25° of tilt.
type Options struct {
	Size    image.Point
	Cell    float64 // if not 0, a cell has about so many pixels, and the picture is as small as the board allows
	MaxTilt float64 // in degrees; negative looks straight down
	Upright bool    // keep Red near the bottom of the picture
	Wild    bool    // draw on every material, and on bad light, lenses and sensors
	Faces   []glyph.Face
}

// Random returns the scene that a seed stands for, with the pieces in the start position.
func Random(seed uint64, opts *Options) *Scene {
	o := *cmp.Or(opts, new(Options))
	if o.Faces == nil {
		o.Faces = []glyph.Face{glyph.Kai(), glyph.Song()}
	}
	s := &Scene{dice: newDice(seed)}
	d := &s.dice
	s.Table = randomTable(d, o.Wild)
	s.Board = randomBoard(d, &o)
	s.Set = randomSet(d, &o, min(1, s.Board.RankPitch))
	s.Camera = randomCamera(d, &o, &s.Board)
	s.Light = randomLight(d, s.Board.Middle(), 0.3)
	s.Sensor = Sensor{Blur: d.between(0.4, 0.65), Noise: d.between(0.8, 2.2)}
	s.Habits = Habits{Offset: d.between(0.02, 0.05), Spin: pick(d, 0.3, math.Pi)}
	if o.Wild {
		s.Light = randomLight(d, s.Board.Middle(), d.between(0.3, 1))
		s.Sensor = wildSensor(d, s.Camera.Focal/s.Camera.Distance)
		s.Habits.Offset = d.between(0.02, 0.11)
	}
	s.SetUp(xiangqi.Start().Placement())
	return s
}

// Plain returns a scene of some other game: an empty board, for blank counters in
// a light colour ([LightCounter]) and a dark one ([DarkCounter]).
func Plain(seed uint64, pattern Pattern, cols, rows int, opts *Options) *Scene {
	s := Random(seed, opts)
	s.Pieces = nil
	b := &s.Board
	b.Pattern, b.Cols, b.Rows, b.RankPitch, b.Slogans, b.Fold = pattern, cols, rows, 1, 0, 0
	if pattern == Chequers {
		b.Ink = b.Surface.Colour.darken(0.4)
	}
	s.Set.Radius, s.Set.Clear = s.dice.between(0.32, 0.38), 0
	s.Set.Looks = [2]Look{{Body: Hex(0xfaf6ee), Print: 0.7}, {Body: Hex(0x26221f), Print: 0.7}}
	s.Camera = randomCamera(&s.dice, cmp.Or(opts, new(Options)), b)
	return s
}

// The counters of a [Plain] scene.
var (
	LightCounter = xiangqi.NewPiece(xiangqi.Red, xiangqi.Soldier)
	DarkCounter  = xiangqi.NewPiece(xiangqi.Black, xiangqi.Soldier)
)

func randomCamera(d *dice, o *Options, b *Board) Camera {
	const degree = math.Pi / 180
	c := Camera{
		Size: cmp.Or(o.Size, image.Pt(640, 480)), Focal: 1000, Target: b.Middle(),
		Distance: r2.Norm(b.Box(0.5).Size()) * d.between(1.05, 2),
		Tilt:     d.between(0, max(0, cmp.Or(o.MaxTilt, 25))*degree),
		Lean:     d.within(pick(d, 0.2, 0.2, math.Pi)),
		Roll:     float64(d.intN(4))*math.Pi/2 + d.within(0.12),
	}
	switch free, slight := d.within(math.Pi), d.within(0.08); {
	case o.Upright:
		c.Roll = slight
	case d.chance(0.25) && o.Cell == 0: // a slanting board would waste half of a small picture
		c.Roll = free
	}
	if o.Wild {
		c.Lens = d.maybe(0.4, -0.03, 0.1)
	}
	box := b.Box(d.between(0.9, 1.4))
	if o.Cell > 0 {
		box, c.Focal = b.Box(0.9), o.Cell*c.Distance
		size := c.ideal(box).Size()
		c.Size = image.Pt(int(size.X), int(size.Y))
	}
	c.Fit(box)
	return c
}

// randomLight returns light that is as uneven as harsh says, from 0 to 1.
func randomLight(d *dice, middle r2.Vec, harsh float64) Light {
	l := Light{
		Gain:     d.tint(0.16 * harsh).Scale(d.amount(1-0.5*harsh, 1+0.15*harsh)),
		Veil:     float32(d.maybe(0.5, 0, 0.12*harsh)),
		Gradient: d.vec(0.035 * harsh),
		Vignette: d.amount(0, 0.35*harsh),
		Cast:     r2.Scale(d.between(0.1, 0.4+0.7*harsh), d.direction()),
		Shadow:   d.amount(0.12, 0.3+0.3*harsh),
		Softness: d.between(0.1, 0.5),
	}
	for d.chance(0.8*(harsh-0.3)) && len(l.Patches) < 3 {
		p := Patch{Centre: r2.Add(middle, d.vec(5)), Radius: d.between(1, 5), Edge: d.between(0.4, 4)}
		switch d.intN(3) {
		case 0:
			p.Gain = d.tint(0.08).Scale(d.amount(1-0.45*harsh, 0.9))
		case 1:
			p.Gain = d.tint(0.08).Scale(d.amount(1.05, 1+0.3*harsh))
		default:
			p.Radius /= 2
			p.Edge, p.Glare = p.Radius*d.between(1, 2), d.amount(0.1, 0.55*harsh)
			p.Gain = Grey(1 - 0.6*p.Glare)
		}
		l.Patches = append(l.Patches, p)
	}
	return l
}

// wildSensor returns a sensor that leaves characters legible at so many pixels a cell.
func wildSensor(d *dice, cell float64) Sensor {
	return Sensor{
		Blur:       0.3 + d.between(0, 1)*d.between(0, 0.03*cell),
		Shake:      d.maybe(0.12, -0.035, 0.035) * cell,
		Sharpen:    d.maybe(0.35, 0.2, 1),
		Saturation: float32(d.maybe(0.6, -0.4, 0.35)),
		Contrast:   float32(d.maybe(0.6, -0.3, 0.7)),
		Noise:      0.5 + d.between(0, 1)*d.between(0, 7),
		JPEG:       int(d.maybe(0.7, 35, 95)),
	}
}

func randomSurface(d *dice, colour RGB, wooden bool) Surface {
	s := Surface{Colour: colour, Angle: pick(d, 0, math.Pi/2) + d.within(0.04), Origin: d.vec(textureSize)}
	if wooden {
		s.Grain = d.amount(0.03, 0.14)
	} else {
		s.Mottle = float32(d.maybe(0.5, 0.005, 0.04))
	}
	return s
}

func randomTable(d *dice, wild bool) Table {
	t := Table{Clutter: d.intN(4), Seed: d.seed()}
	if d.chance(0.5) {
		t.Surface = randomSurface(d, d.colour(0x5a3a24, 0x8a6240, 0xc9ab82, 0x3b281e), true)
	} else {
		t.Surface = randomSurface(d, d.anyColour(), false)
	}
	t.Surface.Angle += d.within(0.5)
	if wild {
		t.Clutter, t.Tiles = d.intN(10), d.maybe(0.2, 1.5, 7)
	}
	return t
}

func randomBoard(d *dice, o *Options) Board {
	b := Board{
		Cols: xiangqi.NumFiles, Rows: xiangqi.NumRanks, Millimetres: math.Round(d.between(30, 48)),
		RankPitch: 1 + d.maybe(0.5, -0.03, 0.08),
		Margin:    r2.Add(r2.Vec{X: 0.8, Y: 0.85}, d.vec(0.2)),
		Rim:       d.maybe(0.4, 0.08, 0.25),
		RimColour: d.colour(0x6a3a1c, 0x2a2422, 0xa5672f, 0xa82a22),
		Ink:       d.colour(0x1c1815, 0x1c1815, 0x3c2414, 0xa3201c),
		LineWidth: d.between(0.025, 0.045),
		Border:    d.maybe(0.6, 0.09, 0.17),
		Marks:     d.chance(0.75),
		RiverText: pick(d, "楚河漢界", "楚河漢界", "楚河汉界", ""),
		Face:      &o.Faces[d.intN(len(o.Faces))],
		Numbers:   d.chance(0.3),
		SloganInk: d.colour(0x1c1815, 0xb0241e, 0x1f3f8f, 0x1f6f3f),

		Decoration: d.seed(),
	}
	b.River = b.RankPitch * (1 + d.maybe(0.3, -0.08, 0.15))
	if d.chance(0.6) {
		b.Surface = randomSurface(d, d.colour(0xdcb478, 0xc99a58, 0xe3c795, 0xd9a441), true)
	} else {
		b.Surface = randomSurface(d, d.colour(0xeeeae0, 0xe8d36c, 0xdfcba8, 0xe9b84a), false)
	}
	if !o.Wild {
		return b
	}

	b.RankPitch = 1 + d.maybe(0.6, -0.1, 0.15)
	b.River = b.RankPitch * (1 + d.maybe(0.5, -0.2, 0.4))
	b.LineWidth = d.between(0.012, pick(d, 0.035, 0.065))
	b.Slogans, b.Fold, b.Scratches = int(d.maybe(0.5, 1, 5)), d.maybe(0.35, 0.015, 0.08), int(d.maybe(0.3, 1, 30))
	switch d.intN(8) {
	case 0: // light lines on dark wood or cloth
		b.Surface = randomSurface(d, d.colour(0x5a3220, 0x38241c, 0x1f5a3c, 0x22324f, 0x7a2a1c), d.chance(0.6))
		b.Surface.Grain *= 2
		b.Ink = d.colour(0xf0e6d0, 0xe2bf6c)
	case 1, 2: // a lacquered tray
		b.Surface = randomSurface(d, d.colour(0xc9682a, 0xa8481f, 0xe08a55, 0xa88444, 0xf2a81d), true)
		b.Ink = d.colour(0x1c1815, 0x3c2414)
	case 3: // a sheet of plastic or cloth
		b.Surface = randomSurface(d, d.colour(0xf2f2f2, 0xc4c8c8, 0x7fcfc0, 0xe9c4b8, 0xbcd4e8, 0xa89880), false)
		b.Ink = d.colour(0xc8323c, 0x1c1815, 0x24408c, 0x1f6f3f)
	}
	b.Ink = b.Ink.Mix(b.Surface.Colour, float32(d.maybe(0.4, 0, 0.5)))
	return b
}
