package evidence

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// MatchBlur returns two shots to compare in place of two of which one is blurred. They are
// equally blurred, for the networks too. It returns false if the pictures are about as sharp.
func MatchBlur(earlier, later *Shot, placement xiangqi.Placement) (a, b *Shot, ok bool) {
	// A point has changed if it differs so many times as much as the median piece, and by so many
	// levels of [diff.Comparison.Difference]. Both were chosen on real pairs, blurred by up to 0.8 of a cell.
	const overUsual, leastChange = 2, 1.5
	pieces := points.Occupied(placement)
	before, after := diff.MatchBlur(earlier.View, later.View)
	if before == earlier.View && after == later.View || pieces.Empty() {
		return nil, nil, false
	}
	a, b = earlier.withView(before), later.withView(after)
	b.residual = new([xiangqi.NumSquares]float64)
	var atPieces []float64
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if b.residual[sq] = rootMeanSquare(b.since(a).Difference, a.around(sq)); pieces[sq] {
			atPieces = append(atPieces, b.residual[sq])
		}
	}
	for sq := range pieces.All() {
		// Had the piece gone, its point would differ about as much as it did from a bare one.
		for bare := range points.Of(sq).Dilated().Without(pieces).All() {
			b.faint[sq] = b.faint[sq] || max(b.residual[sq], leastChange) > a.contrastBetween(sq, bare)/2
		}
	}
	limit := max(leastChange, overUsual*field.Median(atPieces))
	for sq := range b.residual {
		b.residual[sq] /= limit
	}
	return a, b, true
}

func (s *Shot) withView(v *diff.View) *Shot {
	return &Shot{Lattice: s.Lattice, Image: s.Image, View: v, blurred: true}
}

// around returns the square of the view that a piece on a point fills.
func (s *Shot) around(sq xiangqi.Square) image.Rectangle {
	const half = 0.35 // cells
	centre := s.View.Pixel(s.plane(sq))
	radius := int(s.View.Pixel(r2.Add(s.plane(sq), r2.Vec{X: half})).X - centre.X)
	at := image.Pt(int(math.Round(centre.X)), int(math.Round(centre.Y)))
	return image.Rectangle{Min: at, Max: at}.Inset(-radius)
}

// contrastBetween returns how much two points of the view differ, in the levels of [diff.Comparison.Difference].
func (s *Shot) contrastBetween(a, b xiangqi.Square) float64 {
	const levelsPerNat = 100
	img, r, sum := s.View.Image(), s.around(a), 0.0
	shift := s.around(b).Min.Sub(r.Min)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			p, q, most := img.Pix[img.PixOffset(x, y):], img.Pix[img.PixOffset(x+shift.X, y+shift.Y):], 0.0
			for channel := range 3 {
				most = max(most, math.Abs(float64(field.Log[p[channel]]-field.Log[q[channel]])))
			}
			sum += most * most
		}
	}
	return levelsPerNat * math.Sqrt(sum/float64(r.Dx()*r.Dy()))
}

func rootMeanSquare(img *image.Gray, r image.Rectangle) float64 {
	sum := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, v := range img.Pix[img.PixOffset(r.Min.X, y):][:r.Dx()] {
			sum += int(v) * int(v)
		}
	}
	return math.Sqrt(float64(sum) / float64(r.Dx()*r.Dy()))
}
