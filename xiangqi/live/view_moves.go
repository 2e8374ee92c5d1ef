package live

import (
	"regexp"
	"strings"

	"github.com/crescent/crescent/internal/chinese"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// A plyView is a move or, without one, a change of position. It is written
// out and played, so that the page needs neither rules nor notation.
type plyView struct {
	Move       xiangqi.Move     `json:"move,omitzero"`
	Side       xiangqi.Side     `json:"side"`
	Number     int              `json:"number"`        // of the move, as it is printed
	Ply        int              `json:"ply,omitempty"` // among the moves of a main line, from 1
	Chinese    string           `json:"chinese"`
	WXF        string           `json:"wxf"`
	FEN        xiangqi.Position `json:"fen"` // after it
	Check      bool             `json:"check,omitempty"`
	Comment    string           `json:"comment,omitempty"`
	Doubtful   bool             `json:"doubtful,omitempty"`
	Rivals     []rivalView      `json:"rivals,omitempty"`
	Pending    bool             `json:"pending,omitempty"`
	Illegal    string           `json:"illegal,omitempty"` // why
	Points     []xiangqi.Square `json:"points,omitempty"`  // that make it so
	Variations [][]plyView      `json:"variations,omitempty"`
}

// A rivalView is another reading of a move, with the moves that follow in that reading.
type rivalView struct {
	plyView
	Confidence float64   `json:"confidence"`
	Rest       []plyView `json:"rest,omitempty"`
}

// newRivalViews leaves out a reading that does not begin at the position.
func newRivalViews(before xiangqi.Position, rivals []record.Rival, lang language) (views []rivalView) {
	for _, r := range rivals {
		if len(r.Moves) > 0 && before.At(r.Moves[0].From) != xiangqi.NoPiece {
			line := newMovesView(before, r.Moves, lang)
			views = append(views, rivalView{line[0], r.Confidence, line[1:]})
		}
	}
	return views
}

// commentCommand matches what a comment holds for programs, such as the move's time.
var commentCommand = regexp.MustCompile(`\[%[^\]]*\]`)

func newLineView(pos xiangqi.Position, plies []record.Ply, lang language) []plyView {
	line := make([]plyView, len(plies))
	for i, p := range plies {
		v := plyView{FEN: p.Apply(pos), Number: pos.MoveNumber()}
		if p.Setup == nil {
			v = newPlyView(pos, p.Move, lang)
		}
		v.Comment = strings.TrimSpace(commentCommand.ReplaceAllString(p.Comment, ""))
		if lang == simplifiedChinese {
			v.Comment = chinese.TranslateComment(v.Comment)
		}
		v.Doubtful, v.Rivals = p.Doubt > 0, newRivalViews(pos, p.Rivals, lang)
		for _, variation := range p.Variations {
			v.Variations = append(v.Variations, newLineView(pos, variation.Plies, lang))
		}
		line[i], pos = v, v.FEN
	}
	return line
}

// newMovesView plays the moves one after another.
func newMovesView(pos xiangqi.Position, moves []xiangqi.Move, lang language) []plyView {
	line := make([]plyView, len(moves))
	for i, m := range moves {
		line[i] = newPlyView(pos, m, lang)
		pos = line[i].FEN
	}
	return line
}

func newPlyView(before xiangqi.Position, m xiangqi.Move, lang language) plyView {
	v := plyView{
		Move: m, Side: before.At(m.From).Side(), Number: before.MoveNumber(), FEN: before.Force(m),
		Chinese: notation.Format(before, m, notation.Chinese), WXF: notation.Format(before, m, notation.WXF),
	}
	v.Check = v.FEN.InCheck(v.Side.Other())
	if rule := brokenRule(before, m); rule != 0 {
		v.Illegal, v.Points = lang.say(rule), culprits(before, m, rule)
	}
	return v
}
