package circle

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// SegmentOptions adjust [Segment]. Nil and zero fields mean the defaults.
type SegmentOptions struct {
	// MinScore is the least share of its enclosing circle that a region must fill.
	// The default is 0.7, which a square, at 0.64, does not reach.
	MinScore float64
}

// Segment returns the enclosing circles, with a radius from minRadius to maxRadius,
// of the round regions of img whose colour match accepts, in raster order of their tops.
//
// Small gaps and holes are filled first, so a printed ring or a face with
// lettering counts as its whole disk. Then whatever is under two thirds as wide as the
// smallest circle is removed, such as the lines of a board. Disks that overlap
// further than that are one region, which is not round; [Hough] can part those.
func Segment(img image.Image, match func(color.RGBA) bool, minRadius, maxRadius float64, opts *SegmentOptions) []Detection {
	minScore := 0.7
	if opts != nil {
		minScore = cmp.Or(opts.MinScore, minScore)
	}
	r := img.Bounds()
	minRadius = max(minRadius, 0)
	if r.Empty() || !(minRadius <= min(maxRadius, float64(max(r.Dx(), r.Dy())))) {
		return nil
	}
	m := morph.NewMask(r)
	var line image.RGBA
	for y := r.Min.Y; y < r.Max.Y; y++ {
		pixels.Crop(&line, img, image.Rect(r.Min.X, y, r.Max.X, y+1))
		for x := r.Min.X; x < r.Max.X; x++ {
			if match(line.RGBAAt(x, y)) {
				m.SetBit(x, y, true)
			}
		}
	}
	morph.Close(m, m, morph.Disk(int(minRadius/12)), nil)
	fillSmallHoles(m, maxRadius)
	morph.Open(m, m, morph.Disk(int(minRadius*2/3)), nil)

	var found []Detection
	for _, b := range blob.Find(m, nil) {
		c := Around(b)
		c.Radius += 0.25 // the outermost centres lie, on average, this far inside a true edge
		score := min(float64(b.Area)/(math.Pi*c.Radius*c.Radius), 1)
		if c.Radius >= minRadius && c.Radius <= maxRadius && score >= minScore {
			found = append(found, Detection{c, score})
		}
	}
	return found
}

// fillSmallHoles fills the holes that fit in a circle of maxRadius. Larger ones, such as
// the cells of a board whose lines match the colour, would swallow the disks among them.
func fillSmallHoles(m *morph.Mask, maxRadius float64) {
	holes := morph.FillHoles(nil, m, nil)
	morph.AndNot(holes, holes, m)
	small := blob.Select(blob.Find(holes, &blob.Options{Connectivity: morph.Four}), func(b blob.Blob) bool {
		return float64(max(b.Bounds.Dx(), b.Bounds.Dy())) <= maxRadius || Around(b).Radius <= maxRadius
	})
	morph.Or(m, m, blob.Mask(holes, m.Bounds(), small...))
}
