package grid

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lines"
)

// A search looks for boards in five stages: it traces straight lines, picks cells among
// them as seeds, grows each into a patch of lattice, lays the board on the patch, and
// verifies it. Only the first two depend on the level of the pyramid.
type search struct {
	img    image.Image
	layout Layout
	opts   FindOptions
	enough func(Lattice) bool // whether a board ends the search

	rendition rendition
	pyr       *pyramid
	patches   []patch // grown so far
	found     []*candidate
	hints     []hint // from the last level

	doubtful      *candidate // the likeliest of this tile that is not sure
	consultations []consultation
	wasted        int // of those, since the last board that they made sure

	tracer        lines.Tracer
	diagonalMarks [lines.NumPolarities][]mark
}

// leastShare of a board must be inside the image.
const leastShare = 0.3

// These bound the work. Odd renditions get half the seeds and growths.
const (
	tileSize    = 1000 // pixels; a level is searched in tiles of at most this
	tileOverlap = 100

	seedsPerTile   = 40 // of each polarity
	growthsPerTile = 6

	// A level of more than manyTiles gets a third of those, and only for cells of up
	// to modestCell of its pixels. Larger ones have had their turn on the smaller levels.
	manyTiles, modestCell = 6, 48

	// The full size of a large image, and an enlargement of more than smallLevel
	// pixels, are searched only around so many hints.
	mostHints, smallLevel = 3, 600_000

	// The enlarged level and the colour renditions are for the odd board, and
	// are searched only if they have at most so many pixels.
	oddBoardPixels = 1_300_000
)

// A new patch is grown at once if its lines have a mean score over goodPromise, and after
// the others if it is over leastPromise. Without that order, some photos take twice as long.
const goodPromise, leastPromise = 0.6, 0.22

// run searches level after level until one has a board that is enough, and
// returns all that it has found, the largest first.
func (s *search) run(enough func(Lattice) bool) []Match {
	const shortestSide = 64 // pixels of a level
	bounds := s.img.Bounds()
	nx, ny := s.layout.lines()
	coarsest := 0
	for min(bounds.Dx(), bounds.Dy())>>(coarsest+1) >= max(min(nx, ny)*smallestCell*3/2, shortestSide) {
		coarsest++
	}
	s.enough = enough
	for s.rendition, s.pyr = range renditions(s.img, bounds, s.layout) {
		s.patches = slices.DeleteFunc(s.patches, func(p patch) bool { return !p.dense })
		for n := coarsest; n >= -1 && !s.done(); n-- {
			size := math.Ldexp(float64(bounds.Dx())*float64(bounds.Dy()), -2*n)
			if odd := s.rendition.odd(); odd && n < 0 || (odd || n < 0) && size > oddBoardPixels {
				break
			}
			s.searchLevel(n, n == coarsest && n > 0)
		}
		if slices.ContainsFunc(s.found, func(c *candidate) bool { return c.sure || c.odds() > clearOdds }) {
			break
		}
	}
	matches := make([]Match, len(s.found))
	for i, c := range s.found {
		l, residual := c.fitSheet(c.lattice, c.residual)
		matches[i] = Match{s.upright(l).like(s.layout), c.coverage, residual}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Lattice.CellSize(), a.Lattice.CellSize()) })
	return matches
}

// done reports whether a board has been found that ends the search.
func (s *search) done() bool {
	return slices.ContainsFunc(s.found, func(c *candidate) bool { return c.sure && s.enough(c.lattice) })
}

// searchLevel searches level n. On the first, cells often merge in twos and threes, so what is
// costly waits for the next: boards that the frame would cut, and the pieces.
func (s *search) searchLevel(n int, first bool) {
	m := s.pyr.level(n)
	nx, ny := s.layout.lines()
	var picture canvas
	if s.opts.Debug != nil {
		picture = newCanvas(m)
		defer s.opts.Debug(fmt.Sprintf("lines-%s-%dx%d", s.rendition, m.Rect.Dx(), m.Rect.Dy()), picture.RGBA)
	}
	tiles, b := s.plan(m.Rect, n)
	if first {
		b.largestCell *= leastShare
	}
	s.hints = s.hints[:0]
	for _, tile := range tiles {
		runs := s.tracer.Trace(m, tile)
		for _, k := range s.pyr.polarities() {
			segments := lines.Join(runs[k], 2*smallestCell)
			tried := s.trySeeds(newGraph(segments).seeds(min(nx, ny, 3)), n, k, b)
			if picture.RGBA != nil {
				picture.segments(segments, k, tried)
			}
		}
		if !first {
			s.consultPieces()
		}
	}
}

// A hint is a patch whose cells are so small that the next level would show them better.
type hint struct {
	pixel         r2.Vec
	cell, promise float64
}

// hintCell is the size, in pixels of its level, under which a patch is a hint. At half
// size, the smallest cell that is promised is well over smallestCell and under this.
const hintCell = 20

// A budget bounds the work on one polarity of a tile.
type budget struct {
	seeds, growths int
	largestCell    float64 // its area in pixels of the image
}

// plan returns the tiles in which to search level n, and what may be spent on each.
func (s *search) plan(level image.Rectangle, n int) ([]image.Rectangle, budget) {
	nx, ny := s.layout.lines()
	frame := vec(s.pyr.frame.Size())
	b := budget{seedsPerTile, growthsPerTile, frame.X * frame.Y / (leastShare * float64((nx-1)*(ny-1)))}
	tiles := cut(level)
	switch {
	case n < 0 && level.Dx()*level.Dy() > smallLevel || n == 0 && len(tiles) > manyTiles:
		tiles = s.hintedTiles(level, n)
		b.seeds, b.growths = b.seeds/2, b.growths/2
	case len(tiles) > manyTiles:
		b = budget{b.seeds / 3, b.growths / 3, min(b.largestCell, math.Ldexp(modestCell*modestCell, 2*n))}
	case s.rendition.odd():
		b.seeds, b.growths = b.seeds/2, b.growths/2
	}
	return tiles, b
}

// cut returns equal overlapping tiles that cover a level.
func cut(level image.Rectangle) (tiles []image.Rectangle) {
	parts := func(length int) int { return max((length-tileOverlap-1)/(tileSize-tileOverlap)+1, 1) }
	across, down := parts(level.Dx()), parts(level.Dy())
	inner := level.Size().Sub(image.Pt(tileOverlap, tileOverlap))
	for y := range down {
		for x := range across {
			tiles = append(tiles, image.Rect(x*inner.X/across, y*inner.Y/down, (x+1)*inner.X/across+tileOverlap, (y+1)*inner.Y/down+tileOverlap))
		}
	}
	return tiles
}

// hintedTiles returns the parts of level n in which a board around one of the best hints would lie.
func (s *search) hintedTiles(level image.Rectangle, n int) (tiles []image.Rectangle) {
	nx, ny := s.layout.lines()
	slices.SortStableFunc(s.hints, func(a, b hint) int { return cmp.Compare(b.promise, a.promise) })
	for _, h := range s.hints {
		at := s.pyr.toLevel(n, h.pixel)
		p := image.Pt(int(at.X), int(at.Y))
		if len(tiles) < mostHints && !slices.ContainsFunc(tiles, p.In) && !s.covered(h.pixel) {
			reach := min(int(math.Ldexp(h.cell, -n))*max(nx, ny), tileSize/2)
			tiles = append(tiles, image.Rectangle{p, p}.Inset(-reach).Intersect(level))
		}
	}
	return tiles
}

// trySeeds makes patches of the best of the seeds from level n that are new, and grows those
// that show lines. It returns the seeds that it grew.
func (s *search) trySeeds(seeds []seed, n int, k lines.Polarity, b budget) (grown []seed) {
	var weak, long []func()
	for _, sd := range seeds {
		if b.seeds == 0 || len(grown) == b.growths {
			break
		}
		var cell [4]r2.Vec
		for i, c := range sd.corners {
			cell[i] = s.pyr.fromLevel(n, c)
		}
		if area(cell) > b.largestCell || checkCorners(cell) != nil || s.known(cell, k) {
			continue
		}
		b.seeds--
		p, promise := newPatch(s.pyr, cell, k)
		if promise <= leastPromise {
			continue
		}
		if area(sd.corners) < hintCell*hintCell {
			s.hints = append(s.hints, hint{cell[0], math.Sqrt(area(cell)), promise})
		}
		grow := func() {
			if len(grown) < b.growths && !s.known(cell, k) {
				grown = append(grown, sd)
				s.tryPatch(p)
			}
		}
		switch {
		case elongated(cell):
			long = append(long, grow)
		case promise <= goodPromise:
			weak = append(weak, grow)
		default:
			grow()
		}
	}
	for _, grow := range slices.Concat(weak, long) {
		grow()
	}
	return grown
}

// elongated reports whether a cell is likelier to be two that have merged than a square seen aslant.
// Such a seed waits for the others, since laying a board on its lattice is slow and seldom succeeds.
func elongated(cell [4]r2.Vec) bool {
	const mostAspect = 1.6 // a tilt of 45° gives 1.4
	a := r2.Norm(r2.Sub(cell[1], cell[0])) + r2.Norm(r2.Sub(cell[2], cell[3]))
	b := r2.Norm(r2.Sub(cell[3], cell[0])) + r2.Norm(r2.Sub(cell[2], cell[1]))
	return max(a, b) > mostAspect*min(a, b)
}

// tryPatch grows p and, if it gets to a likely size, lays the board on it.
func (s *search) tryPatch(p patch) {
	// A quarter of the board's cells will do, or so many: on a crowded board a patch soon stops.
	const ampleGrowth = 24
	nx, ny := s.layout.lines()
	p.grow(max(nx, ny))
	size := p.lined.Max.Sub(p.lined.Min)
	if size.X*size.Y >= min((nx-1)*(ny-1)/4, ampleGrowth) {
		c := s.verify(p)
		s.accept(c)
		if s.opts.Pieces != nil && !c.sure && c.odds() > faintOdds && (s.doubtful == nil || c.odds() > s.doubtful.odds()) {
			s.doubtful = c
		}
	}
	p.survey = nil
	s.patches = append(s.patches, p)
}

// accept adds c to what was found, and reports true, if it is a board. Of two boards in one
// place the better stays.
func (s *search) accept(c *candidate) bool {
	if c.odds() <= 0 || s.layout.Cells && !s.pyr.suits(&c.lattice) {
		return false
	}
	if s.opts.Debug != nil {
		s.opts.Debug("marks", drawMarks(s.img, c.adjustment, c.lattice))
	}
	score := func(c *candidate) float64 {
		return c.explained() + diagonalWorth*c.diagonals.sum + s.fitPieces(&c.lattice).worth()
	}
	overlaps := func(d *candidate) bool {
		return c.lattice.distance(d.lattice.centre()) == 0 || d.lattice.distance(c.lattice.centre()) == 0
	}
	for _, d := range s.found {
		// A clear board that two seeds lead to is as good as sure.
		if c.odds() > clearOdds && samePlace(d.lattice, c.lattice) {
			c.sure, d.sure = true, true
		}
	}
	if !slices.ContainsFunc(s.found, func(d *candidate) bool { return overlaps(d) && score(d) >= score(c) }) {
		s.found = append(slices.DeleteFunc(s.found, overlaps), c)
	}
	return true
}

// covered reports whether a pixel is on a board that has been found for sure, or on its margin.
func (s *search) covered(pixel r2.Vec) bool {
	return slices.ContainsFunc(s.found, func(c *candidate) bool {
		return c.sure && c.lattice.distance(pixel) < boardMargin*c.lattice.CellSize()
	})
}

// known reports whether a cell is on a board that has been found for sure, or
// part of a patch that has been grown.
func (s *search) known(cell [4]r2.Vec, k lines.Polarity) bool {
	for i := range s.patches {
		if p := &s.patches[i]; p.polarity == k && p.explains(cell) {
			return true
		}
	}
	return s.covered(r2.Scale(0.5, r2.Add(cell[0], cell[2])))
}
