package vision

import (
	"image"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// observe returns the log's entry for a frame. It searches for the board if the frame does not show it where it was.
func (t *Tracker) observe(img image.Image, photo bool) evidence.Entry {
	e := evidence.Entry{Time: t.now, Photo: photo, Lost: true, Hidden: points.Board}
	if t.observer != nil {
		if e = t.observer.Observe(img, t.now, photo, false); !e.Lost {
			t.finder.wait, t.finder.next, t.finder.searched = 0, 0, nil
			return e
		}
	}
	if !t.finder.due(img, t.now, photo) {
		return e
	}
	var pos *xiangqi.Position
	if t.decoder.Begun() {
		t.finder.given = Board{}
	}
	if t.decoder.Begun() || t.decoder.Opening().Given {
		pos = &t.told.Step.After
	}
	board := t.finder.find(img, pos)
	if board.IsZero() {
		return e
	}
	moved := t.observer != nil && !coincide(board, Board{t.observer.Lattice()})
	t.observer = evidence.NewObserver(board.lattice, t.read)
	e = t.observer.Observe(img, t.now, photo, false)
	e.Cut, e.Gap = moved && t.decoder.Begun(), t.decoder.Begun()
	return e
}

func (t *Tracker) read(l grid.Lattice, img image.Image) (xiangqi.Placement, [xiangqi.NumSquares]float64, bool) {
	reading, err := Read(Board{l}, img, &ReadOptions{Set: t.opts.Set})
	return reading.Position.Placement(), reading.Confidence, err == nil
}

// A finder searches frames for one board, and stays with it: it does not change to another while that one is away.
type finder struct {
	given  Board // where it lies at first, if that is known
	near   *r2.Vec
	ours   Board   // as it was last found
	others []Board // that have been in view beside it

	wait, next time.Duration // the searches are spaced by exponential back-off
	searched   *image.Gray   // a thumbnail of the frame that was searched last
}

// due reports whether a frame is to be searched: it is time, and the picture has changed.
func (f *finder) due(img image.Image, now time.Duration, photo bool) bool {
	// A search costs as much as a second of following a board, and a move takes a few.
	const shortest, longest = 500 * time.Millisecond, 4 * time.Second
	const side, noise = 32, 6 // of the thumbnail, and in its grey levels
	if !photo && now < f.next {
		return false
	}
	b := img.Bounds()
	small := grid.NewMap(image.Pt(side, side), func(p r2.Vec) r2.Vec {
		return r2.Vec{X: float64(b.Min.X) + (p.X+0.5)*float64(b.Dx())/side - 0.5, Y: float64(b.Min.Y) + (p.Y+0.5)*float64(b.Dy())/side - 0.5}
	}, nil).Gray(nil, img)
	if f.searched != nil && !photo && slices.EqualFunc(small.Pix, f.searched.Pix, func(a, b uint8) bool { return max(a, b)-min(a, b) <= noise }) {
		f.next = now + shortest
		return false
	}
	f.wait = min(max(2*f.wait, shortest), longest)
	f.next, f.searched = now+f.wait, small
	return true
}

// find returns the board in img, or the zero Board. pos is what may stand on it, if that is known.
func (f *finder) find(img image.Image, pos *xiangqi.Position) Board {
	search := func(img image.Image) (grid.Lattice, bool) {
		board := f.search(img, pos)
		return board.lattice, !board.IsZero()
	}
	if checkPair(f.given, img, img) == nil {
		expected := xiangqi.Start()
		if pos != nil {
			expected = *pos
		}
		shot, _ := verify(f.given, img, expected, search)
		f.ours = Board{shot.Lattice}
		return f.ours
	}
	board := f.search(img, pos)
	if !board.IsZero() {
		f.ours = board
	}
	return board
}

func (f *finder) search(img image.Image, pos *xiangqi.Position) Board {
	if f.near != nil {
		board, err := Locate(img, &LocateOptions{Near: f.near, Position: pos})
		if err != nil || !f.ours.IsZero() && !overlaps(board, f.ours) {
			return Board{} // it is the next table's
		}
		return board
	}
	all, _ := LocateAll(img, &LocateOptions{Position: pos}) // with an error there are none
	all = slices.DeleteFunc(all, func(b Board) bool {
		return !f.ours.IsZero() && !drawn(f.ours) && drawn(b) || slices.ContainsFunc(f.others, func(other Board) bool { return coincide(b, other) || coincide(b.HalfTurn(), other) })
	})
	if len(all) == 0 {
		return Board{}
	}
	i := max(0, slices.IndexFunc(all, func(b Board) bool { return !drawn(b) }))
	if f.ours.IsZero() {
		f.others = slices.Concat(all[:i], all[i+1:])
	} else if j := slices.IndexFunc(all, func(b Board) bool { return overlaps(b, f.ours) }); j >= 0 {
		i = j
	}
	return all[i]
}

func overlaps(a, b Board) bool {
	_, ok := a.Nearest(b.middle())
	return ok
}

// coincide reports whether two boards lie in the same place, to a third of a cell.
func coincide(a, b Board) bool {
	p, q := a.Corners(), b.Corners()
	return slices.EqualFunc(p[:], q[:], func(p, q r2.Vec) bool { return r2.Norm(r2.Sub(p, q)) < a.lattice.CellSize()/3 })
}

// drawn reports whether a board is so exactly square with the picture that it is a diagram laid over it. A camera is never aimed so well.
func drawn(b Board) bool {
	const tolerance = 0.04 // cells, over a whole side
	c := b.Corners()
	for i, p := range c {
		if side := r2.Sub(c[(i+1)%len(c)], p); min(math.Abs(side.X), math.Abs(side.Y)) > tolerance*b.lattice.CellSize() {
			return false
		}
	}
	return true
}
