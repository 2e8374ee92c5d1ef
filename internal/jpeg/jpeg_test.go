package jpeg

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

// tolerance is how many levels a sample may be from that of package image/jpeg.
const tolerance = 2

var (
	ordinary = []string{"410.jpg", "411.jpg", "420.jpg", "422.jpg", "440.jpg", "444.jpg"}
	// Package image/jpeg refuses or misreads these.
	uncommon = []string{"luma-3x1.jpg", "rgb-subsampled.jpg", "cmyk-422.jpg", "chroma-2x1-progressive.jpg", "luma-1x4-progressive.jpg", "progressive-restarts.jpg"}
)

// samples returns a pixel as the file has it.
func samples(img image.Image, x, y int) [4]uint8 {
	switch c := img.At(x, y).(type) {
	case color.YCbCr:
		return [4]uint8{c.Y, c.Cb, c.Cr}
	case color.CMYK:
		return [4]uint8{c.C, c.M, c.Y, c.K}
	default:
		rgb := color.RGBAModel.Convert(c).(color.RGBA)
		return [4]uint8{rgb.R, rgb.G, rgb.B}
	}
}

// furthest returns the largest difference between samples within r.
func furthest(a, b image.Image, r image.Rectangle) (levels int) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			p, q := samples(a, x, y), samples(b, x, y)
			for i := range p {
				levels = max(levels, int(max(p[i], q[i])-min(p[i], q[i])))
			}
		}
	}
	return levels
}

func agreesWithStandard(d *Decoder, file []byte, tolerance int) error {
	want, err := jpeg.Decode(bytes.NewReader(file))
	if err != nil {
		return err
	}
	got, err := d.Decode(file, 0)
	if err != nil {
		return err
	}
	if got.Bounds() != want.Bounds() || reflect.TypeOf(got) != reflect.TypeOf(want) {
		return fmt.Errorf("got %T of %v, want %T of %v", got, got.Bounds(), want, want.Bounds())
	}
	if levels := furthest(got, want, want.Bounds()); levels > tolerance {
		return fmt.Errorf("off by %d levels", levels)
	}
	return nil
}

// drawFile returns a small file of any size, quality and roughness, grey or in colour.
func drawFile(t *rapid.T) []byte {
	side := rapid.IntRange(1, 70)
	bounds := image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height"))
	pattern := rapid.SliceOfN(rapid.Byte(), 1, 99).Draw(t, "pattern")
	pix := bytes.Repeat(pattern, 4*bounds.Dx()*bounds.Dy()/len(pattern)+1)
	var img image.Image = &image.RGBA{Pix: pix, Stride: 4 * bounds.Dx(), Rect: bounds}
	if rapid.Bool().Draw(t, "grey") {
		img = &image.Gray{Pix: pix, Stride: bounds.Dx(), Rect: bounds}
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: 101 - rapid.IntRange(1, 100).Draw(t, "loss")}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// One decoder takes all the files, so nothing of a picture may leak into the next.
func TestAgreesWithTheStandardLibrary(t *testing.T) {
	var d Decoder
	for _, name := range append(slices.Clone(ordinary), "progressive.jpg") {
		if err := agreesWithStandard(&d, picturetest.File(name), tolerance); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	// Each ink is a sum of samples.
	if err := agreesWithStandard(&d, picturetest.File("cmyk.jpg"), 3*tolerance); err != nil {
		t.Errorf("cmyk.jpg: %v", err)
	}
	rapid.Check(t, func(t *rapid.T) {
		if err := agreesWithStandard(&d, drawFile(t), tolerance); err != nil {
			t.Error(err)
		}
	})
}

func TestComponentsMayShareAnIdentifier(t *testing.T) {
	file := picturetest.File("420.jpg")
	same := slices.Clone(file)
	frame, scan := bytes.Index(file, []byte{0xff, MarkerSOF0}), bytes.Index(file, []byte{0xff, markerSOS})
	for i := range 3 {
		same[frame+10+3*i], same[scan+5+2*i] = 1, 1
	}
	if want := mustDecode(t, file, 0); furthest(mustDecode(t, same, 0), want, want.Bounds()) != 0 {
		t.Error("the pictures differ")
	}
}

func TestProgressiveFilesKeepOneRowOfCoefficients(t *testing.T) {
	var d Decoder
	if _, err := d.Decode(picturetest.File("progressive.jpg"), 0); err != nil {
		t.Fatal(err)
	}
	if luma := d.components[0]; len(luma.blocks) != luma.sampling.Y*luma.grid.X || luma.grid.Y <= luma.sampling.Y {
		t.Errorf("%d blocks are kept of %v", len(luma.blocks), luma.grid)
	}
}

func TestReducedSamplesAreMeansOfSquares(t *testing.T) {
	for _, name := range ordinary {
		full := mustDecode(t, picturetest.File(name), 0).(*image.YCbCr)
		for halvings := 1; halvings <= MaxHalvings; halvings++ {
			got, n := mustDecode(t, picturetest.File(name), halvings).(*image.YCbCr), 1<<halvings
			if want := ceilDiv(full.Rect.Max, image.Pt(n, n)); got.Rect != (image.Rectangle{Max: want}) || got.SubsampleRatio != full.SubsampleRatio {
				t.Fatalf("%s by %d: %v of %v, want %v", name, n, got.SubsampleRatio, got.Rect, want)
			}
			check := func(reduced, plane []uint8, stride int) {
				for i, sample := range reduced {
					corner, sum := n*(i/(stride/n)*stride+i%(stride/n)), 0
					for j := range n * n {
						sum += int(plane[corner+j/n*stride+j%n])
					}
					// Each halving rounds.
					if mean := float64(sum) / float64(n*n); math.Abs(float64(sample)-mean) > float64(halvings)/2 {
						t.Fatalf("%s by %d: sample %d is %d, want %.2f", name, n, i, sample, mean)
					}
				}
			}
			check(got.Y, full.Y, full.YStride)
			check(got.Cb, full.Cb, full.CStride)
			check(got.Cr, full.Cr, full.CStride)
		}
	}
}

func mustDecode(t testing.TB, file []byte, halvings int) image.Image {
	t.Helper()
	img, err := new(Decoder).Decode(file, halvings)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestWhatCamerasLeaveOutIsSupplied(t *testing.T) {
	file := picturetest.JPEG(picturetest.After())
	want, end := mustDecode(t, file, 0), len(file)-2
	for name, data := range map[string][]byte{"tables": picturetest.WithoutTables(file), "end marker": file[:end]} {
		if levels := furthest(mustDecode(t, data, 0), want, want.Bounds()); levels != 0 {
			t.Errorf("without %s: off by %d levels", name, levels)
		}
	}
	allButLastMCUs := image.Rectangle{Max: want.Bounds().Max.Sub(image.Pt(0, 16))}
	if levels := furthest(mustDecode(t, slices.Concat(file[:end-1], file[end:]), 0), want, allButLastMCUs); levels != 0 {
		t.Errorf("without the last byte: off by %d levels", levels)
	}
}

func TestScanThatLacksItsLastByteLoads(t *testing.T) {
	file, err := os.ReadFile("testdata/short1.jpg")
	if err != nil {
		t.Fatal(err)
	}
	if size := mustDecode(t, file, 0).Bounds().Size(); size != image.Pt(160, 120) {
		t.Errorf("size %v", size)
	}
}

func TestDamageIsRefused(t *testing.T) {
	file := picturetest.File("420.jpg")
	for name, data := range map[string][]byte{
		"cut off":                    file[:len(file)-10],
		"cut off, with an end":       slices.Concat(file[:len(file)*9/10], []byte{0xff, MarkerEOI}),
		"cut off before the samples": file[:bytes.Index(file, []byte{0xff, markerSOS})],
	} {
		if _, err := new(Decoder).Decode(data, 0); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: %v", name, err)
		}
	}
	restarting := picturetest.File("luma-3x1.jpg")
	at := bytes.LastIndex(restarting, []byte{0xff, markerRST0})
	for name, data := range map[string][]byte{
		"lost restart marker": slices.Concat(restarting[:at], restarting[at+2:]),
		"no such code":        slices.Concat(file[:len(file)/2], bytes.Repeat([]byte{0xff, 0}, 8), file[len(file)/2:]),
	} {
		if _, err := new(Decoder).Decode(data, 0); !errors.As(err, new(jpeg.FormatError)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestPlanesAreReused(t *testing.T) {
	var d Decoder
	first, _ := d.Decode(picturetest.File("before.jpg"), 0)
	second, _ := d.Decode(picturetest.File("420.jpg"), 0)
	if &first.(*image.YCbCr).Y[0] != &second.(*image.YCbCr).Y[0] {
		t.Error("the second picture has planes of its own")
	}
}

// smallFile is mostly headers, so that changes to it often hit them.
func smallFile() []byte {
	return picturetest.JPEG(picturetest.After().(*image.YCbCr).SubImage(image.Rect(20, 20, 60, 45)))
}

// checkAnyBytes checks that data gives an error or a whole picture, whatever a decoder held before.
func checkAnyBytes(t *testing.T, used *Decoder, data []byte, halvings int) {
	size, err := Size(data)
	if err != nil || int64(size.X)*int64(size.Y) > 1e5 {
		return
	}
	want, err := new(Decoder).Decode(data, halvings)
	got, again := used.Decode(data, halvings)
	if !errors.Is(again, err) {
		t.Fatalf("a used decoder says %v, and a fresh one %v", again, err)
	}
	bounds := image.Rectangle{Max: ceilDiv(size, image.Pt(1<<halvings, 1<<halvings))}
	if err == nil && (got.Bounds() != bounds || furthest(got, want, bounds) != 0) {
		t.Fatalf("a used decoder gives another picture, of %v", got.Bounds())
	}
}

func TestEveryByteMayBeDamaged(t *testing.T) {
	var used Decoder
	rng, file := rand.New(rand.NewPCG(1, 1)), smallFile()
	for at := range file {
		for _, b := range []byte{0xff, file[at] ^ 1<<rng.IntN(8), byte(rng.Uint32())} {
			checkAnyBytes(t, &used, slices.Concat(file[:at], []byte{b}, file[at+1:]), rng.IntN(MaxHalvings+1))
		}
	}
	for _, name := range []string{"progressive.jpg", "progressive-restarts.jpg"} {
		for range 200 {
			file := slices.Clone(picturetest.File(name))
			file[rng.IntN(len(file))] ^= 1 << rng.IntN(8)
			checkAnyBytes(t, &used, file, MaxHalvings)
		}
	}
}

func FuzzDecode(f *testing.F) {
	small := smallFile()
	f.Add(small, uint8(0))
	f.Add(picturetest.WithoutTables(small), uint8(3))
	for i, name := range uncommon {
		f.Add(picturetest.File(name), uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, halvings uint8) {
		var used Decoder
		_, _ = used.Decode(small, 0) // only to leave its traces
		checkAnyBytes(t, &used, data, int(halvings%(MaxHalvings+1)))
	})
}

func BenchmarkDecode(b *testing.B) {
	file, err := os.ReadFile("../../testdata/before.jpg")
	if err != nil {
		b.Fatal(err)
	}
	run := func(name string, decode func() (image.Image, error)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, err := decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	var d Decoder
	for halvings := range MaxHalvings + 1 {
		run(fmt.Sprintf("by=%d", 1<<halvings), func() (image.Image, error) { return d.Decode(file, halvings) })
	}
	run("standard", func() (image.Image, error) { return jpeg.Decode(bytes.NewReader(file)) })
}
