package kernel

import (
	"math"
	"math/bits"
	"slices"
)

// Recede sets dst[x] to one more than before[x] if bit x of row is set, and to 0 if not.
// dst may be before.
func Recede(dst, before []float32, row []uint64) {
	before, row = before[:len(dst)], row[:(len(dst)+63)/64]
	n := 0
	if HasSIMD && len(dst) >= 8 {
		n = len(dst) &^ 7
		recedeSIMD(dst[:n], before, row)
	}
	recedeGo(dst, before, row, n)
}

//go:noescape
func recedeSIMD(dst, before []float32, row []uint64)

func recedeGo(dst, before []float32, row []uint64, x int) {
	for before = before[:len(dst)]; x < len(dst); x++ {
		keep := -uint32(row[x>>6] >> (x & 63) & 1)
		dst[x] = math.Float32frombits(math.Float32bits(before[x]+1) & keep)
	}
}

// Distances finishes the distance transform of a mask, from its last row up.
type Distances struct {
	outside float32
	vector  bool
	columns []float32 // how far the row at hand is from background straight up or down

	sites    []site
	nearest  []int32
	envelope []parabola
}

// A site is the nearest background pixel in one column, as seen from a row. Columns count
// from the one outside the left edge.
type site struct{ x, away int16 }

const (
	// siteBlock is the number of pixels that share a list of candidate sites.
	siteBlock = 16
	// far stands for no background in a column. No true distance reaches it.
	far = math.MaxInt16
)

// Reset readies s for a mask of the given size. Its outside is background if outside is
// 0, and not if that is +Inf; the mask must then have some background of its own.
//
// It returns, for the caller to fill, how far the pixels below the first row to finish are
// from background straight down.
func (s *Distances) Reset(width, height int, outside float32) (below []float32) {
	s.outside, s.vector = outside, width+height+3*siteBlock < far
	s.columns = Resize(s.columns, width)
	if HasSIMD && s.vector {
		// The vector code reads on beyond the last site that it needs.
		s.sites = s.sites[:0]
		for x := range width + 3*siteBlock {
			s.sites = append(s.sites, site{int16(x), far})
		}
		s.sites[0].away, s.sites[width+1].away = int16(min(outside, far)), int16(min(outside, far))
		blocks := (width + siteBlock - 1) / siteBlock
		s.nearest = Zeros(s.nearest, blocks+1)
		s.nearest[blocks] = int32(width + 1)
	}
	return s.columns
}

// Finish turns the distances of the next row from background straight above it, as
// [Recede] gives them, into its Euclidean distances from any background.
func (s *Distances) Finish(row []float32) {
	row = row[:len(s.columns)]
	if HasSIMD && s.vector {
		s.finishSIMD(row)
	} else {
		s.finishGo(row)
	}
}

// finishSIMD rests on the order of the nearest sites, which is that of their pixels. It
// finds the site of the first pixel of each block by bisection, as each lies between two
// that are known. The pixels of a block then try all sites from theirs to the next block's.
func (s *Distances) finishSIMD(row []float32) {
	n := len(row) &^ 7
	if n > 0 {
		approachSIMD(s.columns[:n], row, s.sites[1:])
	}
	approachGo(s.columns[n:], row[n:])
	for x := n; x < len(row); x++ {
		s.sites[x+1].away = int16(min(s.columns[x], far))
	}
	for step := 1 << bits.Len(uint(len(s.nearest)-2)) >> 1; step > 0; step >>= 1 {
		bisectSIMD(s.nearest, s.sites, step)
	}
	if n = len(row) &^ (siteBlock - 1); n > 0 {
		measureSIMD(row[:n], s.sites, s.nearest, 1)
	}
	if n < len(row) {
		var last [siteBlock]float32
		measureSIMD(last[:], s.sites, s.nearest[n/siteBlock:], n+1)
		copy(row[n:], last[:])
	}
}

// approachSIMD is approachGo, and also copies the columns to their sites.
//
//go:noescape
func approachSIMD(columns, row []float32, sites []site)

// bisectSIMD sets nearest[i] for each odd multiple i of step but the last index, from
// those a step to each side, or the last.
//
//go:noescape
func bisectSIMD(nearest []int32, sites []site, step int)

// measureSIMD sets whole blocks of distances, the first of which is in column x.
//
//go:noescape
func measureSIMD(dst []float32, sites []site, nearest []int32, x int)

func approachGo(columns, row []float32) {
	for x, d := range row[:len(columns)] {
		// Distances order as their bits do, which are quicker to compare.
		columns[x] = math.Float32frombits(min(math.Float32bits(d), math.Float32bits(columns[x]+1)))
	}
}

// A parabola is the squared distance along a row to one background pixel.
type parabola struct {
	x, lift int64 // its apex: the pixel's column, and the square of its distance from the row
	start   int64 // the column from which it is the lowest
}

func (p parabola) at(x int64) int64 { return (x-p.x)*(x-p.x) + p.lift }

// finishGo takes the lower envelope of the parabolas, after Meijster, Roerdink and
// Hesselink (2000). No nearest pixel lies beyond a background pixel of the same row, so
// each run of foreground is solved on its own.
func (s *Distances) finishGo(row []float32) {
	approachGo(s.columns, row)
	s.envelope = slices.Grow(s.envelope[:0], len(row)+2)
	for start := 0; start < len(row); start++ {
		end := start
		for end < len(row) && row[end] != 0 {
			end++
		}
		if end == start {
			continue
		}
		envelope := s.envelope
		for x := start - 1; x <= end; x++ {
			d := s.outside
			if x >= 0 && x < len(row) {
				d = s.columns[x]
			}
			if d <= math.MaxFloat32 {
				envelope = lower(envelope, parabola{int64(x), int64(d) * int64(d), int64(start)})
			}
		}
		for x, i := end-1, len(envelope)-1; x >= start; x-- {
			for envelope[i].start > int64(x) {
				i--
			}
			row[x] = float32(math.Sqrt(float64(float32(envelope[i].at(int64(x))))))
		}
		start = end
	}
}

// lower adds p, which lies to the right of all others, to a lower envelope.
func lower(envelope []parabola, p parabola) []parabola {
	for ; len(envelope) > 0; envelope = envelope[:len(envelope)-1] {
		if q := envelope[len(envelope)-1]; q.at(q.start) <= p.at(q.start) {
			// They cross at or after q.start. Rounding towards zero is
			// rounding down, as that is not negative.
			p.start = 1 + (p.x*p.x-q.x*q.x+p.lift-q.lift)/(2*(p.x-q.x))
			if p.start > math.MaxInt32 {
				return envelope
			}
			break
		}
	}
	return append(envelope, p)
}
