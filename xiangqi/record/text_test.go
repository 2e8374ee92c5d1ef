package record

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

const (
	opening  = "h2e2 h9g7 h0g2"
	startFEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"
	// Red has soldiers on c5 and c7, and either can go forward.
	twoSoldiers = `[FEN "3k5/9/2P6/9/2P6/9/9/9/9/4K4 w"]` + "\n"
)

// spellings are all the same three moves.
var spellings = []string{
	"[Game \"Chinese Chess\"]\r\n[Format \"zh\"]\r\n  1. 炮二平五 马８进７\r\n  2. 马二进三\r\n *\r\n=====\r\n欢迎访问\r\nhttp://example.com/\r\n",
	"\ufeff[Red \"a\"][Black \"b\"] 1.炮二平五 馬8進7 2.馬二進三 1-0",
	"[Red \"a\"]\r1. C2.5 h8+7\r2. H2+3\r\x1a",
	"[Red \"a\"]\n\n[Black \"b\"]\n\n1. H2-E2 {x} 1... H9-G7 {y}{z} 2. H0-G2\n=====\n欢迎访问象棋网\nVisit us at example.com\n",
	"[Red “a”]\n[FEN " + startFEN + " r]\n1. Ｃ２＝５\u00a0Ｈ８＋７ ２．Ｈ２＋３",
	"[FEN \"\"]\n% an escaped line\n1. h2e2 ; h7e7 is usual\nh9g7 $1 [%clk 0:01:00] 2. h0g2!?",
	"[White \"a\"]\n[Variant \"xiangqi\"]\n1. Che2 {+0.1/8} Hg7 2.\nHg2\n{Xboard adjudication} 1/2-1/2",
	"1. Che3 Hg8 2. Hg3",
	"h3e3 h10g8 h1g3",
	"1. C2.5 H8+7 2. H2+3 Red wins on time 1-0",
	"1. 炮二平五 马８进７ 2. 马二进三1-0红胜",
	"1. 炮二平五 马８进７ 2. 马二进三\nQQ:12345\n2008.10.1\n",
	"h2e2\nh9g7\nh0g2\n",
	"h2e2, h9g7, h0g2",
	"h2e2; h9g7; h0g2",
	`["h2e2", "h9g7", "h0g2"]`,
	"h2e2h9g7h0g2",
	"1.62.5 48+7\n2.42+3",
	"1 C2.5 H8+7 2 H2+3 Black resigns",
	"1) C2.5 H8+7\n2) H2+3",
	"(1) 炮二平五 马８进７\n(2) 马二进三（红胜）",
	"1、炮二平五　马８进７\n2、马二进三\n红胜",
	"1.炮二平五马８进７2.马二进三",
	"炮 二 平 五 马 8 进 7 马 二 进 三",
	"1. 炮二平五 ……\n当头炮，最常见的开局。\n1. …… 马８进７\n炮８平５则成顺炮。\n2. 马二进三 正着",
	"1. 炮二平五 (当头炮) 马８进７ (better is h7e7 (they say)) 2. 马二进三",
	"```pgn\n1. h2e2 h9g7 2. h0g2\n```\n",
	"My game of 2024.05.01: 1. h2e2 h9g7 2. h0g2",
	"1. 中炮局\n2024-05-01\n着法：炮二平五 马８进７ 马二进三",
	"标题：中炮\n红方：甲\n结果：未知\nFEN ：" + startFEN + " w - - 0 1\n\n最新弈法\n\n  1. 炮二平五 马８进７\n  2. 马二进三\n",
	"FORMAT\tWXF\nGAME\nRED\ta;;;\n/* a\nremark */\nSTART{\n 1.  C2.5!  H8+7   !!2.  H2+3 }END\n",
	startFEN + " w 0 1\n1. h2e2 h9g7 2. h0g2",
	"position startpos moves h2e2 h9g7 h0g2",
	"position fen " + startFEN + " w - - 0 1 moves h2e2 h9g7 h0g2",
	"[Event \"two\nlines\"]\n{a {nested} comment that quotes\n[Event \"x\"]\n} 1. h2e2 {a { alone} h9g7 {b} 2. h0g2",
}

func TestSpellings(t *testing.T) {
	for _, text := range spellings {
		games, errs := readAll(text, nil)
		if len(errs) > 0 || len(games) != 1 {
			t.Errorf("%q: %d games, %v", text, len(games), errs)
			continue
		}
		if g := games[0]; movesOf(g.Line) != opening || g.Start != xiangqi.Start() || g.Warnings != nil {
			t.Errorf("%q: %s from %s, %v", text, movesOf(g.Line), g.Start.FEN(), g.Warnings)
		}
	}
}

func TestTags(t *testing.T) {
	for _, c := range []struct {
		text   string
		tags   Tags
		result Result
	}{
		{`[Event ""大都杯"赛"]` + "\n" + `[Site "a \"b\" \\ c"]` + "\n" + `[Red "C:\"]` + "\n" + `[Black "&#65;\n"] [Result "红胜"]`,
			Tags{{"Event", `"大都杯"赛`}, {"Site", `a "b" \ c`}, {"Red", `C:\`}, {"Black", `&#65;\n`}}, RedWins},
		{`[White "a"] [WhiteElo "1"] [Variant "Xiangqi"] [Result "*"] 1. c4 0-1`, Tags{{"Red", "a"}, {"RedElo", "1"}}, BlackWins},
		{`[Result "abandoned"] *`, Tags{{"ResultText", "abandoned"}}, Unknown},
		{"RED a\u00a0b ; 1200 ;;\nBLACK ;;;\nRESULT 1/2-1/2\nSTART{\n}END", Tags{{"Red", "a b"}, {"RedElo", "1200"}}, Draw},
		{"红方：甲\n黑方: 乙\n地点：\n1. 炮二平五\n结果：黑胜", Tags{{"Red", "甲"}, {"Black", "乙"}}, BlackWins},
	} {
		if g := mustRead(t, c.text)[0]; !reflect.DeepEqual(g.Tags, c.tags) || g.Result != c.result {
			t.Errorf("%q: %q %v", c.text, g.Tags, g.Result)
		}
	}
}

func TestWhoBegins(t *testing.T) {
	for _, c := range []struct {
		text, want string
		warnings   int
	}{
		{"1. 马８进７ 2. 炮二平五", "h9g7 h2e2", 0},
		{"1. 马8进7 炮2平5", "b0c2 b7e7", 0},
		{"1. ...H8+7 2. C2.5", "h9g7 h2e2", 0},
		{"1. h8+7 C2.5", "h9g7 h2e2", 0},
		{"1. h9g7 h2e2", "h9g7 h2e2", 0},
		{"1. -- H8+7 2. C2.5", "h9g7 h2e2", 0},
		{`[FEN "` + startFEN + ` b - - 0 17"] 17. H8+7 18. C2.5`, "h9g7 h2e2", 0},
		{`[FEN "` + startFEN + ` w"] 1. h9g7 h2e2`, "h9g7 h2e2", 1},
	} {
		if g := mustRead(t, c.text)[0]; movesOf(g.Line) != c.want || len(g.Warnings) != c.warnings {
			t.Errorf("%q: %s, %v", c.text, movesOf(g.Line), g.Warnings)
		}
	}
}

func TestWhereGamesEnd(t *testing.T) {
	for text, want := range map[string]string{
		"[Red \"a\"]\n1. h2e2\n[Red \"b\"]\n1. c3c4":                         "h2e2|c3c4",
		"[Red \"a\"]\n\n[Red \"b\"]\n\n*\n[Red \"c\"]\n1. c3c4":              "||c3c4",
		"[Red \"a\"] 1. h2e2 1-0 {won} [Red \"b\"] 1. c3c4 *":                "h2e2|c3c4",
		"[Red \"a\"] 1. h2e2 1-0\n日期：今天\n\ufeff[Red \"b\"] 1. c3c4 *":        "h2e2|c3c4",
		"1. h2e2 h9g7 2. h0g2\n\n1. c3c4":                                    opening + "|c3c4",
		"RED a\nSTART{ 1. C2.5 }END\nRED b\nSTART{ 1. P7+1 }END":             "h2e2|c3c4",
		"红方：甲\n1. 炮二平五\n红方：乙\n1. 兵七进一":                                       "h2e2|c3c4",
		"position startpos moves h2e2\nposition startpos moves c3c4":         "h2e2|c3c4",
		startFEN + " w\n" + startFEN + " b\n":                                "|",
		strings.Repeat(strings.Repeat("h2e2 h7e7 e2h2 e7h7 ", 4)+"\n", 2):    strings.TrimSpace(strings.Repeat("h2e2 h7e7 e2h2 e7h7 ", 8)),
		"[Red \"a\"]\n1. h2e2 h9g7 2. h0g2 (\n1. c3c4 *) *\n[Red \"b\"] *\n": opening + "|",
	} {
		var got []string
		for _, g := range mustRead(t, text) {
			got = append(got, movesOf(g.Line))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func TestNotes(t *testing.T) {
	g := mustRead(t, "{a}{b} 1. h2e2!? $14 {c} ({d} 1. c3c4 c6c5 (1... g6g5 {e})) (1. g3g4) h9g7 1-0 {f}")[0]
	_, got, _ := strings.Cut(mustWrite(t, []*Game{g}, &WriteOptions{Notation: notation.ICCS}), "\n\n")
	want := "{a\nb}\n1. H2-E2!? $14 {c}\n({d} 1. C3-C4 C6-C5 (1. ... G6-G5 {e}))\n(1. G3-G4)\n1. ... H9-G7 {f}\n1-0\n\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestBadVariationBecomesAComment(t *testing.T) {
	g := mustRead(t, "1. h2e2 (1. c3c4 a9a0 {why} 2. a0a1) (1. e0e5) h9g7")[0]
	p := g.Plies[0]
	if len(g.Warnings) != 2 || !errors.Is(g.Warnings[0], notation.ErrIllegal) || len(g.Plies) != 2 ||
		p.Comment != "e0e5" || len(p.Variations) != 1 || p.Variations[0].Plies[0].Comment != "a9a0 why a0a1" {
		t.Errorf("%+v, %v", g.Line, g.Warnings)
	}
}

// WXF often stays legal when a lost move hands the rest to the other side.
func TestNumbersRevealAMissingMove(t *testing.T) {
	for text, warnings := range map[string]int{
		"1. C2.5 H8+7\n2. H2+3\n3. P7+1 P7+1":             1,
		"1. C2.5 H8+7\n2. H2+3 {x} 2. H2+3\n3. P7+1 P7+1": 0,
		"1. C2.5 2. H8+7 3. H2+3 4. H2+3":                 0,
		"1. ... H8+7 2. H2+3 H2+3 3. P7+1":                0,
	} {
		if g := mustRead(t, text)[0]; len(g.Warnings) != warnings {
			t.Errorf("%q: %v", text, g.Warnings)
		}
	}
}

func TestAmbiguousMove(t *testing.T) {
	for _, c := range []struct {
		moves, want string
		guessed     bool
	}{
		{"1. P7+1 K4+1 2. c6b6", "c5c6 d9d8 c6b6", false},
		{"1. P7.8 K4+1 2. K5+1 K4-1 3. c7c8", "c5b5 d9d8 e0e1 d8d9 c7c8", false},
		{"1. P7.8 K4+1 2. K5+1 K4-1 3. c5c6", "c7b7 d9d8 e0e1 d8d9 c5c6", false},
		{"1. P7.8 K4+1", "c7b7 d9d8", true},
		{"1. P7.8 K4+1 2. P7.8 K4-1 3. b7b8", "c7b7 d9d8 c5b5 d8d9 b7b8", true},
	} {
		games, errs := readAll(twoSoldiers+c.moves, nil)
		switch {
		case len(errs) > 0:
			t.Errorf("%s: %v", c.moves, errs)
		case movesOf(games[0].Line) != c.want || c.guessed != (len(games[0].Warnings) == 1 && errors.Is(games[0].Warnings[0], notation.ErrAmbiguous)):
			t.Errorf("%s: %s, %v", c.moves, movesOf(games[0].Line), games[0].Warnings)
		}
	}
}

func TestFaultSparesTheOtherGames(t *testing.T) {
	for _, c := range []struct {
		text  string
		cause error
		line  int
		move  string
	}{
		{"1. h2e2 h9g7\n2. a0a5 a9a8 *", notation.ErrIllegal, 5, "a0a5"},
		{"1. 炮二平五 马８进７\n2. 车一平二", notation.ErrIllegal, 5, "车一平二"},
		{"1. 炮二乎五 马８进７", notation.ErrMalformed, 4, "炮二乎五"},
		{"1. 炮二平五\n马８迸７\n2. 马二进三", notation.ErrMalformed, 5, "马８迸７"},
		{"1. 炮二平五 马８", notation.ErrMalformed, 4, "马８"},
		{"1. 炮二平五 马", notation.ErrMalformed, 4, "马"},
		{"1. C2.5 oops 2. H2+3", notation.ErrMalformed, 4, "oops"},
		{"1. C2.5 -- 2. H2+3", notation.ErrMalformed, 4, "--"},
		{"h2e2\nh9g\nh0g2", notation.ErrMalformed, 5, "h9g"},
		{"1. h2e2 h9g77", notation.ErrMalformed, 4, "h9g77"},
		{"1. h2e2\n{never closed\n2. h0g2", ErrCorrupt, 5, ""},
		{"1. h2e2 (1. c3c4\nh9g7 *", ErrCorrupt, 4, ""},
		{"1. h2e2 /* never closed", ErrCorrupt, 4, ""},
		{"1. h2e2 ) h9g7 *", ErrCorrupt, 4, ""},
		{"[FEN \"9/9 w\"]\n1. h2e2", xiangqi.ErrSyntax, 4, ""},
		{"[Variant \"janggi\"]\n1. c4", errors.ErrUnsupported, 4, ""},
		{"[CrescentEscapes \"2\"]\n1. c4", errors.ErrUnsupported, 4, ""},
		{"[CrescentContinues \"2 x\"]\n1. c4", errors.ErrUnsupported, 4, ""},
		{"1. h2e2" + strings.Repeat(" (1. h2e2", maxDepth+1) + "\n" + strings.Repeat(")", maxDepth+1), ErrTooLarge, 4, ""},
	} {
		games, errs := readAll("[Red \"a\"]\n1. h2e2 *\n[Red \"b\"]\n"+c.text+"\n\n[Red \"c\"]\n1. c3c4 {ok} *\n", nil)
		if len(games) != 2 || len(errs) != 1 || games[1].Tags.Get("Red") != "c" {
			t.Errorf("%.60q: %d games, %v", c.text, len(games), errs)
			continue
		}
		e, ok := errors.AsType[*Error](errs[0])
		if !ok || !errors.Is(e, c.cause) || e.Game != 2 || e.Line != c.line || e.Move != c.move ||
			!strings.HasPrefix(e.Error(), fmt.Sprintf("game 2, line %d", c.line)) || !strings.Contains(e.Error(), c.move) {
			t.Errorf("%.60q: %v", c.text, errs[0])
		}
		if c.move != "" && len(e.Partial.Plies) != e.Ply-1 {
			t.Errorf("%q: %d plies before ply %d", c.text, len(e.Partial.Plies), e.Ply)
		}
	}
}

func TestNotARecord(t *testing.T) {
	for _, text := range []string{
		"", " \n", "*", "Dear reader,\nDate: today\n1. buy milk\n2. call home\n", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00",
		`{"moves": 3}`, "<html><body>nothing</body></html>", "炮二平五是最常见的开局。",
	} {
		if games, errs := readAll(text, nil); len(games) != 0 || len(errs) != 1 || !errors.Is(errs[0], ErrFormat) {
			t.Errorf("%q: %d games, %v", text, len(games), errs)
		}
	}
}
