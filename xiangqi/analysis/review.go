package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
)

// The losses of expectation from which a move is a mistake and a blunder. In a
// level position they are nearly two soldiers across the river, and a horse.
const (
	mistakeLoss = 0.12
	blunderLoss = 0.25
)

// ReviewTime is the default time for each position of a game, so that one of
// eighty plies takes about twenty seconds.
const ReviewTime = 200 * time.Millisecond

// A Review is an engine's opinion of a game's main line.
type Review struct {
	// Evaluations has the start position and the one after each ply. A position
	// that no game can reach, as after an ignored check, is nil.
	Evaluations []*Evaluation
	// Mistakes are in order of their loss, the worst first.
	Mistakes []Mistake
	// Declines are the other large swings, the largest first. They hold no mistake.
	Declines []Decline

	game *record.Game
}

// A Mistake is a move that did much worse than the engine's choice.
type Mistake struct {
	Ply  int // counts the plies of the main line from 1
	Move xiangqi.Move
	// Before has the position in which Move was played, and the better move.
	Before Evaluation
	// Loss is how much of the mover's [Evaluation.Expectation] it gave away.
	Loss float64
	// Blunder marks a loss like that of a horse in a level game, or worse.
	Blunder bool
}

// ReviewOptions are the options of [ReviewGame]. Nil means the defaults.
type ReviewOptions struct {
	// Search limits the search of each position. Without a limit it takes [ReviewTime].
	Search *engine.SearchOptions
	// Progress, if set, is told the share of the game that is done.
	Progress func(share float64)
}

// ReviewGame searches every position of g's main line, and once more for each
// move that seems a mistake. The review keeps g, which must not be changed.
// An error is that of the engine or of ctx.
func ReviewGame(ctx context.Context, e engine.Engine, g *record.Game, opts *ReviewOptions) (*Review, error) {
	opts = cmp.Or(opts, new(ReviewOptions))
	search := *cmp.Or(opts.Search, new(engine.SearchOptions))
	if search.WithDefaults().MoveTime != search.MoveTime {
		search.MoveTime = ReviewTime
	}
	r := &reviewer{Review: Review{game: g}, engine: e, search: &search, history: xiangqi.NewGame(g.Start, nil)}
	if err := r.evaluate(ctx); err != nil {
		return nil, err
	}
	for i, ply := range g.Plies {
		if err := r.add(ctx, ply); err != nil {
			return nil, msg.Errorf("ply %d: %w", i+1, err)
		}
		if opts.Progress != nil {
			opts.Progress(float64(i+1) / float64(len(g.Plies)))
		}
	}
	slices.SortStableFunc(r.Mistakes, func(a, b Mistake) int { return cmp.Compare(b.Loss, a.Loss) })
	r.Declines = r.declines()
	return &r.Review, nil
}

type reviewer struct {
	Review
	engine  engine.Engine
	search  *engine.SearchOptions
	history *xiangqi.Game // the legal moves that lead to the position, for repetitions
	steps   []*Mistake    // each ply, however little it lost; nil if it is not judged
}

// evaluate appends the evaluation of the position that the review has reached.
func (r *reviewer) evaluate(ctx context.Context) error {
	v, err := evaluate(ctx, r.engine, r.history, r.search)
	if errors.Is(err, xiangqi.ErrUnreachable) {
		r.Evaluations = append(r.Evaluations, nil)
		return nil
	}
	r.Evaluations = append(r.Evaluations, &v)
	return err
}

func (r *reviewer) add(ctx context.Context, ply record.Ply) error {
	n := len(r.Evaluations)
	before := r.Evaluations[n-1]
	legal := before != nil && ply.Setup == nil && r.history.Play(ply.Move) == nil
	if !legal {
		r.history = xiangqi.NewGame(ply.Apply(r.history.Position()), nil)
	}
	if err := r.evaluate(ctx); err != nil {
		return err
	}
	if !legal || r.Evaluations[n] == nil {
		r.steps = append(r.steps, nil)
		return nil
	}
	loss, err := r.loss(ctx, ply.Move, before, r.Evaluations[n])
	step := Mistake{Ply: n, Move: ply.Move, Before: *before, Loss: loss, Blunder: loss >= blunderLoss}
	if r.steps = append(r.steps, &step); loss >= mistakeLoss {
		r.Mistakes = append(r.Mistakes, step)
	}
	return err
}

// loss returns what the last move of the history gave away.
func (r *reviewer) loss(ctx context.Context, m xiangqi.Move, before, after *Evaluation) (float64, error) {
	if m == before.Best.Move {
		return 0, nil
	}
	mover := before.Position.Turn()
	loss := before.Expectation(mover) - after.Expectation(mover)
	if loss < mistakeLoss {
		return loss, nil
	}

	// The second search saw a ply further than the first, and what it found may
	// hold against any move. So the engine's own move is searched as far.
	other := r.history.Clone()
	other.Undo()
	other.Force(before.Best.Move)
	better, err := evaluate(ctx, r.engine, other, r.search)
	return min(loss, better.Expectation(mover)-after.Expectation(mover)), err
}

// Annotated returns a copy of the game in which each ply has Red's score, as
// [%eval 0.35] or [%eval #-2], and each mistake has ? or ?? and the better line
// as a variation. It adds no words, and keeps all that the game held.
func (r *Review) Annotated() *record.Game {
	const mistakeMark, blunderMark = record.Mark(2), record.Mark(4)
	g := *r.game
	g.Tags, g.Plies = slices.Clone(g.Tags), slices.Clone(g.Plies)
	for i, v := range r.Evaluations[1:] {
		if ply := &g.Plies[i]; v != nil && !v.Over() && !strings.Contains(ply.Comment, "[%eval ") {
			ply.Comment = strings.TrimSpace(ply.Comment + " " + evalCommand(v))
		}
	}
	for _, m := range r.Mistakes {
		ply, mark := &g.Plies[m.Ply-1], mistakeMark
		if m.Blunder {
			mark = blunderMark
		}
		if len(ply.Marks) == 0 {
			ply.Marks = []record.Mark{mark}
		}
		known := func(l record.Line) bool { return len(l.Plies) > 0 && l.Plies[0].Move == m.Before.Best.Move }
		if slices.ContainsFunc(ply.Variations, known) {
			continue
		}
		var better record.Line
		for _, move := range m.Before.Best.Line {
			better.Plies = append(better.Plies, record.Ply{Move: move})
		}
		better.Plies[0].Comment = evalCommand(&m.Before)
		ply.Variations = append(slices.Clip(ply.Variations), better)
	}
	return &g
}

// evalCommand writes Red's score as chess programs embed it in a PGN comment.
func evalCommand(v *Evaluation) string {
	mate := v.Best.Score.Mate
	if mate == 0 {
		return fmt.Sprintf("[%%eval %.2f]", float64(v.Score(xiangqi.Red))/100)
	}
	if v.Position.Turn() == xiangqi.Black {
		mate = -mate
	}
	return fmt.Sprintf("[%%eval #%d]", mate)
}
