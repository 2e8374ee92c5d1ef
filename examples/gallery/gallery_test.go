package gallery

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/morph"
)

var update = flag.Bool("update", false, "rewrite the pictures in docs/images/gallery")

// A job prints what it finds in a picture, and returns a picture of that.
type job func(out io.Writer, picture image.Image) image.Image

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
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			picture := c.picture()
			checkPicture(t, c.name, picture)
			checkPicture(t, c.name+"-result", c.job(&out, picture))
			if !strings.Contains(strings.ReplaceAll(string(page), "\r\n", "\n"), "```text\n"+out.String()+"```") {
				t.Errorf("the page lacks the output\n%s", &out)
			}
		})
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
