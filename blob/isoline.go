package blob

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// An Isoline is a contour of one grey level. It runs with the brighter side on its right,
// which is clockwise round a bright thing.
type Isoline struct {
	Points []r2.Vec
	// Closed is set if the last point leads back to the first. Otherwise both lie on the picture's edge.
	Closed bool
}

// Length returns the length of l in pixels.
func (l Isoline) Length() (length float64) {
	for i, p := range l.Points {
		if i+1 < len(l.Points) || l.Closed {
			length += r2.Norm(r2.Sub(l.Points[(i+1)%len(l.Points)], p))
		}
	}
	return length
}

// Area returns the area that l encloses, be it bright or dark, or 0 if l is not closed.
func (l Isoline) Area() float64 {
	var twice float64
	for i := 2; i < len(l.Points) && l.Closed; i++ {
		twice += r2.Cross(r2.Sub(l.Points[i-1], l.Points[0]), r2.Sub(l.Points[i], l.Points[0]))
	}
	return math.Abs(twice) / 2
}

// Isolines returns the contours along which the luma of img crosses a level, to a fraction of a
// pixel. The level is at the picture's own depth, and a pixel that equals it is bright. The lines
// that end at the picture's edge come first, and then the closed ones from the top down. What is
// transparent is read as in package morph.
//
// The method is marching squares: a point lies between each two neighbours on either side of the
// level, by linear interpolation. Bright pixels that touch at a corner are joined if the mean of
// the four there is bright.
func Isolines(img image.Image, level float64) []Isoline {
	r := img.Bounds()
	w, h := r.Dx(), r.Dy()
	if w < 2 || h < 2 || !(level > 0 && level <= math.MaxUint16) {
		return nil
	}
	m := marcher{
		levels: make([]uint16, w*h), size: r.Size(), origin: vec(r.Min),
		level: level, least: uint16(math.Ceil(level)), passed: morph.NewMask(r.Sub(r.Min)),
	}
	reader, deep, buf := pixels.NewReader(img), pixels.Deep(img), make([]uint8, w)
	for y := range h {
		row := m.levels[y*w:][:w]
		if deep {
			reader.Levels16(row, y)
			continue
		}
		for x, v := range reader.Row(buf, y) {
			row[x] = uint16(v)
		}
	}

	var lines []Isoline
	// A line enters the picture wherever its rim, taken clockwise, turns from bright to dark.
	at := image.Point{}
	for _, step := range [...]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		for ; at.Add(step).In(m.passed.Bounds()); at = at.Add(step) {
			if m.bright(at) && !m.bright(at.Add(step)) {
				lines = append(lines, m.trace(at, at.Add(step)))
			}
		}
	}
	// Each closed line passes between a dark pixel and a bright one to the right of it.
	for y := 1; y < h-1; y++ {
		row, least := m.levels[y*w:][:w], m.least
		for x := 1; x < len(row); x++ {
			if row[x-1] < least && row[x] >= least && !m.passed.Bit(x, y) {
				lines = append(lines, m.trace(image.Pt(x, y), image.Pt(x-1, y)))
			}
		}
	}
	return lines
}

// A marcher traces the isolines of a picture, whose top left pixel it takes as (0, 0).
type marcher struct {
	levels []uint16
	size   image.Point
	origin r2.Vec
	level  float64
	least  uint16      // the first bright level
	passed *morph.Mask // the bright pixels to the left of which a line has run
}

func (m *marcher) at(p image.Point) float64  { return float64(m.levels[p.Y*m.size.X+p.X]) }
func (m *marcher) bright(p image.Point) bool { return m.levels[p.Y*m.size.X+p.X] >= m.least }

// trace follows the line that passes between a bright pixel on its right and a dark one on its left.
func (m *marcher) trace(right, left image.Point) (l Isoline) {
	for start := [2]image.Point{right, left}; !l.Closed; l.Closed = start == [2]image.Point{right, left} {
		across := left.Sub(right)
		share := (m.at(right) - m.level) / (m.at(right) - m.at(left))
		l.Points = append(l.Points, r2.Add(r2.Add(m.origin, vec(right)), r2.Scale(share, vec(across))))
		if across.X < 0 {
			m.passed.SetBit(right.X, right.Y, true)
		}
		ahead := image.Pt(-across.Y, across.X)
		nextRight, nextLeft := right.Add(ahead), left.Add(ahead)
		if !nextRight.In(image.Rectangle{Max: m.size}) {
			break
		}
		switch {
		case m.bright(nextLeft) && (m.bright(nextRight) || m.at(right)+m.at(left)+m.at(nextRight)+m.at(nextLeft) >= 4*m.level):
			right = nextLeft
		case m.bright(nextRight):
			right, left = nextRight, nextLeft
		default:
			left = nextRight
		}
	}
	// A pixel that equals the level is met from several sides.
	l.Points = slices.Compact(l.Points)
	if last := len(l.Points) - 1; l.Closed && last > 0 && l.Points[last] == l.Points[0] {
		l.Points = l.Points[:last]
	}
	return l
}
