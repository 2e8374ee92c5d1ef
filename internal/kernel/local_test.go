package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A window with wide sums runs the twins alone.
func TestWindowsAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 1))
	for round := range 400 {
		width, radius, rows := 1+round%140, rng.IntN(20), 1+rng.IntN(4)
		var narrow Window[uint32]
		var wide Window[uint64]
		narrow.Reset(width, radius, true)
		wide.Reset(width, radius, true)
		band, floor := [][]uint8{}, uint8(255<<rng.IntN(9))
		for i := range rows + 2 {
			band = append(band, randomLevels[uint8](rng, width))
			for x := range width {
				band[i][x] |= floor
			}
			leaving := make([]uint8, width)
			if i >= rows {
				leaving = band[i-rows]
			}
			Slide(&narrow, band[i], leaving)
			Slide(&wide, band[i], leaving)
		}
		same := func(a uint32, b uint64) bool { return uint64(a) == b }
		if !slices.EqualFunc(narrow.sums, wide.sums, same) || !slices.EqualFunc(narrow.squares, wide.squares, same) {
			t.Fatalf("Slide: got %v, want %v", narrow, wide)
		}
		narrow.SetRows(rows)
		wide.SetRows(rows)

		levels, words := band[len(band)-1], randomBits(rng, (width+63)/64)
		lo, hi, k := -rng.IntN(256)>>rng.IntN(8), rng.IntN(256)>>rng.IntN(8)-2, rng.Float32()-0.3
		agree(t, rng, "PackMean", words, guardWord,
			func(dst []uint64) { PackMean(dst, levels, &narrow, lo, hi) },
			func(dst []uint64) { PackMean(dst, levels, &wide, lo, hi) })
		agree(t, rng, "PackSauvola", words, guardWord,
			func(dst []uint64) { PackSauvola(dst, levels, &narrow, 1-k, k/128, 0.5) },
			func(dst []uint64) { PackSauvola(dst, levels, &wide, 1-k, k/128, 0.5) })
	}
}

func TestDeepWindowsAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 2))
	for width := 1; width < 140; width++ {
		var narrow Window[uint32]
		var wide, twin Window[uint64]
		radius := rng.IntN(20)
		narrow.Reset(width, radius, false)
		wide.Reset(width, radius, true)
		twin.Reset(width, radius, true)
		twin.rows = maxWideArea + 1 // which leaves it to plain Go
		a, b, blank := randomLevels[uint16](rng, width), randomLevels[uint16](rng, width), make([]uint16, width)
		for _, change := range [][2][]uint16{{a, blank}, {b, blank}, {b, a}} {
			Slide(&narrow, change[0], change[1])
			Slide(&wide, change[0], change[1])
			Slide(&twin, change[0], change[1])
		}
		if !slices.Equal(wide.sums, twin.sums) || !slices.Equal(wide.squares, twin.squares) {
			t.Fatalf("Slide: got %v, want %v", wide, twin)
		}
		narrow.SetRows(2)
		wide.SetRows(2)
		twin.SetRows(2)
		twin.rows = maxWideArea + 1

		words, lo, hi, k := randomBits(rng, (width+63)/64), -rng.IntN(1<<16), rng.IntN(1<<15), rng.Float32()-0.3
		want := func(dst []uint64) { PackMean(dst, a, &twin, lo, hi) }
		agree(t, rng, "PackMean", words, guardWord, func(dst []uint64) { PackMean(dst, a, &narrow, lo, hi) }, want)
		agree(t, rng, "PackMean, wide", words, guardWord, func(dst []uint64) { PackMean(dst, a, &wide, lo, hi) }, want)
		agree(t, rng, "PackSauvola", words, guardWord,
			func(dst []uint64) { PackSauvola(dst, a, &wide, 1-k, k/32768, 128) },
			func(dst []uint64) { PackSauvola(dst, a, &twin, 1-k, k/32768, 128) })
	}
}
