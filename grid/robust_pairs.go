package grid

import (
	"math"
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
)

// pairs are the data of a robust fit, and its storage.
type pairs struct {
	all    []pair // the finite ones, in an order of which every beginning is a fair sample
	weight float64
	square float64 // of the tolerance

	inliers, spare []int32 // of the map that was scored last, and of the one before
	inBest         []bool
	cells          []cell
}

type pair struct {
	from, to r2.Vec
	weight   float64 // 1 over the number of pairs that end in the same cell
}

// A cell is a square as wide as the tolerance, in a hash table.
type cell struct {
	key   uint32
	pairs int32
}

var pairPool = sync.Pool{New: func() any { return new(pairs) }}

func (p *pairs) reset(from, to []r2.Vec, tolerance float64) {
	n, size := len(from), bits.Len(uint(len(from)))+2
	p.all, p.inliers, p.spare = kernel.Resize(p.all, n)[:0], kernel.Resize(p.inliers, n), kernel.Resize(p.spare, n)
	p.inBest, p.cells = kernel.Resize(p.inBest, n), kernel.Resize(p.cells, 1<<size)
	p.square = tolerance * tolerance
	clear(p.inBest)
	clear(p.cells)

	// Steps of the golden section spread most evenly. One with no factor of n visits every pair.
	step := int(float64(n) / math.Phi)
	for gcd(step, n) != 1 {
		step++
	}
	all, cells, homes, perCell := p.all, p.cells, p.spare, 1/tolerance
	for i, left := 0, n; left > 0; left-- {
		if i += step; i >= n {
			i -= n
		}
		if sum := from[i].X + from[i].Y + to[i].X + to[i].Y; sum-sum != 0 { // not finite
			continue
		}
		hash := (uint64(int64(to[i].X*perCell))*0x9e3779b97f4a7c15 + uint64(int64(to[i].Y*perCell))) * 0xbf58476d1ce4e5b9
		home := int(hash >> (64 - size))
		for cells[home].pairs > 0 && cells[home].key != uint32(hash) {
			home = (home + 1) & (len(cells) - 1)
		}
		cells[home] = cell{uint32(hash), cells[home].pairs + 1}
		homes[len(all)], all = int32(home), append(all, pair{from: from[i], to: to[i]})
	}
	total := 0.0
	for i := range all {
		all[i].weight = 1 / float64(cells[homes[i]].pairs)
		total += all[i].weight
	}
	p.all, p.weight = all, total
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// miss returns the square of how far h takes q from its mark. It is kept small enough to be inlined.
func (q *pair) miss(h *Homography) float64 {
	x, y := q.from.X, q.from.Y
	w := 1 / (h[6]*x + h[7]*y + h[8])
	x, y = (h[0]*x+h[1]*y+h[2])*w-q.to.X, (h[3]*x+h[4]*y+h[5])*w-q.to.Y
	return x*x + y*y
}

// score lists the inliers of h, and counts them by how closely they fit. It gives up and
// returns 0 once the pairs so far make it very unlikely that the score reaches wanted.
func (p *pairs) score(h *Homography, wanted float64) (score float64) {
	const (
		firstLook  = 16  // pairs
		deviations = 2.5 // so a look loses under 1 in 100 of the samples that only just reach it
	)
	p.inliers, p.spare = p.spare, p.inliers
	inliers, share := p.inliers[:len(p.all)], wanted/float64(len(p.all))
	square, perSquare := p.square, 1/p.square
	for seen, n := 0, 0; seen < len(p.all); {
		block, first := p.all[seen:min(seen+max(firstLook, seen/2), len(p.all))], n
		for i := range block {
			inliers[n] = int32(seen + i)
			if block[i].miss(h) < square {
				n++ // and nothing more, so that it takes no branch
			}
		}
		for _, i := range inliers[first:n] {
			q := &p.all[i]
			fit := 1 - q.miss(h)*perSquare
			score += q.weight * fit * fit * fit
		}
		seen, p.inliers = seen+len(block), inliers[:n]
		expected := share * float64(seen)
		if score < expected-deviations*math.Sqrt(expected*(1-share)) {
			return 0
		}
	}
	return score
}

// addsToBest reports whether the map that was scored last has an inlier that the best lacks.
func (p *pairs) addsToBest() bool {
	for _, i := range p.inliers {
		if !p.inBest[i] {
			return true
		}
	}
	return false
}

// keepAsBest notes the present inliers, and returns their share: by number or by weight, whichever is less.
func (p *pairs) keepAsBest() float64 {
	clear(p.inBest)
	weight := 0.0
	for _, i := range p.inliers {
		p.inBest[i], weight = true, weight+p.all[i].weight
	}
	return min(float64(len(p.inliers))/float64(len(p.all)), weight/p.weight)
}

// moments are the sums of w·xx, w·xy, w·yy, w·x, w·y and w.
type moments [6]float64

func (m *moments) add(w, x, y float64) {
	wx, wy := w*x, w*y
	m[0] += wx * x
	m[1] += wx * y
	m[2] += wy * y
	m[3] += wx
	m[4] += wy
	m[5] += w
}

// fitInliers returns the least-squares fit to the inliers of h. It is the direct linear transform
// by its normal equations, with each pair divided by its depth under h, so that errors are distances.
func (p *pairs) fitInliers(h *Homography) (Homography, bool) {
	if len(p.inliers) <= 4 {
		return Homography{}, false
	}
	// Any inlier is central enough as an origin, and Cholesky's method needs no scaling.
	origin := p.all[p.inliers[0]]
	var one, byU, byV, bySquare moments
	for _, i := range p.inliers {
		q := &p.all[i]
		depth := h[6]*q.from.X + h[7]*q.from.Y + h[8]
		w := q.weight / (depth * depth)
		x, y, u, v := q.from.X-origin.from.X, q.from.Y-origin.from.Y, q.to.X-origin.to.X, q.to.Y-origin.to.Y
		one.add(w, x, y)
		byU.add(w*u, x, y)
		byV.add(w*v, x, y)
		bySquare.add(w*(u*u+v*v), x, y)
	}
	normal := blas64.Symmetric{N: 8, Stride: 8, Uplo: blas.Upper, Data: []float64{
		one[0], one[1], one[3], 0, 0, 0, -byU[0], -byU[1],
		0, one[2], one[4], 0, 0, 0, -byU[1], -byU[2],
		0, 0, one[5], 0, 0, 0, -byU[3], -byU[4],
		0, 0, 0, one[0], one[1], one[3], -byV[0], -byV[1],
		0, 0, 0, 0, one[2], one[4], -byV[1], -byV[2],
		0, 0, 0, 0, 0, one[5], -byV[3], -byV[4],
		0, 0, 0, 0, 0, 0, bySquare[0], bySquare[1],
		0, 0, 0, 0, 0, 0, 0, bySquare[2],
	}}
	factor, ok := lapack64.Potrf(normal)
	if !ok {
		return Homography{}, false
	}
	fit := Homography{byU[3], byU[4], byU[5], byV[3], byV[4], byV[5], -bySquare[3], -bySquare[4], 1}
	lapack64.Potrs(factor, blas64.General{Rows: 8, Cols: 1, Stride: 1, Data: fit[:8]})
	return translation(r2.Scale(-1, origin.from)).Then(fit).Then(translation(origin.to)), true
}
