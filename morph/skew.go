package morph

import (
	"cmp"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// Skew returns the angle at which the lines of a page run, whose ink is the foreground
// of m. It is in radians, up to π/4 either way, and positive if they fall to the right,
// which is clockwise in a picture. Turning the page by -angle straightens it.
//
// The confidence is from 0 to 1: by what share the best angle scores above any that
// is not near it. Text, tables and staves give over 0.5. Trust no angle with less, such
// as that of a photo or of noise. A blank mask gives 0 and 0.
//
// It is Postl's method (1986): add up the ink along slanting lines, and seek the slant at
// which the sums change most sharply from each line to the next. A coarse view of the page
// is tried at every slant, and the page itself at the best of those.
func Skew(m *Mask) (angle, confidence float64) {
	width, height := m.rect.Dx(), m.rect.Dy()
	rows := min(max((max(width, height)+coarseRows/2)/coarseRows, 1), tallestBand)
	if width <= 8 || height < 2*rows {
		return 0, 0 // there are not two strips and two bands to compare
	}
	view := newStripView(m, rows)
	// A step of slope moves one edge of the page against the other by a band.
	n := max(width/rows, 1)
	step, slants := 1/float64(n), make([]slant, 2*n+1)
	for i := range slants {
		slants[i] = view.try(float64(i-n) * step)
	}
	slices.SortFunc(slants, func(a, b slant) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(math.Abs(a.slope), math.Abs(b.slope)))
	})
	if slants[0].score == 0 {
		return 0, 0
	}
	if rows > 1 {
		view = newStripView(m, 1)
	}
	var best slant
	for _, coarse := range slants[:min(finalists, len(slants))] {
		best = better(best, view.try(coarse.slope))
	}
	for precision := 0.1 / float64(width); step > precision; {
		step /= 2
		best = better(better(best, view.try(max(best.slope-step, -1))), view.try(min(best.slope+step, 1)))
	}
	angle, confidence = math.Atan(best.slope), 1
	if i := slices.IndexFunc(slants, func(s slant) bool { return math.Abs(math.Atan(s.slope)-angle) > nearAngle }); i >= 0 {
		confidence -= slants[i].score / slants[0].score
	}
	return angle, confidence
}

// A slant is a slope, and how sharply the ink changes between lines of that slope.
type slant struct{ slope, score float64 }

// better returns a unless b scores higher.
func better(a, b slant) slant {
	if b.score > a.score {
		return b
	}
	return a
}

const (
	// coarseRows is about how many bands the longer side of a page is cut into, to try every
	// slant. On a page of 100 lines, that leaves four to a line.
	coarseRows = 400
	// tallestBand keeps the ink of a band in one strip within 15 bits.
	tallestBand = 90
	// finalists is how many of the best coarse slants are tried at full size. The very best may
	// be one that lines up two columns of text with each other: it was 0.5° off on a real page.
	finalists = 16
	// nearAngle is the width of the peak of a few words: the height of a letter over their length.
	nearAngle = 5 * math.Pi / 180
	// subBands is into how many parts a band is cut to place strips. Whole bands would favour
	// the slants at which all strips happen to fall on them, and 0 most of all.
	subBands = 4
)

// A stripView is a page cut into upright strips, and those into bands of rows.
type stripView struct {
	changes []int16  // by strip and band: its ink less that of the band above
	bands   int      // in changes, for each strip: with blank ones, to whole vectors
	inked   [][2]int // for each strip, from which of them up to which there are changes
	spacing float64  // of the strips, in bands
	profile []int32
}

func newStripView(m *Mask, rows int) *stripView {
	// Across a strip a line should not rise by more than a few bands.
	bytes := max(rows/2, 1)
	strips, bands := (m.rect.Dx()+8*bytes-1)/(8*bytes), m.rect.Dy()/rows
	// The page's own top and bottom are no changes, or a dark page would seem straight.
	v := &stripView{bands: roundUp(bands-1, kernel.AccumulateBlock), spacing: float64(8*bytes) / float64(rows)}
	v.changes = make([]int16, (strips+8)*v.bands) // a word's bytes may reach past the last strip
	starts := make([]int, 8*len(m.row(0)))        // by byte of a row: those of its strip
	for b := range starts {
		starts[b] = b / bytes * v.bands
	}
	for y := range (bands - 1) * rows {
		below, changes := m.row(y+rows), v.changes[y/rows:]
		for i, word := range m.row(y) {
			if word == below[i] {
				continue
			}
			gains := inkByByte(below[i]) + 0x0808080808080808 - inkByByte(word)
			for _, start := range (*[8]int)(starts[8*i:]) {
				changes[start] += int16(gains&0xff) - 8
				gains >>= 8
			}
		}
	}
	v.inked = make([][2]int, strips)
	for i := range v.inked {
		const block = kernel.AccumulateBlock
		strip, from, to := v.changes[i*v.bands:], 0, v.bands
		for from < to && [block]int16(strip[from:]) == [block]int16{} {
			from += block
		}
		for from < to && [block]int16(strip[to-block:]) == [block]int16{} {
			to -= block
		}
		v.inked[i] = [2]int{from, to}
	}
	return v
}

// inkByByte counts the bits in each byte of a word.
func inkByByte(word uint64) uint64 {
	word -= word >> 1 & 0x5555555555555555
	word = word&0x3333333333333333 + word>>2&0x3333333333333333
	return (word + word>>4) & 0x0f0f0f0f0f0f0f0f
}

// try scores a slope by the sum of the squared changes of ink between its lines.
func (v *stripView) try(slope float64) slant {
	rise, strips := -slope*v.spacing*subBands, len(v.inked)
	all := rise * float64(strips-1)
	// Each part of a band has a profile of its own, so that a strip adds to adjacent sums.
	n := v.bands + 3 + int(math.Abs(all))/subBands
	v.profile = kernel.Zeros(v.profile, subBands*n)
	for i, inked := range v.inked {
		at := uint(float64(i)*rise - min(all, 0) + 0.5)
		kernel.Accumulate(v.profile[at%subBands*uint(n)+at/subBands:][inked[0]:], v.changes[i*v.bands:][inked[0]:inked[1]])
	}
	// A band that starts at any part is the sum of the last four.
	var score float64
	var a, b, c, d int64
	first, second, third, fourth := v.profile[:n], v.profile[n:][:n], v.profile[2*n:][:n], v.profile[3*n:][:n]
	for i := range first {
		a = int64(first[i])
		p := a + b + c + d
		b = int64(second[i])
		q := a + b + c + d
		c = int64(third[i])
		r := a + b + c + d
		d = int64(fourth[i])
		score += float64(p*p + q*q + r*r + (a+b+c+d)*(a+b+c+d))
	}
	return slant{slope, score}
}
