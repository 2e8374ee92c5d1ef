// Package evidence gives each content of each point its cost: [Compare] for two photos, and an [Observer]
// with a [Gallery] for the frames of a video.
//
// Points whose pixels agree are settled at once. At the others it finds the pieces, and
// matches each against those that stood there before: a piece can only have come from a
// point that changed. So the networks need not read a set rightly, only alike both times.
package evidence

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Shot is a picture with the board's place in it. The picture must not change.
type Shot struct {
	Lattice grid.Lattice
	Image   image.Image
	View    *diff.View

	// The last comparison with an earlier view, and what the networks have said, are kept: one
	// shot may be compared several times.
	difference   *diff.Comparison
	comparedWith *diff.View
	scans        [xiangqi.NumSquares]*scan
	descriptors  map[sight.Face]Descriptor

	// blurred says that the networks are to see the view, and not the picture.
	blurred bool
	// [MatchBlur] sets how much each point differs from the earlier shot, with 1
	// the least for a change, and the pieces that the views do not show to have stayed.
	residual *[xiangqi.NumSquares]float64
	faint    points.Set
}

// NewShot returns the shot of a picture in which the board lies at l.
func NewShot(l grid.Lattice, img image.Image) *Shot {
	return &Shot{Lattice: l, Image: img, View: diff.NewView(l, img)}
}

// Retake returns the shot of another picture in which the board has not moved.
func (s *Shot) Retake(img image.Image) *Shot {
	return &Shot{Lattice: s.Lattice, Image: img, View: s.View.Retake(img)}
}

// since returns how the pixels differ from those of an earlier shot of the same board.
func (s *Shot) since(earlier *Shot) *diff.Comparison {
	if s.comparedWith != earlier.View {
		c, err := diff.Compare(earlier.View, s.View, nil)
		if err != nil { // the rivers differ, so view the later picture with the earlier one's
			c, _ = diff.Compare(earlier.View, diff.NewView(earlier.movedTo(s.Lattice), s.Image), nil)
		}
		s.difference, s.comparedWith = c, earlier.View
	}
	return s.difference
}

func changeAt(c *diff.Comparison, sq xiangqi.Square) diff.Change {
	return c.At(sq.File(), xiangqi.NumRanks-1-sq.Rank())
}

func (s *Shot) plane(sq xiangqi.Square) r2.Vec { return detect.Plane(s.Lattice, sq) }

// cut returns the points at which the picture's edge would cut into a piece's character.
func (s *Shot) cut() points.Set {
	inset := int(sight.UsualPrint * s.Lattice.CellSize())
	return detect.Outside(s.Lattice, s.Image.Bounds().Inset(inset))
}

func (s *Shot) overhead() sight.View {
	if s.blurred {
		return sight.View{Image: s.View.Image(), Pixel: s.View.Pixel}
	}
	return sight.View{Image: s.Image, Pixel: s.Lattice.Pixel}
}

// A scan is one run of the detector.
type scan struct {
	*sight.ScanResult
	shared bool // by several points
}

// scan runs the detector around each point that it has not seen yet, or over
// all of them at once if that is less work.
func (s *Shot) scan(where points.Set) {
	const margin = 1.25 // cells: a piece that stands off its point, and most of what the network sees around it
	fresh := slices.DeleteFunc(where.List(), func(sq xiangqi.Square) bool { return s.scans[sq] != nil })
	if len(fresh) == 0 {
		return
	}
	around := func(sq xiangqi.Square) r2.Box {
		p := s.plane(sq)
		return r2.NewBox(p.X-margin, p.Y-margin, p.X+margin, p.Y+margin)
	}
	all := around(fresh[0])
	for _, sq := range fresh {
		all = all.Union(around(sq))
	}
	if len(fresh) == 1 || all.Size().X*all.Size().Y > float64(len(fresh))*4*margin*margin {
		for _, sq := range fresh {
			s.scans[sq] = &scan{ScanResult: sight.Scan(s.overhead(), around(sq))}
		}
		return
	}
	whole := &scan{sight.Scan(s.overhead(), all), true}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if s.scans[sq] == nil && all.Union(around(sq)) == all {
			s.scans[sq] = whole
		}
	}
}
