package decode

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

const (
	// beamWidth holds the moves of a hidden piece, each with those of another.
	beamWidth = 128
	// breadth is how many branches go on from each depth of a search.
	breadth = 96
	// maxDepth is the most plies between two frames. Longer runs have too many orders to tell.
	maxDepth = 8
	// lag is how many actions a later frame may still show to be misread.
	lag = 16
)

// A branch is a hypothesis in the middle of a search.
type branch struct {
	hypothesis
	plies int  // since the search began; takebacks come first
	broke bool // a rule
	blind bool // its last move was among hidden points, so it only stands if a reply follows
	// toll is what its next move costs extra.
	toll float64
}

// An option is an action that may follow a branch: a move, or with none a takeback.
type option struct {
	from       *branch
	move       xiangqi.Move
	rule       xiangqi.Rule
	paid, open float64
}

// search extends the hypotheses by whatever may have happened, so that they fit the latest frame. It goes one ply deeper at a
// time, and only by moves that touch a point which does not fit. So it ends at once where little has happened.
func (d *Decoder) search() {
	var level []branch
	for _, h := range d.beam {
		if !h.astray {
			level = append(level, branch{hypothesis: h})
		}
	}
	level = slices.Concat(level, d.departures(), d.revisions())
	d.beam = slices.DeleteFunc(d.beam, func(h hypothesis) bool { return !h.astray })
	best := math.Inf(1)
	for i := range d.beam {
		best = min(best, d.beam[i].cost())
	}
	var options []option
	for left := maxDepth; len(level) > 0; left-- {
		for i := range level {
			if b := &level[i]; !b.blind {
				d.beam, best = append(d.beam, b.hypothesis), min(best, b.cost())
			}
		}
		options = options[:0]
		for i := range level {
			// A ply mends two points at most, and two may stay wrong.
			if b := &level[i]; left > 0 && b.open <= float64(2*left+2)*limit {
				options = d.appendOptions(options, b, best+beamWindow)
			}
		}
		level = d.follow(options)
	}
}

// appendOptions appends what may follow b, and be paid for with less than most.
func (d *Decoder) appendOptions(dst []option, b *branch, most float64) []option {
	v, last := d.board.view(b.turned), b.last.Step
	if b.plies == 0 && !d.amended && last.Prev != nil && b.paid+costNextTakeback < most {
		back := b.hypothesis
		back.last = &Action{Step: last.Prev}
		cost := float64(costTakeback)
		switch {
		case last.IsMove() && v.stale[last.Move.From] && v.stale[last.Move.To] && b.last.Verb != Back:
			cost += costLegal // unseen, it is to lose to two plies that do the same
		case b.last.Verb == Back, b.last.GoingOver, !last.Regular(d.Casual):
			cost = costNextTakeback
		}
		// It may also lead on to another move of the same piece.
		if open := d.open(&back); open < b.open-misfit || last.IsMove() && v.charge[last.Move.To][last.After.At(last.Move.To)] > misfit {
			dst = append(dst, option{from: b, paid: b.paid + cost + b.toll, open: open})
		}
	}
	if b.paid+costLegal >= most || b.broke && b.plies > 1 { // an illegal move has at most one other beside it
		return dst
	}
	pos := last.After
	var lifted [2]int // by side
	for sq, piece := range pos.Placement() {
		if p := v.points[sq]; piece != xiangqi.NoPiece && p.visible && !p.held && !p.fresh && p.age < Patience && p.costs[piece] > plainlyWrong && p.costs[xiangqi.NoPiece] == 0 {
			lifted[piece.Side()]++
		}
	}
	search := moveSearch{charge: &v.charge, casual: d.Casual, broke: b.broke || d.amended || b.plies > 1, stale: v.stale, moved: b.plies > 0}
	if b.open > plainlyWrong && !b.blind {
		search.blind = &v.hidden
	}
	search.each(last, func(m xiangqi.Move, rule xiangqi.Rule) {
		mover, victim, from, to := pos.At(m.From), pos.At(m.To), v.points[m.From], v.points[m.To]
		if last.IsMove() && !last.Regular(d.Casual) && m.To == last.Move.From && last.Prev.After.IsLegal(m) {
			return // that piece was not moved but captured, and has been dropped on the board
		}
		o := option{from: b, move: m, rule: rule, paid: b.paid + b.toll + prior(last, rule, d.Casual)}
		o.open = b.open + v.cost(&b.hypothesis, m.From, xiangqi.NoPiece) - v.cost(&b.hypothesis, m.From, mover) +
			v.cost(&b.hypothesis, m.To, mover) - v.cost(&b.hypothesis, m.To, victim)
		if undone := b.last.Prev; b.last.Verb == Back && d.reconsidered(undone) && m.From == undone.Step.Move.From {
			o.paid -= costTakeback - costNextTakeback
		}
		if from.undisturbed && mover != b.shown[m.From] && b.plies > 0 {
			o.paid += costUntouched
		}
		if to.visible && !to.fresh && victim != xiangqi.NoPiece && victim == b.shown[m.To] && to.costs[victim] < plainlyWrong {
			o.paid += costUntouched
		}
		if lifted[mover.Side()] > 0 && v.charge[m.From][mover] < misfit {
			o.paid += costOtherPiece
		}
		// A move that fits no better may still lead somewhere, but not one that spoils two points.
		if o.paid < most && o.open < b.open+limit {
			dst = append(dst, o)
		}
	})
	return dst
}

// reconsidered reports whether a is a regular move that was made so lately that its piece may well be moved on.
func (d *Decoder) reconsidered(a *Action) bool {
	const secondThoughts = 3 * time.Second
	return a.Verb == Play && !a.GoingOver && a.Step.Regular(d.Casual) && !d.frame.Photo && d.frame.Time-a.Time < secondThoughts
}

// follow returns the branches that the best options lead to, one for each state.
func (d *Decoder) follow(options []option) (level []branch) {
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.paid+a.open, b.paid+b.open) })
	index := make(map[state]int)
	for _, o := range options[:min(len(options), 4*breadth)] {
		if len(level) == breadth {
			break
		}
		b := branch{hypothesis: o.from.hypothesis, broke: o.from.broke || o.rule != 0 && (!d.Casual || !Waivable(o.rule))}
		b.paid, b.open = o.paid, o.open
		if o.move != (xiangqi.Move{}) {
			v := d.board.view(b.turned)
			b.last, b.plies = b.last.Play(b.last.Step.Play(o.move), d.frame.Time), o.from.plies+1
			if b.blind = v.hidden[o.move.From] && v.hidden[o.move.To]; v.hidden[o.move.From] || v.hidden[o.move.To] {
				b.last.hidden = v.keepHidden()
			}
			if b.last.unseen = d.frame.Gap && !d.frame.Photo; !d.frame.Gap && !b.blind {
				b.toll = costUnobserved
			}
		} else {
			b.last = b.last.Back(d.frame.Time)
		}
		b.last = d.afresh(b.last)
		if i, found := index[b.state()]; found {
			level[i].absorb(&b.hypothesis)
		} else {
			index[b.state()], level = len(level), append(level, b)
		}
	}
	return level
}

// A state is all that a hypothesis's future depends on, so that only the best with each need go on.
type state struct {
	position                           uint64
	game                               int
	turned, astray, goingOver, anyTurn bool
}

func (h *hypothesis) state() state {
	a := h.last
	if h.astray {
		return state{position: a.Step.key, game: a.Game, astray: true}
	}
	return state{a.Step.After.Hash(), a.Game, h.turned, false, a.GoingOver, a.Step.AnyTurn}
}

// prune keeps the best hypotheses, one for each state. The others live on as their rivals.
func (d *Decoder) prune() {
	slices.SortStableFunc(d.beam, func(a, b hypothesis) int { return cmp.Compare(a.cost(), b.cost()) })
	best, kept := d.beam[0], d.beam[:0]
	final := best.last
	for range min(lag, final.Depth) {
		final = final.Prev
	}
	index := make(map[state]int, len(d.beam))
	for _, h := range d.beam {
		if h.cost() > best.cost()+beamWindow {
			break
		}
		h.paid -= best.paid
		switch i, found := index[h.state()]; {
		case found:
			kept[i].absorb(&h)
		case len(kept) == beamWidth || !h.last.Includes(final):
			kept[0].absorb(&h)
		default:
			index[h.state()], kept = len(kept), append(kept, h)
		}
	}
	clear(d.beam[len(kept):])
	d.beam = kept
}
