package xiangqi

import (
	"strings"
	"testing"
)

func mustMove(t testing.TB, s string) Move {
	t.Helper()
	m, err := ParseMove(s)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func mustGame(t testing.TB, fen, moves string, options *GameOptions) *Game {
	t.Helper()
	g := NewGame(mustFEN(t, fen), options)
	for s := range strings.FieldsSeq(moves) {
		if err := g.Play(mustMove(t, s)); err != nil {
			t.Fatalf("%v in\n%v", err, g.Position())
		}
	}
	return g
}

func TestRepetitionCases(t *testing.T) {
	type repetitionCase struct {
		FEN, Moves, Verdict, Fairy string
		AllAgree                   bool `json:"all_agree"`
	}
	verdicts := map[string]Result{"red_wins": RedWins, "black_wins": BlackWins, "draw": Draw}
	cases, right := sharedCases[repetitionCase](t, "repetition.jsonl"), 0
	for i, c := range cases {
		g := mustGame(t, c.FEN, c.Moves, nil)
		switch got := g.Outcome(); {
		case got.Result == verdicts[c.Verdict]:
			right++
		case c.AllAgree:
			t.Errorf("line %d: %v, want %s after %s from\n%v", i+1, got, c.Verdict, c.Moves, g.Start())
		default:
			t.Logf("line %d: %v; the source says %s and Fairy-Stockfish %s after %s from\n%v",
				i+1, got, c.Verdict, c.Fairy, c.Moves, g.Start())
		}
	}
	t.Logf("%d of %d verdicts agree with their source", right, len(cases))
	if right < 170 {
		t.Error("want 170 or more")
	}
}

func TestRepetition(t *testing.T) {
	draw, redChases := Outcome{Draw, Repetition}, Outcome{BlackWins, PerpetualChase}
	for _, c := range []struct {
		name, fen, cycle string
		want             Outcome
	}{
		{"idle", Start().FEN(), "b0c2 b9c7 c2b0 c7b9", draw},
		{"check", "4k4/R8/9/9/9/9/9/9/9/3K5 w", "a8a9 e9e8 a9a8 e8e9", Outcome{BlackWins, PerpetualCheck}},
		{"check by black", "3k5/9/9/9/9/9/9/9/r8/4K4 b", "a1a0 e0e1 a0a1 e1e0", Outcome{RedWins, PerpetualCheck}},
		{"check and idle", "4k4/9/R8/9/9/9/9/9/9/3K5 w", "a7a9 e9e8 a9a7 e8e9", draw},
		{"chariot on cannon", "4k4/9/c8/9/9/9/9/1R7/9/3K5 w", "b2a2 a7b7 a2b2 b7a7", redChases},
		{"protected cannon", "4k4/9/c7r/9/9/9/9/1R7/9/3K5 w", "b2a2 a7b7 a2b2 b7a7", draw},
		{"pinned protector", "4k4/9/c3r4/9/9/9/9/1R7/4R4/4K4 w", "b2a2 a7b7 a2b2 b7a7", redChases},
		{"cannon on protected chariot", "4k4/9/r7r/9/PP7/9/9/1C7/9/3K5 w", "b2a2 a7b7 a2b2 b7a7", redChases},
		{"offer of a trade", "4k4/9/r8/9/9/9/9/1R7/9/3K5 w", "b2a2 a7b7 a2b2 b7a7", draw},
		{"soldier on cannon", "4k4/9/c8/1P7/9/9/9/9/9/3K5 w", "b6a6 a7b7 a6b6 b7a7", draw},
		{"chariot on crossed soldier", "4k4/9/9/9/9/p8/9/1R7/9/3K5 w", "b2a2 a4b4 a2b2 b4a4", redChases},
		{"two pieces in turn", "4k4/9/c8/1n7/9/9/9/9/9/1R1K5 w", "b0a0 e9f9 a0b0 f9e9", draw},
		{"pinned piece", "5k3/9/9/9/9/9/9/9/9/3NK1cr1 w", "d0c2 h0h2 c2d0 h2h0", Outcome{RedWins, PerpetualChase}},
	} {
		g := mustGame(t, c.fen, c.cycle+" "+c.cycle, nil)
		if got := g.Outcome(); got != c.want {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
		if g.Undo(); g.Outcome().Over() {
			t.Errorf("%s: %v before the third occurrence", c.name, g.Outcome())
		}
		if got := mustGame(t, c.fen, c.cycle, &GameOptions{Repetitions: 2}).Outcome(); got != c.want {
			t.Errorf("%s: %v at the second occurrence, want %v", c.name, got, c.want)
		}
		if got := mustGame(t, c.fen, c.cycle+" "+c.cycle, &GameOptions{Repetitions: -1}).Outcome(); got.Over() {
			t.Errorf("%s: %v with the rule off", c.name, got)
		}
	}
}
