package naming

import (
	"math"
	"slices"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// The weights of colour were chosen on real photos.
const (
	// mostRedness bounds the log-odds that one measure of colour can give.
	mostRedness = 7
	// classifierShare is the classifier's part in the model's log-odds of red. The rest is the detector's.
	classifierShare = 0.6
	// leastAgreement is the [Specimens.Agreement] under which a set's colours are not red and black.
	leastAgreement = 0.6
	// ownHalf is the log-odds that a piece is on its own side of the river.
	ownHalf = 0.6
)

// firstRedness returns the log-odds that each detection is Red's, before any has a name. They are the
// model's, unless the pieces are not red and black. The set may be nil.
func firstRedness(found []detect.Detection, set Specimens) []float64 {
	if set != nil && (set.Agreement() < leastAgreement || Colourless(found)) {
		return refineRedness(found, nil, set)
	}
	redness := make([]float64, len(found))
	for i := range found {
		d := &found[i]
		redness[i] = max(-mostRedness, min(mostRedness, classifierShare*d.Red+(1-classifierShare)*d.Face.Red))
	}
	if Colourless(found) || oneSided(found, redness) {
		for i := range found {
			if redness[i] = ownHalf; found[i].Square.Rank() >= xiangqi.NumRanks/2 {
				redness[i] = -ownHalf
			}
		}
	}
	return redness
}

// oneSided reports whether redness puts more on one side than it can have, and next to nothing on the other.
func oneSided(found []detect.Detection, redness []float64) bool {
	const tooMany, lopsided = 20, 4 // a side's 16 pieces and a few errors, and a ratio of the two sides' counts
	var red, black, generals int
	for i := range found {
		if found[i].Presence < plainPresence {
			continue
		}
		if redness[i] > 0 {
			red++
		} else {
			black++
		}
		if found[i].Kinds[0] > math.Log(0.5) {
			generals++
		}
	}
	more, fewer := max(red, black), min(red, black)
	return more >= tooMany && lopsided*fewer < more || fewer == 0 && generals > 1
}

// Colourless reports whether there are detections, and all are grey.
func Colourless(found []detect.Detection) bool {
	return len(found) > 0 && !slices.ContainsFunc(found, func(s detect.Detection) bool { return HasColour(&s.Description) })
}

// HasColour reports whether a piece is not all grey.
func HasColour(d *sight.Description) bool {
	const rounding = 3 // levels by which a grey picture's channels may differ
	coloured := func(c sight.Colour) bool { return slices.Max(c[:])-slices.Min(c[:]) > rounding }
	return coloured(d.Ink) || coloured(d.Body)
}

// A tint is what may tell one side's pieces from the other's.
// Its measures are the classifier's log-odds of red; the contrast of ink and body, in green and then in red
// and blue beside green; the body's hue; and how dark the rim is, which tells a double ring from a single one.
type tint [8]float64

// tintNoise is how much each measure of a tint varies at the least among the pieces of one side.
var tintNoise = tint{1.5, 0.07, 0.05, 0.05, 0.04, 0.05, 0.04, 0.04}

func tintOf(s *sight.Description) tint {
	const dark = 20 // added to levels, so that noise in black stays small
	var ink, body [3]float64
	for c := range ink {
		ink[c], body[c] = math.Log(s.Ink[c]+dark), math.Log(s.Body[c]+dark)
	}
	contrast := ink[1] - body[1]
	return tint{
		max(-mostRedness, min(mostRedness, s.Red)),
		contrast, ink[0] - body[0] - contrast, ink[2] - body[2] - contrast,
		body[0] - body[1], body[2] - body[1],
		s.Rim[0], s.Rim[1],
	}
}

// A palette sums up the tints of each side's pieces.
type palette struct {
	count        [2]float64
	sum, squares [2]tint
}

// add counts a piece in, or with a weight of -1 out again.
func (p *palette) add(piece xiangqi.Piece, t tint, weight float64) {
	if piece == xiangqi.NoPiece {
		return
	}
	p.count[piece.Side()] += weight
	for m, v := range t {
		p.sum[piece.Side()][m] += weight * v
		p.squares[piece.Side()][m] += weight * v * v
	}
}

// redness returns the log-odds that a tint is Red's. Where the sides do not differ, that is next to nothing.
func (p *palette) redness(t tint) (odds float64) {
	if p.count[xiangqi.Red] == 0 || p.count[xiangqi.Black] == 0 {
		return 0
	}
	for m, v := range t {
		var miss [2]float64
		variance := tintNoise[m] * tintNoise[m]
		for side, count := range p.count {
			mean := p.sum[side][m] / count
			miss[side] = (v - mean) * (v - mean)
			variance += (p.squares[side][m] - mean*p.sum[side][m]) / (p.count[0] + p.count[1])
		}
		// Student's t has long tails: glare or a shadow can put one measure far out.
		const freedom = 2.0
		odds += (freedom + 1) / 2 * math.Log((freedom*variance+miss[xiangqi.Black])/(freedom*variance+miss[xiangqi.Red]))
	}
	return max(-mostRedness, min(mostRedness, odds))
}

// refineRedness returns the log-odds that each detection is Red's, by the tints of the others
// as they are named in pieces, and of the set's. Either may be nil.
func refineRedness(found []detect.Detection, pieces []xiangqi.Piece, set Specimens) []float64 {
	var all palette
	for i, piece := range pieces {
		all.add(piece, tintOf(&found[i].Description), 1)
	}
	for i := 0; i < len(set); i++ {
		all.add(set[i].Piece, tintOf(&set[i].Description), 1)
	}
	redness := make([]float64, len(found))
	for i := range found {
		others, own := all, tintOf(&found[i].Description)
		if pieces != nil {
			others.add(pieces[i], own, -1)
		}
		redness[i] = others.redness(own)
	}
	return redness
}
