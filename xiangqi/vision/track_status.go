package vision

import (
	"slices"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A trouble is why the board is not in plain view with every piece in its place. The zero trouble is none.
type trouble struct {
	kind   EventKind
	code   EventCode
	why    msg.Text
	points points.Set
}

// A status is the trouble of the latest frame, and what has been said of it.
type status struct {
	trouble trouble
	since   time.Duration // when a trouble of its kind began
	told    EventKind     // the kind of trouble last reported
}

// Trouble returns the kind of the last lost, occluded or unclear event while that still stands, and
// otherwise 0. No event says that an unclear board is in order again, as when a lifted piece is put back.
func (t *Tracker) Trouble() EventKind { return t.status.told }

// squares returns the camera's points as the game numbers them.
func (t *Tracker) squares(s points.Set) points.Set {
	if t.decoder.Turned(t.told) {
		slices.Reverse(s[:])
	}
	return s
}

func (t *Tracker) trouble() trouble {
	d, e := t.decoder, &t.entry
	missing, others := d.Faults(d.Best())
	switch {
	case e.Lost && !d.Begun():
		return trouble{kind: EventLost, code: CodeSearching, why: msg.Textf("no board has been found yet, and the search goes on")}
	case e.Lost:
		return trouble{kind: EventLost, why: msg.Textf("no board can be seen")}
	case e.Outside == points.Board:
		return trouble{kind: EventLost, why: msg.Textf("the board lies outside the picture")}
	case e.Covered.Len() > 2 || !e.Covered.Empty() && e.Busy: // one or two points may be under glare
		return trouble{kind: EventOccluded, why: msg.Textf("something covers the board"), points: t.squares(e.Covered)}
	case t.frames == 0 && e.Time == 0:
	case !d.Begun() || !t.started:
		return trouble{kind: EventUnclear, code: CodeUnexpected, why: msg.Textf("the board does not show the expected position")}
	case d.Astray() || !others.Empty():
		return trouble{kind: EventUnclear, why: msg.Textf("no moves explain the change"), points: missing.Or(others)}
	case !missing.Empty():
		return trouble{kind: EventUnclear, code: CodeMissing, why: msg.Textf("a piece is missing"), points: missing}
	}
	return trouble{}
}

// updateStatus notes the latest frame's trouble, and reports that a board which was reported lost or covered is in plain view again.
func (t *Tracker) updateStatus() {
	s, now := &t.status, t.trouble()
	if now.kind != s.trouble.kind {
		s.since = t.now
	}
	if s.trouble = now; now.kind == 0 && !t.entry.Busy {
		if s.told == EventLost || s.told == EventOccluded {
			t.note(Event{Kind: EventFound})
		}
		s.told = 0
	}
}

// tellTrouble reports a trouble once it has lasted.
func (t *Tracker) tellTrouble() {
	const lasting = 2 * time.Second // a hand at work is no news
	if s := &t.status; s.trouble.kind != 0 && s.trouble.kind != s.told && (t.entry.Photo || t.now-s.since >= lasting) {
		s.told = s.trouble.kind
		t.note(Event{Kind: s.trouble.kind, Code: s.trouble.code, Points: s.trouble.points.List(), why: s.trouble.why})
	}
}
