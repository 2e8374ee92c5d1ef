package vision

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// ReadOptions adjusts [Read]. Nil and the zero value mean the defaults.
type ReadOptions struct {
	// Set, from [Learn], is what these very pieces look like.
	Set *PieceSet
	// Debug receives a picture of the lattice, the circles and the names over the photo,
	// and one of each piece as the model saw it.
	Debug func(stage string, picture image.Image)
}

// A Reading is the position in one picture.
type Reading struct {
	// Position has Red to move, unless Black is in check. It need not be one that
	// a game can reach: [xiangqi.Position.Validate] tells.
	Position xiangqi.Position
	// Pieces are in the order of their squares.
	Pieces []Seen
	// Covered are the points that show no piece because a hand or some other thing
	// hides them, or because they lie outside the picture. Position has them empty.
	Covered []xiangqi.Square
	// Doubtful are the points that a person should check, empty ones too: those that are
	// covered, and those whose Confidence is under 0.9.
	Doubtful []xiangqi.Square
	// Confidence is, for each point, the probability that Position is right about it. It allows
	// for a piece that is hidden, cut by the picture's edge or illegible, and for a board that lies a line off.
	Confidence [xiangqi.NumSquares]float64
	// Colorless reports that the pieces show no colour, as in a grey picture. Their sides
	// were then told by their characters, shades and places, which is less sure.
	Colorless bool
}

// sureConfidence is the least confidence of a point that is not doubtful.
const sureConfidence = 0.9

// A Seen is one piece in a picture.
type Seen struct {
	Square xiangqi.Square
	Piece  xiangqi.Piece
	// Confidence is the point's [Reading.Confidence].
	Confidence float64
	// Pixel and Radius give the piece's top face in the picture. Where the face appears
	// as an ellipse, Radius is that of the circle with the same area.
	Pixel  r2.Vec
	Radius float64
	// Plane is where the piece stands, in the coordinates of [Board.Plane]. It is the centre
	// of the base, which a camera that is not straight above sees apart from the top.
	Plane r2.Vec
}

// Read returns the position on a board. It needs no set-up: an embedded model finds the
// pieces and reads their characters, whichever way they are turned.
//
// The pieces are then named all together. Their colours sort them into two sides, pieces
// that look alike get the same name, and a doubtful one gets the name that is likeliest by
// the number of each kind in a set, and by where such pieces usually stand. A piece that is plainly
// where it cannot be is reported as it is seen. One that stands between two points gets
// the likelier free one, and both are doubtful if it is close.
//
// The board is taken as it is numbered: it is [Locate] that notices a mirrored picture.
// A transparent picture is seen on white.
//
// Read fails only if the board is the zero Board or lies outside the picture.
func Read(board Board, img image.Image, opts *ReadOptions) (Reading, error) {
	if opts == nil {
		opts = new(ReadOptions)
	}
	reading, _, err := read(board, img, opts)
	return reading, err
}

// read also returns the empty points that may be covered, for a caller that can wait for a clear view.
func read(board Board, img image.Image, opts *ReadOptions) (reading Reading, suspect points.Set, err error) {
	if _, err := squaresOutside(board, img); err != nil {
		return Reading{}, suspect, err
	}
	seen := detect.All(board.lattice, pixels.OnWhite(pixels.FullScale(img)))
	named := naming.Name(seen, opts.Set.learned())

	reading = Reading{Confidence: named.Confidence, Colorless: naming.Colourless(seen.Detections)}
	for i, piece := range named.Pieces {
		if d, sq := &seen.Detections[i], named.Squares[i]; piece != xiangqi.NoPiece {
			reading.Pieces = append(reading.Pieces, Seen{
				Square: sq, Piece: piece, Confidence: named.Confidence[sq],
				Pixel: board.lattice.Pixel(d.Face.Centre), Radius: faceRadius(board, d.Face), Plane: d.Base,
			})
		}
	}
	slices.SortFunc(reading.Pieces, func(a, b Seen) int { return cmp.Compare(a.Square, b.Square) })
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		covered := named.Placement[sq] == xiangqi.NoPiece && seen.Hidden[sq]
		if covered {
			reading.Covered = append(reading.Covered, sq)
		}
		if covered || named.Confidence[sq] < sureConfidence {
			reading.Doubtful = append(reading.Doubtful, sq)
		}
	}
	reading.Position = xiangqi.NewPosition(named.Placement, xiangqi.Red)
	if reading.Position.InCheck(xiangqi.Black) && !reading.Position.InCheck(xiangqi.Red) {
		reading.Position = reading.Position.WithTurn(xiangqi.Black)
	}
	if opts.Debug != nil {
		opts.Debug("pieces", drawDetections(seen.Detections, named.Pieces))
		opts.Debug("reading", drawReading(board, img, reading))
	}
	return reading, seen.Suspect.Without(points.Occupied(named.Placement)), nil
}

// faceRadius returns the radius in pixels of the circle with the area of a face.
func faceRadius(board Board, f sight.Face) float64 {
	across := func(v r2.Vec) r2.Vec {
		return r2.Sub(board.lattice.Pixel(r2.Add(f.Centre, v)), board.lattice.Pixel(r2.Sub(f.Centre, v)))
	}
	return math.Sqrt(math.Abs(r2.Cross(across(r2.Vec{X: f.Radius}), across(r2.Vec{Y: f.Radius})))) / 2
}

// smallestCell is the size, in pixels, under which no piece can be made out at all.
const smallestCell = 6

// squaresOutside reports which points lie outside img. It fails if that is all of them, or the board is too small.
func squaresOutside(board Board, img image.Image) (outside points.Set, err error) {
	if board.IsZero() {
		return outside, msg.Errorf("%w: the Board is the zero value; get one from Locate or NewBoard", ErrNoBoard)
	}
	if cell := board.lattice.CellSize(); cell < smallestCell {
		return outside, msg.Errorf("%w: the given corners leave only %.1f pixels for a cell", ErrNoBoard, cell)
	}
	if outside = detect.Outside(board.lattice, img.Bounds()); outside.Len() == xiangqi.NumSquares {
		return outside, msg.Errorf("%w: the given board lies outside the picture", ErrNoBoard)
	}
	return outside, nil
}
