package vision

import (
	"image"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi"
)

// A backlog keeps copies of the frames that were passed over because something
// moved in them. They tell the order of plies made before the board was clear.
type backlog struct {
	frames  []keptFrame
	spacing time.Duration // the least between frames, but for the last
	spare   []image.Image
}

type keptFrame struct {
	img    image.Image
	glance glance
	at     time.Duration
}

func (b *backlog) add(img image.Image, g *glance, at time.Duration) {
	const (
		leastSpacing = 150 * time.Millisecond
		mostFrames   = 16
		mostPixels   = 36_000_000
	)
	b.spacing = max(b.spacing, leastSpacing)
	if n := len(b.frames); n >= 2 && b.frames[n-1].at-b.frames[n-2].at < b.spacing {
		b.recycle(b.pop().img)
	}
	size := img.Bounds().Size()
	if len(b.frames) >= min(max(mostPixels/size.X/size.Y, 2), mostFrames) {
		kept := b.frames[:0]
		for i, f := range b.frames {
			if i%2 == 0 {
				kept = append(kept, f)
			} else {
				b.recycle(f.img)
			}
		}
		b.frames, b.spacing = kept, 2*b.spacing
	}
	b.frames = append(b.frames, keptFrame{b.copyOf(img), *g, at})
}

func (b *backlog) pop() keptFrame {
	last := b.frames[len(b.frames)-1]
	b.frames = b.frames[:len(b.frames)-1]
	return last
}

func (b *backlog) clear() {
	for len(b.frames) > 0 {
		b.recycle(b.pop().img)
	}
	b.spacing = 0
}

// inOrder reports whether a kept frame shows the first move complete, as it is in the
// final glance, before any shows the second so.
func (b *backlog) inOrder(first, second xiangqi.Move, final *glance) bool {
	witness := first.To
	if witness == second.To {
		witness = first.From
	}
	for i := range b.frames {
		if pending := b.frames[i].glance.changes(final); !pending[witness] || !pending[second.To] {
			return pending[second.To]
		}
	}
	return false
}

// recycle takes back a copy that nothing refers to any more.
func (b *backlog) recycle(img image.Image) { b.spare = append(b.spare, img) }

// copyOf copies img, into a spare copy's storage if there is one. It keeps the
// pixel types that cameras deliver.
func (b *backlog) copyOf(img image.Image) image.Image {
	var spare image.Image
	if n := len(b.spare); n > 0 {
		spare = b.spare[n-1]
		b.spare = slices.Delete(b.spare, n-1, n)
	}
	switch src := img.(type) {
	case *image.YCbCr:
		dst := *src
		dst.Y, dst.Cb, dst.Cr = nil, nil, nil
		if old, ok := spare.(*image.YCbCr); ok {
			dst.Y, dst.Cb, dst.Cr = old.Y[:0], old.Cb[:0], old.Cr[:0]
		}
		dst.Y, dst.Cb, dst.Cr = append(dst.Y, src.Y...), append(dst.Cb, src.Cb...), append(dst.Cr, src.Cr...)
		return &dst
	case *image.Gray:
		old, _ := spare.(*image.Gray)
		return pixels.Gray(old, src, pixels.Luma)
	}
	old, _ := spare.(*image.RGBA)
	return pixels.RGBA(old, img)
}
