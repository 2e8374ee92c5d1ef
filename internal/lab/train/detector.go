package main

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/nn"
	"github.com/crescent/crescent/internal/sight"
)

// A window is the square of a scene that the detector is shown at once.
const (
	windowNodes  = 14
	windowPixels = windowNodes * sight.PixelsPerNode
)

// A detectorTask teaches where the faces are, and what hides them.
type detectorTask struct {
	examples []*example
	batch    [2]window
}

// A window is a part of an example, perhaps mirrored.
type window struct {
	*example
	corner         image.Point // in nodes
	flip, diagonal bool        // mirrored left to right, then about the diagonal
	recoloured     bool        // so that Red no longer holds
}

// source returns the place in the example of a pixel or a node, of which a node has per each way.
func (w *window) source(x, y, per int) image.Point {
	if w.diagonal {
		x, y = y, x
	}
	if w.flip {
		x = windowNodes*per - 1 - x
	}
	return w.corner.Mul(per).Add(image.Pt(x, y))
}

// shown returns how a vector of the example appears in the window.
func (w *window) shown(v r2.Vec) r2.Vec {
	if w.flip {
		v.X = -v.X
	}
	if w.diagonal {
		v.X, v.Y = v.Y, v.X
	}
	return v
}

func (*detectorTask) network() *nn.Net { return sight.NewDetector() }

func (c *detectorTask) add(e *example) {
	e.Patches = nil
	c.examples = append(c.examples, e)
}

func (c *detectorTask) sample(rng random, input *nn.Tensor) {
	input.Resize(len(c.batch), windowPixels, windowPixels, sight.OverheadChannels)
	var pix windowPix
	for i := range c.batch {
		w := window{example: pick(rng, c.examples...), flip: rng.chance(0.5), diagonal: rng.chance(0.5), recoloured: rng.chance(0.25)}
		room := w.Overhead.Rect.Size().Div(sight.PixelsPerNode).Sub(image.Pt(windowNodes, windowNodes))
		w.corner = image.Pt(rng.IntN(room.X+1), rng.IntN(room.Y+1))
		for j := range windowPixels * windowPixels {
			p := w.source(j%windowPixels, j/windowPixels, sight.PixelsPerNode)
			*(*[4]uint8)(pix[4*j:]) = [4]uint8(w.Overhead.Pix[w.Overhead.PixOffset(p.X, p.Y):])
		}
		spoil(rng, &pix)
		sight.EncodeOverhead(input.Picture(i), pix[:])
		relight(rng, input.Picture(i), w.recoloured)
		c.batch[i] = w
	}
}

// windowPix holds the red, green, blue and alpha of a window's pixels.
type windowPix [4 * windowPixels * windowPixels]uint8

// spoil now and then defocuses, smears or overexposes a window, so that a board without detail is not taken for a sleeve.
func spoil(rng random, pix *windowPix) {
	across, down := image.Pt(1, 0), image.Pt(0, 1)
	switch rng.IntN(25) {
	case 0, 1:
		for range 2 {
			reach := 1 + rng.IntN(3)
			pix.smear(across, reach)
			pix.smear(down, reach)
		}
	case 2:
		pix.smear(pick(rng, across, across.Add(down)), 1+rng.IntN(4))
	case 3, 4:
		gain := rng.between(1.3, 2.6)
		for i, v := range pix {
			pix[i] = uint8(min(255, gain*float64(v)))
		}
	}
}

// smear gives each pixel the mean colour of those within so many steps of it. Alpha stays as it is.
func (pix *windowPix) smear(step image.Point, reach int) {
	from, bounds := *pix, image.Rect(0, 0, windowPixels, windowPixels)
	for i := range windowPixels * windowPixels {
		var r, g, b, count int
		for j := -reach; j <= reach; j++ {
			if p := image.Pt(i%windowPixels, i/windowPixels).Add(step.Mul(j)); p.In(bounds) {
				if v := from[4*(p.Y*windowPixels+p.X):]; v[3] == 255 {
					r, g, b, count = r+int(v[0]), g+int(v[1]), b+int(v[2]), count+1
				}
			}
		}
		if count > 0 {
			pix[4*i], pix[4*i+1], pix[4*i+2] = uint8(r/count), uint8(g/count), uint8(b/count)
		}
	}
}

// relight changes the exposure, contrast and colour of the detector's input, and perhaps its hues.
func relight(rng random, input []float32, hues bool) {
	contrast, turn := math.Exp(rng.normal(0.25)), rng.normal(0.15)
	if hues {
		turn = rng.between(0, 2*math.Pi)
	}
	saturation := contrast * math.Exp(rng.normal(0.3))
	gain, sin, cos := float32(contrast), float32(saturation*math.Sin(turn)), float32(saturation*math.Cos(turn))
	level, castA, castB := float32(rng.normal(0.5)-0.2), float32(rng.normal(0.25)), float32(rng.normal(0.25))
	for i := 0; i < len(input); i += sight.OverheadChannels {
		if v := input[i:][:sight.OverheadChannels]; v[3] != 0 {
			v[0], v[1], v[2] = gain*v[0]+level, cos*v[1]-sin*v[2]+castA, sin*v[1]+cos*v[2]+castB
		}
	}
}

func (c *detectorTask) loss(outputs, slope *nn.Tensor, t metrics) {
	for i := range c.batch {
		w := &c.batch[i]
		var faces, cover float64
		for y := range windowNodes {
			for x := range windowNodes {
				node, got, by := w.source(x, y, 1), outputs.At(i, x, y), slope.At(i, x, y)
				cover += w.coverLoss(node, got, by)
				faces += w.faceLoss(sight.Node(node.X, node.Y), got, by, t)
			}
		}
		t.add("faces", faces)
		t.add("cover", cover)
	}
}

func (w *window) coverLoss(node image.Point, got, slope []float32) float64 {
	want := w.Covered[node.Y*w.Overhead.Rect.Dx()/sight.PixelsPerNode+node.X]
	if want == unlabelled {
		return 0
	}
	loss, by := crossEntropy(got[sight.OutCovered], float64(want))
	slope[sight.OutCovered] = 0.8 * by
	return loss
}

// faceLoss judges what a node says of the nearest face. Either answer will do where
// that is only just too far, or mostly hidden.
func (w *window) faceLoss(node r2.Vec, got, slope []float32, t metrics) (loss float64) {
	const reach = 1.5 * sight.NearFace
	var face sight.Face
	for _, f := range w.Faces {
		if r2.Norm2(r2.Sub(f.Centre, node)) < reach*reach {
			face = f
		}
	}
	offset := w.shown(r2.Sub(face.Centre, node))
	plain := face.Score > 0.5
	if near := plain && r2.Norm(offset) < sight.NearFace; near || face.Score < 0.2 {
		loss, slope[sight.OutFace] = crossEntropy(got[sight.OutFace], oneIf(near))
		slope[sight.OutFace] *= 2.5
	}
	if !plain {
		return loss
	}
	// Each measure has Huber's loss: square within its tolerance, and linear beyond.
	measure := func(out int, want, tolerance, weight float64) float64 {
		miss := float64(got[out])*sight.OutUnit - want
		slope[out] = float32(weight * sight.OutUnit * max(-1, min(1, miss/tolerance)))
		return math.Abs(miss)
	}
	t.add("centre", math.Hypot(measure(sight.OutX, offset.X, 0.02, 6), measure(sight.OutY, offset.Y, 0.02, 6)))
	t.add("radius", measure(sight.OutRadius, math.Log(face.Radius/sight.UsualRadius), 0.05, 1.5))
	t.add("print", measure(sight.OutPrint, math.Log(face.Print/sight.UsualPrint), 0.05, 3))
	if !w.recoloured && !w.Colourless {
		colour, by := crossEntropy(got[sight.OutRed], face.Red)
		slope[sight.OutRed] = 0.2 * by
		t.add("colour", colour)
	}
	return loss
}
