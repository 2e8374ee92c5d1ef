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
}

// weigh sums up the evidence for l.
func (a adjustment) weigh(l *Lattice) evidence {
	all := l.layout.span()
	t := a.survey.tally(l, all, a.ink, lineTolerance)
	var off [2]tally
	for i, d := range [2]float64{-0.33, 0.33} {
		shifted := l.MovePlane(Similarity(1, 0, r2.Vec{X: d, Y: d}))
		off[i] = a.survey.tally(&shifted, all, a.ink, lineTolerance)
	}
	var e evidence
	var sum, count [2]float64
	for st := range all.all {
		if st.vertical && l.layout.isGap(st.half>>1) || !a.survey.pyr.showsStretch(l, st) {
			continue
		}
		dir := 0
		if st.vertical {
			dir = 1
		}
		sum[dir] += t.score(st)
		count[dir]++
		e.chance += (off[0].score(st) + off[1].score(st)) / 2
	}
	if count[0] == 0 || count[1] == 0 {
		return evidence{}
	}
	n := count[0] + count[1]
	return evidence{
		inView:   int(n),
		coverage: (sum[0] + sum[1]) / n,
		weaker:   min(sum[0]/count[0], sum[1]/count[1]),
		chance:   e.chance / n,
		residual: t.medianMiss() * l.CellSize(),
	}
}

func (p *pyramid) showsStretch(l *Lattice, st stretch) bool {
	a, b := st.ends(&l.layout)
	return p.shows(l.Pixel(a)) && p.shows(l.Pixel(b))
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
