package grid

import (
	"fmt"
	"math"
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

	mostRefits = 10
)

// FitHomographyRobust is like [FitHomography] for pairs of which many are wrong. It
// also reports, for each pair, whether the result takes it to within the tolerance.
// A pair that is not finite is an outlier. The same pairs always give the same result.
//
// Any four pairs fit some homography, so judge the result by the number of its inliers.
// The method is RANSAC with local optimisation (Chum, Matas and Kittler, 2003), and
// Tukey's biweight as the score.
func FitHomographyRobust(from, to []r2.Vec, opts *RobustOptions) (h Homography, inliers []bool, err error) {
	if err := checkPairs(from, to); err != nil {
		return Homography{}, nil, err
	}
	p, limit := pairs{from, to, defaultTolerance}, defaultMaxSamples
	if opts != nil {
		if !(opts.Tolerance >= 0) || opts.MaxSamples < 0 {
			return Homography{}, nil, fmt.Errorf("a robust fit needs a tolerance and a number of samples of 0 or more, got %g and %d", opts.Tolerance, opts.MaxSamples)
		}
		if opts.Tolerance > 0 {
			p.tolerance = opts.Tolerance
		}
		if opts.MaxSamples > 0 {
			limit = opts.MaxSamples
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	best, bestSample := 0.0, 0.0
	for drawn, needed := 0, limit; drawn < needed; drawn++ {
		guess, ok := p.sample(rng)
		if !ok {
			continue
		}
		// A sample a little worse than the best may lie in the basin of a better fit.
		const promising = 0.9
		score, _ := p.score(guess)
		if bestSample = max(bestSample, score); score < promising*bestSample || best > 0 && !p.addsTo(guess, h) {
			continue
		}
		if guess, score = p.refit(guess, score); score > best {
			h, best = guess, score
			_, count := p.score(h)
			clean := math.Pow(float64(count)/float64(len(from)), 4)
			needed = int(min(max(math.Log(missChance)/math.Log1p(-clean), leastSamples), float64(limit)))
		}
	}
	if best == 0 {
		return Homography{}, nil, fmt.Errorf("%w: no four of them fix a homography", ErrDegenerate)
	}
	inliers = make([]bool, len(from))
	for i := range inliers {
		inliers[i] = p.miss(h, i) < 1
	}
	return h, inliers, nil
}

// pairs are the data of a robust fit.
type pairs struct {
	from, to  []r2.Vec
	tolerance float64
}

// miss returns the square of how far h takes pair i from its mark, in tolerances.
func (p pairs) miss(h Homography, i int) float64 {
	return r2.Norm2(r2.Sub(h.Apply(p.from[i]), p.to[i])) / (p.tolerance * p.tolerance)
}

// score counts the inliers of h: by how closely they fit, and plainly.
func (p pairs) score(h Homography) (score float64, count int) {
	for i := range p.from {
		if m := p.miss(h, i); m < 1 {
			score, count = score+(1-m)*(1-m)*(1-m), count+1
		}
	}
	return score, count
}

// addsTo reports whether guess has an inlier that h lacks.
func (p pairs) addsTo(guess, h Homography) bool {
	for i := range p.from {
		if p.miss(guess, i) < 1 && !(p.miss(h, i) < 1) {
			return true
		}
	}
	return false
}

// sample returns the homography of four pairs drawn at random. It refuses four of which
// three lie in a line, or that no view of a plane could show, with some triangles
// mirrored and others not.
func (p pairs) sample(rng *rand.Rand) (h Homography, ok bool) {
	var from, to [4]r2.Vec
	for k := range from {
		i := rng.IntN(len(p.from))
		if len(p.from) == 4 {
			i = k
		}
		from[k], to[k] = p.from[i], p.to[i]
	}
	turn := func(q *[4]r2.Vec, i int) float64 {
		a, b := r2.Sub(q[(i+1)%4], q[i]), r2.Sub(q[(i+2)%4], q[i])
		return r2.Cross(a, b) / (r2.Norm2(a) + r2.Norm2(b))
	}
	const flattest = 1e-6
	hand := turn(&from, 0) * turn(&to, 0)
	for i := range 4 {
		a, b := turn(&from, i), turn(&to, i)
		if !(math.Abs(a) > flattest && math.Abs(b) > flattest && a*b*hand > 0) {
			return Homography{}, false
		}
	}
	return throughFour(from, to), true
}

// throughFour returns the homography of four pairs, by way of the unit square.
func throughFour(from, to [4]r2.Vec) Homography {
	// Both are taken from their first points, so that far coordinates lose no digits.
	fromSquare := func(q [4]r2.Vec) Homography {
		a, c, b := r2.Sub(q[1], q[0]), r2.Sub(q[2], q[0]), r2.Sub(q[3], q[0])
		u, v := r2.Sub(a, c), r2.Sub(b, c)
		bow := r2.Sub(c, r2.Add(a, b))
		g, h := r2.Cross(bow, v)/r2.Cross(u, v), r2.Cross(u, bow)/r2.Cross(u, v)
		return Homography{a.X * (1 + g), b.X * (1 + h), 0, a.Y * (1 + g), b.Y * (1 + h), 0, g, h, 1}
	}
	return translation(r2.Scale(-1, from[0])).Then(fromSquare(from).Inverse()).Then(fromSquare(to)).Then(translation(to[0]))
}

// refit fits h, whose score is given, to its own inliers for as long as that improves it.
func (p pairs) refit(h Homography, score float64) (Homography, float64) {
	var from, to []r2.Vec
	for range mostRefits {
		from, to = from[:0], to[:0]
		for i := range p.from {
			if p.miss(h, i) < 1 {
				from, to = append(from, p.from[i]), append(to, p.to[i])
			}
		}
		next, err := FitHomography(from, to)
		if err != nil {
			break
		}
		s, _ := p.score(next)
		if s <= score {
			break
		}
		h, score = next, s
	}
	return h, score
}
