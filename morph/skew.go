package morph

import (
	"cmp"
	"math"
	"math/bits"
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
	rows := max((max(width, height)+coarseRows/2)/coarseRows, 1)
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
	changes [][]int32 // by strip and band: its ink less that of the band above
	spacing float64   // of the strips, in bands
	profile []int32
}

func newStripView(m *Mask, rows int) *stripView {
	// Across a strip a line should not rise by more than a few bands.
	bytes := max(rows/2, 1)
	strips, bands := (m.rect.Dx()+8*bytes-1)/(8*bytes), m.rect.Dy()/rows
	v := &stripView{spacing: float64(8*bytes) / float64(rows)}
	ink := make([]int32, strips*bands)
	for y := range bands * rows {
		for i, word := range m.row(y) {
			for b := 8 * i; word != 0; b, word = b+1, word>>8 {
				ink[b/bytes*bands+y/rows] += int32(bits.OnesCount8(uint8(word)))
			}
		}
	}
	// The page's own top and bottom are no changes, or a dark page would seem straight.
	for strip := range slices.Chunk(ink, bands) {
		for i := range bands - 1 {
			strip[i] = strip[i+1] - strip[i]
		}
		v.changes = append(v.changes, strip[:bands-1])
	}
	return v
}

// try scores a slope by the sum of the squared changes of ink between its lines.
func (v *stripView) try(slope float64) slant {
	rise := -slope * v.spacing * subBands
	all := rise * float64(len(v.changes)-1)
	v.profile = kernel.Resize(v.profile, subBands*(len(v.changes[0])+2)+int(math.Abs(all)))
	clear(v.profile)
	for i, strip := range v.changes {
		profile := v.profile[int(float64(i)*rise-min(all, 0)+0.5):]
		for j, change := range strip {
			profile[subBands*j] += change
		}
	}
	var score float64
	var band int32
	for i, change := range v.profile {
		if band += change; i >= subBands {
			band -= v.profile[i-subBands]
		}
		score += float64(band) * float64(band)
	}
	return slant{slope, score}
}
