package vision_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A labelledPhoto is one frame of a set's labels.json.
type labelledPhoto struct {
	File    string
	Corners [][2]float64
	FEN     string
	Hidden  string
	Legal   *bool
}

// TestReadCroppedPhotos cuts one to three ranks or files off each side of the labelled photos.
// A crop is right if the board is found, and each point that is well inside it is read rightly.
func TestReadCroppedPhotos(t *testing.T) {
	var crops, right int
	for _, photo := range labelledPhotos(t, "boards/photos/*") {
		if photo.FEN == "" || photo.Corners == nil || photo.Legal != nil && !*photo.Legal {
			continue
		}
		for name, fault := range photo.readCrops(t) {
			if crops++; fault == "" {
				right++
			} else {
				t.Logf("%s, %s: %s", photo.name(), name, fault)
			}
		}
	}
	if t.Logf("%d of %d crops are right", right, crops); 100*right < 93*crops {
		t.Error("that is under 93%")
	}
}

// readCrops returns what is wrong with the reading of each crop, if anything.
func (p labelledPhoto) readCrops(t *testing.T) map[string]string {
	t.Helper()
	img, err := frame.Load(p.File)
	if err != nil {
		t.Fatal(err)
	}
	truth, err := xiangqi.ParseFEN(p.FEN)
	if err != nil {
		t.Fatal(err)
	}
	var corners [4]r2.Vec
	for i, c := range p.Corners {
		corners[i] = r2.Vec{X: c[0], Y: c[1]}
	}
	board, err := vision.NewBoard(corners)
	if err != nil {
		t.Fatal(err)
	}
	faults := make(map[string]string)
	for side, name := range []string{"rank 0", "file i", "rank 9", "file a"} {
		for lines := 1; lines <= 3; lines++ {
			kept := cropped(img.Bounds(), board, side, lines)
			// Pieces stand off their points, so one that is near the cut may be cut too.
			inside := kept.Inset(int(0.3 * board.Lattice().CellSize()))
			faults[fmt.Sprintf("%d from %s", lines, name)] = misread(imaging.Crop(img, kept), truth, func(sq xiangqi.Square) bool {
				at := board.Pixel(sq)
				return image.Pt(int(at.X), int(at.Y)).In(inside) && !slices.Contains(strings.Fields(p.Hidden), sq.String())
			})
		}
	}
	return faults
}

// cropped returns bounds with one edge moved in to midway between two of the board's lines.
// The sides of the board are numbered by their first corner.
func cropped(bounds image.Rectangle, board vision.Board, side, lines int) image.Rectangle {
	across := func(line int) r2.Vec {
		ends := [4]xiangqi.Square{xiangqi.SquareAt(4, line), xiangqi.SquareAt(8-line, 4), xiangqi.SquareAt(4, 9-line), xiangqi.SquareAt(line, 4)}
		return board.Pixel(ends[side])
	}
	cut, inwards := r2.Scale(0.5, r2.Add(across(lines-1), across(lines))), r2.Sub(across(lines), across(lines-1))
	switch {
	case inwards.X > math.Abs(inwards.Y):
		bounds.Min.X = int(cut.X)
	case -inwards.X > math.Abs(inwards.Y):
		bounds.Max.X = int(cut.X)
	case inwards.Y > 0:
		bounds.Min.Y = int(cut.Y)
	default:
		bounds.Max.Y = int(cut.Y)
	}
	return bounds
}

// misread lists the judged points at which a picture is not read as truth.
func misread(img image.Image, truth xiangqi.Position, judged func(xiangqi.Square) bool) (faults string) {
	board, err := vision.Locate(img, nil)
	if err != nil {
		return err.Error()
	}
	reading, err := vision.Read(board, img, nil)
	if err != nil {
		return err.Error()
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if got := reading.Position.At(sq); judged(sq) && got != truth.At(sq) {
			faults += fmt.Sprintf(" %v=%v>%v", sq, truth.At(sq), got)
		}
	}
	return faults
}
