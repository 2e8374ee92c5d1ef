package main

import (
	"cmp"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

const (
	// workingSide is the least that is left of a large photo's longer side. It halves
	// a phone's 8 to 24 megapixels, and leaves 1080p and 1440p as they are.
	workingSide = 1600
	// leastReducedCell is the cell, in pixels, under which a board is looked at in the full
	// picture instead. It is the largest that the model was trained on.
	leastReducedCell = 64
)

// A photo is a picture that a command looks at, reduced if it is large. Boards and readings
// are in the pixels of its Image, and must go through its methods before they are printed.
type photo struct{ frame.Reduced }

// reduction says how far the flags let a photo be reduced. A rig is in the pixels of a full
// picture, and the board that --near means may be too small to be seen in a reduced one.
func (f *boardFlags) reduction() *frame.ReduceOptions {
	if f.fullSize || f.rigPath != "" || f.near.point != nil {
		return &frame.ReduceOptions{MaxFactor: 1}
	}
	return &frame.ReduceOptions{MinSide: workingSide}
}

var prepareHeap = sync.OnceFunc(useHugePages)

// load returns the photo in a file.
func (f *boardFlags) load(path string) (*photo, error) {
	prepareHeap()
	reduced, err := frame.LoadReduced(path, f.reduction())
	return &photo{reduced}, err
}

// loadStill is like load, and takes every source that the function loadStill does.
func (f *boardFlags) loadStill(source string) (*photo, error) {
	if isStored(source) {
		return f.load(source)
	}
	img, err := loadStill(f.cmd, source)
	return &photo{frame.Reduced{Image: img, Factor: 1}}, err
}

// loadPair decodes two photos at once, since that is much of a command's work. Unless
// they are alike in size, and so probably in the size of the board, neither stays reduced.
func (f *boardFlags) loadPair(first, second string) (a, b *photo, err error) {
	var wg sync.WaitGroup
	var errB error
	wg.Go(func() { b, errB = f.load(second) })
	a, err = f.load(first)
	wg.Wait()
	if err = cmp.Or(err, errB); err == nil && (a.Factor != b.Factor || a.Image.Bounds() != b.Image.Bounds()) {
		err = cmp.Or(a.restore(), b.restore())
	}
	return a, b, err
}

// boardIn is like board. If a reduced photo shows no board or a small one, it restores
// p to its full size and looks again.
func (f *boardFlags) boardIn(p *photo, known *xiangqi.Position) (vision.Board, error) {
	if p.Factor > 1 {
		board, err := f.locate(p.Image, p.reducedCorners(f.corners.points), known)
		if err == nil && board.Lattice().CellSize() >= leastReducedCell {
			f.remark(p.Image, board)
			return board, nil
		}
		if err := p.restore(); err != nil {
			return vision.Board{}, err
		}
	}
	return f.board(p.Image, known)
}

// restore brings p to its full size.
func (p *photo) restore() error {
	full, err := p.Full()
	p.Reduced = frame.Reduced{Image: full, Factor: 1}
	return err
}

// toFull takes a pixel of p.Image to that of the full picture.
func (p *photo) toFull() grid.Homography { return grid.Similarity(float64(p.Factor), 0, p.Origin) }

// reducedCorners takes corners of the full picture, or nil, to those of p.Image.
func (p *photo) reducedCorners(full *[4]r2.Vec) *[4]r2.Vec {
	if full == nil {
		return nil
	}
	var corners [4]r2.Vec
	for i, c := range full {
		corners[i] = p.toFull().Inverse().Apply(c)
	}
	return &corners
}

// fullBoard returns a board of p.Image as it lies in the full picture.
func (p *photo) fullBoard(board vision.Board) vision.Board {
	if p.Factor == 1 || board.IsZero() {
		return board
	}
	full, _ := vision.BoardFromLattice(board.Lattice().MoveImage(p.toFull())) // the layout is still a board's
	return full
}

// fullPieces returns the pieces of a reading of p.Image as they lie in the full picture.
func (p *photo) fullPieces(pieces []vision.Seen) []vision.Seen {
	full := make([]vision.Seen, len(pieces))
	for i, s := range pieces {
		s.Pixel, s.Radius = p.toFull().Apply(s.Pixel), s.Radius*float64(p.Factor)
		full[i] = s
	}
	return full
}
