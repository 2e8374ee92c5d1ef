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
	fineSeeds []fineSeed // of the last level

	doubtful      *candidate // the likeliest of this tile that is not sure
	consultations []consultation
	wasted        int // of those, since the last board that they made sure

	tracer        lines.Tracer
	diagonalMarks [lines.NumPolarities][]mark
}

// These bound the work. Renditions other than luma get half the seeds and growths.
const (
	tileSize    = 1000 // pixels; a level is searched in tiles of at most this
	tileOverlap = 100

	seedsPerTile   = 40 // of each polarity
	growthsPerTile = 6

	// A level of more than manyTiles gets a third of those. If it is the full
	// size, only so many of its tiles are searched.
	manyTiles, finestTiles = 6, 3

	// The enlarged level and the other renditions are for the odd board, and
	// are searched only up to so many pixels.
	oddBoardPixels = 1_300_000

	// A board with cells of so many pixels on a level has no better seed on the next.
	ampleCell = 120
)

// A new patch is grown at once if its lines have a mean score over goodPromise, and
// after the others if it is over leastPromise.
const goodPromise, leastPromise = 0.6, 0.22

// run searches level after level until one has a board that is enough, and
// returns all that it has found, the largest first.
func (s *search) run(enough func(Lattice) bool) []Match {
	const smallestLevel = 64 // pixels
	bounds := s.img.Bounds()
	nx, ny := s.layout.lines()
	coarsest := 0
	for min(bounds.Dx(), bounds.Dy())>>(coarsest+1) >= max(min(nx, ny)*smallestCell*3/2, smallestLevel) {
		coarsest++
	}
	s.enough = enough
	for s.rendition, s.pyr = range renditions(s.img, bounds, s.layout) {
		s.patches = slices.DeleteFunc(s.patches, func(p patch) bool { return !p.dense })
		for n := coarsest; n >= -1 && !s.done(n); n-- {
			size := math.Ldexp(float64(bounds.Dx())*float64(bounds.Dy()), -2*n)
			if odd := s.rendition != lumaRendition; odd && n < 0 || (odd || n < 0) && size > oddBoardPixels {
				break
			}
			s.searchLevel(n)
		}
		if slices.ContainsFunc(s.found, func(c *candidate) bool { return c.sure || c.clear() && !c.rough() }) {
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

// done reports whether level n need not be searched.
func (s *search) done(n int) bool {
	return slices.ContainsFunc(s.found, func(c *candidate) bool {
		return s.enough(c.lattice) && (c.sure || c.lattice.CellSize() > math.Ldexp(ampleCell, n))
	})
}

func (s *search) searchLevel(n int) {
	m := s.pyr.level(n)
	nx, ny := s.layout.lines()
	var picture canvas
	if s.opts.Debug != nil {
		picture = newCanvas(m)
		defer s.opts.Debug(fmt.Sprintf("lines-%s-%dx%d", s.rendition, m.Rect.Dx(), m.Rect.Dy()), picture.RGBA)
	}
	tiles := s.chooseTiles(m.Rect, n)
	s.fineSeeds = s.fineSeeds[:0]
	thrift := 1
	if len(tiles) > manyTiles {
		thrift = 3
	} else if s.rendition != lumaRendition {
		thrift = 2
	}
	for _, tile := range tiles {
		runs := s.tracer.Trace(m, tile)
		for _, k := range s.pyr.polarities() {
			segments := lines.Join(runs[k], 2*smallestCell)
			tried := s.trySeeds(newGraph(segments).seeds(min(nx, ny, 3)), n, k, thrift)
			if picture.RGBA != nil {
				picture.segments(segments, k, tried)
			}
		}
		s.consultPieces()
	}
}

// A fineSeed is a seed whose cell is small enough for the next level to show it better.
type fineSeed struct {
	pixel r2.Vec
	score float64
}

// chooseTiles cuts level n into equal overlapping tiles. Of a large image at its full size it
// keeps those in which half that size had the best seeds of small cells: the smallest
// board that is promised has seeds there.
func (s *search) chooseTiles(level image.Rectangle, n int) []image.Rectangle {
	cuts := func(length int) int { return max((length-tileOverlap-1)/(tileSize-tileOverlap)+1, 1) }
	across, down := cuts(level.Dx()), cuts(level.Dy())
	inner := level.Size().Sub(image.Pt(tileOverlap, tileOverlap))
	var tiles []image.Rectangle
	for y := range down {
		for x := range across {
			tiles = append(tiles, image.Rect(x*inner.X/across, y*inner.Y/down, (x+1)*inner.X/across+tileOverlap, (y+1)*inner.Y/down+tileOverlap))
		}
	}
	if n > 0 || len(tiles) <= manyTiles {
		return tiles
	}
	scores := map[image.Rectangle]float64{}
	for _, sd := range s.fineSeeds {
		at := s.pyr.toLevel(n, sd.pixel)
		for _, tile := range tiles {
			if image.Pt(int(at.X), int(at.Y)).In(tile) && !s.covered(sd.pixel) {
				scores[tile] = max(scores[tile], sd.score)
			}
		}
	}
	slices.SortStableFunc(tiles, func(a, b image.Rectangle) int { return cmp.Compare(scores[b], scores[a]) })
	return tiles[:finestTiles]
}

// trySeeds makes patches of the best of the seeds from level n that are new, and grows those
// that show lines, within the budget of a tile divided by thrift. It returns the seeds that it grew.
func (s *search) trySeeds(seeds []seed, n int, k lines.Polarity, thrift int) (grown []seed) {
	type start struct {
		seed
		cell    [4]r2.Vec
		patch   patch
		promise float64
	}
	nx, ny := s.layout.lines()
	frame := s.pyr.frame.Size()
	largest := float64(frame.X) * float64(frame.Y) / (leastMarkedShare * float64((nx-1)*(ny-1)))
	tries, growths := seedsPerTile/thrift, growthsPerTile/thrift
	grow := func(st start) {
		if len(grown) < growths && !s.known(st.cell, k) {
			grown = append(grown, st.seed)
			s.tryPatch(st.patch)
		}
	}
	if i := slices.IndexFunc(seeds, func(sd seed) bool { return area(sd.corners) < 9*smallestCell*smallestCell }); i >= 0 {
		s.fineSeeds = append(s.fineSeeds, fineSeed{s.pyr.fromLevel(n, seeds[i].corners[0]), seeds[i].score})
	}
	var waiting []start
	for _, sd := range seeds {
		if tries == 0 || len(grown) == growths {
			break
		}
		st := start{seed: sd}
		for i, c := range sd.corners {
			st.cell[i] = s.pyr.fromLevel(n, c)
		}
		if area(st.cell) > largest || checkCorners(st.cell) != nil || s.known(st.cell, k) {
			continue
		}
		tries--
		if st.patch, st.promise = newPatch(s.pyr, st.cell, k); st.promise > goodPromise {
			grow(st)
		} else if st.promise > leastPromise {
			waiting = append(waiting, st)
		}
	}
	slices.SortStableFunc(waiting, func(a, b start) int { return cmp.Compare(b.promise, a.promise) })
	for _, st := range waiting {
		grow(st)
	}
	return grown
}

// tryPatch grows p and, if it gets large enough, lays the board on it.
func (s *search) tryPatch(p patch) {
	// A quarter of the board's cells will do, or so many: on a crowded board a patch soon stops.
	const ampleGrowth = 24
	nx, ny := s.layout.lines()
	p.grow(max(nx, ny))
	if size := p.lined.Max.Sub(p.lined.Min); size.X*size.Y >= min((nx-1)*(ny-1)/4, ampleGrowth) {
		c := s.verify(p)
		s.accept(c)
		if s.opts.Pieces != nil && !c.sure && c.bearsOut() && (s.doubtful == nil || c.significance() > s.doubtful.significance()) {
			s.doubtful = c
		}
	}
	p.survey = nil
	s.patches = append(s.patches, p)
}

// accept adds c to what was found, and reports true, if it is a board. Of two boards in one
// place the better stays.
func (s *search) accept(c *candidate) bool {
	if !c.accepted() || s.layout.Cells && !s.pyr.suits(&c.lattice) {
		return false
	}
	if s.opts.Debug != nil {
		s.opts.Debug("marks", drawMarks(s.img, c.adjustment, c.lattice))
	}
	score := func(c *candidate) float64 {
		return c.explained() + diagonalWorth*c.diagonals.sum + pieceWorth*s.fitPieces(&c.lattice).sum
	}
	overlaps := func(d *candidate) bool {
		return c.lattice.distance(d.lattice.centre()) == 0 || d.lattice.distance(c.lattice.centre()) == 0
	}
	for _, d := range s.found {
		// A clear board that two seeds lead to is as good as sure.
		if (c.sure || c.clear() && !c.pieces.against()) && samePlace(d.lattice, c.lattice) {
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
