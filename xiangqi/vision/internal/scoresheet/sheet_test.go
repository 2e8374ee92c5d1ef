package scoresheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/scoresheet"
)

// play adds moves after a step, and returns the last.
func play(t *testing.T, s *scoresheet.Sheet, step *decode.Step, moves string) *decode.Step {
	for text := range strings.FieldsSeq(moves) {
		m, err := xiangqi.ParseMove(text)
		if err != nil {
			t.Fatal(err)
		}
		step = step.Play(m)
		s.Add(step)
	}
	return step
}

// spell writes a line with its variations in brackets and its comments in braces.
func spell(line record.Line) string {
	var words []string
	for _, p := range line.Plies {
		if words = append(words, p.Move.String()); p.Comment != "" {
			words = append(words, "{"+p.Comment+"}")
		}
		for _, v := range p.Variations {
			words = append(words, fmt.Sprintf("(%s)", spell(v)))
		}
	}
	return strings.Join(words, " ")
}

func TestNothingPlayedIsDropped(t *testing.T) {
	start := decode.Start(xiangqi.Start(), false)
	s := scoresheet.New(start)
	end := play(t, s, start, "h2e2 h9g7 h0g2")
	play(t, s, end.Prev.Prev, "b9c7 b0c2")
	play(t, s, end.Prev, "b0b1")
	after := play(t, s, end, "i9h9")
	s.SetEnd(end)
	const want = "h2e2 h9g7 (b9c7 b0c2) h0g2 {Also played: b0b1.} (h0g2 i9h9)"
	if got := spell(s.Record().Line); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}

	// A record that comes back from a person gains only what is new.
	s = scoresheet.Resume(s.Record())
	play(t, s, end.Prev.Prev, "b9c7 b0c2 a9b9")
	play(t, s, end.Prev, "b0b1")
	s.Add(after)
	if got := spell(s.Record().Line); got != strings.Replace(want, "b0c2", "b0c2 a9b9", 1) {
		t.Errorf("resumed: %s", got)
	}
}

func TestAResultFixesTheMainLine(t *testing.T) {
	start := decode.Start(xiangqi.Start(), false)
	s := scoresheet.New(start)
	end := play(t, s, start, "h2e2 h9g7")
	s.SetEnd(end)
	s.Decide(xiangqi.Black)
	s.SetEnd(play(t, s, end.Prev, "b9c7"))
	if g := s.Record(); spell(g.Line) != "h2e2 h9g7 (b9c7)" || g.Result != record.BlackWins {
		t.Errorf("%s %v", spell(g.Line), g.Result)
	}
	s.Remove(end) // and with it the result that its position gave
	if g := s.Record(); fmt.Sprint(g.Moves()) != "[h2e2]" || g.Result != record.Unknown {
		t.Errorf("%s %v", spell(g.Line), g.Result)
	}
}
