package vision_test

import (
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

const middleGame = "2bakabr1/r8/1cn1c1n2/p3p1p1p/2p6/9/P1P1P1P1P/2N1CCN2/3R5/1RBAKAB2 w"

func TestTrackerInventsNothingUnderHandsAndDialogs(t *testing.T) {
	for seed := range longRuns(2, 40) {
		s := newStudio(t, seed, vision.TrackerOptions{Start: trackedPosition(t, middleGame), Casual: seed%2 == 0})
		rng := rand.New(rand.NewPCG(seed, 1))
		s.Sensor.Metering = 0.5
		s.film(1)
		for i := range 6 {
			if i%3 == 2 {
				s.Superimpose(scene.OverlayKind(rng.IntN(int(scene.PlayButton)+1)), r2.Vec{X: 8 * rng.Float64(), Y: 9 * rng.Float64()})
			} else {
				s.Reach(scene.JointedHand, xiangqi.Square(rng.IntN(xiangqi.NumSquares)))
			}
			s.hold(time.Duration(1+rng.IntN(12)) * time.Second)
			s.Occluders, s.Overlays = nil, nil
			s.film(rng.IntN(2))
		}
		s.hold(time.Second)
		s.flush()
		if slices.ContainsFunc(s.events, func(e vision.Event) bool { return e.Status == vision.Committed }) {
			t.Errorf("seed %d: %s", seed, s.transcript())
		}
		s.expectRecord("")
	}
}

func TestTrackerPlaysOnBesideAThingThatStays(t *testing.T) {
	s := startedStudio(t, vision.TrackerOptions{})
	s.Reach(scene.Thing, point("a5")).Size = 0.5
	s.hold(5 * time.Second)
	for _, m := range strings.Fields("h2e2 h9g7 h0g2 i9h9") {
		s.Play(m)
		s.hold(5 * time.Second)
	}
	s.expectRecord("h2e2 h9g7 h0g2 i9h9")
	s.Occluders = nil
	s.act("a3a4")
	s.hold(time.Second)
	s.expectRecord("h2e2 h9g7 h0g2 i9h9 a3a4")
}

func TestTrackerSearchesSeldomAndSaysSo(t *testing.T) {
	s := &studio{Scene: scene.Random(1, &scene.Options{Cell: 28}), t: t, tracker: vision.NewTracker(nil)}
	noise, rng := image.NewGray(s.Render().Rect), rand.NewChaCha8([32]byte{})
	for ; s.frames < 50; s.frames++ {
		_, _ = rng.Read(noise.Pix) // it never fails
		s.events = append(s.events, s.tracker.Feed(noise, s.clock())...)
	}
	if len(s.events) != 1 || s.events[0].Code != vision.CodeSearching {
		t.Fatalf("events: %+v", s.events)
	}
	s.hold(5 * time.Second) // a search that was put off is made up for, although nothing moves any more
	s.expect("lost start found")
}

func TestTrackerFindsTheBoardNearStaleCorners(t *testing.T) {
	s := &studio{Scene: scene.Random(4, &scene.Options{Cell: 28}), t: t}
	s.tracker = vision.NewTracker(&vision.TrackerOptions{Board: shifted(t, s.Corners(), r2.Sub(s.Pixel(point("e2")), s.Pixel(point("d2"))))})
	s.photo()
	s.photo("h2e2")
	s.expect("start h2e2? h2e2")
}

func TestZeroTracker(t *testing.T) {
	s := &studio{Scene: scene.Random(1, &scene.Options{Cell: 28}), t: t, tracker: new(vision.Tracker)}
	if new(vision.Tracker).Position() != xiangqi.Start() || len(new(vision.Tracker).Records()) != 1 || new(vision.Tracker).Flush() != nil {
		t.Error("the zero Tracker is not at the start")
	}
	s.photo()
	s.photo("h2e2")
	s.expectRecord("h2e2")
}
