package live

import (
	"slices"

	"github.com/crescent/crescent/internal/msg"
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
	_, v.Game.Previous = b.previous(state)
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
	} else if err := b.server.archive.Err(); err != nil { // of another board, or of an earlier day
		v.Unsaved = lang.say(msg.Errorf("the record was not saved: %w", err))
	}
	return v
}

// forSpectators leaves out the camera, the files, and the game before, which may be of another day.
func (v boardView) forSpectators() boardView {
	v.Source, v.Trouble, v.Unsaved, v.Game.Previous = sourceView{State: v.Source.State}, nil, "", nil
	return v
}

// previous returns the game before the one in progress, or nil.
func (b *board) previous(state table.State) (*record.Game, *gameSummary) {
	games, i := b.table.Games(), state.Game-2
	if i < 0 || i >= min(len(games), len(state.IDs())) {
		return nil, nil
	}
	return games[i], new(newGameSummary(state.IDs()[i], i+1, games[i].Summary()))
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

// tile shows what stands on the board. A game that is over stays, with its final
// position and its result, until the next has a move or a name.
func (b *board) tile(state table.State, source sourceView) tileView {
	game, g := state.Record, newGameSummary(state.GameID, state.Game, state.Record.Summary())
	line, onMainLine := pendingView(state, english)
	if len(game.Plies)+len(line) == 0 && g.Red+g.Black == "" {
		if last, summary := b.previous(state); last != nil && last.Result != record.Unknown && summary.isOfToday() {
			game, g = last, *summary
		}
	}
	v := tileView{Board: b.number, Red: g.Red, Black: g.Black, Result: g.Result, FEN: game.Start, Doubts: g.Doubts, Source: source.State}
	if n := len(game.Plies); n > 0 {
		last := record.Ply{Move: game.Plies[n-1].Move, Setup: game.Plies[n-1].Setup} // without its notes
		line = slices.Concat(newLineView(game.Before(n-1), []record.Ply{last}, english), line)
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
