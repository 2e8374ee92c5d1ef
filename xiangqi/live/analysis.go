package live

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/analysis"
)

// analyse runs work in its turn, for as long as the limit, the client and the server last.
func (s *Server) analyse(r *http.Request, turn slot, limit time.Duration, work func(context.Context) error) error {
	if err := turn.take(r.Context()); err != nil {
		return err
	}
	defer turn.release()
	ctx, cancel := context.WithTimeout(r.Context(), limit)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	err := work(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return refusal{http.StatusUnprocessableEntity, "too_long", msg.Errorf("the analysis took longer than the limit of %v", limit)}
	}
	return err
}

// An evaluationView is an engine's opinion of a position, from Red's side.
type evaluationView struct {
	Score       int       `json:"score"`
	Mate        int       `json:"mate,omitempty"` // in so many moves, by Black if negative
	Expectation float64   `json:"expectation"`
	Depth       int       `json:"depth"`
	Line        []plyView `json:"line"` // empty if the side to move has lost
}

func newEvaluationView(v analysis.Evaluation) evaluationView {
	mate := v.Best.Score.Mate
	if v.Position.Turn() == xiangqi.Black {
		mate = -mate
	}
	return evaluationView{v.Score(xiangqi.Red), mate, v.Expectation(xiangqi.Red), v.Best.Depth, newMovesView(v.Position, v.Best.Line, english)}
}

func (s *Server) serveAnalysis(w http.ResponseWriter, r *http.Request) error {
	request, err := decodeJSON[struct{ FEN xiangqi.Position }](w, r)
	if err != nil {
		return err
	}
	return s.analyse(r, s.analysing, maxSearchTime, func(ctx context.Context) error {
		v, err := analysis.Evaluate(ctx, s.engines.analyst(), request.FEN, s.opts.Table.Robot.Search)
		if errors.Is(err, xiangqi.ErrUnreachable) {
			return refusal{http.StatusUnprocessableEntity, "unreachable", err}
		} else if err != nil {
			return err
		}
		return sendJSON(w, http.StatusOK, newEvaluationView(v))
	})
}

// A reviewView is an engine's opinion of a game.
type reviewView struct {
	// Expectations are Red's, at the start and after each ply. Null stands for a position that cannot be judged.
	Expectations []*float64    `json:"expectations"`
	Mistakes     []mistakeView `json:"mistakes"` // the worst first
	Declines     []declineView `json:"declines"` // likewise
}

// A declineView is a stretch of play in which a side lost much, though by no one mistake.
type declineView struct {
	Side      xiangqi.Side `json:"side"`
	First     int          `json:"first"` // an index, like Last
	Last      int          `json:"last"`
	Loss      float64      `json:"loss"`
	Costliest *mistakeView `json:"costliest,omitempty"`
}

type mistakeView struct {
	Index   int            `json:"index"` // among the game's plies, from 0
	Played  plyView        `json:"played"`
	Loss    float64        `json:"loss"`
	Blunder bool           `json:"blunder"`
	Better  evaluationView `json:"better"`
}

func newMistakeView(m analysis.Mistake) mistakeView {
	return mistakeView{m.Ply - 1, newPlyView(m.Before.Position, m.Move, english), m.Loss, m.Blunder, newEvaluationView(m.Before)}
}

func newReviewView(review *analysis.Review) reviewView {
	v := reviewView{make([]*float64, len(review.Evaluations)), []mistakeView{}, []declineView{}}
	for i, e := range review.Evaluations {
		if e != nil {
			v.Expectations[i] = new(e.Expectation(xiangqi.Red))
		}
	}
	for _, m := range review.Mistakes {
		v.Mistakes = append(v.Mistakes, newMistakeView(m))
	}
	for _, d := range review.Declines {
		view := declineView{Side: d.Side, First: d.First - 1, Last: d.Last - 1, Loss: d.Loss}
		if d.Costliest != nil {
			view.Costliest = new(newMistakeView(*d.Costliest))
		}
		v.Declines = append(v.Declines, view)
	}
	return v
}

// A reviewLine is one line of the answer to a review: its progress, and in the end its result or its failure.
type reviewLine struct {
	Progress float64     `json:"progress"`
	Review   *reviewView `json:"review,omitempty"`
	*refusalJSON
}

func (s *Server) serveReview(w http.ResponseWriter, r *http.Request) error {
	_, game, err := s.gameOf(r)
	if err != nil {
		return err
	}
	if len(game.Plies) > maxReviewPlies {
		return refusal{http.StatusUnprocessableEntity, "too_long", msg.Errorf("a game of over %d plies is too long to review here", maxReviewPlies)}
	}
	begun := false
	send := func(line reviewLine) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		data, _ := json.Marshal(line)    // it holds only finite numbers and text
		_ = write(w, append(data, '\n')) // a client that has gone ends the context
		begun = true
	}
	err = s.analyse(r, s.reviewing, maxReviewTime, func(ctx context.Context) error {
		review, err := analysis.ReviewGame(ctx, s.engines.analyst(), game, &analysis.ReviewOptions{
			Search: s.opts.Table.Robot.Search, Progress: func(share float64) { send(reviewLine{Progress: share}) },
		})
		if err == nil {
			send(reviewLine{Progress: 1, Review: new(newReviewView(review))})
		}
		return err
	})
	if err != nil && begun {
		_, body := describeError(r, err)
		send(reviewLine{refusalJSON: &body})
		return nil
	}
	return err
}
