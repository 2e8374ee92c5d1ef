package live

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/crescent/crescent/internal/chinese"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A tableView is all that the page shows of the table, with every move written out and
// played, so that the page needs neither rules nor notation. page/types.js mirrors the views.
type tableView struct {
	Started    bool             `json:"started"`
	Game       gameView         `json:"game"`
	Games      []gameSummary    `json:"games"`
	Aside      xiangqi.Position `json:"aside,omitzero"` // the board, while the players go over the game
	Candidates []candidateView  `json:"candidates,omitempty"`
	Trouble    *troubleView     `json:"trouble,omitempty"`
	Engine     *xiangqi.Side    `json:"engine,omitempty"`
	Level      int              `json:"level,omitempty"`
	Reply      *plyView         `json:"reply,omitempty"`
	Misplaced  string           `json:"misplaced,omitempty"`
	Source     sourceView       `json:"source"`
	Output     string           `json:"output,omitempty"`
	Unsaved    string           `json:"unsaved,omitempty"` // why
}

type gameSummary struct {
	Number int           `json:"number"`
	Red    string        `json:"red"`
	Black  string        `json:"black"`
	Event  string        `json:"event"`
	Result record.Result `json:"result"`
	Length int           `json:"length"` // in plies
}

type gameView struct {
	gameSummary
	Start xiangqi.Position `json:"start"`
	Plies []plyView        `json:"plies"`
}

// A plyView is a move or, without one, a change of position.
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
	Pending    bool             `json:"pending,omitempty"`
	Illegal    string           `json:"illegal,omitempty"` // why
	Variations [][]plyView      `json:"variations,omitempty"`
}

type candidateView struct {
	plyView
	Confidence float64 `json:"confidence"`
}

type troubleView struct {
	Kind   table.Kind       `json:"kind"`
	Reason string           `json:"reason"`
	Points []xiangqi.Square `json:"points,omitempty"`
}

// view returns the JSON of the table's view, given the latest warning about its file.
func (s *Server) view(lang language, warning string) ([]byte, error) {
	state := s.table.State()
	v := tableView{
		Started: state.Started, Game: newGameView(state.Game, state.Record, lang), Games: []gameSummary{},
		Engine: state.Engine, Level: s.engines.level(), Source: s.source.status(), Output: state.Output,
	}
	if pending, ok := pendingView(state, lang); ok {
		v.Game.Plies = append(v.Game.Plies, pending...)
		v.Candidates = candidatesView(v.Game, state.Candidates)
	} else {
		v.Aside = state.Shown
	}
	for i, g := range s.table.Games() {
		if len(g.Plies) > 0 {
			v.Games = append(v.Games, newGameSummary(i+1, g))
		}
	}
	if e := state.Trouble; e != nil {
		v.Trouble = &troubleView{e.Kind, lang.translate(e.Reason), e.Points}
	}
	if e := state.Reply; e != nil && e.Move != (xiangqi.Move{}) {
		if v.Reply = new(newPlyView(e.Before, e.Move)); e.Kind == table.EventMisplaced {
			v.Misplaced = lang.translate(e.Reason)
		}
	}
	if v.Source.Error = lang.translate(v.Source.Error); !state.Saved {
		v.Unsaved = lang.translate(warning)
	}
	return json.Marshal(v)
}

// pendingView returns the moves that are seen and not committed, or false if the board has left the main line.
func pendingView(state table.State, lang language) (line []plyView, onMainLine bool) {
	line, end := newMovesView(state.Position, state.Pending), state.Position
	for i, ply := range line {
		ply.Ply, ply.Pending = state.Ply+i+1, true
		line[i], end = ply.translated(lang), ply.FEN
	}
	return line, !state.Started || end.Placement() == state.Shown.Placement()
}

// candidatesView writes out the readings of a game's last move.
func candidatesView(game gameView, candidates []table.Candidate) (views []candidateView) {
	before := game.Start
	if n := len(game.Plies); n > 1 {
		before = game.Plies[n-2].FEN
	}
	for _, c := range candidates {
		if before.At(c.Move.From) != xiangqi.NoPiece { // or it is the second of two moves
			views = append(views, candidateView{newPlyView(before, c.Move), c.Confidence})
		}
	}
	return views
}

func newGameSummary(number int, g *record.Game) gameSummary {
	tag := func(name string) string {
		if value := g.Tags.Get(name); value != "?" { // PGN's sign for an unknown
			return value
		}
		return ""
	}
	return gameSummary{number, tag("Red"), tag("Black"), tag("Event"), g.Result, len(g.Moves())}
}

func newGameView(number int, g *record.Game, lang language) gameView {
	v := gameView{newGameSummary(number, g), g.Start, newLineView(g.Start, g.Plies, lang)}
	ply := 0
	for i, p := range g.Plies {
		if p.Setup == nil {
			ply++
			v.Plies[i].Ply = ply
		}
	}
	return v
}

// commentCommand matches what a comment holds for programs, such as the move's time.
var commentCommand = regexp.MustCompile(`\[%[^\]]*\]`)

func newLineView(pos xiangqi.Position, plies []record.Ply, lang language) []plyView {
	line := make([]plyView, len(plies))
	for i, p := range plies {
		v := plyView{FEN: p.Apply(pos), Number: pos.MoveNumber()}
		if p.Setup == nil {
			v = newPlyView(pos, p.Move)
		}
		v.Comment = strings.TrimSpace(commentCommand.ReplaceAllString(p.Comment, ""))
		v.Doubtful = chinese.MarksDoubt(v.Comment)
		for _, variation := range p.Variations {
			v.Variations = append(v.Variations, newLineView(pos, variation.Plies, lang))
		}
		line[i], pos = v.translated(lang), v.FEN
	}
	return line
}

// newMovesView plays the moves one after another.
func newMovesView(pos xiangqi.Position, moves []xiangqi.Move) []plyView {
	line := make([]plyView, len(moves))
	for i, m := range moves {
		line[i] = newPlyView(pos, m)
		pos = line[i].FEN
	}
	return line
}

func newPlyView(before xiangqi.Position, m xiangqi.Move) plyView {
	v := plyView{
		Move: m, Side: before.At(m.From).Side(), Number: before.MoveNumber(), FEN: before.Force(m),
		Chinese: notation.Format(before, m, notation.Chinese), WXF: notation.Format(before, m, notation.WXF),
	}
	v.Check = v.FEN.InCheck(v.Side.Other())
	if err := before.Check(m); err != nil {
		v.Illegal = err.Error()
	}
	return v
}

func (v plyView) translated(lang language) plyView {
	if lang == simplifiedChinese {
		v.Comment, v.Illegal = chinese.TranslateComment(v.Comment), chinese.Translate(v.Illegal)
	}
	return v
}

// A positionView is what the rules say of a position.
type positionView struct {
	FEN     xiangqi.Position `json:"fen"`
	Invalid string           `json:"invalid,omitempty"` // why no game can reach it
	Moves   []plyView        `json:"moves"`             // the legal ones
}

func servePosition(w http.ResponseWriter, r *http.Request) error {
	pos, err := xiangqi.ParseFEN(r.URL.Query().Get("fen"))
	if err != nil {
		return badRequest(err)
	}
	v := positionView{FEN: pos, Moves: []plyView{}}
	if err := pos.Validate(); err != nil {
		v.Invalid = languageOf(r).translate(err.Error())
	}
	for _, m := range pos.LegalMoves() {
		v.Moves = append(v.Moves, newPlyView(pos, m))
	}
	return sendJSON(w, http.StatusOK, v)
}
