package evidence

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
)

// A Locator searches a picture for the board, which it may give either way round.
type Locator func(image.Image) (board grid.Lattice, found bool)

// Aligned reports whether the board lies in s so exactly as in an earlier shot that it cannot have moved.
func (s *Shot) Aligned(earlier *Shot) bool { return s.since(earlier).Aligned }

// Realign takes a later picture from [Shot.Retake], and returns its shot with
// the board where it has gone, or [grid.ErrLost].
func (s *Shot) Realign(retaken *Shot, locate Locator) (*Shot, error) {
	// A board that has been turned round, or has leapt out of reach, can agree this well by its lines.
	const doubtful = 0.7
	img := retaken.Image
	sameSize := img.Bounds() == s.Image.Bounds()
	if sameSize && retaken.Aligned(s) {
		return retaken, nil
	}
	motion, err := grid.Follow(s.Lattice, s.Image, img, nil)
	if motion.Agreement < doubtful {
		if l, found := locate(img); found {
			guesses := []grid.Lattice{s.movedTo(l), s.movedTo(l.HalfTurn())}
			motion, err = grid.Follow(s.Lattice, s.Image, img, &grid.FollowOptions{Guesses: guesses})
		}
	}
	switch {
	case err != nil:
		return nil, err
	case sameSize && motion.Lattice.Corners() == s.Lattice.Corners():
		return retaken, nil
	}
	return NewShot(motion.Lattice, img), nil
}

// Nearest returns the shot's own lattice moved to where l lies, whichever way round is the shorter move.
func (s *Shot) Nearest(l grid.Lattice) grid.Lattice {
	a, b, corner := s.movedTo(l), s.movedTo(l.HalfTurn()), s.Lattice.Corners()[0]
	if r2.Norm(r2.Sub(b.Corners()[0], corner)) < r2.Norm(r2.Sub(a.Corners()[0], corner)) {
		return b
	}
	return a
}

// movedTo returns the shot's own lattice, river and mirroring included, moved to where l lies.
func (s *Shot) movedTo(l grid.Lattice) grid.Lattice {
	from, to := s.Lattice.Corners(), l.Corners()
	if s.Lattice.Mirrored() != l.Mirrored() {
		to[0], to[1], to[2], to[3] = to[1], to[0], to[3], to[2]
	}
	h, err := grid.FitHomography(from[:], to[:])
	if err != nil {
		return s.Lattice
	}
	return s.Lattice.MoveImage(h)
}
