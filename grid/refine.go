package grid

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// A Match is a lattice that has been held against the lines in an image.
type Match struct {
	Lattice Lattice

	// Coverage is the share of the board's lines that was seen, from 0 to 1.
	// Pieces hide some: a full xiangqi board shows about 0.6.
	Coverage float64

	// Residual is the median distance, in pixels, between the lines that were
	// seen and those of the lattice.
	Residual float64
}

// RefineOptions are the options of [Refine]. Nil means the defaults.
type RefineOptions struct {
	// Debug, if set, is given a picture of the lines that were seen and of the
	// lattice that was fitted to them.
	Debug func(stage string, picture image.Image)
}

// Refine fits l to the lines that are visible in img, dark or light, to a
// fraction of a pixel. Besides the perspective it fits the lens term, the height
// of each gap from half to twice what l has, and the wrinkles of a sheet that is
// not flat. The corners of l should be right to a quarter of a cell.
//
// If the lines do not bear l out, the result holds l itself and a Coverage of 0.
func Refine(img image.Image, l Lattice, opts *RefineOptions) Match {
	if l.IsZero() {
		return Match{}
	}
	img = pixels.OnWhite(pixels.FullScale(img))
	given := l.withLayout(l.layout.points()).centredLens(img.Bounds())
	given.sheet = nil
	match := Match{Lattice: l}
	var shown adjustment
	for v, pyr := range renditions(img, l.reach(img.Bounds()), l.layout) {
		fitted, a := refine(pyr, given)
		e := a.weigh(&fitted)
		if v == lumaRendition {
			shown = a
		}
		// The fainter the lines, the less they may overrule the caller.
		allowed := min(e.coverage-e.chance, farthestMove)
		if e.bearsOut() && e.coverage > match.Coverage && strays(fitted, given) < allowed && (!l.layout.Cells || pyr.suits(&fitted)) {
			bent, residual := a.fitSheet(fitted, e.residual)
			match, shown = Match{bent.like(l.layout), e.coverage, residual}, a
		}
		if match.Coverage > e.chance+clearLines {
			break
		}
	}
	if opts != nil && opts.Debug != nil {
		opts.Debug("marks", drawMarks(img, shown, match.Lattice.withLayout(match.Lattice.layout.points())))
	}
	return match
}

// farthestMove is how far, in cells, Refine may move a corner. Any farther,
// and it might have gone to the wrong line.
const farthestMove = 0.5

// clearLines is the lead over chance from which no other rendition is tried.
const clearLines = 0.35

// strayCost, times the square of that distance, is what it costs in half-lines.
const strayCost = 25

// wideSearch is the narrowing tolerances, in cells, that bring in corners a quarter of a cell off.
var wideSearch = []float64{0.3, 0.25, 0.2, growTolerance, lineTolerance}

// lensTerms are tried besides the given one: from a wide-angle webcam's barrel to a zoom's pincushion.
var lensTerms = []float64{-0.3, -0.2, -0.1, 0.1}

// A board with gaps and a coverage under relayBelow is laid again in so many ways.
const relayBelow, relaidWays = 0.6, 8

// refine fits a lattice of points to the lines of whichever polarity suits it better.
func refine(pyr *pyramid, given Lattice) (Lattice, adjustment) {
	corners, all := given.Corners(), given.layout.span()
	a := adjustment{survey: newSurvey(pyr, &given, all), span: all, anchors: corners[:]}
	fitted, best := given, 0.0
	try := func(trial adjustment, l Lattice, tolerances ...float64) {
		l = trial.run(l, tolerances...)
		t, far := a.survey.tally(&l, all, trial.polarity, lineTolerance), strays(l, given)
		if score := t.sum() - l.layout.gapCost(given.layout) - strayCost*far*far; score > best && far < farthestMove {
			fitted, best, a.polarity = l, score, trial.polarity
		}
	}
	for _, k := range pyr.polarities() {
		trial := a
		trial.polarity = k
		guesses := trial.gapGuesses(given)
		if bent, ok := trial.lensGuess(given); ok {
			guesses = append(guesses, trial.gapGuesses(bent)...)
		}
		for _, l := range guesses {
			// Good corners are best served by a narrow search, which a sleeve's
			// stripes cannot lead astray, and rough ones need a wide one.
			try(trial, l, growTolerance, lineTolerance, lineTolerance)
			try(trial, l, wideSearch...)
		}
	}
	if best == 0 {
		return given, a
	}
	if len(given.layout.Gaps) > 0 && a.weigh(&fitted).coverage < relayBelow {
		// On grained wood one half may have settled between its lines, so lay
		// the board afresh from the better half.
		p := a.patchOn(fitted)
		for _, w := range p.placements(given.layout, 4, relaidWays) {
			if strays(w.lattice, given) < farthestMove {
				try(a, w.lattice, placedTolerance, growTolerance, lineTolerance, lineTolerance)
			}
		}
	}
	a.survey = newSurvey(pyr, &fitted, all)
	return a.polish(fitted), a
}

// boardMargin is how far, in cells, a board's rim and the probes around it reach beyond its lines.
const boardMargin = 1.5

// reach returns the part of frame that holds l and its margin.
func (l Lattice) reach(frame image.Rectangle) image.Rectangle {
	return enclose(l.Corners(), boardMargin*l.CellSize(), frame)
}

// strays returns how far, in cells, the farthest corner of l is from that of given.
func strays(l, given Lattice) (far float64) {
	want := given.layout.corners()
	for i, c := range l.Corners() {
		far = max(far, r2.Norm(r2.Sub(given.Plane(c), want[i])))
	}
	return far
}

// gapGuesses returns l and, between the same corners, the lattices whose gaps
// put the most marks on a line.
func (a adjustment) gapGuesses(l Lattice) []Lattice {
	type guess struct {
		lattice Lattice
		score   float64
	}
	guesses, best := []Lattice{l}, l
	for i, g := range l.layout.Gaps {
		var sweep, peaks []guess
		for h := g.Height / gapRange; h <= g.Height*gapRange; h += g.Height / phases {
			trial := best.withGap(i, h)
			t := a.survey.tally(&trial, a.span, a.polarity, growTolerance)
			sweep = append(sweep, guess{trial, t.sum()})
		}
		for j, s := range sweep {
			if s.score >= sweep[max(j-1, 0)].score && s.score >= sweep[min(j+1, len(sweep)-1)].score {
				peaks = append(peaks, s)
			}
		}
		slices.SortStableFunc(peaks, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
		for _, p := range peaks[:min(len(peaks), 2)] {
			if math.Abs(p.lattice.layout.Gaps[i].Height/g.Height-1) > 0.5/phases {
				guesses = append(guesses, p.lattice)
			}
		}
		best = peaks[0].lattice
	}
	return guesses
}

// lensGuess returns the lattice between l's corners whose lens puts the most
// marks on a line, and whether that is another lens than l's.
func (a adjustment) lensGuess(l Lattice) (best Lattice, other bool) {
	t := a.survey.tally(&l, a.span, a.polarity, 2*growTolerance)
	best, most := l, t.sum()
	for _, k := range lensTerms {
		plane, corners := l.layout.corners(), l.Corners()
		for i, c := range corners {
			corners[i] = straighten(l.sensorInv.Apply(c), k)
		}
		view, err := FitHomography(plane[:], corners[:])
		if err != nil {
			continue
		}
		trial := makeLattice(l.layout, view, k, l.sensor)
		if t := a.survey.tally(&trial, a.span, a.polarity, 2*growTolerance); t.sum() > most {
			best, most, other = trial, t.sum(), true
		}
	}
	return best, other
}
