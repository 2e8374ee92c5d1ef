package live

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A boardView is all that the page shows of one board. page/types.js mirrors the views.
type boardView struct {
	Board      int              `json:"board"`
	Started    bool             `json:"started"`
	Game       gameView         `json:"game"`
	Aside      xiangqi.Position `json:"aside,omitzero"` // the board, while the players go over the game
	Candidates []rivalView      `json:"candidates,omitempty"`
	Trouble    *troubleView     `json:"trouble,omitempty"`
	Engine     *xiangqi.Side    `json:"engine,omitempty"`
	Level      int              `json:"level,omitempty"`
	Reply      *plyView         `json:"reply,omitempty"`
	Misplaced  *misplacedView   `json:"misplaced,omitempty"`
	Casual     bool             `json:"casual,omitempty"`
	Screen     bool             `json:"screen,omitempty"` // the engine answers without a camera too
	Source     sourceView       `json:"source"`
	Unsaved    string           `json:"unsaved,omitempty"` // why
}

type gameView struct {
	gameSummary
	Start         xiangqi.Position `json:"start"`
	StartDoubtful bool             `json:"startDoubtful,omitempty"`
	Plies         []plyView        `json:"plies"`
	Previous      *gameSummary     `json:"previous,omitempty"` // the game before it
	CanUndo       bool             `json:"canUndo,omitempty"`
	CanRedo       bool             `json:"canRedo,omitempty"`
}

// A troubleView has no words: the page has them, and rings the points.
type troubleView struct {
	Kind   table.Kind       `json:"kind"`
	Code   table.Code       `json:"code"`
	Points []xiangqi.Square `json:"points,omitempty"`
}

// A misplacedView is what was done in place of the engine's reply.
type misplacedView struct {
	Played *plyView         `json:"played,omitempty"`
	Points []xiangqi.Square `json:"points,omitempty"`
}

// view describes the board, given the latest warning of a failed save.
func (b *board) view(state table.State, source sourceView, warning table.Event, lang language) boardView {
	v := boardView{
		Board: b.number, Started: state.Started, Game: newGameView(state.GameID, state.Game, state.Record, lang),
		Engine: state.Engine, Level: state.Level, Casual: b.casual.Load(), Screen: b.server.hasScreen(b.number), Source: source,
	}
	v.Game.CanUndo, v.Game.CanRedo = b.server.archive.Edits(state.GameID)
	if games, i := b.table.Games(), state.Game-2; i >= 0 && i < min(len(games), len(state.IDs())) {
		v.Game.Previous = new(newGameSummary(state.IDs()[i], i+1, games[i].Summary()))
	}
	if pending, ok := pendingView(state, lang); ok {
		v.Game.Plies = append(v.Game.Plies, pending...)
		v.Candidates = candidatesView(v.Game, state.Candidates, lang)
	} else {
		v.Aside = state.Shown
	}
	if e := state.Trouble; e != nil {
		v.Trouble = &troubleView{e.Kind, e.Code, e.Points}
	}
	if e := state.Reply; e != nil && e.Move != (xiangqi.Move{}) {
		if v.Reply = new(newPlyView(e.Before, e.Move, lang)); e.Kind == table.EventMisplaced {
			if v.Misplaced = (&misplacedView{Points: e.Points}); e.Seen != (xiangqi.Move{}) {
				v.Misplaced.Played = new(newPlyView(e.Before, e.Seen, lang))
			}
		}
	}
	if source.cause != nil {
		v.Source.Error = lang.say(*source.cause)
	}
	if !state.Saved && warning.Reason != "" {
		v.Unsaved = lang.say(warning.Why())
	}
	return v
}

// pendingView returns the moves that are seen and not committed, or false if the board has left the main line.
func pendingView(state table.State, lang language) (line []plyView, onMainLine bool) {
	line, end := newMovesView(state.Position, state.Pending, lang), state.Position
	for i := range line {
		line[i].Ply, line[i].Pending, end = state.Ply+i+1, true, line[i].FEN
	}
	return line, !state.Started || end.Placement() == state.Shown.Placement()
}

// candidatesView writes out the readings of a game's last move.
func candidatesView(game gameView, candidates []table.Candidate, lang language) []rivalView {
	before := game.Start
	if n := len(game.Plies); n > 1 {
		before = game.Plies[n-2].FEN
	}
	var rivals []record.Rival
	for _, c := range candidates {
		rivals = append(rivals, record.Rival{Moves: []xiangqi.Move{c.Move}, Confidence: c.Confidence})
	}
	return newRivalViews(before, rivals, lang)
}

func newGameView(id archive.ID, number int, g *record.Game, lang language) gameView {
	v := gameView{gameSummary: newGameSummary(id, number, g.Summary()), Start: g.Start, StartDoubtful: g.StartDoubt > 0, Plies: newLineView(g.Start, g.Plies, lang)}
	ply := 0
	for i, p := range g.Plies {
		if p.Setup == nil {
			ply++
			v.Plies[i].Ply = ply
		}
	}
	return v
}

// A tileView is what a room sees of one board. It is the same in each language.
type tileView struct {
	Board  int              `json:"board"`
	Red    string           `json:"red"`
	Black  string           `json:"black"`
	Result record.Result    `json:"result"`
	FEN    xiangqi.Position `json:"fen"`
	Last   *plyView         `json:"last,omitempty"`
	Reply  xiangqi.Move     `json:"reply,omitzero"`
	Doubts int              `json:"doubts,omitempty"`
	Source sourceState      `json:"source"`
}

// newTileView shows what stands on the board, unless the game is over: then its final position stays with its result.
func newTileView(number int, state table.State, source sourceView) tileView {
	g := newGameSummary(state.GameID, state.Game, state.Record.Summary())
	v := tileView{Board: number, Red: g.Red, Black: g.Black, Result: g.Result, FEN: state.Position, Doubts: g.Doubts, Source: source.State}
	line, onMainLine := pendingView(state, english)
	if n := len(state.Record.Plies); n > 0 {
		line = slices.Concat(newLineView(state.Record.Before(n-1), []record.Ply{{Move: state.Record.Plies[n-1].Move, Setup: state.Record.Plies[n-1].Setup}}, english), line)
	}
	if !onMainLine && g.Result == record.Unknown {
		v.FEN = state.Shown
	} else if n := len(line); n > 0 {
		v.FEN, v.Last = line[n-1].FEN, &line[n-1]
	}
	if state.Reply != nil {
		v.Reply = state.Reply.Move
	}
	return v
}
