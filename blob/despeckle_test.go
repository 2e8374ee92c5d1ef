package blob_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/internal/lab/masktest"
	"github.com/crescent/crescent/morph"
)

// withoutSmall clears each component of up to so many pixels that lies within r.
func withoutSmall(m *morph.Mask, diagonal bool, area int, r image.Rectangle) *morph.Mask {
	kept, seen := morph.Copy(nil, m), morph.NewMask(m.Bounds())
	for _, p := range masktest.Points(m) {
		if !seen.Bit(p.X, p.Y) {
			part := masktest.Reach(m, diagonal, p)
			if morph.Or(seen, seen, part); part.Count() <= area && morph.Crop(nil, part, r).Count() == part.Count() {
				morph.AndNot(kept, kept, part)
			}
		}
	}
	return kept
}

func TestDespeckleFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := masktest.Bounds(t)
		m, size := masktest.Draw(t, r), rapid.IntRange(0, 9)
		speck, hole, four := size.Draw(t, "speck"), size.Draw(t, "hole"), rapid.IntRange(0, 1).Draw(t, "four")
		want := morph.Not(nil, withoutSmall(morph.Not(nil, withoutSmall(m, four == 0, speck, r)), four == 1, hole, r.Inset(1)))
		if got := blob.Despeckle(m, m, speck, hole, &morph.FillOptions{Connectivity: morph.Connectivity(four)}); !got.Equal(want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
	})
}

func TestMeanColorFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := masktest.Bounds(t)
		b, _ := blob.Largest(blob.Find(masktest.Draw(t, r), nil))
		for _, img := range []draw.Image{image.NewRGBA(r.Inset(1)), image.NewNRGBA64(r.Inset(1))} {
			var sums [4]float64
			count := 0.0
			for _, p := range masktest.Points(blob.Mask(nil, img.Bounds(), b)) {
				img.Set(p.X, p.Y, color.NRGBA64{uint16(p.X * 999), uint16(p.Y * 7777), 300, uint16(p.X * p.Y * 4321)})
				red, green, blue, alpha := img.At(p.X, p.Y).RGBA()
				sums, count = [4]float64{sums[0] + float64(red), sums[1] + float64(green), sums[2] + float64(blue), sums[3] + float64(alpha)}, count+1
			}
			mean := func(i int) uint16 { return uint16(math.Round(sums[i] / max(count, 1))) }
			if got, want := b.MeanColor(img), (color.RGBA64{mean(0), mean(1), mean(2), mean(3)}); got != want {
				t.Fatalf("%T: got %v, want %v", img, got, want)
			}
		}
	})
}

func TestLabelsAsAPicture(t *testing.T) {
	labels := &blob.LabelMap{Pix: []int32{0, 1, 256, 65535}, Stride: 2, Rect: image.Rect(-1, 4, 1, 6)}
	img, err := labels.Gray16(nil)
	if err != nil || !reflect.DeepEqual(blob.ReadLabels(nil, img), labels) {
		t.Errorf("they do not come back: %v", err)
	}
	labels.Pix[3]++
	if _, err := labels.Gray16(img); !errors.Is(err, blob.ErrLabelRange) {
		t.Errorf("label 65536 gives %v", err)
	}
}

func ExampleDespeckle() {
	m := morph.NewMask(image.Rect(0, 0, 11, 5))
	m.SetRect(image.Rect(0, 0, 8, 5), true)
	m.SetRect(image.Rect(4, 1, 7, 4), false) // a hole to keep
	m.SetBit(1, 2, false)
	m.SetBit(9, 1, true)
	fmt.Print(blob.Despeckle(m, m, 2, 2, nil))
	// Output:
	// ########...
	// ####...#...
	// ####...#...
	// ####...#...
	// ########...
}

func ExampleBlob_MeanColor() {
	photo := image.NewRGBA(image.Rect(0, 0, 2, 1))
	photo.Set(0, 0, color.RGBA{R: 200, G: 40, A: 255})
	photo.Set(1, 0, color.RGBA{R: 220, G: 60, A: 255})
	b := blob.Find(morph.Threshold(nil, photo, 1, 255), nil)[0]
	fmt.Println(color.RGBAModel.Convert(b.MeanColor(photo)))
	// Output: {210 50 0 255}
}

func ExampleLabelMap_Gray16() {
	m := morph.NewMask(image.Rect(0, 0, 3, 1))
	m.SetBit(0, 0, true)
	m.SetBit(2, 0, true)
	picture, err := blob.Labels(nil, m.Bounds(), blob.Find(m, nil)...).Gray16(nil)
	fmt.Println(picture.At(2, 0), err, blob.ReadLabels(nil, picture).Pix)
	// Output: {2} <nil> [1 0 2]
}

func ExampleReadLabels() {
	saved := image.NewGray16(image.Rect(0, 0, 3, 1))
	saved.SetGray16(2, 0, color.Gray16{Y: 700})
	fmt.Println(blob.ReadLabels(nil, saved).Pix)
	// Output: [0 0 700]
}

func BenchmarkDespeckle(b *testing.B) {
	masktest.Each(b, func(b *testing.B, m *morph.Mask) {
		for dst := new(morph.Mask); b.Loop(); {
			blob.Despeckle(dst, m, 8, 8, nil)
		}
	})
}

func BenchmarkMeanColor(b *testing.B) {
	masktest.Each(b, func(b *testing.B, m *morph.Mask) {
		for photo, blobs := image.NewRGBA(m.Bounds()), blob.Find(m, nil); b.Loop(); {
			for _, one := range blobs {
				one.MeanColor(photo)
			}
		}
	})
}
