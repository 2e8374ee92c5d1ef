package motion

import (
	"image"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Frame is a copy of a frame in which something moved.
type Frame struct {
	Image   image.Image
	Time    time.Duration
	Changed points.Set // since the reference
	Moving  points.Set // both before and after it
}

// A Backlog keeps frames from the time since the board was last clear. They tell the order
// of the plies made meanwhile. When it is full it drops every other one, so its memory is bounded.
type Backlog struct {
	frames  []Frame
	spacing time.Duration // the least between frames, but for the last
	open    bool          // the last one is the latest frame
	spare   []image.Image
}

const (
	leastSpacing = 150 * time.Millisecond // a hand pauses for longer than this
	mostFrames   = 16
	mostPixels   = 36_000_000 // four frames at 4K
)

// Add takes the frame that the gate has just observed, and keeps it if it shows anything new.
func (b *Backlog) Add(img image.Image, g *Gate) {
	if n := len(b.frames); b.open && n > 0 {
		b.frames[n-1].Moving = b.frames[n-1].Moving.And(g.Moving)
	}
	if b.open = !g.Moving.Empty() || len(b.frames) == 0 && !g.Unexamined.Empty(); !b.open {
		return
	}
	b.spacing = max(b.spacing, leastSpacing)
	if n := len(b.frames); n >= 2 && b.frames[n-1].Time-b.frames[n-2].Time < b.spacing {
		b.Recycle(b.frames[n-1].Image)
		b.frames = b.frames[:n-1]
	}
	if size := img.Bounds().Size(); len(b.frames) >= min(max(mostPixels/size.X/size.Y, 2), mostFrames) {
		b.thin()
	}
	b.frames = append(b.frames, Frame{b.Copy(img), g.now, g.Changed, g.Moving})
}

func (b *Backlog) thin() {
	kept := b.frames[:0]
	for i, f := range b.frames {
		if i%2 == 0 {
			kept = append(kept, f)
		} else {
			b.Recycle(f.Image)
		}
	}
	b.frames, b.spacing = kept, 2*b.spacing
}

// Drain removes the frames but for the last, which shows the present, and
// passes them to use in order. Their pictures are valid only during the call.
func (b *Backlog) Drain(use func(Frame)) {
	past := max(len(b.frames)-1, 0)
	for _, f := range b.frames[:past] {
		use(f)
		b.Recycle(f.Image)
	}
	b.frames, b.spacing = slices.Delete(b.frames, 0, past), 0
}

// Latest returns a copy of the last frame's picture, or nil if there is none.
func (b *Backlog) Latest() image.Image {
	if len(b.frames) == 0 {
		return nil
	}
	return b.Copy(b.frames[len(b.frames)-1].Image)
}

// Clear drops all frames.
func (b *Backlog) Clear() {
	for _, f := range b.frames {
		b.Recycle(f.Image)
	}
	b.frames, b.spacing, b.open = b.frames[:0], 0, false
}

// Copy copies a picture, into the storage of a recycled one if there is any.
func (b *Backlog) Copy(img image.Image) image.Image {
	var spare image.Image
	if n := len(b.spare); n > 0 {
		spare = b.spare[n-1]
		b.spare = slices.Delete(b.spare, n-1, n)
	}
	return pixels.Clone(spare, img)
}

// Recycle takes back a copy that nothing refers to any more.
func (b *Backlog) Recycle(img image.Image) { b.spare = append(b.spare, img) }
