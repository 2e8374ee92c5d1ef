package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"github.com/corentings/chess/v2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
)

// A watcher holds each photo against the last one whose position is known.
type watcher struct {
	game       *chess.Game
	promotions string // those still to come
	photo      *image.RGBA
	board      grid.Lattice  // in photo
	hands      *diff.Watcher // of a video
	touched    [64]bool      // by a hand, since photo
}

// see plays the moves that a photo shows, or says why it cannot.
func (w *watcher) see(photo image.Image) error {
	if w.photo != nil {
		motion, err := grid.Follow(w.board, w.photo, photo, nil)
		if err != nil {
			return err
		}
		changes, err := diff.Compare(diff.NewView(w.board, w.photo), diff.NewView(motion.Lattice, photo), nil)
		if err != nil {
			return err
		}
		var e evidence
		for sq := range chess.Square(len(e)) {
			c := changes.At(int(sq.File()), 7-int(sq.Rank()))
			if c.Covered && w.hands == nil { // in a video, the watcher knows better
				return fmt.Errorf("something covers %v", sq)
			}
			// A shadow has area but leaves the likeness, so area counts only where that fell too.
			unlike := min(1-c.Likeness, 1)
			e[sq] = unlike + 0.3*min(c.Area, unlike) - 0.5
			if w.hands != nil && !w.touched[sq] { // pieces do not move by themselves, but shadows do
				e[sq] = min(e[sq], 0)
			}
		}
		if err := w.play(&e); err != nil {
			return err
		}
		w.board, w.touched = motion.Lattice, [64]bool{}
	}
	w.photo = image.NewRGBA(photo.Bounds()) // a frame is valid only until the next
	draw.Draw(w.photo, w.photo.Rect, photo, w.photo.Rect.Min, draw.Src)
	return nil
}

// evidence runs from -0.5 for a square that looks the same to 0.8 for one that plainly changed.
type evidence [64]float64

const (
	secondMove = 0.5  // the evidence that it takes to believe in a missed photo
	clearLead  = 0.15 // over the next best explanation
	// Tall pieces lean over other squares, and players nudge pieces, so this much may go unexplained.
	leftOver = 1.0
)

// An explanation is up to two moves, and the evidence at the squares that they change.
type explanation struct {
	moves []chess.Move
	sum   float64
}

func (x explanation) score() float64 { return x.sum - secondMove*float64(max(len(x.moves)-1, 0)) }

// play makes the moves that explain e beyond doubt. There may be none.
func (w *watcher) play(e *evidence) error {
	start := w.game.Position()
	all := []explanation{{}}
	for _, first := range legalMoves(start, w.promotions) {
		if e[first.S1()] <= 0 {
			continue
		}
		next := start.Update(&first)
		all = e.appendIfSeen(all, start, next, first)
		for _, second := range legalMoves(next, after(w.promotions, first)) {
			all = e.appendIfSeen(all, start, next.Update(&second), first, second)
		}
	}
	slices.SortStableFunc(all, func(a, b explanation) int { return cmp.Compare(b.score(), a.score()) })

	var changed []chess.Square
	best, unexplained := all[0], -all[0].sum
	for sq, v := range e {
		if v > 0 {
			changed, unexplained = append(changed, chess.Square(sq)), unexplained+v
		}
	}
	if unexplained > leftOver || len(best.moves) == 0 && len(changed) > 1 {
		return fmt.Errorf("no legal move changes %v", changed)
	}
	if len(all) > 1 && best.score()-all[1].score() < clearLead {
		return errors.New("the move is in doubt")
	}
	for _, m := range best.moves {
		if err := w.game.Move(&m, nil); err != nil {
			return err
		}
		w.promotions = after(w.promotions, m)
	}
	return nil
}

// appendIfSeen adds moves to all if every square that they change was seen to change.
// Going by the squares covers castling and en passant with no more said.
func (e *evidence) appendIfSeen(all []explanation, from, to *chess.Position, moves ...chess.Move) []explanation {
	x := explanation{moves: moves}
	for sq := range chess.Square(len(e)) {
		if from.Board().Piece(sq) != to.Board().Piece(sq) {
			if e[sq] <= 0 {
				return all
			}
			x.sum += e[sq]
		}
	}
	return append(all, x)
}

// legalMoves returns the legal moves, with the first of promotions, or a queen, as the only promotion.
func legalMoves(pos *chess.Position, promotions string) []chess.Move {
	kind := chess.PieceTypeFromByte(cmp.Or(promotions, "q")[0])
	return slices.DeleteFunc(slices.Clone(pos.ValidMoves()), func(m chess.Move) bool {
		return m.Promo() != chess.NoPieceType && m.Promo() != kind
	})
}

// after returns the promotions that are left after m.
func after(promotions string, m chess.Move) string {
	if m.Promo() != chess.NoPieceType && promotions != "" {
		return promotions[1:]
	}
	return promotions
}
