package kernel

import (
	"image"
	"math"
	"math/bits"
)

// An edge of a row of bits is a position whose bit differs from the one before,
// with zeros beyond both ends. Edges come in pairs: the start and end of a run.

// A Rank tells how many edges lie before any position in one word of a row.
type Rank struct {
	edges  uint64 // those in the word
	before uint64 // the number in earlier words
}

// countBefore returns the number of edges before x, and at x too if also is 1.
func countBefore(ranks []Rank, x, also int32) int32 {
	r := &ranks[x>>6]
	return int32(r.before) + int32(bits.OnesCount64(r.edges&(uint64(1+also)<<(x&63)-1)))
}

// EdgeSlack is how much more room than one for each bit AppendEdges needs.
const EdgeSlack = 8

// AppendEdges appends the edges of row to dst, whose spare capacity it may spoil.
// It describes them in ranks too, of which there is one more than row has words.
func AppendEdges(dst []int32, ranks []Rank, row []uint64) []int32 {
	room, last := dst[len(dst):len(dst)+64*len(row)+EdgeSlack], &ranks[len(row)]
	var n int
	if HasAVX2 {
		n = edgesSIMD(room, ranks, row)
	} else {
		n = edgesGo(room, ranks, row)
	}
	// An odd number means that the last run reaches the end.
	*last = Rank{uint64(n & 1), uint64(n)}
	room[n] = int32(64 * len(row))
	return dst[:len(dst)+n+n&1]
}

//go:noescape
func edgesSIMD(dst []int32, ranks []Rank, row []uint64) int

func edgesGo(dst []int32, ranks []Rank, row []uint64) int {
	n, prev := 0, uint64(0)
	ranks = ranks[:len(row)]
	for i, word := range row {
		e := word ^ (word<<1 | prev>>63)
		ranks[i], prev = Rank{e, uint64(n)}, word
		for ; e != 0; e &= e - 1 {
			dst[n] = int32(64*i + bits.TrailingZeros64(e))
			n++
		}
	}
	return n
}

// A Tally measures a set of runs, in a form that takes few vector instructions to
// add to. The zero value is the empty set.
type Tally struct {
	sums [4]uint64 // of x0², x1², x0·y and x1·y, modulo 2⁶⁴
	most [4]int32  // the greatest MaxInt32-x0, x1, MaxInt32-y and y
	Area uint64
	_    uint64 // fills a cache line
}

// Add adds the runs of other to t.
func (t *Tally) Add(other *Tally) {
	for i := range t.sums {
		t.sums[i] += other.sums[i]
		t.most[i] = max(t.most[i], other.most[i])
	}
	t.Area += other.Area
}

// Sums returns the sums of the coordinates of all pixels.
func (t *Tally) Sums() (x, y float64) {
	return float64(int64(t.sums[1]-t.sums[0]-t.Area) / 2), float64(int64(t.sums[3] - t.sums[2]))
}

// Bounds returns the smallest rectangle that holds all pixels.
func (t *Tally) Bounds() image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(int(math.MaxInt32-t.most[0]), int(math.MaxInt32-t.most[2])),
		Max: image.Pt(int(t.most[1]), int(t.most[3])+1),
	}
}

// A Fork is a run that may join components: it touches the runs from First to Last
// in Linking.AboveLabels.
type Fork struct{ First, Last int32 }

// A Linking is a row of runs to be labelled, and what is known from earlier rows.
type Linking struct {
	Y        int
	Edges    []int32
	Diagonal bool // whether runs touch at their corners

	Above       []Rank  // of the row above, which is as wide
	AboveLabels []int32 // of its runs, between two zeros
	Parents     []int32 // for each label, one that it is known to be joined to

	Labels  []int32 // receives one for each run
	Tallies []Tally // by label, with a zero one for each run in its spare capacity
	Forks   []Fork  // receives up to one for each run
}

// Link gives each run the parent of the first run that it touches above, or else
// a new label, and adds it to that label's tally. It returns how many labels and
// how many forks there now are.
func Link(l *Linking) (labels, forks int) {
	runs := len(l.Edges) / 2
	if runs == 0 {
		return len(l.Tallies), 0
	}
	_, _, _, _ = l.Above[l.Edges[2*runs-1]>>6], l.Labels[runs-1], l.Forks[runs-1], l.Tallies[:len(l.Tallies)+runs]
	if HasAVX2 {
		return linkSIMD(l)
	}
	return linkGo(l)
}

//go:noescape
func linkSIMD(l *Linking) (labels, forks int)

func linkGo(l *Linking) (labels, forks int) {
	var diagonal int32
	if l.Diagonal {
		diagonal = 1
	}
	y, tallies := int32(l.Y), l.Tallies
	for i := range l.Labels[:len(l.Edges)/2] {
		x0, x1 := l.Edges[2*i], l.Edges[2*i+1]
		first := countBefore(l.Above, x0, 1-diagonal)>>1 + 1
		last := (countBefore(l.Above, x1, diagonal) + 1) >> 1
		label := l.Parents[l.AboveLabels[first]]
		if last < first {
			label = int32(len(tallies))
			tallies = tallies[:label+1]
		} else if last > first+1 || l.Parents[l.AboveLabels[last]] != label {
			l.Forks[forks] = Fork{first, last}
			forks++
		}
		l.Labels[i] = label

		t := &tallies[label]
		t.sums[0] += uint64(x0) * uint64(x0)
		t.sums[1] += uint64(x1) * uint64(x1)
		t.sums[2] += uint64(x0) * uint64(y)
		t.sums[3] += uint64(x1) * uint64(y)
		t.most[0] = max(t.most[0], math.MaxInt32-x0)
		t.most[1] = max(t.most[1], x1)
		t.most[2] = max(t.most[2], math.MaxInt32-y)
		t.most[3] = y
		t.Area += uint64(x1 - x0)
	}
	return len(tallies), forks
}
