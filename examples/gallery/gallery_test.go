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
			if gray, ok := picture.(*image.Gray); ok {
				c.job.checkDepths(t, gray, out, result)
			}
		})
	}
}

func keepRightMatches(out io.Writer, _ image.Image) (image.Image, error) {
	from, to := matches()
	inliers, err := fitMatches(out, from, to)
	return drawMatches(inliers), err
}

// checkDepths holds what a job prints and draws of a grey picture against what it does at more bits.
func (j job) checkDepths(t *testing.T, photo *image.Gray, want string, drawn image.Image) {
	t.Helper()
	levels := regexp.MustCompile(`mean grey .*`) // which are at the picture's own depth
	depths := []int{10}
	if os.Getenv("CRESCENT_LONG") != "" {
		depths = append(depths, 12, 16)
	}
	for _, bits := range depths {
		deep := image.NewGray16(photo.Rect)
		for i, v := range photo.Pix {
			binary.BigEndian.PutUint16(deep.Pix[2*i:], uint16(v)<<(bits-8))
		}
		got, picture := j.run(t, deep)
		if levels.ReplaceAllString(got, "") != levels.ReplaceAllString(want, "") {
			t.Errorf("%d bits give\n%s", bits, got)
		}
		if drawn != nil && !alike(picture, drawn) {
			t.Errorf("%d bits give another picture", bits)
		}
	}
}

// alike allows for a few pixels that another processor or depth rounds the other way.
func alike(a, b image.Image) bool {
	return a.Bounds() == b.Bounds() && morph.ThresholdDiff(nil, a, b, 8, 255).Count() <= a.Bounds().Dx()*a.Bounds().Dy()/200
}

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
	if !alike(got, load(t, path)) {
		t.Errorf("%s is out of date; -update rewrites it", path)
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
