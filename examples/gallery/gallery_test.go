package gallery

import (
	"bytes"
	"encoding/binary"
	"flag"
	"image"
	"image/png"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/morph"
)

var update = flag.Bool("update", false, "rewrite the pictures in docs/images/gallery")

// A job prints what it finds in a picture, and returns a picture of that if it has one.
type job func(out io.Writer, picture image.Image) (image.Image, error)

// run returns what j prints and draws.
func (j job) run(t *testing.T, picture image.Image) (string, image.Image) {
	t.Helper()
	var out strings.Builder
	result, err := j(&out, picture)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), result
}

// Each job prints what the page says, and it and its picture give the page's pictures.
func TestGallery(t *testing.T) {
	page, err := os.ReadFile("../../docs/gallery.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name    string
		picture func() image.Image
		job     job
	}{
		{"coins", touchingCoins, countCoins},
		{"uneven", unevenCoins, countInUnevenLight},
		{"page", shadedPage, cleanPage},
		{"skew", skewedPage, straightenPage},
		{"branches", branches, measureBranches},
		{"sweets", sweets, countByColour},
		{"scan", stainedScan, archiveTwoPages},
		{"table", clutteredTable, flattenVerse},
		{"matches", func() image.Image { return drawMatches(nil) }, keepRightMatches},
		{"checkerboard", checkerboard, measureCheckerboard},
		{"sudoku", sudoku, readSudoku},
		{"go", goBoard, readGoBoard},
		{"wells", wells, placeWells},
		{"lens", firstCheckerboard, calibrateFromThree},
		{"wide", wideDots, measureWideDots},
		{"defects", faultyCircuit, compareWithGolden},
		{"road", func() image.Image { return road(roadFrames - 1) }, watchRoad},
		{"soft", softDots, measureSoftEdge},
		{"cracks", crackedRoad, measureCracks},
		{"bricks", bricks, findNothing},
	} {
		t.Run(c.name, func(t *testing.T) {
			picture := c.picture()
			checkPicture(t, c.name, picture)
			out, result := c.job.run(t, picture)
			if result != nil {
				checkPicture(t, c.name+"-result", result)
			}
			if !strings.Contains(strings.ReplaceAll(string(page), "\r\n", "\n"), "```text\n"+out+"```") {
				t.Errorf("the page lacks the output\n%s", out)
			}
			if gray, ok := picture.(*image.Gray); ok && c.name != "lens" && c.name != "wide" { // grid works at 8 bits
				c.job.checkDepths(t, gray, out)
			}
		})
	}
}

func keepRightMatches(out io.Writer, _ image.Image) (image.Image, error) {
	from, to := matches()
	inliers, err := fitMatches(out, from, to)
	return drawMatches(inliers), err
}

// checkDepths holds what a job prints of a grey picture against what it prints at 10, 12 and 16 bits.
func (j job) checkDepths(t *testing.T, photo *image.Gray, want string) {
	t.Helper()
	levels := regexp.MustCompile(`mean grey .*`) // which are at the picture's own depth
	for _, bits := range []int{10, 12, 16} {
		deep := image.NewGray16(photo.Rect)
		for i, v := range photo.Pix {
			binary.BigEndian.PutUint16(deep.Pix[2*i:], uint16(v)<<(bits-8))
		}
		if got, _ := j.run(t, deep); levels.ReplaceAllString(got, "") != levels.ReplaceAllString(want, "") {
			t.Errorf("%d bits give\n%s", bits, got)
		}
	}
}

// checkPicture allows for a few pixels that another processor rounds the other way.
func checkPicture(t *testing.T, name string, got image.Image) {
	t.Helper()
	path := "../../docs/images/gallery/" + name + ".png"
	if *update {
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, got); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want := load(t, path)
	if got.Bounds() != want.Bounds() {
		t.Fatalf("%s has the bounds %v, but is drawn with %v", path, want.Bounds(), got.Bounds())
	}
	if n := morph.ThresholdDiff(nil, got, want, 8, 255).Count(); n > got.Bounds().Dx()*got.Bounds().Dy()/200 {
		t.Errorf("%d pixels of %s are out of date; -update rewrites it", n, path)
	}
}

func load(t *testing.T, path string) image.Image {
	t.Helper()
	img, err := frame.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return img
}
