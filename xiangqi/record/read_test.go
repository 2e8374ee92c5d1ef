package record

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

func encode(t testing.TB, e encoding.Encoding, text string) string {
	t.Helper()
	if e == nil {
		return text
	}
	raw, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestEncodings(t *testing.T) {
	gbk, big5, western := GBK.charset(), Big5.charset(), Windows1252.charset()
	var joined string
	var names []string
	for i, c := range []struct {
		charset     encoding.Encoding
		name, moves string
	}{
		{nil, "许银川", "炮二平五 马８进７ 马二进三"},
		{gbk, "许银川", "炮二平五 马８进７ 马二进三"},
		{big5, "許成功", "炮二平五 {蓋} 馬８進７ 馬二進三"}, // 許, 功 and 蓋 end in a backslash
		{gbk, "趙國榮", "炮二平五 馬８進７ 馬二進三"},
		{big5, "吳貴臨", opening},
		{gbk, "蒋川", opening},
		{western, "José Müller", opening},
		{nil, "Nguyễn Thành Bảo", opening},
		{unicode.UTF8BOM, "许银川", opening},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "许银川", "炮二平五 马８进７ 马二进三"},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "许银川", opening},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "许银川", "炮二平五 马８进７ 马二进三"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "许银川", opening},
	} {
		raw := encode(t, c.charset, "[Red \""+c.name+"\"]\r\n"+c.moves+"\r\n")
		if g := mustRead(t, raw)[0]; g.Tags.Get("Red") != c.name || movesOf(g.Line) != opening {
			t.Errorf("%v: %q %s, want %s", c.charset, g.Tags, movesOf(g.Line), c.name)
		}
		if i < 4 {
			joined, names = joined+raw, append(names, c.name)
		}
	}
	for i, g := range mustRead(t, joined) {
		if g.Tags.Get("Red") != names[i] {
			t.Errorf("joined files: %q, want %s", g.Tags, names[i])
		}
	}
	games, _ := readAll(encode(t, big5, `[Red "蔡"] *`), &ReadOptions{Encoding: Big5})
	if games[0].Tags.Get("Red") != "蔡" {
		t.Errorf("a stated encoding: %q", games[0].Tags)
	}
}

// Each byte of a game in turn is the last of a block.
func TestBlockBoundaries(t *testing.T) {
	game := encode(t, Big5.charset(), "[Red \"許\\\"功\"]\r\n1. 炮二平五 {蓋\r\n蓋} 馬８進７ 2. 馬二進三 1-0\r\n")
	for _, game := range []string{game, strings.ReplaceAll(game, "\n", "")} {
		for shift := range len(game) {
			g := mustRead(t, strings.Repeat(" ", blockSize-shift)+game)[0]
			if g.Tags.Get("Red") != `許"功` || g.Plies[0].Comment != "蓋\n蓋" || movesOf(g.Line) != opening || g.Result != RedWins {
				t.Fatalf("shift %d: %+v", shift, g)
			}
		}
	}
}

func TestLongRemarkKeepsItsCharacters(t *testing.T) {
	g := mustRead(t, "1. h2e2 "+strings.Repeat("好", lookahead))[0]
	if n := strings.Count(g.Plies[0].Comment, "好"); n != lookahead {
		t.Errorf("%d characters of %d", n, lookahead)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestStreamRunsInConstantMemory(t *testing.T) {
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	stream := &endless{text: "[Red \"a\"]\n1. h2e2 {" + strings.Repeat("x", 1000) + "} *\n"}
	games, early := 0, int64(0)
	for _, err := range Read(stream, &ReadOptions{MaxBytes: 1 << 20}) {
		if err != nil {
			t.Fatal(err)
		}
		if games++; games == 100 {
			early = heap()
		}
		if games == 10000 {
			if growth := heap() - early; growth > 1<<20 {
				t.Errorf("the heap grew by %d bytes", growth)
			}
			break
		}
	}
}

func firstError(r io.Reader, opts *ReadOptions) error {
	for _, err := range Read(r, opts) {
		if err != nil {
			return err
		}
	}
	return nil
}

func TestSizeLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.pgn")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, defaultMaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path, nil); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("a long file: %v", err)
	}
	for _, start := range []string{"", "1. h2e2 {", `[Red "`, "[DhtmlXQ_title]", "XQ\x0a\x00"} {
		stream := io.MultiReader(strings.NewReader(start), &endless{text: strings.Repeat("x", 1000)})
		if err := firstError(stream, &ReadOptions{MaxBytes: 1 << 18}); !errors.Is(err, ErrTooLarge) {
			t.Errorf("an endless game after %q: %v", start, err)
		}
	}
}

func TestFailedReadGivesNoHalfGame(t *testing.T) {
	broken := errors.New("unplugged")
	text := "1. c3c4 *\n" + strings.Repeat(" ", 2000) + "1. h2e2 h9g7"
	var got []error
	for _, err := range Read(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), nil) {
		got = append(got, err)
	}
	if len(got) != 2 || got[0] != nil || !errors.Is(got[1], broken) {
		t.Errorf("yielded %v", got)
	}
}

// fuzzRead wants whatever is read to be legal, and to survive writing.
func fuzzRead(t *testing.T, data []byte) {
	games, errs := readAll(string(data), nil)
	if len(games)+len(errs) == 0 {
		t.Fatal("neither a game nor an error")
	}
	for _, err := range errs {
		if strings.Contains(err.Error(), "\n") {
			t.Fatalf("the message %q is not one line", err)
		}
	}
	if len(games) > 0 {
		checkReadsBack(t, games, &WriteOptions{Notation: notation.Style(len(data) % 4)})
	}
}

func FuzzReadText(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Add([]byte(twoSoldiers + "1. P7.8 (1. P7+1 {x}) K4+1 2. P7.8"))
	f.Add([]byte(mustWrite(f, []*Game{casualGame()}, &WriteOptions{Encoding: GBK})))
	f.Fuzz(fuzzRead)
}

func FuzzReadDhtmlXQ(f *testing.F) {
	f.Add([]byte(dhtmlSample))
	f.Fuzz(fuzzRead)
}

func FuzzReadXQF(f *testing.F) {
	f.Add(xqfSample(f, 10))
	f.Add(xqfSample(f, 18))
	f.Add([]byte(mustWriteXQF(f, casualGame(), Auto)))
	f.Fuzz(fuzzRead)
}

func FuzzReadPage(f *testing.F) {
	f.Add([]byte(get(f, "testdata/faults/in-a-page.html")))
	f.Add([]byte("<table><tr><td>1.<td>P2-5<td>M8.7</table><script>x</script>49 &#8451;"))
	f.Fuzz(fuzzRead)
}

func FuzzReadJSON(f *testing.F) {
	var text bytes.Buffer
	if err := WriteJSON(&text, append(mustRead(f, treePGN), casualGame()), nil); err != nil {
		f.Fatal(err)
	}
	f.Add(text.Bytes())
	f.Fuzz(fuzzRead)
}

// BenchmarkRead reads games of 90 random legal moves, with the usual tags.
func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	games := make([]*Game, 200)
	for i := range games {
		g := NewGame(xiangqi.Start())
		g.Tags = Tags{{"Event", "全國象棋個人賽"}, {"Site", "北京"}, {"Date", "2000.11.01"}, {"Round", "1"}, {"Red", "紅方"}, {"Black", "黑方"}}
		for pos := g.Start; len(g.Plies) < 90; {
			moves := pos.LegalMoves()
			if len(moves) == 0 {
				pos, g.Plies = g.Start, nil
				continue
			}
			m := moves[random.IntN(len(moves))]
			g.Add(m, "")
			pos = pos.Force(m)
		}
		games[i] = g
	}
	for _, o := range []WriteOptions{{Encoding: UTF8}, {Encoding: GBK}, {notation.Traditional, Big5}, {notation.WXF, UTF8}, {notation.ICCS, UTF8}} {
		b.Run(o.Notation.String()+"/"+o.Encoding.String(), func(b *testing.B) {
			benchmarkRead(b, []byte(mustWrite(b, games, &o)), len(games))
		})
	}
}

func benchmarkRead(b *testing.B, data []byte, games int) {
	b.ReportAllocs()
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if err := firstError(bytes.NewReader(data), nil); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*games)/b.Elapsed().Seconds(), "games/s")
}
