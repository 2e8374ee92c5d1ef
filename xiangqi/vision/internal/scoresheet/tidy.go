package scoresheet

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// shortestPause is the least time that the board lies still after a game's last move. It is between
// the second that a piece takes to be put back and the time that a player takes to see a game lost.
const shortestPause = 4 * time.Second

// Tidying reports whether a change of placement looks like the pieces being put back or put away:
// most of those that arrived stand where they start a game, with either colour at either end, or
// several left and none arrived.
func Tidying(from, to xiangqi.Placement) bool {
	const several = 3 // more than two hands hold
	changed := points.Differing(from, to)
	arrived := changed.And(points.Occupied(to))
	if arrived.Empty() {
		return changed.Len() >= several
	}
	setUp := xiangqi.Start().Placement()
	home := arrived.Without(points.Differing(to, setUp)).Len()
	slices.Reverse(setUp[:])
	home = max(home, arrived.Without(points.Differing(to, setUp)).Len())
	return 2*home > arrived.Len()
}

// Homeward reports whether a step, which is not the start, looks like [Tidying].
func Homeward(step *decode.Step) bool { return Tidying(step.Prev.Placement(), step.Placement()) }

// Pause notes how long the board has lain still since the last step or takeback.
func (s *Sheet) Pause(d time.Duration) {
	if n := len(s.log); n > 0 {
		s.log[n-1].pause = max(s.log[n-1].pause, d)
	}
}

// DropTidying removes the last steps if they were the first of tidying up, given what the
// board has come to. It returns them, the last first.
//
// Such a step is a set-up, or a move that put a piece home for good. Pictures cannot tell that
// from play, but time can: someone who tidies goes straight on, while a game's last move is
// followed by a pause. After a step that play does not allow, other moves may have made room.
func (s *Sheet) DropTidying(now xiangqi.Placement) (dropped []Entry) {
	const mostToMakeRoom = 2
	keep, others := len(s.log), 0
	for i, a := range slices.Backward(s.log) {
		e := a.entry
		if e == nil {
			continue
		}
		if e.resumed != nil || s.decided && e.Is(s.final) || e.IsMove() && a.pause >= shortestPause {
			break
		}
		homeward := Homeward(e.Step) && (!e.IsMove() || now[e.Move.To] == e.After.At(e.Move.To))
		if homeward && !legal(e.Step) || others == 0 && (homeward || !e.IsMove()) {
			keep, others = i, 0
		} else if others++; others > mostToMakeRoom {
			break
		}
	}
	for _, a := range slices.Backward(s.log[keep:]) {
		if a.entry != nil {
			dropped = append(dropped, *a.entry)
		}
	}
	s.truncate(keep)
	return dropped
}
