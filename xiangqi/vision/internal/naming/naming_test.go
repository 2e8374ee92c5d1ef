package naming

import (
	"math"
	"slices"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

func square(name string) xiangqi.Square {
	sq, _ := xiangqi.ParseSquare(name)
	return sq
}

// on returns the evidence of a plain piece whose first name leads the second by so many nats.
func on(point, names string, lead float64) evidence {
	o := option{square: square(point)}
	for name := range o.nats {
		o.nats[name] = map[string]float64{names[:1]: 20, names[1:]: 20 - lead}[PieceNamed(name).String()]
	}
	return evidence{o}
}

// or adds a second point, which is less likely by one nat.
func (e evidence) or(point string) evidence {
	o := option{square(point), e[0].nats}
	for name := range o.nats {
		o.nats[name]--
	}
	return append(e, o)
}

// problemOf returns a problem with the given points hidden.
func problemOf(seen []evidence, hidden ...string) *problem {
	var picture detect.Result
	for _, point := range hidden {
		picture.Obscured[square(point)] = 1
	}
	p := newProblem(&picture)
	p.evidence = seen
	return p
}

func resultOf(p *problem) Result { return p.read(p.hypotheses()) }

// inOpening returns the evidence of the start position, without some points.
func inOpening(without ...string) (seen []evidence) {
	placement := xiangqi.Start().Placement()
	for _, point := range without {
		placement[square(point)] = xiangqi.NoPiece
	}
	for sq, piece := range placement {
		if piece != xiangqi.NoPiece {
			seen = append(seen, on(xiangqi.Square(sq).String(), piece.String()+".", 0))
		}
	}
	return seen
}

func TestRulesGuideOnlyDoubtfulReadings(t *testing.T) {
	generals := []evidence{on("e0", "K.", 0), on("e9", "k.", 0)}
	for _, c := range []struct {
		why    string
		seen   []evidence
		hidden []string
		point  string
		want   string
	}{
		{"a third horse", append(generals, on("a5", "NR", 5), on("b5", "NR", 1), on("c5", "NR", 5)), nil, "b5", "R"},
		{"an elephant over the river", append(generals, on("e6", "BC", 2)), nil, "e6", "C"},
		{"a soldier behind its start", append(generals, on("b1", "PR", 2)), nil, "b1", "R"},
		{"a clear elephant over the river", append(generals, on("e6", "BC", 10)), nil, "e6", "B"},
		{"the only possible general", append(inOpening("e9", "h7"), on("f7", "ck", 3)), nil, "f7", "k"},
		{"the general may be hidden", append(inOpening("e9", "h7"), on("f7", "ck", 3)), []string{"e9", "e8"}, "f7", "c"},
		{"a clear cannon, and no general", append(inOpening("e9", "h7"), on("f7", "ck", 10)), nil, "f7", "c"},
		{"two pieces exchanged in setting up", append(inOpening("c0", "d0"), on("c0", "AB", 8), on("d0", "BA", 8)), nil, "c0", "A"},
		{"a sixth soldier at the start", append(inOpening("i9"), on("i9", "pr", 10)), nil, "i9", "r"},
		{"a third cannon, under glare", append(inOpening("h2"), on("h2", "cC", 10)), nil, "h2", "C"},
		{"an advisor between two points", append(generals, on("d8", "a.", 0).or("d9")), nil, "d9", "a"},
		{"a chariot between two points", append(generals, on("d8", "r.", 0).or("d9")), nil, "d8", "r"},
	} {
		if got := resultOf(problemOf(c.seen, c.hidden...)).Placement[square(c.point)]; got.String() != c.want {
			t.Errorf("%s: %s holds %v, want %s", c.why, c.point, got, c.want)
		}
	}
}

func TestConfidence(t *testing.T) {
	faint := func(point string) evidence {
		return evidence{{square(point), [NumNames]float64(slices.Repeat([]float64{-1}, NumNames))}}
	}
	for _, c := range []struct {
		why      string
		seen     []evidence
		hidden   []string
		point    string
		from, to float64
	}{
		{"a clear piece", inOpening(), nil, "a0", 0.999, 1},
		{"a clear empty point", inOpening(), nil, "e4", 0.999, 1},
		{"two names that tie", append(inOpening("a0", "b0"), on("e4", "RN", 0)), nil, "e4", 0.45, 0.55},
		{"a faint thing where a piece is missing", append(inOpening("a0"), faint("a0")), nil, "a0", 0.7, 0.98},
		{"the same, where none is expected", append(inOpening("a0"), faint("e4")), nil, "e4", 0.9, 0.999},
		{"the same, with every piece elsewhere", append(inOpening(), faint("e4")), nil, "e4", 0.98, 1},
		{"the nearer of two points", append(inOpening("a0"), on("a1", "R.", 0).or("a2")), nil, "a1", 0.6, 0.8},
		{"the further of two points", append(inOpening("a0"), on("a1", "R.", 0).or("a2")), nil, "a2", 0.6, 0.8},
		{"the hidden home of a missing piece", inOpening("a0"), []string{"a0"}, "a0", 0.005, 0.1},
		{"a hidden point, with every piece elsewhere", inOpening(), []string{"e4"}, "e4", 0.999, 1},
	} {
		if got := resultOf(problemOf(c.seen, c.hidden...)).Confidence[square(c.point)]; got < c.from || got > c.to || math.IsNaN(got) {
			t.Errorf("%s: confidence %.3f, want %v to %v", c.why, got, c.from, c.to)
		}
	}
}

// The lattice has missed Black's back rank, and has the rest of that half a rank too high.
func TestALatticeARankOffIsDoubted(t *testing.T) {
	var seen []evidence
	for _, e := range inOpening() {
		if sq := e[0].square; sq.Rank() < 5 {
			seen = append(seen, e)
		} else if sq.Rank() < 9 {
			seen = append(seen, evidence{{sq + xiangqi.NumFiles, e[0].nats}})
		}
	}
	p := problemOf(seen)
	for file := range xiangqi.NumFiles {
		p.beyond[xiangqi.SquareAt(file, 9)][1] = 0.9
	}
	r := resultOf(p)
	for point, doubted := range map[string]bool{"a7": true, "a6": true, "e9": true, "b8": true, "a3": false, "e0": false} {
		if got := r.Confidence[square(point)]; got < 0.5 != doubted {
			t.Errorf("%s has a confidence of %.3f", point, got)
		}
	}
}

func TestHalfASetUpIsNotDoubted(t *testing.T) {
	r := resultOf(problemOf(inOpening()[:16]))
	if least := slices.Min(r.Confidence[:]); least < 0.99 {
		t.Errorf("a point has a confidence of %.3f", least)
	}
}
