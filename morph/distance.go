package morph

import (
	"image"
	"math"
)

// A DistanceMap holds a distance in pixels for each pixel of a rectangle.
type DistanceMap struct {
	// Pix holds the distances. The one at (x, y) is
	// Pix[(y-Rect.Min.Y)*Stride + (x-Rect.Min.X)].
	Pix    []float32
	Stride int
	Rect   image.Rectangle
}

// At returns the distance at (x, y), or 0 out of bounds.
func (d *DistanceMap) At(x, y int) float32 {
	if !image.Pt(x, y).In(d.Rect) {
		return 0
	}
	return d.Pix[(y-d.Rect.Min.Y)*d.Stride+x-d.Rect.Min.X]
}

// DistanceOptions adjust [Distance].
type DistanceOptions struct {
	// Border is the rule for the outside. By default it counts as background.
	// Under Ignore it does not, and a mask without background is +Inf throughout.
	Border Border
}

// Distance makes dst the exact Euclidean distance from each pixel of src to the
// nearest background pixel, centre to centre. It is 0 on the background. The cost
// is in proportion to the number of pixels.
func Distance(dst *DistanceMap, src *Mask, opts *DistanceOptions) *DistanceMap {
	if dst == nil {
		dst = new(DistanceMap)
	}
	w, h := src.rect.Dx(), src.rect.Dy()
	*dst = DistanceMap{Pix: resize(dst.Pix, w*h), Stride: w, Rect: src.rect}
	if src.rect.Empty() {
		return dst
	}
	// The two phases of Meijster, Roerdink and Hesselink (2000): the distance
	// within each column, and then the lower envelope along each row.
	var outside float32
	if opts != nil && opts.Border == Ignore {
		outside = float32(math.Inf(1))
	}
	columnDistances(dst.Pix, src, outside)
	s := borrow()
	defer s.release()
	s.envelope = resize(s.envelope, w+2)
	for y := range h {
		rowDistances(dst.Pix[y*w:][:w], outside, s.envelope)
	}
	return dst
}

// columnDistances fills pix with the distance to background straight up or down.
func columnDistances(pix []float32, src *Mask, outside float32) {
	w, h := src.rect.Dx(), src.rect.Dy()
	above := pix[:w]
	for x := range above {
		above[x] = outside
	}
	for y := range h {
		row, words := pix[y*w:][:w], src.row(y)
		for x := range row {
			keep := -uint32(words[x>>6] >> (x & 63) & 1)
			row[x] = math.Float32frombits(math.Float32bits(above[x]+1) & keep)
		}
		above = row
	}
	below := above
	for x, d := range below {
		below[x] = min(d, outside+1)
	}
	for y := h - 2; y >= 0; y-- {
		row := pix[y*w:][:len(below)]
		for x, d := range row {
			// Distances order as their bits do, which are quicker to compare.
			row[x] = math.Float32frombits(min(math.Float32bits(d), math.Float32bits(below[x]+1)))
		}
		below = row
	}
}

// A parabola is the squared distance along a row to one background pixel.
type parabola struct {
	x, lift int64 // its apex: the pixel's column, and the square of its distance from the row
	start   int64 // the column from which it is the lowest
}

func (p parabola) at(x int64) int64 { return (x-p.x)*(x-p.x) + p.lift }

// rowDistances turns distances within columns into distances in the plane. No
// nearest pixel lies beyond a background pixel of the same row, so each run of
// foreground is solved on its own.
func rowDistances(row []float32, outside float32, envelope []parabola) {
	for start := 0; start < len(row); start++ {
		end := start
		for end < len(row) && row[end] != 0 {
			end++
		}
		if end == start {
			continue
		}
		envelope = envelope[:0]
		for x := start - 1; x <= end; x++ {
			d := outside
			if x >= 0 && x < len(row) {
				d = row[x]
			}
			if d <= math.MaxFloat32 {
				envelope = lower(envelope, parabola{int64(x), int64(d) * int64(d), int64(start)})
			}
		}
		for x, i := end-1, len(envelope)-1; x >= start && i >= 0; x-- {
			for envelope[i].start > int64(x) {
				i--
			}
			row[x] = float32(math.Sqrt(float64(envelope[i].at(int64(x)))))
		}
		start = end
	}
}

// lower adds p, which lies to the right of all others, to a lower envelope.
func lower(envelope []parabola, p parabola) []parabola {
	for ; len(envelope) > 0; envelope = envelope[:len(envelope)-1] {
		if q := envelope[len(envelope)-1]; q.at(q.start) <= p.at(q.start) {
			// They cross at or after q.start. Rounding towards zero is
			// rounding down, as that is not negative.
			p.start = 1 + (p.x*p.x-q.x*q.x+p.lift-q.lift)/(2*(p.x-q.x))
			if p.start > math.MaxInt32 {
				return envelope
			}
			break
		}
	}
	return append(envelope, p)
}
