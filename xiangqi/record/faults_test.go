package record

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
)

func faultFile(t *testing.T, name string) string { return get(t, "testdata/faults/"+name) }

func TestXQFWithOnlyAPosition(t *testing.T) {
	if g := mustRead(t, faultFile(t, "position-only.xqf"))[0]; g.Start != xiangqi.Start() || g.Plies != nil || g.Comment != "先看局面" {
		t.Errorf("%+v", g)
	}
}

func TestOneGameALine(t *testing.T) {
	file := faultFile(t, "one-game-a-line.txt")
	long, _, _ := strings.Cut(file, "\n")
	for text, want := range map[string]string{
		file:                               "22 4 22",
		"h2e2 h9g7\n" + long:               "2 22",
		"h2e2 h9g7 h0g2\nh2e2 b9c7\n":      "3 2",
		file + "h2e2\n":                    "22 4 22 1",
		file + "g3g4 c6c5\n":               "22 4 22 2", // which could also go on
		long + "\ng3g4 c6c5\n":             "24?",
		long + "\nh2e2 b9c7 a0a9\n":        "22 fault",
		"h2e2 h9g7\nh2e2 b9c7\n":           "fault",
		"h2e2 h9g7 h0g2 i9h9\nc3c4 g6g5\n": "6",
		"1. h2e2 h9g7\n1. c3c4\n":          "2 1",
	} {
		var got []string
		for g, err := range Read(strings.NewReader(text), nil) {
			if err != nil {
				got = append(got, "fault")
			} else {
				got = append(got, fmt.Sprint(len(g.Plies))+strings.Repeat("?", len(g.Warnings)))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %v, want %s", text, got, want)
		}
	}
}

func TestVietnamese(t *testing.T) {
	for text, want := range map[string]string{
		faultFile(t, "vietnamese.txt"):                   "h2e2 h9g7 h0g2 i9h9 i0h0 g6g5 h0h6 b9c7 h6h4",
		"1. P2-5 P8-5 2. P5.4":                           "h2e2 h7e7 e2e6",
		"1. T3.5 S6.5 2. Tg5.1 Tg5-6":                    "g0e2 f9e8 e0e1 e9f9",
		"1. P2-5 B1.1 2. P8.2 B1.1 3. P8-5 S4.5 4. Pt-4": "h2e2 a6a5 b2b4 a5a4 b4e4 d9e8 e4f4",
		twoSoldiers + "1. Pt.1 K4+1":                     "fault at Pt.1",
		"1. P2-5 M8.7 2. X1-5":                           "fault at X1-5",
		"1. C2.5 H8+7 2. H2+3 X9-8":                      "fault at X9-8",
	} {
		for g, err := range Read(strings.NewReader(text), nil) {
			if e, ok := errors.AsType[*Error](err); ok && "fault at "+e.Move != want || err == nil && movesOf(g.Line) != want {
				t.Errorf("%q: %+v, %v; want %s", text, g, err, want)
			}
		}
	}
}

func TestEncodingByName(t *testing.T) {
	read := func(raw, name string) *Game {
		var o ReadOptions
		if err := o.Encoding.UnmarshalText([]byte(name)); err != nil || !strings.EqualFold(o.Encoding.String(), name) {
			t.Fatalf("%s is %v, %v", name, o.Encoding, err)
		}
		games, errs := readAll(raw, &o)
		if errs != nil {
			t.Fatal(name, errs)
		}
		return games[0]
	}
	if got := read(faultFile(t, "windows-1258.xqf"), "windows-1258").Tags.Get("Title"); got != "Pháo đầu đối bình phong mã" {
		t.Error(got)
	}
	for name, c := range map[string][2]string{
		"Shift_JIS": {"\x95\x5c", "表"}, "euc-kr": {"\xb1\xe8", "김"}, "koi8-r": {"\xf1", "Я"}, "IBM437": {"\x82", "é"},
	} {
		if got := read(`[Red "`+c[0]+`"] *`, name).Tags.Get("Red"); got != c[1] {
			t.Errorf("%s: %s, want %s", name, got, c[1])
		}
	}
}

func TestSetUpThatCannotBeRight(t *testing.T) {
	_, errs := readAll(faultFile(t, "hanzi-fen.txt"), nil)
	if len(errs) != 1 || !errors.Is(errs[0], xiangqi.ErrSyntax) || !strings.Contains(errs[0].Error(), "line 1: malformed FEN: '将'") {
		t.Errorf("a FEN in characters: %v", errs)
	}
	if g := mustRead(t, "局面：3k5/9/9/9/9/9/9/9/4A4/4K2R1 w\n1. 車二进九\n局面：红优")[0]; movesOf(g.Line) != "h0h9" || g.Plies[0].Comment != "局面：红优" {
		t.Errorf("a FEN after 局面: %+v", g)
	}
	file := faultFile(t, "upside-down.pgn")
	if g := mustRead(t, file)[0]; len(g.Warnings) != 1 || !errors.Is(g.Warnings[0], errUpsideDown) {
		t.Errorf("upside down: %v", g.Warnings)
	}
	if _, errs := readAll(strings.Replace(file, "炮二平五", "相三进五", 1), nil); len(errs) != 1 || !errors.Is(errs[0], errUpsideDown) {
		t.Errorf("upside down, with a move that fails for it: %v", errs)
	}
}

func TestGameInAPage(t *testing.T) {
	for _, page := range []string{
		faultFile(t, "in-a-page.html"),
		`[Red "A"]<BR>1. C2.5 H8+7<BR>2. H2+3 R9.8`,
		"<!DOCTYPE html><title>1. h2e2</title><script>" + strings.Repeat("var a1 = '1. c3c4';\n", 5000) + "</script>" +
			"<pre>\n[Red &quot;A&quot;]\n</pre><table><tr><td>1.</td><td>炮<b>二</b>平五<td>马８进７<tr><td>2.<td>马二进三&nbsp;车９平８</table>",
		"<html>" + strings.Repeat("<p>text</p>\n", blockSize/8) + field("red", "A") + field("movelist", "7747706279678070"),
	} {
		if g := mustRead(t, page); len(g) != 1 || !strings.HasPrefix(movesOf(g[0].Line), opening) || len(g[0].Plies) != 4 || g[0].Tags.Get("Red") != "A" {
			t.Errorf("%.60q: %+v", page, g[0])
		}
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for name, file := range map[string]string{
		"CBF": faultFile(t, "xml.cbf"), "CHE": faultFile(t, "qq.che"), "MXQ": faultFile(t, "movesky.mxq"),
		"CBR": "CCBridge Record\x00\x00\x00\x00\x02", "CBL": "CCBridgeLibrary\x00\x03\x00\x00\x00",
	} {
		_, errs := readAll(file, nil)
		if len(errs) != 1 || !errors.Is(errs[0], ErrFormat) || !errors.Is(errs[0], errors.ErrUnsupported) || !strings.Contains(errs[0].Error(), name) {
			t.Errorf("%s: %v", name, errs)
		}
	}
}

func TestProseKeepsItsWords(t *testing.T) {
	for _, prose := range []string{"49 ℃, 9 µm", "用时 35 分钟，±0.5", "0:35", "± 😀", "3.5 points - 75% in all"} {
		for _, layout := range []string{"1. h2e2 %s\nh9g7 2. h0g2", "1. h2e2\n%s\nh9g7 2. h0g2", "1. h2e2 %s h9g7 2. h0g2", "1. h2e2 %s *"} {
			text := fmt.Sprintf(layout, prose)
			games, errs := readAll(text, nil)
			if errs != nil || games[0].Plies[0].Comment != prose || !strings.HasPrefix(opening, movesOf(games[0].Line)) || len(games[0].Plies) == 2 {
				t.Errorf("%q: %v, %v", text, games, errs)
			}
		}
	}
}

func TestSentenceAmongTheMoves(t *testing.T) {
	const sentence = "the hall was at 49 ℃, 9 µm of dust"
	if g := mustRead(t, "1. C2.5 "+sentence+"\nH8+7")[0]; g.Plies[0].Comment != sentence || len(g.Plies) != 2 {
		t.Errorf("%+v", g.Line)
	}
	if games, _ := readAll("1. C2.5 better was surely P7+1", nil); games != nil {
		t.Errorf("a move that was only spoken of was played: %s", movesOf(games[0].Line))
	}
}

func TestLimitOfOneGame(t *testing.T) {
	for start, filler := range map[string]string{
		"1. h2e2 {": "x ", "<p>": "x ", "XQ\x0a\x00": "x", `{"start_fen":`: " ", "": strings.Repeat(" ", 1000) + "h2e2 h7e7 e2h2 e7h7 ",
	} {
		stream := &io.LimitedReader{R: &endless{text: strings.Repeat(filler, 50)}, N: 5 * maxGameBytes}
		err := firstError(io.MultiReader(strings.NewReader(start), stream), nil)
		if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "8 MiB") || stream.N < 2*maxGameBytes {
			t.Errorf("after %q: %v, with %d bytes unread", start, err, stream.N)
		}
	}
}

func TestLimitOfMovesCostsOneGame(t *testing.T) {
	for _, text := range []string{
		"1. h2e2 " + strings.Repeat("()", maxNodes) + "\n[Red \"\"] *",
		field("movelist", strings.Repeat("7747", maxNodes)) + field("movelist", "7747"),
		`{"start_fen":"` + startFEN + `","moves":[` + strings.Repeat(`"a0a0",`, maxNodes/10) + `"a0a0"]}` + "\n" + `{"start_fen":"` + startFEN + `"}`,
	} {
		if games, errs := readAll(text, nil); len(games) != 1 || len(errs) != 1 || !errors.Is(errs[0], ErrTooLarge) {
			t.Errorf("%.20q: %d games, %v", text, len(games), errs)
		}
	}
}

func TestZeroError(t *testing.T) {
	if got := new(Error).Error(); got != "game 0" {
		t.Error(got)
	}
}
