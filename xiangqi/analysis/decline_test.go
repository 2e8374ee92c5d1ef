package analysis_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// A scriptedEngine gives Red's chances in percent at each ply. Its own move keeps them as they were.
type scriptedEngine []float64

func (s scriptedEngine) Search(_ context.Context, g *xiangqi.Game, o *engine.SearchOptions) (engine.Result, error) {
	best, n := g.Position().LegalMoves()[0], g.Len()
	if n > 0 && g.Moves()[n-1] == g.PositionAt(n - 1).LegalMoves()[0] {
		n--
	}
	points := int(math.Round(350 * math.Log(s[n]/(100-s[n]))))
	if g.Position().Turn() == xiangqi.Black {
		points = -points
	}
	if !o.NoBook {
		points = 0
	}
	return engine.Result{Move: best, Score: engine.Score{Points: points}}, nil
}

func TestEverySwingIsTold(t *testing.T) {
	moves := strings.Fields("h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 b0c2 c9e7")
	for want, script := range map[string]scriptedEngine{
		"":                        {50, 43, 53, 42, 53, 48},
		"red 1-9 35% most at 5; ": {50, 44, 46, 38, 38, 27, 29, 22, 22, 15, 16},
		"black 4-6 25% most at 4; red 1-3 21% most at 3; ": {50, 44, 40, 29, 40, 46, 54},
		"mistake 5; red 1-3 22% most at 1; ":               {60, 50, 45, 38, 39, 16, 16, 12},
		"red 2-2 30%; ":                                    {50, 50, 20, 20}, // seen only once Black has moved
	} {
		r, got := review(t, script, gameOf(t, strings.Join(moves[:len(script)-1], " "))), ""
		for _, m := range r.Mistakes {
			got += fmt.Sprintf("mistake %d; ", m.Ply)
		}
		for _, d := range r.Declines {
			got += fmt.Sprintf("%v %d-%d %.0f%%", d.Side, d.First, d.Last, 100*d.Loss)
			if d.Costliest != nil {
				got += fmt.Sprintf(" most at %d", d.Costliest.Ply)
			}
			got += "; "
		}
		if got != want {
			t.Errorf("%v gives %q, want %q", script, got, want)
		}
	}
}
