package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
)

// Both samples hold this game.
const treePGN = `[Red "甲"] [FEN "3k5/9/9/9/9/9/9/9/9/R3K4 b"] {开局
评语} 1... d9d8 2. a0a8 {将军} (2. a0d0 {杀}) (2. e0e1 d8d9 (2... d8d7)) d8d9 1-0`

const dhtmlSample = `<html><script>if (a) { b() }</script><div>[DhtmlXQ]
[DhtmlXQ_red]&#30002;[/DhtmlXQ_black][DhtmlXQ_black][/DhtmlXQ_black][DhtmlXQ_result]红胜[/DhtmlXQ_result]<br>
[DhtmlXQ_binit]0999999949999999999999999999999999999999309999999999999999999999[/DhtmlXQ_binit]
[DhtmlXQ_comment0]开局||评语[/DhtmlXQ_comment0][DhtmlXQ_comment2]将军[/DhtmlXQ_comment2][DhtmlXQ_comment1_2]杀[/DhtmlXQ_comment1_2]
[DhtmlXQ_move_2_3_3]3132[/DhtmlXQ_move_2_3_3]
[DhtmlXQ_move_0_2_1]0939[/DhtmlXQ_move_0_2_1]
[DhtmlXQ_move_1_2_2]49483130[/DhtmlXQ_move_1_2_2]
[/DhtmlXQ]</div><script>var moves = '[DhtmlXQ_movelist]30310901 3130[/DhtmlXQ_movelist]'</script></html>`

// xqfSample builds a file as the description of the format has it.
func xqfSample(t testing.TB, version byte) []byte {
	file := make([]byte, 1024)
	copy(file, []byte{'X', 'Q', version})
	var kp, kf, kt byte
	var kc uint32
	if version > 10 {
		file[3] = 0xa7
		copy(file[8:], []byte{1, 20, 3, 40, 0x9b, 77, 123, 201})
		g := func(x int) byte { return byte(54*x*x + 221) }
		kp = g(77) * 77
		kf = g(123) * kp
		kt = g(201) * kf
		kc = (256*0x9b+77)%32000 + 767
	}
	for i := range 32 {
		slot := i
		if version >= 12 {
			slot = (i + int(kp) + 1) % 32
		}
		point, present := map[int]byte{0: 0, 4: 40, 20: 39}[slot]
		if !present {
			point = 255
		}
		file[16+i] = point + kp
	}
	file[51] = 1
	copy(file[304:], "\x02"+encode(t, GBK.charset(), "甲"))
	const more, other = 0x80, 0x40
	for _, n := range []struct {
		from, to, flags byte
		comment         string
	}{
		{0, 0, more, "开局\r\n评语"}, {39, 38, more, ""}, {0, 8, more | other, "将军"}, {38, 39, 0, ""},
		{0, 30, other, "杀"}, {40, 41, more, ""}, {38, 39, other, ""}, {38, 37, 0, ""},
	} {
		comment := encode(t, GBK.charset(), n.comment)
		if version <= 10 {
			n.flags = n.flags&more | n.flags&other>>6
		} else if comment != "" {
			n.flags |= 0x20
		}
		file = append(file, n.from+24+kf, n.to+32+kt, n.flags, 0)
		if version <= 10 || comment != "" {
			file = append(binary.LittleEndian.AppendUint32(file, uint32(len(comment))+kc), comment...)
		}
	}
	for j := range file[1024:] {
		file[1024+j] += "[(C) Copyright Mr. Dong Shiwei.]"[j%32] & (file[8+j%4] | file[12+j%4]&file[3])
	}
	return file
}

func TestTreeFormats(t *testing.T) {
	want := mustWrite(t, mustRead(t, treePGN), nil)
	files := map[string]string{"DhtmlXQ": dhtmlSample, "DhtmlXQ in GBK": encode(t, GBK.charset(), dhtmlSample)}
	for _, version := range []byte{10, 11, 12, 18} {
		files[fmt.Sprint("XQF ", version)] = string(xqfSample(t, version)) + "junk"
	}
	for name, file := range files {
		if got := mustWrite(t, mustRead(t, file), nil); got != want {
			t.Errorf("%s:\n%swant\n%s", name, got, want)
		}
	}
}

func TestXQFCutShort(t *testing.T) {
	file := xqfSample(t, 18)
	const afterRoot = xqfHeaderSize + 18
	for n := 5; n < len(file); n++ {
		games, errs := readAll(string(file[:n]), nil)
		switch {
		case len(errs) == 1 && errors.Is(errs[0], ErrCorrupt):
		case len(games) == 1 && len(games[0].Plies) == 0 && (n == xqfHeaderSize || n == afterRoot): // a bare position
		case len(games) == 1 && len(games[0].Plies) == 3 && len(games[0].Warnings) == 1:
		default:
			t.Errorf("%d of %d bytes: %d games, %v", n, len(file), len(games), errs)
		}
	}
}

func field(name, value string) string {
	return "[DhtmlXQ_" + name + "]" + value + "[/DhtmlXQ_" + name + "]\n"
}

func TestDhtmlXQGames(t *testing.T) {
	game := func(fields string) string { return "[DhtmlXQ]" + fields + "[/DhtmlXQ]" }
	games, errs := readAll(game(field("movelist", "7747")+field("move_0_2_1", "7062")+field("move_9_1_2", "2625"))+
		game(field("movelist", "774770"))+
		game(field("binit", "0919"))+
		game(field("fen", startFEN+" b")+field("movelist", "7062")), nil)
	if len(games) != 2 || len(errs) != 2 || !errors.Is(errs[0], ErrCorrupt) || !errors.Is(errs[1], ErrCorrupt) {
		t.Fatalf("%d games, %v", len(games), errs)
	}
	if g := games[0]; movesOf(g.Plies[0].Variations[0]) != "h2e2 h9g7" || len(g.Warnings) != 1 {
		t.Errorf("%+v", g)
	}
	if g := games[1]; g.Start.Turn() != xiangqi.Black || movesOf(g.Line) != "h9g7" {
		t.Errorf("%+v", g)
	}
}

func TestDepthLimit(t *testing.T) {
	// The horses go out and back, and each line branches at its parent's second move.
	steps := []string{"7967", "7062", "6779", "6270"}
	for depth, want := range map[int]error{maxDepth: nil, maxDepth + 1: ErrTooLarge} {
		var dhtml strings.Builder
		dhtml.WriteString(field("movelist", steps[0]+steps[1]))
		for k := 1; k <= depth; k++ {
			dhtml.WriteString(field(fmt.Sprintf("move_%d_%d_%d", k-1, k+1, k), steps[k%4]+steps[(k+1)%4]))
		}
		pgn := "1. h2e2" + strings.Repeat(" (1. h2e2", depth) + strings.Repeat(")", depth)
		for _, text := range []string{dhtml.String(), pgn} {
			games, errs := readAll(text, nil)
			if !errors.Is(errors.Join(errs...), want) {
				t.Errorf("depth %d: %v", depth, errs)
			}
			if want == nil {
				checkReadsBack(t, games, nil)
			}
		}
	}
}
