package scene

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// A Shape is a kind of occluder.
type Shape uint8

// The shapes.
const (
	Hand   Shape = iota // fingers, a forearm and, further back, a sleeve
	Sleeve              // a blunt, wide arm
	Robot               // a gripper on straight links
)

// An Occluder reaches over the board from outside the picture.
type Occluder struct {
	Shape  Shape
	Tip    r2.Vec  // the place on the plane that its end hides
	From   float64 // the direction from the tip to the shoulder; π/2 is Red's side
	Size   float64 // 1 gives a palm about two cells wide
	Spread float64 // from 0 to 1, how far the fingers are open
	Height float64
	Colour RGB // of the skin, or the gripper
	Cloth  RGB // of the sleeve, or the links
}

// Reach adds an occluder of random looks whose tip hides a square, from the nearer player's side.
// The result is valid until the next is added.
func (s *Scene) Reach(shape Shape, sq xiangqi.Square) *Occluder {
	d := &s.dice
	o := Occluder{
		Shape: shape, Tip: s.Board.At(Point(sq)), From: math.Pi/2 + d.within(0.7),
		Size: d.between(0.85, 1.2), Spread: d.between(0, 1), Height: d.between(0.9, 1.8),
		Colour: Hex(0xf2cdb4).Mix(Hex(0x6b4029), float32(d.between(0, 1)*d.between(0.3, 1))), Cloth: d.anyColour(),
	}
	if o.Tip.Y < s.Board.Middle().Y {
		o.From += math.Pi
	}
	if shape == Robot {
		o.Colour = d.anyColour()
	}
	s.Occluders = append(s.Occluders, o)
	return &s.Occluders[len(s.Occluders)-1]
}

// A limb is a capsule as it appears on the plane.
type limb struct {
	start, length xy
	radius        float32
	colour        RGB
	creases       float32
}

func (o Occluder) limbs() []limb {
	var limbs []limb
	turn := r2.NewRotation(o.From, r2.Vec{})
	add := func(x0, y0, x1, y1, radius float64, colour RGB, creases float32) {
		a, b := turn.Rotate(r2.Vec{X: x0 * o.Size, Y: y0 * o.Size}), turn.Rotate(r2.Vec{X: x1 * o.Size, Y: y1 * o.Size})
		limbs = append(limbs, limb{vec32(r2.Add(o.Tip, a)), vec32(r2.Sub(b, a)), float32(radius * o.Size), colour, creases})
	}
	switch o.Shape {
	case Hand:
		for i, tip := range []float64{-0.3, -0.4, -0.1, 0.45} {
			knuckle := 0.42*float64(i) - 0.3
			add(tip, knuckle*(0.75+0.8*o.Spread), 1.6, knuckle, 0.23, o.Colour, 0.05)
		}
		add(0.4, -0.55-0.8*o.Spread, 2.4, -0.4, 0.27, o.Colour, 0.05)
		add(1.9, 0.3, 2.6, 0.3, 0.95, o.Colour, 0.04)
		add(3, 0.3, 7, 0.7, 0.72, o.Colour, 0.03)
		add(5.5+2*o.Spread, 0.6, 16, 1.5, 1.05, o.Cloth, 0.2)
	case Sleeve:
		add(0.5, 0, 16, 0, 1.1, o.Cloth, 0.2)
	case Robot:
		add(-0.3, -0.45, 0.6, -0.45, 0.12, o.Colour, 0)
		add(-0.3, 0.45, 0.6, 0.45, 0.12, o.Colour, 0)
		add(0.1, 0, 0.8, 0, 0.52, o.Colour, 0)
		add(1, 0, 5, 1.5*o.Spread, 0.4, o.Cloth, 0)
		add(5, 1.5*o.Spread, 5.1, 1.5*o.Spread, 0.75, o.Colour, 0)
		add(5, 1.5*o.Spread, 16, 0, 0.55, o.Cloth, 0)
	}
	return limbs
}

// nearestLimb returns the limb that p lies deepest in, or nearest to, and its distance outside it.
func nearestLimb(limbs []limb, p xy) (nearest *limb, distance float32) {
	distance = math.MaxFloat32
	for i := range limbs {
		l := &limbs[i]
		if d := p.sub(l.start).offSegment(l.length).norm() - l.radius; d < distance {
			nearest, distance = l, d
		}
	}
	return nearest, distance
}

// occluderShadow returns the shift from an occluder as it appears to its shadow, and the width of the soft edge.
func (c *cache) occluderShadow(s *Scene, o Occluder) (shift r2.Vec, soft float64) {
	parallax := r2.Scale(1-c.view.shrink(o.Height), r2.Sub(c.view.foot(), o.Tip))
	return r2.Add(parallax, r2.Scale(o.Height, s.Light.Cast)), 0.1 + 0.7*o.Height*s.Light.Softness
}

// occluderBounds returns the pixels that an occluder and its shadow may touch.
func (c *cache) occluderBounds(s *Scene, o Occluder) image.Rectangle {
	var r image.Rectangle
	shift, soft := c.occluderShadow(s, o)
	for _, l := range o.limbs() {
		a, b := l.start.vec(), l.start.add(l.length).vec()
		r = r.Union(c.view.around(a, b, float64(l.radius))).Union(c.view.around(r2.Add(a, shift), r2.Add(b, shift), float64(l.radius)+soft))
	}
	return r
}

func (c *cache) drawOccluder(s *Scene, o Occluder, clip image.Rectangle) {
	r := c.occluderBounds(s, o).Intersect(clip)
	limbs, noise := o.limbs(), sharedTexture()
	shift, soft := c.occluderShadow(s, o)
	dx, _ := c.view.steps(o.Tip)
	sharp, lamp := float32(1/r2.Norm(dx)), vec32(heading(math.Atan2(-s.Light.Cast.Y, -s.Light.Cast.X)))
	axis, tip := vec32(heading(o.From)), vec32(o.Tip)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		// No limb or shadow comes within clearance of the last place measured.
		var measured xy
		var clearance float32
		for i := c.index(r.Min.X, y); i < c.index(r.Max.X, y); i++ {
			p := c.plane[i]
			if step := p.sub(measured); clearance > 0 && step.dot(step) < clearance*clearance {
				continue
			}
			l, distance := nearestLimb(limbs, p)
			cover := clamp(0.5 - distance*sharp)
			if cover < 1 {
				_, shadow := nearestLimb(limbs, p.sub(vec32(shift)))
				c.work[i] = c.work[i].Scale(1 - 0.8*s.Light.Shadow*smooth(0.5-shadow/float32(2*soft)))
				measured, clearance = p, min(distance-1/sharp, shadow-float32(soft))
			}
			if cover == 0 {
				continue
			}
			normal, own := p.sub(l.start).offSegment(l.length).scale(1/l.radius), p.sub(tip).along(axis)
			shade := 1 - 0.22*normal.dot(normal) + 0.12*normal.dot(lamp) + l.creases*noise.at(2.5*own.x+own.y, 0.9*own.y)
			c.work[i] = c.work[i].Mix(l.colour.Scale(shade), cover)
			if c.heights != nil && cover >= 0.5 {
				c.heights[i] = float32(o.Height)
			}
		}
	}
}
