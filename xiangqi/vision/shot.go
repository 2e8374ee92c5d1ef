package vision

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// A shot is a photo with the board's place in it. It refers to the photo, which must not change.
type shot struct {
	board Board
	img   image.Image
	view  *diff.View

	// since holds what changed since the shot that this one followed, if that was worked out on the way.
	since    *diff.Comparison
	followed *diff.View

	// What the networks have said is kept, since a reference is weighed against many shots.
	surveys      [xiangqi.NumSquares]*survey
	descriptions map[sight.Face]*sight.Description

	touched pointSet // by what may be fingertips, if a tracker has looked for them
}

func newShot(board Board, img image.Image) *shot {
	return &shot{board: board, img: img, view: diff.NewView(board.lattice, img)}
}

// retake returns the shot of another photo in which the board has not moved.
func (s *shot) retake(img image.Image) *shot {
	return &shot{board: s.board, img: img, view: s.view.Retake(img)}
}

// follow returns the shot of a later photo of the same board, or [grid.ErrLost].
func (s *shot) follow(img image.Image) (*shot, error) {
	var same *shot
	if img.Bounds() == s.img.Bounds() {
		same = s.retake(img)
		if same.compare(s).Aligned {
			return same, nil
		}
	}
	motion, err := grid.Follow(s.board.lattice, s.img, img, nil)
	// A board that has been turned round, or has leapt out of reach, can agree this well by its lines.
	const doubtful = 0.7
	if motion.Agreement < doubtful {
		if found, notFound := Locate(img, nil); notFound == nil {
			var guesses []grid.Lattice
			for _, b := range []Board{found, found.HalfTurn()} {
				guesses = append(guesses, s.placedAt(b))
			}
			motion, err = grid.Follow(s.board.lattice, s.img, img, &grid.FollowOptions{Guesses: guesses})
		}
	}
	switch {
	case err != nil:
		return nil, err
	case same != nil && motion.Lattice.Corners() == s.board.lattice.Corners():
		return same, nil
	}
	return newShot(Board{motion.Lattice}, img), nil
}

// placedAt returns the shot's own lattice, river included, moved to where b lies.
func (s *shot) placedAt(b Board) grid.Lattice {
	from, to := s.board.Corners(), b.Corners()
	if s.board.lattice.Mirrored() {
		to[0], to[1], to[2], to[3] = to[1], to[0], to[3], to[2]
	}
	h, err := grid.FitHomography(from[:], to[:])
	if err != nil {
		return s.board.lattice
	}
	return s.board.lattice.MoveImage(h)
}

// compare returns what changed since an earlier shot, from which s was followed or whose board it shares.
func (s *shot) compare(earlier *shot) *diff.Comparison {
	if s.followed != earlier.view {
		c, err := diff.Compare(earlier.view, s.view, nil)
		if err != nil { // the rivers differ, so view the later photo with the earlier one's
			c, _ = diff.Compare(earlier.view, diff.NewView(earlier.placedAt(s.board), s.img), nil)
		}
		s.since, s.followed = c, earlier.view
	}
	return s.since
}

func (s *shot) sight() sight.View { return sight.View{Image: s.img, Pixel: s.board.lattice.Pixel} }

// A survey is one run of the detector.
type survey struct {
	*sight.Survey
	shared bool // by several points
}

// survey runs the detector around each point that it has not seen yet, or over
// all of them at once if that is less work.
func (s *shot) survey(points []xiangqi.Square) {
	points = slices.DeleteFunc(slices.Clone(points), func(sq xiangqi.Square) bool { return s.surveys[sq] != nil })
	if len(points) == 0 {
		return
	}
	around := func(sq xiangqi.Square) r2.Box {
		p := s.board.Plane(sq)
		return r2.NewBox(p.X-1.25, p.Y-1.25, p.X+1.25, p.Y+1.25)
	}
	area := func(b r2.Box) float64 { return b.Size().X * b.Size().Y }
	all := around(points[0])
	for _, sq := range points {
		all = all.Union(around(sq))
	}
	if len(points) == 1 || area(all) > float64(len(points))*area(around(points[0])) {
		for _, sq := range points {
			s.surveys[sq] = &survey{Survey: sight.Scan(s.sight(), around(sq))}
		}
		return
	}
	v := &survey{sight.Scan(s.sight(), all), true}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if s.surveys[sq] == nil && all.Union(around(sq)) == all {
			s.surveys[sq] = v
		}
	}
}

// describe reads a face of the shot.
func (s *shot) describe(face sight.Face) *sight.Description {
	if s.descriptions == nil {
		s.descriptions = make(map[sight.Face]*sight.Description)
	}
	if s.descriptions[face] == nil {
		d := sight.Describe(sight.Cut(s.sight(), face))
		s.descriptions[face] = &d
	}
	return s.descriptions[face]
}
