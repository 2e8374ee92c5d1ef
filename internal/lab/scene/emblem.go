package scene

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

// EmblemPlaces returns where the board's emblems are: in the river, within cells, or anywhere.
func (b *Board) EmblemPlaces() []r2.Vec {
	rng, places := newRandom(b.Decoration+3), make([]r2.Vec, b.Emblems)
	for i := range places {
		p := r2.Vec{X: rng.between(-1, float64(b.Cols)), Y: rng.between(-1, float64(b.Rows))}
		places[i] = pick(&rng, p, r2.Vec{X: p.X, Y: b.Middle().Y}, r2.Vec{X: math.Floor(p.X) + 0.5, Y: (math.Floor(p.Y) + 0.5) * b.RankPitch})
	}
	return places
}

// paintEmblems paints the flat things that are most like pieces: large characters, seals, logos and stains.
func (c *cache) paintEmblems(b *Board) {
	rng := newRandom(b.Decoration + 4)
	for _, p := range b.EmblemPlaces() {
		var d drawing
		radius, angle := rng.between(0.2, 0.45), float64(rng.intN(4))*math.Pi/2
		script := Script{Face: b.Face, Seed: rng.seed(), Warp: rng.between(0, 0.05), Weight: r2.Scale(rng.between(0, pick(&rng, 0.02, 0.02, 0.05)), r2.Vec{X: 1, Y: 1})}
		write := func(alphabet string, shift, squeeze r2.Vec) {
			outline := script.outline(pick(&rng, []rune(alphabet)...)).Map(func(v r2.Vec) r2.Vec {
				return r2.Vec{X: shift.X + v.X*squeeze.X, Y: shift.Y + v.Y*squeeze.Y}
			})
			d = append(d, outline.Place(p, radius*glyph.Em, angle)...)
		}
		const others = glyph.River + "四五六九"
		switch rng.intN(7) {
		case 6: // strokes that wind to and fro, as in seal script
			radius *= 1.2
			for range 2 {
				write(others+glyph.Numerals, r2.Vec{X: rng.within(0.45), Y: -0.45}, r2.Vec{X: 0.6, Y: 0.5})
				write(others+glyph.Numerals, r2.Vec{X: rng.within(0.45), Y: 0.45}, r2.Vec{X: 0.6, Y: 0.5})
			}
		case 0, 1:
			write(others, r2.Vec{}, r2.Vec{X: 1, Y: 1})
		case 2: // as dense as seal script
			write(others+glyph.Pieces, r2.Vec{X: -0.4}, r2.Vec{X: 0.5, Y: 1})
			write(others+glyph.Pieces, r2.Vec{X: 0.4}, r2.Vec{X: 0.5, Y: 1})
		case 3:
			write(others+glyph.Latin, r2.Vec{Y: -0.25}, r2.Vec{X: 0.7, Y: 0.6})
			for x := -0.6; x < 0.7; x += 0.3 {
				write(glyph.Latin, r2.Vec{X: x, Y: 0.55}, r2.Vec{X: 0.2, Y: 0.2})
			}
		case 4:
			for range 3 + rng.intN(8) {
				d.line(r2.Add(p, rng.vec(radius)), r2.Add(p, rng.vec(radius)), radius*rng.between(0.05, 0.25))
			}
		default:
			d.line(p, r2.Add(p, rng.vec(radius)), radius*rng.between(0.3, 1.5))
		}
		if rng.chance(0.2) {
			d.ring(p, 1.1*radius, radius*(1.1-rng.between(0.95, 1.03)))
		}
		c.paint(d, pick(&rng, b.Ink, b.Ink, b.SloganInk, rng.anyColour()), rng.amount(0.6, 1))
	}
}

// paintStuds paints a pin, a lamp or a hole at every point.
func (c *cache) paintStuds(b *Board) {
	if b.Studs == 0 {
		return
	}
	rng := newRandom(b.Decoration + 5)
	var shadows, heads, glints drawing
	cast := rng.vec(0.6 * b.Studs)
	for point := range b.points() {
		p := b.At(point)
		shadows, heads = append(shadows, disc(r2.Add(p, cast), 1.2*b.Studs)), append(heads, disc(p, b.Studs))
		glints = append(glints, disc(r2.Sub(p, r2.Scale(0.5, cast)), 0.4*b.Studs))
	}
	c.paint(shadows, RGB{}, rng.amount(0, 0.3))
	c.paint(heads, pick(&rng, b.Ink, rng.anyColour()), 1)
	c.paint(glints, Grey(1), float32(rng.maybe(0.6, 0.2, 0.9)))
}

// ring adds a circular band, given its outer radius.
func (d *drawing) ring(centre r2.Vec, radius, width float64) {
	hole := disc(centre, radius-width)
	slices.Reverse(hole)
	*d = append(*d, disc(centre, radius), hole)
}

func disc(centre r2.Vec, radius float64) glyph.Contour {
	contour := make(glyph.Contour, 32)
	for i := range contour {
		contour[i] = r2.Add(centre, r2.Scale(radius, heading(float64(i)*math.Pi/16)))
	}
	return contour
}
