package evidence

import (
	"math"
	"slices"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Gallery turns a log into costs. It matches each face with those of the pieces that are known, so
// the networks need not read a set rightly, only alike each time. The zero Gallery knows no piece.
type Gallery struct {
	known []*Descriptor // the latest last
	// faces are those of the last looks, and unnamed those of them that have yet to be learned.
	faces, unnamed [xiangqi.NumSquares]*Descriptor
	costs          points.Costs // of the last looks
	// confusion is how often of late a piece has looked most like one of another kind.
	confusion float64
	trusted   bool // the next position is to be learned whatever they are
}

// What a look charges. These were chosen by trial on the logs of rendered and spliced videos.
const (
	lookGain = 1.5 // of the detector's log-odds
	// kinshipGain is under 1, since the best of several matches is too hopeful.
	kinshipGain               = 0.7
	leastForKind, mostForKind = 0.5, 5
	mostForSide               = 8
)

// What a reading charges. It is surer of where pieces stand, and of their sides, than of their kinds.
const (
	costWrongPoint = 7
	costWrongSide  = 6.5
	costWrongKind  = 5
	costDoubtful   = 3 // any of these, at a doubtful point
	sureConfidence = 0.9
	// mostDoubtful is how many doubtful points a reading may have whose kinds are believed; those of any other cost costGuessedKind.
	mostDoubtful    = 3
	costGuessedKind = 1
	// costAgainstReading is what a reading adds to a piece that the gallery knows better.
	costAgainstReading = 3
)

// Price returns the frame that an entry is to a decoder.
func (g *Gallery) Price(e *Entry) decode.Frame {
	f := decode.Frame{Time: e.Time, Photo: e.Photo, Hidden: e.Hidden, Touched: e.Touched, Outside: e.Outside, Busy: e.Busy, Gap: e.Gap, Cut: e.Cut, Read: e.Read}
	right, doubtful := 1.0, 0
	for _, look := range e.Looks {
		if right *= look.Confidence; look.Confidence < sureConfidence {
			doubtful++
		}
	}
	legible := e.Read && doubtful <= mostDoubtful
	if e.Read && doubtful > 0 {
		f.Doubt = 1 - right
	}
	for i := range e.Looks {
		look := &e.Looks[i]
		costs := g.match(look)
		if e.Read && (legible || g.known == nil) {
			read := look.reading(legible)
			for piece := range costs {
				if other := (piece == 0) != (look.Named == xiangqi.NoPiece); other && legible {
					read[piece] = max(read[piece], min(costs[piece], costWrongPoint)) // its doubt may be only about the kind
				}
				if costs[piece] += costAgainstReading; g.known == nil || e.Cut || read[piece] < costs[piece] {
					costs[piece] = read[piece]
				}
			}
		}
		g.faces[look.Square], g.unnamed[look.Square], g.costs[look.Square] = look.Face, look.Face, costs
		sighting := decode.Sighting{Square: look.Square, Costs: costs, Same: look.same(), Rest: look.Rest}
		if e.Read { // all points look new, whatever has happened
			sighting.Same = max(0, sighting.Same)
		}
		f.Sightings = append(f.Sightings, sighting)
	}
	if g.trusted = g.trusted || g.known == nil; legible {
		g.known = nil
	}
	return f
}

// same returns the log-odds that a point holds what it did, by its pixels.
func (l *Look) same() float64 {
	const even, slope, most, least = 0.88, 30, 2.5, -1 // a piece is often lifted and put back, or nudged
	return min(max(slope*(l.Likeness-even), least), most)
}

func (l *Look) reading(legible bool) (costs points.Contents) {
	for piece := range xiangqi.Piece(len(costs)) {
		switch cost := &costs[piece]; {
		case piece == l.Named:
		case piece != xiangqi.NoPiece && l.Named != xiangqi.NoPiece && piece.Side() == l.Named.Side() && !legible:
			*cost = costGuessedKind
		case l.Confidence < sureConfidence:
			*cost = costDoubtful
		case piece == xiangqi.NoPiece, l.Named == xiangqi.NoPiece:
			*cost = costWrongPoint
		case piece.Side() != l.Named.Side():
			*cost = costWrongSide
		default:
			*cost = costWrongKind
		}
	}
	return costs
}

// match returns the costs of a look by its likeness to the known pieces.
func (g *Gallery) match(look *Look) points.Contents {
	occupied := look.Occupied
	if look.Face != nil {
		if oddness := look.Face.oddness(g.known); oddness > 0 {
			occupied = min(occupied, oddCeiling) - oddness
		}
	}
	occupied = clamp(lookGain*occupied, mostCost)
	costs := points.Uniform(max(0, occupied), max(0, -occupied))
	if look.Face == nil {
		return costs
	}
	odds := g.kinship(look.Face)
	best := xiangqi.Piece(slices.Index(odds[:], slices.Max(odds[:])))
	// The kind counts for as much as the odds that this set's kinds are told apart.
	forKind := min(max(math.Log((1-g.confusion)/(g.confusion+1e-9))+1, leastForKind), mostForKind)
	var bySide [2]float64
	for piece, o := range odds {
		if side := xiangqi.Piece(piece).Side(); side != best.Side() && (bySide[side] == 0 || odds[best]-o < bySide[side]) {
			bySide[side] = max(odds[best]-o, 1e-9)
		}
	}
	for piece := range xiangqi.Piece(len(costs)) {
		if side := bySide[piece.Side()]; piece != xiangqi.NoPiece {
			costs[piece] += min(kinshipGain*side+min(kinshipGain*(odds[best]-odds[piece]-side), forKind), mostForSide)
		}
	}
	return costs
}

// kinship returns the log-odds that a face is each piece. One that is not known is matched by its character and ink alone.
func (g *Gallery) kinship(face *Descriptor) (odds points.Contents) {
	const floor, sureOfSide = 0.01, 5
	odds = points.Uniform(math.Inf(-1), math.Inf(-1))
	for _, k := range g.known {
		odds[k.piece] = max(odds[k.piece], face.sameAs(k))
	}
	for kind := range naming.NumKinds {
		for side, against := range [2]float64{xiangqi.Red: -face.Red, xiangqi.Black: face.Red} {
			if piece := xiangqi.NewPiece(xiangqi.Side(side), xiangqi.General+xiangqi.Kind(kind)); math.IsInf(odds[piece], -1) {
				odds[piece] = math.Log(naming.NumKinds*math.Exp(face.Kinds[kind])+floor) - max(0, clamp(against, sureOfSide))
			}
		}
	}
	return odds
}

// Relearn forgets all pieces, and names the faces of the last looks by a placement whatever they look like.
func (g *Gallery) Relearn(placement xiangqi.Placement) {
	g.known, g.unnamed, g.trusted = nil, g.faces, true
	g.Learn(placement)
}

// Learn names the faces of the last looks by what is known to stand on the board, unless they plainly differ from that.
func (g *Gallery) Learn(placement xiangqi.Placement) {
	const perPiece = 2 // looks that are kept, and one more
	for sq, piece := range placement {
		face := g.unnamed[sq]
		if face == nil || piece == xiangqi.NoPiece || !g.trusted && g.costs[sq][piece] > costAgainstReading {
			continue
		}
		if slices.ContainsFunc(g.known, func(k *Descriptor) bool { return k.piece == piece }) {
			const rate = 0.1
			odds := g.kinship(face)
			if g.confusion *= 1 - rate; odds[piece] < slices.Max(odds[:]) {
				g.confusion += rate
			}
		}
		named, count := *face, 0
		named.piece, g.unnamed[sq] = piece, nil
		g.known = append(g.known, &named)
		for i, k := range slices.Backward(g.known) {
			if k.piece == piece {
				if count++; count > perPiece*piece.Kind().Count()+1 {
					g.known = slices.Delete(g.known, i, i+1)
					break
				}
			}
		}
	}
	g.trusted = false
}
