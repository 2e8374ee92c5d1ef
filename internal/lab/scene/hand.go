package scene

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A bone is a limb in an occluder's own frame, where x leads from the tip to the shoulder.
type bone struct {
	from, to          r2.Vec
	radius, endRadius float64
	level, endLevel   float64
	material          *material
	joint, nail       bool
}

// A finger is three bones. Its knuckle is given from the middle of the palm.
type finger struct {
	knuckle        r2.Vec
	length, radius float64
}

// fingers are those of a palm two units wide, from the index to the little one, in an adult's proportions.
var fingers = [4]finger{
	{r2.Vec{X: -0.85, Y: -0.62}, 2.15, 0.25}, {r2.Vec{X: -0.95, Y: -0.17}, 2.35, 0.25},
	{r2.Vec{X: -0.85, Y: 0.26}, 2.2, 0.235}, {r2.Vec{X: -0.65, Y: 0.64}, 1.75, 0.21},
}

// randomCurls returns how far each finger is bent under, from 0 to 1, and whether the thumb meets the index.
func randomCurls(rng *random) (curls [4]float64, pinch bool) {
	var index, others float64
	switch rng.intN(5) {
	case 0: // flat
		index, others = 0, 0.05
	case 1: // pointing
		index, others = 0.1, rng.between(0.6, 1)
	case 2: // a claw or a fist
		index = rng.between(0.3, 1)
		others = index
	default:
		index, others, pinch = rng.between(0.2, 0.55), rng.between(0, 1), true
	}
	for i := range curls {
		curls[i] = max(0, min(1, others+rng.within(0.15)))
	}
	curls[0] = index
	return curls, pinch
}

// handBones returns a left or right hand in a random pose, with the tip of its index finger at the origin.
func handBones(rng *random, o Occluder) []bone {
	skin, cloth := randomSkin(rng, o.Colour), randomCloth(rng, o.Cloth)
	curls, pinch := randomCurls(rng)
	stout, turn := rng.between(0.85, 1.2), rng.within(0.25)
	var bones []bone
	var tip r2.Vec
	for i, f := range fingers {
		radius, at, level := stout*f.radius, f.knuckle, 0.3
		bones = append(bones, bone{from: r2.Vec{X: 0.7, Y: 0.45 * at.Y}, to: at, radius: 0.48, endRadius: 1.3 * radius, level: 0.2, endLevel: level, material: skin})
		angle, dip := math.Pi+turn-(float64(i)-1.3)*0.33*o.Spread+rng.within(0.07), 0.0
		for j, share := range []float64{0.47, 0.29, 0.24} {
			// Seen from above, a bone is shorter the steeper it dips, and gone once it points down.
			if dip += curls[i] * [3]float64{0.9, 1.2, 0.6}[j]; dip > math.Pi/2 {
				break
			}
			angle += curls[i] * (0.25 + rng.within(0.2))
			next, below := r2.Add(at, r2.Scale(share*f.length*math.Cos(dip), heading(angle))), level-0.3*share*f.length*math.Sin(dip)
			bones = append(bones, bone{from: at, to: next, radius: radius, endRadius: 0.88 * radius, level: level, endLevel: below, material: skin, joint: true, nail: j == 2})
			at, level, radius = next, below, 0.91*radius
		}
		if i == 0 {
			tip = at
		}
	}

	// The back of the hand, through which the bones show more or less.
	back := rng.between(0.1, 0.35)
	bones = append(bones, bone{from: r2.Vec{X: 0.7}, to: r2.Vec{X: -0.1}, radius: 0.68, endRadius: 0.9, level: back, endLevel: back, material: skin})

	root := r2.Vec{X: 0.7, Y: -0.4}
	end := r2.Add(root, r2.Scale(rng.between(1.9, 2.5), heading(math.Pi+0.35+rng.between(0, 0.2+0.7*o.Spread))))
	if pinch {
		end = r2.Add(tip, r2.Vec{X: rng.between(0.2, 0.7), Y: -rng.between(0.35, 1.1)})
	}
	along := func(t, bow float64) r2.Vec {
		return r2.Add(r2.Add(root, r2.Scale(t, r2.Sub(end, root))), r2.Vec{Y: -bow})
	}
	base, joint := along(0.45, rng.between(0.15, 0.45)), along(0.76, rng.between(0.1, 0.3))
	bones = append(bones,
		bone{from: root, to: base, radius: 0.5, endRadius: 0.32 * stout, level: 0.1, material: skin},
		bone{from: r2.Vec{X: -0.3, Y: -0.55}, to: base, radius: 0.35, endRadius: 0.28, material: skin},
		bone{from: base, to: joint, radius: 0.3 * stout, endRadius: 0.26 * stout, material: skin, joint: true},
		bone{from: joint, to: end, radius: 0.26 * stout, endRadius: 0.21 * stout, endLevel: -0.1, material: skin, joint: true, nail: true},
	)
	bones = append(bones, armBones(rng, skin, cloth)...)

	side := pick(rng, 1.0, -1)
	place := func(p r2.Vec) r2.Vec { return r2.Vec{X: p.X - tip.X, Y: side * (p.Y - tip.Y)} }
	for i := range bones {
		bones[i].from, bones[i].to = place(bones[i].from), place(bones[i].to)
	}
	return bones
}

// armBones returns the arm behind a palm at the origin: bare or in a sleeve, and perhaps with a watch.
func armBones(rng *random, skin, cloth *material) []bone {
	wrist, direction := r2.Vec{X: 1.1}, heading(rng.within(0.5))
	at := func(distance float64) r2.Vec { return r2.Add(wrist, r2.Scale(distance, direction)) }
	radius := rng.between(0.58, 0.75)
	bones := []bone{{from: wrist, to: at(6), radius: radius, endRadius: 1.5 * radius, level: 0.15, endLevel: 0.15, material: skin, joint: true}}
	if rng.chance(0.15) {
		across := r2.Scale(0.8*radius, r2.Vec{X: -direction.Y, Y: direction.X})
		strap, dial := randomCloth(rng, rng.anyColour()), rng.between(0.2, 0.5)
		bones = append(bones,
			bone{from: r2.Sub(at(0.5), across), to: r2.Add(at(0.5), across), radius: 0.22, endRadius: 0.22, level: 1, endLevel: 1, material: strap},
			bone{from: at(0.5), to: at(0.51), radius: dial, endRadius: dial, level: 1.2, endLevel: 1.2, material: randomCloth(rng, rng.anyColour())},
		)
	}
	cuff, width := pick(rng, rng.between(0.6, 1.8), rng.between(0.6, 1.8), rng.between(2, 6), 6), radius*rng.between(1.15, 1.6)
	for _, length := range []float64{1.2, 2, 3, 10} {
		wider := width * rng.between(1, 1.2)
		bones = append(bones, bone{from: r2.Add(at(cuff), rng.vec(0.12)), to: at(cuff + length), radius: width, endRadius: wider, level: 1.5, endLevel: 1.5, material: cloth})
		cuff, width = cuff+length, wider*rng.between(0.95, 1.1)
	}
	return bones
}

// thingBones returns a heap of rounded shapes about the origin, which stands for a head, a cup, a phone or a cloth.
func thingBones(rng *random, o Occluder) []bone {
	materials := []*material{randomCloth(rng, o.Colour), randomCloth(rng, o.Cloth)}
	var bones []bone
	var at r2.Vec
	for i := range 1 + rng.intN(4) {
		radius, level := rng.between(0.35, 1.5), 0.1*float64(i)
		bones = append(bones, bone{
			from: at, to: r2.Add(at, rng.vec(pick(rng, 0.01, 2))), radius: radius, endRadius: radius * rng.between(0.8, 1.2),
			level: level, endLevel: level, material: pick(rng, materials...),
		})
		at = rng.vec(1.2)
	}
	return bones
}
