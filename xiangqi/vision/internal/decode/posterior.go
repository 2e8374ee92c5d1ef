package decode

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// A rival is an account that has been merged into a hypothesis. The two share their future, so
// whatever comes, its weight stays the same share of that hypothesis's. This is the backward pass.
type rival struct {
	last   *Action
	beside *Action // the hypothesis's own last action at the time
	weight float64 // over that of the hypothesis
}

const (
	// leastWeight is that of a rival that could add to any doubt.
	leastWeight = 0.0005
	mostRivals  = 32
)

// absorb makes other, which costs no less, a rival of h, and with it the rivals of their common past.
func (h *hypothesis) absorb(other *hypothesis) {
	weight := math.Exp(h.cost() - other.cost())
	if weight < leastWeight {
		return
	}
	rivals := slices.DeleteFunc(slices.Clone(h.rivals), func(r rival) bool { return r.beside.Depth < h.last.Depth-lag })
	add := func(r rival) {
		// An account comes up again in frame after frame, and counts once.
		switch i := slices.IndexFunc(rivals, func(known rival) bool { return known.last.Is(r.last) }); {
		case r.weight < leastWeight || r.last.Is(h.last):
		case i >= 0:
			rivals[i].weight = max(rivals[i].weight, r.weight)
		default:
			rivals = append(rivals, r)
		}
	}
	add(rival{other.last, h.last, weight})
	for _, r := range other.rivals {
		if h.last.Includes(r.beside) {
			add(rival{r.last, r.beside, r.weight * weight})
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Compare(b.weight, a.weight) })
	h.rivals = rivals[:min(len(rivals), mostRivals)]
}

// agrees reports whether the account that ends in last has the same at the same place in the game as a.
func (a *Action) agrees(last *Action) bool {
	for ; last != nil && last.Depth >= a.Depth-lag; last = last.Prev {
		if last.Verb == a.Verb && last.Game == a.Game && last.Step.Ply == a.Step.Ply && last.Step.Move == a.Step.Move &&
			(a.Step.IsMove() || last.Step.Placement() == a.Step.Placement()) {
			return true
		}
	}
	return false
}

// Chance returns the probability of an action among the accounts that later frames may still tell apart.
func (d *Decoder) Chance(a *Action) float64 {
	var with, all float64
	for i := range d.beam {
		weight := math.Exp(d.beam[0].cost() - d.beam[i].cost())
		if all += weight; a.agrees(d.beam[i].last) {
			with += weight
		}
	}
	return with / all
}

// A Verdict is what all the frames so far say about an action.
type Verdict struct {
	Doubt  float64 // the probability that it is wrong
	Rivals []Rival // best first
}

// A Rival is another reading of a ply, and of as many after it as it has further moves.
type Rival struct {
	Moves  []xiangqi.Move
	Chance float64
}

// Judge returns the posterior of a recent action. With ended, it is taken for its game's
// last, and so is wrong too by an account in which that game goes on.
func (d *Decoder) Judge(a *Action, ended bool) (v Verdict) {
	// unseenDoubt allows for the plies that no search would try, since the next undoes them.
	const unseenDoubt = 0.05
	var all float64
	count := func(last, beside *Action, weight float64) {
		if !a.agrees(last) || ended && a.goesOn(last) {
			v.Doubt += weight
			v.add(a.otherMoves(last, beside), weight)
		}
	}
	for i := range d.beam {
		h := &d.beam[i]
		weight := math.Exp(d.beam[0].cost() - h.cost())
		all += weight
		count(h.last, d.Best(), weight)
		for _, r := range h.rivals {
			if r.beside.Depth >= a.Depth && h.last.Includes(a) && !a.agrees(r.last) || ended && r.beside.Depth > a.Depth && a.goesOn(r.last) {
				all += weight * r.weight
				count(r.last, r.beside, weight*r.weight)
			}
		}
	}
	v.Doubt /= all
	for i := range v.Rivals {
		v.Rivals[i].Chance /= all
	}
	slices.SortStableFunc(v.Rivals, func(a, b Rival) int { return cmp.Compare(b.Chance, a.Chance) })
	if a.WasRead() {
		v.Doubt = max(v.Doubt, a.reading.doubt)
	} else if a.unseen {
		v.Doubt = max(v.Doubt, unseenDoubt)
	}
	return v
}

// goesOn reports whether the account that ends in last plays on from a's step.
func (a *Action) goesOn(last *Action) bool {
	for ; last != nil && last.Depth > a.Depth; last = last.Prev {
		if last.Verb == Play && last.Game == a.Game && last.Step.Prev.Is(a.Step) {
			return true
		}
	}
	return false
}

// otherMoves returns what the account that ends in last has in place of a and the plies after it, as far as it differs from beside's.
func (a *Action) otherMoves(last, beside *Action) (moves []xiangqi.Move) {
	if !a.IsMove() || last.Game != a.Game || !last.Step.Includes(a.Step.Prev) {
		return nil
	}
	theirs, _ := last.Step.Since(a.Step.Prev)
	ours, _ := beside.Step.Since(a.Step.Prev)
	n := min(len(theirs), max(1, len(ours)))
	for n > 1 && theirs[n-1].Move == ours[n-1].Move {
		n--
	}
	for _, step := range theirs[:n] {
		if !step.IsMove() {
			break
		}
		moves = append(moves, step.Move)
	}
	return moves
}

func (v *Verdict) add(moves []xiangqi.Move, weight float64) {
	if i := slices.IndexFunc(v.Rivals, func(r Rival) bool { return slices.Equal(r.Moves, moves) }); i >= 0 {
		v.Rivals[i].Chance += weight
	} else if moves != nil {
		v.Rivals = append(v.Rivals, Rival{moves, weight})
	}
}

// A Support says how well the latest frame shows an action of the best account done.
type Support uint8

// The degrees of support. Being hidden is no evidence.
const (
	Hidden   Support = iota // its destination is out of view, or does not show it
	Inferred                // later actions have changed its points, or they are in view and say little
	Seen                    // its destination shows it, and its origin does not deny it
	Rested                  // and has done so untouched for the hold
)

// Support returns how well the latest frame shows an action.
func (d *Decoder) Support(a *Action) Support {
	v, before, after := d.board.view(d.Turned(a)), a.Prev.Step.After, a.Step.After
	m := a.Step.Move
	if a.Verb == Back {
		m = xiangqi.Move{From: a.Prev.Step.Move.To, To: a.Prev.Step.Move.From}
	}
	if a.Verb == Begin || a.Verb == Return || m == (xiangqi.Move{}) {
		if d.frame.Busy {
			return Inferred
		}
		return Rested
	}
	to, mover := v.points[m.To], after.At(m.To)
	switch {
	case d.Best().Step.After.At(m.To) != mover && d.Best().Includes(a):
		return Inferred
	case !to.visible:
		return Hidden
	case v.charge[m.To][before.At(m.To)]-v.charge[m.To][mover] < positive && (before.At(m.To) == xiangqi.NoPiece || !d.taken(v, m, mover)):
		return Inferred
	case to.age >= Patience, !to.held && (d.frame.Photo || to.clear >= d.Hold):
		return Rested
	}
	return Seen
}

// taken reports whether a capture is plain although its victim looks much like the mover, whose origin lies bare with no hand about.
func (d *Decoder) taken(v *view, m xiangqi.Move, mover xiangqi.Piece) bool {
	return !d.frame.Busy && v.charge[m.From][mover] > plainlyWrong && v.charge[m.To][mover] < plainlyWrong
}

// Conclude takes it that no more will happen: pieces that are astray are likelier to stand as they are meant to.
func (d *Decoder) Conclude() {
	const costEnd = 3
	for i := range d.beam {
		if d.beam[i].astray {
			d.beam[i].paid += costEnd
		}
	}
	d.prune()
}

// Unexplained reports whether the board has come to something that the best account neither explains nor takes for tidying up.
func (d *Decoder) Unexplained() bool {
	v, placement := d.board.view(d.beam[0].turned), d.Best().Step.Placement()
	missing, others := v.faults(placement)
	if d.Astray() {
		return !Tidying(placement, v.placement(placement, plainlyWrong))
	}
	return !others.Empty() || !missing.Empty() && !d.frame.Busy
}

// WasRead reports whether a begins a game from a position that was read as it stands.
func (a *Action) WasRead() bool { return a.Verb == Begin && a.reading != nil }
