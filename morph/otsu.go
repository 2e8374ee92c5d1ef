package morph

import (
	"encoding/binary"
	"image"
	"math"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
)

// Otsu returns the grey level that best parts src into two classes by Otsu's
// method, as the lowest level of the light class: Threshold(dst, src, Otsu(src), 255)
// selects that class. Among equally good levels it takes the lowest. An image of
// one level has no two classes, and gives 128. It reads src at 8 bits; [Otsu16] reads
// all 16.
func Otsu(src image.Image) uint8 {
	s := depth8.borrow()
	defer depth8.release(s)
	var histogram [256]int64
	gray := s.read(src, onWhite(src))
	if n := int64(gray.height()) * int64(gray.rect.Dx()); n >= manyPixels && n <= math.MaxUint32 {
		countInPairs(&histogram, gray)
	} else {
		count(histogram[:], gray)
	}
	return uint8(otsu(histogram[:]))
}

// Otsu16 is [Otsu] on 16 bits, for [Threshold16]. An image of one level gives 32768.
func Otsu16(src image.Image) uint16 {
	s := depth16.borrow()
	defer depth16.release(s)
	s.histogram = kernel.Resize(s.histogram, 1<<16)
	clear(s.histogram)
	count(s.histogram, s.read(src, onWhite(src)))
	return uint16(otsu(s.histogram))
}

// otsu returns the level that leaves the most variance between the classes.
func otsu(histogram []int64) int {
	var count, sum float64
	for v, n := range histogram {
		count += float64(n)
		sum += float64(v) * float64(n)
	}
	level, best := len(histogram)/2, 0.0
	var dark, darkSum float64
	for v, n := range histogram {
		dark += float64(n)
		darkSum += float64(v) * float64(n)
		if n == 0 || dark == count {
			continue
		}
		gap := (sum-darkSum)/(count-dark) - darkSum/dark
		if variance := dark * (count - dark) * gap * gap; variance > best {
			level, best = v+1, variance
		}
	}
	return level
}

func count[T level](histogram []int64, gray plane[T]) {
	for i := range gray.height() {
		for _, v := range gray.row(i) {
			histogram[v]++
		}
	}
}

// manyPixels repay the pass over a pairTable, at about one for each of its counts.
const manyPixels = 1 << 17

// A pairTable counts how often each two levels lie side by side. It is blank in its pool.
type pairTable [1 << 16]uint32

var pairTables = sync.Pool{New: func() any { return new(pairTable) }}

// countInPairs is count with half as many stores, which are what bounds it. Neighbours
// in a photo are alike, so the few counts in use stay in the nearest cache.
func countInPairs(histogram *[256]int64, gray plane[uint8]) {
	pairs := pairTables.Get().(*pairTable)
	defer pairTables.Put(pairs)
	// An increment must wait for the last one of the same count. Rows that lie far
	// apart seldom share a count, so they take turns.
	half, whole := gray.height()/2, gray.rect.Dx()&^7
	for i := range half {
		pairs.add(gray.row(i)[:whole], gray.row(half+i))
	}
	for i := range gray.height() {
		rest := gray.row(i)
		if i < 2*half {
			rest = rest[whole:]
		}
		for _, v := range rest {
			histogram[v]++
		}
	}
	for second := range histogram {
		var total int64
		for first, n := range (*[256]uint32)(pairs[256*second:]) {
			histogram[first] += int64(n)
			total += int64(n)
		}
		histogram[second] += total
	}
	clear(pairs[:])
}

// add counts the pairs in a, whose length is a multiple of 8, and in as much of b.
func (t *pairTable) add(a, b []uint8) {
	b = b[:len(a)]
	for x := 0; x <= len(a)-8; x += 8 {
		p, q := binary.LittleEndian.Uint64(a[x:x+8]), binary.LittleEndian.Uint64(b[x:x+8])
		t[uint16(p)]++
		t[uint16(q)]++
		t[uint16(p>>16)]++
		t[uint16(q>>16)]++
		t[uint16(p>>32)]++
		t[uint16(q>>32)]++
		t[p>>48]++
		t[q>>48]++
	}
}
