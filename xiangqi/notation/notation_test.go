package notation

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
)

const (
	start        = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w"
	startBlack   = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR b"
	twoCannons   = "3k5/9/9/2C6/9/2C6/9/9/9/4K4 w"
	twoElephants = "3k5/9/9/9/9/2B6/9/9/9/2B1K4 w"
	threeOnAFile = "3k5/6P2/9/6P2/9/6P2/2P6/9/9/4K4 w"
	fiveOnAFile  = "4k4/9/9/6p2/9/6p2/6p2/6p2/6p2/3K5 b"
	twoFiles     = "4k4/3P1P3/4P4/3P1P3/9/9/9/9/9/4K4 w"
)

var styles = []Style{Chinese, Traditional, WXF, ICCS}

func position(t testing.TB, fen string) xiangqi.Position {
	t.Helper()
	pos, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return pos
}

func TestFormat(t *testing.T) {
	for _, c := range []struct{ fen, move, chinese, wxf string }{
		{start, "h2e2", "炮二平五", "C2.5"},
		{startBlack, "h9g7", "马８进７", "H8+7"},
		{twoCannons, "c6c8", "前炮进二", "C++2"},
		{twoCannons, "c4e4", "后炮平五", "C-.5"},
		{twoElephants, "c4e2", "相七退五", "E7-5"},
		{threeOnAFile, "g6f6", "中兵平四", "P..4"},
		{threeOnAFile, "c3c4", "兵七进一", "P7+1"},
		{fiveOnAFile, "g6g5", "五卒进１", "Pe+1"},
		{twoFiles, "d8e8", "三兵平五", "Pc.5"},
		{twoFiles, "e7e8", "兵五进一", "P5+1"},
		// Illegal moves.
		{start, "h9g7", "马８进７", "H8+7"},
		{start, "a0a5", "车九进五", "R9+5"},
		{start, "a0b1", "a0b1", "a0b1"},
		{start, "b0b2", "b0b2", "b0b2"},
		{start, "e4e5", "e4e5", "e4e5"},
	} {
		pos := position(t, c.fen)
		m, _ := xiangqi.ParseMove(c.move)
		if chinese, wxf := Format(pos, m, Chinese), Format(pos, m, WXF); chinese != c.chinese || wxf != c.wxf {
			t.Errorf("%s in %s: %s %s, want %s %s", c.move, c.fen, chinese, wxf, c.chinese, c.wxf)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		fen, want string
		texts     []string
	}{
		{start, "h2e2", []string{"砲二平五", "包2平5", "炮 二 平 五", " 炮２平５！", "c2=5", "Ｃ２＝５", "62.5", "H2-E2", "H2e2", "ｈ２ｅ２", "Che2", "Ch2-e2", "Ch2e2+"}},
		{start, "c3c4", []string{"兵七上一", "卒7進1", "p7+1", "c4", "Pc4", "C3c4", "77+1"}},
		{start, "e0e1", []string{"帅进一", "將五進一", "Ke1"}},
		{start, "b2b9", []string{"Cxb9", "Cxb10", "b3b10"}},
		{startBlack, "b9c7", []string{"傌２進３", "n2+3", "Nc7", "b10c8"}},
		{twoCannons, "c6c8", []string{"炮七进二", "炮前进二", "+C+2", "6++2", "+6+2", "C6c8"}},
		{twoCannons, "c4c2", []string{"後炮退二", "后炮下二", "-C-2", "C−−2", "Cc2"}},
		{twoElephants, "c4e2", []string{"前相退五", "E+-5", "B4e2"}},
		{threeOnAFile, "g6f6", []string{"二兵平四", "P==4", "23=4"}},
		{fiveOnAFile, "g6g5", []string{"后卒进１", "pe+1", "57+1"}},
		{fiveOnAFile, "g1g0", []string{"前卒进１"}},
		{twoFiles, "d8e8", []string{"前兵六平五", "前六平五", "16=5", "+6.5", "de8"}},
		{twoFiles, "e7e8", []string{"e8"}},
	} {
		for _, text := range c.texts {
			if m, err := Parse(position(t, c.fen), text, nil); err != nil || m.String() != c.want {
				t.Errorf("%q: %v, %v; want %s", text, m, err, c.want)
			}
		}
	}
}

func TestParseRanksFromOne(t *testing.T) {
	for _, text := range []string{"h3e3", "Che3", "C2.5"} {
		if m, err := Parse(xiangqi.Start(), text, &ParseOptions{RanksFromOne: true}); err != nil || m.String() != "h2e2" {
			t.Errorf("%q: %v, %v", text, m, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct {
		fen   string
		want  error
		texts []string
	}{
		{start, ErrMalformed, []string{"", "炮二平", "炮二平十", "炮二平五五", "C2.0", "X2.5", "h2e", "j2e2", "h2e2 h9g7", "\xff"}},
		{start, ErrIllegal, []string{"炮三平五", "前炮平五", "马二平三", "车一退一", "兵七平六", "h9g7", "h3e3", "Ra5", "炮二平二"}},
		{twoCannons, ErrAmbiguous, []string{"炮七平五", "C7+1", "Cc5"}},
		{twoFiles, ErrAmbiguous, []string{"前兵平五", "Pe8"}},
	} {
		for _, text := range c.texts {
			_, err := Parse(position(t, c.fen), text, nil)
			for _, kind := range []error{ErrMalformed, ErrIllegal, ErrAmbiguous} {
				if errors.Is(err, kind) != errors.Is(c.want, kind) {
					t.Errorf("%q: %v, want %v", text, err, c.want)
				}
			}
		}
	}
	_, err := Parse(xiangqi.Start(), "马二进四", nil)
	if fault, ok := errors.AsType[*xiangqi.IllegalMoveError](err); !ok || fault.Rule != xiangqi.RuleHorseLeg {
		t.Errorf("a blocked horse: %v", err)
	}
}

// Pieces are crowded onto few files, so that every way to name them comes up.
func TestEveryLegalMoveReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var board xiangqi.Placement
		left := rapid.IntRange(0, 6).Draw(t, "left")
		for _, side := range []xiangqi.Side{xiangqi.Red, xiangqi.Black} {
			for kind := xiangqi.General; kind <= xiangqi.Soldier; kind++ {
				for range kind.Count() {
					sq := xiangqi.SquareAt(left+rapid.IntRange(0, 2).Draw(t, "file"), rapid.IntRange(0, 9).Draw(t, "rank"))
					if piece := xiangqi.NewPiece(side, kind); piece.CanStand(sq) {
						board[sq] = piece
					}
				}
			}
		}
		for _, side := range []xiangqi.Side{xiangqi.Red, xiangqi.Black} {
			pos := xiangqi.NewPosition(board, side)
			for _, m := range pos.LegalMoves() {
				for _, style := range styles {
					text := Format(pos, m, style)
					if got, err := Parse(pos, text, nil); got != m || (text == m.String()) != (style == ICCS) {
						t.Fatalf("%s: %v is written %s and read as %v, %v", pos.FEN(), m, text, got, err)
					}
				}
			}
		}
	})
}

func TestStyleNames(t *testing.T) {
	for _, want := range styles {
		var got Style
		text, _ := want.MarshalText()
		if err := got.UnmarshalText(text); err != nil || got != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
	if err := new(Style).UnmarshalText([]byte("runes")); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"炮二平五", "前兵六平五", "+6.5", "Pc.5", "H2-E2", "Cxb10", "Ｃ２＝５"} {
		f.Add(start, text, false)
		f.Add(twoFiles, text, true)
	}
	f.Fuzz(func(t *testing.T, fen, text string, fromOne bool) {
		pos, err := xiangqi.ParseFEN(fen)
		if err != nil {
			pos = xiangqi.Start()
		}
		m, err := Parse(pos, text, &ParseOptions{RanksFromOne: fromOne})
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok || err.Error() == "" {
				t.Fatalf("error %#v", err)
			}
			return
		}
		if !slices.Contains(pos.LegalMoves(), m) {
			t.Fatalf("%q gave the illegal %v", text, m)
		}
		for _, style := range styles {
			if got, err := Parse(pos, Format(pos, m, style), nil); got != m {
				t.Fatalf("%v in %v reads back as %v, %v", m, style, got, err)
			}
		}
	})
}
