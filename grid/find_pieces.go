package grid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// pieceReach is how far from its place, in cells, a piece stops counting. People
	// miss by about 0.1, and a piece that lay anywhere would score 0.13 on average.
	pieceReach = 0.35

	// mostParallax bounds the common shift of the pieces' tops from their places, in cells.
	// At 0.5 they would be between the places.
	mostParallax = 0.4

	// evenFit is the mean score that says nothing of whether pieces stand on the points.
	evenFit = 0.35

	// A piece's prior counts from leastPrior to mostPrior, so that a position that is posed
	// against the rules cannot outweigh the lines.
	leastPrior, mostPrior = -1, 2

	// fewestPieces on their points, or where they belong, say as much as pieces can.
	fewestPieces = 6
)

// A pieceFit says how well the pieces on a board suit it.
type pieceFit struct {
	mean          // their scores, from 0 to 1, by how near they are to its points
	prior float64 // the sum of their priors there, weighted by those scores
}

// onPoints and atHome say from -1 to 1 whether the pieces stand on the points, and on those where they belong.
func (f pieceFit) onPoints() float64 { return clamp((f.sum-evenFit*float64(f.n))/fewestPieces, -1, 1) }
func (f pieceFit) atHome() float64   { return clamp(f.prior/(mostPrior*fewestPieces), -1, 1) }

// worth returns the fit in half-lines.
func (f pieceFit) worth() float64 { return pieceWorth*f.sum + f.prior }

// A consultation is what FindOptions.Pieces said of a lattice.
type consultation struct {
	lattice Lattice
	pieces  []Piece
}

// serves reports whether the pieces were sought about where l is, and on cells of its size
// and shape. On any others they would not have looked like pieces.
func (c *consultation) serves(l *Lattice) bool {
	const farthestCentre, mostStretch = 2.5, 0.25 // cells
	centre := c.lattice.Plane(l.centre())
	middle := l.Plane(l.centre())
	for _, step := range [2]r2.Vec{{X: 1}, {Y: 1}} {
		d := r2.Sub(c.lattice.Plane(l.pixel(r2.Add(middle, step))), centre)
		if x, y := math.Abs(d.X), math.Abs(d.Y); !(math.Hypot(max(x, y)-1, min(x, y)) < mostStretch) {
			return false
		}
	}
	return r2.Norm(r2.Sub(centre, c.lattice.Plane(c.lattice.centre()))) < farthestCentre
}

// fitPieces holds against the points of l the latest pieces that were sought near it, if any.
func (s *search) fitPieces(l *Lattice) pieceFit {
	for _, c := range slices.Backward(s.consultations) {
		if c.serves(l) {
			return fitPieces(c.pieces, l)
		}
	}
	return pieceFit{}
}

// fitPieces holds pieces against the points of l. Seen aslant, their tops all
// lie to one side of their points, so the mean miss is taken out first.
func fitPieces(pieces []Piece, l *Lattice) (fit pieceFit) {
	var misses []r2.Vec
	var priors []float64
	var sin, cos r2.Vec // a miss is an angle, since it goes round with each cell
	for _, p := range pieces {
		col, row, ok := l.Nearest(p.Pixel)
		if !ok {
			continue
		}
		miss, prior := r2.Sub(l.Plane(p.Pixel), l.At(col, row)), 0.0
		if p.Prior != nil {
			prior = clamp(p.Prior(col, row), leastPrior, mostPrior)
		}
		priors = append(priors, prior)
		sx, cx := math.Sincos(2 * math.Pi * miss.X)
		sy, cy := math.Sincos(2 * math.Pi * miss.Y)
		misses, sin, cos = append(misses, miss), r2.Add(sin, r2.Vec{X: sx, Y: sy}), r2.Add(cos, r2.Vec{X: cx, Y: cy})
	}
	shift := r2.Scale(1/(2*math.Pi), r2.Vec{X: math.Atan2(sin.X, cos.X), Y: math.Atan2(sin.Y, cos.Y)})
	if r2.Norm(shift) > mostParallax {
		return pieceFit{mean: mean{n: len(misses)}}
	}
	for i, miss := range misses {
		score := biweight(r2.Norm(r2.Sub(miss, shift)) / pieceReach)
		fit.add(score)
		fit.prior += score * priors[i]
	}
	return fit
}

// mostConsultations bounds the calls of FindOptions.Pieces about lattices that are no board, with or without them.
const mostConsultations = 4

// consultPieces asks for the pieces on the likeliest board that the lines have left in doubt,
// and verifies it again with them.
func (s *search) consultPieces() {
	c := s.doubtful
	if s.doubtful = nil; c == nil || s.covered(c.lattice.centre()) {
		return
	}
	if !slices.ContainsFunc(s.consultations, func(d consultation) bool { return samePlace(d.lattice, c.lattice) }) {
		if s.wasted >= mostConsultations && c.odds() <= 0 {
			return
		}
		s.wasted++
		s.consultations = append(s.consultations, consultation{c.lattice, s.opts.Pieces(c.lattice)})
	}
	// The pieces may refute any board that was found there.
	s.found = slices.DeleteFunc(s.found, func(d *candidate) bool {
		d.pieces = s.fitPieces(&d.lattice)
		return !d.sure && d.odds() <= 0
	})
	if s.fitPieces(&c.lattice).n < fewestPieces {
		return
	}
	if again := s.verify(c.patchOn(c.lattice)); s.accept(again) && again.sure {
		s.wasted = 0
	}
}
