package engine

import (
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

const (
	maxDepth = 64
	maxPly   = 128
	maxCycle = 256 // the plies of history that are searched for a repetition
)

var noMove xiangqi.Move

// A step is a position on the way from the game's past to the current node.
type step struct {
	position   xiangqi.Position
	move       xiangqi.Move // that led here; noMove for a pass
	reversible int          // plies since a capture or a pass
}

// A frame is the working storage of one ply.
type frame struct {
	moves   []xiangqi.Move
	ranks   []int32 // of moves: the higher is tried first
	killers [2]xiangqi.Move
	line    []xiangqi.Move // the best play from here
}

// A searcher runs a principal-variation search.
type searcher struct {
	level   level
	salt    uint64
	table   table
	history history

	limits    limits
	moveLimit int
	allowed   []xiangqi.Move // at the root
	rootMove  xiangqi.Move   // the best so far
	rootScore int            // of frames[0].line
	depth     int            // of the current iteration
	nodes     int64
	stopped   bool

	root   int // the index in path of ply 0
	path   []step
	frames [maxPly + 1]frame
}

func (s *searcher) position(ply int) *xiangqi.Position { return &s.path[s.root+ply].position }

// advance sets up the next ply as the position after m, or after a pass.
func (s *searcher) advance(ply int, m xiangqi.Move) *xiangqi.Position {
	here, next := &s.path[s.root+ply], &s.path[s.root+ply+1]
	next.move = m
	if m == noMove {
		next.position, next.reversible = here.position.WithTurn(here.position.Turn().Other()), 0
	} else {
		next.position = here.position.Force(m)
		next.reversible = min(here.reversible+1, next.position.PliesSinceCapture())
	}
	return &next.position
}

// enter counts a node. It returns a score and true if the node needs no search.
func (s *searcher) enter(ply int) (score int, done bool) {
	s.frames[ply].line = s.frames[ply].line[:0]
	s.nodes++
	// The first iteration is let finish, so that there is always a sensible move,
	// unless a wild position makes even that one long.
	if (s.depth > 1 || s.nodes > 20000) && (s.nodes >= s.limits.nodes || s.nodes%256 == 0 && s.limits.expired()) {
		s.stopped = true
	}
	switch {
	case s.stopped:
		return 0, true
	case ply == 0:
		return 0, false
	case ply == maxPly:
		return s.evaluate(s.position(ply)), true
	}
	return s.judge(ply)
}

// judge scores a repetition, which it takes to go on for ever, and the move limit.
func (s *searcher) judge(ply int) (score int, over bool) {
	now := s.root + ply
	p := &s.path[now].position
	for back, hash := 4, p.Hash(); back <= s.path[now].reversible; back += 2 {
		if s.path[now-back].position.Hash() != hash {
			continue
		}
		cycle := xiangqi.NewGame(s.path[now-back].position, &xiangqi.GameOptions{Repetitions: 2})
		for i := now - back + 1; i <= now; i++ {
			cycle.Force(s.path[i].move)
		}
		switch winner, won := cycle.Outcome().Result.Winner(); {
		case !won:
			return 0, true
		case winner == p.Turn():
			return ruling - ply, true
		}
		return ply - ruling, true
	}
	return 0, s.moveLimit > 0 && p.PliesSinceCapture()/2 >= s.moveLimit && len(p.LegalMoves()) > 0
}

// search returns the score of the position at ply, or a bound on it if that lies
// outside (alpha, beta). Once s.stopped is set the result means nothing.
func (s *searcher) search(ply, depth, alpha, beta int) int {
	if depth <= 0 {
		return s.quiesce(ply, alpha, beta)
	}
	if score, done := s.enter(ply); done {
		return score
	}
	p, principal := s.position(ply), beta-alpha > 1
	if ply > 0 {
		// No mate from here can beat a nearer one.
		if alpha, beta = max(alpha, ply-mate), min(beta, mate-ply-1); alpha >= beta {
			return alpha
		}
	}
	known := s.table.load(p.Hash(), ply)
	if !principal && known.settles(depth, alpha, beta) {
		return int(known.score)
	}
	n := node{ply: ply, depth: depth, principal: principal, inCheck: p.InCheck(p.Turn()), first: known.move}
	if !principal && !n.inCheck && abs(beta) < decisive {
		n.selective, n.static = true, s.evaluate(p)
		if score, ok := s.standsAbove(&n, beta); ok {
			return score
		}
	}
	if n.first == noMove && depth >= 5 && ply > 0 {
		n.depth-- // with no move to try first, a shallower search finds one cheaply
	}
	return s.searchMoves(&n, alpha, beta)
}

// A node is what search knows of a position before it tries the moves.
type node struct {
	ply, depth int
	principal  bool
	inCheck    bool
	selective  bool // hopeless moves may be skipped
	static     int  // the evaluation, if selective
	first      xiangqi.Move
}

// standsAbove reports whether the position is so good that it reaches beta even
// without a move.
func (s *searcher) standsAbove(n *node, beta int) (int, bool) {
	if n.depth <= 3 && n.static-110*n.depth >= beta {
		return n.static, true
	}
	if n.depth < 2 || n.static < beta || s.path[s.root+n.ply].move == noMove || !canWait(s.position(n.ply)) {
		return 0, false
	}
	s.advance(n.ply, noMove)
	score := -s.search(n.ply+1, n.depth-3-n.depth/4, -beta, 1-beta)
	return min(score, decisive-1), score >= beta
}

// canWait reports whether the side to move has pieces enough that having to move
// is no burden.
func canWait(p *xiangqi.Position) bool {
	force, side := 0, p.Turn()
	for _, piece := range p.Placement() {
		if piece.Side() == side {
			force += phaseWeights[piece.Kind()]
		}
	}
	return force >= phaseWeights[xiangqi.Chariot]
}

func (s *searcher) searchMoves(n *node, alpha, beta int) int {
	p, f := s.position(n.ply), &s.frames[n.ply]
	if n.ply == 0 {
		f.moves, n.first = append(f.moves[:0], s.allowed...), s.rootMove
	} else {
		f.moves = p.AppendLegalMoves(f.moves[:0])
	}
	s.rank(n.ply, n.first)

	best, bestMove, kind := n.ply-mate, noMove, atMost // having no move loses
	for i := range f.moves {
		m, rank := f.pick(i)
		score, searched := s.searchMove(n, i, m, rank, alpha, beta)
		if s.stopped {
			return 0
		}
		best = max(best, score)
		if !searched || score <= alpha {
			continue
		}
		alpha, bestMove, kind = score, m, exact
		if n.principal {
			f.line = slices.Insert(append(f.line[:0], s.frames[n.ply+1].line...), 0, m)
		}
		if n.ply == 0 {
			s.rootScore = score
		}
		if score >= beta {
			kind = atLeast
			s.reward(n, i)
			break
		}
	}
	if n.ply > 0 { // the root's score leaves out the banned moves
		s.table.store(p.Hash(), n.ply, n.depth, best, kind, bestMove)
	}
	return best
}

// searchMove scores the move that is tried in place i. For a move that it skips
// as hopeless it returns an estimate and false.
func (s *searcher) searchMove(n *node, i int, m xiangqi.Move, rank int32, alpha, beta int) (score int, searched bool) {
	if s.position(n.ply).At(m.To).Kind() == xiangqi.General {
		// Only a game in which a check was ignored comes to this.
		s.frames[n.ply+1].line = s.frames[n.ply+1].line[:0]
		return mate - n.ply - 1, true
	}
	next := s.advance(n.ply, m)
	checks := next.InCheck(next.Turn())
	late := i > 0 && rank < killerRank && !checks && !n.inCheck
	if late && n.selective && n.depth <= 3 && (n.static+60+90*n.depth <= alpha || i >= 6+5*n.depth*n.depth) {
		return min(n.static, alpha), false
	}

	ply, depth := n.ply+1, n.depth-1
	if checks && n.ply < 2*s.depth {
		depth++
	}
	if i == 0 {
		return -s.search(ply, depth, -beta, -alpha), true
	}
	reduction := 0
	if late && n.depth >= 3 && i >= 2 {
		reduction = int(reductions[min(n.depth, len(reductions)-1)][min(i, len(reductions[0])-1)])
		if n.principal {
			reduction--
		}
		reduction = max(0, min(reduction, depth-1))
	}
	score = -s.search(ply, depth-reduction, -alpha-1, -alpha)
	if score > alpha && reduction > 0 {
		score = -s.search(ply, depth, -alpha-1, -alpha)
	}
	if score > alpha && n.principal {
		score = -s.search(ply, depth, -beta, -alpha)
	}
	return score, true
}

// reductions holds how many plies a late quiet move loses, by depth and place.
var reductions = func() (r [32][64]int8) {
	for depth := 1; depth < len(r); depth++ {
		for place := 1; place < len(r[0]); place++ {
			r[depth][place] = int8(0.6 + math.Log(float64(depth))*math.Log(float64(place))/2.4)
		}
	}
	return r
}()

// quiesce plays out captures and answers to checks until the position is quiet
// enough to evaluate.
func (s *searcher) quiesce(ply, alpha, beta int) int {
	if score, done := s.enter(ply); done {
		return score
	}
	p, f := s.position(ply), &s.frames[ply]
	best, static, inCheck := ply-mate, 0, p.InCheck(p.Turn())
	if inCheck {
		f.moves = p.AppendLegalMoves(f.moves[:0])
	} else {
		static = s.evaluate(p)
		if static >= beta {
			return static
		}
		best, alpha = static, max(alpha, static)
		f.moves = p.AppendCaptures(f.moves[:0])
	}
	s.rank(ply, noMove)
	for i := range f.moves {
		m, rank := f.pick(i)
		if !inCheck {
			if rank < captureRank {
				break // the rest lose material
			}
			if hope := static + worth[p.At(m.To).Kind()] + 180; hope <= alpha {
				best = max(best, hope)
				continue
			}
		}
		s.advance(ply, m)
		best = max(best, -s.quiesce(ply+1, -beta, -alpha))
		if best >= beta || s.stopped {
			break
		}
		alpha = max(alpha, best)
	}
	return best
}

// evaluate adds the level's error, which is the same whenever a position recurs,
// and fades the score as the move limit nears, to favour progress.
func (s *searcher) evaluate(p *xiangqi.Position) int {
	score := evaluate(p)
	if noise := s.level.noise; noise > 0 {
		const golden = 0x9E3779B97F4A7C15 // mixes the salt into the high bits
		score += int((p.Hash()^s.salt)*golden>>40)%(2*noise+1) - noise
	}
	if s.moveLimit > 0 {
		score -= score * min(p.PliesSinceCapture(), 120) / 256
	}
	return max(1-decisive, min(score, decisive-1))
}
