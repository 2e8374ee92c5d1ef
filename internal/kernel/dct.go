package kernel

import (
	"encoding/binary"
	"math"
)

// A Block holds a number for each frequency of 8×8 samples: at 8u+v for the
// frequencies u across and v down.
type Block [64]int16

// InverseDCT multiplies the coefficients of a row of blocks by the quantisation steps,
// writes their samples to eight rows of dst, and clears the blocks.
//
// This is the factorisation of Arai, Agui and Nakajima in 16-bit arithmetic, with six
// fractional bits. Coefficients that no 8-bit picture has may overflow, alike in all versions.
func InverseDCT(dst []byte, stride int, blocks []Block, steps *Block) {
	dst = dst[:7*stride+8*len(blocks)]
	var scaled Block
	for i, step := range steps {
		scaled[i] = step << 4
	}
	done := 0
	if HasSIMD && len(blocks) >= 2 {
		done = len(blocks) &^ 1
		inverseDCTSIMD(dst, stride, blocks[:done], &scaled, &dctScales)
	}
	inverseDCTGo(dst[8*done:], stride, blocks[done:], &scaled, &dctScales)
}

// The multipliers of the transform, with 15 fractional bits.
const (
	dctRoot = 13573 // √2 - 1
	dctCos  = 27779 // 2·cos(π/8) - 1
	dctSin  = 25080 // 2·sin(π/8)
)

// dctScales holds half of the factor that the transform leaves out of each coefficient.
var dctScales = func() (scales Block) {
	factor := func(k int) float64 {
		if k == 0 {
			return 1
		}
		return math.Sqrt2 * math.Cos(float64(k)*math.Pi/16)
	}
	for i := range scales {
		scales[i] = int16(math.Round(factor(i/8) * factor(i%8) * (1 << 14)))
	}
	return scales
}()

// inverseDCTSIMD takes blocks in pairs.
//
//go:noescape
func inverseDCTSIMD(dst []byte, stride int, blocks []Block, steps, scales *Block)

func inverseDCTGo(dst []byte, stride int, blocks []Block, steps, scales *Block) {
	for i := range blocks {
		b, out := &blocks[i], dst[8*i:]
		dc := fraction(b[0]*steps[0], scales[0])
		if b[0] = 0; *b == (Block{}) {
			for y := range 8 {
				binary.LittleEndian.PutUint64(out[y*stride:], lowBits*uint64(sample(dc)))
			}
			continue
		}
		var across [8][8]int16 // by the frequency down, then the column
		for v := range across {
			if b[v]|b[8+v]|b[16+v]|b[24+v]|b[32+v]|b[40+v]|b[48+v]|b[56+v]|dc == 0 {
				continue
			}
			at := func(u int) int16 { return fraction(b[8*u+v]*steps[8*u+v], scales[8*u+v]) }
			r := &across[v]
			r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7] = inverseDCT8(at(0)+dc, at(1), at(2), at(3), at(4), at(5), at(6), at(7))
			dc = 0
		}
		var rows [8][8]byte
		for x := range 8 {
			y0, y1, y2, y3, y4, y5, y6, y7 := inverseDCT8(across[0][x], across[1][x], across[2][x], across[3][x], across[4][x], across[5][x], across[6][x], across[7][x])
			rows[0][x], rows[1][x], rows[2][x], rows[3][x] = sample(y0), sample(y1), sample(y2), sample(y3)
			rows[4][x], rows[5][x], rows[6][x], rows[7][x] = sample(y4), sample(y5), sample(y6), sample(y7)
		}
		for y := range rows {
			*(*[8]byte)(out[y*stride:]) = rows[y]
		}
		*b = Block{}
	}
}

func inverseDCT8(x0, x1, x2, x3, x4, x5, x6, x7 int16) (y0, y1, y2, y3, y4, y5, y6, y7 int16) {
	turned := x2 - x6 + fraction(x2-x6, dctRoot) - (x2 + x6)
	even0, even3 := x0+x4+(x2+x6), x0+x4-(x2+x6)
	even1, even2 := x0-x4+turned, x0-x4-turned

	p, q, r := x1-x7, x5-x3, x1+x7-(x5+x3)
	odd0 := x1 + x7 + (x5 + x3)
	odd1 := p + fraction(p, dctCos) - fraction(q, dctSin) - odd0
	odd2 := r + fraction(r, dctRoot) - odd1
	odd3 := q + fraction(q, dctCos) + fraction(p, dctSin) - odd2
	return even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3, even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0
}

// fraction returns x·by/2¹⁵, rounded.
func fraction(x, by int16) int16 { return int16((int32(x)*int32(by) + 1<<14) >> 15) }

// sample takes a result of the transform to the range of a byte.
func sample(v int16) byte {
	s := (int32(v) + 128<<6 + 1<<5) >> 6
	if uint32(s) > 255 {
		s = ^s >> 31
	}
	return byte(s)
}
