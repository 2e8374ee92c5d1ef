package decode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

const sure = 20 // nats

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func set(names string) (s points.Set) {
	for name := range strings.FieldsSeq(names) {
		s[must(xiangqi.ParseSquare(name))] = true
	}
	return s
}

func play(step *decode.Step, moves string) *decode.Step {
	for text := range strings.FieldsSeq(moves) {
		step = step.Play(must(xiangqi.ParseMove(text)))
	}
	return step
}

// showing makes up the evidence of a picture that plainly shows now, when the reference showed then.
func showing(then, now xiangqi.Placement) (e decode.Evidence) {
	for sq, piece := range now {
		e.Costs[sq] = points.Uniform(sure, sure)
		e.Costs[sq][piece], e.Still[sq] = 0, piece == then[sq]
	}
	return e
}

func spell(steps []*decode.Step) string {
	var words []string
	for _, step := range steps {
		if words = append(words, step.Move.String()); !step.Witnessed {
			words[len(words)-1] += "?"
		}
	}
	return strings.Join(words, " ")
}

func extend(s decode.Search, from *decode.Step, e decode.Evidence, source decode.Source) decode.Beam {
	seen := decode.Observe(e, source)
	return s.Extend(decode.NewBeam(from), func(xiangqi.Placement) *decode.Observation { return seen })
}

func TestSearch(t *testing.T) {
	for _, c := range []struct {
		name, history  string
		then           string // what happens on the board
		lifted, hidden string
		casual         bool
		want           string // with ? after a move that was not witnessed
		undone         int
	}{
		{name: "nothing"},
		{name: "one ply", then: "h2e2", want: "h2e2"},
		{name: "two plies", then: "h2e2 h9g7", want: "h2e2 h9g7"},
		{name: "recapture", history: "c3c4 c6c5 a0a1 g9e7", then: "c4c5 e7c5", want: "c4c5? e7c5"},
		{name: "lifted", lifted: "h2"},
		{name: "illegal", then: "b0b1", want: "b0b1"},
		{name: "out of turn, casual", then: "h7e7", casual: true, want: "h7e7"},
		{name: "takeback", history: "h2e2 h9g7", then: "g7h9", undone: 1},
		{name: "a changed move", history: "h2f2", then: "f2e2", want: "h2e2", undone: 1},
		{name: "wholly hidden", then: "h2e2", hidden: "h2 e2"},
		{name: "hidden destination", then: "h2e2", hidden: "e2"},
		{name: "hidden origin", then: "b0c2", hidden: "b0", want: "b0c2?"},
		{name: "beside a hand", then: "h2e2", hidden: "a6 a7 b7", want: "h2e2"},
		{name: "a hidden move is not withdrawn", history: "h2e2", hidden: "h2 e2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			from := play(decode.Start(xiangqi.Start(), false), c.history)
			now := play(from, c.then).Placement()
			for sq := range set(c.lifted).All() {
				now[sq] = xiangqi.NoPiece
			}
			e := showing(from.Placement(), now)
			e.Hidden = set(c.hidden)
			added, undone := extend(decode.Search{Casual: c.casual}, from, e, decode.AtRest).Best().Since(from)
			if spell(added) != c.want || undone != c.undone {
				t.Errorf("got %q after undoing %d, want %q after %d", spell(added), undone, c.want, c.undone)
			}
		})
	}
}

// Whatever the hidden points seem to show, they give no move.
func TestBeingHiddenIsNoEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := randomGame(t, decode.Start(xiangqi.Start(), false), rapid.IntRange(0, 20).Draw(t, "plies"))
		e := showing(from.Placement(), from.Placement())
		for _, sq := range rapid.SliceOf(rapid.IntRange(0, xiangqi.NumSquares-1)).Draw(t, "hidden") {
			e.Hidden[sq], e.Still[sq], e.Costs[sq] = true, false, points.Uniform(sure, sure)
			e.Costs[sq][rapid.IntRange(0, len(e.Costs[sq])-1).Draw(t, "content")] = -sure
		}
		if beam := extend(decode.Search{Casual: rapid.Bool().Draw(t, "casual")}, from, e, decode.AtRest); len(beam) != 1 || beam.Best() != from {
			t.Fatalf("%d hypotheses, the best ending in %v", len(beam), beam.Best().Move)
		}
	})
}

func randomGame(t *rapid.T, step *decode.Step, plies int) *decode.Step {
	for ; plies > 0 && len(step.After.LegalMoves()) > 0; plies-- {
		step = step.Play(rapid.SampledFrom(step.After.LegalMoves()).Draw(t, "move"))
	}
	return step
}

// The search prunes, and must still find what trying every move finds.
func TestSearchAgreesWithEveryMove(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pos := randomGame(t, decode.Start(xiangqi.Start(), false), rapid.IntRange(0, 30).Draw(t, "plies")).After
		from := decode.Start(pos, false)
		e := showing(from.Placement(), randomGame(t, from, 1).Placement())
		for sq := range e.Costs {
			for piece := range e.Costs[sq] {
				e.Costs[sq][piece] += float64((sq*7+piece*13)%5) / 10
			}
		}
		seen, want := decode.Observe(e, decode.Photo), from
		for _, m := range pos.LegalMoves() {
			if next := from.Play(m); seen.Cost(next.Placement()) < seen.Cost(want.Placement()) {
				want = next
			}
		}
		if got := extend(decode.Search{}, from, e, decode.Photo).Best(); !got.Is(want) {
			t.Fatalf("got %v, want %v", got.Move, want.Move)
		}
	})
}

func TestAMoveInTheMakingIsCheapToChange(t *testing.T) {
	start := decode.Start(xiangqi.Start(), false)
	slid := play(start, "h2f2")
	e := showing(slid.Placement(), play(start, "h2e2").Placement())
	for committed, want := range map[*decode.Step]string{start: "h2e2", slid: "h2f2? f2e2"} {
		added, _ := extend(decode.Search{Casual: true, Now: time.Minute, Committed: committed}, slid, e, decode.AtRest).Best().Since(start)
		if spell(added) != want {
			t.Errorf("with %d plies committed: got %q, want %q", committed.Ply, spell(added), want)
		}
	}
}

func TestConfidenceIsSharedBetweenOrders(t *testing.T) {
	start := decode.Start(xiangqi.Start(), false)
	end := play(start, "a3a4 h9g7 i3i4")
	beam := extend(decode.Search{}, start, showing(start.Placement(), end.Placement()), decode.Photo)
	if got := beam.Confidence(end); got < 0.45 || got > 0.5 {
		t.Errorf("one of two orders has %.2f", got)
	}
	committed := beam.Commit(beam.Best())
	if got := committed.Confidence(beam.Best()); got < 0.99 || committed[0].Dissents || !committed[1].Dissents {
		t.Errorf("once committed it has %.2f among %+v", got, committed)
	}
}

func TestExplain(t *testing.T) {
	start := decode.Start(xiangqi.Start(), false)
	for _, c := range []struct {
		name, then      string
		covered, unseen string
		want            string
	}{
		{name: "nothing", want: "played []"},
		{name: "one ply", then: "h2e2", want: "played [h2e2]"},
		{name: "two plies", then: "h2e2 h9g7", want: "played [h2e2 h9g7]"},
		{name: "illegal", then: "b0b1", want: "played [b0b1]"},
		{name: "onto its own horse", then: "a0b0", want: "other [a0 b0]"},
		{name: "three plies", then: "h2e2 h9g7 a3a4", want: "other [e2 h2 a3 a4 g7 h9]"},
		{name: "a hand", then: "h2e2", covered: "c5 c6", want: "covered [c5 c6]"},
		{name: "a corner unseen", unseen: "a0", want: "played []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := showing(start.Placement(), play(start, c.then).Placement())
			e.Unseen = set(c.unseen)
			var cover [xiangqi.NumSquares]float64
			for sq, covered := range set(c.covered) {
				if cover[sq] = sure; covered {
					cover[sq] = -sure
				}
			}
			best := decode.Explain(start, e, &cover, false)[0]
			got := fmt.Sprintf("played [%s]", spell(best.Steps))
			if best.Kind != decode.Played {
				got = fmt.Sprintf("%s [%v]", map[decode.Kind]string{decode.Other: "other", decode.Covered: "covered"}[best.Kind], best.Points)
			}
			if got != c.want || best.Chance < 0.9 {
				t.Errorf("got %s at %.2f, want %s", got, best.Chance, c.want)
			}
		})
	}
}

func TestExplainAllowsForMovesOutOfSight(t *testing.T) {
	start := decode.Start(xiangqi.Start(), false)
	e := showing(start.Placement(), start.Placement())
	e.Unseen = points.Where(func(sq xiangqi.Square) bool { return sq.Rank() <= 2 })
	var cover [xiangqi.NumSquares]float64
	for sq := range cover {
		cover[sq] = sure
	}
	all := decode.Explain(start, e, &cover, false)
	if i := slices.IndexFunc(all, func(x decode.Explanation) bool { return x.Kind == decode.Unseen }); all[i].Chance < 0.3 {
		t.Errorf("with three of Red's ranks out of sight, a move there has %.2f", all[i].Chance)
	}
}
