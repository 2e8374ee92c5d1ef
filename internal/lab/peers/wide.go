package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

// These rows each start from an ordinary image or a file, and reuse nothing. wide.py makes their pictures.

func load(file string) image.Image { return must(frame.Load(file)) }

func pack(img image.Image) *morph.Mask { return morph.Threshold(nil, img, 128, 255) }

func otsu(img image.Image) *morph.Mask { return morph.ThresholdOtsu(nil, img) }

func rotation(degrees float64, r image.Rectangle) grid.Homography {
	return grid.Rotation(degrees*math.Pi/180, r2.Vec{X: float64(r.Dx()-1) / 2, Y: float64(r.Dy()-1) / 2})
}

// total sums the levels of a result, without alpha.
func total(result any) (t float64) {
	switch r := result.(type) {
	case *image.Gray:
		return sum(r.Pix)
	case *image.Gray16:
		for i := 0; i < len(r.Pix); i += 2 {
			t += 256*float64(r.Pix[i]) + float64(r.Pix[i+1])
		}
		return t
	case *image.RGBA:
		for i := 0; i < len(r.Pix); i += 4 {
			t += sum(r.Pix[i : i+3])
		}
		return t
	case *morph.DistanceMap:
		return sum(r.Pix)
	case *blob.LabelMap:
		for _, label := range r.Pix {
			t = max(t, float64(label))
		}
		return t
	case int:
		return float64(r)
	}
	return result.(float64)
}

// on returns a row that is named after its operation and its file.
func on[T any](operation, file string, f func(image.Image) T) row {
	return row{operation, strings.TrimSuffix(file, filepath.Ext(file)), func(string) (func(), func() float64) {
		src := load(file)
		var result T
		return func() { result = f(src) }, func() float64 { return total(result) }
	}}
}

func unpacked(operation, file string, f func(image.Image) *morph.Mask) row {
	return on(operation, file, func(src image.Image) *image.Gray { return f(src).Gray(nil) })
}

func binary(operation, file string, f func(_, _ *morph.Mask, _ morph.Element, _ *morph.Options) *morph.Mask, e morph.Element) row {
	return unpacked(operation, file, func(src image.Image) *morph.Mask { return f(nil, pack(src), e, nil) })
}

func levels[T any](operation, file string, f func(*T, image.Image, morph.Element, *morph.Options) *T, e morph.Element) row {
	return on(operation, file, func(src image.Image) *T { return f(nil, src, e, nil) })
}

func smoothed[T any](operation, file string, f func(*image.Gray, image.Image, T) *image.Gray, size T) row {
	return on(operation, file, func(src image.Image) *image.Gray { return f(nil, src, size) })
}

func eachBlob(operation string, f func(blob.Blob) float64) row {
	return on(operation, "page.pgm", func(src image.Image) (t float64) {
		for _, b := range blob.Find(pack(src), nil) {
			t += f(b)
		}
		return t
	})
}

func shape(size int, has func(x, y int) bool) morph.Element {
	m := morph.NewMask(image.Rect(0, 0, size, size))
	for i := range size * size {
		m.SetBit(i%size, i/size, has(i%size-size/2, i/size-size/2))
	}
	return morph.Shape(m)
}

func components(src image.Image) int { return len(blob.Find(pack(src), nil)) }

func distance(src image.Image) *morph.DistanceMap {
	return morph.Distance(nil, pack(src), &morph.DistanceOptions{Border: morph.Ignore})
}

func sauvola(src image.Image) *morph.Mask { return morph.ThresholdSauvola(nil, src, 15, 0.2) }

func rotate(src image.Image) *image.Gray {
	return grid.WarpGray(nil, src, rotation(7, src.Bounds()), src.Bounds(), nil)
}

func wideRows() []row {
	return slices.Concat(morphRows(), filterRows(), blobRows(), geometryRows(), motionRows, fileRows())
}

// largeRows are the jobs of 20 megapixels.
func largeRows() []row {
	return []row{
		smoothed("Gaussian2", "20M.pgm", filter.Gaussian, 2.0),
		smoothed("Median2", "20M.pgm", filter.Median, 2),
		unpacked("Sauvola", "20M.pgm", sauvola),
		levels("TopHatGrayDisk7", "20M.pgm", morph.TopHatGray, morph.Disk(7)),
		on("Rotate", "20M.pgm", rotate),
		on("Distance", "20M-mask.pgm", distance),
	}
}

func morphRows() []row {
	box, five := morph.Rect(3, 3), morph.Rect(5, 5)
	hit, miss := morph.Shape(morph.MustParse("... .## .#.")), morph.Shape(morph.MustParse("##. #.. ..."))
	return []row{
		unpacked("Otsu", "64.pgm", otsu),
		unpacked("Otsu", "ycbcr.jpg", otsu),
		unpacked("Otsu", "50M.pgm", otsu),
		unpacked("Otsu16", "deep.png", otsu),
		unpacked("Threshold", "rgba.png", pack),
		unpacked("Threshold16", "deep.png", func(src image.Image) *morph.Mask { return morph.Threshold16(nil, src, 32768, 65535) }),
		unpacked("ThresholdMean", "320.pgm", func(src image.Image) *morph.Mask { return morph.ThresholdMean(nil, src, 7, -255, -10) }),
		unpacked("ThresholdMean16", "deep.png", func(src image.Image) *morph.Mask { return morph.ThresholdMean16(nil, src, 15, -65535, -2570) }),
		unpacked("Sauvola", "rgba.png", sauvola),
		unpacked("ThresholdHSV", "rgba.png", func(src image.Image) *morph.Mask {
			return morph.ThresholdHSV(nil, src, morph.HSV{H: 0, S: 0.3, V: 0.2}, morph.HSV{H: 60, S: 1, V: 1})
		}),

		levels("DilateGray3x3", "64.pgm", morph.DilateGray, box),
		levels("DilateGray3x3", "photo.pgm", morph.DilateGray, box),
		levels("ErodeGray5x5", "50M.pgm", morph.ErodeGray, five),
		levels("GradientGrayCross", "photo.pgm", morph.GradientGray, morph.Disk(1)),
		levels("OpenGrayDiagonal", "photo.pgm", morph.OpenGray, shape(15, func(x, y int) bool { return x == y })),
		levels("DilateGray16-3x3", "deep.png", morph.DilateGray16, box),
		levels("TopHatGray16Disk7", "deep.png", morph.TopHatGray16, morph.Disk(7)),

		binary("Open3x3", "64-mask.pgm", morph.Open, box),
		binary("Dilate3x3", "ink.pgm", morph.Dilate, box),
		binary("DilateRing", "ink.pgm", morph.Dilate, shape(21, func(x, y int) bool { return 81 < x*x+y*y && x*x+y*y <= 100 })),
		binary("Close5x5", "50M-mask.pgm", morph.Close, five),
		unpacked("HitOrMiss", "page.pgm", func(src image.Image) *morph.Mask { return morph.HitOrMiss(nil, pack(src), hit, miss, nil) }),
		unpacked("Reconstruct", "photo.pgm", func(src image.Image) *morph.Mask {
			return morph.Reconstruct(nil, morph.Threshold(nil, src, 0, 127), morph.Threshold(nil, src, 0, 39), nil)
		}),
		unpacked("ClearBorder", "ink.pgm", func(src image.Image) *morph.Mask { return morph.ClearBorder(nil, pack(src), nil) }),
		on("Distance", "320-mask.pgm", distance),
		on("Skew", "tilted.pgm", func(src image.Image) float64 {
			angle, _ := morph.Skew(pack(src))
			return math.Abs(angle) * 180e3 / math.Pi
		}),
	}
}

func filterRows() []row {
	return []row{
		on("Gray", "rgba.png", func(src image.Image) *image.Gray { return filter.Gray(new(image.Gray), src) }),
		smoothed("Gaussian2", "320.pgm", filter.Gaussian, 2.0),
		smoothed("Gaussian2", "photo.pgm", filter.Gaussian, 2.0),
		smoothed("Gaussian12", "photo.pgm", filter.Gaussian, 12.0),
		smoothed("Box7", "photo.pgm", filter.Box, 7),
		smoothed("Median1", "320.pgm", filter.Median, 1),
		smoothed("Median1", "photo.pgm", filter.Median, 1),
		smoothed("Median7", "photo.pgm", filter.Median, 7),
		unpacked("Canny", "photo.pgm", func(src image.Image) *morph.Mask { return filter.Canny(nil, src, 50, 150) }),
	}
}

// blobRows each find the blobs, and then measure them all.
func blobRows() []row {
	lazily := func(file string) func() image.Image { return sync.OnceValue(func() image.Image { return load(file) }) }
	paper, seeds := lazily("paper.pgm"), lazily("seeds.pgm")
	return []row{
		on("Components", "64-mask.pgm", components),
		on("Components", "50M-mask.pgm", components),
		eachBlob("Contour", func(b blob.Blob) float64 { return float64(len(b.Contour())) }),
		eachBlob("Hull", func(b blob.Blob) float64 { return float64(len(b.Hull())) }),
		eachBlob("MinRect", func(b blob.Blob) float64 { r := b.MinRect(); return r.Length + r.Width }),
		eachBlob("Moments", func(b blob.Blob) float64 { m := b.Moments(); return m.XX + m.YY }),
		eachBlob("Perimeter", blob.Blob.Perimeter),
		eachBlob("Holes", func(b blob.Blob) float64 { return float64(len(b.Holes())) }),
		eachBlob("Levels", func(b blob.Blob) float64 { return b.Levels(paper()).Mean }),
		on("Labels", "page.pgm", func(src image.Image) *blob.LabelMap {
			return blob.Labels(nil, src.Bounds(), blob.Find(pack(src), nil)...)
		}),
		on("Watershed", "relief.pgm", func(src image.Image) *blob.LabelMap {
			return blob.Labels(nil, src.Bounds(), blob.Watershed(nil, blob.Find(pack(seeds()), nil), src, nil)...)
		}),
	}
}

func geometryRows() []row {
	return []row{
		on("Rotate", "320.pgm", rotate),
		on("Rotate", "phone.jpg", func(src image.Image) *image.RGBA {
			return grid.WarpRGBA(nil, src, rotation(7, src.Bounds()), src.Bounds(), nil)
		}),
		on("WarpRGBA", "rgba.png", func(src image.Image) *image.RGBA {
			return grid.WarpRGBA(nil, src, toPhoto.Inverse().Then(grid.Similarity(2, 0, r2.Vec{})), image.Rect(0, 0, 1152, 1280), nil)
		}),
		on("Hough5-10", "320.pgm", func(src image.Image) int { return len(circle.Hough(src, 5, 10, nil)) }),
		on("Hough4-12", "photo.pgm", func(src image.Image) int { return len(circle.Hough(src, 4, 12, nil)) }),
		on("Hough70-110", "10M.pgm", func(src image.Image) int { return len(circle.Hough(src, 70, 110, nil)) }),
		{"FitRobust", "matches", toCount(matches, func(pairs [2][]r2.Vec) int {
			_, inliers, _ := grid.FitHomographyRobust(pairs[0], pairs[1], nil)
			return len(slices.DeleteFunc(inliers, func(in bool) bool { return !in }))
		})},
		calibrateRow,
	}
}

func matches(name string) (pairs [2][]r2.Vec) {
	for line := range strings.Lines(string(must(os.ReadFile(name + ".txt")))) {
		var p, q r2.Vec
		must(fmt.Sscan(line, &p.X, &p.Y, &q.X, &q.Y))
		pairs[0], pairs[1] = append(pairs[0], p), append(pairs[1], q)
	}
	return pairs
}

// fileRows are whole jobs from a file, and then decoding alone.
func fileRows() []row {
	job := func(name, file string, f func(image.Image) int) row {
		return row{"Job", name, toCount(func(string) string { return file }, func(file string) int { return f(load(file)) })}
	}
	all := []row{job("coins", "coins.jpg", countCoins), job("scan", "scan.jpg", straightenScan), job("table", "paper.png", measureLetters)}
	for _, file := range append([]string{"progressive.jpg", "g4.tif"}, leftToLibraries...) {
		all = append(all, row{"Decode", file, toCount(func(file string) []byte { return must(os.ReadFile(file)) }, decode)})
	}
	return all
}

// leftToLibraries are in formats that other modules decode. They count in no summary.
var leftToLibraries = []string{"rgba.png", "1bit.png", "lzw.tif", "lossy.webp"}

func countCoins(photo image.Image) int {
	m := morph.Not(nil, otsu(photo))
	return len(blob.Split(morph.Open(m, m, morph.Disk(1), nil), nil))
}

func straightenScan(scan image.Image) int {
	ink, r := sauvola(scan), scan.Bounds()
	angle, _ := morph.Skew(morph.Open(ink, ink, morph.Rect(2, 2), nil))
	ink = pack(grid.WarpGray(nil, ink, rotation(-angle*180/math.Pi, r), r, nil))
	must(0, png.Encode(new(bytes.Buffer), morph.Not(nil, ink)))
	return ink.Count()
}

func measureLetters(photo image.Image) int {
	means := 0.0
	for _, b := range blob.Find(morph.Not(nil, otsu(photo)), nil) {
		means += b.Levels(photo).Mean
	}
	return int(means)
}
