package vision_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An evening films players who take moves back, go over their games, tidy up and change ends.
type evening struct {
	*studio
	rng     *rand.Rand
	turned  bool               // Red sits at the far end
	history []xiangqi.Position // of the line on the board
	moves   []xiangqi.Move
}

// real returns where a square of the game lies on the scene's board.
func (e *evening) real(sq xiangqi.Square) xiangqi.Square {
	if e.turned {
		return xiangqi.NumSquares - 1 - sq
	}
	return sq
}

func (e *evening) pos() xiangqi.Position { return e.history[len(e.history)-1] }

func (e *evening) choose() xiangqi.Move {
	for {
		legal := e.pos().LegalMoves()
		// No game ends in mate, which would cut it short.
		if m := legal[e.rng.IntN(len(legal))]; len(e.pos().Force(m).LegalMoves()) > 0 {
			return m
		}
	}
}

func (e *evening) play(plies int) {
	for range plies {
		m := e.choose()
		e.carry(xiangqi.Move{From: e.real(m.From), To: e.real(m.To)}, 0)
		e.history, e.moves = append(e.history, e.pos().Force(m)), append(e.moves, m)
		e.hold(time.Second)
	}
}

func (e *evening) stepBack(plies int) {
	for range plies {
		m := e.moves[len(e.moves)-1]
		e.history, e.moves = e.history[:len(e.history)-1], e.moves[:len(e.moves)-1]
		e.carry(xiangqi.Move{From: e.real(m.To), To: e.real(m.From)}, 0)
		if captured := e.pos().At(m.To); captured != xiangqi.NoPiece {
			e.film(e.rng.IntN(3))
			e.put(e.real(m.To), captured)
		}
		e.hold(time.Second)
	}
}

// put films a piece being brought from beside the board.
func (e *evening) put(sq xiangqi.Square, piece xiangqi.Piece) {
	e.Put(image.Pt(sq.File(), xiangqi.NumRanks-1-sq.Rank()), piece)
	e.Reach(e.hand, sq)
	e.film(1)
	e.Occluders = nil
}

// tidy puts the pieces back one by one, in any order.
func (e *evening) tidy() {
	want := xiangqi.Start().Placement()
	if e.turned {
		slices.Reverse(want[:])
	}
	for now := e.Placement(); now != want; now = e.Placement() {
		to := xiangqi.Square(e.rng.IntN(xiangqi.NumSquares))
		if want[to] == xiangqi.NoPiece || now[to] == want[to] {
			continue
		}
		var strays []xiangqi.Square
		for sq, piece := range now {
			if piece == want[to] && piece != want[sq] {
				strays = append(strays, xiangqi.Square(sq))
			}
		}
		switch {
		case now[to] != xiangqi.NoPiece:
			e.Take(to)
		case strays == nil:
			e.put(to, want[to])
		default:
			e.carry(xiangqi.Move{From: strays[e.rng.IntN(len(strays))], To: to}, 0)
		}
		e.hold(time.Duration(1+e.rng.IntN(6)) * frameTime)
	}
	e.history, e.moves = []xiangqi.Position{xiangqi.Start()}, nil
	e.hold(2 * time.Second)
}

func summary(start xiangqi.Position, moves []xiangqi.Move) string {
	return fmt.Sprint(strings.Fields(start.FEN())[:2], moves)
}

func TestTrackerSeededEvenings(t *testing.T) {
	games, plies := 2, 8
	if long() {
		games, plies = 3, 24
	}
	for seed := range longRuns(1, 20) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			e := &evening{rng: rand.New(rand.NewPCG(seed, 11)), history: []xiangqi.Position{xiangqi.Start()}}
			e.studio = &studio{Scene: scene.Random(100+seed, &scene.Options{Cell: 32}), t: t, tracker: vision.NewTracker(nil)}
			if seed%2 == 1 {
				e.hand = scene.JointedHand
			}
			if seed%3 == 0 { // a game is under way
				for range 15 {
					e.history[0] = e.pos().Force(e.choose())
				}
				e.SetUp(e.pos().Placement())
			}
			e.hold(time.Second)
			var want []string
			for game := range games {
				e.play(plies / 2)
				e.stepBack(e.rng.IntN(3))
				e.play(plies / 2)
				want = append(want, summary(e.history[0], e.moves))
				e.hold(8 * time.Second)
				if e.rng.IntN(2) == 0 {
					e.stepBack(3 + e.rng.IntN(3))
					e.play(3)
				}
				if game < games-1 || e.rng.IntN(2) == 0 {
					e.turned = e.rng.IntN(2) == 0
					e.tidy()
				}
			}
			e.flush()
			var got []string
			for _, g := range e.tracker.Records() {
				if len(g.Plies) > 0 {
					got = append(got, summary(g.Start, g.Moves()))
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s\nevents: %s", strings.Join(got, "\n"), strings.Join(want, "\n"), e.transcript())
			}
		})
	}
}

func TestTrackerReadsAGameUnderWayAsItStands(t *testing.T) {
	for _, moves := range []string{"h2e2", "b0c2 h9g7 a0b0 i9h9 b2a2"} {
		s := newStudio(t, 2, vision.TrackerOptions{})
		s.Play(strings.Fields(moves)...)
		start := s.Placement()
		s.photo()
		s.photo("c6c5")
		s.expect("start c6c5? c6c5")
		if g := s.tracker.Records()[0]; g.Start != xiangqi.NewPosition(start, xiangqi.Black) {
			t.Errorf("after %s the game starts from %s", moves, g.Start.FEN())
		}
	}
}

func TestTrackerKeepsTheGameThatIsSetBack(t *testing.T) {
	const game = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 h0h4 c6c5 c3c4 c5c4"
	s := startedStudio(t, vision.TrackerOptions{})
	var earlier xiangqi.Placement
	for i, m := range strings.Fields(game) {
		if s.photo(m); i == 2 {
			earlier = s.Placement()
		}
	}
	s.SetUp(earlier) // all at once
	s.photo()
	s.photo("g6g5")
	g := s.tracker.Records()[0]
	if fmt.Sprint(g.Moves()) != "["+game+"]" || len(g.Plies[3].Variations) != 1 || s.tracker.Position().Placement() != s.Placement() {
		t.Errorf("record: %+v\nevents: %s", g.Line, s.transcript())
	}
}

func TestTrackerDropsTidyingThatTheVideoCutsShort(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	for _, m := range strings.Fields("h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 h0h4 c6c5") {
		s.photo(m)
	}
	s.hold(5 * time.Second)
	for _, m := range strings.Fields("g2h0 h4i0 h9i9 c5c6") {
		s.act(m)
	}
	s.flush()
	if g := s.tracker.Records(); len(g) != 1 || len(g[0].Plies) != 8 {
		t.Errorf("record: %+v\nevents: %s", g[0].Line, s.transcript())
	}
}

func TestTrackerInfersAStartThatItDidNotSee(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	for _, m := range strings.Fields("h2e2 h9g7 h0g2 i9h9 i0h0 b9c7") {
		s.photo(m)
	}
	turned := xiangqi.Start().Placement()
	slices.Reverse(turned[:])
	s.SetUp(turned)
	for _, m := range strings.Fields("h9g7 b2e2 g6g5") {
		s.photo(m)
	}
	if g := s.tracker.Records(); len(g) != 2 || len(g[0].Plies) != 6 || summary(g[1].Start, g[1].Moves()) != fmt.Sprint(strings.Fields(xiangqi.Start().FEN())[:2], " [b0c2 h7e7 c3c4]") {
		t.Errorf("%d games; events: %s", len(g), s.transcript())
	}
}

func TestTrackerLetsACasualGameOverlookAMate(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{Casual: true, Start: trackedPosition(t, "4k4/R8/1R7/8p/9/9/9/9/9/3K5 w")})
	s.photo("b7b9")
	s.photo("i6i5")
	if s.expectRecord("b7b9 i6i5"); s.tracker.Records()[0].Result != record.Unknown {
		t.Error("the game is still over")
	}
}
