package main

import (
	"cmp"
	"io"
	"math"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/analysis"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// evaluationJSON is what analyze prints for a position.
type evaluationJSON struct {
	FEN      xiangqi.Position `json:"fen"`
	Move     *xiangqi.Move    `json:"move"`
	Score    int              `json:"score"`
	Mate     int              `json:"mate,omitzero"`
	Line     []xiangqi.Move   `json:"line"`
	Written  []string         `json:"written"`
	Depth    int              `json:"depth"`
	Doubtful []xiangqi.Square `json:"doubtful,omitempty"`
}

func (a *analyst) newEvaluationJSON(v analysis.Evaluation) evaluationJSON {
	out := evaluationJSON{
		FEN: v.Position, Score: v.Score(v.Position.Turn()), Mate: v.Best.Score.Mate,
		Line: append([]xiangqi.Move{}, v.Best.Line...), Written: a.written(v), Depth: v.Best.Depth,
	}
	if !v.Over() {
		out.Move = &v.Best.Move
	}
	return out
}

// written returns the expected line in the chosen notation.
func (a *analyst) written(v analysis.Evaluation) []string {
	moves, pos := []string{}, v.Position
	for _, m := range v.Best.Line {
		moves = append(moves, notation.Format(pos, m, a.style))
		pos = pos.Force(m)
	}
	return moves
}

func (a *analyst) printPosition(v analysis.Evaluation, doubtful []xiangqi.Square) error {
	if a.asJSON {
		out := a.newEvaluationJSON(v)
		out.Doubtful = doubtful
		return printJSON(a.cmd.OutOrStdout(), out)
	}
	pos, p := v.Position, language(a.cmd)
	board := notation.Diagram(pos, &notation.DiagramOptions{Style: a.style, Marked: doubtful})
	lines := []string{strings.TrimRight(board, "\n"), "", pos.FEN()}
	if len(doubtful) > 0 {
		lines = append(lines, p.Sprintf("check these points: %v", msg.Join(doubtful, " ")))
	}
	if v.Over() {
		return a.print(append(lines, p.Sprintf("%v has no legal move, and has lost", pos.Turn())))
	}
	written := a.written(v)
	return a.print(append(lines,
		p.Sprintf("best move for %v: %v %s", pos.Turn(), v.Best.Move, written[0]),
		p.Sprintf("score: %v, at depth %d", v.Best.Score, v.Best.Depth),
		p.Sprintf("line: %s", strings.Join(written, " ")),
	))
}

func (a *analyst) print(lines []string) error {
	_, err := io.WriteString(a.cmd.OutOrStdout(), printable(strings.Join(lines, "\n"))+"\n")
	return err
}

// reviewJSON is what analyze prints for a game.
type reviewJSON struct {
	Game     int           `json:"game"`
	Scores   []*int        `json:"scores"`
	Mistakes []mistakeJSON `json:"mistakes"`
	Declines []declineJSON `json:"declines"`
}

type declineJSON struct {
	Side      xiangqi.Side `json:"side"`
	First     int          `json:"first"`
	Last      int          `json:"last"`
	Loss      float64      `json:"loss"`
	Costliest *mistakeJSON `json:"costliest"`
}

type mistakeJSON struct {
	Ply     int            `json:"ply"`
	Move    xiangqi.Move   `json:"move"`
	Written string         `json:"written"`
	Loss    float64        `json:"loss"`
	Blunder bool           `json:"blunder"`
	Better  evaluationJSON `json:"better"`
}

func (a *analyst) newReviewJSON(number int, review *analysis.Review) reviewJSON {
	out := reviewJSON{Game: number, Scores: make([]*int, len(review.Evaluations)), Mistakes: []mistakeJSON{}, Declines: []declineJSON{}}
	for i, v := range review.Evaluations {
		if v != nil {
			out.Scores[i] = new(v.Score(xiangqi.Red))
		}
	}
	for _, m := range review.Mistakes {
		out.Mistakes = append(out.Mistakes, a.newMistakeJSON(m))
	}
	for _, d := range review.Declines {
		decline := declineJSON{Side: d.Side, First: d.First, Last: d.Last, Loss: math.Round(d.Loss*100) / 100}
		if d.Costliest != nil {
			decline.Costliest = new(a.newMistakeJSON(*d.Costliest))
		}
		out.Declines = append(out.Declines, decline)
	}
	return out
}

func (a *analyst) newMistakeJSON(m analysis.Mistake) mistakeJSON {
	return mistakeJSON{
		Ply: m.Ply, Move: m.Move, Written: notation.Format(m.Before.Position, m.Move, a.style),
		Loss: math.Round(m.Loss*100) / 100, Blunder: m.Blunder, Better: a.newEvaluationJSON(m.Before),
	}
}

func (a *analyst) printReview(number int, g *record.Game, review *analysis.Review) error {
	const worst = 5 // of each kind in the text; JSON has them all
	if a.asJSON {
		return printJSON(a.cmd.OutOrStdout(), a.newReviewJSON(number, review))
	}
	p := language(a.cmd)
	lines := []string{
		p.Sprintf("game %d: %s against %s, result %v", number, cmp.Or(g.Tags.Get("Red"), "?"), cmp.Or(g.Tags.Get("Black"), "?"), g.Result),
		p.Sprintf("Red's chances: %s", sparkline(review)),
	}
	if len(review.Mistakes)+len(review.Declines) == 0 {
		lines = append(lines, p.Sprintf("no mistake was found"))
	}
	for _, m := range review.Mistakes[:min(worst, len(review.Mistakes))] {
		mark := "?"
		if m.Blunder {
			mark = "??"
		}
		lines = append(lines, p.Sprint(a.describe(m, mark)))
	}
	for _, d := range review.Declines[:min(worst, len(review.Declines))] {
		first, last := review.Evaluations[d.First-1].Position, review.Evaluations[d.Last-1].Position
		lines = append(lines, p.Sprintf("moves %d to %d, %v: %.0f%% of the chances go, by no one mistake", first.MoveNumber(), last.MoveNumber(), d.Side, 100*d.Loss))
		if d.Costliest != nil {
			lines = append(lines, "  "+p.Sprint(a.describe(*d.Costliest, "?!")))
		}
	}
	return a.print(lines)
}

func (a *analyst) describe(m analysis.Mistake, mark string) msg.Text {
	pos := m.Before.Position
	return msg.Textf("move %d, %v: %s loses %.0f%% of the chances; better is %s",
		pos.MoveNumber(), pos.Turn(), notation.Format(pos, m.Move, a.style)+mark, 100*m.Loss, strings.Join(a.written(m.Before), " "))
}

// sparkline draws Red's expectation with a bar for each position.
func sparkline(review *analysis.Review) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	var b strings.Builder
	for _, v := range review.Evaluations {
		if v == nil {
			b.WriteByte(' ')
		} else {
			b.WriteRune(bars[min(len(bars)-1, int(v.Expectation(xiangqi.Red)*float64(len(bars))))])
		}
	}
	return b.String()
}
