package scene

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Light is how the scene is lit and exposed.
type Light struct {
	Gain     RGB     // exposure and white balance
	Veil     float32 // added everywhere, as by haze or flare
	Gradient r2.Vec  // change of gain per cell from the board's middle
	Vignette float32 // loss of gain in the picture's corners
	Cast     r2.Vec  // how far a shadow falls per unit of height
	Shadow   float32 // how much light a full shadow takes away
	Softness float64 // half the width of a shadow's edge per unit of height
	Patches  []Patch
}

// A Patch is a disc on the plane that lies in a shadow, a pool of light or a reflection.
type Patch struct {
	Centre r2.Vec
	Radius float64
	Edge   float64 // width of the soft edge
	Gain   RGB
	Glare  float32 // added
}

func (l *Light) equal(m *Light) bool {
	return l.Gain == m.Gain && l.Veil == m.Veil && l.Gradient == m.Gradient && l.Vignette == m.Vignette &&
		l.Cast == m.Cast && l.Shadow == m.Shadow && l.Softness == m.Softness && slices.Equal(l.Patches, m.Patches)
}

// lightStep is the pitch in pixels at which light is computed; between, it is interpolated.
const lightStep = 8

// A lighting is what light does to a colour.
type lighting struct {
	gain  RGB
	glare float32
}

func (a lighting) mix(b lighting, t float32) lighting {
	return lighting{a.gain.Mix(b.gain, t), a.glare + t*(b.glare-a.glare)}
}

func (c *cache) lightingAt(s *Scene, x, y int) lighting {
	pixel := r2.Vec{X: float64(x), Y: float64(y)}
	p, l := c.view.Plane(pixel), &s.Light
	slope := max(0.2, min(1.8, 1+r2.Dot(l.Gradient, r2.Sub(p, c.middle))))
	vignette := 1 - l.Vignette*float32(r2.Norm2(r2.Sub(pixel, c.view.middle))/r2.Norm2(c.view.middle))
	at := lighting{l.Gain.Scale(float32(slope) * vignette), l.Veil}
	for _, patch := range l.Patches {
		t := smooth(0.5 + (float32(patch.Radius)-vec32(r2.Sub(p, patch.Centre)).norm())/float32(patch.Edge+1e-6))
		at.gain = at.gain.times(Grey(1).Mix(patch.Gain, t))
		at.glare += t * patch.Glare
	}
	return at
}

// illuminate turns the colours within r into the light that reaches the sensor.
func (c *cache) illuminate(s *Scene, r image.Rectangle) {
	for y0 := r.Min.Y / lightStep * lightStep; y0 < r.Max.Y; y0 += lightStep {
		x0 := r.Min.X / lightStep * lightStep
		topLeft, bottomLeft := c.lightingAt(s, x0, y0), c.lightingAt(s, x0, y0+lightStep)
		for ; x0 < r.Max.X; x0 += lightStep {
			topRight, bottomRight := c.lightingAt(s, x0+lightStep, y0), c.lightingAt(s, x0+lightStep, y0+lightStep)
			tile := image.Rect(x0, y0, x0+lightStep, y0+lightStep).Intersect(r)
			for y := tile.Min.Y; y < tile.Max.Y; y++ {
				t := float32(y-y0) / lightStep
				left, right := topLeft.mix(bottomLeft, t), topRight.mix(bottomRight, t)
				row := c.work[c.index(tile.Min.X, y):][:tile.Dx()]
				for x, colour := range row {
					l := left.mix(right, float32(tile.Min.X+x-x0)*(1.0/lightStep))
					row[x] = colour.times(l.gain).add(Grey(l.glare))
				}
			}
			topLeft, bottomLeft = topRight, bottomRight
		}
	}
}
