package diff_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// A film shows a watcher a rendered board, at ten frames a second.
type film struct {
	*scene.Scene
	*diff.Watcher
	t   *testing.T
	now time.Duration
}

func newFilm(t *testing.T, seed uint64) *film {
	s := scene.Random(seed, &scene.Options{Cell: 20})
	c := s.Corners()
	l, err := grid.NewLattice(grid.Layout{Cols: 9, Rows: 10}, [4]r2.Vec{c[3], c[2], c[1], c[0]}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &film{Scene: s, Watcher: diff.NewWatcher(l), t: t}
}

func (f *film) show(img image.Image, d time.Duration) (err error) {
	for end := f.now + d; f.now < end; f.now += 100 * time.Millisecond {
		err = f.Feed(img, f.now)
	}
	return err
}

func (f *film) hold(d time.Duration) {
	f.t.Helper()
	if err := f.show(f.Render(), d); err != nil {
		f.t.Fatal(err)
	}
}

func (f *film) place(sq xiangqi.Square) diff.Place { return f.Watcher.At(sq.File(), 9-sq.Rank()) }

func (f *film) where(test func(diff.Place) bool) (found []xiangqi.Square) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if test(f.place(sq)) {
			found = append(found, sq)
		}
	}
	return found
}

func covered(p diff.Place) bool { return p.Covered }

func TestWatcherSeesAHandComeAndGo(t *testing.T) {
	from, to := xiangqi.SquareAt(7, 2), xiangqi.SquareAt(4, 2)
	for seed := range uint64(4) {
		f := newFilm(t, seed)
		f.hold(time.Second)
		f.Reach(scene.Shape(seed), xiangqi.SquareAt(4, 4)).From = math.Pi / 2
		f.hold(100 * time.Millisecond)
		if p := f.place(xiangqi.SquareAt(4, 2)); !p.Covered || !p.Moving || !p.Touched || f.place(xiangqi.SquareAt(0, 9)).Touched {
			t.Errorf("seed %d: %+v under the arm, which covers %v", seed, p, f.where(covered))
		}
		f.Move(xiangqi.Move{From: from, To: to})
		f.Occluders = nil
		f.hold(time.Second)
		if !f.place(from).Changed || !f.place(to).Changed || f.place(xiangqi.SquareAt(4, 5)).Changed || f.where(covered) != nil || f.place(to).Rest < 800*time.Millisecond {
			t.Errorf("seed %d: changed %v, covered %v", seed, f.where(func(p diff.Place) bool { return p.Changed }), f.where(covered))
		}
		if f.Mark(4, 7); f.place(to).Changed {
			t.Errorf("seed %d: a marked place is still changed", seed)
		}
	}
}

func TestWatcherForgetsWhatStaysAndKnowsWhenItLeaves(t *testing.T) {
	f := newFilm(t, 1)
	f.hold(time.Second)
	f.Reach(scene.Sleeve, xiangqi.SquareAt(4, 4))
	if f.hold(diff.Patience - time.Second); f.where(covered) == nil {
		t.Error("a resting arm covers nothing")
	}
	if f.hold(2 * time.Second); f.where(covered) != nil {
		t.Errorf("a thing that stays still covers %v", f.where(covered))
	}
	f.Occluders = nil
	if f.hold(100 * time.Millisecond); f.where(covered) != nil {
		t.Errorf("it has left, and covers %v", f.where(covered))
	}
}

func TestWatcherFollowsTheCameraThroughTheDark(t *testing.T) {
	f := newFilm(t, 2)
	black := image.NewGray(f.Render().Rect)
	for range 2 {
		if err := f.show(black, time.Second); !errors.Is(err, grid.ErrLost) {
			t.Errorf("in the dark: %v", err)
		}
		f.hold(time.Second)
	}
	f.Bump(0.6)
	f.hold(time.Second)
	if off := r2.Norm(r2.Sub(f.Lattice().Corners()[3], f.Corners()[0])); off > 2 || f.where(covered) != nil {
		t.Errorf("the board is %.1f pixels off, and %v are covered", off, f.where(covered))
	}
}

func ExampleWatcher() {
	s := scene.Random(1, &scene.Options{Cell: 20})
	c := s.Corners()
	board, _ := grid.NewLattice(grid.Layout{Cols: 9, Rows: 10}, [4]r2.Vec{c[3], c[2], c[1], c[0]}, nil)

	watcher := diff.NewWatcher(board)
	_ = watcher.Feed(s.Render(), 0)
	s.Play("h2e2")
	_ = watcher.Feed(s.Render(), time.Second)
	for _, col := range []int{1, 4, 7} {
		p := watcher.At(col, 7)
		fmt.Println(col, p.Changed, p.Covered)
	}
	// Output:
	// 1 false false
	// 4 true false
	// 7 true false
}
