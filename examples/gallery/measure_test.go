package gallery

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

func findDefects(out io.Writer, golden, sample image.Image) (image.Image, error) {
	h, err := diff.Align(golden, sample, nil)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "turned by %.2f°, moved by %.1f\n", math.Atan2(h[3], h[0])*180/math.Pi, h.Apply(r2.Vec{}))
	aligned := grid.WarpGray(nil, morph.ThresholdOtsu(nil, sample), h.Inverse(), golden.Bounds(), &grid.WarpOptions{Fill: color.White})
	want := morph.ThresholdOtsu(nil, golden)
	wrong := morph.Xor(nil, want, morph.Threshold(nil, aligned, 128, 255))
	morph.AndNot(wrong, wrong, morph.Gradient(nil, want, morph.Disk(3), nil)) // an edge may be 3 pixels off
	morph.Open(wrong, wrong, morph.Disk(1), nil)
	morph.Crop(wrong, wrong, golden.Bounds().Inset(12)) // the sample may not show the rim
	marked := paint.Canvas(aligned)
	for _, defect := range blob.Find(morph.Close(wrong, wrong, morph.Disk(4), nil), nil) {
		fmt.Fprintln(out, "defect at", defect.Bounds)
		paint.Ring(marked, defect.Centroid, circle.Around(defect).Radius+8, 2, color.RGBA{R: 255, A: 255})
	}
	return marked, nil
}

func findWhatMoves(out io.Writer, video iter.Seq[image.Image]) *morph.Mask {
	var background diff.Background
	var moving *morph.Mask
	for picture := range video {
		moving = background.Feed(moving, picture)
	}
	for _, thing := range blob.Find(moving, &blob.Options{MinArea: 30}) { // in the last frame
		fmt.Fprintln(out, "something at", thing.Bounds)
	}
	return moving
}

func measureSoftEdge(out io.Writer, photo image.Image) (image.Image, error) {
	for _, radius := range []float64{35, 50} {
		dot := circle.Refine(photo, circle.Circle{Center: r2.Vec{X: 80, Y: 120}, Radius: radius}, nil)
		fmt.Fprintln(out, "from", radius, "to", dot)
	}
	light := morph.ThresholdOtsu(nil, photo)
	ground, _ := blob.Largest(blob.Find(light, nil))
	dot, _ := blob.Largest(blob.Find(morph.Not(nil, light), nil))
	halfway := (float64(dot.Levels(photo).Min) + float64(ground.Levels(photo).Max)) / 2
	marked := paint.Canvas(photo)
	for _, line := range blob.Isolines(photo, halfway) {
		if e, err := circle.FitEllipse(line.Points); err == nil && line.Area() > 100 {
			fmt.Fprintf(out, "ellipse at %.1f, radii %.1f and %.1f\n", e.Center, e.Major, e.Minor)
			paint.Outline(marked, line.Points, 1.5, color.RGBA{R: 255, A: 255})
		}
	}
	return marked, nil
}

func measureCracks(out io.Writer, photo image.Image) (image.Image, error) {
	depth := morph.BlackHatGray16(nil, filter.Gaussian(new(image.Gray16), photo, 1.6), morph.Disk(4), nil)
	all, _ := blob.Largest(blob.Find(morph.Not(nil, morph.NewMask(photo.Bounds())), nil))
	grain := all.Levels(depth).Mean // the depth of the road's own texture
	deeper := func(times float64) *morph.Mask {
		return morph.Threshold16(nil, depth, uint16(min(times*grain+1, math.MaxUint16)), math.MaxUint16)
	}
	m := morph.Close(nil, morph.Reconstruct(nil, deeper(2.5), deeper(5), nil), morph.Disk(2), nil)
	long := blob.Select(blob.Find(m, nil), func(b blob.Blob) bool { return b.MinRect().Length > 40 })
	lines := morph.Prune(nil, blob.Mask(m, m.Bounds(), long...), 10)
	for _, b := range morph.Branches(lines) {
		fmt.Fprintf(out, "%v to %v: %.0f pixels\n", b.Points[0], b.Points[len(b.Points)-1], b.Length)
	}
	return lines, nil
}
