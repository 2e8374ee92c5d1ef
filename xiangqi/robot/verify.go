package robot

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// check holds one of the tracker's events against a reply that has yet to be played.
func (p *Player) check(e vision.Event, img image.Image) []Event {
	r := p.reply
	after, seen, told := r.after(), e.Position.Placement(), r.last.Kind == EventMisplaced
	switch {
	case e.Kind == vision.EventUnclear:
		// The arm may leave the board for a while to discard a captured piece, and what is known is no news.
		news := slices.ContainsFunc(e.Points, func(sq xiangqi.Square) bool {
			discarded := sq == r.Move.To && r.Before.At(sq) != xiangqi.NoPiece
			return !discarded && !slices.ContainsFunc(p.inspection.faults, func(f Fault) bool { return f.Square == sq })
		})
		if r.last.Kind != EventReply || p.busy() || len(e.Points) > 0 && !news {
			return nil
		}
		miss := r.event(EventMisplaced, CodeUnexplained, msg.Textf("the reply is %v, but the board changed in a way that no move explains", r.Move))
		miss.Points = slices.Clone(e.Points)
		return p.tellMiss(miss, p.shown, img)

	case e.Kind == vision.EventTakeback && seen == after && p.tracker.Position().Placement() == after:
		r.played = true
	case e.Status != vision.Committed && e.Kind != vision.EventIllegal && e.Kind != vision.EventSetUp:
	case seen == after:
		// Unless the piece only passed through the right point.
		r.played = !told || p.shown != r.mistaken
	case r.last.Kind == 0, e.Kind == vision.EventSetUp && img == nil:
		// Nothing was asked for, or the caller has set the position.
	case told && (seen == r.mistaken || e.Before.At(e.Move.From).Side() == p.opts.Person):
		// It has been said, or the person plays on.

	default:
		miss := r.event(EventMisplaced, CodeWrongMove, msg.Textf("the reply is %v, but %v was played", r.Move, e.Move))
		if e.Kind == vision.EventSetUp {
			miss = r.event(EventMisplaced, CodeRearranged, msg.Textf("the reply is %v, but the pieces were rearranged", r.Move))
		}
		miss.Seen, r.mistaken = e.Move, seen
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if seen[sq] != after[sq] {
				miss.Points = append(miss.Points, sq)
			}
		}
		return p.tellMiss(miss, seen, img)
	}
	return nil
}

// survey looks at a board that the arm has left without a reply that the tracker accepts. It tells a
// miss if the piece has left its point and something is stray, as when a piece fell on the way.
func (p *Player) survey(img image.Image) []Event {
	r := p.reply
	v, err := look(p.opts.Rig, p.tracker.Board(), img)
	if err != nil || v.inTheWay(r.Move) != nil || v.holds(r.Move.From) {
		return nil
	}
	faults := p.newFaults(v, p.shown, r.after())
	strays := slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return f.Code != CodeStrayPiece })
	if r.capturing && !slices.ContainsFunc(strays, func(f Fault) bool { return f.Piece.Side() == p.opts.Person }) {
		r.capturing = false
		return nil // the tracker has the first say
	}
	if len(faults) == 0 && v.holds(r.Move.To) && p.shown == r.Before.Placement() {
		p.due, r.overlooked = false, true
	}
	if len(strays) == 0 || !p.due && r.last.Repair != nil && slices.EqualFunc(faults, r.last.Faults, Fault.same) {
		return nil
	}
	miss := r.event(EventMisplaced, "", msg.Text{})
	miss.blame(faults)
	p.due, p.inspection.faults = false, faults
	return r.tell(p.withRepair(v, miss)...)
}

// Overlooked returns the pending reply if the last frame plainly showed it played, although the
// tracker has not said so since the arm left. Give it to [vision.Tracker.Play], and those events to Observe.
func (p *Player) Overlooked() (xiangqi.Move, bool) {
	if r := p.reply; r != nil && r.overlooked {
		return r.Move, true
	}
	return xiangqi.Move{}, false
}

// tellMiss adds to an event what the picture shows wrong, and the steps from there to the reply.
func (p *Player) tellMiss(miss Event, tracked xiangqi.Placement, img image.Image) []Event {
	if img == nil {
		return p.reply.tell(miss)
	}
	v, err := look(p.opts.Rig, p.tracker.Board(), img)
	if err != nil { // the miss stands even if it cannot be measured
		return p.reply.tell(miss)
	}
	p.inspection.faults = p.newFaults(v, tracked, p.reply.after())
	if miss.Faults = p.inspection.faults; miss.Code == CodeUnexplained && len(miss.Faults) > 0 {
		miss.blame(miss.Faults)
	}
	return p.reply.tell(p.withRepair(v, miss)...)
}

// withRepair gives a miss the steps that mend its faults, unless something is over the board.
func (p *Player) withRepair(v *view, miss Event) []Event {
	if v.inTheWay(miss.Move) == nil && !p.busy() {
		p.store.see(v.identify(p.shown, p.shown))
		miss.Repair = v.mend(miss.Faults)
	}
	return p.order(v, miss)
}

// newFaults returns the faults in v, less what was misread before the reply as well.
func (p *Player) newFaults(v *view, tracked, wanted xiangqi.Placement) []Fault {
	r := p.reply
	var old []Fault
	if r.before != nil {
		old = r.before.faults(r.Before.Placement(), r.Before.Placement())
	}
	return slices.DeleteFunc(v.faults(tracked, wanted), func(f Fault) bool {
		return f.Square != r.Move.To && slices.ContainsFunc(old, f.same) && !p.borneOut(f)
	})
}

// inspect returns what is wrong with a board on which the reply has been played.
// The person may place their pieces as they like, so only those that have moved since are held to the tolerance.
func (p *Player) inspect(v *view) []Fault {
	r := p.reply
	faults, after := v.withoutNextMove(p.newFaults(v, p.shown, p.shown), r.Before.Force(r.Move)), r.after()
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		offset, measured := v.offset(sq)
		if !measured || offset <= p.opts.Tolerance || after[sq] == xiangqi.NoPiece || p.shown[sq] != after[sq] {
			continue
		}
		moved := sq == r.Move.To
		if r.before != nil && r.before.holds(sq) {
			moved = moved || r2.Norm(r2.Sub(v.centres[sq], r.before.centres[sq])) > p.opts.Tolerance
		}
		if moved {
			faults = append(faults, v.fault(CodeOffPoint, after[sq], sq))
		}
	}
	return faults
}

// withoutNextMove leaves out the faults that a legal move in pos explains. A quick person
// may have moved before the tracker says so, and the arm must not put their piece back.
func (v *view) withoutNextMove(faults []Fault, pos xiangqi.Position) []Fault {
	for _, m := range pos.LegalMoves() {
		left := slices.ContainsFunc(faults, Fault{Code: CodeMissingPiece, Square: m.From}.same)
		if left && v.holds(m.To) && v.pieces[m.To].Side() == pos.Turn() {
			return slices.DeleteFunc(faults, func(f Fault) bool { return f.Square == m.From || f.Square == m.To })
		}
	}
	return faults
}

// verify looks at the board once the reply has been played, and again until all is well.
// Later looks may catch the person in the middle of a move, so their faults count only
// when two looks agree, or when the tracker too finds the board unclear.
func (p *Player) verify(unclear bool) []Event {
	r := p.reply
	if p.inspection.picture == nil || p.busy() || !p.inspection.throttle.admits(p.tracker.Board(), p.inspection.picture) {
		return nil
	}
	first := !r.inspected
	r.inspected = true
	v, err := look(p.opts.Rig, p.tracker.Board(), p.inspection.picture)
	if err != nil || v.inTheWay(r.Move) != nil {
		r.suspected = nil
		return nil
	}
	faults := p.inspect(v)
	sure := first || unclear || slices.EqualFunc(faults, r.suspected, Fault.same)
	if r.suspected = faults; len(faults) > 0 && !sure {
		return nil
	}
	return p.report(v, faults)
}

// conclude gives the last word on a reply that was played, when the person has moved before a clear picture of it came.
func (p *Player) conclude() []Event {
	if p.reply == nil || !p.reply.played || p.inspection.picture == nil {
		return nil
	}
	v, err := look(p.opts.Rig, p.tracker.Board(), p.inspection.picture)
	if err != nil {
		return nil
	}
	faults := p.inspect(v)
	if v.inTheWay(p.reply.Move) != nil {
		// Part of an arm, such as a dark sleeve, can pass for bare board.
		faults = slices.DeleteFunc(faults, func(f Fault) bool { return f.Code == CodeMissingPiece && !p.borneOut(f) })
	}
	return p.report(v, faults)
}

// report verifies the reply, or tells its faults unless they have been told.
func (p *Player) report(v *view, faults []Fault) []Event {
	r := p.reply
	e := r.event(EventVerified, "", msg.Text{})
	if p.shown[r.Move.To] == r.Before.At(r.Move.From) {
		e.Offset, e.Measured = v.offset(r.Move.To)
	}
	switch p.inspection.faults = faults; {
	case len(faults) == 0:
		p.reply, p.inspection.picture, p.inspection.verified = nil, nil, e
		p.store.see(p.shown)
		p.stop.guard.learn()
		return r.tell(e)
	case r.last.Kind == EventMisplaced && slices.EqualFunc(faults, r.last.Faults, Fault.same):
		return nil
	}
	e.Kind = EventMisplaced
	e.blame(faults)
	return r.tell(p.withRepair(v, e)...)
}
