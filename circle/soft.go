package circle

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
)

// Along an edge that is several pixels wide, noise decides where each ray is steepest, and many
// circles fit those places equally well. Such an edge is placed at the centroid of its whole slope.
const (
	// softSteps is the width of the slope, in half grains, beyond which an edge is soft: that of a
	// blur whose standard deviation is about 1.5 grains.
	softSteps = 10
	// foot is the share of the greatest slope at which an edge ends. Of 0.1 to 0.3, it left
	// the least difference between starts on 64 real dots.
	foot = 0.15
	// widest is how far the rays reach, in radii.
	widest = 1.9
)

// A profile is how the levels of one channel change along the rays of a circle.
type profile struct {
	fan
	levels []uint8
	sign   int       // 1 if it grows lighter outwards at the edge, and otherwise -1
	slopes []float64 // the usual one at each step, or NaN until it is wanted
	edges  []edge
}

// settle moves c onto the middle of the soft edge that it lies on, and reports whether there is one.
// The result is a fixed point of steps that depend on nothing but the last circle, so any start on
// that edge gives it. If the edge turns out to be sharp, the circle is the best so far.
func settle(p planes, c Circle, contrast float64) (d Detection, soft bool) {
	const mostRounds, settled = 60, 0.004 // in grains
	var pr profile
	d.Circle = c
	last, gain := Circle{}, 1.0
	for range mostRounds {
		grain := grainOf(d.Radius)
		pr.read(p, d.Circle, grain)
		lo, hi, floor := pr.extent(int(d.Radius/pr.step + 0.5))
		if hi-lo < softSteps || floor <= 0 {
			return d, false
		}
		next := pr.fit(p, d.Center, lo, hi, floor, contrast)
		if !(next.Score >= leastScore && c.Radius/2 < next.Radius && next.Radius < 1.5*c.Radius && c.Contains(next.Center)) {
			return Detection{Circle: c}, false
		}
		// A ripple at the foot may be part of the edge in one round and not in the next, so each turn back halves the steps.
		step := Circle{r2.Sub(next.Center, d.Center), next.Radius - d.Radius}
		if r2.Dot(step.Center, last.Center)+step.Radius*last.Radius < 0 {
			gain /= 2
		}
		last, d = step, Detection{Circle{r2.Add(d.Center, r2.Scale(gain, step.Center)), d.Radius + gain*step.Radius}, next.Score}
		if gain*(r2.Norm(step.Center)+math.Abs(step.Radius)) < settled*grain {
			break
		}
	}
	return d, true
}

// read samples the rays of c, and picks the channel that changes most near its outline.
func (pr *profile) read(p planes, c Circle, grain float64) {
	pr.lay(mostRays, 0, widest*c.Radius+3*grain, grain/2)
	pr.sample(p, c.Center)
	at, most := int(c.Radius/pr.step+0.5), -1
	inner, outer := max(at-softSteps/4, 0)*mostRays, min(at+softSteps/4, pr.steps-1)*mostRays
	for _, levels := range pr.values {
		rise := 0
		for ray := range mostRays {
			rise += int(levels[outer+ray]) - int(levels[inner+ray])
		}
		for _, sign := range [...]int{1, -1} {
			if sign*rise > most {
				pr.levels, pr.sign, most = levels, sign, sign*rise
			}
		}
	}
	pr.slopes = pr.slopes[:0]
	for range pr.steps {
		pr.slopes = append(pr.slopes, math.NaN())
	}
}

// rise returns by how much a ray rises over the four steps about step i.
func (pr *profile) rise(ray, i int) int {
	return pr.sign * (int(pr.levels[(i+2)*mostRays+ray]) - int(pr.levels[(i-2)*mostRays+ray]))
}

// slope returns the mean rise at step i of the middle half of the rays, which leaves out lines and neighbours.
func (pr *profile) slope(i int) float64 {
	if i < 2 || i >= pr.steps-2 {
		return 0
	}
	if math.IsNaN(pr.slopes[i]) {
		var rises [mostRays]int
		for ray := range rises {
			rises[ray] = pr.rise(ray, i)
		}
		field.Select(rises[:], mostRays/4)
		field.Select(rises[mostRays/4:], mostRays/2)
		sum := 0
		for _, rise := range rises[mostRays/4:][:mostRays/2] {
			sum += rise
		}
		pr.slopes[i] = float64(sum) / (mostRays / 2)
	}
	return pr.slopes[i]
}

// extent returns the first and the last step of the edge that a step lies on, and the slope at its foot.
func (pr *profile) extent(at int) (lo, hi int, floor float64) {
	for top := -1; top != at && pr.slope(at) > 0; {
		top, floor = at, foot*pr.slope(at)
		for lo = top; pr.slope(lo-1) > floor; {
			lo--
		}
		for hi = top; pr.slope(hi+1) > floor; {
			hi++
		}
		for i := lo; i <= hi; i++ {
			if pr.slope(i) > pr.slope(at) {
				at = i
			}
		}
	}
	return lo, hi, floor
}

// fit returns the circle of the edge between two steps of the rays from origin.
func (pr *profile) fit(p planes, origin r2.Vec, lo, hi int, floor, contrast float64) Detection {
	var sum, moment float64
	for i := lo; i <= hi; i++ {
		sum, moment = sum+pr.slope(i)-floor, moment+(pr.slope(i)-floor)*pr.distance(float64(i))
	}
	radius, width := moment/sum, float64(hi-lo)*pr.step
	pr.edges = pr.edges[:0]
	for ray := range mostRays {
		var whole, sum, moment float64
		for i := lo; i <= hi; i++ {
			// The window fades to nothing at the edge's foot, so a step more or less makes no jump.
			rise := float64(pr.rise(ray, i)) / 4
			weight := max(rise, 0) * min(pr.slope(i)/floor-1, 1)
			whole, sum, moment = whole+rise, sum+weight, moment+weight*pr.distance(float64(i))
		}
		way := pr.direction(ray)
		if whole >= contrast && sum > 0 && p.holds(r2.Add(origin, r2.Scale(pr.distance(float64(hi)), way)), 0) {
			pr.edges = append(pr.edges, edge{r2.Scale(moment/sum, way), ray, 1 - contrast/whole})
		}
	}
	rings := []ringFit{{radius, pr.edges}}
	centre := improve(r2.Vec{}, rings, radius)
	_, hits := rings[0].hits(centre, width/3)
	return Detection{Circle{r2.Add(origin, centre), radius}, float64(hits) / mostRays}
}
