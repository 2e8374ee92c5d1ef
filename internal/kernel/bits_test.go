package kernel

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomBits returns words in runs of any length, at an odd place in their array.
func randomBits(rng *rand.Rand, n int) []uint64 {
	words := make([]uint64, n+rng.IntN(Lanes))
	stay := [2]int{1 << rng.IntN(9), 1 << rng.IntN(9)}
	for x, bit := 0, rng.IntN(2); x < 64*len(words); x++ {
		if rng.IntN(stay[bit]+1) == 0 {
			bit ^= 1
		}
		words[x/64] |= uint64(bit) << (x % 64)
	}
	return words[len(words)-n:]
}

// agree runs each of two functions on a copy of start, which lies at any alignment
// between guards. It fails unless they leave the same, and the guards as they were.
func agree[T comparable](t *testing.T, rng *rand.Rand, name string, start []T, guard T, got, want func([]T)) {
	t.Helper()
	margin := slices.Repeat([]T{guard}, 64+rng.IntN(32))
	all, expected := slices.Concat(margin, start, margin), slices.Clone(start)
	got(all[len(margin):][:len(start):len(start)])
	want(expected)
	if !slices.Equal(all, slices.Concat(margin, expected, margin)) {
		t.Fatalf("%s: got, between guards,\n%v\nwant\n%v", name, all, expected)
	}
}

const guardWord uint64 = 0x5aa55aa55aa55aa5

// byDefinition returns a function that sets each bit of its argument to the
// combination of the bits of the sources at some offsets from it.
func byDefinition(op Op, first, count, step int, sources ...[]uint64) func([]uint64) {
	return func(dst []uint64) {
		clear(dst)
		for x := range 64 * len(dst) {
			ones := 0
			for _, src := range sources {
				for i := range count {
					if at := x + first + i*step; at >= 0 && at < 64*len(src) {
						ones += int(src[at/64] >> (at % 64) & 1)
					}
				}
			}
			if ones == count*len(sources) || op == Or && ones > 0 {
				dst[x/64] |= 1 << (x % 64)
			}
		}
	}
}

func TestBitKernelsAgreeWithTwinsAndDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 640 {
		op, n := Op(round/64%2), Lanes*(1+rng.IntN(4))
		a, b, c := randomBits(rng, n), randomBits(rng, n), randomBits(rng, n)
		test := func(name string, n int, kernel, twin, definition func([]uint64)) {
			agree(t, rng, name, randomBits(rng, n), guardWord, kernel, twin)
			agree(t, rng, name+" by definition", randomBits(rng, n), guardWord, twin, definition)
		}
		test("Merge", n, func(dst []uint64) { Merge(op, dst, a, b, c) },
			func(dst []uint64) { mergeGo(op, dst, a, b, c) }, byDefinition(op, 0, 1, 1, a, b, c))

		shared := make([]uint64, n)
		mergeGo(And, shared, a, b, c)
		octets, _ := binary.Append(nil, binary.LittleEndian, shared)
		if want := slices.Contains(octets, 0xff); ShareByte(a, b, c) != want || shareByteGo(a, b, c) != want {
			t.Fatalf("ShareByte is wrong about %x", shared)
		}

		reach := [][2]int{{0, 1}, {1, 0}, {1, 1}, {2, 2}}[round%4]
		test("Grow", n, func(dst []uint64) { copy(dst, a); Grow(op, dst, dst, b, c, reach[0], reach[1]) },
			func(dst []uint64) { growGo(op, dst, a, b, c, reach[0], reach[1]) },
			byDefinition(op, -reach[0], reach[0]+reach[1]+1, 1, a, b, c))

		terms, far := [][]uint64{a, b, c, randomBits(rng, n), randomBits(rng, n)}[:2+rng.IntN(4)], 1+round%2
		widened := func(dst []uint64) {
			byDefinition(op, -far, 2*far+1, 1, a)(dst)
			for _, term := range terms[1:] {
				mergeGo(op, dst, dst, term, term)
			}
		}
		last := len(terms) - 1
		test("Widen", n, func(dst []uint64) { copy(dst, a); Widen(op, dst, far, append([][]uint64{dst}, terms[1:]...)) },
			func(dst []uint64) { widenGo(op, dst, a, b, terms[min(2, last)], terms[min(3, last)], terms[last], far) }, widened)

		long, shift, width := randomBits(rng, n+3), rng.IntN(64), 1+round%64
		test("Smear", n, func(dst []uint64) { Smear(op, dst, long, shift, width) },
			func(dst []uint64) { smearGo(op, dst, long, shift, width, &smearSteps[width]) }, byDefinition(op, shift, width, 1, long))

		height := 1 + rng.IntN(6)
		size := n * (1 + rng.IntN(height))
		rows := randomBits(rng, size+(height-1)*n)
		test("Stack", size, func(dst []uint64) { Stack(op, dst, rows, n, height) },
			func(dst []uint64) { stackGo(op, dst, rows, n) }, byDefinition(op, 0, height, 64*n, rows))
	}
}

func TestShareByteSeesEveryByteAndNoOther(t *testing.T) {
	for n := 0; n < 48; n += Lanes {
		for set := range n + 1 {
			words := slices.Repeat([]uint64{0xfe7ffe7ffe7ffe7f}, n+1)
			words[set] |= 0xff << (set % 8 * 8)
			if ShareByte(words[:n], words, words) != (set < n) {
				t.Fatalf("wrong about word %d of %d", set, n)
			}
		}
	}
}

func TestIsZeroSeesEveryWordAndNoOther(t *testing.T) {
	for n := range 40 {
		for set := range n + 2 {
			words := make([]uint64, n+2)
			words[set] = 1 << (set * 7 % 64)
			if want := set == 0 || set > n; IsZero(words[1:n+1]) != want || isZeroGo(words[1:n+1]) != want {
				t.Fatalf("wrong about word %d of %d", set-1, n)
			}
		}
	}
}

func TestSweepAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		stride, rows, step := Lanes*(1+rng.IntN(4)), 1+rng.IntN(4), 1-2*rng.IntN(2)
		wall, dry := randomBits(rng, stride*rows), randomBits(rng, stride*rows)
		mergeGo(Or, dry, dry, wall, wall)
		settled, changed := make([]bool, rows), make([]byte, len(dry)/Lanes)
		settled[rng.IntN(rows)] = rng.IntN(2) == 0
		want := Flood{slices.Clone(dry), wall, stride, slices.Clone(changed), slices.Clone(settled)}
		sweepGo(&want, (rows-1)*(1-step)/2, step)

		// Each of the results takes its turn between guards.
		run := func(dry []uint64, changed []byte, settled []bool) {
			Sweep(&Flood{dry, wall, stride, changed, settled}, step)
		}
		agree(t, rng, "Dry", dry, guardWord,
			func(s []uint64) { run(s, changed, slices.Clone(settled)) }, func(s []uint64) { copy(s, want.Dry) })
		agree(t, rng, "Changed", changed, 0xa5,
			func(s []byte) { run(slices.Clone(dry), s, slices.Clone(settled)) }, func(s []byte) { copy(s, want.Changed) })
		agree(t, rng, "Settled", settled, false,
			func(s []bool) { run(slices.Clone(dry), changed, s) }, func(s []bool) { copy(s, want.Settled) })
	}
}
