package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEdgesAgreeWithTheirTwinAndDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		row := randomBits(rng, rng.IntN(6)+rng.IntN(20)/19*rng.IntN(140)) // some take several chunks
		bit := func(x int) bool { return x >= 0 && x < 64*len(row) && row[x/64]>>(x%64)&1 != 0 }
		var want []int32
		for x := range 64*len(row) + 1 {
			if bit(x) != bit(x-1) {
				want = append(want, int32(x))
			}
		}
		room, ranks := make([]int32, 64*len(row)+EdgeSlack), make([]Rank, len(row)+1)
		agree(t, rng, "AppendEdges", room, -1,
			func(dst []int32) { clear(dst[len(AppendEdges(dst[:0], ranks, row)):]) }, func(dst []int32) { copy(dst, want) })
		agree(t, rng, "ranks", ranks, Rank{guardWord, guardWord},
			func(dst []Rank) { AppendEdges(room[:0], dst, row) }, func(dst []Rank) { edgesGo(room, dst, row) })
		for x := range int32(64*len(row) + 1) {
			if n, _ := slices.BinarySearch(want, x); countBefore(ranks, x, 0) != int32(n) {
				t.Fatalf("the edges of %x before %d are not %d", row, x, n)
			}
		}
	}
}

func TestLinkAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 500 {
		const labels = 5
		words := 1 + rng.IntN(4)
		edgesOf := func(ranks []Rank) []int32 {
			return AppendEdges(make([]int32, 0, 64*words+EdgeSlack), ranks, randomBits(rng, words))
		}
		l := Linking{
			Y: rng.IntN(1 << 30), Edges: edgesOf(make([]Rank, words+1)), Diagonal: rng.IntN(2) == 0,
			Above: make([]Rank, words+1), AboveLabels: []int32{0}, Parents: []int32{0, 1, 1, 3, 2},
		}
		for range len(edgesOf(l.Above)) / 2 {
			l.AboveLabels = append(l.AboveLabels, 1+rng.Int32N(labels-1))
		}
		l.AboveLabels = append(l.AboveLabels, 0)

		// run links into the given results, and blanks the forks that it did not keep.
		runs := len(l.Edges) / 2
		run := func(link func(*Linking) (int, int), out []int32, tallies []Tally, forks []Fork) [2]int {
			l.Labels, l.Tallies, l.Forks = out, tallies[:labels], forks
			n, kept := link(&l)
			clear(forks[kept:])
			return [2]int{n, kept}
		}
		out, tallies, forks := make([]int32, runs), make([]Tally, labels+runs), make([]Fork, runs)
		want := run(linkGo, out, tallies, forks)
		agree(t, rng, "Labels", make([]int32, runs), -1, func(out []int32) {
			agree(t, rng, "Tallies", make([]Tally, labels+runs), Tally{Area: guardWord}, func(tallies []Tally) {
				agree(t, rng, "Forks", make([]Fork, runs), Fork{-1, -1}, func(forks []Fork) {
					if got := run(Link, out, tallies, forks); got != want {
						t.Fatalf("%v labels and forks, want %v", got, want)
					}
				}, func(s []Fork) { copy(s, forks) })
			}, func(s []Tally) { copy(s, tallies) })
		}, func(s []int32) { copy(s, out) })
	}
}
