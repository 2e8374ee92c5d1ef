package main

import (
	"image"
	"time"

	"github.com/corentings/chess/v2"

	"github.com/crescent/crescent/diff"
)

const (
	// mostMoving is how many squares may flicker, in poor light, on a board that lies still.
	mostMoving = 3
	// While a camera finds its exposure, a frame that differs on more squares than two moves change is a better first photo.
	settling, mostChanged = 2 * time.Second, 8
)

// film takes a frame of a video. Those in which the board has changed, lies still and has no hand over it serve as photos.
func (w *watcher) film(frame image.Image, at time.Duration) error {
	if w.hands == nil {
		w.hands = diff.NewWatcher(w.board)
	}
	lost := w.hands.Feed(frame, at) != nil // the first frames may be black
	moving, changed, covered, fingers := 0, 0, 0, false
	for i := range 64 {
		p := w.hands.At(i%8, i/8)
		if p.Moving {
			moving++
		}
		if p.Changed {
			changed++
		}
		if p.Covered {
			covered++
		}
		sq := chess.NewSquare(chess.File(i%8), chess.Rank(7-i/8))
		w.touched[sq], fingers = w.touched[sq] || p.Touched, fingers || p.Touched && p.Moving
	}
	if lost || fingers || covered > 1 || moving > mostMoving { // a hand covers more than one square
		return nil
	}
	if at < settling && changed > mostChanged {
		w.photo = nil
	}
	if changed == 0 && w.photo != nil {
		return nil
	}
	for i := range 64 {
		w.hands.Mark(i%8, i/8)
	}
	return w.see(frame)
}
