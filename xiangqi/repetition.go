package xiangqi

import "slices"

// repeatedSince reports whether the current position has occurred often enough
// to be judged, and the ply of the first of those occurrences.
func (g *Game) repeatedSince() (start int, ok bool) {
	if g.options.Repetitions < 0 {
		return 0, false
	}
	now, seen := &g.positions[g.Len()], 1
	for i := g.Len() - 1; i >= 0 && g.plies[i].captured.Piece == NoPiece; i-- {
		if p := &g.positions[i]; p.hash == now.hash && p.board == now.board {
			if seen++; seen >= g.options.Repetitions {
				return i, true
			}
		}
	}
	return 0, false
}

// judgeRepetition rules on the plies from start on.
func (g *Game) judgeRepetition(start int) Outcome {
	for _, offence := range [...]struct {
		reason Reason
		guilty func(s Side, start int) bool
	}{{PerpetualCheck, g.alwaysChecks}, {PerpetualChase, g.alwaysChases}} {
		switch red, black := offence.guilty(Red, start), offence.guilty(Black, start); {
		case red && black:
			return Outcome{Draw, Repetition}
		case red:
			return loss(Red, offence.reason)
		case black:
			return loss(Black, offence.reason)
		}
	}
	return Outcome{Draw, Repetition}
}

// mover returns who made ply i, which in a casual game need not be whose turn it was.
func (g *Game) mover(i int) Side { return g.positions[i+1].turn.Other() }

func (g *Game) alwaysChecks(s Side, start int) bool {
	moved := false
	for i := start; i < g.Len(); i++ {
		if g.mover(i) == s {
			if g.positions[i+1].danger(s.Other()) != attacked {
				return false
			}
			moved = true
		}
	}
	return moved
}

func (g *Game) alwaysChases(s Side, start int) bool {
	// The pieces that every move of s so far has chased, by where they stand.
	victims, moved := g.positions[start].pieces[s.Other()], false
	for i := start; i < g.Len() && !victims.empty(); i++ {
		switch m := g.plies[i].move; {
		case g.mover(i) == s:
			victims, moved = victims.and(chased(g.positions[i], m)), true
		case victims.has(m.From):
			victims.remove(m.From)
			victims.add(m.To)
		}
	}
	return moved && !victims.empty()
}

// chased returns the points of the pieces that m threatens anew.
func chased(before Position, m Move) (victims squareSet) {
	side := before.board[m.From].Side()
	before.setTurn(side)
	after := before.Force(m).WithTurn(side)
	checks := after.InCheck(side.Other())
	var room [usualMoves]Move
	for _, capture := range after.appendLegal(room[:0], false) {
		earlier := capture
		if earlier.From == m.To {
			earlier.From = m.From
		}
		if !after.threatens(capture) {
			continue
		}
		// An old attack becomes a new threat if m pins the defence. It does not if m
		// only holds it up with a check, or takes away a protecting cannon's screen.
		if before.broken(earlier) != 0 || !checks && after.seemsDefended(capture) && !before.threatens(earlier) {
			victims.add(capture.To)
		}
	}
	return victims
}

// threatens reports whether a legal capture is one that may not be threatened for ever.
func (p *Position) threatens(capture Move) bool {
	attacker, victim := p.board[capture.From].Kind(), p.board[capture.To].Kind()
	enemy := p.turn.Other()
	switch {
	case attacker == General || attacker == Soldier || victim == General:
		return false
	case victim == Soldier && capture.To.inHalf(enemy):
		return false
	case victim == Chariot && (attacker == Horse || attacker == Cannon):
		return true
	case victim == attacker && p.WithTurn(enemy).IsLegal(Move{capture.To, capture.From}):
		return false
	}
	var room [usualMoves]Move
	return !slices.ContainsFunc(p.Force(capture).AppendCaptures(room[:0]), func(reply Move) bool {
		return reply.To == capture.To
	})
}

// seemsDefended reports whether the victim could be avenged, or could accept a
// trade, if pins did not count.
func (p *Position) seemsDefended(capture Move) bool {
	alike := p.board[capture.From].Kind() == p.board[capture.To].Kind()
	return alike && p.board.movementRule(Move{capture.To, capture.From}) == 0 ||
		p.Force(capture).Attacks(p.turn.Other(), capture.To)
}
