package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/picturetest"
	"github.com/crescent/crescent/morph"
)

// specimens returns a picture of each type, with an origin off zero and with a random alpha if asked.
func specimens(r image.Rectangle, translucent bool) []image.Image {
	rng := rand.New(rand.NewPCG(1, 2))
	var all []image.Image
	for _, img := range []draw.Image{
		image.NewGray(r), image.NewGray16(r), image.NewRGBA(r), image.NewRGBA64(r), image.NewNRGBA(r), image.NewNRGBA64(r),
		image.NewCMYK(r), image.NewPaletted(r, palette.WebSafe), image.NewPaletted(r, color.Palette{color.White, color.Black}), morph.NewMask(r),
	} {
		for i := range r.Dx() * r.Dy() {
			c := color.NRGBA64{uint16(rng.Uint32()), uint16(rng.Uint32()), uint16(rng.Uint32()), 0xffff}
			if translucent {
				c.A = uint16(rng.Uint32())
			}
			img.Set(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx(), c)
		}
		all = append(all, img)
	}
	return all
}

// farthest returns the greatest difference of a channel, at 16 bits, between pictures with any origins.
func farthest(a, b image.Image) (most float64) {
	size, shift := a.Bounds().Size(), b.Bounds().Min.Sub(a.Bounds().Min)
	if b.Bounds().Size() != size {
		return math.Inf(1)
	}
	for i := range size.X * size.Y {
		p := a.Bounds().Min.Add(image.Pt(i%size.X, i/size.X))
		c, d := color.RGBA64Model.Convert(a.At(p.X, p.Y)).(color.RGBA64), color.RGBA64Model.Convert(b.At(p.X+shift.X, p.Y+shift.Y)).(color.RGBA64)
		for _, pair := range [][2]uint16{{c.R, d.R}, {c.G, d.G}, {c.B, d.B}, {c.A, d.A}} {
			most = max(most, math.Abs(float64(pair[0])-float64(pair[1])))
		}
	}
	return most
}

func sequence(pages ...Page) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		for _, p := range pages {
			if !yield(p, nil) {
				return
			}
		}
	}
}

func allPages(path string) (pages []Page, err error) {
	for page, err := range Pages(path, nil) {
		if err != nil {
			return pages, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

func TestSavedPicturesComeBack(t *testing.T) {
	dir := t.TempDir()
	for _, translucent := range []bool{false, true} {
		for _, img := range specimens(image.Rect(-3, 2, 68, 7), translucent) {
			for _, name := range []string{"a.png", "a.TIF"} {
				path, tolerance := filepath.Join(dir, name), 0.0
				if _, cmyk := img.(*image.CMYK); cmyk || img.ColorModel() == color.RGBAModel || img.ColorModel() == color.RGBA64Model {
					tolerance = 257 // PNG divides by alpha, and CMYK is converted
				}
				if err := Save(path, img, nil); err != nil {
					t.Fatal(err)
				}
				data, _ := os.ReadFile(path)
				if d := farthest(mustDecode(t, data), img); d > tolerance {
					t.Errorf("%T as %s is off by %v", img, name, d)
				}
				if name == "a.TIF" {
					if theirs, err := tiff.Decode(bytes.NewReader(data)); err != nil || farthest(theirs, img) > tolerance {
						t.Errorf("another decoder misreads %T: %v", img, err)
					}
				}
			}
		}
	}
}

func TestPagesKeepTheirOrderKindAndResolution(t *testing.T) {
	path := filepath.Join(t.TempDir(), "scan.tif")
	some := specimens(image.Rect(0, 0, 37, 5), false)
	tall := image.NewGray16(image.Rect(0, 0, 700, 400)) // of several strips
	tall.Pix[len(tall.Pix)-1] = 7
	want := []Page{{some[9], r2.Vec{X: 204, Y: 97.79}}, {tall, r2.Vec{X: 300, Y: 300}}, {some[0], r2.Vec{X: 300, Y: 300}}, {some[9], r2.Vec{X: 72, Y: 72}}}
	err := errors.Join(
		SavePages(path, sequence(want[0], Page{Image: tall}, Page{Image: some[0]}, want[3]), &SaveOptions{DPI: 300}),
		SavePages(path, Pages(path, nil), nil))
	got, readErr := allPages(path)
	if err != nil || readErr != nil || len(got) != len(want) {
		t.Fatalf("%d pages: %v, %v", len(got), err, readErr)
	}
	for i, page := range got {
		if page.DPI != want[i].DPI || farthest(page.Image, want[i].Image) > 0 {
			t.Errorf("page %d, at %v, differs", i+1, page.DPI)
		}
	}
	data, _ := os.ReadFile(path)
	if p, err := readTIFFPage(data); err != nil || p.compression != tiffGroup4 || p.bits != 1 {
		t.Errorf("black and white is not in Group 4: %v", err)
	}

	cut := writeFile(t, t.TempDir(), "cut.tif", data[:len(data)-20])
	if got, err := allPages(cut); len(got) != 3 || !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), "cut.tif, page 4") {
		t.Errorf("cut off, %d pages and %v", len(got), err)
	}
	copy(data[len(data)-4:], data[4:])
	if got, err := allPages(writeFile(t, t.TempDir(), "loop.tif", data)); len(got) != 4 || err != nil {
		t.Errorf("in a loop, %d pages and %v", len(got), err)
	}
	for _, err := range Pages(path, &Limits{MaxPixels: 1000}) {
		readErr = err
	}
	if !errors.Is(readErr, ErrTooLarge) {
		t.Errorf("over the limit: %v", readErr)
	}
}

func TestPagesOfOtherWriters(t *testing.T) {
	pages, err := allPages("testdata/faults/pages.tif") // a fax, its thumbnail, and LZW that is stored turned
	if err != nil || len(pages) != 2 {
		t.Fatalf("%d pages: %v", len(pages), err)
	}
	if pages[0].DPI != (r2.Vec{X: 204, Y: 98}) || farthest(pages[0].Image, mustDecode(t, fixture(t, "kinds/bits.png"))) > 0 {
		t.Errorf("the fax, at %v, differs", pages[0].DPI)
	}
	turned := orientations[6].upright(mustDecode(t, fixture(t, "kinds/grey.png")))
	if pages[1].DPI != (r2.Vec{X: 254, Y: 300}) || farthest(pages[1].Image, turned) > 0 {
		t.Errorf("the turned page, at %v, differs", pages[1].DPI)
	}
}

func TestPagesThatShareTheirEntriesAreRefused(t *testing.T) {
	const n = 2000
	le := binary.LittleEndian
	data := slices.Clone(fixture(t, "faults/pages.tif"))
	first, _ := readTIFFDirectory(data)
	link := int(le.Uint32(data[4:])) + 2 + len(first.fields)*tiffEntrySize
	// Each entry marks a thumbnail, and ends in the count of a directory that starts with the next.
	start := len(data) + 2
	data = append(data, slices.Repeat([]byte{0, 0, n % 256, n / 256, 254, 0, typeShort, 0, 1, 0, 0, 0}, 2*n)...)
	for i := range n {
		le.PutUint16(data[start+i*tiffEntrySize+10:], 1)
		le.PutUint32(data[start+(n+i)*tiffEntrySize+2:], uint32(start+(i+1)*tiffEntrySize))
	}
	le.PutUint32(data[link:], uint32(start))
	if pages, err := allPages(writeFile(t, t.TempDir(), "a.tif", data)); len(pages) != 1 || !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), "overlap") {
		t.Errorf("%d pages: %v", len(pages), err)
	}
}

func TestPhotosKeepTheirResolution(t *testing.T) {
	for _, name := range []string{"a.png", "a.jpg"} {
		for _, dpi := range []float64{0, 300} {
			path := filepath.Join(t.TempDir(), name)
			err := Save(path, picturetest.After(), &SaveOptions{DPI: dpi})
			pages, readErr := allPages(path)
			if err != nil || readErr != nil || len(pages) != 1 {
				t.Fatal(name, err, readErr)
			}
			if p := pages[0]; p.DPI != (r2.Vec{X: dpi, Y: dpi}) || distance(p.Image, picturetest.After()) > compressionNoise || p.Image.ColorModel() == color.RGBA64Model {
				t.Errorf("%s came back as %T at %v", name, p.Image, p.DPI)
			}
		}
	}
}

func TestARefusalNamesItsCauseAndKeepsTheOldFile(t *testing.T) {
	dir, grey := t.TempDir(), Page{Image: image.NewGray(image.Rect(0, 0, 2, 2))}
	for says, c := range map[string]struct {
		name  string
		opts  SaveOptions
		pages []Page
	}{
		"must end in":   {"a.webp", SaveOptions{}, []Page{grey}},
		"several pages": {"a.png", SaveOptions{}, []Page{grey, grey}},
		"no pages":      {"a.tif", SaveOptions{}, nil},
		"empty":         {"a.tif", SaveOptions{}, []Page{grey, {Image: new(morph.Mask)}}},
		"resolution":    {"a.tif", SaveOptions{DPI: math.NaN()}, []Page{grey}},
		"quality":       {"a.jpg", SaveOptions{Quality: 101}, []Page{grey}},
		"16-bit":        {"a.jpg", SaveOptions{}, []Page{{Image: image.NewGray16(image.Rect(0, 0, 2, 2))}}},
	} {
		path := writeFile(t, dir, c.name, []byte("old"))
		err := SavePages(path, sequence(c.pages...), &c.opts)
		if kept, _ := os.ReadFile(path); string(kept) != "old" || !errors.Is(err, ErrCannotSave) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", says, err)
		}
	}
	if err := SavePages(filepath.Join(dir, "a.tif"), Pages(filepath.Join(dir, "none.tif"), nil), nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("from a missing file: %v", err)
	}
}

func BenchmarkSave(b *testing.B) {
	photo := picturetest.After()
	for name, img := range map[string]image.Image{"photo.png": photo, "photo.jpg": photo, "photo.tif": photo, "mask.tif": morph.ThresholdOtsu(nil, photo)} {
		b.Run(name, func(b *testing.B) {
			for path := filepath.Join(b.TempDir(), name); b.Loop(); {
				if err := Save(path, img, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkPages(b *testing.B) {
	path, page := filepath.Join(b.TempDir(), "scan.tif"), Page{Image: morph.ThresholdOtsu(nil, picturetest.After())}
	if err := SavePages(path, sequence(page, page, page), nil); err != nil {
		b.Fatal(err)
	}
	for b.ReportAllocs(); b.Loop(); {
		if _, err := allPages(path); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzPages(f *testing.F) {
	for _, name := range []string{"faults/pages.tif", "kinds/bits.g3-2d-fill-tiles.tif", "kinds/rgb.png"} {
		f.Add(fixture(f, name))
	}
	path := filepath.Join(f.TempDir(), "scan")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		for page, err := range Pages(path, &Limits{MaxPixels: 1 << 16}) {
			if err == nil && page.Image.Bounds().Empty() || err != nil && !errors.Is(err, ErrCorrupt) && !errors.Is(err, ErrFormat) && !errors.Is(err, ErrTooLarge) {
				t.Fatalf("a page is empty, or its error of no kind: %v", err)
			}
		}
	})
}
