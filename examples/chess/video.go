package main

import (
	"image"
	"time"

	"github.com/crescent/crescent/diff"
)

// rest is how long the board must lie still for a frame to count: two frames of a slow camera.
const rest = 90 * time.Millisecond

// film takes a frame of a video. Those in which the board has changed, lies still and has no hand over it serve as photos.
func (w *watcher) film(frame image.Image, at time.Duration) error {
	if w.hands == nil {
		w.hands = diff.NewWatcher(w.board)
	}
	lost := w.hands.Feed(frame, at) != nil // the first frames may be black
	changed := w.photo == nil
	for i := range 64 {
		p := w.hands.At(i%8, i/8)
		if lost || p.Covered || p.Rest < rest {
			return nil
		}
		changed = changed || p.Changed
	}
	if !changed {
		return nil
	}
	for i := range 64 {
		w.hands.Mark(i%8, i/8)
	}
	return w.see(frame)
}
