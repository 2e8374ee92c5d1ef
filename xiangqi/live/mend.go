package live

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

// A way names how moves that a person has played go into a game. The page has the words for it.
type way string

const (
	wayReplace way = "replace"
	wayInsert  way = "insert"
	wayReorder way = "reorder"
	wayAppend  way = "append"
	wayRemove  way = "remove"
)

const (
	// reach is how many plies beyond those played may give way to them or be reordered: a burst that the camera got wrong.
	reach = 6
	// mostProposals fit a phone's width.
	mostProposals = 3
)

// A proposal puts Moves in place of the Count steps of a game from At on, counted from 0.
type proposal struct {
	Way   way            `json:"kind"`
	At    int            `json:"at"`
	Count int            `json:"count"`
	Moves []xiangqi.Move `json:"moves"`
	// Kept counts the later moves that stay, and Lost those that can no longer follow.
	Kept int `json:"kept"`
	Lost int `json:"lost"`

	result *record.Game
}

// of returns the proposal with its result for a game.
func (p proposal) of(g *record.Game) proposal {
	plies := make([]record.Ply, len(p.Moves))
	for i, m := range p.Moves {
		plies[i].Move = m
	}
	p.result = g.Replace(p.At, p.At+p.Count, plies...)
	p.Kept = len(p.result.Moves()) - len(record.Line{Plies: g.Plies[:p.At]}.Moves()) - len(p.Moves)
	p.Lost = len(record.Line{Plies: g.Plies[p.At+p.Count:]}.Moves()) - p.Kept
	return p
}

// propose returns the ways to take moves into a game before Plies[at], or with none to remove
// what is there. The likeliest is first: it keeps the most of the game as it was recorded.
func propose(g *record.Game, at int, moves []xiangqi.Move) []proposal {
	var later []xiangqi.Move // up to a change of position
	for _, p := range g.Plies[at:] {
		if p.Setup != nil || len(later) == len(moves)+reach {
			break
		}
		later = append(later, p.Move)
	}
	var all []proposal
	add := func(w way, count int, moves []xiangqi.Move) {
		if plays(g, at, moves) {
			all = append(all, proposal{Way: w, At: at, Count: count, Moves: append([]xiangqi.Move{}, moves...)}.of(g))
		}
	}
	switch {
	case len(moves) == 0:
		for count := 1; count <= min(2, len(g.Plies)-at); count++ {
			add(wayRemove, count, nil)
		}
	case at == len(g.Plies):
		add(wayAppend, 0, moves)
	default:
		if order := reordered(g.Before(at), later, moves); order != nil {
			add(wayReorder, len(order), order)
		}
		same := min(len(moves), len(later))
		for i := range len(later) + 1 {
			if count := (same + i) % (len(later) + 1); count == 0 {
				add(wayInsert, 0, moves)
			} else {
				add(wayReplace, count, moves)
			}
		}
	}
	return shortlist(g, all)
}

// shortlist orders proposals by what they disturb. The first that it is given is the plainest,
// and another is worth offering only if it keeps all the later moves, or more of them than that one.
func shortlist(g *record.Game, all []proposal) []proposal {
	if len(all) == 0 {
		return nil
	}
	plainest, final := all[0], g.Final().Placement()
	rank := func(p proposal) int {
		switch {
		case p.Lost == 0 && p.result.Final().Placement() == final: // a camera is surer of where the pieces are than of how they came there
			return 0
		case p.Lost == 0 && (p.Count <= len(p.Moves) || p.Way == wayRemove):
			return 1
		case p.Count == plainest.Count:
			return 2
		}
		return 3
	}
	all = slices.DeleteFunc(all, func(p proposal) bool { return rank(p) == 3 && p.Kept <= plainest.Kept })
	slices.SortStableFunc(all, func(a, b proposal) int { return cmp.Or(rank(a)-rank(b), b.Kept-a.Kept) })
	return all[:min(len(all), mostProposals)]
}

// reordered returns the first of the later moves in an order that begins with the given ones, or nil if those
// are not all among them or are in that order already. Each side's other moves keep their order.
func reordered(pos xiangqi.Position, later, first []xiangqi.Move) []xiangqi.Move {
	rest, end := slices.Clone(later), 0
	for _, m := range first {
		i := slices.Index(rest, m)
		if i < 0 {
			return nil
		}
		rest[i], end, pos = xiangqi.Move{}, max(end, i+1), pos.Force(m)
	}
	order := slices.Clone(first)
	for len(order) < end {
		i := slices.IndexFunc(rest[:end], pos.IsLegal)
		if i < 0 {
			return nil
		}
		order, pos, rest[i] = append(order, rest[i]), pos.Force(rest[i]), xiangqi.Move{}
	}
	if slices.Equal(order, later[:end]) {
		return nil
	}
	return order
}

// plays reports whether moves are legal before Plies[at]. In a game that breaks the
// order of turns or ignores a check, as casual games do, they may too.
func plays(g *record.Game, at int, moves []xiangqi.Move) bool {
	casual := false
	for step := range g.Replay() {
		casual = casual || step.Setup == nil && brokenRule(step.Before, step.Move) >= xiangqi.RuleOutOfTurn
	}
	pos := g.Before(at)
	for _, m := range moves {
		if rule := brokenRule(pos, m); rule != 0 && (rule < xiangqi.RuleOutOfTurn || !casual) {
			return false
		}
		pos = pos.Force(m)
	}
	return true
}

// A proposalView shows what a proposal would change.
type proposalView struct {
	proposal
	Removed []plyView `json:"removed"`
	Added   []plyView `json:"added"`
	Game    gameView  `json:"game"`
}

var errGameChanged = refusal{http.StatusConflict, "changed", msg.New("the game has changed meanwhile: look at the preview again")}

// A mendRequest names a place in a game by its index and by the position there, lest the game have changed since the page saw it.
type mendRequest struct {
	proposal
	FEN xiangqi.Position `json:"fen"`
}

func (m mendRequest) check(g *record.Game) error {
	if m.At < 0 || m.Count < 0 || m.At > len(g.Plies) || m.Count > len(g.Plies)-m.At || g.Before(m.At).Placement() != m.FEN.Placement() {
		return errGameChanged
	}
	if !plays(g, m.At, m.Moves) {
		return refusal{http.StatusConflict, "illegal_move", msg.New("those moves cannot be played there")}
	}
	return nil
}

// serveProposals changes nothing.
func (s *Server) serveProposals(w http.ResponseWriter, r *http.Request) error {
	request, err := decodeJSON[mendRequest](w, r)
	if err != nil {
		return err
	}
	id, game, err := s.gameOf(r)
	if err != nil {
		return err
	}
	if err := request.check(game); err != nil {
		return err
	}
	views, lang, from := []proposalView{}, languageOf(r), game.Before(request.At)
	for _, p := range propose(game, request.At, request.Moves) {
		removed := newLineView(from, game.Plies[p.At:p.At+p.Count], lang)
		views = append(views, proposalView{p, removed, newMovesView(from, p.Moves, lang), newGameView(id, 0, p.result, lang)})
	}
	return sendJSON(w, http.StatusOK, views)
}

// serveMend carries out a proposal, unless it would now set more moves aside than its preview said.
func (s *Server) serveMend(w http.ResponseWriter, r *http.Request) error {
	request, err := decodeJSON[mendRequest](w, r)
	if err != nil {
		return err
	}
	err = s.archive.Update(archive.ID(r.URL.Query().Get("id")), func(g *record.Game) (*record.Game, error) {
		if err := request.check(g); err != nil {
			return nil, err
		}
		if p := request.of(g); p.Lost <= request.Lost {
			return p.result, nil
		}
		return nil, errGameChanged
	})
	return s.sendEdited(w, err)
}

// serveJoin appends a game to the one before it, in any file of the archive.
func (s *Server) serveJoin(w http.ResponseWriter, r *http.Request) error {
	id := archive.ID(r.URL.Query().Get("id"))
	_, previous := s.placeOf(id)
	if previous == nil {
		return refusal{http.StatusConflict, "no_game", msg.New("there is no game before that one to join it to")}
	}
	return s.sendEdited(w, s.archive.Join(previous.ID, id))
}

// sendEdited answers for an edit of the archive.
func (s *Server) sendEdited(w http.ResponseWriter, err error) error {
	switch {
	case errors.Is(err, archive.ErrNotFound):
		return refusal{http.StatusNotFound, "no_game", err}
	case errors.Is(err, archive.ErrBusy):
		return refusal{http.StatusConflict, "in_use", err}
	case err != nil:
		return err
	}
	s.hub.touch()
	return sendNothing(w)
}
