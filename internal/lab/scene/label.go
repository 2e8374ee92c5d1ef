package scene

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// Corners returns the pixels of a0, i0, i9 and a9. On other boards they are the
// bottom left, bottom right, top right and top left of the outermost lines.
func (s *Scene) Corners() [4]r2.Vec {
	box, view := s.Board.ruled(), s.Camera.View()
	return [4]r2.Vec{
		view.Pixel(r2.Vec{X: box.Min.X, Y: box.Max.Y}, 0), view.Pixel(box.Max, 0),
		view.Pixel(r2.Vec{X: box.Max.X, Y: box.Min.Y}, 0), view.Pixel(box.Min, 0),
	}
}

// Pixel returns the pixel of a square's point.
func (s *Scene) Pixel(sq xiangqi.Square) r2.Vec {
	return s.Camera.View().Pixel(s.Board.At(Point(sq)), 0)
}

// Millimetres returns a place on the plane in millimetres from a0, with x towards i0 and y towards a9.
func (s *Scene) Millimetres(plane r2.Vec) r2.Vec {
	return r2.Scale(s.Board.Millimetres, r2.Vec{X: plane.X, Y: s.Board.ruled().Max.Y - plane.Y})
}

// A Label is the truth about one piece.
type Label struct {
	Centre      r2.Vec  // of the base, on the plane
	Apparent    r2.Vec  // the place on the plane that the centre of the top hides
	Base, Top   r2.Vec  // the pixels of the two centres
	Radius      float64 // of the top as it appears on the plane
	Print       float64 // the same for the circle around the character
	PixelRadius float64 // of the circle with the area of the top in the picture
	Character   rune
}

// Label returns the truth about a piece.
func (s *Scene) Label(p *Piece) Label {
	view, look := s.Camera.View(), s.look(p)
	centre, height := s.centre(p), p.Lift+s.Set.Height
	radius := s.Set.Radius / view.shrink(height)
	apparent := view.apparent(centre, height)
	dx, dy := view.steps(apparent)
	return Label{
		Centre:      centre,
		Apparent:    apparent,
		Base:        view.Pixel(centre, p.Lift),
		Top:         view.Pixel(centre, height),
		Radius:      radius,
		Print:       radius * look.Print,
		PixelRadius: radius / math.Sqrt(math.Abs(r2.Cross(dx, dy))),
		Character:   look.Characters[p.Piece.Kind()-xiangqi.General],
	}
}

// Hidden returns a test of whether an occluder or an overlay, as they are now, hides a place on the plane.
func (s *Scene) Hidden() func(plane r2.Vec) bool {
	var limbs []limb
	for _, o := range s.Occluders {
		limbs = append(limbs, o.limbs()...)
	}
	view, overlays := s.Camera.View(), slices.Clone(s.Overlays)
	return func(plane r2.Vec) bool {
		return outside(limbs, vec32(plane)) < 0 ||
			slices.ContainsFunc(overlays, func(o Overlay) bool { return o.hides(view.Pixel(plane, 0)) })
	}
}

// Cover returns the share of a piece-sized disc about a place on the plane that is hidden.
func (s *Scene) Cover(plane r2.Vec) float64 {
	const (
		samples     = 32
		goldenAngle = 2.39996323 // spreads the samples evenly, as in a sunflower
	)
	hidden, count := s.Hidden(), 0.0
	for i := 0.0; i < samples; i++ {
		if hidden(r2.Add(plane, r2.Scale(s.Set.Radius*math.Sqrt((i+0.5)/samples), heading(i*goldenAngle)))) {
			count++
		}
	}
	return count / samples
}

// Covered returns the squares that are hidden by half or more, in order.
func (s *Scene) Covered() []xiangqi.Square {
	var covered []xiangqi.Square
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if s.Cover(s.Board.At(Point(sq))) >= 0.5 {
			covered = append(covered, sq)
		}
	}
	return covered
}

// Depth returns a depth image registered to the picture, in millimetres along the optical axis.
// Noise is the readings' standard deviation in millimetres, and missing the share of them that are 0.
func (s *Scene) Depth(noise, missing float64) *image.Gray16 {
	c := newCache(s)
	c.heights = make([]float32, len(c.plane))
	c.compose(s, c.bounds)
	img := image.NewGray16(c.bounds)
	for i, height := range c.heights {
		if s.rng.chance(missing) {
			continue
		}
		// Depth falls in proportion along a ray, to nothing at the eye.
		depth := c.view.depth(c.plane[i].vec(), 0) * c.view.shrink(float64(height))
		mm := uint16(max(0, min(math.MaxUint16, depth*s.Board.Millimetres+s.rng.normal(noise)+0.5)))
		img.Pix[2*i], img.Pix[2*i+1] = uint8(mm>>8), uint8(mm)
	}
	return img
}
