package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomRows[T uint8 | uint16](rng *rand.Rand, n, width int) [][]T {
	rows, shift := make([][]T, n), rng.IntN(8)
	for i := range rows {
		rows[i] = randomLevels[T](rng, width)
		for x := range rows[i] {
			rows[i][x] = rows[i][x]>>shift - T(shift&1) // narrow ranges, and both ends of the full one
		}
	}
	return rows
}

func TestBlursAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 9))
	for n := range 150 {
		fixed, floats, rest := make([]int16, 1+rng.IntN(9)), []float32(nil), BlurHalf
		for i := range fixed {
			if fixed[i] = int16(rest); i < len(fixed)-1 {
				fixed[i] = int16(rng.IntN(rest + 1))
			}
			floats, rest = append(floats, float32(fixed[i])/(2*BlurHalf)), rest-int(fixed[i])
		}
		side := 2*len(fixed) - 1
		testBlur(t, rng, n, randomRows[uint8](rng, side, n+side-1), fixed, BlurDown, blurDownGo, BlurAcross, blurAcrossGo)
		testBlur(t, rng, n, randomRows[uint16](rng, side, n+side-1), floats, BlurDown16, blurDown16Go, BlurAcross16, blurAcross16Go)
	}
}

func testBlur[T uint8 | uint16, S int16 | float32](t *testing.T, rng *rand.Rand, n int, rows [][]T, weights []S, down, downTwin func([]S, [][]T, []S), across, acrossTwin func([]T, []S, []S)) {
	sums := make([]S, len(rows[0]))
	downTwin(sums, rows, weights)
	agree(t, rng, "BlurDown", make([]S, len(sums)), 77, func(dst []S) { down(dst, rows, weights) }, func(dst []S) { copy(dst, sums) })
	agree(t, rng, "BlurAcross", make([]T, n), 77, func(dst []T) { across(dst, sums, weights) }, func(dst []T) { acrossTwin(dst, sums, weights) })
}

func TestMeanAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 9))
	for n := 1; n < 70; n++ {
		testMean[uint8](t, rng, n)
		testMean[uint16](t, rng, n)
	}
}

func testMean[T uint8 | uint16](t *testing.T, rng *rand.Rand, n int) {
	var w Window[uint32]
	w.Reset(n, rng.IntN(n), false)
	for _, row := range randomRows[T](rng, 4, n) {
		Slide(&w, row, make([]T, n))
	}
	w.SetRows(4)
	agree(t, rng, "Mean", make([]T, n), 77, func(dst []T) { Mean(dst, &w) }, func(dst []T) { meanGo(dst, w.sums, w.sums[w.span:], w.counts) })
}

func TestBoxAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 9))
	for n := range 150 {
		side := 3 + n%7*2
		rows := randomRows[uint8](rng, 1+rng.IntN(side), n+side-1)
		sums := make([]uint16, n+side-1)
		for _, row := range append(rows, nil) {
			before, entering, leaving := slices.Clone(sums), row, make([]uint8, len(sums))
			if row == nil {
				entering, leaving = rows[0], rows[0]
			}
			boxDownGo(sums, before, entering, leaving)
			agree(t, rng, "BoxDown", before, 77, func(dst []uint16) { BoxDown(dst, before, entering, leaving) }, func(dst []uint16) { copy(dst, sums) })
		}
		means := make([]uint8, n)
		agree(t, rng, "BoxAcross", means, 77, func(dst []uint8) { BoxAcross(dst, sums, side, 1, len(rows)) }, func(dst []uint8) {
			for x := range dst {
				BoxAcross(dst[x:x+1], sums[x:], side, 1, len(rows)) // too short for the vector code
				total := 0.0
				for _, v := range sums[x : x+side] {
					total += float64(v)
				}
				if mean := total / float64(side*len(rows)); math.Abs(float64(dst[x])-mean) > 0.51 {
					t.Fatalf("a mean of %v became %d", mean, dst[x])
				}
			}
		})
	}
}

func TestDeinterleaveUndoesInterleave(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 9))
	for n := range 100 {
		planes, packed := randomLevels[uint8](rng, 4*n), make([]byte, 4*n)
		Interleave(packed, planes[:n], planes[n:], planes[2*n:], planes[3*n:])
		agree(t, rng, "Deinterleave", make([]byte, 4*n), 77,
			func(dst []byte) { Deinterleave(dst[:n], dst[n:], dst[2*n:], dst[3*n:], packed) }, func(dst []byte) { copy(dst, planes) })
	}
}

func TestMedianAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 9))
	for n := 20; n < 76; n++ {
		testMedian[uint8](t, rng, n)
		testMedian[uint16](t, rng, n)
	}
}

func testMedian[T uint8 | uint16](t *testing.T, rng *rand.Rand, n int) {
	side := 3 + n%7*2
	rows := randomRows[T](rng, side, n+side-1)
	agree(t, rng, "Median", make([]T, n), 77, func(dst []T) { Median(dst, rows) }, func(dst []T) { medianGo(dst, rows) })
	sorted := (*[5][]T)(randomRows[T](rng, 5, n+4))
	five := randomRows[T](rng, 5, n+4)
	for _, sort := range []func(dst, src *[5][]T){SortColumns[T], sortColumnsGo[T]} {
		sort(sorted, (*[5][]T)(five))
		for _, median := range []func([]T, *[5][]T, int){MedianOf25[T], medianOf25Go[T]} {
			agree(t, rng, "MedianOf25", make([]T, n), 77, func(dst []T) { median(dst, sorted, 1) }, func(dst []T) { medianGo(dst, five) })
		}
	}
	six := (*[6][]T)(randomRows[T](rng, 6, n))
	four := func(all []T) *[4][]T { return &[4][]T{all[:n], all[n:], all[2*n:], all[3*n:]} }
	agree(t, rng, "MediansOf9", make([]T, 4*n), 77, func(dst []T) { MediansOf9(four(dst), six, 1) }, func(dst []T) { mediansOf9Go(four(dst), six, 1) })
}

func TestColumnsAgreeWithTheirTwinsAndWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 9))
	var c Columns
	for n := range 50 {
		side := 3 + n%7*2
		rows := randomRows[uint8](rng, side+3, n+side)
		c.Reset(n+side, side)
		twin := slices.Clone(c.all)
		for y, row := range rows {
			leaving := make([]uint8, len(row))
			if y >= side {
				leaving = rows[y-side]
			}
			c.Replace(leaving, row)
			replaceLevelsGo(twin, leaving, row)
		}
		square := rows[3:]
		for y := range square {
			square[y] = square[y][1:]
		}
		for _, medians := range []func([]uint8){c.Medians, func(dst []uint8) { columnMediansGo(dst, twin, side) }} {
			agree(t, rng, "Columns", make([]uint8, n), 77, medians, func(dst []uint8) { medianGo(dst, square) })
		}
	}
}

// A network that selects rightly among zeros and ones does so among any levels.
func TestMedianOf25IsRightForAllSortedColumns(t *testing.T) {
	var sorted [5][]uint8
	for square := range 6 * 6 * 6 * 6 * 6 {
		for range 5 {
			for y := range sorted {
				sorted[y] = append(sorted[y], uint8((y+square%6)/5))
			}
			square /= 6
		}
	}
	n := len(sorted[0]) - 4
	agree(t, rand.New(rand.NewPCG(0, 0)), "MedianOf25", make([]uint8, n), 77, func(dst []uint8) { MedianOf25(dst, &sorted, 1) }, func(dst []uint8) { medianGo(dst, sorted[:]) })
}

func TestGradientsAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 9))
	for n := range 140 {
		testGradients[uint8](t, rng, n)
		testGradients[uint16](t, rng, n)
	}
}

func testGradients[T uint8 | uint16](t *testing.T, rng *rand.Rand, n int) {
	var rows, dx, dy, squares [5][]float32
	for i, row := range randomRows[T](rng, len(rows), n+2) {
		rows[i] = make([]float32, n+2)
		toFloatsGo(rows[i], row)
		agree(t, rng, "ToFloats", make([]float32, n+2), 77, func(dst []float32) { ToFloats(dst, row) }, func(dst []float32) { copy(dst, rows[i]) })
	}
	for i := range 3 {
		all := make([]float32, 3*n+2)
		dx[i], dy[i], squares[i] = all[:n], all[n:2*n], all[2*n:]
		sobelRowGo(dx[i], dy[i], squares[i][1:], rows[i], rows[i+1], rows[i+2])
		agree(t, rng, "Sobel", make([]float32, len(all)), 77,
			func(dst []float32) { Sobel(dst[:n], dst[n:], dst[2*n+1:], rows[i], rows[i+1], rows[i+2]) }, func(dst []float32) { copy(dst, all) })
	}
	agree(t, rng, "Lengths", make([]uint16, n), 77, func(dst []uint16) { Lengths(dst, squares[0]) }, func(dst []uint16) { lengthsGo(dst, squares[0]) })
	words, low, high := n/64, squares[1][rng.IntN(n+1)], squares[1][rng.IntN(n+1)]
	agree(t, rng, "Maxima", make([]uint64, 2*words), guardWord, func(dst []uint64) {
		Maxima(dst[:words], dst[words:], dx[1], dy[1], squares[0], squares[1], squares[2], low, high)
	}, func(dst []uint64) {
		maximaGo(dst[:words], dst[words:], dx[1][:64*words], dy[1], squares[0], squares[1], squares[2], low, high)
	})
}

func TestPackHSVAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 9))
	for n := range 300 {
		src, limit := randomRows[uint8](rng, 1, 4*n)[0], func(step float32) float32 { return step * float32(rng.IntN(13)-1) }
		c := &HSVRange{max(limit(30), 0), max(limit(30), 0), limit(0.05), 0.5 + limit(0.05), limit(2), 255 - limit(20)}
		for x, odd := 0, rng.IntN(2*n+1); x < n; x++ {
			if x != odd {
				src[4*x+3] = 255
			}
		}
		var got, want bool
		agree(t, rng, "PackHSV", make([]uint64, (n+63)/64), guardWord,
			func(dst []uint64) { got = PackHSV(dst, src, c) }, func(dst []uint64) { want = packHSVGo(dst, src, c, 0) })
		if got != want {
			t.Fatalf("of %d pixels, opaque is %v", n, got)
		}
	}
}
