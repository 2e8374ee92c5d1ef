package robot

import (
	"image"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A shift is an arm that makes one move in a rendered scene, under a guard.
type shift struct {
	*scene.Scene
	guard *guard
	rng   *rand.Rand
	move  xiangqi.Move
	path  []r2.Vec // of the gripper, frame by frame
	arm   func(tip r2.Vec) []scene.Occluder
}

// newShift has by turns a jointed arm behind the board, one at its side, and a gantry. The person plays Red.
func newShift(t *testing.T, seed uint64) *shift {
	t.Helper()
	s := &shift{Scene: scene.Random(seed, &scene.Options{Size: image.Pt(400, 360)}), rng: rand.New(rand.NewPCG(seed, 1))}
	s.Camera.Fit(s.Board.Box(0.8 + 2*s.rng.Float64()))
	moves := xiangqi.Start().WithTurn(xiangqi.Black).LegalMoves()
	if s.move = moves[s.rng.IntN(len(moves))]; seed%4 == 0 {
		s.move, _ = xiangqi.ParseMove("b7b0")
	}
	corners := s.Corners()
	board, err := vision.Locate(s.Render(), &vision.LocateOptions{Corners: &corners})
	rig := &vision.Rig{Size: vision.Size{File: 40}.Complete(board)}
	v, err2 := look(rig, board, s.Render())
	if err != nil || err2 != nil {
		t.Fatal(err, err2)
	}
	s.guard = newGuard(rig, xiangqi.Red, v, v.steps(xiangqi.Start(), s.move), newHabits())

	looks := *s.Reach(scene.Robot, s.move.From)
	base := []r2.Vec{{X: 4, Y: -9}, {X: -9, Y: 3}, {X: 4, Y: -7}}[seed%3]
	s.arm = func(tip r2.Vec) []scene.Occluder {
		o := looks
		if o.Tip, o.From = tip, math.Atan2(base.Y-tip.Y, base.X-tip.X); seed%3 < 2 {
			return []scene.Occluder{o}
		}
		beam := scene.Occluder{Shape: scene.Sleeve, Tip: r2.Vec{X: -6, Y: tip.Y - 0.6}, Size: 0.5, Height: o.Height, Colour: o.Cloth, Cloth: o.Cloth}
		rest := beam
		rest.Tip.X = 3
		return []scene.Occluder{beam, rest, {Shape: scene.Thing, Tip: tip, Size: 0.4, Height: o.Height, Colour: o.Colour, Cloth: o.Colour}}
	}
	at := r2.Add(base, r2.Scale(0.2, r2.Sub(s.Board.Middle(), base)))
	for _, to := range []r2.Vec{s.Board.At(scene.Point(s.move.From)), s.Board.At(scene.Point(s.move.To)), at} {
		for steps := math.Ceil(r2.Norm(r2.Sub(to, at))); steps > 0; steps-- {
			at = r2.Add(at, r2.Scale(1/steps, r2.Sub(to, at)))
			s.path = append(s.path, at)
		}
		s.path = append(s.path, at)
	}
	return s
}

// show gives the guard a frame with the arm at a point of its path, and reports whether it would halt.
func (s *shift) show(i int, others ...scene.Occluder) bool {
	if s.path[i] == s.Board.At(scene.Point(s.move.To)) && s.At(s.move.From) != nil {
		s.Move(s.move)
	}
	s.Occluders = append(s.arm(s.path[i]), others...)
	s.guard.watch(s.Render())
	return s.guard.swamped || s.guard.intruders.Count() > 0
}

func guardSeeds() uint64 {
	if os.Getenv("CRESCENT_LONG") != "" {
		return 240
	}
	return 3
}

func TestGuardLetsTheArmWork(t *testing.T) {
	var halted []uint64
	for seed := range guardSeeds() {
		s := newShift(t, seed)
		for i := range s.path {
			if s.show(i) {
				halted = append(halted, seed)
				break
			}
		}
	}
	if t.Logf("halted for nothing: seeds %v of %d", halted, guardSeeds()); uint64(50*len(halted)) > guardSeeds() {
		t.Fail()
	}
}

// A hand comes in at a cell a frame, rests, and leaves. At 5 frames a second, the second frame after it is over the board is in time.
func TestGuardHaltsForAHand(t *testing.T) {
	var late, lapsed, stuck []uint64
	for seed := range guardSeeds() {
		s := newShift(t, seed)
		hand := *s.Reach(scene.JointedHand, xiangqi.SquareAt(1+s.rng.IntN(7), 2+s.rng.IntN(2)))
		target, i, over, halted := hand.Tip, 0, 0, false
		for start := s.rng.IntN(len(s.path) / 2); i < start; i++ {
			s.show(i)
		}
		for away := 7.0; away >= 0; away-- {
			hand.Tip = r2.Add(target, r2.Rotate(r2.Vec{X: away}, hand.From, r2.Vec{}))
			if halted = s.show(i, hand); !halted {
				i = min(i+1, len(s.path)-1)
			}
			if hand.Tip.Y < s.Board.At(image.Pt(0, 9)).Y && hand.Tip.X > 0 && hand.Tip.X < 8 {
				if over++; over == 3 && !halted {
					late = append(late, seed)
				}
			}
		}
		if s.show(i, hand); !s.show(i, hand) {
			lapsed = append(lapsed, seed)
		}
		if s.show(i); s.show(i) {
			stuck = append(stuck, seed)
		}
	}
	t.Logf("of %d hands, these were seen late: %v; not at rest: %v; after they had left: %v", guardSeeds(), late, lapsed, stuck)
	if uint64(50*max(len(late), len(lapsed), len(stuck))) > guardSeeds() {
		t.Fail()
	}
}

func TestGuardKnowsFromWhereTheArmComes(t *testing.T) {
	for name, seen := range map[string]bool{"an arm behind the board": true, "a magnet under it": false} {
		s := newShift(t, 3)
		for i := 0; seen && i < len(s.path); i++ {
			s.show(i)
		}
		s.guard.learn()
		s.arm = func(r2.Vec) []scene.Occluder { return nil }
		s.show(0)
		onlooker := *s.Reach(scene.JointedHand, xiangqi.SquareAt(6, 5))
		if onlooker.From = 0; !s.show(0, onlooker) {
			t.Errorf("with %s, a hand from the side passes", name)
		}
	}
}
