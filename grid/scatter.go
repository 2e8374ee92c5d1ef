package grid

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// FitLatticeOptions are the options of [FitLattice]. Nil means the defaults.
type FitLatticeOptions struct {
	// Tolerance is how far from its place an inlier may lie, in cells, and is
	// under 0.5. The default is 0.2.
	Tolerance float64
}

const (
	defaultCellTolerance = 0.2

	// Lattices are grown from so many points, each with every pair of its nearest
	// few. With half the places empty, a third of the points have a pair that spans a cell.
	scatterSeeds      = 24
	scatterNeighbours = 4

	// A lattice that has most of the points, and that so many more seeds lead to, ends the search.
	enoughAgreement = 3

	fewestInliers = 6 // any four fit a homography, and a fifth often does by chance
)

// FitLattice returns the lattice of a layout on whose places the most points lie, such as
// the centres of wells, bubbles or dots. The places are the layout's points, or the centres of
// its cells. The points may come in any order, under any turn and perspective and through a wide
// lens; some may be missing, and some may be strays. It also reports which are inliers, at most one to
// a place; [Lattice.Nearest] gives their columns and rows. The lattice is numbered as by [Find], has a
// lens term if the points clearly show one, and has the layout's gaps as they were given.
//
// The error is [ErrNotFound] unless a quarter of the places have a point, half of the points on the
// board are inliers, and no other placement has as many. So there must be a point in each of
// the outermost rows and columns, and a part of a larger lattice is no match.
func FitLattice(points []r2.Vec, layout Layout, opts *FitLatticeOptions) (l Lattice, inliers []bool, err error) {
	if err := layout.check(); err != nil {
		return Lattice{}, nil, err
	}
	s := scatter{points: points, tolerance: defaultCellTolerance, model: makeLattice(layout.clone(), Identity(), 0, Identity())}
	if opts != nil && opts.Tolerance != 0 {
		if s.tolerance = opts.Tolerance; !(s.tolerance > 0 && s.tolerance < 0.5) {
			return Lattice{}, nil, fmt.Errorf("the tolerance of a lattice must be between 0 and half a cell, got %g", s.tolerance)
		}
	}
	for row := range layout.Rows {
		s.rows = append(s.rows, s.model.At(0, row).Y)
	}
	best := s.search()
	places := layout.Cols * layout.Rows
	if count := len(best.inliers); count < max(min(fewestInliers, places), places/4, 4) || 2*count < best.onBoard {
		return Lattice{}, nil, fmt.Errorf("%w: too few of the %d points lie on a lattice of %d×%d", ErrNotFound, len(points), layout.Cols, layout.Rows)
	}
	if best.tied {
		return Lattice{}, nil, fmt.Errorf("%w: a lattice of %d×%d fits the points in more than one place", ErrNotFound, layout.Cols, layout.Rows)
	}
	inliers = make([]bool, len(points))
	for _, i := range best.inliers {
		inliers[i] = true
	}
	return heading(best.lattice.numberings(), rightward), inliers, nil
}

// A scatter is the points of [FitLattice]. From a point and two of its neighbours it grows
// an endless even lattice, lays the board on that, and refits the board to its inliers.
type scatter struct {
	points    []r2.Vec
	tolerance float64
	model     Lattice   // the layout, with its plane for the image
	rows      []float64 // the height of each row of places on the plane
}

// A scatterFit is a board among the points.
type scatterFit struct {
	lattice Lattice
	inliers []int // indices of points
	onBoard int   // the number of points within half a cell of the board
	tied    bool  // another placement has as many inliers
}

func (s *scatter) search() (best scatterFit) {
	n, agreed := len(s.points), 0
	for seed := range min(n, scatterSeeds) {
		if agreed >= enoughAgreement && 2*len(best.inliers) > n {
			break
		}
		origin := s.points[(2*seed+1)*n/(2*min(n, scatterSeeds))]
		near := s.neighbours(origin)
		for i, u := range near {
			for _, v := range near[:i] {
				if !spansCell(u, v) {
					continue
				}
				u, v := u, v
				if r2.Cross(u, v) < 0 {
					u, v = v, u
				}
				fit := s.place(s.grow(s.lattice(Homography{u.X, v.X, origin.X, u.Y, v.Y, origin.Y, 0, 0, 1})), len(best.inliers))
				if fit.inliers != nil && best.inliers != nil && samePlace(fit.lattice, best.lattice) {
					agreed++
				} else if len(fit.inliers) > len(best.inliers) {
					agreed = 0
				}
				// A sparse board fits sheared lattices too, of which the squarest is taken.
				if more := len(fit.inliers) - len(best.inliers); more > 0 || more == 0 && fit.inliers != nil && shear(fit.lattice) < shear(best.lattice) {
					best = fit
				}
				if len(best.inliers) == n || len(best.inliers) == s.model.layout.Cols*s.model.layout.Rows {
					return best
				}
			}
		}
	}
	return best
}

// spansCell reports whether two vectors are at least 30° from parallel.
func spansCell(u, v r2.Vec) bool { return math.Abs(r2.Cross(u, v)) > r2.Norm(u)*r2.Norm(v)/2 }

func shear(l Lattice) float64 {
	c := l.Corners()
	return math.Abs(r2.Cos(r2.Sub(c[1], c[0]), r2.Sub(c[3], c[0])))
}

// neighbours returns the ways from origin to the few points nearest to it, of which no
// two lie in line with it: in a row of close bubbles all the nearest do.
func (s *scatter) neighbours(origin r2.Vec) (near []r2.Vec) {
	const inLine = 0.2 // the sine of an angle
	for range scatterNeighbours {
		best, least := r2.Vec{}, math.Inf(1)
		for _, p := range s.points {
			d := r2.Sub(p, origin)
			if size := r2.Norm2(d); size > 0 && size < least &&
				!slices.ContainsFunc(near, func(e r2.Vec) bool { return math.Abs(r2.Cross(r2.Unit(d), r2.Unit(e))) < inLine }) {
				best, least = d, size
			}
		}
		if best == (r2.Vec{}) {
			break
		}
		near = append(near, best)
	}
	return near
}

// grow refits an endless even lattice to the points ever farther from its origin.
func (s *scatter) grow(l Lattice) Lattice {
	// Perspective is fitted only to so many points that their noise cannot pass for it.
	const firstReach, widening, enoughForPerspective = 1.5, 1.4, 12
	var plane, pixels []r2.Vec
	for reach, most := firstReach, 0; reach < widening*float64(max(s.model.Size())); {
		plane, pixels = plane[:0], pixels[:0]
		within := 0
		for _, p := range s.points {
			q := l.Plane(p)
			if !(max(math.Abs(q.X), math.Abs(q.Y)) < reach) {
				continue
			}
			within++
			if place := (r2.Vec{X: math.Round(q.X), Y: math.Round(q.Y)}); r2.Norm2(r2.Sub(q, place)) < s.tolerance*s.tolerance {
				plane, pixels = append(plane, place), append(pixels, p)
			}
		}
		if within > enoughForPerspective && 3*len(plane) < within {
			break // they are no lattice, or lie beyond a gap
		}
		// Through a wide lens a fit holds only a little beyond its points. It takes in all that
		// it can before it reaches out, to where it would mistake one row for the next.
		if len(plane) <= most || len(plane) == within {
			reach *= widening
		}
		if len(plane) <= most {
			continue
		}
		if most = len(plane); most < enoughForPerspective {
			if view, err := FitAffine(plane, pixels); err == nil {
				l = s.lattice(view)
			}
		} else if next, err := fitBent(s.model.layout, plane, pixels); err == nil {
			l = next
		}
	}
	return l
}

// place lays the board, over the origin of an even lattice, where it has the most inliers.
// It gives up on a board that is far from having as many as the rival.
func (s *scatter) place(even Lattice, rival int) scatterFit {
	best, most, tied := even, 0, false
	cols := s.model.layout.Cols
	plane, byColumn := make([]r2.Vec, len(s.points)), make([]int, 2*cols-1)
	for range 4 {
		for i, p := range s.points {
			plane[i] = even.Plane(p)
		}
		for _, top := range s.rows {
			clear(byColumn)
			for _, q := range plane {
				if col := math.Round(q.X); math.Abs(col) < float64(cols) {
					if _, miss := s.nearestRow(q.Y + top); miss*miss+(q.X-col)*(q.X-col) < s.tolerance*s.tolerance {
						byColumn[int(col)+cols-1]++
					}
				}
			}
			count := 0
			for i, c := range byColumn {
				if count += c; i >= cols {
					count -= byColumn[i-cols]
				}
				if i < cols-1 || count < most {
					continue
				}
				l := even.MovePlane(translation(r2.Vec{X: float64(i - 2*(cols-1)), Y: -top}))
				if count > most {
					best, most, tied = l, count, false
				} else if !tied {
					tied = !samePlace(best, l)
				}
			}
		}
		even = even.MovePlane(Homography{0, -1, 0, 1, 0, 0, 0, 0, 1})
	}
	if 2*most < rival {
		return scatterFit{}
	}
	fit := s.refit(best)
	fit.tied = tied
	return fit
}

func (s *scatter) lattice(view Homography) Lattice {
	return makeLattice(s.model.layout, view, 0, Identity())
}

// nearestRow returns the row of places that is nearest to a height, and how far it is.
func (s *scatter) nearestRow(y float64) (row int, miss float64) {
	row, _ = slices.BinarySearchFunc(s.rows, y, cmp.Compare)
	if row == len(s.rows) || row > 0 && y-s.rows[row-1] < s.rows[row]-y {
		row--
	}
	return row, y - s.rows[row]
}

// refit fits l to its own inliers until they stay the same.
func (s *scatter) refit(l Lattice) (fit scatterFit) {
	for range mostRefits {
		next, plane := s.assign(l)
		if len(next.inliers) < len(fit.inliers) || checkCorners(l.Corners()) != nil {
			break
		}
		same := slices.Equal(next.inliers, fit.inliers)
		fit = next
		pixels := make([]r2.Vec, len(plane))
		for j, i := range fit.inliers {
			pixels[j] = s.points[i]
		}
		var err error
		if l, err = fitBent(s.model.layout, plane, pixels); same || err != nil {
			break
		}
	}
	return fit
}

// assign gives each place of l the nearest point within the tolerance, and returns the inliers' places.
func (s *scatter) assign(l Lattice) (fit scatterFit, plane []r2.Vec) {
	fit.lattice = l
	taken := map[image.Point]int{} // a place's index in plane
	var misses []float64
	for i, p := range s.points {
		q := l.Plane(p)
		row, down := s.nearestRow(q.Y)
		col := math.Round(q.X)
		if !(col >= 0 && col < float64(l.layout.Cols) && math.Abs(down) <= 0.5) {
			continue
		}
		fit.onBoard++
		place, miss := image.Pt(int(col), row), math.Hypot(q.X-col, down)
		if j, ok := taken[place]; ok && miss < misses[j] {
			fit.inliers[j], misses[j] = i, miss
		} else if !ok && miss < s.tolerance {
			taken[place] = len(plane)
			fit.inliers, misses, plane = append(fit.inliers, i), append(misses, miss), append(plane, l.At(place.X, row))
		}
	}
	return fit, plane
}
