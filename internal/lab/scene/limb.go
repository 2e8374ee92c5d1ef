package scene

import "math"

// A limb is a tapered capsule as it appears on the plane.
type limb struct {
	start, length xy
	radius, taper float32 // at the start, and what the end has more
	level, climb  float32 // the same for the height of its axis, which decides what lies on top
	material      *material
	joint         bool // the skin wrinkles at its start
	nail          bool // it ends in a fingernail
}

// from returns how far along the axis its nearest point to p lies, from 0 to 1,
// the vector from there to p, and the radius there.
func (l *limb) from(p xy) (along float32, off xy, radius float32) {
	p = p.sub(l.start)
	along = clamp(p.dot(l.length) / (l.length.dot(l.length) + 1e-12))
	return along, p.sub(l.length.scale(along)), l.radius + along*l.taper
}

// outside returns the distance from p to the nearest limb, which is negative within one.
func outside(limbs []limb, p xy) float32 {
	distance := float32(math.MaxFloat32)
	for i := range limbs {
		_, off, radius := limbs[i].from(p)
		if d := off.norm() - radius; d < distance {
			distance = d
		}
	}
	return distance
}

// A surfacePoint is the visible surface of some limbs at one place.
type surfacePoint struct {
	limb     *limb
	normal   xy      // its part along the plane
	crevice  float32 // from 0 to 1, how nearly two limbs meet here at an angle
	distance float32 // as from outside
}

// topmost returns the surface at p. Where limbs are nearly level their normals blend, as flesh does.
func topmost(limbs []limb, p xy) surfacePoint {
	const blend = 0.16 // the difference in height over which they do
	at := surfacePoint{distance: math.MaxFloat32}
	var second xy
	top, next := float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	for i := range limbs {
		l := &limbs[i]
		along, off, radius := l.from(p)
		norm := off.norm()
		if norm-radius < at.distance {
			at.distance = norm - radius
		}
		height := -100 - (norm - radius) // a blurred edge takes the colour of the nearest limb
		if norm < radius {
			height = l.level + along*l.climb + 0.6*sqrt(radius*radius-norm*norm)
		}
		if height > top {
			next, second = top, at.normal
			top, at.limb, at.normal = height, l, off.scale(1/max(radius, norm))
		} else if height > next {
			next, second = height, off.scale(1/max(radius, norm))
		}
	}
	if share := clamp(1 - (top-next)/blend); share > 0 && at.distance < 0 {
		turn := second.sub(at.normal)
		at.normal, at.crevice = at.normal.add(turn.scale(share/2)), share*share*clamp(turn.dot(turn)/2.5)
	}
	return at
}

// A weave is the pattern of a material.
type weave uint8

const (
	plainWeave weave = iota
	stripes
	checks
	blotches // a print of flowers, or camouflage
	weaves
)

// A material is skin, cloth or plastic. Frequencies are per cell.
type material struct {
	colour, second RGB
	weave          weave
	frequency      float32 // of the weave
	axis, origin   xy      // of the weave and the noise
	roundness      float32 // how much darker the edges are
	relief         float32 // how much the side towards the lamp is lighter
	gloss          float32
	creases        float32 // strength of the folds, tendons and veins
	creaseSize     xy      // their frequency along and across the limb
	speckle        float32 // strength of pores, hair and knitting
	flush          float32 // how much redder the dark parts are, as in skin
}

// shade returns the colour of a surface at p. Lamp is the unit vector towards the light.
func (at surfacePoint) shade(p, lamp xy) RGB {
	l, m, noise := at.limb, at.limb.material, sharedTexture()
	length := l.length.norm() + 1e-6
	own := p.sub(l.start).along(l.length.scale(1 / length))
	q := own.add(m.origin).add(xy{l.radius * 50, 0}) // each limb has noise of its own

	// Ridged noise has sharp valleys between round crests, as folds do.
	broad := noise.at(0.9*q.x, 0.9*q.y)
	fold := 2*abs(noise.at(m.creaseSize.x*q.x+q.y+broad, m.creaseSize.y*q.y+broad)) - 0.8
	facing := at.normal.dot(lamp)
	shade := 1 - m.roundness*(at.normal.dot(at.normal)+at.crevice) + m.relief*facing +
		m.creases*(fold+0.7*broad) + m.speckle*(noise.at(11*q.x, 11*q.y)+noise.at(4.3*q.x, 4.3*q.y))

	colour := m.colour
	w := q.along(m.axis).add(xy{0.15 * broad, 0.04 * fold}).scale(m.frequency)
	switch m.weave {
	case stripes:
		colour = colour.Mix(m.second, squareWave(w.x))
	case checks:
		colour = colour.Mix(m.second, (squareWave(w.x)+squareWave(w.y))/2)
	case blotches:
		colour = colour.Mix(m.second, clamp(6*(noise.at(w.x, w.y)+0.5*noise.at(2.7*w.y, 2.7*w.x)-0.1)))
	}
	if near := clamp(1 - abs(own.x)/l.radius); l.joint && near > 0 {
		shade -= near * m.creases * (0.8 + 2*noise.at(14*q.x, 2*q.y))
	}
	if l.nail {
		off := xy{(own.x - length) / 0.9, own.y / 0.65}.norm() / (l.radius + l.taper)
		colour = colour.Mix(m.second, smooth(5*(1-off)))
		shade -= 0.15 * clamp(1-6*abs(off-1))
	}
	shade = max(0.08, shade)
	red := m.flush * (1 - shade + 0.3*broad)
	spot := at.normal.sub(lamp.scale(0.45))
	return colour.times(RGB{1 + 0.4*red, 1 - 0.25*red, 1 - 0.3*red}).Scale(shade).
		add(Grey(m.gloss * smooth(1-3*spot.dot(spot)) * (1 + 0.6*fold)))
}

// squareWave is 0 and 1 in turn with soft steps, and has a period of 1.
func squareWave(x float32) float32 {
	return clamp(8*abs(x-float32(math.Floor(float64(x)))-0.5) - 1.5)
}

func randomSkin(rng *random, colour RGB) *material {
	return &material{
		colour: colour, second: colour.Mix(Hex(pick[uint32](rng, 0xf4d0c8, 0xf4d0c8, 0xf8ece0, 0xb02030)), rng.amount(0.2, 0.7)),
		origin: vec32(rng.vec(textureSize / 2)), roundness: rng.amount(0.12, 0.55), relief: rng.amount(0.04, 0.35),
		gloss: float32(rng.maybe(0.6, 0.02, 0.16)), creases: rng.amount(0.02, 0.13), creaseSize: xy{rng.amount(0.4, 1.5), rng.amount(1.5, 4)},
		speckle: rng.amount(0.005, 0.05), flush: rng.amount(0, 0.6),
	}
}

func randomCloth(rng *random, colour RGB) *material {
	m := &material{
		colour: colour, second: pick(rng, rng.anyColour(), colour.Scale(rng.amount(0.4, 0.8)), colour.add(Grey(rng.amount(0.05, 0.25)))),
		frequency: float32(math.Exp(rng.between(0, 2))), axis: vec32(heading(pick(rng, 0, math.Pi/2, rng.within(math.Pi)))),
		origin: vec32(rng.vec(textureSize / 2)), roundness: rng.amount(0.05, 0.5), relief: rng.amount(0.02, 0.3),
		gloss: float32(rng.maybe(0.35, 0.02, 0.2)), creases: rng.amount(0.02, pick(rng, 0.15, 0.45)), creaseSize: xy{rng.amount(0.3, 3), rng.amount(0.3, 2)},
		speckle: float32(rng.maybe(0.6, 0.01, 0.15)),
	}
	if rng.chance(0.5) {
		m.weave = weave(rng.intN(int(weaves)))
	}
	return m
}
