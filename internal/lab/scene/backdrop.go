package scene

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

// A Table is what lies around the board.
type Table struct {
	Surface Surface
	Tiles   float64 // pitch of the joints between tiles; 0 for none
	Clutter int     // how many papers, clocks, cups and cables lie about
	Seed    uint64  // what and where they are
}

// A finish is a surface prepared for shading.
type finish struct {
	Surface
	axis, origin xy
	texture      *texture
}

func (s Surface) finish() finish {
	return finish{s, vec32(heading(s.Angle)), vec32(s.Origin), sharedTexture()}
}

func (f *finish) at(p xy) RGB {
	p = p.along(f.axis).add(f.origin)
	var t float32
	if f.Grain > 0 {
		t = f.Grain * f.texture.timber(p)
	}
	if f.Mottle > 0 {
		t += f.Mottle * f.texture.at(1.7*p.x, 1.7*p.y)
	}
	return f.Colour.darken(t)
}

// paintBackdrop paints the table and the empty board, unlit.
func (c *cache) paintBackdrop(s *Scene) {
	b := &s.Board
	middle, half := vec32(b.Middle()), vec32(r2.Add(r2.Scale(0.5, b.ruled().Size()), b.Margin))
	outside := func(p xy) float32 { // the distance beyond the board's edge
		x, y := abs(p.x-middle.x)-half.x, abs(p.y-middle.y)-half.y
		if x > y {
			return x
		}
		return y
	}
	dx, _ := c.view.steps(b.Middle())
	perPixel := float32(1 / r2.Norm(dx))

	table, tiles := s.Table.Surface.finish(), float32(s.Table.Tiles)
	for i, p := range c.plane {
		if b.Pattern != NoBoard && outside(p)*perPixel < -1 {
			continue
		}
		c.backdrop[i] = table.at(p)
		if tiles > 0 {
			q := p.along(table.axis).add(table.origin).scale(1 / tiles)
			joint := min(abs(q.x-float32(math.Round(float64(q.x)))), abs(q.y-float32(math.Round(float64(q.y))))) * tiles
			c.backdrop[i] = c.backdrop[i].Scale(0.55 + 0.45*clamp((joint-0.03)*perPixel+0.5))
		}
	}
	c.paintClutter(s)
	if b.Pattern == NoBoard {
		return
	}

	const shadowWidth = 0.2
	top, rim := b.Surface.finish(), float32(b.Rim)
	for i, p := range c.plane {
		d := outside(p)
		if d > shadowWidth {
			continue
		}
		colour := top.at(p)
		if rim > 0 {
			colour = colour.Mix(b.RimColour, clamp((d+rim)*perPixel+0.5))
		}
		if d*perPixel > -0.5 {
			colour = colour.Mix(c.backdrop[i].Scale(0.7+0.3*smooth(d/shadowWidth)), clamp(d*perPixel+0.5))
		}
		c.backdrop[i] = colour
	}
	if b.RiverPaint > 0 {
		var band drawing
		band.line(r2.Vec{X: b.River / 2, Y: b.Middle().Y}, r2.Vec{X: float64(b.Cols-1) - b.River/2, Y: b.Middle().Y}, b.River)
		c.paint(band, b.SloganInk, b.RiverPaint)
	}
	c.paint(b.lines(), b.Ink, 1)
	c.paint(b.slogans(), b.SloganInk, 1)
	c.paintEmblems(b)
	c.paintStuds(b)
	c.paint(b.wear(), b.Surface.Colour.Scale(0.3), 0.55)
	if b.Worn+b.Stains+b.Wrinkles > 0 {
		for i, p := range c.plane {
			if outside(p) < 0 {
				c.backdrop[i] = b.aged(c.backdrop[i], top.origin.add(p.along(top.axis)))
			}
		}
	}
}

// aged returns a colour of the board as use has left it, at a place in the frame of its surface.
func (b *Board) aged(colour RGB, p xy) RGB {
	noise := sharedTexture()
	broad, fine := noise.at(0.45*p.x, 0.6*p.y), noise.at(2.3*p.y, 1.4*p.x)+0.7*noise.at(5*p.x, 9*p.y)
	colour = colour.Mix(b.Surface.Colour, b.Worn*clamp(0.6+0.6*broad+0.3*fine))
	colour = colour.darken(b.Stains * (noise.at(0.8*p.y, 0.6*p.x) + 0.5*fine))
	if b.Wrinkles > 0 {
		ridge := noise.at(0.7*(p.x+p.y)+0.4*broad, 1.6*(p.x-p.y)+0.1*fine)
		colour = colour.Scale(1-0.3*b.Wrinkles*clamp(1-5*abs(ridge-0.2))).Mix(Grey(1.1), b.Wrinkles*clamp(1-14*abs(ridge))*clamp(0.5+fine))
	}
	return colour
}

func (c *cache) paintClutter(s *Scene) {
	rng := newRandom(s.Table.Seed)
	for range s.Table.Clutter {
		var d drawing
		p := r2.Add(s.Board.Middle(), r2.Scale(r2.Norm(s.Board.ruled().Size())*rng.between(0.45, 0.75), rng.direction()))
		along, size := rng.direction(), rng.between(0.6, 2.5)
		switch rng.intN(3) {
		case 0: // a paper, a phone or a clock, with writing on it
			d.line(p, r2.Add(p, r2.Scale(size, along)), size)
			c.paint(d, rng.anyColour(), 1)
			d = nil
			for i := range 5 {
				d.character(nil, pick(&rng, []rune(glyph.Latin)...), r2.Add(p, r2.Scale(float64(i)*size/4, along)), size/2.5, math.Atan2(along.Y, along.X))
			}
		case 1: // a cup or a lid
			d = drawing{disc(p, size/2)}
		default: // a cable
			bend := rng.within(0.25)
			for range 20 {
				along = r2.Rotate(along, bend+rng.within(0.15), r2.Vec{})
				next := r2.Add(p, r2.Scale(0.3, along))
				d.line(p, next, size/15)
				p = next
			}
		}
		c.paint(d, rng.anyColour(), 1)
	}
}

// paint lays a drawing on the backdrop.
func (c *cache) paint(d drawing, colour RGB, opacity float32) {
	mask := glyph.Outline(d).Map(func(p r2.Vec) r2.Vec { return c.view.Pixel(p, 0) }).Mask(c.bounds)
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		row := c.backdrop[c.index(mask.Rect.Min.X, y):]
		for x, a := range mask.Pix[mask.PixOffset(mask.Rect.Min.X, y):][:mask.Rect.Dx()] {
			if a != 0 {
				row[x] = row[x].Mix(colour, float32(a)*opacity/255)
			}
		}
	}
}
