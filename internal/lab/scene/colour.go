package scene

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"
)

// An RGB is a colour or a gain. White is 1, on the gamma-encoded scale of ordinary pictures.
type RGB struct{ R, G, B float32 }

// Hex returns the colour written 0xRRGGBB.
func Hex(rgb uint32) RGB {
	return RGB{float32(rgb>>16) / 255, float32(rgb>>8&255) / 255, float32(rgb&255) / 255}
}

// Grey returns a neutral colour or gain.
func Grey(v float32) RGB { return RGB{v, v, v} }

// Scale returns c times k.
func (c RGB) Scale(k float32) RGB { return RGB{c.R * k, c.G * k, c.B * k} }

// Mix returns the colour a share t of the way from c to d.
func (c RGB) Mix(d RGB, t float32) RGB {
	return RGB{c.R + t*(d.R-c.R), c.G + t*(d.G-c.G), c.B + t*(d.B-c.B)}
}

func (c RGB) add(d RGB) RGB   { return RGB{c.R + d.R, c.G + d.G, c.B + d.B} }
func (c RGB) times(d RGB) RGB { return RGB{c.R * d.R, c.G * d.G, c.B * d.B} }
func (c RGB) luma() float32   { return 0.3*c.R + 0.59*c.G + 0.11*c.B }

// darken deepens a colour by a share t the way that timber does, most in blue.
func (c RGB) darken(t float32) RGB { return RGB{c.R * (1 - 0.8*t), c.G * (1 - t), c.B * (1 - 1.2*t)} }

// An xy is a vector in the per-pixel loops.
type xy struct{ x, y float32 }

func vec32(v r2.Vec) xy         { return xy{float32(v.X), float32(v.Y)} }
func (a xy) vec() r2.Vec        { return r2.Vec{X: float64(a.x), Y: float64(a.y)} }
func (a xy) add(b xy) xy        { return xy{a.x + b.x, a.y + b.y} }
func (a xy) sub(b xy) xy        { return xy{a.x - b.x, a.y - b.y} }
func (a xy) scale(k float32) xy { return xy{a.x * k, a.y * k} }
func (a xy) dot(b xy) float32   { return a.x*b.x + a.y*b.y }
func (a xy) norm() float32      { return sqrt(a.dot(a)) }

// along returns a in the frame whose x axis is the unit vector u.
func (a xy) along(u xy) xy { return xy{a.x*u.x + a.y*u.y, a.y*u.x - a.x*u.y} }

// offSegment returns the vector to a from the nearest point between the origin and b.
func (a xy) offSegment(b xy) xy { return a.sub(b.scale(clamp(a.dot(b) / (b.dot(b) + 1e-12)))) }

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }
func abs(v float32) float32  { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// clamp limits v to the range from 0 to 1.
func clamp(v float32) float32 {
	if v < 0 {
		return 0
	}
	if v > 1 {
		return 1
	}
	return v
}

// smooth is clamp with rounded shoulders.
func smooth(v float32) float32 {
	v = clamp(v)
	return v * v * (3 - 2*v)
}

const textureSize = 128

// A texture is endless value noise between -1 and 1, with features one unit wide.
type texture [textureSize][textureSize]float32

var sharedTexture = sync.OnceValue(func() *texture {
	rng, t := newRandom(0), new(texture)
	for y := range t {
		for x := range t[y] {
			t[y][x] = float32(rng.within(1))
		}
	}
	return t
})

func (t *texture) at(x, y float32) float32 {
	const bias, wrap = 64 * textureSize, textureSize - 1 // the bias makes truncation round down
	i, j := int(x+bias), int(y+bias)
	fx, fy := x-float32(i-bias), y-float32(j-bias)
	upper, lower := &t[j&wrap], &t[(j+1)&wrap]
	a, b := upper[i&wrap], lower[i&wrap]
	a += fx * (upper[(i+1)&wrap] - a)
	b += fx * (lower[(i+1)&wrap] - b)
	return a + fy*(b-a)
}

// timber is noise drawn out along x into fibres that wander.
func (t *texture) timber(p xy) float32 {
	broad := t.at(0.25*p.x, 1.3*p.y)
	return 0.55*broad + 0.6*t.at(0.5*p.x, 9*p.y+2*broad)
}
