package fax_test

import (
	"bytes"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/ccitt"

	"github.com/crescent/crescent/internal/fax"
	"github.com/crescent/crescent/internal/kernel"
)

// page returns runs of up to the given length, in rows that are often much like the one above.
func page(rng *rand.Rand, width, height, longest int) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for y := range height {
		row, runs := img.Pix[y*width:][:width], 2*width/longest+1
		if y > 0 && rng.IntN(8) > 0 {
			copy(row[rng.IntN(min(width, 5)):], img.Pix[(y-1)*width+rng.IntN(min(width, 5)):y*width])
			runs /= 20
		}
		for range runs {
			x, level := rng.IntN(width), uint8(255*rng.IntN(2))
			for i := range min(1+rng.IntN(longest), width-x) {
				row[x+i] = level
			}
		}
	}
	return img
}

func encode(img *image.Gray) []byte {
	size := img.Rect.Size()
	packed := make([]uint64, (size.X+63)/64)
	return fax.Encode(size.X, size.Y, func(y int) []uint64 {
		kernel.Pack(packed, img.Pix[y*size.X:][:size.X], 128, 255)
		return packed
	})
}

func TestGroup4AgreesWithAnotherDecoder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		width := 1 + rng.IntN([]int{4, 140, 9000}[round%3])
		want := page(rng, width, 1+rng.IntN(12), []int{2, 9, 200, 8000}[round%4])
		data, ours, theirs := encode(want), image.NewGray(want.Rect), image.NewGray(want.Rect)
		err := errors.Join(fax.Decode(ours, data, fax.Group4, width, false), ccitt.DecodeIntoGray(theirs, bytes.NewReader(data), ccitt.MSB, ccitt.Group4, nil))
		if err != nil || !slices.Equal(ours.Pix, want.Pix) || !slices.Equal(theirs.Pix, want.Pix) {
			t.Fatalf("round %d, of %v, differs: %v", round, want.Rect, err)
		}
		if err := fax.Decode(ours, data[:rng.IntN(len(data)-3)], fax.Group4, width, false); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("round %d, cut off, gives %v", round, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 40 {
		data := encode(page(rng, 70, 9, 6))
		data[rng.IntN(len(data))] ^= byte(1 + rng.IntN(255))
		f.Add(data, uint8(3*i), uint8(70))
	}
	f.Fuzz(func(t *testing.T, data []byte, coding, width uint8) {
		img := image.NewGray(image.Rect(0, 0, int(width)+1, 9))
		if fax.Decode(img, data, fax.Coding(coding%4), int(width)+1, false) != nil {
			return
		}
		again := image.NewGray(img.Rect)
		if err := fax.Decode(again, encode(img), fax.Group4, int(width)+1, false); err != nil || !slices.Equal(again.Pix, img.Pix) {
			t.Errorf("what was read does not come back: %v", err)
		}
	})
}

func BenchmarkGroup4(b *testing.B) {
	img := page(rand.New(rand.NewPCG(5, 6)), 2480, 3508, 40)
	data := encode(img)
	b.Run("Encode", func(b *testing.B) {
		for b.Loop() {
			encode(img)
		}
	})
	b.Run("Decode", func(b *testing.B) {
		for b.Loop() {
			if err := fax.Decode(img, data, fax.Group4, img.Rect.Dx(), false); err != nil {
				b.Fatal(err)
			}
		}
	})
}
