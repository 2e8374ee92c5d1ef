package scene

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/xiangqi"
)

// randomSet returns pieces that fit points so far apart.
func randomSet(rng *random, o *Options, pitch float64) Set {
	s := Set{
		Radius: pitch * rng.between(0.38, 0.46),
		Bevel:  rng.amount(0.06, 0.2), Dome: float32(rng.maybe(0.5, 0, 1)), Engraving: float32(rng.maybe(0.7, 0.2, 1)),
	}
	s.Height = s.Radius * rng.between(0.5, 0.9)
	look := Look{Print: rng.between(0.68, 0.8), Script: randomScript(rng, o)}
	if rng.chance(0.8) {
		look.Ring, look.RingWidth = rng.amount(0.76, 0.87), rng.amount(0.035, 0.09)
		look.Print = float64(look.Ring-look.RingWidth/2) * rng.between(0.84, 1)
	}
	if rng.chance(0.5) {
		look.Body, s.Grain, s.Gloss = rng.colour(0xedcf9f, 0xe2b87e, 0xf0dcb8, 0xe0ad78), rng.amount(0.02, 0.1), rng.amount(0, 0.3)
	} else {
		look.Body, s.Gloss = rng.colour(0xf7f3e8, 0xf1e6c8, 0xf4f4f4), rng.amount(0.2, 0.8)
	}
	s.Looks = [2]Look{look, look}
	red, black := &s.Looks[xiangqi.Red], &s.Looks[xiangqi.Black]
	red.Ink, black.Ink = rng.colour(0xc41e1e, 0xb01824, 0xd8321e), rng.colour(0x181818, 0x181818, 0x1a2030, 0x14502e)
	red.Characters, black.Characters = randomCharacters(rng, *look.Script.Face, o.Wild)
	if o.Wild {
		s.vary(rng, pitch)
	} else {
		red.RingInk, black.RingInk = red.Ink, black.Ink
	}
	return s
}

// vary turns an ordinary set into any kind of set.
func (s *Set) vary(rng *random, pitch float64) {
	red, black := &s.Looks[xiangqi.Red], &s.Looks[xiangqi.Black]
	s.Radius = pitch * rng.between(pick(rng, 0.3, 0.4), 0.485)
	s.Height, s.Bevel = s.Radius*rng.between(0.2, 1.2), rng.amount(0.03, 0.3)
	red.Ink = rng.colour(0xc41e1e, 0xb01824, 0xe0401e, 0x7c1618, 0xd8385a, 0xa8321e)
	black.Ink = rng.colour(0x181818, 0x181818, 0x181818, 0x30302c, 0x14502e, 0x1c7a48, 0x106a70, 0x183878, 0x14243c, 0x2468a8)
	light := rng.colour(0xf6f4ee, 0xf6f4ee, 0xe8cf8a)

	switch rng.intN(16) {
	case 0: // glass
		s.Clear, s.Grain, s.Gloss = rng.amount(0.4, 0.9), 0, rng.amount(0.5, 1)
		red.Body, black.Body = Grey(0.92), Grey(0.92)
	case 1: // jade or stone
		s.Grain, s.Mottle, s.Gloss, s.Clear = 0, rng.amount(0.04, 0.15), rng.amount(0.5, 1), rng.amount(0, 0.2)
		red.Body = rng.colour(0xdfe8cf, 0xb4d4a8, 0xecd9a8, 0xe8d0c8)
		black.Body = pick(rng, red.Body, rng.colour(0x9cc8a0, 0xc8d8d0))
	case 2: // light characters on coloured pieces
		red.Body, black.Body, red.Ink, black.Ink = red.Ink, black.Ink, light, light
	case 3: // the same, on an inlay
		red.InlaySize = min(0.95, max(red.Ring, float32(red.Print))+rng.amount(0.02, 0.1))
		black.InlaySize = red.InlaySize
		red.Inlay, black.Inlay, red.Ink, black.Ink = red.Ink, black.Ink, light, light
	case 4: // darker timber
		red.Body = rng.colour(0xc08850, 0xb88a60, 0xd09040)
		black.Body, s.Grain = red.Body, rng.amount(0.05, 0.18)
	case 5: // a body for each side
		if black.Body = rng.colour(0xc8b898, 0xb8c8d8, 0xc89860); rng.chance(0.4) {
			black.Body, black.Ink = rng.colour(0x2c2220, 0x48281c), light
		}
	}

	shrink, shift := 1-rng.maybe(0.3, 0, 0.22), rng.vec(rng.maybe(0.3, 0, 0.07))
	plainRing, beads, faded := rng.chance(0.2), float32(int(rng.maybe(0.12, 16, 36))), float32(rng.maybe(0.35, 0.1, 0.55))
	for _, look := range []*Look{red, black} {
		look.Print *= shrink
		look.Shift, look.Beads, look.Faded, look.RingInk = shift, beads, faded*rng.amount(0.6, 1), look.Ink
		if plainRing {
			look.RingInk = look.Body.darken(0.25)
		}
		if beads > 0 {
			look.RingWidth *= 1.6
		}
	}
	if rng.chance(0.08) {
		s.Engraving = -s.Engraving
	}
}

func randomScript(rng *random, o *Options) Script {
	s := Script{Face: &o.Faces[rng.intN(len(o.Faces))], Seed: rng.seed(), Round: rng.between(0, 0.5)}
	weight := rng.between(0.002, 0.014)
	s.Weight = r2.Vec{X: weight, Y: weight}
	if !o.Wild {
		return s
	}
	weight = rng.between(-0.004, 0.022)
	s.Weight = r2.Add(r2.Vec{X: weight, Y: weight}, rng.vec(0.006))
	s.Swell, s.Warp = rng.maybe(0.7, 0, 0.014), rng.maybe(0.85, 0.005, 0.035)
	s.Squat, s.Slant, s.Round = rng.within(0.12), rng.maybe(0.5, -0.1, 0.12), rng.between(0, 1)
	if rng.chance(0.3) { // in the manner of clerical script: wide, level and heavy in the level strokes
		s.Squat, s.Slant = rng.between(0.1, 0.4), rng.between(-0.12, 0)
		s.Weight.Y += 0.006
	}
	return s
}

// randomCharacters chooses among the forms that sets use, preferring those that the face has.
func randomCharacters(rng *random, face glyph.Face, wild bool) (red, black [7]rune) {
	// Each entry is Red's form and Black's.
	forms := [7][]string{
		{"帥將"}, {"仕士", "仕士", "士士"}, {"相象"}, {"馬馬", "馬馬", "傌馬"}, {"車車", "車車", "俥車"}, {"炮砲", "炮炮", "炮包"}, {"兵卒"},
	}
	if wild {
		forms[0] = append(forms[0], "帥將", "帅将", "帥将", "帅將")
		forms[2] = append(forms[2], "相象", "相象", "相象", "象象", "象相")
		forms[3] = append(forms[3], "马马", "馬马")
		forms[4] = append(forms[4], "车车", "車车")
		forms[5] = append(forms[5], "砲砲", "砲炮")
		forms[6] = append(forms[6], "兵卒", "兵卒", "卒兵")
	}
	for kind, choices := range forms {
		for range 4 {
			pair := []rune(pick(rng, choices...))
			red[kind], black[kind] = pair[0], pair[1]
			if face[pair[0]] != nil && face[pair[1]] != nil {
				break
			}
		}
	}
	return red, black
}
