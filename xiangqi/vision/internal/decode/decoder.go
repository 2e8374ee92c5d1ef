package decode

import (
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// Options are those of a [Decoder].
type Options struct {
	// Casual accepts a move out of turn, or one that leaves the general exposed.
	Casual bool
	// Hold is how long a piece must rest to count as put down. It must be above 0.
	Hold time.Duration
}

// A Game is what a decoder must know of one of the games so far.
type Game struct {
	End  *Step // of its main line
	Over bool  // it has a result
}

// A Decoder follows the games on one board through its frames.
type Decoder struct {
	Options
	// Games are those on record, for the caller to keep up to date.
	Games []Game
	// Differing are the points at which a given position was trusted against the first frame.
	Differing points.Set

	board board
	beam  []hypothesis // the best first; never empty
	frame Frame        // the latest, without its sightings

	start     Opening
	begun     bool
	pinned    int           // the depth up to which the caller has settled the actions
	doubt     float64       // of the last whole reading
	noise     float64       // what the latest frame charges for nothing but its own noise
	changedAt time.Duration // when a point last changed its content
	// cut says that the picture has changed at once, and moved that the board then lay elsewhere, and no game has been found again since.
	cut, moved bool
	// beforeCut is the best account as it stood when the board last came to lie elsewhere.
	beforeCut *Action
	retold    bool // the caller has changed the hypotheses, so that the board must be searched again
	// amended says that no point has changed since. Until one does, the players have taken nothing back and set nothing up.
	amended bool
}

// A hypothesis is one account of all that has happened.
type hypothesis struct {
	last   *Action
	turned bool // Red's end is the camera's far one
	// astray says that the pieces are not being played with, but tidied up, set up or rearranged.
	// The game stands at last meanwhile.
	astray bool
	shown  xiangqi.Placement // what each point held when it was last in view

	paid   float64 // for its actions, and for the sightings so far
	open   float64 // what the latest frame charges for its position
	rivals []rival // other accounts that have come to the same state
}

func (h *hypothesis) cost() float64 { return h.paid + h.open }

// New returns a decoder that has seen nothing. first is what is known of the game before.
func New(opts Options, first *Action, start Opening) *Decoder {
	d := &Decoder{Options: opts, Games: []Game{{End: first.Step}}}
	d.board.take(new(Frame), 0)
	d.Restart(first, start)
	return d
}

// Observe takes the next frame.
func (d *Decoder) Observe(f Frame) {
	dt := f.Time - d.frame.Time
	if f.Photo || f.Gap {
		dt = 0
	}
	news := d.board.take(&f, dt) || d.retold || d.frame.Busy && !f.Busy
	if d.frame, d.frame.Sightings = f, nil; f.Read {
		d.doubt = f.Doubt
	}
	if !d.begun {
		if d.begin(); !d.begun {
			return
		}
	} else {
		d.chargeAstray(dt)
		if d.score(); news {
			d.search()
		}
	}
	d.retold = false
	d.settle()
	d.rename()
}

// score sets what the latest frame charges each hypothesis.
func (d *Decoder) score() {
	d.noise, _ = d.baseline(nil)
	for i := range d.beam {
		d.beam[i].open = d.open(&d.beam[i])
	}
}

func (d *Decoder) open(h *hypothesis) (cost float64) {
	if h.astray {
		return costAstray + d.noise
	}
	v := d.board.view(h.turned)
	for sq, piece := range h.last.Step.Placement() {
		cost += v.cost(h, xiangqi.Square(sq), piece)
	}
	return cost
}

func (v *view) cost(h *hypothesis, sq xiangqi.Square, piece xiangqi.Piece) float64 {
	return v.charge[sq][piece] + v.points[sq].change(h.shown[sq], piece)
}

// baseline returns what the best position is charged at the points that do not plainly contradict it, and what
// of that falls due. That is the noise of the sightings, which a hypothesis is not to escape by going astray.
func (d *Decoder) baseline(due *[xiangqi.NumSquares]float64) (open, paid float64) {
	h := &d.beam[0]
	for i := range d.beam {
		if other := &d.beam[i]; !other.astray && (h.astray || other.cost() < h.cost()) {
			h = other
		}
	}
	v := d.board.view(h.turned)
	for sq, piece := range h.last.Step.Placement() {
		if p := v.points[sq]; p.costs[piece] < plainlyWrong {
			if open += v.charge[sq][piece]; due != nil {
				paid += due[p.square] * v.charge[sq][piece]
			}
		}
	}
	return open, paid
}

// settle makes the hypotheses pay what is due for the latest frame.
func (d *Decoder) settle() {
	var due [xiangqi.NumSquares]float64
	for sq := range due {
		due[sq] = d.board.points[sq].due(d.Hold, d.frame.Photo)
	}
	open, paid := d.baseline(&due)
	for i := range d.beam {
		h := &d.beam[i]
		if h.astray {
			h.paid, h.open = h.paid+paid, costAstray+open
			continue
		}
		v := d.board.view(h.turned)
		h.open = 0
		for sq, piece := range h.last.Step.Placement() {
			if p := v.points[sq]; p.visible {
				h.paid += due[p.square]*v.charge[sq][piece] + p.change(h.shown[sq], piece)
				h.open, h.shown[sq] = h.open+v.charge[sq][piece], piece
			}
		}
	}
	for sq := range d.board.points {
		d.board.points[sq].fresh = false
	}
	d.prune()
	if missing, others := d.Faults(d.Best()); d.cut && !d.Astray() && !d.frame.Busy && missing.Or(others).Empty() {
		d.cut, d.moved = false, false
	}
}

// Begun reports whether a position has been seen.
func (d *Decoder) Begun() bool { return d.begun }

// Best returns the last action of the likeliest account.
func (d *Decoder) Best() *Action { return d.beam[0].last }

// Astray reports whether the pieces are likelier being rearranged than played with.
func (d *Decoder) Astray() bool { return d.beam[0].astray }

// Turned reports whether Red's end is the camera's far one after an action, as the likeliest account with it has it.
func (d *Decoder) Turned(a *Action) bool {
	for i := range d.beam {
		if h := &d.beam[i]; h.last.Includes(a) && h.last.Game == a.Game {
			return h.turned
		}
	}
	return d.beam[0].turned
}

// Standing returns what stands on the board by the likeliest account, on the camera's points.
func (d *Decoder) Standing() xiangqi.Placement {
	placement := d.Best().Step.Placement()
	if d.beam[0].turned {
		slices.Reverse(placement[:])
	}
	return placement
}

// Faults returns the points that plainly contradict the position after an action: those that only lack their piece, and the others.
func (d *Decoder) Faults(a *Action) (missing, others points.Set) {
	return d.board.view(d.Turned(a)).faults(a.Step.Placement())
}

// Pinned reports whether the caller has settled an action, by [Decoder.Reset] or [Decoder.Rebase], so that no frame can change it.
func (d *Decoder) Pinned(a *Action) bool { return a.Depth <= d.pinned }

// Reset makes an action the only account. With shown, the board is taken to show its position; otherwise the two are compared.
func (d *Decoder) Reset(a *Action, shown bool) {
	d.replace(a, shown)
	d.pinned, d.amended = a.Depth, true
}

func (d *Decoder) replace(a *Action, shown bool) {
	h := hypothesis{last: a, turned: d.Turned(a), shown: a.Step.Placement()}
	if shown {
		d.board.view(h.turned).trust(h.shown)
	}
	d.beam, d.retold = append(d.beam[:0], h), true
}

// Rebase keeps the accounts that include from, with onto in its place. The two must have the same position.
func (d *Decoder) Rebase(from, onto *Action) {
	var kept []hypothesis
	for _, h := range d.beam {
		if h.last = h.last.Rebased(from, onto); h.last != nil {
			h.rivals = nil
			kept = append(kept, h)
		}
	}
	if kept == nil {
		d.Reset(onto, false)
		return
	}
	d.beam, d.pinned = kept, onto.Depth
}
