package record

import (
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// A Game is the record of one game.
type Game struct {
	Tags   Tags
	Start  xiangqi.Position
	Line   // the main line
	Result Result

	// StartDoubt is to Start what [Ply.Doubt] is to a move.
	StartDoubt float64
	// Reply is the move that an engine has chosen and that has yet to be played, or zero.
	Reply xiangqi.Move
	// ID tells the game from the others in its file, whatever is edited. A [File] gives it.
	ID string

	// Warnings lists what the reader had to guess or could not use: an ambiguous
	// move that the rest of the game does not settle, a variation that breaks
	// the rules, or a set-up that is upside down. Only [WriteJSON] writes them.
	Warnings []*Error
}

// A Line is a run of moves.
type Line struct {
	Comment string // before the first move
	Plies   []Ply
}

// A Ply is one step of a line, with what was said about it.
type Ply struct {
	Move xiangqi.Move
	// Setup, if not nil, makes the step a change of position instead of a move.
	// Only the main line may hold one.
	Setup *xiangqi.Position

	Comment    string
	Marks      []Mark
	Variations []Line // each replaces this ply and all that follow

	// Doubt is the probability that the ply was misread, if a person should check it, and otherwise 0.
	Doubt float64
	// Rivals are the other readings of a doubtful ply, best first.
	Rivals []Rival
	// Source names the video that shows the ply, or the photo of a doubtful one, and Time, if not nil, is the place in the video.
	Source string
	Time   *time.Duration
}

// A Rival is another reading of a ply, and of as many after it as it has further moves.
type Rival struct {
	Moves      []xiangqi.Move `json:"moves"`
	Confidence float64        `json:"confidence"`
}

// A Mark is a numeric annotation glyph of PGN: 1 to 6 are ! ? !! ?? !? ?!.
type Mark uint8

var markSigns = [...]string{1: "!", "?", "!!", "??", "!?", "?!"}

// text returns the mark's sign, or else its number as in "$14".
func (m Mark) text() string {
	if m > 0 && int(m) < len(markSigns) {
		return markSigns[m]
	}
	return "$" + strconv.Itoa(int(m))
}

// NewGame returns a game without moves that begins at start.
func NewGame(start xiangqi.Position) *Game { return &Game{Start: start} }

// Add appends a move to the main line. The move may break the rules, as one
// played out of turn does; see [Write] for how that is kept.
func (g *Game) Add(m xiangqi.Move, comment string) {
	g.Plies = append(g.Plies, Ply{Move: m, Comment: comment})
}

// SetUp records that play went on from pos.
func (g *Game) SetUp(pos xiangqi.Position, comment string) {
	g.Plies = append(g.Plies, Ply{Setup: &pos, Comment: comment})
}

// A Step is a ply with the positions around it.
type Step struct {
	Ply
	Before, After xiangqi.Position
}

// Replay returns the steps of the main line. It suits any game, whereas
// [xiangqi.Game.Play] over [Line.Moves] fails at a move against the rules, and
// misses a change of position.
func (g *Game) Replay() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		step := Step{After: g.Start}
		for _, ply := range g.Plies {
			if step = (Step{ply, step.After, ply.Apply(step.After)}); !yield(step) {
				return
			}
		}
	}
}

// Final returns the position at the end of the main line.
func (g *Game) Final() xiangqi.Position {
	pos := g.Start
	for _, p := range g.Plies {
		pos = p.Apply(pos)
	}
	return pos
}

// Played returns the main line since its last change of position, for the rules or an engine to go on with.
func (g *Game) Played() *xiangqi.Game {
	game := xiangqi.NewGame(g.Start, nil)
	for _, ply := range g.Plies {
		if ply.Setup != nil {
			game = xiangqi.NewGame(*ply.Setup, nil)
		} else {
			game.Force(ply.Move)
		}
	}
	return game
}

// Doubtful returns the plies that a person should check: the moves of the main line, counted from 1,
// and 0 for the start. A doubtful change of position counts as the move before it. The result is never nil.
func (g *Game) Doubtful() []int {
	plies, n := []int{}, 0
	if g.StartDoubt > 0 {
		plies = append(plies, 0)
	}
	for _, ply := range g.Plies {
		if ply.Setup == nil {
			n++
		}
		if ply.Doubt > 0 {
			plies = append(plies, n)
		}
	}
	return slices.Compact(plies)
}

// Moves returns the line's moves, without its changes of position, for which see
// [Game.Replay]. The result is never nil.
func (l Line) Moves() []xiangqi.Move {
	moves := make([]xiangqi.Move, 0, len(l.Plies))
	for _, p := range l.Plies {
		if p.Setup == nil {
			moves = append(moves, p.Move)
		}
	}
	return moves
}

// Apply returns the position after the ply, given the one before it.
func (p Ply) Apply(before xiangqi.Position) xiangqi.Position {
	if p.Setup != nil {
		return *p.Setup
	}
	return before.Force(p.Move)
}
