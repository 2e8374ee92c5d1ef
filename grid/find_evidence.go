package grid

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// evidence is what a survey says about a whole lattice of points.
type evidence struct {
	inView   int     // stretches inside the image
	coverage float64 // their mean score
	weaker   float64 // the same for the direction that shows less
	chance   float64 // the same for a lattice shifted off the lines
	residual float64 // pixels

	// balance compares the odd and the even lines, in the direction where they
	// differ more. It is near 0 for a lattice with twice the true number.
	balance float64
}

// weigh sums up the evidence for l.
func (a adjustment) weigh(l *Lattice) evidence {
	all, slack := l.layout.span(), a.slack(l)
	marks := a.survey.project(l, a.polarity)
	t := countHits(marks, &l.layout, 0, all, slack)
	// An outermost line may have run together with a frame beside it.
	loose := countHits(marks, &l.layout, 0, all, 2*lineTolerance)
	var off [2]tally
	for i, d := range [2]float64{-0.33, 0.33} {
		shifted := l.MovePlane(Similarity(1, 0, r2.Vec{X: d, Y: d}))
		off[i] = a.survey.tally(&shifted, all, a.polarity, slack)
	}
	var sum, count [2][2]float64 // by direction and parity
	var chance float64
	for st := range all.all {
		if st.vertical && l.layout.isGap(st.half>>1) || !a.survey.pyr.showsStretch(l, st) {
			continue
		}
		dir, score := 0, t.score(st)
		if st.vertical {
			dir = 1
		}
		if all.isBorder(st) {
			score = loose.score(st)
		}
		sum[dir][st.line&1] += score
		count[dir][st.line&1]++
		chance += (off[0].score(st) + off[1].score(st)) / 2
	}
	e := evidence{weaker: 1, balance: 1, residual: t.medianMiss() * l.CellSize()}
	for dir, n := range count {
		s := sum[dir]
		if n[0] == 0 || n[1] == 0 || s[0]+s[1] == 0 {
			return evidence{}
		}
		even, odd := s[0]/n[0], s[1]/n[1]
		e.inView += int(n[0] + n[1])
		e.coverage += s[0] + s[1]
		e.weaker = min(e.weaker, (s[0]+s[1])/(n[0]+n[1]))
		e.balance = min(e.balance, min(even, odd)/max(even, odd))
	}
	e.coverage /= float64(e.inView)
	e.chance = chance / float64(e.inView)
	return e
}

func (p *pyramid) showsStretch(l *Lattice, st stretch) bool {
	a, b := st.ends(&l.layout)
	return p.shows(l.Pixel(a)) && p.shows(l.Pixel(b))
}

// suits reports whether p is the right view of the cells between the lines of
// l: their edges if they are chequered, and their brightness if not. A ruled
// board shows two edges to a line, and a chequered one only halos for lines.
func (p *pyramid) suits(l *Lattice) bool {
	if p.edgesOf != nil {
		return p.edgesOf.chequered(l)
	}
	return !p.chequered(l)
}

// chequered reports whether brightness alternates from cell to cell. It looks
// into the four corners that meet at each inner point, where no piece stands.
func (p *pyramid) chequered(l *Lattice) bool {
	n := max(math.Ilogb(l.CellSize()/12), 0)
	m := p.level(n)
	if m.Rect.Dx() < 2 || m.Rect.Dy() < 2 {
		return false
	}
	var votes, points int
	for y := 1; y < l.layout.Rows-1; y++ {
		for x := 1; x < l.layout.Cols-1; x++ {
			if !p.shows(l.Pixel(l.At(x, y))) {
				continue
			}
			var v [4]float32
			for i, d := range [4]r2.Vec{{X: -1, Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}} {
				addSamples(v[i:i+1], m, p.toLevel(n, l.Pixel(r2.Add(l.At(x, y), r2.Scale(0.15, d)))), r2.Vec{})
			}
			const least = 6 // grey levels
			parity := 1 - 2*((x+y)&1)
			if points++; min(v[0], v[1]) > max(v[2], v[3])+least {
				votes += parity
			} else if min(v[2], v[3]) > max(v[0], v[1])+least {
				votes -= parity
			}
		}
	}
	return 2*max(votes, -votes) > points
}

// explained returns the sum of the stretches' scores.
func (e evidence) explained() float64 { return e.coverage * float64(e.inView) }

// significance grows with the lead of the lines over chance, and with their number.
func (e evidence) significance() float64 {
	return (e.coverage - e.chance) * math.Sqrt(float64(e.inView))
}

// bearsOut reports whether there are lines enough to improve a given lattice.
func (e evidence) bearsOut() bool {
	return e.significance() > 2.5 && e.weaker > e.chance+0.05
}
