package table

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

func (t *Table) setTag(c Command) ([]vision.Event, error) {
	if c.Tag.Name == "" {
		return nil, usage(c.Verb)
	}
	if err := c.Tag.Check(); err != nil {
		return nil, err
	}
	if strings.EqualFold(c.Tag.Name, "Result") {
		var result record.Result
		_ = result.UnmarshalText([]byte(c.Tag.Value)) // Check has read it
		return t.setResult(c.Game, result)
	}
	game := cmp.Or(c.Game, t.State().Game)
	if err := t.checkGame(game); err != nil {
		return nil, err
	}
	tags := slices.Clone(t.notes.tags[game])
	tags.Set(c.Tag.Name, c.Tag.Value)
	t.notes.tags[game] = tags
	return nil, nil
}

// checkGame refuses a number that is not of a game of this run, present or to come.
func (t *Table) checkGame(game int) error {
	if game < 1 {
		return errors.New("games are numbered from 1")
	} else if game <= len(t.notes.earlier) {
		return refuse(CodeFinished, "game %d was in the file before this recording, and stays as it is", game)
	}
	return nil
}

// setResult gives a game its result. By default that is the last one played, since
// the players may well have set up the next before anyone enters it.
func (t *Table) setResult(game int, result record.Result) ([]vision.Event, error) {
	s := t.State()
	game = cmp.Or(game, len(s.games))
	switch err := t.checkGame(game); {
	case err != nil:
		return nil, err
	case result > record.Draw:
		return nil, usage(VerbResult)
	case !t.hasGame() || game > s.Game:
		return nil, refuse(CodeNoGame, "game %d has not begun", game)
	case game < s.Game:
		t.notes.results[game] = result
		return nil, nil
	}
	if result != record.Unknown {
		t.cancelReply()
	}
	return t.apply(infallible(func(tracker *vision.Tracker) []vision.Event { return tracker.SetResult(result) }))
}
