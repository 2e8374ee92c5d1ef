package scoresheet_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

const opening = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 "

// act follows a script: moves, "<" to step back, "x" to erase, "." for a pause, and "1-0".
func act(t *testing.T, script string) *scoresheet.Sheet {
	t.Helper()
	s := scoresheet.New(decode.Start(xiangqi.Start(), false))
	for word := range strings.FieldsSeq(script) {
		switch word {
		case "<":
			s.StepBack()
		case "x":
			s.Erase()
		case ".":
			s.Pause(time.Minute)
		case "1-0":
			s.SetResult(record.RedWins)
		default:
			m, err := xiangqi.ParseMove(word)
			if err != nil {
				t.Fatal(err)
			}
			s.Play(scoresheet.Entry{Step: s.Board().Play(m), Confidence: 1})
		}
	}
	return s
}

func spell(line record.Line) string {
	var words []string
	note := func(comment string) {
		if comment != "" {
			words = append(words, "{"+comment+"}")
		}
	}
	note(line.Comment)
	for _, ply := range line.Plies {
		words = append(words, ply.Move.String())
		note(ply.Comment)
		for _, variation := range ply.Variations {
			words = append(words, "("+spell(variation)+")")
		}
	}
	return strings.Join(words, " ")
}

func TestMainLine(t *testing.T) {
	const tries = "a9a8 a3a4 a8b8 a4a5 b8c8 a5b5 c8d8 b5c5"
	for _, c := range []struct{ name, script, want string }{
		{"takeback", "h2e2 h9g7 < b9c7", "h2e2 b9c7 (h9g7)"},
		{"takeback of two", "h2e2 h9g7 < < b2e2", "b2e2 (h2e2 h9g7)"},
		{"takeback with nothing after it", "h2e2 h9g7 <", "h2e2 (h2e2 h9g7)"},
		{"takeback of the first move", "h2e2 <", "{Also played: h2e2.}"},
		{"takeback and the same again", "h2e2 h9g7 < h9g7 h0g2", "h2e2 h9g7 h0g2"},
		{"a mistake of the camera", "h2e2 h9g7 x b9c7", "h2e2 b9c7"},
		{"stepping back", opening + "< < <", opening},
		{"a try", opening + "< < < a6a5 a3a4", "h2e2 h9g7 h0g2 i9h9 (a6a5 a3a4) i0h0 b9c7"},
		{"a try near the end", opening + "< < < i9h9 i0h0 a6a5", "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 (a6a5)"},
		{"back to the end and on", opening + "< < < i9h9 i0h0 b9c7 a3a4", opening + "a3a4"},
		{"five plies longer", opening + "< < < " + tries, "h2e2 h9g7 h0g2 i9h9 (" + tries + ") i0h0 b9c7"},
		{"six plies longer", opening + "< < < " + tries + " d8f8", "h2e2 h9g7 h0g2 " + strings.Replace(tries, " ", " (i9h9 i0h0 b9c7) ", 1) + " d8f8"},
		{"a takeback after the result", "h2e2 h9g7 1-0 < b9c7", "h2e2 h9g7 (b9c7)"},
		{"a move after the result", "h2e2 h9g7 1-0 h0g2", "h2e2 h9g7 (h9g7 h0g2)"},
		{"an illegal try", opening + "< < < a6a4", "h2e2 h9g7 h0g2 i9h9 {Also played: a6a4.} i0h0 b9c7"},
	} {
		if got := spell(act(t, c.script).Record().Line); got != strings.TrimSpace(c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestDropTidying(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"nothing to drop", opening, opening},
		{"pieces moved home", opening + ". h0i0 c7b9 g2h0", opening},
		{"without a pause before", opening + "h0i0", opening},
		{"a last move that goes home", opening + "h0i0 . c7b9", opening + "h0i0"},
		{"play that went on", opening + "h0i0 a6a5", opening + "h0i0 a6a5"},
		{"aside after an irregular step", opening + ". c7b9 a3a4 h9i9", opening},
		{"the last move undone first", opening + ". <", opening},
		{"after the result", opening + "h0i0 1-0", opening},
	} {
		s := act(t, c.script)
		s.DropTidying(xiangqi.Start().Placement())
		s.Close()
		if got := spell(s.Record().Line); got != strings.TrimSpace(c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAMateLastsAsLongAsItsMove(t *testing.T) {
	s := act(t, "h2e2")
	s.Decide(xiangqi.Red)
	if s.StepBack(); s.Record().Result != record.RedWins || len(s.Record().Plies) != 1 {
		t.Errorf("stepped back: %+v", s.Record())
	}
	s = act(t, "h2e2")
	s.Decide(xiangqi.Red)
	if s.Erase(); s.Record().Result != record.Unknown || !s.Blank() {
		t.Errorf("erased: %+v", s.Record())
	}
}

// However the players wander, the record can be written and holds every position that was on the board.
func TestNothingPlayedIsDropped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := scoresheet.New(decode.Start(xiangqi.Start(), false))
		s.Play(scoresheet.Entry{Step: s.Board().Play(xiangqi.Start().LegalMoves()[0]), Confidence: 1})
		var visited []xiangqi.Placement
		for _, choice := range rapid.SliceOfN(rapid.IntRange(0, 5), 0, 60).Draw(t, "choices") {
			if moves := s.Board().After.LegalMoves(); choice < 3 && choice < len(moves) {
				s.Play(scoresheet.Entry{Step: s.Board().Play(moves[choice]), Confidence: 1})
				visited = append(visited, s.Board().Placement())
			} else if s.Board().Depth > 1 {
				s.StepBack()
			}
		}
		g := s.Record()
		if err := record.Write(io.Discard, []*record.Game{g}, nil); err != nil {
			t.Fatal(err)
		}
		recorded := placements(g.Start, g.Line)
		for _, placement := range visited {
			if !slices.Contains(recorded, placement) {
				t.Fatalf("%s lacks\n%v", spell(g.Line), xiangqi.NewPosition(placement, xiangqi.Red))
			}
		}
		if again := scoresheet.Resume(g).Record(); spell(again.Line) != spell(g.Line) {
			t.Fatalf("resumed as %s, from %s", spell(again.Line), spell(g.Line))
		}
	})
}

func placements(pos xiangqi.Position, line record.Line) (all []xiangqi.Placement) {
	for _, ply := range line.Plies {
		for _, variation := range ply.Variations {
			all = append(all, placements(pos, variation)...)
		}
		pos = ply.Apply(pos)
		all = append(all, pos.Placement())
	}
	return all
}
