package scene

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// A Set is the shape and material of the pieces, which are solid cylinders.
type Set struct {
	Radius, Height float64
	Bevel          float32 // share of the radius that is rounded off
	Dome           float32 // how much the top bulges, from 0 to 1
	Gloss          float32 // strength of highlights, from 0 to 1
	Engraving      float32 // depth of the strokes, from -1 (raised) to 1
	Sparkle        float32 // strength of the reflections in glossy paint within the strokes
	Grain          float32 // strength of the wood grain
	Mottle         float32 // strength of clouds, as in jade
	Clear          float32 // from 0 (opaque) to 1, as in glass
	Looks          [2]Look // by side
}

// A Look is the colours and print of one side's pieces. Lengths are shares of the piece's radius.
type Look struct {
	Body       RGB
	Inlay      RGB // the colour of the top within InlaySize
	InlaySize  float32
	Ink        RGB
	Faded      float32 // how much of the ink has worn off, in patches
	Ring       float32 // its radius; 0 for none
	RingWidth  float32
	OuterRing  float32 // how far outside the ring a second one runs; 0 for none
	RingInk    RGB
	Beads      float32 // if not 0, the ring is an ornament that repeats so many times
	Print      float64 // radius of the circle around the character
	Shift      r2.Vec  // of the character from the centre
	Script     Script
	Characters [7]rune // from general to soldier; 0 leaves a piece blank
}

func (s *Scene) look(p *Piece) *Look {
	if p.Look != nil {
		return p.Look
	}
	return &s.Set.Looks[p.Piece.Side()]
}

// pieceBounds returns the pixels that a piece may touch.
func (c *cache) pieceBounds(s *Scene, p *Piece) image.Rectangle {
	centre, top := s.centre(p), p.Lift+s.Set.Height
	return c.view.around(c.view.apparent(centre, p.Lift), c.view.apparent(centre, top), s.Set.Radius/c.view.shrink(top))
}

// pieceShadow returns the segment on the plane that a piece's shadow surrounds, and the width of its soft edge.
func pieceShadow(s *Scene, p *Piece) (from, to r2.Vec, soft float64) {
	centre, top := s.centre(p), p.Lift+s.Set.Height
	return r2.Add(centre, r2.Scale(p.Lift, s.Light.Cast)), r2.Add(centre, r2.Scale(top, s.Light.Cast)), 0.04 + top*s.Light.Softness
}

func (c *cache) pieceShadowBounds(s *Scene, p *Piece) image.Rectangle {
	from, to, soft := pieceShadow(s, p)
	return c.view.around(from, to, s.Set.Radius+soft)
}

func (c *cache) drawPieceShadow(s *Scene, p *Piece, clip image.Rectangle) {
	r := c.pieceShadowBounds(s, p).Intersect(clip)
	from, to, soft := pieceShadow(s, p)
	start, length := vec32(from), vec32(r2.Sub(to, from))
	reach, sharp := float32(s.Set.Radius+soft), float32(0.5/soft)
	strength := s.Light.Shadow * (1 - 0.8*s.Set.Clear)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		i := c.index(r.Min.X, y)
		row := c.work[i:][:r.Dx()]
		for x, at := range c.plane[i:][:r.Dx()] {
			if o := at.sub(start).offSegment(length); o.dot(o) < reach*reach {
				row[x] = row[x].Scale(1 - strength*smooth((reach-o.norm())*sharp))
			}
		}
	}
}

// A pieceShader colours one piece. Its positions are from the piece's axis, in radii.
type pieceShader struct {
	*Set
	*Look
	stamp        *stamp
	texture      *texture
	axis, grain  xy
	lamp         xy      // unit vector towards the light
	shift, ridge xy      // of the character, and from an edge of a stroke to its shadow, in the character's own frame
	perPrint     float32 // character radii in a piece's radius
}

func (c *cache) shader(s *Scene, p *Piece, pixelRadius float64) pieceShader {
	look := s.look(p)
	// Texels a little finer than pixels make bilinear sampling a fair filter.
	key := stampKey{look.Script, look.Characters[p.Piece.Kind()-xiangqi.General], 4 * int(math.Ceil(min(1.2*pixelRadius*look.Print, 400)/4))}
	if c.stamps[key] == nil {
		c.stamps[key] = newStamp(key)
	}
	axis, lamp := vec32(heading(p.Spin)), vec32(heading(math.Atan2(-s.Light.Cast.Y, -s.Light.Cast.X)))
	return pieceShader{
		Set: &s.Set, Look: look, stamp: c.stamps[key], texture: sharedTexture(),
		axis: axis, grain: vec32(p.Grain), lamp: lamp,
		shift: vec32(look.Shift), ridge: lamp.along(axis).scale(0.06), perPrint: float32(1 / look.Print),
	}
}

func (c *cache) drawPiece(s *Scene, p *Piece, clip image.Rectangle) {
	r := c.pieceBounds(s, p).Intersect(clip)
	if r.Empty() {
		return
	}
	label := s.Label(p)
	shader := c.shader(s, p, label.PixelRadius)
	// A pixel's ray passes the levels of the base and the top at places that are linear in its place on the plane.
	baseAt, perBase := vec32(c.view.apparent(label.Centre, p.Lift)), float32(c.view.shrink(p.Lift)/s.Set.Radius)
	topAt, perTop := vec32(label.Apparent), float32(1/label.Radius)
	sharp := float32(label.PixelRadius)
	reach := (1 + 0.5/sharp) * (1 + 0.5/sharp)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		i := c.index(r.Min.X, y)
		row := c.work[i:][:r.Dx()]
		for x, at := range c.plane[i:][:r.Dx()] {
			top := at.sub(topAt).scale(perTop)
			drop := at.sub(baseAt).scale(perBase).sub(top)
			nearest := top.scale(-1).offSegment(drop)
			if nearest.dot(nearest) >= reach {
				continue
			}
			radius := top.norm()
			onTop := clamp((1-radius)*sharp + 0.5)
			var colour RGB
			var down float32 // how far down the side the ray strikes
			if onTop < 1 {
				b, a := top.dot(drop), drop.dot(drop)+1e-9
				down = clamp((-b - sqrt(max(0, b*b-a*(radius*radius-1)))) / a)
				colour = shader.side(top.add(drop.scale(down)), down, row[x])
			}
			if onTop > 0 {
				colour = colour.Mix(shader.top(top, radius, sharp, row[x]), onTop)
			}
			cover := clamp((1-nearest.norm())*sharp + 0.5)
			row[x] = row[x].Mix(colour, cover)
			if c.heights != nil && cover >= 0.5 {
				c.heights[i+x] = float32(p.Lift) + float32(s.Set.Height)*(1-down)
			}
		}
	}
}

// material returns the bare body's colour at a place in the piece's own frame.
func (s *pieceShader) material(p xy) RGB {
	t := 0.1 * (s.Grain + s.Mottle) * s.grain.x / textureSize // no two pieces have quite the same tone
	if s.Grain > 0 {
		t += s.Grain * s.texture.timber(p.scale(0.6).add(s.grain))
	}
	if s.Mottle > 0 {
		t += s.Mottle * s.texture.at(1.6*p.x+s.grain.x, 1.6*p.y+s.grain.y)
	}
	return s.Body.darken(t)
}

func (s *pieceShader) side(normal xy, down float32, behind RGB) RGB {
	shade := (0.78 + 0.17*normal.dot(s.lamp)) * (1 - 0.28*down*down)
	return s.material(normal.along(s.axis).scale(1+down)).Mix(behind, 0.75*s.Clear).Scale(shade + (0.9-shade)*s.Clear)
}

// top returns the colour at p, which lies radius from the axis; sharp is pixels per radius.
func (s *pieceShader) top(p xy, radius, sharp float32, behind RGB) RGB {
	own := p.along(s.axis)
	colour := s.material(own)
	if s.Clear > 0 {
		colour = colour.Mix(behind, s.Clear)
	}
	if s.InlaySize > 0 {
		colour = colour.Mix(s.Inlay, clamp((s.InlaySize-radius)*sharp+0.5))
	}
	facing := p.dot(s.lamp)
	shade := 1 + s.Dome*(0.12*facing-0.08*radius*radius)

	var ring, relief float32
	if s.Ring > 0 && abs(radius-s.Ring) < s.RingWidth+0.05+1/sharp {
		ring = s.band(radius, sharp)
		relief = s.band(radius+0.04*facing, sharp) - ring
		if s.Beads > 0 {
			ring *= smooth(0.5 + float32(math.Sin(float64(s.Beads)*math.Atan2(float64(own.y), float64(own.x)))))
		}
	}
	if s.OuterRing > 0 {
		ring = max(ring, s.band(radius-s.OuterRing, sharp))
	}
	at := own.sub(s.shift).scale(s.perPrint)
	ink := s.stamp.at(at)
	if s.Engraving != 0 {
		relief += s.stamp.at(at.add(s.ridge)) - ink
	}
	if ring+ink > 0 {
		left := 1 - s.Faded*(0.7+0.6*s.texture.at(3*own.x+s.grain.y, 3*own.y+s.grain.x))
		colour = colour.Mix(s.RingInk, ring*clamp(left)).Mix(s.Ink, ink*clamp(left))
	}
	shade += 0.16 * s.Engraving * relief

	// Highlights lie along the bevel, on the slopes of strokes and on the dome.
	glint := 0.25 * s.Gloss * clamp(relief*s.Engraving)
	if s.Sparkle > 0 && ring+ink > 0 {
		glint += s.Sparkle * clamp(ring+ink) * clamp(2*relief+1.5*s.texture.at(7*own.x+s.grain.x, 7*own.y+s.grain.y)-0.3)
	}
	if edge := clamp((radius - 1 + s.Bevel) / (s.Bevel + 1e-6)); edge > 0 {
		shade += edge * (0.15*facing - 0.2*edge)
		f := clamp(facing / radius)
		glint += s.Gloss * 2 * edge * (1 - edge) * f * f * f * f * f * f
	}
	if spot := p.sub(s.lamp.scale(0.45)); spot.dot(spot) < 0.2 {
		glint += 0.45 * s.Gloss * s.Dome * smooth(1-5*spot.dot(spot))
	}
	return colour.Scale(shade).Mix(Grey(1.1), glint)
}

// band returns the share of a pixel that the ring covers.
func (s *pieceShader) band(radius, sharp float32) float32 {
	d, half := (radius-s.Ring)*sharp+0.5, s.RingWidth*sharp/2
	return clamp(d+half) - clamp(d-half)
}
