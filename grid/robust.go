package grid

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// RobustOptions are the options of [FitHomographyRobust]. Nil means the defaults.
type RobustOptions struct {
	// Tolerance is how far from its point of to an inlier may land. The default is 3.
	Tolerance float64

	// MaxSamples bounds the number of samples of four pairs that are tried. The
	// default of 10,000 is enough for up to 80% outliers.
	MaxSamples int
}

const (
	defaultTolerance  = 3
	defaultMaxSamples = 10_000

	// Sampling stops once the chance of having drawn no four inliers is below
	// missChance. Four noisy inliers may still lead to a second-best fit, as where
	// the matches lie on two planes, so it never stops before leastSamples.
	missChance   = 1e-4
	leastSamples = 200

	// A sample a little worse than the best may lie in the basin of a better fit.
	promising = 0.9

	mostRefits = 10
)

// FitHomographyRobust is like [FitHomography] for pairs of which many are wrong. It
// also reports, for each pair, whether the result takes it to within the tolerance.
// A pair that is not finite is an outlier. The same pairs always give the same result.
//
// Any four pairs fit some homography, so judge the result by the number of its inliers.
// Pairs that end at one place, as when a matcher gives many points the same partner, count as one.
//
// The method is RANSAC with local optimisation (Chum, Matas and Kittler, 2003), Tukey's
// biweight as the score, and an early end to the scoring of bad samples (Capel, 2005).
func FitHomographyRobust(from, to []r2.Vec, opts *RobustOptions) (h Homography, inliers []bool, err error) {
	if err := checkPairs(from, to); err != nil {
		return Homography{}, nil, err
	}
	var o RobustOptions
	if opts != nil {
		o = *opts
	}
	if !(o.Tolerance >= 0) || o.MaxSamples < 0 {
		return Homography{}, nil, fmt.Errorf("a robust fit needs a tolerance and a number of samples of 0 or more, got %g and %d", o.Tolerance, o.MaxSamples)
	}
	tolerance := cmp.Or(o.Tolerance, defaultTolerance)
	p := pairPool.Get().(*pairs)
	defer pairPool.Put(p)
	p.reset(from, to, tolerance)
	h, ok := p.search(cmp.Or(o.MaxSamples, defaultMaxSamples))
	if !ok {
		return Homography{}, nil, fmt.Errorf("%w: no four of them fix a homography", ErrDegenerate)
	}
	inliers = make([]bool, len(from))
	for i := range inliers {
		q := pair{from: from[i], to: to[i]}
		inliers[i] = q.miss(&h) < p.square
	}
	return h, inliers, nil
}

// search returns the best fit that up to limit samples lead to.
func (p *pairs) search(limit int) (h Homography, ok bool) {
	rng := rand.NewPCG(1, 1)
	best, bestSample := 0.0, 0.0
	for drawn, needed := 0, limit; drawn < needed && len(p.all) >= 4; drawn++ {
		guess, ok := p.sample(rng)
		if !ok {
			continue
		}
		score := p.score(&guess, promising*bestSample)
		if bestSample = max(bestSample, score); score < promising*bestSample || !p.addsToBest() {
			continue
		}
		if guess, score = p.refit(guess, score); score > best {
			h, best = guess, score
			clean := math.Pow(p.keepAsBest(), 4)
			needed = int(min(max(math.Log(missChance)/math.Log1p(-clean), leastSamples), float64(limit)))
		}
	}
	return h, best > 0
}

// sample returns the homography of four pairs drawn at random. It refuses four of which
// three lie in a line, or that no view of a plane could show, with some triangles
// mirrored and others not.
func (p *pairs) sample(rng *rand.PCG) (h Homography, ok bool) {
	var from, to [4]r2.Vec
	for k := range from {
		i, _ := bits.Mul64(rng.Uint64(), uint64(len(p.all)))
		if len(p.all) == 4 {
			i = uint64(k)
		}
		from[k], to[k] = p.all[i].from, p.all[i].to
	}
	// turn returns twice the signed area of a triangle, or 0 if it is flat.
	turn := func(q *[4]r2.Vec, i int) float64 {
		const flattest = 1e-6
		a, b := r2.Sub(q[(i+1)&3], q[i]), r2.Sub(q[(i+2)&3], q[i])
		if area := r2.Cross(a, b); math.Abs(area) > flattest*(r2.Norm2(a)+r2.Norm2(b)) {
			return area
		}
		return 0
	}
	hand := turn(&from, 0) * turn(&to, 0)
	for i := 1; i < 4; i++ {
		if !(turn(&from, i)*turn(&to, i)*hand > 0) {
			return Homography{}, false
		}
	}
	return throughFour(from, to), true
}

// throughFour returns the homography of four pairs, by way of the unit square.
func throughFour(from, to [4]r2.Vec) Homography {
	// Both are taken from their first points, so that far coordinates lose no digits.
	fromSquare := func(q *[4]r2.Vec) (u, v r2.Vec, g, h float64) {
		a, c, b := r2.Sub(q[1], q[0]), r2.Sub(q[2], q[0]), r2.Sub(q[3], q[0])
		u, v = r2.Sub(a, c), r2.Sub(b, c)
		bow := r2.Scale(1/r2.Cross(u, v), r2.Sub(c, r2.Add(a, b)))
		g, h = r2.Cross(bow, v), r2.Cross(u, bow)
		return r2.Scale(1+g, a), r2.Scale(1+h, b), g, h
	}
	a, b, g, h := fromSquare(&from)
	c, d, k, l := fromSquare(&to)
	// A row of the result, from a row of the second map times the inverse of the first.
	perArea := 1 / r2.Cross(a, b)
	row := func(s, t, one float64) (x, y, w float64) {
		x, y = (s*b.Y-t*a.Y)*perArea, (t*a.X-s*b.X)*perArea
		return x, y, one - x*from[0].X - y*from[0].Y
	}
	var m Homography
	m[6], m[7], m[8] = row(k-g, l-h, 1)
	m[0], m[1], m[2] = row(c.X+to[0].X*(k-g), d.X+to[0].X*(l-h), to[0].X)
	m[3], m[4], m[5] = row(c.Y+to[0].Y*(k-g), d.Y+to[0].Y*(l-h), to[0].Y)
	return m
}

// refit fits h, which was scored last, to its own inliers for as long as that improves it.
func (p *pairs) refit(h Homography, score float64) (Homography, float64) {
	const settled = 1.002 // a gain that is worth no further round
	for range mostRefits {
		next, ok := p.fitInliers(&h)
		if !ok {
			break
		}
		last, s := score, p.score(&next, 0)
		if s <= last {
			p.inliers, p.spare = p.spare, p.inliers
			break
		}
		if h, score = next, s; s < settled*last {
			break
		}
	}
	return h, score
}
