package robot

import (
	"image"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// Arrange returns the steps that turn one placement into another, such as the start, with the pieces
// on the board and those in the tray. It also returns the pieces that neither has, which a person must fetch.
//
// Each piece is carried once, to the nearest point that lacks one like it. Of pieces that
// have changed places, one goes by way of a free point. What is left over goes to the tray.
// The rig may be nil, and the options are those of [Plan].
func Arrange(rig *vision.Rig, from, to xiangqi.Placement, opts *PlanOptions) (steps []Step, fetch []Fault, err error) {
	v, tray, err := planView(rig, nil, opts)
	if err != nil {
		return nil, nil, err
	}
	steps, fetch = v.repair(v.differences(from, to), from, tray)
	v.stow(&tray, steps)
	return steps, fetch, nil
}

// An arrangement is a Player's work of setting the pieces up.
type arrangement struct {
	target   xiangqi.Position
	expected xiangqi.Placement // the best guess at the names of the pieces, where the picture leaves doubt
	board    vision.Board
	last     Event // the latest of its events

	due     bool              // steps are wanted: at first, after a retry, and once a person has helped
	rounds  int               // of steps since a person last did anything
	planned xiangqi.Placement // the board when they were last given
	seen    xiangqi.Placement // at the last look
	steady  int               // the looks in a row that have shown that
}

const (
	// mostRounds is how often an arm is sent after the same faults before a person is asked.
	mostRounds = 4
	// steadyLooks let a person who brings several pieces finish: 2 to 3 seconds at 5 frames a second.
	steadyLooks = 3
)

// Arrange asks with the next clear frame for the steps that set up a position, and cancels any reply.
// Until an [EventArranged] or [Player.Cancel], the player ignores the tracker; see [Player.Handling].
//
// Call [Player.Retry] when the arm has finished, to have what went wrong planned again. What a
// person has to fetch may be put on any free point.
func (p *Player) Arrange(target xiangqi.Position) []Event {
	told := p.Cancel()
	p.arranging = &arrangement{target: target, expected: p.shown, board: p.tracker.Board(), due: true}
	p.inspection.throttle = throttle{}
	return told
}

// arrange looks at a frame of an arrangement.
func (p *Player) arrange(img image.Image) ([]Event, error) {
	a := p.arranging
	if p.stop.guard != nil {
		a.board = p.stop.guard.board
	}
	if img == nil || p.busy() || a.board.IsZero() || !p.inspection.throttle.admits(a.board, img) {
		return nil, nil
	}
	if a.due { // the board may have moved since anything last followed it
		a.board = relocate(p.opts.Rig, a.board, img)
	}
	v, err := look(p.opts.Rig, a.board, img)
	if err != nil || len(v.hidden()) > 0 {
		a.steady = 0
		return nil, err
	}
	pieces := v.name(a.expected)
	if a.steady++; pieces != a.seen {
		a.seen, a.steady = pieces, 1
	}
	p.store.see(pieces)
	faults := v.differences(pieces, a.target.Placement())
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if offset, measured := v.offset(sq); measured && offset > p.opts.Tolerance && pieces[sq] == a.target.At(sq) {
			faults = append(faults, v.fault(CodeOffPoint, pieces[sq], sq))
		}
	}
	if helped := a.last.Steps == nil && pieces != a.planned && a.steady >= steadyLooks; helped {
		a.due, a.rounds = true, 0
	}
	switch {
	case len(faults) == 0:
		p.arranging, p.shown, p.inspection.faults, p.store.pending = nil, pieces, nil, nil
		return []Event{{Kind: EventArranged, Position: a.target}}, nil
	case !a.due:
		return nil, nil
	}
	return p.askToArrange(v, pieces, faults), nil
}

func (p *Player) askToArrange(v *view, pieces xiangqi.Placement, faults []Fault) []Event {
	a := p.arranging
	p.store.giveUp()
	e := Event{Kind: EventArrange, Position: a.target, Drift: v.drift}
	e.Steps, e.Faults = v.repair(faults, pieces, p.store.fetchable())
	if a.rounds++; a.rounds > mostRounds && e.Steps != nil {
		e.Steps = nil
		e.blame(faults)
	} else if e.Faults != nil {
		names := make([]msg.Key, len(e.Faults))
		for i, f := range e.Faults {
			names[i], e.Points = msg.Key(f.Piece.Name()), append(e.Points, f.Square)
		}
		e.explain(CodeMissingPiece, msg.Textf("when the arm has stopped, put these on any free points: %v", msg.Join(names, ", ")))
	}
	a.due, a.planned, a.expected, a.last, p.inspection.faults = false, pieces, pieces, e, e.Faults
	for pair := range slices.Chunk(e.Steps, 2) {
		if pair[0].Tray == 0 {
			a.expected[pair[0].Square] = xiangqi.NoPiece
		}
		if pair[1].Action == Place {
			a.expected[pair[1].Square] = pair[1].Piece
		}
	}
	if e.Steps == nil {
		p.stop.guard = nil
		return append(p.stop.release(), e)
	}
	return p.order(v, e)
}
