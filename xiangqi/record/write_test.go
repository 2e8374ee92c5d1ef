package record

import (
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

func move(text string) xiangqi.Move {
	m, err := xiangqi.ParseMove(text)
	if err != nil {
		panic(err)
	}
	return m
}

// casualGame has a move out of turn, an ignored check and a fresh set-up.
func casualGame() *Game {
	g := NewGame(xiangqi.Start())
	g.Tags.Set("Red", "甲")
	g.Result = Draw
	g.Add(move("h2e2"), "")
	g.Add(move("e2e6"), "twice {in a row}")
	for text := range strings.FieldsSeq("a6a5 b2b4 a5a4 b4e4 a4a3 e4d4") {
		g.Add(move(text), "")
	}
	g.SetUp(xiangqi.Start(), "again")
	g.Add(move("c3c4"), "")
	return g
}

// awkward is text made of all that means something to a reader.
var awkward = rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]string{
	`"`, `\`, "]", "[", "{", "}", "(", ")", ";", "%", "\n", "\r", "\t", " ", "\u3000", "\u00a0", "\ufeff", "\x00", "&", "#", "&#125;",
	"1-0", "1. h2e2", `[Event "x"]`, "}END", "[DhtmlXQ_title]", "許", "汉", "｝", "é", "€", "😀",
	"[%seen 1 doubt=0.5]", "[%seen 2]", "Doubtful: seen with 70% confidence.",
}), rapid.StringN(1, 1, -1)), 0, 6), func(parts []string) string { return strings.Join(parts, "") })

func drawLine(t *rapid.T, pos xiangqi.Position, depth int) Line {
	line := Line{Comment: awkward.Draw(t, "comment")}
	for range rapid.IntRange(0, 5).Draw(t, "plies") {
		ply := Ply{Comment: awkward.Draw(t, "comment")}
		for range rapid.IntRange(0, 2).Draw(t, "marks") {
			ply.Marks = append(ply.Marks, Mark(rapid.Uint8().Draw(t, "mark")))
		}
		if rapid.Bool().Draw(t, "seen") {
			ply.Doubt, ply.Source = float64(rapid.IntRange(0, 3).Draw(t, "doubt"))/7, rapid.SampledFrom([]string{"", "a.mp4", `棋 "}]\.mov`}).Draw(t, "source")
			if at := rapid.IntRange(-1, 4000).Draw(t, "time"); at >= 0 {
				ply.Time = new(time.Duration(at*at) * time.Microsecond)
			}
			for range rapid.IntRange(0, 2).Draw(t, "rivals") {
				ply.Rivals = append(ply.Rivals, Rival{[]xiangqi.Move{move("h2e2"), move("h9g7")}, ply.Doubt})
			}
		}
		square := func() xiangqi.Square { return xiangqi.Square(rapid.IntRange(0, 89).Draw(t, "square")) }
		legal := pos.LegalMoves()
		switch kind := rapid.IntRange(0, 7).Draw(t, "kind"); {
		case depth == 0 && kind == 7:
			setup := pos.Force(xiangqi.Move{From: square(), To: square()}).WithTurn(xiangqi.Black)
			ply.Setup = &setup
		case depth == 0 && kind == 6:
			ply.Move = xiangqi.Move{From: square(), To: square()}
		case len(legal) == 0:
			return line
		default:
			ply.Move = rapid.SampledFrom(legal).Draw(t, "move")
			for ; kind > 3 && depth < 2; kind-- {
				ply.Variations = append(ply.Variations, drawLine(t, pos, depth+1))
			}
		}
		line.Plies = append(line.Plies, ply)
		pos = ply.Apply(pos)
	}
	return line
}

func drawGame(t *rapid.T) *Game {
	g := NewGame(xiangqi.Start().WithTurn(xiangqi.Side(rapid.IntRange(0, 1).Draw(t, "turn"))))
	for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"Event", "Site", "Red", "White", "Variant", "裁判"}), 0, 3).Draw(t, "tags") {
		g.Tags.Set(name, awkward.Draw(t, name))
	}
	g.Line, g.Result = drawLine(t, g.Start, 0), Result(rapid.IntRange(0, 3).Draw(t, "result"))
	if rapid.Bool().Draw(t, "stored") {
		g.ID, g.StartDoubt, g.Reply = "k3j5", 0.25, move("h2e2")
	}
	return g
}

func TestVariationsStayOnOneLine(t *testing.T) {
	text := mustWrite(t, mustRead(t, "1. h2e2 (1. c3c4 {two\nlines} c6c5 (1... g6g5 2. h2e2) 2. h2e2) h9g7"), nil)
	for line := range strings.Lines(text) {
		if strings.Count(line, "(") != strings.Count(line, ")") {
			t.Errorf("a variation spans the end of %q", line)
		}
	}
}

// sortTags is for the formats that keep no order of tags.
func sortTags(g *Game) *Game {
	slices.SortFunc(g.Tags, func(a, b Tag) int { return strings.Compare(a.Name, b.Name) })
	return g
}

func TestJSONReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		games := []*Game{sortTags(drawGame(t)), sortTags(drawGame(t))}
		var text strings.Builder
		if err := WriteJSON(&text, games, nil); err != nil {
			t.Fatal(err)
		}
		if got := mustRead(t, text.String()); !reflect.DeepEqual(got, games) {
			t.Fatalf("%s\nreads back as\n%s", &text, mustWrite(t, got, nil))
		}
	})
}

func TestJSONFaultsCostOneGame(t *testing.T) {
	const start = `{"start_fen":"` + startFEN + ` w","moves":["h2e2"]`
	for want, rest := range map[string]string{
		"not one game in JSON": ",",
		"newer crescent":       `,"version":2}`,
		"out of order":         `,"notes":[{"after":2}]}`,
		"before any move":      `,"notes":[{"marks":[1]}]}`,
		"300 is not a mark":    `,"notes":[{"after":1,"marks":[300]}]}`,
		"variation at move 1":  `,"notes":[{"after":1,"variations":[{"moves":["a0a9"]}]}]}`,
	} {
		games, errs := readAll(start+rest+"\n"+start+"}\n", nil)
		if len(games) != 1 || len(errs) != 1 || !strings.Contains(errs[0].Error(), want) {
			t.Errorf("%d games, %v; want %q", len(games), errs, want)
		}
	}
}

// asInXQF drops what XQF turns into comments, and lists alternatives to one move side by side.
func asInXQF(line *Line) {
	for i := range line.Plies {
		ply := &line.Plies[i]
		ply.Marks, ply.Variations = nil, appendSiblings(nil, ply.Variations)
		for k := range ply.Variations {
			v := &ply.Variations[k]
			v.Comment, v.Plies[0].Variations = "", nil
			asInXQF(v)
		}
	}
}

func mustWriteXQF(t rapid.TB, g *Game, e Encoding) string {
	t.Helper()
	var out strings.Builder
	if err := WriteXQF(&out, g, &WriteOptions{Encoding: e}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestXQFReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, e := sortTags(drawGame(t)), rapid.SampledFrom([]Encoding{Auto, Big5, UTF8}).Draw(t, "encoding")
		asInXQF(&g.Line)
		got, errs := readAll(mustWriteXQF(t, g, e), nil)
		if len(got) != 1 || errs != nil || !reflect.DeepEqual(sortTags(got[0]), g) {
			t.Fatalf("%q\nreads back as\n%q, %v", mustWrite(t, []*Game{g}, nil), mustWrite(t, got, nil), errs)
		}
	})
}

// The bytes are those of the format's description, since other programs must read them.
func TestXQFBytes(t *testing.T) {
	got := mustWriteXQF(t, mustRead(t, "[Red \"甲\"] 1. h2e2! (1. c3c4) h9g7 0-1")[0], Auto)
	want := make([]byte, xqfHeaderSize)
	copy(want, "XQ\x0a")
	copy(want[16:], []byte{
		80, 70, 60, 50, 40, 30, 20, 10, 0, 72, 12, 83, 63, 43, 23, 3,
		9, 19, 29, 39, 49, 59, 69, 79, 89, 17, 77, 6, 26, 46, 66, 86,
	})
	want[51] = 2
	copy(want[304:], "\x02\xbc\xd7")
	want = append(want,
		24, 32, 0xf0, 0xff, 0, 0, 0, 0,
		24+72, 32+42, 0xff, 0, 1, 0, 0, 0, '!',
		24+79, 32+67, 0, 0, 0, 0, 0, 0,
		24+23, 32+24, 0, 0, 0, 0, 0, 0)
	if got != string(want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestXQFKeepsWhatItsHeaderCannot(t *testing.T) {
	g := mustRead(t, `[Red "北京市象棋队的一位棋手"] [FEN "3k5/9/9/9/9/9/9/9/RRR6/4K4 b - - 7 30"] 30... d9d8`)[0]
	if got := mustRead(t, mustWriteXQF(t, g, Auto))[0]; !reflect.DeepEqual(got, g) {
		t.Errorf("got %+v, want %+v", got, g)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		games := make([]*Game, rapid.IntRange(1, 2).Draw(t, "games"))
		for i := range games {
			games[i] = drawGame(t)
		}
		checkReadsBack(t, games, &WriteOptions{
			Notation: notation.Style(rapid.IntRange(0, 3).Draw(t, "notation")),
			Encoding: rapid.SampledFrom([]Encoding{Auto, GBK, Big5}).Draw(t, "encoding"),
		})
	})
}

// A program that knows nothing of our tags sees ordinary legal games.
func TestSegmentsStandAlone(t *testing.T) {
	g := casualGame()
	checkReadsBack(t, []*Game{g}, nil)
	text := mustWrite(t, []*Game{g}, nil)
	var got []string
	for _, part := range mustRead(t, regexp.MustCompile(`\[Crescent.*\n`).ReplaceAllString(text, "")) {
		got = append(got, movesOf(part.Line))
	}
	if want := "h2e2|a6a5 b2b4 a5a4 b4e4|e4d4|c3c4"; strings.Join(got, "|") != want {
		t.Errorf("segments %q, want %q", got, want)
	}
	// Nor is a segment joined to a game that it does not continue.
	_, rest, _ := strings.Cut(text, "*\n\n")
	if games := mustRead(t, "1. c3c4 *\n"+rest); len(games) < 2 || movesOf(games[0].Line) != "c3c4" {
		t.Errorf("%d games, the first %s", len(games), movesOf(games[0].Line))
	}
}

func TestWriteRefuses(t *testing.T) {
	legal, illegal := Ply{Move: move("h2e2")}, Ply{Move: move("a0a9")}
	for want, g := range map[string]Game{
		"tag name":          {Tags: Tags{{"two words", ""}}},
		"FEN cannot be set": {Tags: Tags{{"FEN", ""}}},
		"unknown result":    {Tags: Tags{{"Result", "maybe"}}},
		"two tags":          {Tags: Tags{{"Red", ""}, {"Red", ""}}},
		"off the board":     {Line: Line{Plies: []Ply{{Move: xiangqi.Move{To: 200}}}}},
		"only a legal move": {Line: Line{Plies: []Ply{{Move: illegal.Move, Variations: []Line{{Plies: []Ply{legal}}}}}}},
		"variation at move": {Line: Line{Plies: []Ply{{Move: legal.Move, Variations: []Line{{Plies: []Ply{illegal}}}}}}},
	} {
		g.Start = xiangqi.Start()
		if err := Write(io.Discard, []*Game{&g}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestFailedSaveKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.pgn")
	g := casualGame()
	if err := Save(path, []*Game{g}, nil); err != nil {
		t.Fatal(err)
	}
	if err := Save(path, []*Game{g, g, {Tags: Tags{{}}}}, nil); err == nil {
		t.Error("a tag without a name was saved")
	}
	if games, err := Load(path, nil); err != nil || len(games) != 1 || games[0].Final() != g.Final() {
		t.Errorf("%d games, %v", len(games), err)
	}
}
