package vision

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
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

// misreading is the least chance of any name, however sure the model is of another.
const misreading = 0.01

// mostFaces bounds the work on a board whose studs or ornaments pass for pieces.
const mostFaces = 40

// orient returns b or its half turn, whichever has Red at Red's end.
// known is the position in img, or nil. Where next to nothing tells, it is b.
func orient(b Board, img image.Image, known *xiangqi.Position) Board {
	view, margin := sight.View{Image: img, Pixel: b.lattice.Pixel}, r2.Vec{X: 1, Y: 1}
	survey := sight.Scan(view, r2.Box{Min: r2.Scale(-1, margin), Max: r2.Add(b.lattice.At(boardCols-1, boardRows-1), margin)})
	pieces := slices.DeleteFunc(seatFaces(b, survey.Faces[:min(len(survey.Faces), mostFaces)]), func(s suspect) bool { return s.face.Score < 0.5 })

	// Each lead is the log-odds that b is right as it is.
	var byPlaces, byInk, byCharacters float64
	if known != nil {
		var fits bool
		if byPlaces, fits = placesLead(pieces, known); !fits {
			known = nil
		}
	}
	// Reading a piece is costly, so the palaces go first, and may be enough.
	fromPalace := func(s suspect) int {
		file, rank := s.square.File()-boardCols/2, min(s.square.Rank(), opposite(s.square).Rank())
		return file*file + rank*rank
	}
	slices.SortStableFunc(pieces, func(a, b suspect) int { return fromPalace(a) - fromPalace(b) })
	cut := usualFace(pieces)
	var read []suspect
	for _, s := range pieces {
		cut.Centre = s.face.Centre
		if s.Description = sight.Describe(sight.Cut(view, cut)); s.Blank > 0.5 && s.face.Score < 0.9 {
			continue
		}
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
	if byPlaces+soften(byInk, mostByInk)+soften(byCharacters, mostByCharacters) < -0.5 {
		return b.HalfTurn()
	}
	return b
}

// pieceLeads returns the log-odds that s is on its square and not on the
// opposite one, by its colour and by the side that its character belongs to.
func pieceLeads(s *suspect, known *xiangqi.Position) (byInk, byCharacter float64) {
	red := sight.Logistic(min(max(0.3*(s.Red+s.face.Red), -5), 5))
	nats := characterNats(&s.Description)
	var ink, character [2]float64
	for turn, sq := range [2]xiangqi.Square{s.square, opposite(s.square)} {
		for name, share := range expectedAt(sq, known) {
			p := pieceNamed(name)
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
func placesLead(pieces []suspect, known *xiangqi.Position) (lead float64, fits bool) {
	var agree [2]int
	for _, s := range pieces {
		for turn, sq := range [2]xiangqi.Square{s.square, opposite(s.square)} {
			if known.At(sq) != xiangqi.NoPiece {
				agree[turn]++
			}
		}
	}
	if 4*max(agree[0], agree[1]) < 3*len(pieces) {
		return 0, false
	}
	return 2 * float64(agree[0]-agree[1]), true
}

// expectedAt returns the chance of each name for a piece that stands on sq.
// Generals, advisors and elephants never leave home, so they weigh most; any
// other piece is hardly likelier to be on its own half, once it has moved.
func expectedAt(sq xiangqi.Square, known *xiangqi.Position) (shares [numNames]float64) {
	start, sum := xiangqi.Start(), 0.0
	for name := range shares {
		p, share := pieceNamed(name), 0.02
		home := (sq.Rank() <= riverRow) == (p.Side() == xiangqi.Red)
		switch kind := p.Kind(); {
		case !p.CanStand(sq):
		case kind == xiangqi.General || kind == xiangqi.Advisor || kind == xiangqi.Elephant:
			share = 8
		case home:
			share = 1
		default:
			share = 0.7
		}
		if start.At(sq) == p {
			share += 10
		}
		if known != nil && known.At(sq) == p {
			share += 100
		}
		shares[name], sum = share, sum+share
	}
	for name := range shares {
		shares[name] /= sum
	}
	return shares
}

// hasRedInk reports whether the pieces that the model takes for Red's are
// plainly redder than the others, in their characters or in their bodies.
func hasRedInk(pieces []suspect) bool {
	// Brown and yellow fall as much from green to blue as from red to green.
	redness := func(c sight.Colour) float64 { return (c[0] - c[1] - max(c[1]-c[2], 0)/2) / (c[0] + c[1] + 40) }
	var ink, body, contrast [2][]float64 // by side
	for _, s := range pieces {
		side := xiangqi.Black
		if s.Red+s.face.Red > 0 {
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
	const faint, vivid = 0.06, 0.25
	least := faint
	if red, black := medians(contrast); red*black < 0 {
		least = vivid
	}
	redInk, blackInk := medians(ink)
	redBody, blackBody := medians(body)
	return redInk > blackInk+least || redBody > blackBody+vivid
}
