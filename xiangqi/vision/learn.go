package vision

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
)

// ErrWrongPosition is returned by [Learn] when the picture does not show the position that it should.
var ErrWrongPosition = errors.New("the picture does not show the expected position")

// LearnOptions adjusts [Learn]. Nil and the zero value mean the defaults.
type LearnOptions struct {
	// Position is what the picture shows. Nil means the start position.
	Position *xiangqi.Position
}

// A PieceSet is what the pieces of one physical set look like. It is immutable, and safe for
// concurrent use. Its JSON holds small pictures of them and nothing that depends on the
// embedded model, so a saved set stays good when the model changes.
type PieceSet struct{ specimens []specimen }

// A specimen is one piece of a PieceSet.
type specimen struct {
	piece xiangqi.Piece
	patch *sight.Patch
	sight.Description
}

func newSpecimen(piece xiangqi.Piece, patch *sight.Patch) specimen {
	return specimen{piece, patch, sight.Study(patch, 2)}
}

// Learn returns the set of pieces in a picture of a known position, for [Read] and the
// other calls to recognise them by. The pieces may be turned any way.
//
// A few pieces may be hidden or lost. If more are, or some have been moved, or
// the sides are exchanged, the error is an [ErrWrongPosition] that names the points.
func Learn(board Board, img image.Image, opts *LearnOptions) (*PieceSet, error) {
	position := xiangqi.Start()
	if opts != nil && opts.Position != nil {
		position = *opts.Position
	}
	c, err := takeCensus(board, img)
	if err != nil {
		return nil, err
	}
	set, unseen := new(PieceSet), position.Placement()
	var strays, missing []string
	for i := range c.suspects {
		switch s, piece := &c.suspects[i], position.At(c.suspects[i].square); {
		case piece != xiangqi.NoPiece && s.presence > -2:
			set.specimens = append(set.specimens, newSpecimen(piece, s.patch))
			unseen[s.square] = xiangqi.NoPiece
		case piece == xiangqi.NoPiece && s.presence > 4:
			strays = append(strays, s.square.String())
		}
	}
	for sq, piece := range unseen {
		if piece != xiangqi.NoPiece {
			missing = append(missing, xiangqi.Square(sq).String())
		}
	}
	switch found := len(set.specimens); {
	case len(strays) > 2 || len(strays) > 0 && len(missing) > 0:
		return nil, fmt.Errorf("%w: there should be no piece on %s", ErrWrongPosition, strings.Join(strays, " "))
	case found == 0:
		return nil, fmt.Errorf("%w: it shows no pieces", ErrWrongPosition)
	case len(missing) > found/7:
		return nil, fmt.Errorf("%w: no piece is seen on %s", ErrWrongPosition, strings.Join(missing, " "))
	case set.agreement() < -0.7:
		return nil, fmt.Errorf("%w: Red's pieces stand at Black's end", ErrWrongPosition)
	}
	set.dropImpostors()
	return set, nil
}

// dropImpostors forgets the pieces that were set up on the wrong point: those that the model
// plainly reads as another kind, though it reads one of their fellows rightly.
func (s *PieceSet) dropImpostors() {
	belief := func(sp *specimen) float64 { return math.Exp(sp.Kinds[sp.piece.Kind()-xiangqi.General]) }
	var legible [numNames]bool
	for i := range s.specimens {
		if sp := &s.specimens[i]; belief(sp) > 0.9 {
			legible[nameOf(sp.piece)] = true
		}
	}
	s.specimens = slices.DeleteFunc(s.specimens, func(sp specimen) bool { return legible[nameOf(sp.piece)] && belief(&sp) < 0.02 })
}

// Len returns the number of pieces that were learned.
func (s *PieceSet) Len() int { return len(s.specimens) }

// weigh adds to the log-likelihood of each name how like d is to the set's pieces
// of that name, and returns the most that it added.
func (s *PieceSet) weigh(nats *[numNames]float64, d *sight.Description) (most float64) {
	var likest [numNames]float64
	for i := range s.specimens {
		name := nameOf(s.specimens[i].piece)
		likest[name] = max(likest[name], 0.4, sight.Likeness(d, &s.specimens[i].Description))
	}
	for name, likeness := range likest {
		if likeness > 0 { // else the set has no such piece
			odds := 30 * (likeness - 0.72)
			nats[name] += odds
			most = max(most, odds)
		}
	}
	return most
}

// agreement returns how well the model's idea of red and black fits the sides, from -1 to 1.
func (s *PieceSet) agreement() (mean float64) {
	for i := range s.specimens {
		mean += math.Tanh(s.specimens[i].Red) * (1 - 2*float64(s.specimens[i].piece.Side())) / float64(len(s.specimens))
	}
	return mean
}

// pieceSetVersion is the version of a PieceSet's JSON.
const pieceSetVersion = 1

// pieceSetJSON is a PieceSet as it is saved.
type pieceSetJSON struct {
	Version int             `json:"version"`
	Pieces  []xiangqi.Piece `json:"pieces"`
	Picture []byte          `json:"png"` // their patches, side by side
}

// MarshalJSON writes the set as the pieces' letters and one PNG picture of them.
func (s *PieceSet) MarshalJSON() ([]byte, error) {
	if len(s.specimens) == 0 {
		return nil, errors.New("the piece set is empty: get one from Learn")
	}
	saved := pieceSetJSON{Version: pieceSetVersion}
	strip := image.NewRGBA(image.Rect(0, 0, len(s.specimens)*sight.PatchSize, sight.PatchSize))
	for i := range s.specimens {
		saved.Pieces = append(saved.Pieces, s.specimens[i].piece)
		s.specimens[i].patch.Draw(strip, image.Pt(i*sight.PatchSize, 0))
	}
	var file bytes.Buffer
	if err := png.Encode(&file, strip); err != nil {
		return nil, err
	}
	saved.Picture = file.Bytes()
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *PieceSet) UnmarshalJSON(data []byte) error {
	var saved *pieceSetJSON
	err := json.Unmarshal(data, &saved)
	if err == nil && saved != nil {
		err = s.restore(saved)
	}
	if err != nil {
		return fmt.Errorf("piece set: %w", err)
	}
	return nil
}

func (s *PieceSet) restore(saved *pieceSetJSON) error {
	count := len(saved.Pieces)
	if saved.Version != pieceSetVersion {
		return fmt.Errorf("it has version %d, and this release reads version %d", saved.Version, pieceSetVersion)
	}
	if count == 0 || count > xiangqi.NumSquares {
		return fmt.Errorf("it has %d pieces, not 1 to %d", count, xiangqi.NumSquares)
	}
	config, err := png.DecodeConfig(bytes.NewReader(saved.Picture))
	if err != nil {
		return err
	}
	if config.Width != count*sight.PatchSize || config.Height != sight.PatchSize {
		return fmt.Errorf("a picture of %d×%d pixels does not show %d pieces", config.Width, config.Height, count)
	}
	picture, err := png.Decode(bytes.NewReader(saved.Picture))
	if err != nil {
		return err
	}
	strip, specimens := pixels.RGBA(nil, picture), make([]specimen, count)
	for i, piece := range saved.Pieces {
		if piece == xiangqi.NoPiece {
			return fmt.Errorf("piece %d has no name", i+1)
		}
		specimens[i] = newSpecimen(piece, sight.PatchAt(strip, image.Pt(i*sight.PatchSize, 0)))
	}
	s.specimens = specimens
	return nil
}
