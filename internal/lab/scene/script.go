package scene

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/glyph"
)

// A Script is a way of writing characters: a face and how it is distorted. Lengths are in ems.
type Script struct {
	Face    *glyph.Face // nil is the embedded Kai, which also stands in for missing characters
	Weight  r2.Vec      // added to each side of upright (X) and of level (Y) strokes
	Swell   float64     // how much the weight varies along the strokes
	Squat   float64     // logarithm of the factor on the ratio of width to height
	Slant   float64     // how much level strokes rise to the right
	Round   float64     // from 0 to 1, how far the character's square is pressed into a circle
	Warp    float64     // size of the elastic distortion
	Caption bool        // a word in small Latin letters stands under the character
	Seed    uint64      // of the swell and the warp
}

// outline returns a character scaled to touch the unit circle.
func (s Script) outline(r rune) glyph.Outline {
	rng := newRandom(s.Seed + uint64(r))
	noise, origin := sharedTexture(), vec32(rng.vec(textureSize))
	wave := func(p r2.Vec, frequency, layer float32) float64 {
		return float64(noise.at(origin.x+frequency*float32(p.X), origin.y+frequency*float32(p.Y)+layer))
	}

	source := outlineOf(s.Face, r)
	size := source.Bounds().Size()
	source = source.Map(func(p r2.Vec) r2.Vec { return r2.Scale(1/max(size.X, size.Y), p) })
	outline, stretch := make(glyph.Outline, len(source)), math.Exp(s.Squat)
	for i, contour := range source {
		contour = subdivide(contour, 0.06)
		outline[i] = make(glyph.Contour, len(contour))
		for j, p := range contour {
			n := outward(contour[(j+len(contour)-1)%len(contour)], p, contour[(j+1)%len(contour)])
			swell := s.Swell * wave(p, 3.5, 0)
			p = r2.Vec{
				X: p.X + n.X*max(-0.012, s.Weight.X+swell) + s.Warp*(wave(p, 2.5, 20)+1.5*wave(r2.Vec{X: p.X}, 2.5, 60)),
				Y: p.Y + n.Y*max(-0.008, s.Weight.Y+swell) + s.Warp*(wave(p, 2.5, 40)+1.5*wave(r2.Vec{X: p.Y}, 2.5, 80)),
			}
			p = r2.Vec{X: p.X * math.Sqrt(max(0.1, 1-2*s.Round*p.Y*p.Y)), Y: p.Y * math.Sqrt(max(0.1, 1-2*s.Round*p.X*p.X))}
			outline[i][j] = r2.Vec{X: p.X * stretch, Y: p.Y - s.Slant*p.X}
		}
	}

	if s.Caption {
		bottom := outline.Bounds().Max.Y
		for x := -0.45; x < 0.5; x += 0.16 {
			outline = append(outline, glyph.Kai()[pick(&rng, []rune(glyph.Latin)...)].Place(r2.Vec{X: x, Y: bottom + 0.2}, 0.33, 0)...)
		}
	}

	centre, reach := outline.Bounds().Center(), 0.0
	for _, contour := range outline {
		for _, p := range contour {
			reach = max(reach, r2.Norm2(r2.Sub(p, centre)))
		}
	}
	return outline.Map(func(p r2.Vec) r2.Vec { return r2.Scale(1/math.Sqrt(reach), r2.Sub(p, centre)) })
}

// subdivide splits long edges, so that they can bend, and drops empty ones.
func subdivide(contour glyph.Contour, longest float64) glyph.Contour {
	fine := make(glyph.Contour, 0, 2*len(contour))
	for i, p := range contour {
		edge := r2.Sub(contour[(i+1)%len(contour)], p)
		n := math.Ceil(math.Sqrt(r2.Norm2(edge)) / longest)
		for j := 0.0; j < n; j++ {
			fine = append(fine, r2.Add(p, r2.Scale(j/n, edge)))
		}
	}
	return fine
}

// outward returns the move of the vertex p that shifts both its edges one unit away from the ink, short of a spike.
func outward(before, p, after r2.Vec) r2.Vec {
	a, b := r2.Sub(p, before), r2.Sub(after, p)
	a, b = r2.Scale(1/math.Sqrt(r2.Norm2(a)), a), r2.Scale(1/math.Sqrt(r2.Norm2(b)), b)
	return r2.Scale(1/max(0.7, 1+r2.Dot(a, b)), r2.Vec{X: a.Y + b.Y, Y: -a.X - b.X})
}

// A stampKey names one character at one size.
type stampKey struct {
	script    Script
	character rune
	radius    int // in texels
}

// A stamp is the coverage of a character that fills the unit circle.
type stamp struct {
	pix            []uint8
	size           int
	radius, middle float32
}

func newStamp(key stampKey) *stamp {
	middle := key.radius + 1
	img := image.NewAlpha(image.Rect(0, 0, 2*middle+1, 2*middle+1))
	if key.character != 0 {
		key.script.outline(key.character).Draw(img, r2.Vec{X: float64(middle), Y: float64(middle)}, float64(key.radius)*glyph.Em, image.Opaque)
	}
	return &stamp{img.Pix, img.Stride, float32(key.radius), float32(middle)}
}

func (s *stamp) at(p xy) float32 {
	x, y := p.x*s.radius+s.middle, p.y*s.radius+s.middle
	if x < 0 || y < 0 || x >= 2*s.middle || y >= 2*s.middle {
		return 0
	}
	i, j := int(x), int(y)
	fx, fy := x-float32(i), y-float32(j)
	pix := s.pix[j*s.size+i:]
	a, b := float32(pix[0]), float32(pix[s.size])
	a += fx * (float32(pix[1]) - a)
	b += fx * (float32(pix[s.size+1]) - b)
	return (a + fy*(b-a)) * (1.0 / 255)
}
