package morph

import (
	"math"
	"math/bits"
	"slices"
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
// is tried at every slant, and finer ones near the best.
func Skew(m *Mask) (angle, confidence float64) {
	width, height := m.rect.Dx(), m.rect.Dy()
	if width < 2 || height < 2 {
		return 0, 0
	}
	rows := max((max(width, height)+coarseRows/2)/coarseRows, 1)
	view := newStripView(m, rows)
	// A step of slope moves one edge of the page against the other by a band.
	n := max(width/rows, 1)
	step, scores := 1/float64(n), make([]float64, 2*n+1)
	for i := range scores {
		scores[i] = view.score(float64(i-n) * step)
	}
	best := slices.Index(scores, slices.Max(scores))
	if scores[best] == 0 {
		return 0, 0
	}
	slope, rival := float64(best-n)*step, 0.0
	for i, score := range scores {
		if math.Abs(math.Atan(float64(i-n)*step)-math.Atan(slope)) > nearAngle {
			rival = max(rival, score)
		}
	}
	if rows > 1 {
		view = newStripView(m, 1)
	}
	return math.Atan(view.refine(slope, step, 0.1/float64(width))), 1 - rival/scores[best]
}

const (
	// coarseRows is about how many bands the longer side of a page is cut into, to try every
	// slant. On a page of 100 lines, that leaves four to a line.
	coarseRows = 400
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
	for strip := range slices.Chunk(ink, max(bands, 1)) {
		for i := range bands - 1 {
			strip[i] = strip[i+1] - strip[i]
		}
		v.changes = append(v.changes, strip[:bands-1])
	}
	return v
}

// score returns the sum of the squared changes of ink along lines of the given slope.
func (v *stripView) score(slope float64) float64 {
	if len(v.changes) == 0 {
		return 0
	}
	rise := -slope * v.spacing * subBands
	all := rise * float64(len(v.changes)-1)
	v.profile = resize(v.profile, subBands*(len(v.changes[0])+2)+int(math.Abs(all)))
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
	return score
}

// refine returns the best slope near one that is known to within step, to within precision.
func (v *stripView) refine(slope, step, precision float64) float64 {
	for ; step > precision; step /= 2 {
		centre, best := slope, v.score(slope)
		for _, steps := range [...]float64{-0.5, 0.5, -1, 1} {
			if s := centre + steps*step; math.Abs(s) <= 1 {
				if score := v.score(s); score > best {
					slope, best = s, score
				}
			}
		}
	}
	return slope
}
