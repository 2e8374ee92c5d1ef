package vision_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

const (
	// facingCannons lets Red take a soldier on e6, a cannon on b7 or a horse on h9.
	facingCannons = "rnbakabnr/9/1c5c1/p1p1p1p1p/1P7/9/P3P1P1P/1C2C4/9/RNBAKABNR w"
	// exchange lets Red's soldier take on e5, and Black's take back.
	exchange = "rnbakabnr/9/1c5c1/p3p1p1p/4p4/4P4/P1P3P1P/1C5C1/9/RNBAKABNR w"
	// redInCheck has Black's cannon giving check over the soldier on e3.
	redInCheck = "rnbakabnr/9/7c1/p1p1p1p1p/4c4/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w"
)

func point(name string) xiangqi.Square {
	sq, err := xiangqi.ParseSquare(name)
	if err != nil {
		panic(err)
	}
	return sq
}

func resetAll(s *scene.Scene) {
	for i := range s.Pieces {
		s.Replace(&s.Pieces[i])
	}
}

// A pairCase is something that happens between two photos.
type pairCase struct {
	name    string
	fen     string // the start position if empty
	prepare func(*scene.Scene)
	play    string
	alter   func(*scene.Scene)
	opts    vision.ExtractOptions

	outcome vision.Outcome
	rule    xiangqi.Rule
	points  string // some of those that must be reported
}

var pairCases = []pairCase{
	{name: "long move", play: "h2e2", outcome: vision.Moved, points: "e2 h2"},
	{name: "one-point move", play: "c3c4", outcome: vision.Moved},
	{name: "nothing", outcome: vision.Unchanged},
	{name: "bumped camera", play: "b0c2", alter: func(s *scene.Scene) { s.Bump(1.3) }, outcome: vision.Moved},
	{name: "slid by exactly a cell", alter: func(s *scene.Scene) { s.Camera.Target.X++ }, outcome: vision.Unchanged},
	{name: "turned round", play: "g3g4", prepare: func(s *scene.Scene) { s.Camera.Focal *= 0.8 },
		alter: func(s *scene.Scene) { s.Camera.Roll += 0.8 * math.Pi }, outcome: vision.Moved},
	{name: "turned round in place", play: "b2e2", alter: func(s *scene.Scene) { s.Camera.Roll += math.Pi }, outcome: vision.Moved},
	{name: "another size of photo", play: "a0a1", outcome: vision.Moved,
		alter: func(s *scene.Scene) { s.Camera.Size = image.Pt(800, 540); s.Camera.Focal *= 1.1; s.Bump(0.4) }},
	{name: "other light", play: "h0g2", alter: (*scene.Scene).Relight, outcome: vision.Moved},
	{name: "shadow, glare and white balance", outcome: vision.Unchanged, alter: func(s *scene.Scene) {
		s.Light.Gain = scene.RGB{R: 0.7, G: 0.8, B: 1}
		s.Light.Patches = []scene.Patch{
			{Centre: r2.Vec{Y: 7}, Radius: 3, Edge: 0.2, Gain: scene.Grey(0.5)},
			{Centre: r2.Vec{X: 6, Y: 3}, Radius: 1.5, Edge: 1, Gain: scene.Grey(1), Glare: 0.3},
		}
	}},
	{name: "set up again", alter: resetAll, outcome: vision.Unchanged},
	{name: "capture among pieces set up again", fen: facingCannons, play: "e2e6", alter: resetAll, outcome: vision.Moved},
	{name: "like piece takes like piece in the same wood", fen: facingCannons, play: "b2b7", outcome: vision.Moved,
		prepare: func(s *scene.Scene) {
			red := s.Set.Looks[xiangqi.Red]
			red.Ink, red.RingInk = s.Set.Looks[xiangqi.Black].Ink, s.Set.Looks[xiangqi.Black].RingInk
			s.Set.Looks[xiangqi.Black] = red
		}},
	{name: "off its point", play: "e3e4", alter: func(s *scene.Scene) { s.At(point("e4")).Offset = r2.Vec{X: 0.25, Y: 0.2} }, outcome: vision.Moved},
	{name: "hand", play: "h2e2", alter: func(s *scene.Scene) { s.Reach(scene.Hand, point("e2")) }, outcome: vision.Occluded, points: "e2"},
	{name: "hand of the board's colour", outcome: vision.Occluded, points: "c4",
		alter: func(s *scene.Scene) { s.Reach(scene.Hand, point("c4")).Colour = s.Board.Surface.Colour }},
	{name: "sleeve", alter: func(s *scene.Scene) { s.Reach(scene.Sleeve, point("f7")) }, outcome: vision.Occluded, points: "f7"},
	{name: "robot", alter: func(s *scene.Scene) { s.Reach(scene.Robot, point("b7")) }, outcome: vision.Occluded, points: "b7"},
	{name: "hand beside the board", play: "b2d2", outcome: vision.Moved, alter: func(s *scene.Scene) {
		hand := s.Reach(scene.Hand, point("a4"))
		hand.Tip.X, hand.From = -1.8, math.Pi
	}},
	{name: "blocked horse", play: "b0d1", outcome: vision.Illegal, rule: xiangqi.RuleHorseLeg},
	{name: "next to a legal move", play: "h2e1", outcome: vision.Illegal, rule: xiangqi.RuleShape},
	{name: "out of turn", play: "h7e7", outcome: vision.Illegal, rule: xiangqi.RuleOutOfTurn},
	{name: "out of turn, casual", play: "h7e7", opts: vision.ExtractOptions{Casual: true}, outcome: vision.Moved, rule: xiangqi.RuleOutOfTurn},
	{name: "either side", play: "h7e7", opts: vision.ExtractOptions{EitherSide: true}, outcome: vision.Moved},
	{name: "check ignored", fen: redInCheck, play: "a0a1", outcome: vision.Illegal, rule: xiangqi.RuleIgnoresCheck},
	{name: "check ignored, casual", fen: redInCheck, play: "a0a1", opts: vision.ExtractOptions{Casual: true}, outcome: vision.Moved, rule: xiangqi.RuleIgnoresCheck},
	{name: "wrong shape, casual", play: "a3b4", opts: vision.ExtractOptions{Casual: true}, outcome: vision.Illegal, rule: xiangqi.RuleShape},
	{name: "lifted", alter: func(s *scene.Scene) { s.Take(point("h2")) }, outcome: vision.Unclear, points: "h2"},
	{name: "rearranged", alter: func(s *scene.Scene) { s.Play("h2e2", "b9c7", "h0g2") }, outcome: vision.Unclear, points: "h0 e2 g2 h2 c7 b9"},
	{name: "a move and a lifted piece", alter: func(s *scene.Scene) { s.Play("h2e2"); s.Take(point("a6")) }, outcome: vision.Unclear, points: "e2 h2 a6"},
	{name: "two pieces exchanged", alter: func(s *scene.Scene) { s.Play("a0a1", "b0a0", "a1b0") }, outcome: vision.Unclear, points: "a0 b0"},
	{name: "another piece where a move would end", alter: func(s *scene.Scene) { s.Play("b0a1", "a0b0") }, outcome: vision.Unclear, points: "a0 b0 a1"},
	{name: "two plies", play: "h2e2 h9g7", outcome: vision.Moved},
	{name: "recapture", fen: exchange, play: "e4e5 e6e5", outcome: vision.Moved},
}

func TestExtract(t *testing.T) {
	for i, c := range pairCases {
		t.Run(c.name, func(t *testing.T) {
			pos := xiangqi.Start()
			if c.fen != "" {
				if err := pos.UnmarshalText([]byte(c.fen)); err != nil {
					t.Fatal(err)
				}
			}
			s := scene.Random(uint64(i), nil)
			defer s.Release()
			s.SetUp(pos.Placement())
			if c.prepare != nil {
				c.prepare(s)
			}
			board, before := fitted(t, s)
			s.Play(strings.Fields(c.play)...)
			if c.alter != nil {
				c.alter(s)
			}
			r, err := vision.Extract(board, pos, before, s.Render(), &c.opts)
			if err != nil {
				t.Fatal(err)
			}
			c.check(t, r, pos, s)
		})
	}
}

// fitted photographs a scene and fits the board to it.
func fitted(tb testing.TB, s *scene.Scene) (vision.Board, image.Image) {
	tb.Helper()
	img, corners := s.Render(), s.Corners()
	board, err := vision.Locate(img, &vision.LocateOptions{Corners: &corners})
	if err != nil {
		tb.Fatal(err)
	}
	return board, img
}

func (c pairCase) check(t *testing.T, r vision.Result, pos xiangqi.Position, s *scene.Scene) {
	t.Helper()
	moves, placement := "[]", pos.Placement()
	if c.outcome == vision.Moved || c.outcome == vision.Illegal {
		moves, placement = "["+c.play+"]", s.Placement()
	}
	if r.Outcome != c.outcome || fmt.Sprint(r.Moves) != moves || r.Rule != c.rule || r.Position.Placement() != placement {
		t.Fatalf("got %v %v, rule %d (%s); want %v %s, rule %d", r.Outcome, r.Moves, r.Rule, r.Reason, c.outcome, moves, c.rule)
	}
	if plain := c.rule == 0 && (c.outcome == vision.Moved || c.outcome == vision.Unchanged); plain != (r.Reason == "") {
		t.Errorf("reason %q", r.Reason)
	}
	for name := range strings.FieldsSeq(c.points) {
		if !slices.Contains(r.Points, point(name)) {
			t.Errorf("points %v lack %s", r.Points, name)
		}
	}
	if r.Moves != nil && (!slices.Equal(r.Candidates[0].Moves, r.Moves) || r.Candidates[0].Confidence != r.Confidence) {
		t.Errorf("candidates %v do not start with the answer", r.Candidates)
	}
	for i, corner := range r.Board.Corners() {
		if off := r2.Norm(r2.Sub(corner, s.Corners()[i])) / r.Board.Lattice().CellSize(); off > 0.12 {
			t.Errorf("corner %d of the board is %.2f cells off", i, off)
		}
	}
}

// A soldier pushed halfway to the next point is neither a move nor no move.
func TestExtractDoubtsAHalfMove(t *testing.T) {
	s := scene.Random(2, &scene.Options{MaxTilt: -1})
	s.At(point("c3")).Offset = r2.Vec{}
	board, before := fitted(t, s)
	s.At(point("c3")).Offset = r2.Vec{Y: 0.5 * s.Board.RankPitch}
	r, err := vision.Extract(board, xiangqi.Start(), before, s.Render(), nil)
	if err != nil || r.Moves != nil {
		t.Errorf("got %v %v, %v; want no move", r.Outcome, r.Moves, err)
	}
}

func TestExtractWithoutABoard(t *testing.T) {
	s := scene.Random(1, nil)
	board, before := fitted(t, s)
	extract := func(board vision.Board, before, after image.Image) (vision.Result, error) {
		return vision.Extract(board, xiangqi.Start(), before, after, nil)
	}
	if r, err := extract(board, before, image.NewGray(before.Bounds())); err != nil || r.Outcome != vision.Unclear || r.Reason == "" {
		t.Errorf("a black photo: %+v, %v", r, err)
	}
	small := image.NewGray(image.Rect(0, 0, 60, 50))
	if _, err := extract(board, before, small); !errors.Is(err, diff.ErrSize) || !strings.Contains(err.Error(), "60×50") {
		t.Errorf("another size: %v", err)
	}
	if _, err := extract(board, small, small); !errors.Is(err, vision.ErrNoBoard) {
		t.Errorf("a board outside the picture: %v", err)
	}
	if _, err := extract(vision.Board{}, before, before); !errors.Is(err, vision.ErrNoBoard) {
		t.Errorf("the zero board: %v", err)
	}
	if _, err := extract(board, before, &image.Gray{}); err == nil {
		t.Error("an empty picture gave no error")
	}
}

// The river's characters are round and bold enough to pass for a piece, once one has left them.
func TestExtractSeesNoPieceInTheRiverText(t *testing.T) {
	for _, from := range []string{"c4", "c5", "g4", "g5"} {
		s, placement := scene.Random(27, &scene.Options{Cell: 28}), xiangqi.Start().Placement()
		placement[point(from)] = xiangqi.NewPiece(xiangqi.Red, xiangqi.Chariot)
		s.SetUp(placement)
		board, before := fitted(t, s)
		move := from + "e" + from[1:]
		s.Play(move)
		r, err := vision.Extract(board, xiangqi.NewPosition(placement, xiangqi.Red), before, s.Render(), nil)
		if err != nil || fmt.Sprint(r.Outcome, r.Moves) != "moved ["+move+"]" {
			t.Errorf("%s: got %v %v (%s), %v", move, r.Outcome, r.Moves, r.Reason, err)
		}
	}
}

// From a low camera the top of a tall piece appears nearer to the next point than to its own.
func TestExtractAllowsForParallax(t *testing.T) {
	for seed := range uint64(2) {
		s := scene.Random(seed, nil)
		s.Set.Height, s.Camera.Tilt = 0.5, 42*math.Pi/180
		s.Camera.Fit(s.Board.Box(1.2))
		board, before := fitted(t, s)
		s.Play("b2b5")
		if r, err := vision.Extract(board, xiangqi.Start(), before, s.Render(), nil); err != nil || fmt.Sprint(r.Outcome, r.Moves) != "moved [b2b5]" {
			t.Errorf("seed %d: got %v %v (%s), %v", seed, r.Outcome, r.Moves, r.Reason, err)
		}
	}
}

func TestExtractSaysWhenColourIsMissing(t *testing.T) {
	s := scene.Random(3, nil)
	s.Sensor.Saturation, s.Sensor.Noise = -1, 0
	board, before := fitted(t, s)
	s.Take(point("b2"))
	if r, err := vision.Extract(board, xiangqi.Start(), before, s.Render(), nil); err != nil || !strings.Contains(r.Reason, "no colour") {
		t.Errorf("got %v (%s), %v", r.Outcome, r.Reason, err)
	}
}
