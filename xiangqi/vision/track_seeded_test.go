package vision_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of TestTrackerSeededGames")
	seedCount = flag.Uint64("seeds", 0, "how many seeds it tries, of which the odd ones are brisk")
)

// playBriskly films a random game in continuous time, at ten frames a second, and returns its moves.
func (s *studio) playBriskly(seed uint64, plies int) (moves []xiangqi.Move) {
	rng := rand.New(rand.NewPCG(seed, 8))
	for pos := xiangqi.Start(); len(moves) < plies && len(pos.LegalMoves()) > 0; {
		choices := pos.LegalMoves()
		if captures := pos.AppendCaptures(nil); len(captures) > 0 && rng.Float64() < 0.35 {
			choices = captures
		}
		m := choices[rng.IntN(len(choices))]
		pos, moves = pos.Force(m), append(moves, m)
	}
	video := s.Film(moves)
	img, calm := s.Render(), 0
	for at := time.Duration(0); at < video.Length; at += frameTime / 2 {
		before := slices.Clone(s.Occluders)
		if video.Show(at); !slices.Equal(before, s.Occluders) {
			calm = 0
		}
		if calm++; calm <= 3 { // fresh noise costs too much for every frame
			img = s.Render()
		}
		s.events = append(s.events, s.tracker.Feed(img, at)...)
	}
	return moves
}

// heard returns the moves that a listener who follows the events ends with, and how many it had to withdraw.
func heard(t *testing.T, events []vision.Event) (moves []xiangqi.Move, withdrawn int) {
	for _, e := range events {
		if e.Status == vision.Committed {
			if moves = append(moves, e.Move); e.Ply != len(moves) {
				t.Errorf("move %d came as ply %d", len(moves), e.Ply)
			}
		} else if e.Kind == vision.EventTakeback && e.Move != (xiangqi.Move{}) && e.Ply == len(moves) {
			moves, withdrawn = moves[:len(moves)-1], withdrawn+1
		}
	}
	return moves, withdrawn
}

// firstError returns the first ply, from 1, at which a record differs from the truth, or 0, and whether a mark lies within a ply of it.
func firstError(g *record.Game, want []xiangqi.Move) (ply int, marked bool) {
	got := g.Moves()
	if slices.Equal(got, want) {
		return 0, false
	}
	for ply = 1; ply <= min(len(got), len(want)) && got[ply-1] == want[ply-1]; {
		ply++
	}
	near := g.Plies[min(max(ply-2, 0), len(g.Plies)):min(ply+1, len(g.Plies))]
	return ply, slices.ContainsFunc(near, func(p record.Ply) bool { return p.Doubt > 0 || p.Setup != nil })
}

func TestTrackerSeededGames(t *testing.T) {
	plies, seeds := 8, uint64(2)
	if long() || *seedCount > 0 {
		plies, seeds = 30, 50
	}
	if *seedCount > 0 {
		seeds = *seedCount
	}
	var wrong, withdrawn, sure, sureWrong, all int
	for seed := *firstSeed; seed < *firstSeed+seeds; seed++ {
		s := newStudio(t, seed, vision.TrackerOptions{})
		play := s.playBriskly
		if seed%2 == 0 {
			play = s.playGame
		}
		if seed%4 >= 2 {
			s.hand, s.Sensor.Metering = scene.JointedHand, 0.5
		}
		want := play(seed, plies)
		s.flush()
		s.Release()
		g := s.tracker.Records()[0]
		told, n := heard(t, s.events)
		if withdrawn += n; !slices.Equal(told, g.Moves()) {
			t.Errorf("seed %d: the events tell of %v, and the record has %v", seed, told, g.Moves())
		}
		for i, p := range g.Plies {
			if all++; p.Doubt == 0 && p.Setup == nil {
				if sure++; !slices.Contains(want[min(max(i-2, 0), len(want)):], p.Move) {
					sureWrong++
				}
			}
		}
		switch ply, marked := firstError(g, want); {
		case ply > 0 && !marked:
			t.Errorf("seed %d is wrong without a mark at ply %d:\ngot  %v\nwant %v\nevents: %s", seed, ply, g.Moves(), want, s.transcript())
			fallthrough
		case ply > 0:
			wrong++
			t.Logf("seed %d is wrong at ply %d:\ngot  %v\nwant %v", seed, ply, g.Moves(), want)
		case n > 0:
			t.Logf("seed %d: %d committed moves were withdrawn", seed, n)
		}
	}
	t.Logf("%d of %d games are wrong; %d of %d plies bear no mark, and %d of those are wrong; %d were withdrawn", wrong, seeds, sure, all, sureWrong, withdrawn)
	if 200*wrong > 3*int(seeds)+100 {
		t.Error("that is more than 3 games in 200")
	}
}
