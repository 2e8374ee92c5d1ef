package table

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

const (
	// windowMargin is how many cells around its board a table sees: room for a bump, and for hands to be seen coming.
	windowMargin = 2.5
	// placeTag holds the middle of a game's board, as shares of the picture's width and height.
	placeTag = "BoardPlace"
)

// A seat is the table of one board. It is opened once the board is seen, resumed or named in a command.
type seat struct {
	*Table
	board  vision.Board    // where it was found, or zero
	window image.Rectangle // the part of each frame that it sees
	frames int64           // that the room has given it
}

// hasOwnSource reports whether a table other than the first has been fed by others than its room.
func (s *seat) hasOwnSource() bool { return s.opts.board > 1 && s.heart.frames.Load() != s.frames }

// take gives the table a frame of the room's. From the first on, the room tells it where its board is.
func (s *seat) take(ctx context.Context, f frame.Frame) error {
	if s.frames++; s.frames == 1 {
		s.mu.Lock()
		if s.tracker.Board().IsZero() {
			s.Table.locate = s.locate
		} else {
			_, _ = s.locate(f.Image) // which it knows, and has only to note
		}
		s.mu.Unlock()
	}
	return s.feed(ctx, f, s.window)
}

// moveTo takes note of where a search has found the seat's board. The table sees only a window
// around it, since a tracker whose board is hidden would otherwise take a neighbour for it.
func (s *seat) moveTo(board vision.Board) {
	cell := board.Lattice().CellSize()
	if !s.board.IsZero() && r2.Norm(r2.Sub(middle(board), middle(s.board))) < cell {
		return
	}
	var window image.Rectangle
	for _, c := range board.Corners() {
		window = window.Union(image.Rect(int(c.X), int(c.Y), int(c.X)+1, int(c.Y)+1))
	}
	s.board, s.window = board, window.Inset(-int(windowMargin*cell))
}

// crop returns the part of img within a window, or all of it if the window is empty. The two share pixels where they can.
func crop(img image.Image, window image.Rectangle) image.Image {
	if !window.Overlaps(img.Bounds()) {
		return img
	}
	if whole, ok := img.(interface {
		SubImage(image.Rectangle) image.Image
	}); ok {
		return whole.SubImage(window)
	}
	return pixels.Crop(nil, img, window.Intersect(img.Bounds()))
}

// locate gives the table its board. The table calls it, and so holds its own lock.
func (s *seat) locate(img image.Image) (vision.Board, error) {
	if s.board.IsZero() {
		return s.board, vision.ErrNoBoard
	}
	at, bounds := middle(s.board), img.Bounds()
	s.opts.Tags.Set(placeTag, fmt.Sprintf("%.3f,%.3f",
		(at.X-float64(bounds.Min.X))/float64(bounds.Dx()), (at.Y-float64(bounds.Min.Y))/float64(bounds.Dy())))
	s.tell(s.event(EventBoard, "", msg.Textf("found around pixel %.0f,%.0f", at.X, at.Y)))
	return s.board, nil
}

func middle(b vision.Board) r2.Vec {
	return r2.Scale(0.5, r2.Add(b.Pixel(xiangqi.SquareAt(4, 4)), b.Pixel(xiangqi.SquareAt(4, 5))))
}

// place returns the pixel at which the seat's board was last seen, in this run or in the one that it resumes.
func (s *seat) place(bounds image.Rectangle) (at r2.Vec, known bool) {
	if board := s.State().Board; !board.IsZero() {
		return middle(board), true
	} else if !s.board.IsZero() {
		return middle(s.board), true
	}
	for _, g := range slices.Backward(s.Games()) {
		if _, err := fmt.Sscanf(g.Tags.Get(placeTag), "%f,%f", &at.X, &at.Y); err == nil {
			return r2.Vec{X: float64(bounds.Min.X) + at.X*float64(bounds.Dx()), Y: float64(bounds.Min.Y) + at.Y*float64(bounds.Dy())}, true
		}
	}
	return at, false
}
