package xiangqi

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOutcome(t *testing.T) {
	for _, c := range []struct {
		fen, moves string
		options    *GameOptions
		want       string
	}{
		{Start().FEN(), "h2e2", nil, "in progress"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w", "a0d0", nil, "red wins by checkmate"},
		{"3k5/9/9/9/9/9/9/9/4p4/5K3 w", "", nil, "black wins by stalemate"},
		{"3k5/9/9/9/9/9/9/9/4p4/4KA3 w", "f0e1", nil, "draw by lack of attacking pieces"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 118 80", "a0a1", nil, "in progress"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 119 80", "a0a1", nil, "draw by the move limit"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 119 80", "a0d0", nil, "red wins by checkmate"},
		{"3k5/9/9/9/9/9/9/9/p8/R3K3p w - - 119 80", "a0a1", nil, "in progress"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 99 80", "a0a1", &GameOptions{MoveLimit: 50}, "draw by the move limit"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w - - 500 300", "a0a1", &GameOptions{MoveLimit: -1}, "in progress"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w", "a0a9 a9d9", &GameOptions{Casual: true}, "red wins by capture of the general"},
		{"r8/9/9/9/9/9/9/9/9/4K4 w", "e0e1", nil, "in progress"},
		{"3k5/9/9/9/9/9/9/9/9/R3K4 w", "a0a1 a1a0 a0a1 a1a0 a0a1", &GameOptions{Casual: true}, "draw by repetition"},
	} {
		if got := mustGame(t, c.fen, c.moves, c.options).Outcome().String(); got != c.want {
			t.Errorf("%s, %s: %s, want %s", c.fen, c.moves, got, c.want)
		}
	}
}

func TestGameRefusesIllegalMoves(t *testing.T) {
	strict, casual := NewGame(Start(), nil), NewGame(Start(), &GameOptions{Casual: true})
	var illegal *IllegalMoveError
	if err := strict.Play(mustMove(t, "h7e7")); !errors.As(err, &illegal) || illegal.Rule != RuleOutOfTurn {
		t.Errorf("out of turn: %v", err)
	}
	if err := casual.Play(mustMove(t, "a0a5")); !errors.As(err, &illegal) || illegal.Rule != RuleBlocked {
		t.Errorf("casual jump: %v", err)
	}
	if strict.Force(mustMove(t, "e5e6")) || strict.Force(Move{0, 200}) || strict.Len()+casual.Len() != 0 {
		t.Error("a refused move was recorded")
	}
	if _, ok := strict.Undo(); ok {
		t.Error("undid a move of an empty game")
	}
}

func TestIdentitiesFollowPiecesAndUndoRestoresThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewGame(anyPosition(t), nil)
		ids := func() (all [NumSquares]PieceID) {
			for sq := range Square(NumSquares) {
				all[sq] = g.IDAt(sq)
				if at, ok := g.Find(all[sq]); ok != (g.Position().At(sq) != NoPiece) || ok && at != sq {
					t.Fatalf("%v on %v is found on %v", all[sq], sq, at)
				}
			}
			return all
		}
		var history [][NumSquares]PieceID
		var captured []PieceID
		for range 12 {
			moves := g.Position().LegalMoves()
			if len(moves) == 0 {
				break
			}
			m, want := rapid.SampledFrom(moves).Draw(t, "move"), ids()
			history = append(history, want)
			if want[m.To] != (PieceID{}) {
				captured = append(captured, want[m.To])
			}
			want[m.To], want[m.From] = want[m.From], PieceID{}
			if err := g.Play(m); err != nil || ids() != want || !slices.Equal(g.Captured(), captured) {
				t.Fatalf("%v: %v", m, err)
			}
			g.Outcome()
		}
		clone := g.Clone()
		for i, m := range slices.Backward(g.Moves()) {
			if undone, _ := g.Undo(); undone != m || ids() != history[i] || g.Position() != clone.PositionAt(i) {
				t.Fatalf("undoing %v gave\n%v", m, g.Position())
			}
		}
		if g.Position() != g.Start() || clone.Len() != len(history) {
			t.Fatal("a clone shares its history")
		}
	})
}

func TestChecksAfterTheTenthDoNotCount(t *testing.T) {
	// 27 of Red's 60 moves are checks.
	const moves = `
		a1a8 e8e9 a8e8 e9f9 e8e9 f9f8 e9e8 f8f9 e8f8 f9e9 f8f9 e9e8 f9f8 e8e9 f8f9 e9e8 f9e9 e8f8 e9e8 f8f7 e8e7 f7f8 e7f7
		f8e8 f7f8 e8e7 f8e8 e7d7 e8e7 d7d8 e7e8 d8d9 e8e9 d9d8 e9e8 d8d7 e8e7 d7d8 e7d7 d8e8 d7d8 e8e9 d8d9 e9e8 d9e9 e8d8
		e9d9 d8e8 d9d8 e8e9 d8e8 e9d9 e8f8 c9e7 e2g0 d9e9 f8f1 e9d9 f1g1 d9e9 g1f1 e9d9 f1f4 e7c9 f4a4 g9e7 a4a7 e7g5 a7a9
		g5e7 a9a6 e7g9 a6c6 c9e7 e0e1 e7c5 e1e0 c5e7 c6c9 d9d8 c9a9 g9i7 a9a0 i7g9 a0a5 d8e8 a5a0 e8f8 a0b0 e7g5 b0b4 g5e7
		b4b5 e7g5 b5b4 g5i7 b4b0 f8f9 b0b7 g9e7 b7c7 f9e9 c7a7 i7g9 a7a6 e9f9 a6h6 e7g5 h6e6 f9f8 e6e1 f8f7 g0e2 g5e7 e0d0
		f7f8 e1b1 f8e8 b1b6 e7g5`
	start, _ := ParseFEN("2b3b2/4k4/9/9/9/9/9/4B4/R8/4K4 w")
	for limit, want := range map[int]Outcome{0: {}, 44: {}, 43: {Draw, MoveLimit}} {
		g := NewGame(start, &GameOptions{MoveLimit: limit})
		for text := range strings.FieldsSeq(moves) {
			m, _ := ParseMove(text)
			if err := g.Play(m); err != nil {
				t.Fatal(err)
			}
		}
		if got := g.Outcome(); got != want || g.Len() != 120 {
			t.Errorf("limit %d: %v after %d plies, want %v", limit, got, g.Len(), want)
		}
	}
}

func TestZeroGame(t *testing.T) {
	var g Game
	made, m := NewGame(Position{}, nil), Move{From: 0, To: 1}
	_, undone := g.Undo()
	_, found := g.Find(PieceID{NewPiece(Red, General), 1})
	if g.Start() != made.Start() || g.Clone().Position() != made.Position() || g.Options() != made.Options() || g.Outcome() != made.Outcome() ||
		g.IDAt(0) != (PieceID{}) || g.Play(m) == nil || g.Force(m) || undone || found || len(g.Moves())+len(g.Captured()) > 0 {
		t.Errorf("the zero Game is not one on an empty board: %+v", g)
	}
}
