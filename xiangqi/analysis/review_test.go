package analysis_test

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/analysis"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
)

var shallow = &analysis.ReviewOptions{Search: &engine.SearchOptions{Depth: 3}}

// gameOf returns a record of the moves, legal or not.
func gameOf(t *testing.T, moves string) *record.Game {
	t.Helper()
	g := record.NewGame(xiangqi.Start())
	for text := range strings.FieldsSeq(moves) {
		m, err := xiangqi.ParseMove(text)
		if err != nil {
			t.Fatal(err)
		}
		g.Add(m, "")
	}
	return g
}

func review(t *testing.T, e engine.Engine, g *record.Game) *analysis.Review {
	t.Helper()
	r, err := analysis.ReviewGame(t.Context(), e, g, shallow)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Evaluations) != len(g.Plies)+1 {
		t.Fatalf("%d evaluations for %d plies", len(r.Evaluations), len(g.Plies))
	}
	return r
}

func TestASoundOpeningHasNoMistakes(t *testing.T) {
	if r := review(t, engine.New(nil), gameOf(t, "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5")); r.Mistakes != nil {
		t.Errorf("mistakes: %+v", r.Mistakes)
	}
}

func TestAnnotatedKeepsTheGameAndReadsBack(t *testing.T) {
	const moves = "h2e2 h9g7 h0g2 i9i8 i0h0 i8b8 b2b8"
	g, same := gameOf(t, moves), gameOf(t, moves)
	g.Plies[5].Comment, same.Plies[5].Comment = "Bold.", "Bold."
	var pgn bytes.Buffer
	if err := record.Write(&pgn, []*record.Game{review(t, engine.New(nil), g).Annotated()}, nil); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(g, same) {
		t.Error("the game was changed")
	}
	for back, err := range record.Read(&pgn, nil) {
		if err != nil {
			t.Fatal(err)
		}
		ply := back.Plies[5]
		if !strings.HasPrefix(ply.Comment, "Bold. [%eval ") || strings.Contains(ply.Comment, "-") || len(ply.Variations) != 1 || ply.Marks[0] != 4 {
			t.Errorf("the blunder reads back as %+v", ply)
		}
		if twice := review(t, engine.New(nil), back).Annotated(); !reflect.DeepEqual(twice.Plies[5], ply) {
			t.Errorf("a second review adds to the first: %+v", twice.Plies[5])
		}
	}
}

func TestCasualPlayIsNotJudged(t *testing.T) {
	// Red's second move is out of turn, and gives a cannon away.
	g := gameOf(t, "h2e2 b2b6")
	g.SetUp(xiangqi.Position{}, "")
	r := review(t, engine.New(nil), g)
	if r.Mistakes != nil || r.Evaluations[2] == nil || r.Evaluations[3] != nil {
		t.Errorf("mistakes %+v, evaluations %v", r.Mistakes, r.Evaluations)
	}
}

// lateEngine sees that Red is lost only once Red has moved.
type lateEngine struct{}

func (lateEngine) Search(_ context.Context, g *xiangqi.Game, _ *engine.SearchOptions) (engine.Result, error) {
	return engine.Result{Move: g.Position().LegalMoves()[0], Score: engine.Score{Points: 900 * g.Len()}}, nil
}

func TestALossBeyondTheHorizonIsNoMistake(t *testing.T) {
	if r := review(t, lateEngine{}, gameOf(t, "h2e2")); r.Mistakes != nil {
		t.Errorf("mistakes: %+v", r.Mistakes)
	}
}

func TestEvaluate(t *testing.T) {
	mated, _ := xiangqi.ParseFEN("4k2R1/R8/9/9/9/9/9/9/9/3K5 b")
	v, err := analysis.Evaluate(t.Context(), engine.New(nil), mated, nil)
	if err != nil || !v.Over() || v.Score(xiangqi.Red) != 30000 || v.Expectation(xiangqi.Black) > 1e-9 {
		t.Errorf("a mate: %+v, %v", v, err)
	}
	if _, err := analysis.Evaluate(t.Context(), engine.New(nil), xiangqi.Position{}, nil); !errors.Is(err, xiangqi.ErrUnreachable) {
		t.Errorf("an empty board: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := analysis.ReviewGame(ctx, engine.New(nil), gameOf(t, "h2e2"), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled review: %v", err)
	}
}
