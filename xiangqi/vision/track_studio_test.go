package vision_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A studio films a rendered board for a tracker, at five frames a second.
type studio struct {
	*scene.Scene
	t       testing.TB
	tracker *vision.Tracker
	events  []vision.Event
	frames  int
	hand    scene.Shape           // that moves the pieces
	cloud   bool                  // the daylight keeps changing
	sink    func(img *image.RGBA) // takes the frames in place of the tracker
}

const frameTime = 200 * time.Millisecond

// newStudio sets up the position in opts, and hands the tracker the true board.
func newStudio(t testing.TB, seed uint64, opts vision.TrackerOptions) *studio {
	s := &studio{Scene: scene.Random(seed, &scene.Options{Cell: 28}), t: t}
	if opts.Start != nil {
		s.SetUp(opts.Start.Placement())
	}
	var err error
	if opts.Board, err = vision.NewBoard(s.Corners()); err != nil {
		t.Fatal(err)
	}
	s.tracker = vision.NewTracker(&opts)
	return s
}

func (s *studio) clock() time.Duration { return time.Duration(s.frames) * frameTime }

// film shows the tracker so many frames of the scene as it is.
func (s *studio) film(frames int) {
	for range frames {
		if s.cloud && s.frames%10 == 0 {
			dimming := 0.025 * float32(math.Sin(float64(s.frames)/70))
			s.Light.Gain = s.Light.Gain.Scale(1 - dimming)
			s.Light.Gain.B *= 1 - dimming/3
		}
		if img := s.Render(); s.sink != nil {
			s.sink(img)
		} else {
			s.events = append(s.events, s.tracker.Feed(img, s.clock())...)
		}
		s.frames++
	}
}

// hold is like film for a long time, without the cost of fresh noise.
func (s *studio) hold(d time.Duration) {
	for img := s.Render(); d > 0; d -= frameTime {
		s.events = append(s.events, s.tracker.Feed(img, s.clock())...)
		s.frames++
	}
}

// photo makes moves and then takes one photo.
func (s *studio) photo(moves ...string) {
	s.Play(moves...)
	s.events = append(s.events, s.tracker.FeedPhoto(s.Render(), s.clock())...)
	s.frames++
}

func (s *studio) flush() { s.events = append(s.events, s.tracker.Flush()...) }

// carry films a hand that takes a piece by way of the given points, where it
// hovers for so many frames, and then leaves at once.
func (s *studio) carry(m xiangqi.Move, hover int, via ...xiangqi.Square) {
	plane := func(sq xiangqi.Square) r2.Vec { return s.Board.At(image.Pt(sq.File(), 9-sq.Rank())) }
	hand := s.Reach(s.hand, m.From)
	hand.From = math.Pi / 2 * (1 - 2*float64(s.At(m.From).Piece.Side()))
	holdAt := func(p r2.Vec, frames int) { // by its rim, so that the piece shows
		hand.Tip = r2.Add(p, r2.Vec{Y: 0.6 * math.Sin(hand.From)})
		s.film(frames)
	}
	s.film(1)
	piece := s.At(m.From)
	piece.Lift, piece.Offset = 0.3, r2.Scale(0.5, r2.Sub(plane(m.To), plane(m.From)))
	holdAt(r2.Add(plane(m.From), piece.Offset), 1)
	for _, sq := range via {
		piece.Offset = r2.Sub(plane(sq), plane(m.From))
		holdAt(plane(sq), hover)
	}
	piece.Lift = 0
	s.Move(m)
	holdAt(plane(m.To), 1)
	s.Occluders = nil
}

// act films moves with no pause between them, and then a second of the clear board.
func (s *studio) act(moves ...string) {
	for _, text := range moves {
		s.carry(trackedMove(s.t, text), 0)
	}
	s.hold(time.Second)
}

// long reports whether the slow tests were asked for.
func long() bool { return os.Getenv("CRESCENT_LONG") != "" }

// longRuns returns how many seeds a test is to try.
func longRuns(quick, thorough uint64) uint64 {
	if long() {
		return thorough
	}
	return quick
}

func trackedMove(t testing.TB, text string) xiangqi.Move {
	m, err := xiangqi.ParseMove(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// transcript returns the events since it was last called, in short: a provisional move
// as "h2e2?", a committed one as "h2e2", a revised one as "h2e2-", and others by kind.
func (s *studio) transcript() string {
	var words []string
	for _, e := range s.events {
		switch {
		case e.Kind == vision.EventMove:
			words = append(words, e.Move.String()+[...]string{vision.Provisional: "?", vision.Revised: "-"}[e.Status])
		case e.Move != xiangqi.Move{}:
			words = append(words, fmt.Sprintf("%v:%v", e.Kind, e.Move))
		default:
			words = append(words, e.Kind.String())
		}
	}
	s.events = nil
	return strings.Join(words, " ")
}

func (s *studio) expect(transcript string) {
	s.t.Helper()
	if got := s.transcript(); got != transcript {
		s.t.Errorf("events: %s\n  want: %s", got, transcript)
	}
}

// expectRecord checks the moves of the current game, and that it ends as the board stands.
func (s *studio) expectRecord(moves string) {
	s.t.Helper()
	games := s.tracker.Records()
	g := games[len(games)-1]
	if got := strings.Trim(fmt.Sprint(g.Moves()), "[]"); got != moves {
		s.t.Errorf("record: %s\n  want: %s", got, moves)
	}
	if g.Final().Placement() != s.Placement() || s.tracker.Position().Placement() != s.Placement() {
		s.t.Errorf("the record ends in\n%v", g.Final())
	}
}

// playGame films a random game with every habit that players and rooms have, and returns its moves.
func (s *studio) playGame(seed uint64, plies int) (moves []xiangqi.Move) {
	rng := rand.New(rand.NewPCG(seed, 7))
	chance := func(p float64) bool { return rng.Float64() < p }
	pick := func(moves []xiangqi.Move) xiangqi.Move { return moves[rng.IntN(len(moves))] }
	anywhere := func() xiangqi.Square { return xiangqi.Square(rng.IntN(xiangqi.NumSquares)) }

	mounted := s.Camera
	s.cloud = true
	s.film(3)
	for pos := xiangqi.Start(); len(moves) < plies && len(pos.LegalMoves()) > 0; {
		legal := pos.LegalMoves()
		m := pick(legal)
		if captures := pos.AppendCaptures(nil); len(captures) > 0 && chance(0.3) {
			m = pick(captures)
		}
		elsewhere := pick(slices.DeleteFunc(legal, func(o xiangqi.Move) bool { return o.From != m.From })).To

		if pos.At(m.To) != xiangqi.NoPiece && chance(0.5) { // the captured piece goes first
			s.Reach(s.hand, m.To)
			s.film(1)
			s.Occluders = nil
			s.Take(m.To)
			s.film(1 + rng.IntN(5))
		}
		switch {
		case chance(0.12):
			s.carry(m, 2+rng.IntN(8), elsewhere)
		case chance(0.06) && elsewhere != m.To && pos.At(elsewhere) == xiangqi.NoPiece: // let go of, and slid on
			s.carry(xiangqi.Move{From: m.From, To: elsewhere}, 0)
			s.film(2)
			s.carry(xiangqi.Move{From: elsewhere, To: m.To}, 0)
		default:
			s.carry(m, 0)
		}
		pos, moves = pos.Force(m), append(moves, m)
		if chance(0.15) {
			continue // the reply comes before the board is clear
		}

		switch {
		case chance(0.03):
			s.Camera = mounted // so that bumps do not add up and push the board out of the picture
			s.Bump(0.1 + 0.5*rng.Float64())
		case chance(0.02):
			s.Relight()
		case chance(0.05):
			if piece := s.At(anywhere()); piece != nil {
				s.Replace(piece)
			}
		}
		s.film(3 + rng.IntN(5))
		if chance(0.1) {
			s.Reach([]scene.Shape{s.hand, scene.Sleeve}[rng.IntN(2)], anywhere())
			s.film(3 + rng.IntN(10))
			s.Occluders = nil
			s.film(rng.IntN(3))
		}
	}
	s.film(1)
	return moves
}
