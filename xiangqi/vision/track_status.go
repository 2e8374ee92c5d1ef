package vision

import (
	"time"

	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A trouble is why the board is not in plain view with every piece in its place. The zero trouble is none.
type trouble struct {
	kind   EventKind
	code   EventCode
	reason string
}

var (
	troubleSearching   = trouble{EventLost, CodeSearching, "no board has been found yet, and the search goes on"}
	troubleLost        = trouble{EventLost, "", "no board can be seen"}
	troubleOutside     = trouble{EventLost, "", "the board lies outside the picture"}
	troubleCovered     = trouble{EventOccluded, "", "something covers the board"}
	troubleMissing     = trouble{EventUnclear, CodeMissing, "a piece is missing"}
	troubleUnexplained = trouble{EventUnclear, "", "no moves explain the change"}
	troubleUnexpected  = trouble{EventUnclear, CodeUnexpected, "the board does not show the expected position"}
)

// A status is how the board stood in the last frame that was examined.
type status struct {
	trouble trouble
	points  points.Set    // that the trouble concerns
	since   time.Duration // when a trouble of its kind began
	told    EventKind     // the kind of trouble last reported

	// seen is what the frame showed, or nil if it told nothing about the game.
	seen *decode.Observation
	// touched are the points that fingertips may touch.
	touched points.Set
	// recheck, if above 0, is how long the board must lie still for what was taken for a hand to deserve another look.
	recheck time.Duration

	missing      points.Set   // the points that have lacked their pieces ...
	missingSince *decode.Step // ... since this step
}

// Trouble returns the kind of the last lost, occluded or unclear event while that still stands, and
// otherwise 0. No event says that an unclear board is in order again, as when a lifted piece is put back.
func (t *Tracker) Trouble() EventKind { return t.status.told }

func (t *Tracker) setTrouble(to trouble, where points.Set) {
	if t.status.trouble.kind != to.kind {
		t.status.since = t.now
	}
	t.status.trouble, t.status.points = to, where
}

// tellFound reports that a board which was reported lost or covered is in plain view again.
func (t *Tracker) tellFound() {
	if s := &t.status; s.trouble.kind == 0 {
		if s.told == EventLost || s.told == EventOccluded {
			t.note(Event{Kind: EventFound})
		}
		s.told = 0
	}
}

// tellTrouble reports a trouble once it has lasted.
func (t *Tracker) tellTrouble() {
	const lasting = 2 * time.Second // a hand at work is no news
	if s := &t.status; s.trouble.kind != s.told && (t.photo || t.now-s.since >= lasting) {
		s.told = s.trouble.kind
		t.note(Event{Kind: s.trouble.kind, Code: s.trouble.code, Points: s.points.List(), Reason: s.trouble.reason})
	}
}
