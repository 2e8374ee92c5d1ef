package xiangqi

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const startBoard = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"

func TestFENDialects(t *testing.T) {
	for fen, want := range map[string]string{
		startBoard:                        " w - - 0 1",
		startBoard + " r":                 " w - - 0 1",
		startBoard + " B":                 " b - - 0 1",
		startBoard + " w 3 7":             " w - - 3 7",
		startBoard + " w - 3 7":           " w - - 3 7",
		startBoard + " b - - 0 0":         " b - - 0 1",
		"\t" + startBoard + "  w - -\r\n": " w - - 0 1",
		"rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR w": " w - - 0 1",
	} {
		if got := mustFEN(t, fen).FEN(); got != startBoard+want {
			t.Errorf("%q became %q", fen, got)
		}
	}
	if mustFEN(t, startBoard) != Start() || mustFEN(t, "9/9/9/9/9/9/9/9/9/9") != (Position{}) {
		t.Error("equal FENs gave unequal positions")
	}
}

func TestBadFEN(t *testing.T) {
	for fen, want := range map[string]string{
		" ":                               "empty",
		"8/8/8/8/8/8/8/8 w":               "10 ranks, not 8",
		startBoard + "R":                  "rank 0, not 10",
		"9/9/9/9/9/9/9/9/8/9":             "rank 1, not 8",
		"q8/9/9/9/9/9/9/9/9/9":            "'q' on rank 9",
		".8/9/9/9/9/9/9/9/9/9":            "'.' on rank 9",
		"ŋ8/9/9/9/9/9/9/9/9/9":            "'ŋ' on rank 9",
		startBoard + " x":                 "side to move",
		startBoard + " w - - -1 1":        `"-1"`,
		startBoard + " w 0 1 2":           "follows the move number",
		startBoard + " w - - 0 1 moves a": `"moves"`,
	} {
		if _, err := ParseFEN(fen); !errors.Is(err, ErrSyntax) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want mention of %s", fen, err, want)
		}
	}
}

func FuzzParseFEN(f *testing.F) {
	f.Add(Start().FEN())
	f.Add("3k5/4c4/4c4/9/R8/9/2H6/9/9/2EAKAE2 r 65535 2147483647")
	f.Add("KkKkKkKkK/9/PPPPPPPPP/9/bBaA5/9/9/9/9/9 b")
	f.Fuzz(func(t *testing.T, fen string) {
		p, err := ParseFEN(fen)
		if err != nil {
			if !errors.Is(err, ErrSyntax) || strings.Contains(err.Error(), "\n") {
				t.Fatalf("error %q", err)
			}
			return
		}
		_ = p.Validate()
		NewGame(p, nil).Outcome()
		positions := []Position{p}
		if moves := p.LegalMoves(); len(moves) > 0 {
			next, err := p.Play(moves[len(fen)%len(moves)])
			if err != nil {
				t.Fatal(err)
			}
			positions = append(positions, next)
		}
		for _, p := range positions {
			if mustFEN(t, p.FEN()) != p {
				t.Fatalf("%s does not read back", p.FEN())
			}
		}
	})
}

func TestForceKeepsPositionsComparable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPosition(t)
		square := rapid.Map(rapid.IntRange(0, NumSquares+2), func(n int) Square { return Square(n) })
		for range 20 {
			p = p.Force(Move{square.Draw(t, "from"), square.Draw(t, "to")})
			if q, err := ParseFEN(p.FEN()); err != nil || q != p || p.Hash() == p.WithTurn(p.Turn().Other()).Hash() {
				t.Fatalf("%s: %v", p.FEN(), err)
			}
		}
	})
}

func TestCounters(t *testing.T) {
	for moves, want := range map[string][2]int{"a3a4": {1, 1}, "h2e2 h9g7": {2, 2}, "h2e2 h9g7 e2e6": {0, 2}} {
		p := mustGame(t, startBoard, moves, nil).Position()
		if got := [2]int{p.PliesSinceCapture(), p.MoveNumber()}; got != want {
			t.Errorf("%s: counters %v, want %v", moves, got, want)
		}
	}
}

func TestCheckNamesTheRule(t *testing.T) {
	const sparse = "4k4/9/9/9/9/2B1N4/9/5A3/9/r2RK4 w"
	const checked = "3k5/9/9/9/9/4r4/9/9/9/R3K4 w"
	for _, c := range []struct {
		fen, move string
		want      Rule
	}{
		{startBoard, "e5e6", RuleNoPiece},
		{startBoard, "a0a0", RuleShape},
		{startBoard, "a0b1", RuleShape},
		{startBoard, "e3e5", RuleShape},
		{sparse, "f2g3", RulePalace},
		{sparse, "c4e6", RuleRiver},
		{startBoard, "e3d3", RuleSoldier},
		{startBoard, "e3e2", RuleSoldier},
		{startBoard, "a0a3", RuleOwnPiece},
		{startBoard, "b0d1", RuleHorseLeg},
		{"3k5/9/9/9/9/9/9/9/3p5/2B1K4 w", "c0e2", RuleElephantEye},
		{startBoard, "a0a4", RuleBlocked},
		{startBoard, "b2b8", RuleBlocked},
		{startBoard, "b2b7", RuleCannonScreen},
		{startBoard, "a9a5", RuleBlocked},
		{startBoard, "a9a8", RuleOutOfTurn},
		{checked, "a0a1", RuleIgnoresCheck},
		{checked, "e0d0", RuleFacingGenerals},
		{sparse, "d0d1", RuleIntoCheck},
		{sparse, "e4d6", RuleFacingGenerals},
	} {
		p, m := mustFEN(t, c.fen), mustMove(t, c.move)
		var illegal *IllegalMoveError
		if err := p.Check(m); !errors.As(err, &illegal) || *illegal != (IllegalMoveError{m, c.want}) {
			t.Errorf("%s in %s: %v, want %v", c.move, c.fen, err, c.want)
		}
		if q, err := p.Play(m); q != p || err == nil {
			t.Errorf("%s was played in %s", c.move, c.fen)
		}
	}
	if err := Start().Check(Move{0, NumSquares}); err == nil || !strings.Contains(err.Error(), "off the board") {
		t.Errorf("off the board: %v", err)
	}
}

func TestValidate(t *testing.T) {
	if err := Start().Validate(); err != nil {
		t.Error(err)
	}
	for fen, want := range map[string]string{
		"9/9/9/9/9/9/9/9/9/4K4":         "black has no general",
		"3k5/9/9/9/9/9/9/9/9/RRR1K4":    "red has 3 chariots",
		"3k5/9/9/9/9/9/9/9/9/B3K4":      "a red elephant cannot stand on a0",
		"3k5/9/9/p8/p8/9/9/9/9/4K4":     "two black soldiers share file a",
		"4k4/9/9/9/9/9/9/9/9/4K4":       "face each other",
		"R2k5/9/9/9/9/9/9/9/9/4K4 w":    "black is in check but not to move",
		"3k5/9/9/9/9/9/9/9/9/4A4 w 0 1": "a red advisor cannot stand on e0; red has no general",
	} {
		if err := mustFEN(t, fen).Validate(); !errors.Is(err, ErrUnreachable) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", fen, err, want)
		}
	}
}

// TestCanStand floods the board from each piece's starting points.
func TestCanStand(t *testing.T) {
	for side := Red; side <= Black; side++ {
		for kind := General; kind <= Soldier; kind++ {
			piece := NewPiece(side, kind)
			var reached [NumSquares]bool
			var visit func(Square)
			visit = func(sq Square) {
				if reached[sq] {
					return
				}
				reached[sq] = true
				var b Placement
				b[sq] = piece
				for _, m := range NewPosition(b, side).LegalMoves() {
					visit(m.To)
				}
			}
			count := 0
			for sq, p := range Start().Placement() {
				if p == piece {
					visit(Square(sq))
					count++
				}
			}
			if count != kind.Count() {
				t.Errorf("%d of the %s, but Count is %d", count, piece.Name(), kind.Count())
			}
			for sq, want := range reached {
				if piece.CanStand(Square(sq)) != want {
					t.Errorf("%s on %v: want %v", piece.Name(), Square(sq), want)
				}
			}
		}
	}
}

func TestJSON(t *testing.T) {
	type all struct {
		Side     Side
		Piece    Piece
		Square   Square
		Move     Move
		Position Position
	}
	const text = `{"Side":"black","Piece":"n","Square":"i9","Move":"h2e2","Position":"` + startBoard + ` w - - 0 1"}`
	want := all{Black, NewPiece(Black, Horse), 89, Move{25, 22}, Start()}
	if got, err := json.Marshal(want); err != nil || string(got) != text {
		t.Errorf("wrote %s, %v", got, err)
	}
	var got all
	if err := json.Unmarshal([]byte(text), &got); err != nil || got != want {
		t.Errorf("read %v, %v", got, err)
	}
	for _, bad := range []string{`{"Side":"white"}`, `{"Piece":"q"}`, `{"Square":"j0"}`, `{"Move":"h2e"}`, `{"Move":"h2+e2"}`} {
		if json.Unmarshal([]byte(bad), &got) == nil {
			t.Errorf("accepted %s", bad)
		}
	}
}
