package scene

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

// An OverlayKind is a kind of thing that a program draws over a picture.
type OverlayKind uint8

// The kinds. The first four hide what lies under them, and the others leave it to be seen.
const (
	Dialog     OverlayKind = iota // a panel with a title, fields and buttons
	Menu                          // a panel with rows of text
	Band                          // a plain border, which reaches from the nearest edge of the picture
	PlayButton                    // a video player's dark disc
	Watermark                     // translucent lettering
	Markers                       // an app's arrows, brackets and dots
)

// An Overlay is flat, upright in the picture, and untouched by the light and the sensor.
type Overlay struct {
	Kind OverlayKind
	Box  r2.Box  // in pixels
	Text float64 // height of its lettering, in pixels
	Seed uint64  // of its colours and contents
}

// Superimpose adds an overlay of random size and looks, centred on a place on the plane.
// The result is valid until the next is added.
func (s *Scene) Superimpose(kind OverlayKind, plane r2.Vec) *Overlay {
	rng, cell := &s.rng, s.Camera.Focal/s.Camera.Distance
	o := Overlay{Kind: kind, Text: cell * rng.between(0.2, 0.5), Seed: rng.seed()}
	var half r2.Vec
	switch kind {
	case Dialog:
		half = r2.Vec{X: rng.between(1.5, 5), Y: rng.between(1, 3.2)}
	case Menu:
		half = r2.Vec{X: rng.between(0.7, 2.5), Y: rng.between(0.3, 2.2)}
	case PlayButton:
		half = r2.Scale(rng.between(0.6, 1.6), r2.Vec{X: 1, Y: 1})
	case Watermark, Markers:
		half, o.Text = r2.Vec{X: rng.between(1, 4.5), Y: rng.between(0.4, 4.5)}, cell*rng.between(0.4, 1.3)
	}
	centre := s.Camera.View().Pixel(plane, 0)
	o.Box = grow(r2.Box{Min: centre, Max: centre}, r2.Scale(cell, half))
	if kind == Band {
		o.Box = bandTo(centre, s.Camera.Size)
	}
	s.Overlays = append(s.Overlays, o)
	return &s.Overlays[len(s.Overlays)-1]
}

// bandTo returns the strip of a picture between its nearest edge and just beyond a pixel.
func bandTo(pixel r2.Vec, size image.Point) r2.Box {
	w, h := float64(size.X), float64(size.Y)
	strips := []r2.Box{
		r2.NewBox(-1, -1, pixel.X+1, h), r2.NewBox(pixel.X-1, -1, w, h),
		r2.NewBox(-1, -1, w, pixel.Y+1), r2.NewBox(-1, pixel.Y-1, w, h),
	}
	return slices.MinFunc(strips, func(a, b r2.Box) int { return cmp.Compare(a.Size().X*a.Size().Y, b.Size().X*b.Size().Y) })
}

// hides reports whether the overlay hides a pixel.
func (o Overlay) hides(pixel r2.Vec) bool {
	if o.Kind == PlayButton {
		return r2.Norm(r2.Sub(pixel, o.Box.Center())) < o.Box.Size().X/2
	}
	return o.Kind < PlayButton && o.Box.Contains(pixel)
}

// An overlayPainter draws one overlay.
type overlayPainter struct {
	Overlay
	img *image.RGBA
	rng *random
}

func (o Overlay) draw(img *image.RGBA) {
	rng := newRandom(o.Seed)
	p := overlayPainter{o, img, &rng}
	switch o.Kind {
	case Dialog, Menu:
		p.panel()
	case Band:
		p.fill(drawing{o.Box.Vertices()}, pick(&rng, Grey(1), RGB{}, rng.anyColour()), 1)
	case PlayButton:
		p.playButton()
	case Watermark:
		p.watermark()
	case Markers:
		p.markers()
	}
}

func (p overlayPainter) fill(d drawing, c RGB, opacity float32) {
	level := func(v float32) uint8 { return uint8(255*clamp(v) + 0.5) }
	mask := glyph.Outline(d).Mask(p.img.Rect)
	ink := image.NewUniform(color.NRGBA{level(c.R), level(c.G), level(c.B), level(opacity)})
	draw.DrawMask(p.img, mask.Rect, ink, image.Point{}, mask, mask.Rect.Min, draw.Over)
}

// lettering returns a line of random characters that starts at a pixel and is no longer than width.
func (p overlayPainter) lettering(at r2.Vec, width, angle float64) drawing {
	var d drawing
	alphabet, advance := []rune(glyph.Latin), 0.5*p.Text
	if p.rng.chance(0.4) {
		alphabet, advance = []rune(glyph.River+glyph.Numerals), p.Text
	}
	for x := advance / 2; x < width-advance/2; x += advance {
		if p.rng.chance(0.88) {
			d.character(nil, pick(p.rng, alphabet...), r2.Add(at, r2.Scale(x, heading(angle))), p.Text, angle)
		}
	}
	return d
}

func (p overlayPainter) panel() {
	rng, box := p.rng, p.Box
	paper := pick(rng, Grey(1), Grey(rng.amount(0.8, 0.97)), Grey(rng.amount(0.05, 0.3)), rng.anyColour())
	ink, accent := Grey(rng.amount(0, 0.3)), pick(rng, Hex(0x3c88d8), rng.anyColour(), paper.Scale(0.85))
	if paper.luma() < 0.45 {
		ink = Grey(rng.amount(0.75, 1))
	}
	p.fill(drawing{grow(box, r2.Vec{X: p.Text / 5, Y: p.Text / 5}).Vertices()}, RGB{}, float32(rng.maybe(0.6, 0.1, 0.6)))
	p.fill(drawing{box.Vertices()}, paper, pick(rng, 1, 1, 1, rng.amount(0.85, 1)))
	pitch := p.Text * rng.between(1.5, 2.4)
	for y := box.Min.Y; y+pitch <= box.Max.Y; y += pitch {
		row := r2.NewBox(box.Min.X, y, box.Max.X, y+pitch)
		if p.Kind == Menu || y == box.Min.Y {
			p.fill(drawing{row.Vertices()}, accent, float32(rng.maybe(0.35, 0.5, 1)))
			p.fill(p.lettering(r2.Vec{X: row.Min.X + p.Text/2, Y: row.Center().Y}, rng.between(0.3, 0.85)*row.Size().X, 0), ink, 1)
			continue
		}
		for x := row.Min.X + p.Text/2; rng.chance(0.65) && x < row.Max.X-2*p.Text; {
			field := r2.NewBox(x, y+0.12*pitch, min(x+p.Text*rng.between(1.5, 14), row.Max.X-p.Text/2), y+0.88*pitch)
			if rng.chance(0.6) {
				var edge drawing
				edge.frame(field, p.Text/12)
				p.fill(drawing{field.Vertices()}, pick(rng, accent, Grey(1), paper), 1)
				p.fill(edge, ink, rng.amount(0.2, 0.8))
			}
			p.fill(p.lettering(r2.Vec{X: x, Y: row.Center().Y}, rng.between(0.2, 1)*field.Size().X, 0), ink, 1)
			x = field.Max.X + p.Text*rng.between(0.3, 3)
		}
	}
}

func (p overlayPainter) playButton() {
	centre, radius := p.Box.Center(), p.Box.Size().X/2
	p.fill(drawing{disc(centre, radius)}, pick(p.rng, RGB{}, RGB{}, p.rng.anyColour()), p.rng.amount(0.65, 1))
	d := drawing{{r2.Add(centre, r2.Scale(0.45*radius, heading(0))), r2.Add(centre, r2.Scale(0.45*radius, heading(2.1))), r2.Add(centre, r2.Scale(0.45*radius, heading(-2.1)))}}
	if p.rng.chance(0.6) {
		d.ring(centre, radius, 0.07*radius)
	}
	p.fill(d, Grey(1), p.rng.amount(0.7, 1))
}

func (p overlayPainter) watermark() {
	rng := p.rng
	colour, opacity := pick(rng, Grey(1), Grey(1), Grey(rng.amount(0, 0.6)), rng.anyColour()), rng.amount(0.25, 0.95)
	angle, bold := rng.maybe(0.3, -0.8, 0.8), p.Text*rng.maybe(0.75, 0.03, 0.08)
	for y := p.Box.Min.Y; y < p.Box.Max.Y; y += p.Text * rng.between(1.1, 4) {
		d := p.lettering(r2.Vec{X: p.Box.Min.X, Y: y}, p.Box.Size().X, angle)
		shifted := drawing(glyph.Outline(d).Place(r2.Vec{X: bold, Y: bold / 2}, glyph.Em, 0))
		p.fill(shifted, Grey(1-colour.luma()), opacity*float32(rng.maybe(0.3, 0.5, 1)))
		p.fill(append(d, glyph.Outline(d).Place(r2.Vec{X: -bold}, glyph.Em, 0)...), colour, opacity)
	}
}

func (p overlayPainter) markers() {
	rng := p.rng
	for range 3 + rng.intN(8) {
		var d drawing
		at := r2.Vec{X: rng.between(p.Box.Min.X, p.Box.Max.X), Y: rng.between(p.Box.Min.Y, p.Box.Max.Y)}
		width := p.Text * rng.between(0.04, 0.18)
		switch rng.intN(4) {
		case 0:
			angle := rng.within(math.Pi)
			for _, stroke := range [][2]float64{{0, rng.between(1, 5)}, {0.5, 0.5}, {-0.5, 0.5}} {
				d.line(at, r2.Add(at, r2.Scale(stroke[1]*p.Text, heading(angle+stroke[0]))), width)
			}
		case 1:
			d.frame(grow(r2.Box{Min: at, Max: at}, r2.Vec{X: 0.7 * p.Text, Y: 0.7 * p.Text}), width/2)
		case 2:
			d.ring(at, p.Text*rng.between(0.3, 0.7), width)
		default:
			d = drawing{disc(at, p.Text*rng.between(0.1, 0.3))}
		}
		p.fill(d, rng.colour(0xe82020, 0x20b040, 0x2060e0, 0xffffff, 0xf0d020, 0x101010), rng.amount(0.5, 1))
	}
}
