package scene

import (
	_ "embed"
	"fmt"
	"math"
	"strings"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

//go:embed strokes.txt
var strokesText string

// A stroke is one movement of the brush, or the place of a part.
type stroke struct {
	name   rune
	points []r2.Vec // in a unit box
}

// spellings holds the ways to write each character and part.
var spellings = sync.OnceValue(func() map[rune][][]stroke {
	all := map[rune][][]stroke{}
	for line := range strings.Lines(strokesText) {
		name, rest, _ := strings.Cut(line, " ")
		if name == "#" {
			continue
		}
		var strokes []stroke
		for text := range strings.SplitSeq(rest, ";") {
			fields := strings.Fields(text)
			s := stroke{name: []rune(fields[0])[0]}
			for _, field := range fields[1:] {
				var p r2.Vec
				if _, err := fmt.Sscanf(field, "%f,%f", &p.X, &p.Y); err != nil {
					panic(fmt.Sprintf("scene: strokes of %s: %v", name, err))
				}
				s.points = append(s.points, r2.Scale(0.01, p))
			}
			strokes = append(strokes, s)
		}
		all[[]rune(name)[0]] = append(all[[]rune(name)[0]], strokes)
	}
	return all
})

// pressures give a stroke's width at its start, a third and two thirds of the way, and its end.
var pressures = map[rune][4]float64{
	'h': {1.1, 0.85, 0.85, 1.15},
	's': {1.15, 1, 0.95, 0.9},
	'p': {1.25, 1.05, 0.8, 0.25},
	'n': {0.7, 0.9, 1.6, 0.5},
	'd': {0.6, 1.1, 1.4, 1.1},
}

// A calligrapher is one way of handling the brush.
type calligrapher struct {
	random
	width    float64 // half that of an upright stroke
	level    float64 // factor on the width of level strokes
	contrast float64 // how much of the pressures shows
	tremor   float64 // how far strokes stray
	running  float64 // chance that the brush trails from one stroke to the next
}

// Brush returns the [glyph.Pieces] as written stroke by stroke in a random hand, anywhere between
// regular, running and clerical script. Pieces are often carved in styles that no free font has.
func Brush(seed uint64) glyph.Face {
	c := calligrapher{random: newRandom(seed)}
	c.width, c.level, c.contrast = c.between(0.026, 0.052), c.between(0.65, 1.2), c.between(0.2, 1.2)
	c.tremor, c.running = c.between(0.004, 0.018), c.maybe(0.45, 0.2, 0.9)
	face := glyph.Face{}
	for _, character := range glyph.Pieces {
		face[character] = c.write(c.spell(character))
	}
	return face
}

// spell returns the strokes of a character, with its parts written out.
func (c *calligrapher) spell(name rune) []stroke {
	var strokes []stroke
	for _, s := range pick(&c.random, spellings()[name]...) {
		if _, plain := pressures[s.name]; plain {
			strokes = append(strokes, stroke{s.name, append([]r2.Vec(nil), s.points...)})
			continue
		}
		corner := r2.Add(s.points[0], c.vec(0.035))
		size := r2.Sub(r2.Add(s.points[1], c.vec(0.035)), corner)
		for _, inner := range c.spell(s.name) {
			for i, p := range inner.points {
				inner.points[i] = r2.Vec{X: corner.X + p.X*size.X, Y: corner.Y + p.Y*size.Y}
			}
			strokes = append(strokes, inner)
		}
	}
	return strokes
}

func (c *calligrapher) write(strokes []stroke) glyph.Outline {
	// A tight middle with long limbs is the mark of many hands.
	pinch, sag := c.between(-0.1, 0.4), c.vec(0.25)
	place := func(p r2.Vec) r2.Vec {
		p = r2.Vec{X: p.X - 0.5 + sag.X*p.X*(1-p.X), Y: p.Y - 0.5 + sag.Y*p.Y*(1-p.Y)}
		return r2.Vec{X: p.X * (1 - pinch + 2*pinch*math.Abs(p.X)), Y: p.Y}
	}
	width := c.width * math.Pow(10/float64(len(strokes)), 0.25)
	var outline glyph.Outline
	var lifted, meant r2.Vec // where the last stroke ended, and where it should have
	for i, s := range strokes {
		first, last := place(s.points[0]), place(s.points[len(s.points)-1])
		middle, drift := r2.Scale(0.5, r2.Add(first, last)), c.vec(c.tremor)
		if len(s.points) == 3 {
			middle = place(s.points[1])
		}
		stray := func(p r2.Vec) r2.Vec { return r2.Add(r2.Add(p, drift), c.vec(1.3*c.tremor)) }
		from, to := stray(first), stray(last)
		switch gap := r2.Norm(r2.Sub(first, meant)); {
		case i > 0 && gap < 0.01:
			from = lifted
		case i > 0 && gap > 0.08 && gap < 0.45 && c.chance(c.running):
			trail := width * c.between(0.25, 0.7)
			outline = append(outline, sweep(lifted, stray(r2.Scale(0.5, r2.Add(lifted, from))), from, [4]float64{trail, trail / 2, trail / 2, trail}))
		}
		widths, weight := pressures[s.name], width*c.between(0.8, 1.2)
		if s.name == 'h' {
			weight *= c.level
		}
		for j, pressure := range widths {
			widths[j] = weight * max(0.15, 1+c.contrast*(pressure-1)+c.within(0.15))
		}
		outline = append(outline, sweep(from, stray(middle), to, widths))
		lifted, meant = to, last
	}
	return outline.Map(func(p r2.Vec) r2.Vec { return r2.Scale(0.85*glyph.Em, p) })
}

// sweep returns the mark of a brush that passes along the parabola through three points.
func sweep(from, via, to r2.Vec, widths [4]float64) glyph.Contour {
	const steps = 6
	control := r2.Sub(r2.Scale(2, via), r2.Scale(0.5, r2.Add(from, to)))
	contour := make(glyph.Contour, 2*steps+4)
	for i := range steps + 1 {
		t := float64(i) / steps
		a, b := r2.Add(from, r2.Scale(t, r2.Sub(control, from))), r2.Add(control, r2.Scale(t, r2.Sub(to, control)))
		p, along := r2.Add(a, r2.Scale(t, r2.Sub(b, a))), r2.Scale((widths[i/2]+widths[(i+1)/2])/2, r2.Unit(r2.Sub(b, a)))
		across := r2.Vec{X: along.Y, Y: -along.X}
		contour[i], contour[2*steps+2-i] = r2.Add(p, across), r2.Sub(p, across)
		switch i {
		case 0:
			contour[2*steps+3] = r2.Sub(p, along)
		case steps:
			contour[steps+1] = r2.Add(p, along)
		}
	}
	return contour
}
