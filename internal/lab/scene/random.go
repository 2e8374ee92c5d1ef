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
	s := &Scene{rng: newRandom(seed)}
	rng := &s.rng
	s.Table = randomTable(rng, o.Wild)
	s.Board = randomBoard(rng, &o)
	s.Set = randomSet(rng, &o, min(1, s.Board.RankPitch))
	s.Camera = randomCamera(rng, &o, &s.Board)
	s.Light = randomLight(rng, s.Board.Middle(), 0.3)
	s.Sensor = Sensor{Blur: rng.between(0.4, 0.65), Noise: rng.between(0.8, 2.2)}
	s.Habits = Habits{Offset: rng.between(0.02, 0.05), Spin: pick(rng, 0.3, math.Pi)}
	if o.Wild {
		s.Light = randomLight(rng, s.Board.Middle(), rng.between(0.3, 1))
		s.Sensor = wildSensor(rng, s.Camera.Focal/s.Camera.Distance)
		s.Habits.Offset = rng.between(0.02, 0.11)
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
	s.Set.Radius, s.Set.Clear = s.rng.between(0.32, 0.38), 0
	s.Set.Looks = [2]Look{{Body: Hex(0xfaf6ee), Print: 0.7}, {Body: Hex(0x26221f), Print: 0.7}}
	s.Camera = randomCamera(&s.rng, cmp.Or(opts, new(Options)), b)
	return s
}

// The counters of a [Plain] scene.
var (
	LightCounter = xiangqi.NewPiece(xiangqi.Red, xiangqi.Soldier)
	DarkCounter  = xiangqi.NewPiece(xiangqi.Black, xiangqi.Soldier)
)

func randomCamera(rng *random, o *Options, b *Board) Camera {
	const degree = math.Pi / 180
	c := Camera{
		Size: cmp.Or(o.Size, image.Pt(640, 480)), Focal: 1000, Target: b.Middle(),
		Distance: r2.Norm(b.Box(0.5).Size()) * rng.between(1.05, 2),
		Tilt:     rng.between(0, max(0, cmp.Or(o.MaxTilt, 25))*degree),
		Lean:     rng.within(pick(rng, 0.2, 0.2, math.Pi)),
		Roll:     float64(rng.intN(4))*math.Pi/2 + rng.within(0.12),
	}
	switch free, slight := rng.within(math.Pi), rng.within(0.08); {
	case o.Upright:
		c.Roll = slight
	case rng.chance(0.25) && o.Cell == 0: // a slanting board would waste half of a small picture
		c.Roll = free
	}
	if o.Wild {
		c.Lens = rng.maybe(0.4, -0.03, 0.1)
	}
	box := b.Box(rng.between(0.9, 1.4))
	if o.Cell > 0 {
		box, c.Focal = b.Box(0.9), o.Cell*c.Distance
		size := c.ideal(box).Size()
		c.Size = image.Pt(int(size.X), int(size.Y))
	}
	c.Fit(box)
	return c
}

// randomLight returns light that is as uneven as harsh says, from 0 to 1.
func randomLight(rng *random, middle r2.Vec, harsh float64) Light {
	l := Light{
		Gain:     rng.tint(0.16 * harsh).Scale(rng.amount(1-0.5*harsh, 1+0.15*harsh)),
		Veil:     float32(rng.maybe(0.5, 0, 0.12*harsh)),
		Gradient: rng.vec(0.035 * harsh),
		Vignette: rng.amount(0, 0.35*harsh),
		Cast:     r2.Scale(rng.between(0.1, 0.4+0.7*harsh), rng.direction()),
		Shadow:   rng.amount(0.12, 0.3+0.3*harsh),
		Softness: rng.between(0.1, 0.5),
	}
	for rng.chance(0.8*(harsh-0.3)) && len(l.Patches) < 3 {
		p := Patch{Centre: r2.Add(middle, rng.vec(5)), Radius: rng.between(1, 5), Edge: rng.between(0.4, 4)}
		switch rng.intN(3) {
		case 0:
			p.Gain = rng.tint(0.08).Scale(rng.amount(1-0.45*harsh, 0.9))
		case 1:
			p.Gain = rng.tint(0.08).Scale(rng.amount(1.05, 1+0.3*harsh))
		default:
			p.Radius /= 2
			p.Edge, p.Glare = p.Radius*rng.between(1, 2), rng.amount(0.1, 0.55*harsh)
			p.Gain = Grey(1 - 0.6*p.Glare)
		}
		l.Patches = append(l.Patches, p)
	}
	return l
}

// wildSensor returns a sensor that leaves characters legible at so many pixels a cell.
func wildSensor(rng *random, cell float64) Sensor {
	return Sensor{
		Blur:       0.3 + rng.between(0, 1)*rng.between(0, 0.03*cell),
		Shake:      rng.maybe(0.12, -0.035, 0.035) * cell,
		Sharpen:    rng.maybe(0.35, 0.2, 1),
		Saturation: float32(rng.maybe(0.6, -0.4, 0.35)),
		Contrast:   float32(rng.maybe(0.6, -0.3, 0.7)),
		Noise:      0.5 + rng.between(0, 1)*rng.between(0, 7),
		JPEG:       int(rng.maybe(0.7, 35, 95)),
	}
}

func randomSurface(rng *random, colour RGB, wooden bool) Surface {
	s := Surface{Colour: colour, Angle: pick(rng, 0, math.Pi/2) + rng.within(0.04), Origin: rng.vec(textureSize)}
	if wooden {
		s.Grain = rng.amount(0.03, 0.14)
	} else {
		s.Mottle = float32(rng.maybe(0.5, 0.005, 0.04))
	}
	return s
}

func randomTable(rng *random, wild bool) Table {
	t := Table{Clutter: rng.intN(4), Seed: rng.seed()}
	if rng.chance(0.5) {
		t.Surface = randomSurface(rng, rng.colour(0x5a3a24, 0x8a6240, 0xc9ab82, 0x3b281e), true)
	} else {
		t.Surface = randomSurface(rng, rng.anyColour(), false)
	}
	t.Surface.Angle += rng.within(0.5)
	if wild {
		t.Clutter, t.Tiles = rng.intN(10), rng.maybe(0.2, 1.5, 7)
	}
	return t
}

func randomBoard(rng *random, o *Options) Board {
	b := Board{
		Cols: xiangqi.NumFiles, Rows: xiangqi.NumRanks, Millimetres: math.Round(rng.between(30, 48)),
		RankPitch: 1 + rng.maybe(0.5, -0.03, 0.08),
		Margin:    r2.Add(r2.Vec{X: 0.8, Y: 0.85}, rng.vec(0.2)),
		Rim:       rng.maybe(0.4, 0.08, 0.25),
		RimColour: rng.colour(0x6a3a1c, 0x2a2422, 0xa5672f, 0xa82a22),
		Ink:       rng.colour(0x1c1815, 0x1c1815, 0x3c2414, 0xa3201c),
		LineWidth: rng.between(0.025, 0.045),
		Border:    rng.maybe(0.6, 0.09, 0.17),
		Marks:     rng.chance(0.75),
		RiverText: pick(rng, "楚河漢界", "楚河漢界", "楚河汉界", ""),
		Face:      &o.Faces[rng.intN(len(o.Faces))],
		Numbers:   rng.chance(0.3),
		SloganInk: rng.colour(0x1c1815, 0xb0241e, 0x1f3f8f, 0x1f6f3f),

		Decoration: rng.seed(),
	}
	b.River = b.RankPitch * (1 + rng.maybe(0.3, -0.08, 0.15))
	if rng.chance(0.6) {
		b.Surface = randomSurface(rng, rng.colour(0xdcb478, 0xc99a58, 0xe3c795, 0xd9a441), true)
	} else {
		b.Surface = randomSurface(rng, rng.colour(0xeeeae0, 0xe8d36c, 0xdfcba8, 0xe9b84a), false)
	}
	if !o.Wild {
		return b
	}

	b.RankPitch = 1 + rng.maybe(0.6, -0.1, 0.15)
	b.River = b.RankPitch * (1 + rng.maybe(0.5, -0.2, 0.4))
	b.LineWidth = rng.between(0.012, pick(rng, 0.035, 0.065))
	b.Slogans, b.Fold, b.Scratches = int(rng.maybe(0.5, 1, 5)), rng.maybe(0.35, 0.015, 0.08), int(rng.maybe(0.3, 1, 30))
	switch rng.intN(8) {
	case 0: // light lines on dark wood or cloth
		b.Surface = randomSurface(rng, rng.colour(0x5a3220, 0x38241c, 0x1f5a3c, 0x22324f, 0x7a2a1c), rng.chance(0.6))
		b.Surface.Grain *= 2
		b.Ink = rng.colour(0xf0e6d0, 0xe2bf6c)
	case 1, 2: // a lacquered tray
		b.Surface = randomSurface(rng, rng.colour(0xc9682a, 0xa8481f, 0xe08a55, 0xa88444, 0xf2a81d), true)
		b.Ink = rng.colour(0x1c1815, 0x3c2414)
	case 3: // a sheet of plastic or cloth
		b.Surface = randomSurface(rng, rng.colour(0xf2f2f2, 0xc4c8c8, 0x7fcfc0, 0xe9c4b8, 0xbcd4e8, 0xa89880), false)
		b.Ink = rng.colour(0xc8323c, 0x1c1815, 0x24408c, 0x1f6f3f)
	}
	b.Ink = b.Ink.Mix(b.Surface.Colour, float32(rng.maybe(0.4, 0, 0.5)))
	return b
}
