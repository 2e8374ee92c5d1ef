package main

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// blankCap returns a look with no character: a piece face down, a coin or the cap of a bottle.
func blankCap(rng random, look scene.Look) scene.Look {
	look.Characters = [7]rune{}
	if rng.chance(0.6) {
		look.Body = scene.RGB{R: rng.Float32(), G: rng.Float32(), B: rng.Float32()}.Mix(scene.Grey(rng.Float32()), rng.Float32())
		look.RingInk, look.InlaySize = look.Body.Scale(0.8), 0
	}
	return look
}

// varyPrint now and then gives a piece a wide rim, a second ring, a character that meets the ring, or a caption.
func varyPrint(rng random, look *scene.Look) {
	if rng.chance(0.25) {
		shrinkPrint(look, rng.between(0.76, 1))
	}
	switch {
	case look.Ring == 0:
		look.Print = min(0.92, look.Print*rng.between(0.9, 1.2))
	case rng.chance(0.08):
		look.OuterRing = look.RingWidth + float32(rng.between(0.03, 0.08))
	case rng.chance(0.2):
		look.Print = float64(look.Ring) * rng.between(0.92, 1.05)
	}
	look.Script.Caption = rng.chance(0.025)
}

func shrinkPrint(look *scene.Look, factor float64) {
	look.Print *= factor
	look.Ring *= float32(factor)
	look.InlaySize *= float32(factor)
}

// lacquer gives a piece a dark body, and a character in bright paint.
func lacquer(rng random, look *scene.Look, side xiangqi.Side) {
	look.Body = scene.Hex(pick[uint32](rng, 0x401020, 0x581c14, 0x701818, 0x302018)).Scale(float32(rng.between(0.7, 1.3)))
	look.Ink = scene.Hex(pick[uint32](rng, 0x30c890, 0x38a048, 0x60a0d8))
	if side == xiangqi.Red {
		look.Ink = scene.Hex(pick[uint32](rng, 0xf0e8e0, 0xe0b868, 0xe87058))
	}
	look.RingInk, look.InlaySize = pick(rng, look.Ink, look.Body, look.Body), 0
}

// rareLook now and then gives a piece unusual colours, or fills its face with heavy strokes.
func rareLook(rng random, look *scene.Look, side xiangqi.Side) {
	colour := func(choices ...uint32) scene.RGB {
		return scene.Hex(pick(rng, choices...)).Scale(float32(rng.between(0.85, 1.1)))
	}
	recolour := func(body, ink scene.RGB) { look.Body, look.Ink, look.RingInk, look.InlaySize = body, ink, ink, 0 }
	switch red := side == xiangqi.Red; rng.IntN(25) {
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
	case 4: // stained timber, on which the strokes hardly show
		recolour(colour(0x40241c, 0x301018, 0x28201c), colour(0xf0e8d8, 0xd8b060, 0x30b078))
		if red {
			recolour(colour(0xb83820, 0xa02818, 0x702018), colour(0x380808, 0xe08040, 0xf0e8e0))
		}
	case 5: // dark paint on dark timber or stone
		recolour(colour(0x5c4030, 0x484848, 0x6a3828, 0x385040), colour(0x141414, 0x102818))
		if red {
			recolour(look.Body, colour(0x801818, 0xa02820))
		}
	case 2, 3: // red that cool light has turned purple, and green that it has turned blue
		recolour(colour(0xe0ecfa, 0xc0d8f0), colour(0x2080c0, 0x204880))
		if red {
			recolour(look.Body, colour(0xb03090, 0x904078))
		}
	}
	if rng.chance(0.15) {
		look.Script.Weight = r2.Add(look.Script.Weight, r2.Vec{X: rng.between(0, 0.016), Y: rng.between(0, 0.012)})
	}
}
