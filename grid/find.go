package grid

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
	"github.com/crescent/crescent/internal/pixels"
)

// ErrNotFound says that an image shows no board of the layout that was sought.
var ErrNotFound = errors.New("no board found")

// FindOptions are the options of [Find] and [FindAll]. Nil means the defaults.
type FindOptions struct {
	// Diagonals are slanting lines that the board may have, such as those of a
	// xiangqi palace. They help to place it and to tell it from other grids.
	Diagonals []Diagonal

	// Near makes Find choose, of several boards, the one nearest to this pixel.
	Near *r2.Vec

	// Debug, if set, is given a picture of each stage of the search.
	Debug func(stage string, picture image.Image)
}

// A Diagonal joins two crossings of a board's lines, each given as the numbers
// of its vertical and its horizontal line.
type Diagonal struct{ From, To image.Point }

// Find returns the most prominent board of the given layout in img, or
// [ErrNotFound].
//
// The board's lines may be dark or light, and pieces may stand on them. It may
// be turned any way and tilted by up to about 45°, and its cells should be 20
// pixels wide or more. Gaps are measured as by [Refine]. A part of a larger
// grid is no match, nor is a board of which too little shows to say where it
// ends. Of the ways to number a symmetrical board, Find takes the one whose
// rows run most nearly left to right.
//
// The search goes from a small copy of img to larger ones and stops at the
// first that shows a board, so it costs most where there is none.
func Find(img image.Image, layout Layout, opts *FindOptions) (Match, error) {
	s, err := newSearch(img, layout, opts)
	if err != nil {
		return Match{}, err
	}
	near := s.opts.Near
	found := s.run(func(m Match) bool { return near == nil || m.Lattice.distance(*near) == 0 })
	if len(found) == 0 {
		return Match{}, ErrNotFound
	}
	if near == nil {
		return found[0], nil
	}
	return slices.MinFunc(found, func(a, b Match) int {
		return cmp.Compare(a.Lattice.distance(*near), b.Lattice.distance(*near))
	}), nil
}

// FindAll is like [Find], but returns every board, the largest first. It
// always searches img at its full size.
func FindAll(img image.Image, layout Layout, opts *FindOptions) ([]Match, error) {
	s, err := newSearch(img, layout, opts)
	if err != nil {
		return nil, err
	}
	found := s.run(func(Match) bool { return false })
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return found, nil
}

// distance returns how many pixels lie between pixel and the board's outline,
// roughly, or 0 if pixel is inside it.
func (l Lattice) distance(pixel r2.Vec) float64 {
	corners := l.Corners()
	inside, least := true, math.Inf(1)
	for i, a := range corners {
		side, to := r2.Sub(corners[(i+1)%4], a), r2.Sub(pixel, a)
		inside = inside && r2.Cross(side, to) >= 0
		least = min(least, r2.Norm(r2.Sub(to, r2.Scale(min(max(r2.Dot(side, to)/r2.Norm2(side), 0), 1), side))))
	}
	if inside {
		return 0
	}
	return least
}

const (
	tileSize    = 1000 // pixels; a level is searched in tiles of at most this
	tileOverlap = 100

	// These bound the work on each tile and polarity. Views other than luma get half.
	sproutsPerTile = 40
	growthsPerTile = 6
)

// A search looks for boards in four stages: it traces straight lines, picks
// cells among them, grows each cell into a patch of lattice, and lays the
// board on the patch. Only the first stage depends on the level of the pyramid.
type search struct {
	img    image.Image
	layout Layout
	opts   FindOptions

	view    view
	pyr     *pyramid
	tracer  lines.Tracer
	patches []patch // grown so far
	found   []sighting
	enough  func(Match) bool // whether a board ends the search
}

func newSearch(img image.Image, layout Layout, opts *FindOptions) (*search, error) {
	if err := layout.check(); err != nil {
		return nil, err
	}
	s := &search{img: pixels.OnWhite(img), layout: layout}
	if opts != nil {
		s.opts = *opts
	}
	nx, ny := layout.lines()
	for _, d := range s.opts.Diagonals {
		if r := image.Rect(0, 0, nx, ny); !d.From.In(r) || !d.To.In(r) || d.From == d.To {
			return nil, fmt.Errorf("the diagonal from %v to %v does not join two crossings of the board", d.From, d.To)
		}
	}
	if near := s.opts.Near; near != nil && !finite(near.X, near.Y) {
		return nil, fmt.Errorf("the pixel (%g, %g) to search near is not finite", near.X, near.Y)
	}
	return s, nil
}

// run searches level after level until one has a board that is enough, and
// returns all that it has found, the largest first.
func (s *search) run(enough func(Match) bool) []Match {
	bounds := s.img.Bounds()
	nx, ny := s.layout.lines()
	smallest := max(min(nx, ny)*smallestCell*3/2, 64)
	coarsest := 0
	for min(bounds.Dx(), bounds.Dy())>>(coarsest+1) >= smallest {
		coarsest++
	}
	s.enough = enough
	for v, pyr := range views(s.img, bounds, s.layout) {
		s.view, s.pyr = v, pyr
		s.patches = slices.DeleteFunc(s.patches, func(p patch) bool { return !p.dense })
		for n := coarsest; n >= -1 && !s.done(n); n-- {
			// The enlarged level and the other views are for the odd board,
			// and must not multiply the cost of a large picture without one.
			if (n < 0 || v != lumaView) && math.Ldexp(float64(bounds.Dx())*float64(bounds.Dy()), -2*n) > 1.3*tileSize*tileSize {
				break
			}
			s.searchLevel(n)
		}
		if len(s.found) > 0 {
			break
		}
	}
	matches := make([]Match, len(s.found))
	for i, f := range s.found {
		matches[i] = f.Match
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Lattice.CellSize(), a.Lattice.CellSize()) })
	return matches
}

// done reports whether level n need not be searched: a board that is enough is
// sure, or so large there that no better cell of it will turn up.
func (s *search) done(n int) bool {
	return slices.ContainsFunc(s.found, func(f sighting) bool {
		return s.enough(f.Match) && (f.sure || f.Lattice.CellSize() > math.Ldexp(120, n))
	})
}

// accept adds f to what was found. Of two boards in one place the better stays.
func (s *search) accept(f sighting) {
	overlaps := func(g sighting) bool {
		return f.Lattice.distance(g.Lattice.centre()) == 0 || g.Lattice.distance(f.Lattice.centre()) == 0
	}
	for i := range s.found {
		// A clear board that two seeds lead to is as good as sure.
		if g := &s.found[i]; f.clear && samePlace(g.Lattice, f.Lattice) {
			f.sure, g.sure = true, true
		}
	}
	if !slices.ContainsFunc(s.found, func(g sighting) bool { return overlaps(g) && g.score >= f.score }) {
		s.found = append(slices.DeleteFunc(s.found, overlaps), f)
	}
}

// centre returns the pixel of the middle of the board.
func (l Lattice) centre() r2.Vec {
	c := l.layout.corners()
	return l.Pixel(r2.Scale(0.5, r2.Add(c[0], c[2])))
}

// tiles cuts a length into equal overlapping parts.
func tiles(length int) (parts [][2]int) {
	n := max((length-tileOverlap+tileSize-tileOverlap-1)/(tileSize-tileOverlap), 1)
	for i := range n {
		parts = append(parts, [2]int{i * (length - tileOverlap) / n, (i+1)*(length-tileOverlap)/n + tileOverlap})
	}
	return parts
}

func (s *search) searchLevel(n int) {
	m := s.pyr.level(n)
	nx, ny := s.layout.lines()
	var picture canvas
	if s.opts.Debug != nil {
		picture = newCanvas(m)
		defer s.opts.Debug(fmt.Sprintf("lines-%s-%dx%d", s.view, m.Rect.Dx(), m.Rect.Dy()), picture.RGBA)
	}
	for _, ys := range tiles(m.Rect.Dy()) {
		for _, xs := range tiles(m.Rect.Dx()) {
			runs := s.tracer.Trace(m, image.Rect(xs[0], ys[0], xs[1], ys[1]))
			for _, k := range s.pyr.polarities() {
				segments := lines.Join(runs[k], 2*smallestCell)
				tried := s.trySeeds(newWeb(segments).seeds(min(nx, ny, 3)), n, k)
				if picture.RGBA != nil {
					picture.segments(segments, k, tried)
				}
			}
		}
	}
}

// trySeeds sprouts the best of the seeds from level n that are new, and grows
// those that come up well: at once if they look like a board, and else in order
// of promise. It returns the seeds that it grew.
func (s *search) trySeeds(seeds []seed, n int, k lines.Polarity) (grown []seed) {
	type shoot struct {
		seed
		cell    [4]r2.Vec
		patch   patch
		promise float64
	}
	nx, ny := s.layout.lines()
	frame := s.pyr.frame.Size()
	largest := 1.2 * float64(frame.X) * float64(frame.Y) / (leastView * float64((nx-1)*(ny-1)))
	sprouts, growths := sproutsPerTile, growthsPerTile
	if s.view != lumaView {
		sprouts, growths = sprouts/2, growths/2
	}
	raise := func(sh shoot) {
		if len(grown) < growths && !s.known(sh.cell, k) {
			grown = append(grown, sh.seed)
			s.tryPatch(sh.patch)
		}
	}
	var waiting []shoot
	for _, sd := range seeds {
		if sprouts == 0 || len(grown) == growths {
			break
		}
		sh := shoot{seed: sd}
		for i, c := range sd.corners {
			sh.cell[i] = s.pyr.fromLevel(n, c)
		}
		if area(sh.cell) > largest || s.known(sh.cell, k) {
			continue
		}
		cell, err := NewLattice(Layout{Cols: 2, Rows: 2}, sh.cell, nil)
		if err != nil {
			continue
		}
		sprouts--
		if sh.patch, sh.promise = sprout(s.pyr, cell, k); sh.promise > 0.6 {
			raise(sh)
		} else if sh.promise > 0.22 {
			waiting = append(waiting, sh)
		}
	}
	slices.SortStableFunc(waiting, func(a, b shoot) int { return cmp.Compare(b.promise, a.promise) })
	for _, sh := range waiting {
		raise(sh)
	}
	return grown
}

// tryPatch grows p and, if it gets to a third of the board's size, settles it.
func (s *search) tryPatch(p patch) {
	nx, ny := s.layout.lines()
	p.grow(max(nx, ny))
	if size := p.lined.Max.Sub(p.lined.Min); 3*size.X*size.Y >= (nx-1)*(ny-1) {
		if f, ok := s.settle(p); ok {
			s.accept(f)
		}
	}
	p.survey = nil
	s.patches = append(s.patches, p)
}

// known reports whether a cell is on a board that has been found for sure, or
// part of a patch that has been grown.
func (s *search) known(cell [4]r2.Vec, k lines.Polarity) bool {
	centre := r2.Scale(0.5, r2.Add(cell[0], cell[2]))
	for i := range s.found {
		if l := &s.found[i].Lattice; s.found[i].sure && l.distance(centre) < 1.5*l.CellSize() {
			return true
		}
	}
	for i := range s.patches {
		if p := &s.patches[i]; p.polarity == k && p.explains(cell) {
			return true
		}
	}
	return false
}
