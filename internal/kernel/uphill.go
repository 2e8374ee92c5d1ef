package kernel

import "math"

// Uphill links each pixel of a relief to one that its steepest way up leads to: a neighbour
// or, if that comes earlier, the neighbour's own link. A peak is linked to itself, and a pixel
// of height 0 to index 0. All other heights are 1 or more.
//
// The last three bits of a height do not count, and of two equal heights the later is the
// higher. Bit i%8 of critical[i/8] is set if pixel i is a peak or a saddle: its higher
// neighbours do not form exactly one group.
//
// The stride is a multiple of 8. The first and last column, and two rows at the top and at
// the bottom, have height 0; links and critical are not written for those rows.
func Uphill(links []int32, critical []uint8, heights []float32, stride int) {
	if stride <= 0 || stride%8 != 0 || len(heights)%stride != 0 || len(heights) > math.MaxInt32 {
		panic("kernel: a relief of no whole vectors, or too many")
	}
	links, critical = links[:len(heights)], critical[:len(heights)/8]
	steps := neighbours(int32(stride))
	for p := 2 * stride; p < len(heights)-2*stride; p += stride {
		if HasSIMD {
			uphillSIMD(links, critical, heights, &steps, p, p+stride)
		} else {
			uphillGo(links, critical, heights, &steps, p, p+stride)
		}
		followLeft(links[p:p+stride], int32(p))
	}
}

// followLeft gives each pixel of a row that is linked to the one on its left that one's link.
// Inlined, its loop would run out of registers.
//
//go:noinline
func followLeft(row []int32, first int32) {
	var left int32
	for x, link := range row {
		if link != first+int32(x)-1 {
			left = link
		}
		row[x] = left
	}
}

// Higher reports whether pixel p of a relief is higher than q, in the order of [Uphill].
func Higher(heights []float32, p, q int32) bool {
	return uint64(math.Float32bits(heights[p])&^7)<<32|uint64(p) > uint64(math.Float32bits(heights[q])&^7)<<32|uint64(q)
}

// neighbours returns the steps to those of a pixel, in raster order. A way is an index into them.
func neighbours(stride int32) [8]int32 {
	return [8]int32{-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1}
}

//go:noescape
func uphillSIMD(links []int32, critical []uint8, heights []float32, steps *[8]int32, from, to int)

// uphillGo does the pixels from one index up to another, but leaves a link to the left as it is.
func uphillGo(links []int32, critical []uint8, heights []float32, steps *[8]int32, from, to int) {
	// Positive numbers order as their bits do. The last three make room for the way.
	key := func(height float32, way uint32) uint32 { return math.Float32bits(height)&^7 | way }
	for p, stride := from, int(steps[6]); p < to; p++ {
		if links[p] = 0; p&7 == 0 {
			critical[p>>3] = 0
		}
		if heights[p] == 0 {
			continue
		}
		above, row, below := heights[p-stride-1:p-stride+2], heights[p-1:p+2], heights[p+stride-1:p+stride+2]
		nw, n, ne, w := key(above[0], 0), key(above[1], 1), key(above[2], 2), key(row[0], 3)
		e, sw, s, se := key(row[2], 4), key(below[0], 5), key(below[1], 6), key(below[2], 7)
		own := key(row[1], 3)

		// A group starts after each neighbour across an edge that is not higher.
		starts := func(edge, corner, next uint32) uint32 { return (own - max(corner, next)) &^ (own - edge) >> 31 }
		if starts(e, ne, n)+starts(n, nw, w)+starts(w, sw, s)+starts(s, se, e) != 1 {
			critical[p>>3] |= 1 << (p & 7)
		}

		best, corner, level := max(n, w, e, s), max(nw, ne, sw, se), math.Float32frombits(own)
		if (math.Float32frombits(corner)-level)*(1/math.Sqrt2) > math.Float32frombits(best)-level {
			best = corner
		}
		switch next := int32(p) + steps[best&7]; {
		case best <= own:
			links[p] = int32(p)
		case best&7 < 3:
			links[p] = links[next]
		default:
			links[p] = next
		}
	}
}
