package table

import (
	"image"
	"sync"

	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A lastFrame is a copy of the latest frame, under a lock of its own so that a thinking engine does not hold it up.
type lastFrame struct {
	mu    sync.Mutex
	img   image.Image
	board vision.Board
}

func (f *lastFrame) keep(img image.Image, board vision.Board) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.img, f.board = pixels.Clone(f.img, img), board
}

// Picture returns a copy of the latest frame, and where the board was last seen or the zero
// Board. The picture is nil before the first frame, and without [Options.KeepPicture].
func (t *Table) Picture() (image.Image, vision.Board) {
	f := &t.picture
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.img == nil {
		return nil, vision.Board{}
	}
	return pixels.Clone(nil, f.img), f.board
}
