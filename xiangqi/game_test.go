package xiangqi

import (
	"errors"
	"slices"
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
