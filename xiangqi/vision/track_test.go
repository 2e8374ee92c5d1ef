package vision_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// startedStudio is a studio whose tracker has seen the first frame.
func startedStudio(t *testing.T, opts vision.TrackerOptions) *studio {
	s := newStudio(t, 1, opts)
	s.film(1)
	s.expect("start")
	return s
}

func trackedPosition(t *testing.T, fen string) *xiangqi.Position {
	pos, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return &pos
}

func TestTrackerRevisesAPieceSlidOn(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.carry(trackedMove(t, "h2f2"), 0)
	s.film(2)
	s.expect("h2f2?")
	s.act("f2e2")
	s.expect("h2f2- h2e2? h2e2")
	s.expectRecord("h2e2")
}

func TestTrackerWaitsOutHands(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.Reach(scene.Hand, trackedMove(t, "e3e4").From)
	s.hold(3 * time.Second)
	s.Occluders = nil
	s.film(2)
	s.expect("occluded found")

	s.carry(trackedMove(t, "h2e2"), 6, trackedMove(t, "h2h5").To)
	s.hold(time.Second)
	if transcript := s.transcript(); strings.Contains(transcript+" ", "h2h5 ") {
		t.Errorf("a piece in the hand was committed: %s", transcript)
	}
	s.Take(trackedMove(t, "b7b0").To)
	s.hold(time.Second)
	s.act("b7b0")
	s.expect("b7b0? b7b0")
	s.expectRecord("h2e2 b7b0")
}

func TestTrackerWaitsForFingersOnTheBackRank(t *testing.T) {
	for seed := uint64(1); seed <= 6; seed++ {
		s := newStudio(t, seed, vision.TrackerOptions{Start: trackedPosition(t, "4k4/9/9/9/9/9/9/4B4/4A4/3AK4 w")})
		if seed > 3 {
			s.hand = scene.JointedHand
		}
		s.film(1)
		s.carry(trackedMove(t, "e2c4"), 9, trackedMove(t, "e2g0").To)
		s.hold(time.Second)
		if transcript := s.transcript(); strings.Contains(transcript, "takeback") {
			t.Errorf("a piece in the hand was committed: %s", transcript)
		}
		s.expectRecord("e2c4")
	}
}

// With no pause between them, only frames with a hand in view show these plies, or their order.
func TestTrackerKeepsTheOrderOfQuickPlies(t *testing.T) {
	for _, plies := range []string{
		"h2h9 i9h9 b2b9 a9b9",      // two pieces are taken where they have just arrived
		"h2h6 b7b3 h6h4 b3b5",      // each moves twice
		"h2h9 b7b6 h9f9 e9f9 a3a4", // the changes join up along the edge, as an arm's do
	} {
		s := startedStudio(t, vision.TrackerOptions{})
		s.hand = scene.JointedHand
		s.act(strings.Fields(plies)...)
		s.flush()
		if transcript := s.transcript(); strings.Contains(transcript, "takeback") {
			t.Errorf("%s: %s", plies, transcript)
		}
		s.expectRecord(plies)
	}
}

func TestTrackerGoesOnAfterFingersRestedOnAPiece(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.act("h2e2")
	hand := s.Reach(scene.Hand, point("h9"))
	hand.From, hand.Tip.Y = -math.Pi/2, -0.4
	s.hold(time.Second)
	s.act("h9g7")
	s.act("h0g2")
	s.expectRecord("h2e2 h9g7 h0g2")
}

// A knock of just one cell leaves the lines where they were.
func TestTrackerFollowsAKnockedCamera(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.Camera.Target.Y++
	for _, m := range []string{"h2e2", "h9g7", "h0g2"} {
		s.act(m)
	}
	s.expectRecord("h2e2 h9g7 h0g2")
}

func TestTrackerCommitsUnderALastingShadow(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.Play("a3a4")
	s.sink = func(img *image.RGBA) {
		shade := image.Rectangle{}
		for _, m := range []string{"a2a5", "b2b5"} {
			for _, sq := range []xiangqi.Square{trackedMove(t, m).From, trackedMove(t, m).To} {
				shade = shade.Union(image.Rect(-1, -1, 1, 1).Add(image.Pt(int(s.Pixel(sq).X), int(s.Pixel(sq).Y))))
			}
		}
		draw.Draw(img, shade, image.NewUniform(color.NRGBA{A: 110}), image.Point{}, draw.Over)
		s.tracker.Feed(img, s.clock())
	}
	s.film(30)
	s.expectRecord("a3a4")
}

func TestTrackerFollowsABoardWithFaintLines(t *testing.T) {
	s := newStudio(t, 1, vision.TrackerOptions{Start: trackedPosition(t, "4k4/9/9/9/9/9/9/9/4A4/3K1R3 w")})
	s.Board.Ink = s.Board.Ink.Mix(s.Board.Surface.Colour, 0.75)
	s.photo()
	s.Camera.Target.X += 1
	s.photo("f0f5")
	s.expect("start f0f5? f0f5")
}

func TestTrackerOrdersPliesThatNoClearFrameParts(t *testing.T) {
	for _, moves := range []string{"i3i4 h9g7 a3a4", "a3a4 h9g7 i3i4", "h2f2 a6a5 f2d2"} {
		s := startedStudio(t, vision.TrackerOptions{})
		s.act(strings.Fields(moves)...)
		s.expectRecord(moves)
	}
}

func TestTrackerTakeback(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.photo("h2e2")
	s.photo("h9g7")
	s.transcript()
	s.act("g7h9")
	s.expect("takeback:h9g7")
	s.act("b9c7")
	s.expectRecord("h2e2 b9c7")
}

func TestTrackerIllegalMove(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.act("b0b1")
	s.expect("illegal:b0b1")
	s.act("b1b0")
	s.expect("takeback:b0b1")
	s.expectRecord("")

	s.photo("e3e5")
	s.photo("h9g7")
	s.expect("illegal:e3e5 h9g7? e3e5 h9g7")
	s.expectRecord("e3e5 h9g7")
	var pgn strings.Builder
	if err := record.Write(&pgn, s.tracker.Records(), nil); err != nil || !strings.Contains(pgn.String(), "[FEN ") {
		t.Errorf("no new segment: %v\n%s", err, &pgn)
	}
}

func TestTrackerInventsNoLegalHalfOfAnIllegalMove(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.carry(trackedMove(t, "a3a5"), 8, trackedMove(t, "a3a4").To)
	s.hold(time.Second)
	s.flush()
	s.expectRecord("a3a5")
}

func TestTrackerCasual(t *testing.T) {
	for casual, want := range map[bool]string{true: "h2e2? h2e2 b0c2? b0c2", false: "h2e2? h2e2 illegal:b0c2"} {
		s := startedStudio(t, vision.TrackerOptions{Casual: casual})
		s.photo("h2e2")
		s.photo("b0c2")
		s.expect(want)
	}
}

func TestTrackerFindsMissedPlies(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.photo("h2e2", "h9g7", "b0c2", "i9h9")
	s.flush()
	g := s.tracker.Records()[0]
	if len(g.Moves()) != 4 || g.Final().Placement() != s.Placement() || g.Plies[0].Doubt < 0.3 || len(g.Plies[0].Rivals) == 0 {
		t.Errorf("got %+v", g.Plies)
	}
}

func TestTrackerGoesOnFromARearrangedBoard(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.photo("h2e2")
	s.transcript()
	s.SetUp(trackedPosition(t, "2bak4/4a4/2n1b4/p3r3p/2p6/6P2/P1P1c3P/2N1C4/4A4/1RB1KAB2").Placement())
	s.photo()
	s.expect("unclear")
	s.Take(trackedMove(t, "e3a3").To) // the cannon's victim is lifted first
	s.hold(2 * time.Second)
	s.photo("e3a3")
	s.expect("setup e3a3? e3a3")
	s.expectRecord("h2e2 e3a3")
}

func TestTrackerGoesOnWithoutALostPiece(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.photo("h2e2")
	s.Take(trackedMove(t, "a6a5").From)
	for _, m := range []string{"h9g7", "h0g2", "i9h9", "i0h0", "b9c7"} {
		s.photo(m)
	}
	s.flush()
	s.expectRecord("h2e2 h9g7 h0g2 i9h9 i0h0 b9c7")
}

func TestTrackerStartsANewGame(t *testing.T) {
	turned := xiangqi.Start().Placement()
	slices.Reverse(turned[:])
	for first, placement := range map[string]xiangqi.Placement{"b2e2": xiangqi.Start().Placement(), "h7e7": turned} {
		s := startedStudio(t, vision.TrackerOptions{})
		for _, m := range []string{"h2e2", "h9g7", "h0g2", "i9h9"} {
			s.photo(m)
		}
		s.transcript()
		s.SetUp(placement)
		s.photo()
		s.photo(first)
		s.expect("start b2e2? b2e2")
		if games := s.tracker.Records(); len(games) != 2 || len(games[0].Plies) != 4 {
			t.Errorf("records: %+v", games)
		}
	}
}

func TestTrackerGameOver(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{Start: trackedPosition(t, "4k4/R8/1R7/9/9/9/9/9/9/3K5 w")})
	s.photo("b7b9")
	s.expect("b7b9? b7b9 game_over")
	s.photo("e9e5")
	s.flush()
	if g := s.tracker.Records(); len(g) != 1 || g[0].Result != record.RedWins || len(g[0].Plies) != 1 {
		t.Errorf("records: %+v", g[0])
	}
}

func TestTrackerRepetitionIsAdvice(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	moves := strings.Repeat("h0g2 h9g7 g2h0 g7h9 ", 2) + "e3e4"
	for _, m := range strings.Fields(moves) {
		s.photo(m)
	}
	if transcript := s.transcript(); !strings.HasSuffix(transcript, "g7h9 advice e3e4? e3e4") {
		t.Error(transcript)
	}
	s.expectRecord(moves)
}

func TestTrackerLosesAndFindsTheBoard(t *testing.T) {
	s := &studio{Scene: scene.Random(1, &scene.Options{Cell: 28}), t: t, tracker: vision.NewTracker(&vision.TrackerOptions{ReadStart: true})}
	s.Play("h2e2")
	dark := func() {
		s.events = append(s.events, s.tracker.FeedPhoto(image.NewGray(s.Render().Rect), s.clock())...)
	}
	dark()
	s.photo()
	dark()
	s.Bump(0.7)
	s.photo("h9g7")
	s.expect("lost start found lost found h9g7? h9g7")
	if g := s.tracker.Records()[0]; g.Start.Turn() != xiangqi.Black {
		t.Errorf("the game starts from %s", g.Start.FEN())
	}
	s.expectRecord("h9g7")
}

func TestTrackerReadsAStartThatAHandCovered(t *testing.T) {
	s := newStudio(t, 1, vision.TrackerOptions{})
	start := trackedPosition(t, middleGame)
	s.SetUp(start.Placement())
	s.Reach(scene.Hand, point("c3"))
	s.film(2)
	s.Occluders = nil
	s.hold(1500 * time.Millisecond)
	s.act("c3c4")
	if s.expectRecord("c3c4"); s.tracker.Records()[0].Start != *start {
		t.Errorf("the game starts from %s; events: %s", s.tracker.Records()[0].Start.FEN(), s.transcript())
	}
}

func TestTrackerStaysWithTheGameThroughAGapInTheVideo(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.film(3)
	s.frames += 10
	s.carry(trackedMove(t, "h2e2"), 1, point("h5"))
	s.hold(time.Second)
	s.expect("h2e2? h2e2")
}

func TestTrackerWaitsForTheExpectedPosition(t *testing.T) {
	s := newStudio(t, 1, vision.TrackerOptions{})
	s.SetUp(xiangqi.Placement{})
	s.photo()
	s.SetUp(xiangqi.Start().Placement())
	s.photo()
	s.photo("h2e2")
	s.expect("unclear start h2e2? h2e2")
}

func TestTrackerResumes(t *testing.T) {
	earlier := record.NewGame(xiangqi.Start())
	earlier.Tags.Set("Red", "Lin")
	earlier.Add(trackedMove(t, "h2e2"), "central cannon")
	s := newStudio(t, 1, vision.TrackerOptions{Resume: earlier})
	s.photo("h2e2", "h9g7") // the reply came while nobody was looking
	s.photo("h0g2")
	s.expectRecord("h2e2 h9g7 h0g2")
	if g := s.tracker.Records()[0]; g.Tags.Get("Red") != "Lin" || g.Plies[0].Comment != "central cannon" || len(earlier.Plies) != 1 {
		t.Errorf("record: %+v", g)
	}
}

func TestTrackerObeysItsCaller(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	do := func(events []vision.Event, err error) {
		if s.events = append(s.events, events...); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := s.tracker.Undo(); !errors.Is(err, vision.ErrNoMoves) {
		t.Errorf("undo at the start: %v", err)
	}
	s.Play("h2e2")
	s.film(2)
	do(s.tracker.Confirm(), nil)
	s.expect("h2e2? h2e2")

	if _, err := s.tracker.Correct(trackedMove(t, "e5e6")); !errors.As(err, new(*xiangqi.IllegalMoveError)) {
		t.Errorf("correction without a piece: %v", err)
	}
	do(s.tracker.Correct(trackedMove(t, "h2d2")))
	s.expect("takeback:h2e2 h2d2? h2d2")
	do(s.tracker.Undo())
	s.expect("takeback:h2d2")

	do(s.tracker.SetPosition(xiangqi.NewPosition(s.Placement(), xiangqi.Red)), nil)
	s.photo("h0g2")
	s.expect("start h0g2? h0g2")
	s.Take(trackedMove(t, "a6a5").From)
	s.photo()
	do(s.tracker.SetPosition(xiangqi.NewPosition(s.Placement(), xiangqi.Black)), nil)
	s.photo("h9g7")
	s.expect("unclear setup h9g7? h9g7")
	s.expectRecord("h0g2 h9g7")
}

func TestTrackerCopiesWhatItKeeps(t *testing.T) {
	s := newStudio(t, 1, vision.TrackerOptions{})
	s.sink = func(img *image.RGBA) {
		s.tracker.Feed(img, s.clock())
		clear(img.Pix)
	}
	s.film(2)
	s.Play("h2e2")
	s.film(1)
	s.flush()
	s.expectRecord("h2e2")
}

func TestTrackerInfersMovesBeyondThePicturesEdge(t *testing.T) {
	s := &studio{Scene: scene.Random(1, &scene.Options{Cell: 28, Upright: true, MaxTilt: -1}), t: t}
	board, err := vision.NewBoard(s.Corners())
	if err != nil {
		t.Fatal(err)
	}
	s.tracker = vision.NewTracker(&vision.TrackerOptions{Board: board})
	edge := int(s.Pixel(xiangqi.SquareAt(0, 2)).X) + 12
	for _, m := range []string{"e3e4", "h9g7", "b0a2", "b9c7", "a2b0"} {
		s.tracker.FeedPhoto(s.Render().SubImage(image.Rect(edge, 0, 999, 999)), s.clock())
		s.Play(m)
	}
	s.tracker.FeedPhoto(s.Render().SubImage(image.Rect(edge, 0, 999, 999)), s.clock())
	s.flush()
	s.expectRecord("e3e4 h9g7 b0a2 b9c7 a2b0")
}

func TestTrackerMemoryIsFlat(t *testing.T) {
	if !long() {
		t.Skip("set CRESCENT_LONG=1 to feed 100,000 frames")
	}
	s := newStudio(t, 1, vision.TrackerOptions{})
	var loop []*image.RGBA
	s.sink = func(img *image.RGBA) { loop = append(loop, img) }
	for _, m := range []string{"h0g2", "h9g7", "g2h0", "g7h9"} {
		s.film(20)
		s.carry(trackedMove(t, m), 0)
	}
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // pools empty in two steps
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	var early int64
	for i := range 100_000 {
		if s.tracker.Feed(loop[i%len(loop)], time.Duration(i)*frameTime); i == 1000 {
			early = heap()
		}
	}
	grown, moves := heap()-early, int64(s.tracker.Game().Len())
	t.Logf("the heap grew by %d bytes over %d moves", grown, moves)
	if runtime.KeepAlive(loop); moves < 4000 || grown > 600*moves {
		t.Error("that is more than the record needs")
	}
}
