// Package fontfile reads outlines from font files, for generating the embedded
// faces and for training. Its functions are safe for concurrent use.
package fontfile

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

// LoadAll returns the piece and river characters of every font in a folder, in order of name.
func LoadAll(dir string) ([]glyph.Face, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var faces []glyph.Face
	for _, entry := range entries {
		if !slices.Contains([]string{".ttf", ".otf", ".ttc", ".woff"}, filepath.Ext(entry.Name())) {
			continue
		}
		face, err := Load(filepath.Join(dir, entry.Name()), glyph.Pieces+glyph.River)
		if err != nil {
			return nil, err
		}
		faces = append(faces, face)
	}
	if faces == nil {
		return nil, fmt.Errorf("no fonts in %s", dir)
	}
	return faces, nil
}

// Load returns those of the characters that a TrueType, OpenType or WOFF font has.
// Of a collection it reads the first font.
func Load(path, characters string) (glyph.Face, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	face, err := parse(data, characters)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return face, nil
}

func parse(data []byte, characters string) (face glyph.Face, err error) {
	if bytes.HasPrefix(data, []byte("wOFF")) {
		if data, err = unpackWOFF(data); err != nil {
			return nil, err
		}
	}
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	font, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	face = glyph.Face{}
	for _, r := range characters {
		index, err := font.GlyphIndex(nil, r)
		if err != nil {
			return nil, err
		}
		segments, err := font.LoadGlyph(nil, index, fixed.I(glyph.Em), nil)
		if err != nil {
			return nil, err
		}
		if index == 0 || len(segments) == 0 {
			continue
		}
		outline := flatten(segments)
		centre := outline.Bounds().Center()
		if r < 0x80 {
			centre.Y = -0.35 * glyph.Em // letters and digits share a baseline
		}
		face[r] = clockwise(outline.Map(func(p r2.Vec) r2.Vec { return r2.Sub(p, centre) }))
	}
	return face, nil
}

// flatten turns curves into chords that stray about a thousandth of an em at most.
func flatten(segments sfnt.Segments) glyph.Outline {
	var outline glyph.Outline
	for _, s := range segments {
		var p [3]r2.Vec
		for i, a := range s.Args {
			p[i] = r2.Vec{X: float64(a.X) / 64, Y: float64(a.Y) / 64}
		}
		if s.Op == sfnt.SegmentOpMoveTo {
			outline = append(outline, glyph.Contour{p[0]})
			continue
		}
		contour := &outline[len(outline)-1]
		// The operations are numbered by their degree.
		curve := append([]r2.Vec{(*contour)[len(*contour)-1]}, p[:s.Op]...)
		bend := 0.0
		for i := 2; i < len(curve); i++ {
			bend += r2.Norm(r2.Add(r2.Sub(curve[i], curve[i-1]), r2.Sub(curve[i-2], curve[i-1])))
		}
		steps := max(1, math.Ceil(math.Sqrt(bend/6)))
		for i := 1.0; i <= steps; i++ {
			*contour = append(*contour, bezier(slices.Clone(curve), i/steps))
		}
	}
	for i, contour := range outline {
		if last := len(contour) - 1; last > 0 && contour[last] == contour[0] {
			outline[i] = contour[:last]
		}
	}
	return outline
}

// bezier evaluates a curve by de Casteljau's method, overwriting its control points.
func bezier(p []r2.Vec, t float64) r2.Vec {
	for n := len(p) - 1; n > 0; n-- {
		for i := range n {
			p[i] = r2.Add(p[i], r2.Scale(t, r2.Sub(p[i+1], p[i])))
		}
	}
	return p[0]
}

// clockwise gives outer contours one direction, on which TrueType and PostScript fonts disagree.
func clockwise(outline glyph.Outline) glyph.Outline {
	area := 0.0
	for _, contour := range outline {
		for i, p := range contour {
			area += r2.Cross(p, contour[(i+1)%len(contour)])
		}
	}
	if area < 0 {
		for _, contour := range outline {
			slices.Reverse(contour)
		}
	}
	return outline
}
