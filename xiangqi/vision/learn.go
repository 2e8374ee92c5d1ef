package vision

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
)

// ErrWrongPosition is returned by [Learn] when the picture does not show the position that it should.
var ErrWrongPosition = msg.New("the picture does not show the expected position")

// LearnOptions adjusts [Learn]. Nil and the zero value mean the defaults.
type LearnOptions struct {
	// Position is what the picture shows. Nil means the start position.
	Position *xiangqi.Position
}

// A PieceSet is what the pieces of one physical set look like. It is immutable, and safe for
// concurrent use. Its JSON holds small pictures of them and nothing that depends on the
// embedded model, so a saved set stays good when the model changes.
type PieceSet struct{ specimens naming.Specimens }

// Learn is told where the pieces are, so it asks less of a piece than of a stray. The values were chosen on real photos.
const (
	leastPresence  = -2   // of a piece where one should be, in nats
	strayPresence  = 4    // of one where none should be
	mostStrays     = 2    // that are put down to print on the board
	foundPerLost   = 7    // the least number of pieces found for each that is not
	sidesExchanged = -0.7 // the agreement of colours and sides, from -1 to 1, under which the ends are confused
)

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
	if _, err := squaresOutside(board, img); err != nil {
		return nil, err
	}
	c := detect.All(board.lattice, pixels.OnWhite(pixels.FullScale(img)))
	set, unseen := new(PieceSet), position.Placement()
	var strays, missing []string
	for i := range c.Detections {
		switch s, piece := &c.Detections[i], position.At(c.Detections[i].Square); {
		case piece != xiangqi.NoPiece && s.Presence > leastPresence:
			set.specimens = append(set.specimens, naming.NewSpecimen(piece, s.Patch))
			unseen[s.Square] = xiangqi.NoPiece
		case piece == xiangqi.NoPiece && s.Presence > strayPresence:
			strays = append(strays, s.Square.String())
		}
	}
	for sq, piece := range unseen {
		if piece != xiangqi.NoPiece {
			missing = append(missing, xiangqi.Square(sq).String())
		}
	}
	switch found := len(set.specimens); {
	case len(strays) > mostStrays || len(strays) > 0 && len(missing) > 0:
		return nil, msg.Errorf("%w: there should be no piece on %s", ErrWrongPosition, strings.Join(strays, " "))
	case found == 0:
		return nil, msg.Errorf("%w: it shows no pieces", ErrWrongPosition)
	case len(missing) > found/foundPerLost:
		return nil, msg.Errorf("%w: no piece is seen on %s", ErrWrongPosition, strings.Join(missing, " "))
	case set.specimens.Agreement() < sidesExchanged:
		return nil, msg.Errorf("%w: Red's pieces stand at Black's end", ErrWrongPosition)
	}
	set.specimens = set.specimens.WithoutMisplaced()
	return set, nil
}

// Len returns the number of pieces that were learned.
func (s *PieceSet) Len() int { return len(s.specimens) }

// learned returns the specimens of a set that may be nil.
func (s *PieceSet) learned() naming.Specimens {
	if s == nil {
		return nil
	}
	return s.specimens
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
		return nil, msg.New("the piece set is empty: get one from Learn")
	}
	saved := pieceSetJSON{Version: pieceSetVersion}
	strip := image.NewRGBA(image.Rect(0, 0, len(s.specimens)*sight.PatchSize, sight.PatchSize))
	for i := range s.specimens {
		saved.Pieces = append(saved.Pieces, s.specimens[i].Piece)
		s.specimens[i].Patch.Draw(strip, image.Pt(i*sight.PatchSize, 0))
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
		return msg.Errorf("piece set: %w", err)
	}
	return nil
}

func (s *PieceSet) restore(saved *pieceSetJSON) error {
	count := len(saved.Pieces)
	if saved.Version != pieceSetVersion {
		return msg.Errorf("it has version %d, and this release reads version %d", saved.Version, pieceSetVersion)
	}
	if count == 0 || count > xiangqi.NumSquares {
		return msg.Errorf("it has %d pieces, not 1 to %d", count, xiangqi.NumSquares)
	}
	config, err := png.DecodeConfig(bytes.NewReader(saved.Picture))
	if err != nil {
		return err
	}
	if config.Width != count*sight.PatchSize || config.Height != sight.PatchSize {
		return msg.Errorf("a picture of %d×%d pixels does not show %d pieces", config.Width, config.Height, count)
	}
	picture, err := png.Decode(bytes.NewReader(saved.Picture))
	if err != nil {
		return err
	}
	strip, specimens := pixels.RGBA(nil, picture), make(naming.Specimens, count)
	for i, piece := range saved.Pieces {
		if piece == xiangqi.NoPiece {
			return msg.Errorf("piece %d has no name", i+1)
		}
		specimens[i] = naming.NewSpecimen(piece, sight.PatchAt(strip, image.Pt(i*sight.PatchSize, 0)))
	}
	s.specimens = specimens
	return nil
}
