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
	costNextSlip  = 7.5 // by players who have done so before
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
	// committed is the last step that is known to have come to rest, or nil if all have.
	committed *step
}

func (s search) inTheMaking(move *step) bool {
	return s.committed != nil && !s.committed.includes(move)
}

// A branch is a line in the middle of a search.
type branch struct {
	origin *line
	tariff *tariff
	last   *step
	next   xiangqi.Move // to be added to last, if the branch gets its turn

	cost, misfit float64 // of its story, and of its position by the tariff
	played       bool    // since the search began; takebacks come first
	broke        bool    // a rule; once is believable
}

func (b branch) total() float64 { return b.cost + b.misfit }

// extend returns the best continuations of the lines, each judged by its own
// tariff. It goes one ply deeper at a time, and only by moves that touch a point
// which does not fit, so it ends at once where little has happened.
func (s search) extend(lines beam, tariffOf func(*line) *tariff) beam {
	const (
		maxPlies = 6
		breadth  = 48
	)
	var level, next []branch
	for i := range lines {
		l := &lines[i]
		t := tariffOf(l)
		level = append(level, branch{origin: l, tariff: t, last: l.last, cost: l.cost, misfit: t.misfit(l.last.after)})
	}
	var found beam
	best := level[0].total()
	seen := make(map[uint64]bool)
	for left := maxPlies; len(level) > 0; left-- {
		slices.SortFunc(level, func(a, b branch) int { return cmp.Compare(a.total(), b.total()) })
		clear(seen)
		for _, b := range level {
			if len(seen) == breadth {
				break
			}
			if b.next != (xiangqi.Move{}) {
				b.last, b.next = b.last.play(b.next, s.now), xiangqi.Move{}
			}
			if seen[b.last.key] {
				continue
			}
			seen[b.last.key], best = true, min(best, b.total())
			found = append(found, line{b.last, b.total(), b.origin.held})
			// A ply mends two points at most.
			if left > 0 && b.misfit <= float64((2*left+2)*mostPerPoint) {
				next = s.appendBranches(next, b, best+beamWindow)
			}
		}
		level, next = next, level[:0]
	}
	return found.pruned()
}

// appendBranches appends what may follow b at a cost under limit.
func (s search) appendBranches(dst []branch, b branch, limit float64) []branch {
	last, t := b.last, b.tariff
	wrong := t.wrong(last.after, 0.5)
	if wrong.empty() {
		return dst
	}
	if !b.played && last.prev != nil {
		back := b
		back.last, back.misfit = last.prev, t.misfit(last.prev.after)
		if back.cost += costTakeback; !last.regular(s.lenient) || last.seen >= s.fresh {
			back.cost += costSecondTry - costTakeback
		}
		if back.cost < limit {
			dst = append(dst, back)
		}
	}
	if b.cost+costLegal >= limit {
		return dst
	}

	pos := last.after
	add := func(m xiangqi.Move, prior float64) {
		// A move that fits no better may still lead somewhere, but not one that spoils a point.
		if change := t.change(pos, m); b.cost+prior < limit && change < mostPerPoint-1 {
			next := b
			next.next, next.cost, next.misfit = m, b.cost+prior, b.misfit+change
			next.played, next.broke = true, b.broke || prior > costWaived
			dst = append(dst, next)
		}
	}
	var buf [128]xiangqi.Move
	moves := pos.AppendLegalMoves(buf[:0])
	mated := len(moves) == 0 && !last.anyTurn
	if last.anyTurn {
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

	// A move against the rules must be plain to see at both its ends. Two in a row
	// by one piece are one, unless it came to rest between them.
	points := slices.DeleteFunc(wrong.list(), func(sq xiangqi.Square) bool { return t.near[sq] })
	for _, from := range points {
		if pos.At(from) == xiangqi.NoPiece || last.isMove() && from == last.move.To && (b.played || s.inTheMaking(last)) {
			continue
		}
		for _, to := range points {
			m := xiangqi.Move{From: from, To: to}
			if from == to || t.change(pos, m) > -costLegal {
				continue
			}
			switch rule := brokenRule(last.facing(from), m); {
			case rule == 0:
			case casual(rule) && s.lenient:
				add(m, costWaived)
			case b.broke, t.cost[to][pos.At(from)] >= t.cost[to][pos.At(to)]:
			case casual(rule) && last.lax:
				add(m, costNextSlip)
			case casual(rule):
				add(m, costSlip)
			default:
				add(m, costIllegal)
			}
		}
	}
	return dst
}
