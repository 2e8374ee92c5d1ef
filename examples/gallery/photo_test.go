package gallery

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

func countByColour(out io.Writer, photo image.Image) (image.Image, error) {
	table := morph.ThresholdHSV(nil, photo, morph.HSV{V: 0.5}, morph.HSV{H: 360, S: 0.35, V: 1}) // pale, of any hue
	things := blob.Despeckle(nil, morph.Not(nil, table), 100, 30, nil)                           // without crumbs and highlights
	counts, marked := map[string]int{}, paint.Canvas(photo)
	for i, b := range blob.Split(things, nil) {
		c := morph.ToHSV(b.MeanColor(photo))
		name := [12]string{"red", "orange", "yellow", "green", "green", "green", "blue", "blue", "blue", "purple", "purple", "red"}[int(c.H+20)/30%12]
		if c.V < 0.4 {
			name = "brown"
		}
		counts[name]++
		paint.Outline(marked, b.Contour(), 1.5, color.Black)
		paint.Text(marked, b.Centroid, fmt.Sprint(i+1), 14, color.White)
	}
	fmt.Fprintln(out, counts)
	return marked, nil
}

func archiveScan(from, to string) error {
	return frame.SavePages(to, func(yield func(frame.Page, error) bool) {
		for page, err := range frame.Pages(from, nil) {
			if err == nil {
				page.Image = morph.Not(nil, morph.ThresholdSauvola(nil, page.Image, 12, 0.2)) // black on white
			}
			if !yield(page, err) {
				return
			}
		}
	}, &frame.SaveOptions{DPI: 300}) // unless a page has its own
}

func flattenPage(photo image.Image, w, h float64) (flat image.Image, corners [4]r2.Vec, err error) {
	size, best := max(photo.Bounds().Dx(), photo.Bounds().Dy()), 0.0
	smooth := filter.Gaussian(new(image.Gray16), photo, float64(size)/600)
	masks, level := []*morph.Mask{morph.ThresholdOtsu(nil, smooth)}, float64(morph.Otsu16(smooth))
	for _, k := range []float64{0.02, 0.06, 0.15} { // from faint contrast to bold
		ink, edges := morph.ThresholdSauvola(nil, smooth, size/60, k), filter.Canny(nil, smooth, 4*k*level/3, 4*k*level)
		masks = append(masks, ink, morph.Not(nil, ink), morph.Not(nil, morph.Dilate(nil, edges, morph.Disk(size/300), nil)))
	}
	for _, m := range masks {
		for _, b := range blob.Find(morph.FillHoles(m, morph.ClearBorder(m, m, nil), nil), &blob.Options{MinArea: size * size / 50}) {
			q, hull := b.Quad(), float64(b.Area)/b.Solidity()
			area := r2.Cross(r2.Sub(q[2], q[0]), r2.Sub(q[3], q[1])) / 2
			if score := area * math.Pow(area/hull*b.Solidity(), 5); score > best { // large, and four-sided
				corners, best = q, score
			}
		}
	}
	view, err := grid.FitHomography(corners[:], []r2.Vec{{}, {X: w}, {X: w, Y: h}, {Y: h}})
	return grid.WarpGray(nil, filter.FullScale(photo), view, image.Rect(0, 0, int(w), int(h)), nil), corners, err
}
