package naming

import (
	"math"
	"testing"

	"github.com/crescent/crescent/xiangqi"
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
	var obscured [xiangqi.NumSquares]float64
	for _, point := range hidden {
		obscured[square(point)] = 1
	}
	p := newProblem(0, &obscured)
	p.evidence = seen
	return p
}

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
		{"an advisor between two points", append(generals, on("d8", "a.", 0).or("d9")), nil, "d9", "a"},
		{"a chariot between two points", append(generals, on("d8", "r.", 0).or("d9")), nil, "d8", "r"},
	} {
		if got := problemOf(c.seen, c.hidden...).rank()[0].placement()[square(c.point)]; got.String() != c.want {
			t.Errorf("%s: %s holds %v, want %s", c.why, c.point, got, c.want)
		}
	}
}

func TestConfidence(t *testing.T) {
	faint := evidence{{square: square("e4")}}
	for name := range NumNames {
		faint[0].nats[name] = -1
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
		{"two names that tie", append(inOpening("a0", "b0"), on("e4", "RN", 0)), nil, "e4", 0.5, 0.55},
		{"a faint thing that is dropped", append(inOpening("a0"), faint), nil, "e4", 0.5, 0.85},
		{"the same, with every piece elsewhere", append(inOpening(), faint), nil, "e4", 0.98, 1},
		{"the nearer of two points", append(inOpening("a0"), on("a1", "R.", 0).or("a2")), nil, "a1", 0.6, 0.8},
		{"the further of two points", append(inOpening("a0"), on("a1", "R.", 0).or("a2")), nil, "a2", 0.6, 0.8},
		{"the hidden home of a missing piece", inOpening("a0"), []string{"a0"}, "a0", 0.1, 0.5},
		{"a hidden point, with every piece elsewhere", inOpening(), []string{"e4"}, "e4", 1, 1},
	} {
		p := problemOf(c.seen, c.hidden...)
		all := p.confidence(p.rank())
		if got := all[square(c.point)]; got < c.from || got > c.to || math.IsNaN(got) {
			t.Errorf("%s: confidence %.3f, want %v to %v", c.why, got, c.from, c.to)
		}
	}
}
