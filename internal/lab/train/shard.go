package main

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/glyph/fontfile"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// shardMagic opens a shard, a stream of gob-encoded examples, and ends in the version of the format.
const shardMagic = "crescent-shard 1"

// An example is one scene as the two networks see it.
type example struct {
	Overhead *image.RGBA
	Faces    []sight.Face // from the corner of Overhead; Score is the share in view, and Red is 0 or 1
	Covered  []float32    // by node, the share hidden; nil if nothing is
	Cards    []card
}

// A card is one patch and the truth about it.
type card struct {
	Patch []uint8
	Class int
	Spin  float64
	Red   bool
}

// render writes a shard.
func (s *stage) render() error {
	faces := []glyph.Face{glyph.Kai(), glyph.Song()}
	if s.fonts != "" {
		var err error
		if faces, err = fontfile.LoadAll(s.fonts); err != nil {
			return err
		}
	}
	d := newDice(s.seed)
	return atomicfile.Write(s.out, func(w io.Writer) error {
		encoder := gob.NewEncoder(w)
		err := encoder.Encode(shardMagic)
		for i := 0; i < s.scenes && err == nil; i++ {
			err = encoder.Encode(observe(d, compose(d, faces, s.rare)))
		}
		return err
	})
}

func readShard(path string, add func(*example)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	decoder := gob.NewDecoder(bufio.NewReader(file))
	var magic string
	if err := decoder.Decode(&magic); err != nil || magic != shardMagic {
		return fmt.Errorf("%s: not a shard of this version", path)
	}
	for {
		e := new(example)
		if err := decoder.Decode(e); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		add(e)
	}
}

// observe photographs a scene and labels the photo.
func observe(d dice, s *scene.Scene) *example {
	defer s.Release()
	photo, camera := cropped(d, s.Photo()), s.Camera.View()
	view := sight.View{Image: photo, Pixel: func(p r2.Vec) r2.Vec { return camera.Pixel(p, 0) }}
	inView := func(p r2.Vec) bool {
		pixel := view.Pixel(p)
		return image.Pt(int(pixel.X), int(pixel.Y)).In(photo.Bounds())
	}

	// The detector's cells are square whatever the board's are, and its lattice is a little off.
	origin := r2.Add(s.Board.Box(1.25).Min, d.scatter(0.1))
	unit := r2.Scale(math.Exp(d.normal(0.04)), r2.Vec{X: 1, Y: s.Board.RankPitch * math.Exp(d.normal(0.04))})
	toPlane := func(p r2.Vec) r2.Vec { return r2.Vec{X: origin.X + p.X*unit.X, Y: origin.Y + p.Y*unit.Y} }
	toCells := func(v r2.Vec) r2.Vec { return r2.Vec{X: v.X / unit.X, Y: v.Y / unit.Y} }
	overhead := sight.View{Image: photo, Pixel: func(p r2.Vec) r2.Vec { return view.Pixel(toPlane(p)) }}
	e := &example{Overhead: overhead.Overhead(r2.Box{Max: r2.Vec{X: 10.5, Y: 11.5}})}
	nodes := e.Overhead.Rect.Size().Div(sight.PixelsPerNode)
	for i := 0; s.Occluders != nil && i < nodes.X*nodes.Y; i++ {
		p := toPlane(sight.Node(i%nodes.X, i/nodes.X))
		e.Covered = append(e.Covered, float32(s.Cover(p)*oneIf(inView(p))))
	}

	var centres []r2.Vec
	for i := range s.Pieces {
		label, red := s.Label(&s.Pieces[i]), s.Pieces[i].Piece.Side() == xiangqi.Red
		centres = append(centres, label.Apparent)
		shown := 0.0
		for _, corner := range r2.NewBox(-0.4, -0.4, 0.4, 0.4).Vertices() {
			shown += oneIf(inView(r2.Add(label.Apparent, r2.Scale(label.Radius, corner)))) / 4
		}
		hidden, size := s.Cover(label.Apparent), math.Sqrt(unit.X*unit.Y)
		e.Faces = append(e.Faces, sight.Face{
			Centre: toCells(r2.Sub(label.Apparent, origin)), Radius: label.Radius / size, Print: label.Print / size,
			Score: min(1, 1.5*shown) * (1 - hidden), Red: oneIf(red),
		})
		if shown >= 0.5 && hidden < 0.2 {
			patch := sight.Cut(view, sight.Face{Centre: label.Apparent, Print: label.Print})
			e.Cards = append(e.Cards, card{patch[:], slices.Index(sight.Characters[:], label.Character), s.Pieces[i].Spin, red})
		}
	}
	decoys := s.Board.EmblemPlaces()
	decoys = decoys[:min(len(decoys), 6)]
	for range 4 {
		decoys = append(decoys, r2.Add(s.Board.At(image.Pt(d.IntN(9), d.IntN(10))), d.scatter(pick(d, 0.02, 0.3))))
	}
	for _, p := range decoys {
		if !slices.ContainsFunc(centres, func(c r2.Vec) bool { return r2.Norm(r2.Sub(c, p)) < 0.45 }) {
			e.Cards = append(e.Cards, card{Patch: sight.Cut(view, sight.Face{Centre: p, Print: d.between(0.2, 0.4)})[:], Class: sight.ClassBlank})
		}
	}
	return e
}

// cropped now and then cuts a strip off each edge, as a careless photographer does.
func cropped(d dice, photo image.Image) image.Image {
	if !d.chance(0.25) {
		return photo
	}
	r := photo.Bounds()
	strip := func() int { return d.IntN(r.Dx() / 9) }
	r = image.Rect(strip(), strip(), r.Max.X-strip(), r.Max.Y-strip())
	return photo.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(r)
}
