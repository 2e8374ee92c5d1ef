package vision

import (
	"fmt"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// An Outcome says what happened between two photos.
type Outcome uint8

// The outcomes. The zero Outcome is Unclear, so that nothing acts on an empty [Result].
const (
	Unclear   Outcome = iota // no move explains the change, or none does so beyond doubt
	Unchanged                // the same pieces stand on the same points
	Moved                    // one ply was played, or two
	Occluded                 // a hand or an arm covers part of the board
	Illegal                  // a piece was moved against the rules
)

var outcomeNames = [...]string{"unclear", "unchanged", "moved", "occluded", "illegal"}

// String returns the outcome's name in lower case.
func (o Outcome) String() string {
	if int(o) >= len(outcomeNames) {
		return fmt.Sprintf("Outcome(%d)", o)
	}
	return outcomeNames[o]
}

// MarshalText implements [encoding.TextMarshaler].
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText accepts what [Outcome.String] returns.
func (o *Outcome) UnmarshalText(text []byte) error {
	i := slices.Index(outcomeNames[:], string(text))
	if i < 0 {
		return msg.Errorf("%q is not an outcome", text)
	}
	*o = Outcome(i)
	return nil
}

// A Result is what two photos show to have happened.
type Result struct {
	Outcome Outcome
	// Moves holds the plies in order if the outcome is Moved, and what was seen if it is Illegal.
	Moves []xiangqi.Move
	// Rule is the rule that an Illegal move breaks, or that the casual option
	// waived for a Moved one. Otherwise it is 0.
	Rule xiangqi.Rule
	// Confidence is the probability of the outcome with these moves, among all that might have happened.
	Confidence float64
	// Candidates are the likeliest explanations, best first. When the outcome
	// is Unclear they are what a program can offer its user.
	Candidates []Candidate
	// Position is the position after Moves, legal or not; with no moves it is the one before.
	Position xiangqi.Position
	// Board is the board as it lies in the second photo.
	Board Board
	// Points are the covered points if the outcome is Occluded, and otherwise those that differ.
	Points []xiangqi.Square
	// Unseen are the points that lie outside either photo. They are taken to be unchanged.
	Unseen []xiangqi.Square
	// Contradicted are the points at which the first photo plainly does not show the given
	// position. The outcome holds all the same, but Position is wrong there.
	Contradicted []xiangqi.Square
	// Reason is one line for people, in English. It is empty for legal moves and for no change.
	Reason string

	why msg.Text // the Reason, for translating
}

// Message returns the key and the operands of the result's Reason.
func (r Result) Message() (key string, args []any) { return r.why.Message() }

// A Candidate is one explanation of two photos.
type Candidate struct {
	Outcome    Outcome // Unchanged, Moved or Illegal
	Moves      []xiangqi.Move
	Confidence float64
}

// play records moves that break the given rule, if any, and the position they lead to.
func (r *Result) play(moves []xiangqi.Move, rule xiangqi.Rule) {
	start := r.Position
	r.Moves, r.Rule = moves, rule
	for _, m := range moves {
		if r.why.String() == "" && !r.Position.IsLegal(m) {
			r.why = msg.Textf("%s %v: %v", msg.Key(r.Position.At(m.From).Name()), m, decode.BrokenRule(r.Position, m))
		}
		r.Position = r.Position.Force(m)
	}
	r.Reason = r.why.String()
	r.Points = points.Differing(start.Placement(), r.Position.Placement()).List()
}
