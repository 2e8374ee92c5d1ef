package main

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// photograph returns two examples of a scene: one clear, and one with things in the way.
// The second costs little, as only what changed is rendered again.
func photograph(rng random, s *scene.Scene) []*example {
	defer s.Release()
	plain := newLabeller(rng, s).example()
	obstruct(rng, s)
	return []*example{plain, newLabeller(rng, s).example()}
}

// A labeller turns one photo of a scene into an example.
type labeller struct {
	rng   random
	scene *scene.Scene
	view  sight.View
	// The detector's cells are square whatever the board's are, and its lattice is a little off.
	origin, unit r2.Vec
}

func newLabeller(rng random, s *scene.Scene) *labeller {
	camera := s.Camera.View()
	return &labeller{
		rng: rng, scene: s,
		view:   sight.View{Image: cropped(rng, s.Photo()), Pixel: func(p r2.Vec) r2.Vec { return camera.Pixel(p, 0) }},
		origin: r2.Add(s.Board.Box(1.25).Min, rng.scatter(0.1)),
		unit:   r2.Scale(math.Exp(rng.normal(0.04)), r2.Vec{X: 1, Y: s.Board.RankPitch * math.Exp(rng.normal(0.04))}),
	}
}

// toPlane converts from the detector's cells to the scene's plane.
func (l *labeller) toPlane(p r2.Vec) r2.Vec {
	return r2.Vec{X: l.origin.X + p.X*l.unit.X, Y: l.origin.Y + p.Y*l.unit.Y}
}

func (l *labeller) inView(plane r2.Vec) bool {
	pixel := l.view.Pixel(plane)
	return image.Pt(int(pixel.X), int(pixel.Y)).In(l.view.Image.Bounds())
}

// shown returns the share of a disc that is in the picture and not hidden.
func (l *labeller) shown(centre r2.Vec, radius float64, hidden func(r2.Vec) bool) (share float64) {
	const samples, goldenAngle = 16, 2.39996323
	for i := 0.0; i < samples; i++ {
		p := r2.Add(centre, r2.Rotate(r2.Vec{X: radius * math.Sqrt((i+0.5)/samples)}, i*goldenAngle, r2.Vec{}))
		share += oneIf(l.inView(p) && !hidden(p)) / samples
	}
	return share
}

func (l *labeller) example() *example {
	s, hidden := l.scene, l.scene.Hidden()
	overhead := sight.View{Image: l.view.Image, Pixel: func(p r2.Vec) r2.Vec { return l.view.Pixel(l.toPlane(p)) }}
	e := &example{Overhead: overhead.Overhead(r2.Box{Max: r2.Vec{X: 10.5, Y: 11.5}}), Colourless: s.Sensor.Saturation == -1}
	e.Covered = l.covered(e.Overhead.Rect.Size().Div(sight.PixelsPerNode), hidden)

	// Under this many pixels in a piece's radius no character can be read.
	const legible = 4.5
	obstructed := len(s.Occluders)+len(s.Overlays) > 0
	var centres []r2.Vec
	for i := range s.Pieces {
		p := &s.Pieces[i]
		label, red, size := s.Label(p), p.Piece.Side() == xiangqi.Red, math.Sqrt(l.unit.X*l.unit.Y)
		centres = append(centres, label.Apparent)
		e.Faces = append(e.Faces, sight.Face{
			Centre: r2.Vec{X: (label.Apparent.X - l.origin.X) / l.unit.X, Y: (label.Apparent.Y - l.origin.Y) / l.unit.Y},
			Radius: label.Radius / size, Print: label.Print / size,
			Score: min(1, 1.2*l.shown(label.Apparent, label.Radius, hidden)), Red: oneIf(red),
		})
		// The clear photo has given every piece already, so the other gives only those that differ.
		touched := l.shown(label.Apparent, 1.2*label.Radius, hidden) < 1 ||
			slices.ContainsFunc(s.Overlays, func(o scene.Overlay) bool { return o.Box.Contains(label.Top) })
		if label.PixelRadius > legible && l.shown(label.Apparent, label.Print, hidden) > 0.45 && (touched || !obstructed) {
			class := slices.Index(sight.Characters[:], label.Character)
			if class < 0 {
				class = sight.ClassBlank
			}
			patch := sight.Cut(l.view, sight.Face{Centre: label.Apparent, Print: label.Print})
			e.Patches = append(e.Patches, labelledPatch{patch[:], class, p.Spin, red, e.Colourless})
		}
	}
	for _, p := range l.decoys(obstructed) {
		if l.inView(p) && !slices.ContainsFunc(centres, func(c r2.Vec) bool { return r2.Norm(r2.Sub(c, p)) < 0.45 }) {
			patch := sight.Cut(l.view, sight.Face{Centre: p, Print: l.rng.between(0.2, 0.45)})
			e.Patches = append(e.Patches, labelledPatch{Patch: patch[:], Class: sight.ClassBlank})
		}
	}
	return e
}

// covered labels each node by the share of it and its eight neighbours that is hidden.
func (l *labeller) covered(nodes image.Point, hidden func(r2.Vec) bool) []float32 {
	covered, board := make([]float32, nodes.X*nodes.Y), l.scene.Board.Box(0.45)
	for y := 1; y < nodes.Y-1; y++ {
		for x := 1; x < nodes.X-1; x++ {
			if hidden(l.toPlane(sight.Node(x, y))) {
				for i := range 9 {
					covered[(y+i/3-1)*nodes.X+x+i%3-1] += 1.0 / 9
				}
			}
		}
	}
	for i := range covered {
		if p := l.toPlane(sight.Node(i%nodes.X, i/nodes.X)); !board.Contains(p) {
			covered[i] = unlabelled
		} else if !l.inView(p) {
			covered[i] = 0
		}
	}
	return covered
}

// decoys returns places that may be taken for pieces: print on the board, bare points, fingers and lettering.
func (l *labeller) decoys(obstructed bool) []r2.Vec {
	s, rng := l.scene, l.rng
	var places []r2.Vec
	if obstructed {
		for _, o := range s.Occluders {
			places = append(places, r2.Add(o.Tip, rng.scatter(0.5)))
		}
		camera := s.Camera.View()
		for _, o := range s.Overlays {
			places = append(places, camera.Plane(r2.Add(o.Box.Center(), rng.scatter(o.Text))))
		}
		return places
	}
	places = s.Board.EmblemPlaces()
	places = places[:min(len(places), 7)]
	for range 3 {
		places = append(places, r2.Add(s.Board.At(image.Pt(rng.IntN(9), rng.IntN(10))), rng.scatter(pick(rng, 0.02, 0.3))))
	}
	return places
}

// cropped now and then cuts a strip off each edge, as a careless photographer does.
func cropped(rng random, photo image.Image) image.Image {
	if !rng.chance(0.3) {
		return photo
	}
	r := photo.Bounds()
	strip := func() int { return rng.IntN(r.Dx() / 5) }
	r = image.Rect(strip(), strip(), r.Max.X-strip(), r.Max.Y-strip())
	return photo.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(r)
}
