package blob

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// A LabelMap holds for each pixel of a rectangle the number of its blob, counted
// from 1, or 0 for the background.
type LabelMap struct {
	// Pix holds the labels. The one at (x, y) is
	// Pix[(y-Rect.Min.Y)*Stride + (x-Rect.Min.X)].
	Pix    []int32
	Stride int
	Rect   image.Rectangle
}

// At returns the label at (x, y), or 0 out of bounds.
func (l *LabelMap) At(x, y int) int {
	if !image.Pt(x, y).In(l.Rect) {
		return 0
	}
	return int(l.Pix[(y-l.Rect.Min.Y)*l.Stride+x-l.Rect.Min.X])
}

// Labels makes dst a label image with the bounds r, in which the pixels of
// blobs[i] are i+1, and returns it. A nil dst is allocated.
func Labels(dst *LabelMap, r image.Rectangle, blobs ...Blob) *LabelMap {
	if dst == nil {
		dst = new(LabelMap)
	}
	r = r.Canon()
	*dst = LabelMap{Pix: kernel.Zeros(dst.Pix, r.Dx()*r.Dy()), Stride: r.Dx(), Rect: r}
	for i, b := range blobs {
		for _, run := range b.Runs() {
			if part := run.rect().Intersect(r).Sub(r.Min); !part.Empty() {
				row := dst.Pix[part.Min.Y*dst.Stride:][part.Min.X:part.Max.X]
				for x := range row {
					row[x] = int32(i + 1)
				}
			}
		}
	}
	return dst
}

// FromLabels returns a blob for each label other than 0 that occurs in l, in
// ascending order of label. It undoes [Labels]. The pixels of a label make one blob
// even if they are not connected.
func FromLabels(l *LabelMap) []Blob {
	runs, places := l.runs(), map[int32]int32{}
	for _, run := range runs {
		places[run.label] = 0
	}
	for i, label := range slices.Sorted(maps.Keys(places)) {
		places[label] = int32(i + 1)
	}
	for i := range runs {
		runs[i].label = places[runs[i].label]
	}
	return assemble(runs, len(places), morph.Eight)
}

// row returns the i-th row of l from the top.
func (l *LabelMap) row(i int) []int32 { return l.Pix[i*l.Stride:][:l.Rect.Dx()] }

// runs returns the maximal runs of each label other than 0, in raster order.
func (l *LabelMap) runs() []labelledRun {
	if l.Rect.Empty() {
		return nil
	}
	var runs []labelledRun
	for i := range l.Rect.Dy() {
		runs = appendRuns(runs, l.row(i), l.Rect.Min.X, l.Rect.Min.Y+i)
	}
	return runs
}

// RGBA draws l into dst, and returns it. The background is black, and each label has
// a bright colour that is always the same and is far from those of the next few. It
// treats dst as [morph.Mask.Gray] does.
func (l *LabelMap) RGBA(dst *image.RGBA) *image.RGBA {
	dst = pixels.SizeRGBA(dst, l.Rect)
	label, c := 0, color.RGBA{A: 255}
	for y := l.Rect.Min.Y; y < l.Rect.Max.Y; y++ {
		for x := l.Rect.Min.X; x < l.Rect.Max.X; x++ {
			if next := l.At(x, y); next != label {
				label, c = next, labelColor(next)
			}
			dst.SetRGBA(x, y, c)
		}
	}
	return dst
}

// ErrLabelRange reports a label that 16 bits cannot hold.
var ErrLabelRange = errors.New("a label is not from 0 to 65535")

// Gray16 makes dst a picture whose levels are the labels, and returns it. PNG and TIFF save that
// exactly, as ImageJ and scikit-image read labels. It treats dst as [morph.Mask.Gray] does.
func (l *LabelMap) Gray16(dst *image.Gray16) (*image.Gray16, error) {
	dst = pixels.SizeGray16(dst, l.Rect)
	for i := range l.Rect.Dy() {
		out := dst.Pix[i*dst.Stride:]
		for x, label := range l.row(i) {
			if label < 0 || label > math.MaxUint16 {
				return nil, fmt.Errorf("%w: it is %d", ErrLabelRange, label)
			}
			binary.BigEndian.PutUint16(out[2*x:], uint16(label))
		}
	}
	return dst, nil
}

// ReadLabels makes dst the grey levels of src, at its own depth, and returns it. It undoes
// [LabelMap.Gray16]. A nil dst is allocated.
func ReadLabels(dst *LabelMap, src image.Image) *LabelMap {
	dst = Labels(dst, src.Bounds())
	levels := make([]uint16, dst.Rect.Dx())
	for i := 0; i < dst.Rect.Dy() && len(levels) > 0; i++ {
		pixels.Levels(levels, src, dst.Rect.Min.X, dst.Rect.Min.Y+i)
		for x, v := range levels {
			dst.Pix[i*dst.Stride+x] = int32(v)
		}
	}
	return dst
}

// labelColor steps round the circle of hues by the golden angle, which spreads any
// number of steps evenly, and through three degrees of paleness.
func labelColor(label int) color.RGBA {
	if label == 0 {
		return color.RGBA{A: 255}
	}
	const goldenTurn = (1 << 32) / math.Phi
	hue := int(uint32(label) * uint32(math.Round(goldenTurn)) >> 16 * 6 >> 8) // 256 to a sixth of the circle
	floor := 30 + 45*int(uint32(label)%3)
	channel := func(sixths int) uint8 {
		away := (hue + 256*sixths) % (6 * 256)
		return uint8(255 - (255-floor)*max(min(away, 4*256-away, 256), 0)/256)
	}
	return color.RGBA{R: channel(5), G: channel(3), B: channel(1), A: 255}
}
