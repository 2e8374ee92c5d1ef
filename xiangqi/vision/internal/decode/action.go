package decode

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Verb is a kind of [Action].
type Verb uint8

// The verbs.
const (
	Begin  Verb = iota // a game begins
	Play               // a move is made, or a position set up
	Back               // a step is taken back
	Return             // the picture returns to an earlier game
)

// An Action is one thing that the players did, linked to those before it. Actions never change.
type Action struct {
	Prev  *Action
	Depth int // the actions before it
	Verb  Verb
	Time  time.Duration // of the frame that first called for it

	Game int   // counts from 0
	Step *Step // that the board shows afterwards
	// Played is the end of the game as it was played, from which the players may have stepped back.
	Played *Step
	// GoingOver says that they have stepped back more than a takeback does, and that their moves are tries.
	GoingOver bool

	games   int         // how many have begun
	unseen  bool        // it was made while the camera was away
	hidden  *points.Set // what was out of view when it was made, if one of its ends was
	reading *reading    // from which the game's start was taken, if it was
	key     uint64      // identifies the action together with its past
}

const (
	// longestTakeback is the most plies that are stepped back in order to play on: a move and its reply.
	longestTakeback = 2
	// outgrowBy is the lead, in plies, at which a try has turned out to be the game.
	outgrowBy = 6
)

// Resume returns a first action, after which one of so many games has come as far as a step.
func Resume(game, games int, step *Step) *Action {
	return &Action{Game: game, games: games, Step: step, Played: step, key: mix(uint64(game), step.key)}
}

func (a *Action) then(next Action) *Action {
	next.games = max(a.games, next.Game+1)
	next.Prev, next.Depth, next.key = a, a.Depth+1, mix(a.key, next.Step.key+uint64(next.Verb))
	return &next
}

// Open returns the action that begins a game at a step, or returns to it there.
func (a *Action) Open(verb Verb, game int, step *Step, at time.Duration) *Action {
	return a.then(Action{Verb: verb, Time: at, Game: game, Step: step, Played: step})
}

// Play returns the action that goes on to a step which follows a's.
func (a *Action) Play(step *Step, at time.Duration) *Action {
	next := Action{Verb: Play, Time: at, Game: a.Game, Step: step, Played: a.Played, GoingOver: a.GoingOver, reading: a.reading}
	switch {
	case a.Played.Includes(step): // it is played again
	case !a.GoingOver, step.Prev.Is(a.Played), step.Ply >= a.Played.Ply+outgrowBy:
		next.Played, next.GoingOver = step, false
	}
	return a.then(next)
}

// Back returns the action that takes back a's step, which must not be the start.
func (a *Action) Back(at time.Duration) *Action {
	next := Action{Verb: Back, Time: at, Game: a.Game, Step: a.Step.Prev, Played: a.Played, reading: a.reading}
	next.GoingOver = a.GoingOver || a.Played.Ply-next.Step.Ply > longestTakeback
	if !a.GoingOver && a.Played.Is(a.Step) && a.Step.Rule != 0 { // a slip that is mended was no part of the game
		next.Played = next.Step
	}
	return a.then(next)
}

// GoTo returns the last of the actions that lead from a's step to another of its game.
func (a *Action) GoTo(step *Step, at time.Duration) *Action {
	added, undone := step.Since(a.Step)
	for range undone {
		a = a.Back(at)
	}
	for _, s := range added {
		a = a.Play(s, at)
	}
	return a
}

// redo returns the action that does after a what other did after its own past, or nil if that cannot be done.
func (a *Action) redo(other *Action) (next *Action) {
	switch step := other.Step; {
	case other.Verb == Begin || other.Verb == Return:
		next = a.Open(other.Verb, other.Game, step, other.Time)
		next.reading = other.reading
	case other.Verb == Back && a.Step.Prev != nil:
		next = a.Back(other.Time)
	case other.Verb == Back, step.IsMove() && a.Step.After.At(step.Move.From) == xiangqi.NoPiece:
		return nil
	default:
		next = a.Play(a.Step.Redo(step), other.Time)
	}
	next.unseen, next.hidden = other.unseen, other.hidden
	return next
}

// Rebased returns what a comes to if what it adds to from is done after onto instead, or nil if that cannot be done.
func (a *Action) Rebased(from, onto *Action) *Action {
	added, undone := a.Since(from)
	if len(undone) > 0 {
		return nil
	}
	for _, other := range added {
		if onto = onto.redo(other); onto == nil {
			return nil
		}
	}
	return onto
}

// Redo returns the step that does after s what other did.
func (s *Step) Redo(other *Step) *Step {
	if other.IsMove() {
		return s.Play(other.Move)
	}
	return s.SetUp(other.After, other.AnyTurn)
}

// IsMove reports whether a makes a move.
func (a *Action) IsMove() bool { return a.Verb == Play && a.Step.IsMove() }

// Is reports whether two actions do the same after the same past.
func (a *Action) Is(other *Action) bool { return a.key == other.key }

// Includes reports whether other is a or a part of its past.
func (a *Action) Includes(other *Action) bool {
	for a.Depth > other.Depth {
		a = a.Prev
	}
	return a.Is(other)
}

// Since returns the actions of a that other lacks, and those of other that it lacks, each in order.
func (a *Action) Since(other *Action) (added, undone []*Action) {
	for !a.Is(other) && a.Depth+other.Depth > 0 {
		if a.Depth >= other.Depth {
			added, a = append(added, a), a.Prev
		} else {
			undone, other = append(undone, other), other.Prev
		}
	}
	slices.Reverse(added)
	slices.Reverse(undone)
	return added, undone
}
