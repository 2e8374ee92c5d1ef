package grid

import (
	"image"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/align"
	"github.com/crescent/crescent/internal/field"
)

// align improves a guess at where the board of s lies in img, by matching
// tiles and fitting a homography to those that agree, until nothing moves.
func (s *template) align(guess Lattice, img image.Image) Motion {
	const (
		rounds    = 5
		converged = 0.15 // pixels of the template; about what the matching resolves

		leastMatch = 0.45 // the correlation under which a tile has changed, or shows nothing
		setback    = 0.01 // a fall in agreement that is more than noise
	)
	tiles := s.tiles()
	var best Motion
	for range rounds {
		other := s.redrawn(guess, img)
		var from, to []r2.Vec
		agreement, unseen := 0.0, 0
		for _, t := range tiles {
			centre := align.Centre(t)
			if !other.inFrame(centre) {
				unseen++
				continue
			}
			scores := field.Match(s.Field, other.Field, t, fineReach)
			agreement += max(0, float64(scores.V[len(scores.V)/2]))
			if shift, score := scores.Peak(); score > leastMatch && max(math.Abs(shift.X), math.Abs(shift.Y)) < fineReach {
				from, to = append(from, centre), append(to, r2.Add(centre, shift))
			}
		}
		// A tile that has left the frame speaks neither for the guess nor against it.
		agreement = (agreement + leastAgreement*float64(unseen)) / float64(len(tiles))
		if 2*unseen >= len(tiles) || agreement < best.Agreement-setback {
			break
		}
		best = Motion{guess, agreement}
		h, ok := consensus(from, to, max(6, len(tiles)/6))
		if !ok {
			break
		}
		step := 0.0
		for _, t := range tiles {
			step = max(step, r2.Norm(r2.Sub(h.Apply(align.Centre(t)), align.Centre(t))))
		}
		if !(converged < step && step < 4*fineReach) {
			break
		}
		guess = s.moved(guess, h)
	}
	return best
}

// A pair agrees with a sampled map to within sampleTolerance, in pixels of the template,
// and with each refit of it to within the next of refitTolerances.
const sampleTolerance, samples = 0.8, 60

var refitTolerances = []float64{1.2, 0.8, 0.5, 0.3}

// consensus fits a homography to the largest group of pairs that agree on one. The motion
// is small, so affine samples are enough, at a fraction of the cost of [FitHomographyRobust].
// It fails if there are fewer than least of them.
func consensus(from, to []r2.Vec, least int) (Homography, bool) {
	if len(from) < least {
		return Homography{}, false
	}
	var near, far []r2.Vec
	keep := func(h Homography, tolerance float64) int {
		near, far = near[:0], far[:0]
		for i, p := range from {
			if r2.Norm2(r2.Sub(h.Apply(p), to[i])) < tolerance*tolerance {
				near, far = append(near, p), append(far, to[i])
			}
		}
		return len(near)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	best := Identity()
	most := keep(best, sampleTolerance)
	for range samples {
		i, j, k := rng.IntN(len(from)), rng.IntN(len(from)), rng.IntN(len(from))
		h := affineThrough([3]r2.Vec{from[i], from[j], from[k]}, [3]r2.Vec{to[i], to[j], to[k]})
		if n := keep(h, sampleTolerance); n > most {
			best, most = h, n
		}
	}
	for _, tolerance := range refitTolerances {
		if keep(best, tolerance) < least {
			return best, tolerance < 1
		}
		h, err := FitHomography(near, far)
		if err != nil {
			return best, false
		}
		best = h
	}
	return best, true
}

// affineThrough returns the affine map of three pairs, which is not finite if they lie in a line.
func affineThrough(from, to [3]r2.Vec) Homography {
	basis := func(p [3]r2.Vec) Homography {
		u, v := r2.Sub(p[1], p[0]), r2.Sub(p[2], p[0])
		return Homography{u.X, v.X, p[0].X, u.Y, v.Y, p[0].Y, 0, 0, 1}
	}
	return basis(from).Inverse().Then(basis(to))
}
