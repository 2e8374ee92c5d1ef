package evidence_test

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

func latticeOf(t *testing.T, s *scene.Scene) grid.Lattice {
	c := s.Corners()
	l, err := grid.NewLattice(grid.Layout{Cols: 9, Rows: 10}, [4]r2.Vec{c[3], c[2], c[1], c[0]}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func square(name string) xiangqi.Square {
	sq, _ := xiangqi.ParseSquare(name) // the tests spell them rightly
	return sq
}

// A film logs a rendered board at five frames a second, and prices the log.
type film struct {
	*scene.Scene
	observer *evidence.Observer
	gallery  evidence.Gallery
	now      time.Duration
}

func newFilm(t *testing.T) *film {
	f := &film{Scene: scene.Random(1, &scene.Options{Cell: 28})}
	f.observer = evidence.NewObserver(latticeOf(t, f.Scene), func(grid.Lattice, image.Image) (named xiangqi.Placement, confidence [xiangqi.NumSquares]float64, ok bool) {
		for sq := range confidence {
			confidence[sq] = 1
		}
		return f.Placement(), confidence, true
	})
	if _, sightings := f.show(f.Render(), 1); len(sightings) != xiangqi.NumSquares {
		t.Fatalf("the first frame has %d looks", len(sightings))
	}
	f.gallery.Learn(f.Placement())
	return f
}

// show returns the last entry of so many frames, and the last sighting of each point that had one.
func (f *film) show(img image.Image, frames int) (e evidence.Entry, sightings map[xiangqi.Square]decode.Sighting) {
	sightings = make(map[xiangqi.Square]decode.Sighting)
	for range frames {
		e = f.observer.Observe(img, f.now, false, false)
		for _, s := range f.gallery.Price(&e).Sightings {
			sightings[s.Square] = s
		}
		f.now += 200 * time.Millisecond
	}
	return e, sightings
}

func likeliest(c points.Contents) xiangqi.Piece { return xiangqi.Piece(slices.Index(c[:], c.Least())) }

func TestAStillBoardAddsNothingToTheLog(t *testing.T) {
	f := newFilm(t)
	f.Light.Gain = f.Light.Gain.Scale(0.85)
	if e, sightings := f.show(f.Render(), 5); len(sightings) > 0 || e.Busy || !e.Hidden.Empty() {
		t.Errorf("looks at %v, and %+v", sightings, e)
	}
}

func TestAMoveIsLoggedBesideAHand(t *testing.T) {
	f := newFilm(t)
	f.Play("b2b9")
	f.Reach(scene.Hand, square("h3")).From = math.Pi / 2
	e, sightings := f.show(f.Render(), 2)
	if !e.Busy || !e.Covered[square("h1")] || e.Hidden[square("b9")] {
		t.Errorf("hidden %v, covered %v", e.Hidden, e.Covered)
	}
	for _, sq := range []xiangqi.Square{square("b2"), square("b9")} {
		if s, ok := sightings[sq]; !ok || likeliest(s.Costs) != f.Placement()[sq] {
			t.Errorf("%v: %+v", sq, s)
		}
	}
	f.Occluders = nil
	e, sightings = f.show(f.Render(), 2)
	for sq, s := range sightings {
		if likeliest(s.Costs) != f.Placement()[sq] {
			t.Errorf("once the hand has gone, %v: %+v", sq, s)
		}
	}
	if e.Busy || !e.Hidden.Empty() {
		t.Errorf("%v stay hidden", e.Hidden)
	}
}

func TestTheDarkIsAGap(t *testing.T) {
	f := newFilm(t)
	if e, _ := f.show(image.NewGray(f.Render().Rect), 2); !e.Lost || e.Hidden != points.Board {
		t.Errorf("in the dark: %+v", e)
	}
	if e, _ := f.show(f.Render(), 1); e.Lost || !e.Gap {
		t.Errorf("after it: lost %v, gap %v", e.Lost, e.Gap)
	}
}

func TestCompare(t *testing.T) {
	s := scene.Random(2, &scene.Options{Cell: 28})
	placement, before := s.Placement(), evidence.NewShot(latticeOf(t, s), s.Render())
	s.Play("h2h9")
	c := evidence.Compare(before, placement, before.Retake(s.Render()))
	for sq, piece := range s.Placement() {
		if likeliest(c.Costs[sq]) != piece || c.Cover[sq] <= c.Costs[sq].Least() {
			t.Errorf("%v holds %v: %v, and a cover costs %v", xiangqi.Square(sq), piece, c.Costs[sq], c.Cover[sq])
		}
	}
	if wrong := before.Contradictions(s.Placement()); wrong != points.Of(square("h2")) {
		t.Errorf("the first picture contradicts the second position at %v", wrong)
	}
}
