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
	Hand        Shape = iota // smooth, straight fingers, a forearm and, further back, a sleeve
	Sleeve                   // a blunt, wide arm
	Robot                    // a gripper on straight links
	JointedHand              // a hand as photographs show it: flat, pointing or pinching, with knuckles, nails and a patterned sleeve
	Thing                    // a head, a cup or a cloth, with no arm
)

// An Occluder reaches over the board from outside the picture.
type Occluder struct {
	Shape  Shape
	Tip    r2.Vec  // the place on the plane that its end hides
	From   float64 // the direction from the tip to the shoulder; π/2 is Red's side
	Size   float64 // 1 gives a palm about two cells wide
	Spread float64 // from 0 to 1, how far the fingers are open
	Height float64
	Colour RGB     // of the skin, or the gripper
	Cloth  RGB     // of the sleeve, or the links
	Blur   float64 // width of its edge, where it moves fast or is out of focus
	Seed   uint64  // of its pose and textures; 0 leaves a Hand, a Sleeve or a Robot plain
}

// Reach adds an occluder of random looks whose tip hides a square, from the nearer player's side.
// The result is valid until the next is added.
func (s *Scene) Reach(shape Shape, sq xiangqi.Square) *Occluder {
	rng := &s.rng
	o := Occluder{
		Shape: shape, Tip: s.Board.At(Point(sq)), From: math.Pi/2 + rng.within(0.7),
		Size: rng.between(0.85, 1.2), Spread: rng.between(0, 1), Height: rng.between(0.9, 1.8),
		Colour: Hex(0xf2cdb4).Mix(Hex(0x6b4029), float32(rng.between(0, 1)*rng.between(0.3, 1))), Cloth: rng.anyColour(),
	}
	if o.Tip.Y < s.Board.Middle().Y {
		o.From += math.Pi
	}
	if shape == Robot || shape == Thing {
		o.Colour = rng.anyColour()
	}
	if shape == JointedHand || shape == Thing {
		o.Seed, o.Cloth = rng.seed(), pick(rng, o.Cloth, o.Cloth, o.Cloth.Scale(0.25), Grey(rng.amount(0.03, 0.15)))
		o.Colour = o.Colour.times(rng.tint(0.1)).Scale(rng.amount(0.55, 1.08))
	}
	s.Occluders = append(s.Occluders, o)
	return &s.Occluders[len(s.Occluders)-1]
}

// bones returns the occluder's parts in its own frame.
func (o Occluder) bones() []bone {
	rng := newRandom(o.Seed)
	switch o.Shape {
	case JointedHand:
		return handBones(&rng, o)
	case Thing:
		return thingBones(&rng, o)
	}
	plain := func(colour RGB, creases float32) *material {
		if o.Seed != 0 {
			return randomCloth(&rng, colour)
		}
		return &material{colour: colour, roundness: 0.22, relief: 0.12, creases: creases, creaseSize: xy{2.5, 0.9}}
	}
	var bones []bone
	add := func(x0, y0, x1, y1, radius float64, m *material) {
		bones = append(bones, bone{from: r2.Vec{X: x0, Y: y0}, to: r2.Vec{X: x1, Y: y1}, radius: radius, endRadius: radius, material: m})
	}
	switch o.Shape {
	case Hand:
		skin := plain(o.Colour, 0.03)
		for i, tip := range []float64{-0.3, -0.4, -0.1, 0.45} {
			knuckle := 0.42*float64(i) - 0.3
			add(tip, knuckle*(0.75+0.8*o.Spread), 1.6, knuckle, 0.23, skin)
		}
		add(0.4, -0.55-0.8*o.Spread, 2.4, -0.4, 0.27, skin)
		add(1.9, 0.3, 2.6, 0.3, 0.95, skin)
		add(3, 0.3, 7, 0.7, 0.72, skin)
		add(5.5+2*o.Spread, 0.6, 16, 1.5, 1.05, plain(o.Cloth, 0.12))
	case Sleeve:
		add(0.5, 0, 16, 0, 1.1, plain(o.Cloth, 0.12))
	case Robot:
		gripper, link := plain(o.Colour, 0), plain(o.Cloth, 0)
		add(-0.3, -0.45, 0.6, -0.45, 0.12, gripper)
		add(-0.3, 0.45, 0.6, 0.45, 0.12, gripper)
		add(0.1, 0, 0.8, 0, 0.52, gripper)
		add(1, 0, 5, 1.5*o.Spread, 0.4, link)
		add(5, 1.5*o.Spread, 5.1, 1.5*o.Spread, 0.75, gripper)
		add(5, 1.5*o.Spread, 16, 0, 0.55, link)
	}
	return bones
}

// limbs returns the occluder's parts on the plane.
func (o Occluder) limbs() []limb {
	turn, bones := r2.NewRotation(o.From, r2.Vec{}), o.bones()
	limbs := make([]limb, len(bones))
	for i, b := range bones {
		from, to := turn.Rotate(r2.Scale(o.Size, b.from)), turn.Rotate(r2.Scale(o.Size, b.to))
		limbs[i] = limb{
			start: vec32(r2.Add(o.Tip, from)), length: vec32(r2.Sub(to, from)),
			radius: float32(o.Size * b.radius), taper: float32(o.Size * (b.endRadius - b.radius)),
			level: float32(o.Size * b.level), climb: float32(o.Size * (b.endLevel - b.level)),
			material: b.material, joint: b.joint, nail: b.nail,
		}
	}
	return limbs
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
		a, b, radius := l.start.vec(), l.start.add(l.length).vec(), float64(l.radius+max(0, l.taper))+o.Blur
		r = r.Union(c.view.around(a, b, radius)).Union(c.view.around(r2.Add(a, shift), r2.Add(b, shift), radius+soft))
	}
	return r
}

func (c *cache) drawOccluder(s *Scene, o Occluder, clip image.Rectangle) {
	r, limbs := c.occluderBounds(s, o).Intersect(clip), o.limbs()
	shift, soft := c.occluderShadow(s, o)
	dx, _ := c.view.steps(o.Tip)
	edge, lamp := float32(r2.Norm(dx)+o.Blur), vec32(heading(math.Atan2(-s.Light.Cast.Y, -s.Light.Cast.X)))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		// No limb or shadow comes within clearance of the last place measured.
		var measured xy
		var clearance float32
		for i := c.index(r.Min.X, y); i < c.index(r.Max.X, y); i++ {
			p := c.plane[i]
			if step := p.sub(measured); clearance > 0 && step.dot(step) < clearance*clearance {
				continue
			}
			at := topmost(limbs, p)
			cover := clamp(0.5 - at.distance/edge)
			if cover < 1 {
				shadow := outside(limbs, p.sub(vec32(shift)))
				c.work[i] = c.work[i].Scale(1 - 0.8*s.Light.Shadow*smooth(0.5-shadow/float32(2*soft)))
				// A tapered limb's distance may fall a little faster than one moves.
				measured, clearance = p, 0.8*min(at.distance-edge, shadow-float32(soft))
			}
			if cover == 0 {
				continue
			}
			c.work[i] = c.work[i].Mix(at.shade(p, lamp).Mix(at.limb.material.colour.Scale(0.85), clamp(2*float32(o.Blur))), cover)
			if c.heights != nil && cover >= 0.5 {
				c.heights[i] = float32(o.Height)
			}
		}
	}
}
