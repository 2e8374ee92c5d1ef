package gallery

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/grid"
)

// sweets draws 18 that touch, in five colours by turns, each with a shadow and a highlight.
func sweets() image.Image {
	photo := paint.Canvas(shade(320, 240, func(p r2.Vec) float64 { return 245 - p.X/16 }))
	colours := []color.RGBA{{215, 25, 40, 255}, {245, 130, 20, 255}, {30, 170, 70, 255}, {40, 100, 225, 255}, {70, 40, 35, 255}}
	all := heap(18, -0.5)
	for _, c := range all {
		paint.Disc(photo, r2.Add(c.centre, r2.Vec{X: 3, Y: 3}), c.radius, color.NRGBA{A: 40})
	}
	for i, c := range all {
		paint.Disc(photo, c.centre, c.radius, colours[i%len(colours)])
		paint.Disc(photo, r2.Add(c.centre, polar(c.radius/2, 4)), c.radius/10, color.White)
	}
	return filter.Gaussian(photo, photo, 0.7)
}

// archiveTwoPages archives a scan that has a picture for its first page, and returns that page.
func archiveTwoPages(out io.Writer, first image.Image) (result image.Image, err error) {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		return nil, err
	}
	from, to := filepath.Join(dir, "scan.tif"), filepath.Join(dir, "archive.tif")
	err = frame.SavePages(from, func(yield func(frame.Page, error) bool) {
		_ = yield(frame.Page{Image: first}, nil) && yield(frame.Page{Image: verse(), DPI: r2.Vec{X: 600, Y: 600}}, nil)
	}, nil)
	err = errors.Join(err, archiveScan(from, to))
	for page, failure := range frame.Pages(to, nil) {
		if err = errors.Join(err, failure); err != nil {
			break
		}
		fmt.Fprintln(out, page.Image.Bounds().Size(), "at", page.DPI.X, "dots an inch")
		if result == nil {
			result = page.Image
		}
	}
	return result, errors.Join(err, os.RemoveAll(dir))
}

func stainedScan() image.Image {
	sheet := verse()
	return shade(320, 240, func(p r2.Vec) float64 {
		stain := 60 * math.Exp(-math.Pow((r2.Norm(r2.Sub(p, r2.Vec{X: 230, Y: 150}))-50)/25, 2))
		return (225 - stain) * (1 - 0.75*inkAt(sheet, r2.Scale(2, p)))
	})
}

// pageOnTable draws a page on grained wood, over some clutter and under a pen and a shadow.
func pageOnTable(seed uint64) (photo *image.Gray, corners [4]r2.Vec) {
	rng := rand.New(rand.NewPCG(seed, 7))
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }
	anywhere := func() r2.Vec { return r2.Vec{X: between(0, 320), Y: between(0, 240)} }
	wood := between(60, 170)
	table := paint.Canvas(shade(320, 240, func(p r2.Vec) float64 { return wood * (1 + 0.1*math.Sin(p.Y+3*math.Sin(p.X/50+p.Y/9))) }))
	for range 4 {
		at := anywhere()
		paint.Line(table, at, r2.Add(at, polar(40, between(0, 7))), between(3, 45), color.Gray{uint8(between(20, 200))})
		paint.Disc(table, anywhere(), between(8, 25), color.Gray{uint8(between(20, 200))})
	}
	turn := between(-0.2, 0.2)
	for i, angle := range []float64{3.785, 5.64, 0.644, 2.498} { // of a rectangle of 4 by 3
		corners[i] = r2.Add(r2.Vec{X: 160, Y: 120}, polar(between(115, 140), angle+turn))
	}
	lay := func(sheet *image.Gray) *image.Gray {
		return grid.WarpGray(nil, sheet, seen(640, 480, corners[:]...).Inverse(), table.Rect, nil)
	}
	draw.DrawMask(table, table.Rect, lay(verse()), image.Point{}, (*image.Alpha)(lay(whiteSheet(image.Rect(0, 0, 640, 480)))), image.Point{}, draw.Over)
	edge := r2.Add(corners[1], r2.Scale(between(0.3, 0.7), r2.Sub(corners[2], corners[1])))
	paint.Line(table, r2.Sub(edge, polar(15, 0.5)), r2.Add(edge, polar(45, 0.5)), 4, color.Gray{30})
	grey, shadow := filter.Gaussian(new(image.Gray), table, 0.5), between(0, 320)
	for i, v := range grey.Pix {
		x, y := float64(i%320), float64(i/320)
		grey.Pix[i] = uint8(float64(v) * (0.65 + 0.25/(1+math.Exp((shadow-x+0.3*y)/10))))
	}
	return grey, corners
}

func whiteSheet(r image.Rectangle) *image.Gray {
	sheet, _ := paper(r.Dx(), r.Dy(), 1)
	return sheet
}

func clutteredTable() image.Image {
	photo, _ := pageOnTable(0)
	return photo
}

func flattenVerse(out io.Writer, photo image.Image) (image.Image, error) {
	flat, corners, err := flattenPage(photo, 320, 240)
	fmt.Fprintf(out, "%.1f\n", corners)
	return flat, err
}

func checkCorners(t *testing.T, photo image.Image, want [4]r2.Vec, tolerance float64) {
	t.Helper()
	_, got, err := flattenPage(photo, 8, 8)
	for i := range want {
		if err != nil || r2.Norm(r2.Sub(got[i], want[i])) > tolerance {
			t.Errorf("the corners are %.0f, want %.0f: %v", got, want, err)
			break
		}
	}
}

func TestFlattenPageCarriesOver(t *testing.T) {
	for seed := range uint64(8) {
		photo, corners := pageOnTable(seed)
		checkCorners(t, photo, corners, 6)
	}
	checkCorners(t, sudoku(), [4]r2.Vec{{X: 78, Y: 22}, {X: 262, Y: 12}, {X: 290, Y: 226}, {X: 42, Y: 216}}, 4)
	if _, _, err := flattenPage(whiteSheet(image.Rect(0, 0, 90, 60)), 8, 8); !errors.Is(err, grid.ErrDegenerate) {
		t.Errorf("a blank picture gives %v", err)
	}
}

func TestRealSweetsAndSudoku(t *testing.T) {
	if got, _ := job(countByColour).run(t, load(t, realFiles(t, "smarties.png")[0])); got != "map[blue:3 brown:2 green:3 orange:2 red:4]\n" {
		t.Errorf("counted\n%s", got)
	}
	checkCorners(t, load(t, realFiles(t, "sudoku.png")[0]), [4]r2.Vec{{X: 73, Y: 85}, {X: 492, Y: 69}, {X: 520, Y: 521}, {X: 35, Y: 516}}, 4)
}
