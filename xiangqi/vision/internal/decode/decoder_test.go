package decode

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A table makes up the log of a board, at ten frames a second.
type table struct {
	*Decoder
	t           *testing.T
	board, seen xiangqi.Placement
	hidden      points.Set
	now         time.Duration
	gap, cut    bool
}

func newTable(t *testing.T, start Opening, moves string) *table {
	step := Start(xiangqi.Start(), false)
	for _, m := range parse(t, moves) {
		step = step.Play(m)
	}
	b := &table{Decoder: New(Options{Hold: 600 * time.Millisecond}, Resume(0, 1, step), start), t: t, board: step.Placement()}
	for sq := range b.seen {
		b.seen[sq] = unknown
	}
	return b
}

func started(t *testing.T) *table {
	b := newTable(t, Opening{}, "")
	b.wait(1)
	return b
}

func parse(t *testing.T, text string) (moves []xiangqi.Move) {
	for word := range strings.FieldsSeq(text) {
		m, err := xiangqi.ParseMove(word)
		if err != nil {
			t.Fatal(err)
		}
		moves = append(moves, m)
	}
	return moves
}

func sighting(sq int, seen xiangqi.Piece) Sighting {
	s := Sighting{Square: xiangqi.Square(sq), Costs: points.Uniform(9, 9), Same: -1}
	for piece := range xiangqi.Piece(len(s.Costs)) {
		if piece != xiangqi.NoPiece && seen != xiangqi.NoPiece && piece.Side() == seen.Side() {
			s.Costs[piece] = 5
		}
	}
	s.Costs[seen] = 0
	return s
}

// wait logs so many seconds of the board as it is.
func (b *table) wait(seconds float64) {
	for end := b.now + time.Duration(seconds*float64(time.Second)); b.now < end; b.now += 100 * time.Millisecond {
		f := Frame{Time: b.now, Hidden: b.hidden, Busy: !b.hidden.Empty(), Gap: b.gap, Cut: b.cut}
		for sq, piece := range b.board {
			if !b.hidden[sq] && piece != b.seen[sq] {
				f.Sightings, b.seen[sq] = append(f.Sightings, sighting(sq, piece)), piece
			}
		}
		b.gap, b.cut = false, false
		b.Observe(f)
	}
}

// unseen makes moves between two frames.
func (b *table) unseen(moves string) {
	for _, m := range parse(b.t, moves) {
		b.board[m.To], b.board[m.From] = b.board[m.From], xiangqi.NoPiece
	}
}

// play makes each move under a hand, which goes straight on to the next.
func (b *table) play(moves string) {
	for _, m := range parse(b.t, moves) {
		b.hidden = points.Of(m.From, m.To).Dilated()
		b.wait(0.8)
		b.unseen(m.String())
	}
	b.hidden = points.Set{}
	b.wait(1)
}

func (b *table) line() string {
	steps, _ := b.Best().Step.Since(b.Best().Step.Ancestor(0))
	var words []string
	for _, s := range steps {
		if words = append(words, s.Move.String()); !s.IsMove() {
			words[len(words)-1] = "setup"
		}
	}
	return strings.Join(words, " ")
}

func (b *table) expect(line string) {
	b.t.Helper()
	if b.line() != line || b.Astray() {
		b.t.Errorf("got %q, astray %v; want %q", b.line(), b.Astray(), line)
	}
}

// verdict returns that of the action so many before the last.
func (b *table) verdict(back int) Verdict {
	a := b.Best()
	for range back {
		a = a.Prev
	}
	return b.Judge(a, false)
}

func TestHandsTellTheOrder(t *testing.T) {
	for _, moves := range []string{"a3a4 h9g7 i3i4", "i3i4 h9g7 a3a4", "h2h9 i9h9 b2b9 a9b9"} {
		b := started(t)
		b.play(moves)
		if b.expect(moves); b.verdict(2).Doubt > 0.03 {
			t.Errorf("%s: %+v", moves, b.verdict(2))
		}
	}
}

func TestFourPliesThatComeBackLeaveATrace(t *testing.T) {
	b := started(t)
	b.play("h0g2 b9c7 g2h0 c7b9")
	b.expect("h0g2 b9c7 g2h0 c7b9")
}

func TestFourPliesThatComeBackAfterACutLeaveATrace(t *testing.T) {
	b := started(t)
	b.play("h2e2 h9g7 h0g2")
	ours := b.board
	slices.Reverse(b.board[10:80]) // another table
	b.wait(3)
	b.board, b.gap = ours, true
	b.unseen("b9c7")
	b.wait(1)
	b.play("i0h0")
	b.hidden = points.Where(func(sq xiangqi.Square) bool { return sq.File() > 6 || sq.Rank() > 6 })
	b.wait(1)
	b.play("c7b9 h0i0")
	b.expect("h2e2 h9g7 h0g2 b9c7 i0h0 c7b9 h0i0")
}

func TestAnotherTableWithTheSameOpeningIsNoPartOfTheGame(t *testing.T) {
	b := started(t)
	b.play("h2e2 h9g7")
	ours := b.board
	b.gap, b.cut = true, true
	b.play("c3c4 c6c5 a3a4")
	b.board, b.gap, b.cut = ours, true, true
	b.unseen("h0g2 i9h9")
	b.wait(1)
	b.expect("h2e2 h9g7 h0g2 i9h9")
}

func TestAnUnseenOrderIsInDoubt(t *testing.T) {
	b := started(t)
	b.unseen("a3a4 h9g7 i3i4")
	b.wait(1)
	b.play("b9c7")
	first, reply := b.verdict(3), b.verdict(2)
	if first.Doubt < 0.45 || first.Doubt > 0.55 || len(first.Rivals) == 0 || len(first.Rivals[0].Moves) != 3 || reply.Doubt > 0.03 || b.verdict(0).Doubt > 0.01 {
		t.Errorf("%s: %+v, then %+v", b.line(), first, reply)
	}
}

func TestBeingHiddenIsNoEvidence(t *testing.T) {
	b := started(t)
	b.hidden = points.Where(func(sq xiangqi.Square) bool { return sq.File() < 5 })
	b.wait(60)
	b.expect("")
	b.board[xiangqi.SquareAt(7, 2)] = xiangqi.NoPiece // in the hand, or on a hidden point
	b.wait(2)
	if a := b.Best(); a.IsMove() && b.Support(a) != Hidden {
		t.Errorf("%s has support", b.line())
	}
}

func TestTakebacksAndGoingOver(t *testing.T) {
	b := started(t)
	b.play("h2e2 h9g7 h0g2 i9h9 i0h0")
	b.play("h0i0")
	b.play("b0c2")
	if b.expect("h2e2 h9g7 h0g2 i9h9 b0c2"); b.Best().GoingOver {
		t.Error("one takeback is going over the game")
	}
	for _, m := range []string{"c2b0", "h9i9", "g2h0", "c3c4"} {
		b.play(m)
	}
	if b.expect("h2e2 h9g7 c3c4"); !b.Best().GoingOver || b.Best().Played.Ply != 5 {
		t.Errorf("the game as played has %d plies", b.Best().Played.Ply)
	}
}

func TestTidyingIsNoPlay(t *testing.T) {
	const game = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 h0h4 c6c5"
	b := started(t)
	b.play(game)
	b.wait(8)
	for _, m := range strings.Fields("g2h0 h9i9 h4i0 c5c6 e2h2 g7h9 c7b9") { // the first two are legal
		b.play(m)
	}
	if a := b.Best(); a.Verb != Begin || a.Game != 1 || a.Prev.Step.Ply != 8 || b.Astray() {
		t.Errorf("the first game has %d plies, and the second is %q", a.Prev.Step.Ply, b.line())
	}
}

func TestChangingEnds(t *testing.T) {
	b := started(t)
	b.play("h2e2 h9g7 h0g2 i9h9")
	b.board = xiangqi.Start().Placement()
	slices.Reverse(b.board[:])
	b.wait(2)
	b.play("h7e7")
	if b.expect("b2e2"); b.Best().Game != 1 || !b.Turned(b.Best()) {
		t.Errorf("game %d, turned %v", b.Best().Game, b.Turned(b.Best()))
	}
}

func TestMovesOutOfViewAreRevised(t *testing.T) {
	b := started(t)
	outside := points.Where(func(sq xiangqi.Square) bool { return sq.Rank() < 2 || sq.Rank() > 7 })
	const game = "a0a1 g6g5 c3c4 f9e8 g3g4 a9a8 a1d1 c6c5"
	for _, m := range strings.Fields(game) {
		b.unseen(m)
		b.hidden = outside
		b.wait(5)
	}
	b.hidden, b.gap = points.Set{}, true
	b.wait(1)
	if b.Astray() || b.Best().Step.Placement() != b.board || b.Best().Step.Ply != 8 {
		t.Errorf("got %q, astray %v", b.line(), b.Astray())
	}
}

// randomGame returns the moves of a game with many captures.
func randomGame(rng *rand.Rand, plies int) (moves []string) {
	for pos := xiangqi.Start(); len(moves) < plies && len(pos.LegalMoves()) > 0; {
		choices := pos.LegalMoves()
		if captures := pos.AppendCaptures(nil); len(captures) > 0 && rng.IntN(2) == 0 {
			choices = captures
		}
		m := choices[rng.IntN(len(choices))]
		pos, moves = pos.Force(m), append(moves, m.String())
	}
	return moves
}

// After a restart with up to four plies missed, the game is right or a ply beside the first error is in doubt.
func TestRestartsAreRightOrInDoubt(t *testing.T) {
	for seed := range uint64(120) {
		rng := rand.New(rand.NewPCG(seed, 1))
		game := randomGame(rng, 6+rng.IntN(40))
		known := len(game) - 1 - int(seed%4)
		b := newTable(t, Opening{Given: true}, strings.Join(game[:known], " "))
		b.unseen(strings.Join(game[known:], " "))
		b.wait(0.2)
		got := strings.Fields(b.line())
		if slices.Equal(got, game) || b.Astray() || !b.Differing.Empty() {
			continue
		}
		first := 0
		for first < min(len(got), len(game)) && got[first] == game[first] {
			first++
		}
		marked := false
		for ply := max(first-1, known); ply <= min(first+1, len(got)-1); ply++ {
			marked = marked || b.verdict(len(got)-1-ply).Doubt >= 0.03
		}
		if !marked {
			t.Errorf("seed %d: after %d plies, got %v for %v", seed, known, got[min(known, len(got)):], game[known:])
		}
	}
}

func TestARestartAfterAnExchange(t *testing.T) {
	b := newTable(t, Opening{Given: true}, "c3c4 g6g5")
	b.unseen("b2b9 a9b9")
	b.wait(1)
	b.expect("c3c4 g6g5 b2b9 a9b9")
}

func TestALaterReadingMendsTheStart(t *testing.T) {
	b := newTable(t, Opening{}, "")
	b.unseen("h2e2 h9g7 h0g2 i9h9")
	truth, horse := b.board, xiangqi.SquareAt(6, 2)
	f := Frame{Read: true, Doubt: 0.9}
	for sq, piece := range truth {
		f.Sightings = append(f.Sightings, sighting(sq, piece))
	}
	f.Sightings[horse] = sighting(int(horse), xiangqi.NewPiece(xiangqi.Red, xiangqi.Cannon))
	f.Sightings[horse].Costs[truth[horse]] = 1
	b.Observe(f)
	if first := b.Best(); first.Step.Placement() == truth || b.Judge(first, false).Doubt < 0.5 {
		t.Fatalf("the start is %s", first.Step.After.FEN())
	}
	f.Time, f.Doubt, f.Sightings[horse] = time.Second, 0, sighting(int(horse), truth[horse])
	b.Observe(f)
	if first := b.Best(); first.Step.Placement() != truth || first.Game != 0 || b.Judge(first, false).Doubt > 0.1 {
		t.Errorf("the start is %s, with %+v", first.Step.After.FEN(), b.Judge(first, false))
	}
}

func TestAMoveMendsTheStart(t *testing.T) {
	b := newTable(t, Opening{}, "")
	b.unseen("h2e2 h9g7 h0g2 i9h9")
	truth, horse, cannon := b.board, xiangqi.SquareAt(6, 2), xiangqi.SquareAt(4, 2)
	b.board[horse], b.board[cannon] = truth[cannon], truth[horse] // as they are misread
	f := Frame{Read: true, Doubt: 0.2}
	for sq, piece := range b.board {
		f.Sightings = append(f.Sightings, sighting(sq, piece))
	}
	f.Sightings[horse].Costs[truth[horse]], f.Sightings[cannon].Costs[truth[cannon]], b.seen = 3, 3, b.board
	b.Observe(f)
	b.play("e2e6")
	if b.expect("e2e6"); b.Best().Step.Rule != 0 || b.Best().Step.Prev.Placement() != truth {
		t.Errorf("the start is %s", b.Best().Step.Prev.After.FEN())
	}
}

func TestExplain(t *testing.T) {
	for moves, want := range map[string]string{"": "[]", "h2e2": "[h2e2]", "h2e2 h9g7": "[h2e2 h9g7]", "b0b1": "[b0b1]", "a3a5 i6i4 c3c5": "other"} {
		b := newTable(t, Opening{}, "")
		b.unseen(moves)
		var e Evidence
		var cover [xiangqi.NumSquares]float64
		for sq, piece := range b.board {
			e.Costs[sq], cover[sq] = points.Uniform(14, 14), 14
			e.Costs[sq][piece] = 0
		}
		best := Explain(Start(xiangqi.Start(), false), e, &cover, false)[0]
		var played []xiangqi.Move
		for _, step := range best.Steps {
			played = append(played, step.Move)
		}
		if got := fmt.Sprint(played); best.Kind == Played && got != want || best.Kind != Played && want != "other" {
			t.Errorf("%q: got kind %d with %s", moves, best.Kind, got)
		}
	}
}
