package main

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

// A row is an operation on a picture. peers.py has the same rows, under the same names.
type row struct {
	operation, picture string
	// prepare returns the call to time, and a summary of that call's last result.
	prepare func(picture string) (call func(), result func() float64)
}

func (r row) name() string { return r.operation + "/" + r.picture }

// moveRow is the whole command against a peer that only reads its photos. It counts in no summary.
const moveRow = "Move/phone"

// toPhoto takes a pixel of a rectified board to its place in the photo.
var toPhoto = must(grid.FitHomography(
	[]r2.Vec{{}, {X: 576}, {X: 576, Y: 640}, {Y: 640}},
	[]r2.Vec{{X: 520, Y: 60}, {X: 1400, Y: 80}, {X: 1520, Y: 1040}, {X: 400, Y: 1000}}))

// tunedRows are the inner loops, each with its destination to reuse.
func tunedRows() (all []row) {
	add := func(operation string, prepare func(string) (func(), func() float64), pictures ...string) {
		for _, picture := range pictures {
			all = append(all, row{operation, picture, prepare})
		}
	}
	masks := []string{"page", "lines", "regions", "change"}
	withElement := func(f func(dst, src *morph.Mask, e morph.Element, opts *morph.Options) *morph.Mask, e morph.Element) func(dst, src *morph.Mask) *morph.Mask {
		return func(dst, src *morph.Mask) *morph.Mask { return f(dst, src, e, nil) }
	}
	add("Dilate3x3", toMask(mask, withElement(morph.Dilate, morph.Rect(3, 3))), masks...)
	add("Open21x1", toMask(mask, withElement(morph.Open, morph.Rect(21, 1))), masks...)
	add("CloseDisk4", toMask(mask, withElement(morph.Close, morph.Disk(4))), masks...)
	add("DilateDisk12", toMask(mask, withElement(morph.Dilate, morph.Disk(12))), masks...)
	add("FillHoles", toMask(mask, func(dst, src *morph.Mask) *morph.Mask { return morph.FillHoles(dst, src, nil) }), masks...)
	add("Thin", toMask(mask, func(dst, src *morph.Mask) *morph.Mask { return morph.Thin(dst, src, nil) }), "page", "lines")
	var finder blob.Finder
	add("Components", toCount(mask, func(src *morph.Mask) int { return len(finder.Find(src, nil)) }), masks...)
	add("Split", toCount(mask, func(src *morph.Mask) int { return len(blob.Split(src, nil)) }), "regions")
	add("Distance", reusing(mask, func(dst *morph.DistanceMap, src *morph.Mask) *morph.DistanceMap {
		return morph.Distance(dst, src, &morph.DistanceOptions{Border: morph.Ignore})
	}, func(d *morph.DistanceMap) float64 { return sum(d.Pix) }), masks...)

	add("DiffThreshold", toMask(pair, func(dst *morph.Mask, src [2]*image.Gray) *morph.Mask {
		return morph.ThresholdDiff(dst, src[0], src[1], 25, 255)
	}), "photo")
	add("Otsu", toMask(grey, func(dst *morph.Mask, src *image.Gray) *morph.Mask {
		return morph.ThresholdOtsu(dst, src)
	}), "photo")
	add("ThresholdMean", toMask(grey, func(dst *morph.Mask, src *image.Gray) *morph.Mask {
		return morph.ThresholdMean(dst, src, 15, -255, -10)
	}), "photo")
	add("Sauvola", toMask(grey, func(dst *morph.Mask, src *image.Gray) *morph.Mask { return morph.ThresholdSauvola(dst, src, 15, 0.2) }), "photo")
	square, disk := morph.Rect(15, 15), morph.Disk(15)
	add("OpenGray15x15", toGrey(func(dst, src *image.Gray) *image.Gray { return morph.OpenGray(dst, src, square, nil) }), "photo")
	add("TopHatGrayDisk15", toGrey(func(dst, src *image.Gray) *image.Gray { return morph.TopHatGray(dst, src, disk, nil) }), "photo")
	flat := image.Rect(0, 0, 576, 640)
	prepared := grid.NewMap(flat.Size(), toPhoto.Apply, &grid.MapOptions{Bilinear: true})
	add("Rectify", toGrey(func(dst, src *image.Gray) *image.Gray { return prepared.Gray(dst, src) }), "photo")
	add("WarpOnce", toGrey(func(dst, src *image.Gray) *image.Gray {
		return grid.WarpGray(dst, src, toPhoto.Inverse(), flat, &grid.WarpOptions{Bilinear: true})
	}), "photo")
	add("Hough", toCount(grey, func(src *image.Gray) int { return len(circle.Hough(src, 30, 55, nil)) }), "photo")

	add("Decode", toCount(jpegFile, decode), "webcam", "phone")
	command := filepath.Join(filepath.Dir(must(os.Executable())), "crescent")
	add("Move", toCount(func(name string) string { return name }, func(name string) int {
		return strings.Count(must(output(exec.Command(command, "move", name+".jpg", name+"-next.jpg"))), playedMove)
	}), "phone")
	return all
}

func grey(name string) *image.Gray    { return must(frame.Load(name + ".png")).(*image.Gray) }
func mask(name string) *morph.Mask    { return morph.Threshold(nil, grey(name), 128, 255) }
func pair(name string) [2]*image.Gray { return [2]*image.Gray{grey(name), grey("next")} }
func jpegFile(name string) []byte     { return must(os.ReadFile(name + ".jpg")) }

func decode(file []byte) int {
	size := must(frame.Decode(bytes.NewReader(file), nil)).Bounds().Size()
	return size.X * size.Y
}

// reusing prepares an operation that is handed its last result as a destination.
func reusing[In, Out any](load func(string) In, f func(Out, In) Out, summary func(Out) float64) func(string) (func(), func() float64) {
	return func(picture string) (func(), func() float64) {
		src := load(picture)
		var dst Out
		return func() { dst = f(dst, src) }, func() float64 { return summary(dst) }
	}
}

// toMask refuses a result that is all but empty or full, for which much of the work is skipped.
func toMask[In any](load func(string) In, f func(*morph.Mask, In) *morph.Mask) func(string) (func(), func() float64) {
	return reusing(load, f, func(m *morph.Mask) float64 {
		n := float64(m.Count())
		if share := n / float64(m.Bounds().Dx()*m.Bounds().Dy()); share < 0.001 || share > 0.99 {
			panic(fmt.Sprintf("a result has a foreground of %.2f%%", 100*share))
		}
		return n
	})
}

func toGrey(f func(dst, src *image.Gray) *image.Gray) func(string) (func(), func() float64) {
	return reusing(grey, f, func(img *image.Gray) float64 { return sum(img.Pix) })
}

func toCount[In any](load func(string) In, f func(In) int) func(string) (func(), func() float64) {
	return reusing(load, func(_ int, src In) int { return f(src) }, func(n int) float64 { return float64(n) })
}

func sum[T uint8 | float32](pix []T) (total float64) {
	for _, v := range pix {
		total += float64(v)
	}
	return total
}

// timeRows prints a line for each row.
func timeRows(library string, rows []row, limit time.Duration) {
	for _, r := range rows {
		call, result := r.prepare(r.picture)
		fmt.Printf("%s %s %d %.0f\n", r.name(), library, fastest(call, limit).Nanoseconds(), result())
	}
}

// fastest returns the time of a call in the fastest batch of about 10 ms, which is the figure
// that a busy machine disturbs least. peers.py does the same.
func fastest(call func(), limit time.Duration) time.Duration {
	batch := func(n int) time.Duration {
		start := time.Now()
		for range n {
			call()
		}
		return max(1, time.Since(start)/time.Duration(n))
	}
	least := batch(1)
	// The first calls of a large row get new pages from the system, so there are always a few more.
	for n, start := 0, time.Now(); time.Since(start) < limit || n < 6 && time.Since(start) < 8*limit; n++ {
		least = min(least, batch(max(1, int(10*time.Millisecond/least))))
	}
	return least
}
