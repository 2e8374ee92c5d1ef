package evidence

import (
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// An Entry is what one frame adds to the log of a video. It holds no pixels and owes nothing to any guess at the game,
// so a log can be saved with encoding/gob and decoded again.
type Entry struct {
	Time  time.Duration
	Photo bool
	// Lost says that the frame does not show the board. All points are then hidden.
	Lost bool
	// Gap says that play may have gone on unseen, and Cut that the board has been found anew and may be another.
	Gap, Cut bool
	// Busy says that a hand is at work.
	Busy bool
	// Read says that the whole position was read, which gives each look its name.
	Read bool

	// Hidden are the points that show neither their last look nor a new one. Of those, Covered are under
	// something and Outside are beyond the picture's edge. Touched are next to a hand.
	Hidden, Covered, Outside, Touched points.Set
	Looks                             []Look
}

// A Look is what the networks make of a point that has changed and come to rest.
type Look struct {
	Square   xiangqi.Square
	Occupied float64       // the detector's log-odds of a piece
	Face     *Descriptor   // of what may be one, or nil
	Likeness float64       // of its pixels to those of its last look
	Rest     time.Duration // how long it has looked so

	Named      xiangqi.Piece
	Confidence float64 // in that
}
