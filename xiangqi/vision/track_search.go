package vision

import (
	"cmp"
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// What each thing that players do costs before looking, in nats.
const (
	costLegal     = 3.5 // one of some 35 moves
	costWaived    = 6   // out of turn or ignoring check, in a casual game
	costSlip      = 10  // the same in a strict one
	costIllegal   = 11.5
	costTakeback  = 5
	costSecondTry = 1.5 // a move is changed before the piece has come to rest
)

// A search extends lines by whatever may have been played, so that they fit a frame.
type search struct {
	lenient bool
	now     time.Duration
	// fresh is the time from which a move may still be in the making.
	fresh time.Duration
}

// A branch is a line in the middle of a search.
type branch struct {
	line
	tariff *tariff
	misfit float64 // of its position, by the tariff
	played bool    // since the search began; takebacks come first
	undone int
}

func (b *branch) total() float64 { return b.cost + b.misfit }

// extend returns the best continuations of the lines, each judged by its own
// tariff. It goes one ply deeper at a time, and only by moves that touch a point
// which does not fit, so it ends at once where little has happened.
func (s search) extend(lines beam, tariffOf func(*line) *tariff) beam {
	const (
		maxPlies = 8
		breadth  = 64
	)
	var level []branch
	for _, l := range lines {
		t := tariffOf(&l)
		level = append(level, branch{line: l, tariff: t, misfit: t.misfit(l.last.after)})
	}
	var found beam
	best := level[0].total()
	for range maxPlies + 1 {
		slices.SortStableFunc(level, func(a, b branch) int { return cmp.Compare(a.total(), b.total()) })
		var next []branch
		seen := make(map[uint64]bool, breadth)
		for _, b := range level {
			if seen[b.last.key] || len(seen) == breadth {
				continue
			}
			seen[b.last.key], best = true, min(best, b.total())
			found = append(found, line{b.last, b.total(), b.held})
			next = s.appendBranches(next, b, best+beamWindow)
		}
		level = next
	}
	return found.pruned()
}

// appendBranches appends what may follow b at a cost under limit.
func (s search) appendBranches(dst []branch, b branch, limit float64) []branch {
	const maxUndone = 4
	if last := b.last; !b.played && last.prev != nil && b.undone < maxUndone {
		back := b
		back.last, back.undone, back.misfit = last.prev, b.undone+1, b.tariff.misfit(last.prev.after)
		if back.cost += costTakeback; !last.regular(s.lenient) || last.seen >= s.fresh {
			back.cost += costSecondTry - costTakeback
		}
		if back.cost < limit && b.misfit > 0 {
			dst = append(dst, back)
		}
	}
	if b.cost+costLegal >= limit {
		return dst
	}

	pos, t := b.last.after, b.tariff
	wrong := t.wrong(pos, 0.5)
	if wrong.empty() {
		return dst
	}
	add := func(m xiangqi.Move, prior float64) {
		misfit := b.misfit + t.change(pos, m)
		// A move that fits no better may still lead somewhere, but not one that spoils two points.
		if b.cost+prior < limit && misfit < b.misfit+mostPerPoint-1 {
			next := b
			next.last, next.cost, next.misfit, next.played = b.last.play(m, s.now), b.cost+prior, misfit, true
			dst = append(dst, next)
		}
	}
	var buf [128]xiangqi.Move
	moves := pos.AppendLegalMoves(buf[:0])
	mated := len(moves) == 0 && !b.last.anyTurn
	if b.last.anyTurn {
		moves = pos.WithTurn(pos.Turn().Other()).AppendLegalMoves(moves)
	}
	for _, m := range moves {
		if wrong[m.From] || wrong[m.To] {
			add(m, costLegal)
		}
	}
	if mated && !s.lenient {
		return dst // whatever moves now is being put away
	}

	// A move against the rules must be plain to see at both its ends.
	points := slices.DeleteFunc(wrong.list(), func(sq xiangqi.Square) bool { return t.near[sq] })
	for _, from := range points {
		for _, to := range points {
			m := xiangqi.Move{From: from, To: to}
			if pos.At(from) == xiangqi.NoPiece || from == to || t.change(pos, m) > -costLegal {
				continue
			}
			switch rule := brokenRule(b.last.facing(from), m); {
			case rule == 0:
			case casual(rule) && s.lenient:
				add(m, costWaived)
			case casual(rule):
				add(m, costSlip)
			default:
				add(m, costIllegal)
			}
		}
	}
	return dst
}
