package ucci

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// A job is a search or a count that runs while the server reads on. It has its
// own copy of whatever later commands can change. A nil job is one that is over.
type job struct {
	*output
	protocol Protocol
	ranks    numbering
	game     *xiangqi.Game
	request  request

	cancel    context.CancelFunc
	endPonder context.CancelFunc
	pondering bool        // for the server's goroutine only
	answered  atomic.Bool // it has come to its last line
	done      chan struct{}
}

// start answers "go". A search that cannot be made still ends with "no move",
// so that the other end is not left waiting.
func (s *server) start(ctx context.Context, args []string) {
	s.job.finish()
	j := &job{output: s.output, protocol: s.protocol, ranks: s.settings.ranks(), game: s.game, done: make(chan struct{})}
	err := errNoPosition
	if s.game != nil {
		j.request, err = s.parseRequest(args)
	}
	if err != nil {
		s.complain(err)
	}
	if err != nil || j.request.static {
		j.answer(nil)
		return
	}
	if s.engine == nil {
		s.engine = s.settings.newEngine()
	}
	ctx, j.cancel = context.WithCancel(ctx)
	var pondering context.Context
	pondering, j.endPonder = context.WithCancel(ctx)
	j.pondering = j.request.ponder
	s.job = j
	go func(e engine.Engine) {
		defer close(j.done)
		defer j.cancel()
		if j.request.perft > 0 {
			j.count(ctx)
		} else {
			j.search(ctx, pondering, e)
		}
	}(s.engine)
}

// stop ends the job and waits for its answer. It reports whether one was due.
func (j *job) stop() bool {
	if j == nil {
		return false
	}
	due := !j.answered.Load()
	j.cancel()
	<-j.done
	return due
}

// finish waits for the job, and stops it first if nothing else would end it.
func (j *job) finish() {
	if j == nil {
		return
	}
	if j.pondering || j.request.options.Infinite {
		j.cancel()
	}
	<-j.done
}

// ponderHit starts the clock of a search that was begun on the opponent's time.
func (j *job) ponderHit() {
	if j != nil {
		j.pondering = false
		j.endPonder()
	}
}

func (j *job) search(ctx, pondering context.Context, e engine.Engine) {
	o := j.request.options
	o.Progress = j.report
	if j.request.ponder {
		// What this finds reaches the real search through the engine's table.
		r, _ := e.Search(pondering, j.game, &engine.SearchOptions{Infinite: true, Banned: o.Banned, Progress: j.report})
		if <-pondering.Done(); ctx.Err() != nil {
			j.answer(r.Line)
			return
		}
	}
	r, err := e.Search(ctx, j.game, &o)
	if err == nil && o.Infinite {
		<-ctx.Done() // the move must wait for "stop"
	}
	j.answer(r.Line)
}

func (j *job) report(r engine.Result) {
	line, ms := j.ranks.format(r.Line...), r.Time.Milliseconds()
	if j.protocol == UCCI {
		j.say("info time %d nodes %d\ninfo depth %d score %d pv %s", ms, r.Nodes, r.Depth, ucciScore(r.Score), line)
		return
	}
	score := fmt.Sprintf("cp %d", r.Score.Points)
	if r.Score.Mate != 0 {
		score = fmt.Sprintf("mate %d", r.Score.Mate)
	}
	j.say("info depth %d score %s nodes %d nps %d time %d pv %s", r.Depth, score, r.Nodes, r.Nodes*1000/max(ms, 1), ms, line)
}

// ucciScore converts to the scale on which a horse or a cannon is about 100.
func ucciScore(s engine.Score) int {
	switch {
	case s.Mate > 0:
		return ucciMate - (2*s.Mate - 1)
	case s.Mate < 0:
		return -ucciMate - 2*s.Mate
	}
	return s.Points / ucciUnit
}

// answer ends a search with the first moves of its line.
func (j *job) answer(line []xiangqi.Move) {
	j.answered.Store(true)
	switch {
	case len(line) > 1:
		j.say("bestmove %s ponder %s", j.ranks.format(line[0]), j.ranks.format(line[1]))
	case len(line) == 1:
		j.say("bestmove %s", j.ranks.format(line[0]))
	case j.protocol == UCCI:
		j.say("nobestmove")
	default:
		j.say("bestmove (none)")
	}
}

// count answers "go perft".
func (j *job) count(ctx context.Context) {
	p, total := j.game.Position(), uint64(0)
	for _, m := range p.LegalMoves() {
		n := perft(ctx, p.Force(m), j.request.perft-1)
		if ctx.Err() != nil {
			return
		}
		j.say("%s: %d", j.ranks.format(m), n)
		total += n
	}
	j.answered.Store(true)
	j.say("\nNodes searched: %d", total)
}

// perft counts in pieces small enough for ctx to be heeded.
func perft(ctx context.Context, p xiangqi.Position, depth int) (n uint64) {
	if depth <= 3 {
		return p.Perft(depth)
	}
	for _, m := range p.LegalMoves() {
		if ctx.Err() != nil {
			break
		}
		n += perft(ctx, p.Force(m), depth-1)
	}
	return n
}
