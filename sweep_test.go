package crescent_test

import (
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

// BenchmarkSweep times the operations of the image packages with nothing reused: those on pictures
// with each type that a decoder returns, and all on a small and a large input. A slow path
// stands out in ns/pixel. Of siblings that share their code, such as the grey operators, it takes one.
func BenchmarkSweep(b *testing.B) {
	photo, err := frame.Load("testdata/before.jpg")
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []image.Point{{64, 64}, {1920, 1440}} {
		scale := float64(size.X) / float64(photo.Bounds().Dx())
		colour := grid.WarpRGBA(nil, photo, grid.Homography{scale, 0, 0, 0, float64(size.Y) / float64(photo.Bounds().Dy()), 0, 0, 0, 1},
			image.Rectangle{Max: size}, &grid.WarpOptions{Fill: color.White})
		run := func(operation, input string, prepare func() func()) {
			b.Run(fmt.Sprintf("op=%s/in=%s/size=%dx%d", operation, input, size.X, size.Y), func(b *testing.B) {
				b.ReportAllocs()
				for call := prepare(); b.Loop(); {
					call()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(size.X*size.Y), "ns/pixel")
			})
		}
		for _, kind := range pictureKinds {
			in := sync.OnceValue(func() image.Image { return kind.convert(colour) })
			for _, op := range pictureOperations(colour) {
				run(op.name, kind.name, func() func() { img := in(); return func() { op.call(img) } })
			}
		}
		for _, op := range maskOperations(morph.ThresholdMean(nil, colour, 7, -255, -10)) {
			run(op.name, "Mask", func() func() { return op.call })
		}
	}
}

func drawn[P draw.Image](blank func(image.Rectangle) P) func(*image.RGBA) image.Image {
	return func(src *image.RGBA) image.Image {
		dst := blank(src.Rect)
		draw.Draw(dst, src.Rect, src, image.Point{}, draw.Src)
		return dst
	}
}

func planar(src *image.RGBA) *image.NYCbCrA {
	dst := image.NewNYCbCrA(src.Rect, image.YCbCrSubsampleRatio420)
	for i := range dst.Y {
		at := dst.COffset(i%dst.YStride, i/dst.YStride)
		dst.Y[i], dst.Cb[at], dst.Cr[at] = color.RGBToYCbCr(src.Pix[4*i], src.Pix[4*i+1], src.Pix[4*i+2])
		dst.A[i] = 255
	}
	return dst
}

var pictureKinds = []struct {
	name    string
	convert func(*image.RGBA) image.Image
}{
	{"Gray", drawn(image.NewGray)}, {"Gray16", drawn(image.NewGray16)},
	{"YCbCr", func(src *image.RGBA) image.Image { return &planar(src).YCbCr }},
	{"NYCbCrA", func(src *image.RGBA) image.Image { return planar(src) }},
	{"RGBA", drawn(image.NewRGBA)}, {"NRGBA", drawn(image.NewNRGBA)},
	{"RGBA64", drawn(image.NewRGBA64)}, {"NRGBA64", drawn(image.NewNRGBA64)}, {"CMYK", drawn(image.NewCMYK)},
	{"Paletted", drawn(func(r image.Rectangle) *image.Paletted { return image.NewPaletted(r, palette.WebSafe) })},
	{"Transparent", func(src *image.RGBA) image.Image {
		dst := drawn(image.NewNRGBA)(src).(*image.NRGBA)
		draw.Draw(dst, image.Rect(0, 0, src.Rect.Dx()/4, src.Rect.Dy()), image.Transparent, image.Point{}, draw.Src)
		return dst
	}},
}

type operation[F any] struct {
	name string
	call F
}

func pictureOperations(like *image.RGBA) []operation[func(image.Image)] {
	r := like.Rect
	centre := r2.Vec{X: float64(r.Dx()) / 2, Y: float64(r.Dy()) / 2}
	turn, disk := grid.Rotation(0.1, centre), circle.Circle{Center: centre, Radius: centre.Y / 8}
	half := grid.NewMap(r.Max.Div(2), grid.Similarity(2, 0, r2.Vec{}).Apply, nil)
	blobs, box := blob.Find(morph.ThresholdMean(nil, like, 7, -255, -10), nil), morph.Rect(3, 3)
	return []operation[func(image.Image)]{
		{"Threshold", func(img image.Image) { morph.Threshold(nil, img, 128, 255) }},
		{"Threshold16", func(img image.Image) { morph.Threshold16(nil, img, 1<<15, math.MaxUint16) }},
		{"ThresholdDiff", func(img image.Image) { morph.ThresholdDiff(nil, img, img, 25, 255) }},
		{"ThresholdDiff16", func(img image.Image) { morph.ThresholdDiff16(nil, img, img, 999, math.MaxUint16) }},
		{"ThresholdOtsu", func(img image.Image) { morph.ThresholdOtsu(nil, img) }},
		{"ThresholdMean", func(img image.Image) { morph.ThresholdMean(nil, img, 15, -255, -10) }},
		{"ThresholdMean16", func(img image.Image) { morph.ThresholdMean16(nil, img, 15, -65535, -999) }},
		{"ThresholdSauvola", func(img image.Image) { morph.ThresholdSauvola(nil, img, 15, 0.2) }},
		{"ThresholdSauvola100", func(img image.Image) { morph.ThresholdSauvola(nil, img, 100, 0.2) }},
		{"DilateGray", func(img image.Image) { morph.DilateGray(nil, img, box, nil) }},
		{"TopHatGray16", func(img image.Image) { morph.TopHatGray16(nil, img, morph.Disk(7), nil) }},
		{"Gray", func(img image.Image) { filter.Gray(new(image.Gray), img) }},
		{"Extract", func(img image.Image) { filter.Extract(new(image.Gray), img, filter.Red) }},
		{"Gaussian", func(img image.Image) { filter.Gaussian(new(image.Gray), img, 2) }},
		{"GaussianRGBA", func(img image.Image) { filter.Gaussian(new(image.RGBA), img, 2) }},
		{"Box", func(img image.Image) { filter.Box(new(image.Gray), img, 7) }},
		{"Median", func(img image.Image) { filter.Median(new(image.Gray), img, 1) }},
		{"Sobel", func(img image.Image) { filter.Sobel(nil, img) }},
		{"Canny", func(img image.Image) { filter.Canny(nil, img, 5000, 15000) }},
		{"WarpGray", func(img image.Image) { grid.WarpGray(nil, img, turn, r, nil) }},
		{"WarpRGBA", func(img image.Image) { grid.WarpRGBA(nil, img, turn, r, nil) }},
		{"MapRGBA", func(img image.Image) { half.RGBA(nil, img) }},
		{"Difference", func(img image.Image) { _, _ = diff.Difference(img, img, nil) }},
		{"Hough", func(img image.Image) { circle.Hough(img, disk.Radius, 1.5*disk.Radius, nil) }},
		{"Refine", func(img image.Image) { circle.Refine(img, disk, nil) }},
		{"Isolines", func(img image.Image) { blob.Isolines(img, 60) }},
		{"Levels", func(img image.Image) {
			for _, b := range blobs {
				b.Levels(img)
			}
		}},
		{"Watershed", func(img image.Image) { blob.Watershed(nil, blobs, img, nil) }},
	}
}

func maskOperations(m *morph.Mask) []operation[func()] {
	r, blobs, skeleton, distances := m.Bounds(), blob.Find(m, nil), morph.Thin(nil, m, nil), morph.Distance(nil, m, nil)
	labels, disk := blob.Labels(nil, r, blobs...), morph.Disk(4)
	each := func(measure func(blob.Blob)) func() {
		return func() {
			for _, b := range blobs {
				measure(b)
			}
		}
	}
	return []operation[func()]{
		{"Dilate", func() { morph.Dilate(nil, m, disk, nil) }},
		{"TopHat", func() { morph.TopHat(nil, m, disk, nil) }},
		{"HitOrMiss", func() { morph.HitOrMiss(nil, m, morph.Rect(3, 1), morph.Rect(1, 3), nil) }},
		{"Xor", func() { morph.Xor(nil, m, skeleton) }},
		{"Not", func() { morph.Not(nil, m) }},
		{"Crop", func() { morph.Crop(nil, m, r.Inset(3)) }},
		{"Count", func() { m.Count() }},
		{"MaskGray", func() { m.Gray(nil) }},
		{"FillHoles", func() { morph.FillHoles(nil, m, nil) }},
		{"ClearBorder", func() { morph.ClearBorder(nil, m, nil) }},
		{"Flood", func() { morph.Flood(nil, m, r.Max.Div(2), nil) }},
		{"Reconstruct", func() { morph.Reconstruct(nil, m, skeleton, nil) }},
		{"Thin", func() { morph.Thin(nil, m, nil) }},
		{"Junctions", func() { morph.Junctions(nil, skeleton) }},
		{"Branches", func() { morph.Branches(skeleton) }},
		{"Prune", func() { morph.Prune(nil, skeleton, 8) }},
		{"Skew", func() { morph.Skew(m) }},
		{"Distance", func() { morph.Distance(nil, m, nil) }},
		{"DistanceGray", func() { distances.Gray(nil) }},
		{"ThresholdDistance", func() { morph.ThresholdDistance(nil, distances, 2, 9) }},
		{"Find", func() { blob.Find(m, nil) }},
		{"Split", func() { blob.Split(m, nil) }},
		{"BlobMask", func() { blob.Mask(nil, r, blobs...) }},
		{"Labels", func() { blob.Labels(nil, r, blobs...) }},
		{"FromLabels", func() { blob.FromLabels(labels) }},
		{"LabelsRGBA", func() { labels.RGBA(nil) }},
		{"Contour", each(func(b blob.Blob) { b.Contour() })},
		{"Polygon", each(func(b blob.Blob) { b.Polygon(1) })},
		{"MinRect", each(func(b blob.Blob) { b.MinRect() })},
		{"Quad", each(func(b blob.Blob) { b.Quad() })},
		{"Holes", each(func(b blob.Blob) { b.Holes() })},
		{"Moments", each(func(b blob.Blob) { b.Moments() })},
		{"Perimeter", each(func(b blob.Blob) { b.Perimeter() })},
		{"Around", each(func(b blob.Blob) { circle.Around(b) })},
		{"NewMap", func() { grid.NewMap(r.Max, grid.Rotation(0.1, r2.Vec{}).Apply, nil) }},
	}
}
