package diff

import (
	"image"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/align"
	"github.com/crescent/crescent/internal/field"
)

// A level is both pictures at one scale, with their origins at (0, 0).
type level struct {
	a, b   *image.Gray
	model  Model
	toFull grid.Homography // from the level's pixels to those of the pictures
	toUnit grid.Homography // from the level's pixels to the coordinates of a step, in which a is about ±1
	tiles  []alignTile
	patch  patch
}

func newLevel(a, b *image.Gray, scale float64, model Model) *level {
	a.Rect, b.Rect = a.Rect.Sub(a.Rect.Min), b.Rect.Sub(b.Rect.Min)
	unit := 2 / float64(max(a.Rect.Dx(), a.Rect.Dy()))
	return &level{
		a: a, b: b, model: model, tiles: cutTiles(a),
		toFull: grid.Similarity(scale, 0, r2.Vec{X: (scale - 1) / 2, Y: (scale - 1) / 2}),
		toUnit: grid.Similarity(unit, 0, r2.Scale(-unit, align.Centre(a.Rect))),
	}
}

// local returns a motion of the pictures in the pixels of l.
func (l *level) local(h grid.Homography) grid.Homography {
	return l.toFull.Then(h).Then(l.toFull.Inverse())
}

// apart returns the farthest that two motions of the pictures take a tile from each other, in the pixels of l.
func (l *level) apart(g, h grid.Homography) float64 {
	g, h = l.local(g), l.local(h)
	most := 0.0
	for i := range l.tiles {
		most = max(most, r2.Norm2(r2.Sub(g.Apply(l.tiles[i].centre), h.Apply(l.tiles[i].centre))))
	}
	return math.Sqrt(most)
}

// A fit is a motion of the pictures, and how well it suits a level.
type fit struct {
	motion    grid.Homography
	overlap   float64 // the share of a's detail that it takes into b
	agreement float64 // from 0 to 1, of that share
}

// merit ranks fits. Where a pattern repeats, the one that leaves least out of the picture wins.
func (f fit) merit() float64 {
	const outside = 0.6 // of the agreement; leaves room for a few marks on a pattern to decide
	if f.overlap < leastOverlap {
		return 0
	}
	return f.agreement * (f.overlap + outside*(1-f.overlap))
}

// compare matches each tile with what lies in b after a motion.
func (l *level) compare(motion grid.Homography) fit {
	h := l.local(motion)
	var all, seen, agreed float64
	for i := range l.tiles {
		t := &l.tiles[i]
		all += t.strength
		if t.seen = l.patch.sample(l.b, t.centre, &h); t.seen {
			t.match(&l.patch)
			// A high power tells the same thing from a like one, such as another edge in that direction.
			square := t.correlation * max(t.correlation, 0)
			seen, agreed = seen+t.strength, agreed+t.strength*square*square
		}
	}
	if seen == 0 {
		return fit{motion: motion}
	}
	return fit{motion, seen / all, agreed / seen}
}

// improve takes steps of Gauss and Newton from a motion until it settles.
func (l *level) improve(motion grid.Homography) fit {
	const (
		mostSteps = 20
		settled   = 0.02 // pixels of the level
	)
	for step := 1; ; step++ {
		f := l.compare(motion)
		normal, pull := l.equations()
		var x mat.VecDense
		var solver mat.Cholesky
		if !solver.Factorize(normal) || solver.SolveVecTo(&x, pull) != nil {
			return f
		}
		// The step says how a would have to move, so its inverse goes before the motion.
		toUnit := l.toFull.Inverse().Then(l.toUnit)
		next := toUnit.Then(smallMotion(x.RawVector().Data).Inverse()).Then(toUnit.Inverse()).Then(motion)
		if moved := l.apart(motion, next); moved < settled {
			f.motion = next
			return f
		} else if step == mostSteps || !(moved < patchSide) {
			return f
		}
		motion = next
	}
}

// equations returns the normal equations of the next step, from the last comparison.
func (l *level) equations() (*mat.SymDense, *mat.VecDense) {
	const (
		leastMisfit = 0.03 // about that between two samples of one circuit board
		damping     = 1e-4 // keeps still what the tiles leave open
	)
	misfits := []float64{1}
	for i := range l.tiles {
		if t := &l.tiles[i]; t.seen && t.strength > 0.5 {
			misfits = append(misfits, 1-t.correlation)
		}
	}
	usual := 2*field.Median(misfits) + leastMisfit
	n := l.model.freedoms()
	normal, pull := make([]float64, n*n), make([]float64, n)
	for i := range l.tiles {
		t := &l.tiles[i]
		if !t.seen || t.correlation <= 0 {
			continue
		}
		// These are Geman and McClure's weights, under which what has changed counts for next to nothing.
		weight := usual / (usual + 1 - t.correlation)
		weight *= weight * t.strength
		slopes := slopesAt(l.toUnit.Apply(t.centre))
		for j, u := range slopes[:n] {
			pull[j] += weight * r2.Dot(u, t.pull) * l.toUnit[0]
			bent := r2.Scale(weight, r2.Vec{X: t.xx*u.X + t.xy*u.Y, Y: t.xy*u.X + t.yy*u.Y})
			for k := j; k < n; k++ {
				normal[j*n+k] += r2.Dot(bent, slopes[k])
			}
		}
	}
	for j, shift := 0, normal[0]+normal[n+1]; j < n; j++ {
		normal[j*n+j] += damping * shift
	}
	return mat.NewSymDense(n, normal), mat.NewVecDense(n, pull)
}

// fixes reports whether the tiles that match under a motion would resist every change of it.
func (l *level) fixes(motion grid.Homography) bool {
	// leastShare is how much of the tiles' movement must be across their edges, in the mean of the
	// squares. Texture has a half, and lines that are parallel to within 2 degrees have less than this.
	const leastShare = 1e-3
	l.compare(motion)
	n := l.model.freedoms()
	// The change that is least resisted exists unless resisted - leastShare·moved is positive definite.
	margin := mat.NewSymDense(n, nil)
	for i := range l.tiles {
		t := &l.tiles[i]
		if !t.seen || t.correlation < leastAgreement {
			continue
		}
		across, slopes := t.across(), slopesAt(l.toUnit.Apply(t.centre))
		for j := range n {
			for k := j; k < n; k++ {
				resisted := r2.Dot(across[0], slopes[j])*r2.Dot(across[0], slopes[k]) + r2.Dot(across[1], slopes[j])*r2.Dot(across[1], slopes[k])
				margin.SetSym(j, k, margin.At(j, k)+t.strength*(resisted-leastShare*r2.Dot(slopes[j], slopes[k])))
			}
		}
	}
	return new(mat.Cholesky).Factorize(margin)
}

func (m Model) freedoms() int { return [...]int{Shift: 2, Rigid: 3, Affine: 6, Homography: 8}[m] }

// slopesAt returns how p moves with each of the numbers of a small motion. A model has the first few.
func slopesAt(p r2.Vec) [8]r2.Vec {
	return [8]r2.Vec{{X: 1}, {Y: 1}, {X: -p.Y, Y: p.X}, {X: p.X}, {Y: p.Y}, {X: p.Y}, r2.Scale(-p.X, p), r2.Scale(-p.Y, p)}
}

// smallMotion returns the small motion that has the given numbers.
func smallMotion(numbers []float64) grid.Homography {
	var x [8]float64
	copy(x[:], numbers)
	return grid.Homography{1 + x[3], x[5], 0, 0, 1 + x[4], 0, x[6], x[7], 1}.Then(grid.Similarity(1, x[2], r2.Vec{X: x[0], Y: x[1]}))
}
