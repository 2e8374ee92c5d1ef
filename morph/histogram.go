package morph

import (
	"encoding/binary"
	"image"
	"math"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// A histogram counts the pixels of each level.
type histogram struct {
	sync.Mutex
	counts []int64
}

type histogramJob struct {
	*depth
	sum     *histogram
	picture pixels.Reader
}

// of returns the counts for src, which are valid until the next call.
func (h *histogram) of(d *depth, src image.Image) []int64 {
	h.counts = kernel.Zeros(h.counts, 1<<(8*d.size))
	shareRows(src.Bounds(), histogramCost, histogramJob{d, h, pixels.NewReader(src)}, histogramJob.run)
	return h.counts
}

// manyPixels repay the pass over a countTable, at about one for each of its counts.
const manyPixels = 1 << 17

func (j histogramJob) run(top, bottom int) {
	s, width := borrow(), j.picture.Bounds().Dx()
	defer s.release()
	a, b := s.row(0, width*j.size), s.row(1, width*j.size)
	if j.size == 1 && int64(width)*int64(bottom-top) < manyPixels {
		j.countFew(a, top, bottom)
		return
	}
	for most := max(math.MaxInt32/width, 1); top < bottom; top += min(most, bottom-top) {
		j.countMany(a, b, top, top+min(most, bottom-top))
	}
}

// countFew has neighbours take turns among four tables, since an increment must wait for the
// last one of the same count.
func (j *histogramJob) countFew(buf []byte, top, bottom int) {
	var tables [4][256]uint32
	for i := top; i < bottom; i++ {
		row := j.picture.Row(buf, i)
		x := 0
		for ; x <= len(row)-8; x += 8 {
			v := row[x : x+8 : x+8]
			tables[0][v[0]]++
			tables[1][v[1]]++
			tables[2][v[2]]++
			tables[3][v[3]]++
			tables[0][v[4]]++
			tables[1][v[5]]++
			tables[2][v[6]]++
			tables[3][v[7]]++
		}
		for _, v := range row[x:] {
			tables[0][v]++
		}
	}
	j.sum.Lock()
	defer j.sum.Unlock()
	counts := (*[256]int64)(j.sum.counts)
	for v := range counts {
		counts[v] += int64(tables[0][v] + tables[1][v] + tables[2][v] + tables[3][v])
	}
}

// A countTable counts each value of two bytes. It is blank in its pool.
type countTable [1 << 16]uint32

var countTables = sync.Pool{New: func() any { return new(countTable) }}

// countMany counts two bytes at a time: a level of 16 bits, or a pair of 8. That halves the stores,
// which are what bounds it. Neighbours in a photo are alike, so the few pairs in use stay in the cache.
func (j *histogramJob) countMany(a, b []byte, top, bottom int) {
	table := countTables.Get().(*countTable)
	var rest [256]int64 // of 8 bits, with no neighbour left
	finish := func(row []byte) {
		for ; len(row) >= 2; row = row[2:] {
			table[binary.BigEndian.Uint16(row)]++
		}
		if len(row) == 1 {
			rest[row[0]]++
		}
	}
	// Rows that lie far apart seldom share a count, so they take turns.
	half, whole := (bottom-top)/2, len(a)&^7
	for i := top; i < top+half; i++ {
		first, second := j.read(&j.picture, a, i), j.read(&j.picture, b, i+half)
		table.add(first[:whole], second)
		finish(first[whole:])
		finish(second[whole:])
	}
	if (bottom-top)%2 == 1 {
		finish(j.read(&j.picture, a, bottom-1))
	}
	j.sum.take(table, &rest)
	clear(table[:])
	countTables.Put(table)
}

// add counts a, whose length is a multiple of 8, and as much of b.
func (t *countTable) add(a, b []uint8) {
	b = b[:len(a)]
	for x := 0; x <= len(a)-8; x += 8 {
		p, q := binary.BigEndian.Uint64(a[x:x+8]), binary.BigEndian.Uint64(b[x:x+8])
		t[uint16(p)]++
		t[uint16(q)]++
		t[uint32(p)>>16]++
		t[uint32(q)>>16]++
		t[uint16(p>>32)]++
		t[uint16(q>>32)]++
		t[p>>48]++
		t[q>>48]++
	}
}

// take adds the counts of one band.
func (h *histogram) take(table *countTable, rest *[256]int64) {
	h.Lock()
	defer h.Unlock()
	if len(h.counts) == len(table) {
		for v, n := range table {
			h.counts[v] += int64(n)
		}
		return
	}
	// The sums cannot carry from one count into the next, so a word holds two.
	var seconds [128]uint64
	for first, n := range rest {
		var total uint64
		row := (*[256]uint32)(table[256*first:])
		for i := range seconds {
			two := uint64(row[2*i]) | uint64(row[2*i+1])<<32
			seconds[i] += two
			total += two
		}
		h.counts[first] += n + int64(uint32(total)) + int64(total>>32)
	}
	for i, two := range &seconds {
		h.counts[2*i] += int64(uint32(two))
		h.counts[2*i+1] += int64(two >> 32)
	}
}
