package vision

import (
	"image"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
)

// The most, in nats, that each kind of evidence may say about which end is
// Red's. However many pieces agree, a set may be coloured or lettered against
// custom, so plain red ink outweighs the characters, and they outweigh
// colours that only look a little like red and black.
const (
	mostByRedInk     = 12
	mostByCharacters = 7
	mostByOtherInk   = 3
)

// leastToTurn is the log-odds under which the evidence is too slight to overrule the picture's own way up.
const leastToTurn = 0.5

// misreading is the least chance of any name, however sure the model is of another.
const misreading = 0.01

// orient returns b numbered so that Red is at Red's end and the characters are not mirrored.
// known is the position in img, or nil. Where next to nothing tells, it is b.
func orient(b Board, img image.Image, known *xiangqi.Position) Board {
	view, pieces := findPieces(b, img)
	if detect.MirroredAmong(view, pieces) {
		b = Board{detect.Mirror(b.lattice)}
		view, pieces = findPieces(b, img)
	}

	// Each lead is the log-odds that b is right as it is.
	var byPlaces, byInk, byCharacters float64
	if known != nil {
		var fits bool
		if byPlaces, fits = placesLead(pieces, known); !fits {
			known = nil
		}
	}
	// Reading a piece is costly, so the palaces go first, and may be enough.
	fromPalace := func(s detect.Detection) int {
		file, rank := s.Square.File()-boardCols/2, min(s.Square.Rank(), opposite(s.Square).Rank())
		return file*file + rank*rank
	}
	slices.SortStableFunc(pieces, func(a, b detect.Detection) int { return fromPalace(a) - fromPalace(b) })
	cut := detect.UsualFace(pieces)
	var read []detect.Detection
	for _, s := range pieces {
		cut.Centre = s.Face.Centre
		if s.Description = sight.Describe(sight.Cut(view, cut)); isBlank(s.Face, &s.Description) {
			continue
		}
		s.Red += byVividInk * max(0, redness(s.Ink)-vivid)
		ink, character := pieceLeads(&s, known)
		byInk, byCharacters, read = byInk+ink, byCharacters+character, append(read, s)
		if byInk*byCharacters > 0 && math.Abs(byInk) > 2*mostByRedInk && math.Abs(byCharacters) > mostByCharacters {
			break
		}
	}
	mostByInk := float64(mostByOtherInk)
	if hasRedInk(read) {
		mostByInk = mostByRedInk
	}
	soften := func(lead, most float64) float64 { return most * math.Tanh(lead/most) }
	if byPlaces+soften(byInk, mostByInk)+soften(byCharacters, mostByCharacters) < -leastToTurn {
		return b.HalfTurn()
	}
	return b
}

// pieceLeads returns the log-odds that s is on its square and not on the
// opposite one, by its colour and by the side that its character belongs to.
func pieceLeads(s *detect.Detection, known *xiangqi.Position) (byInk, byCharacter float64) {
	// The two networks see the same colours, and are overconfident of a set against custom.
	const trust, surest = 0.3, 5
	red := sight.Logistic(min(max(trust*(s.Red+s.Face.Red), -surest), surest))
	nats := naming.CharacterNats(&s.Description)
	var ink, character [2]float64
	for turn, sq := range [2]xiangqi.Square{s.Square, opposite(s.Square)} {
		for name, share := range expectedAt(sq, known) {
			p := naming.PieceNamed(name)
			colour := [2]float64{xiangqi.Red: red, xiangqi.Black: 1 - red}[p.Side()]
			ink[turn] += share * colour * (math.Exp(s.Kinds[p.Kind()-xiangqi.General]) + misreading)
			character[turn] += share * (math.Exp(nats[name]) + misreading)
		}
	}
	return math.Log(ink[0] / ink[1]), math.Log(character[0] / character[1])
}

// opposite returns what sq is called after a half turn of the board.
func opposite(sq xiangqi.Square) xiangqi.Square { return xiangqi.NumSquares - 1 - sq }

// placesLead returns the log-odds that the occupied points are those of known,
// not those of its half turn. It is 0 and false if they are like neither.
func placesLead(pieces []detect.Detection, known *xiangqi.Position) (lead float64, fits bool) {
	var agree [2]int
	for _, s := range pieces {
		for turn, sq := range [2]xiangqi.Square{s.Square, opposite(s.Square)} {
			if known.At(sq) != xiangqi.NoPiece {
				agree[turn]++
			}
		}
	}
	if 4*max(agree[0], agree[1]) < 3*len(pieces) {
		return 0, false
	}
	const perPiece = 2 // nats: a piece seldom stands where the position has none
	return perPiece * float64(agree[0]-agree[1]), true
}

// expectedAt returns the chance of each name for a piece that stands on sq.
func expectedAt(sq xiangqi.Square, known *xiangqi.Position) (shares [naming.NumNames]float64) {
	// Beside the prior, by which an average piece has 1.
	const misplaced, asKnown = 0.02, 100
	sum := 0.0
	for name := range shares {
		p, share := naming.PieceNamed(name), misplaced
		if p.CanStand(sq) {
			share = math.Exp(naming.Prior()[name][sq])
		}
		if known != nil && known.At(sq) == p {
			share += asKnown
		}
		shares[name], sum = share, sum+share
	}
	for name := range shares {
		shares[name] /= sum
	}
	return shares
}

// A faint redness tells red ink from black on like bodies, and a vivid one is red on any.
const faint, vivid = 0.06, 0.25

// byVividInk is the log-odds of Red for a unit of redness beyond vivid. The networks see colours
// beside the piece's own, and so make little of red ink on a red-brown body.
const byVividInk = 30

// redness returns how red a colour is, up to about 1. Brown and yellow, which fall as much from green
// to blue as from red to green, have little.
func redness(c sight.Colour) float64 {
	const darkness = 40 // grey levels; keeps the noise of black ink from counting as colour
	return (c[0] - c[1] - max(c[1]-c[2], 0)/2) / (c[0] + c[1] + darkness)
}

// hasRedInk reports whether the pieces that the model takes for Red's are
// plainly redder than the others, in their characters or in their bodies.
func hasRedInk(pieces []detect.Detection) bool {
	var ink, body, contrast [2][]float64 // by side
	for _, s := range pieces {
		side := xiangqi.Black
		if s.Red+s.Face.Red > 0 {
			side = xiangqi.Red
		}
		ink[side], body[side] = append(ink[side], redness(s.Ink)), append(body[side], redness(s.Body))
		contrast[side] = append(contrast[side], s.Ink[1]-s.Body[1])
	}
	if len(ink[xiangqi.Red]) == 0 || len(ink[xiangqi.Black]) == 0 {
		return false
	}
	medians := func(v [2][]float64) (red, black float64) {
		return field.Median(v[xiangqi.Red]), field.Median(v[xiangqi.Black])
	}
	// Dark wood is redder than light wood, so it takes a vivid red to tell
	// bodies apart, or a dark character from a light one.
	least := faint
	if red, black := medians(contrast); red*black < 0 {
		least = vivid
	}
	redInk, blackInk := medians(ink)
	redBody, blackBody := medians(body)
	return redInk > blackInk+least || redBody > blackBody+vivid
}
