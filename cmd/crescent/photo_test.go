package main

import (
	"encoding/binary"
	"encoding/json"
	"image"
	"math"
	"testing"

	"github.com/disintegration/imaging"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/picturetest"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// largePhoto writes img, enlarged, into a photo that is large enough to be reduced. That is stored
// upside down, with an odd width. It returns the file and the board's corners in it.
func largePhoto(t *testing.T, img image.Image, zoom int) (path string, corners [4]r2.Vec) {
	at, size := image.Pt(900, 10), img.Bounds().Size().Mul(zoom)
	large := imaging.Paste(imaging.New(2*workingSide+1, size.Y+20, image.Black), imaging.Resize(img, size.X, size.Y, imaging.Linear), at)
	for i, c := range picturetest.Corners() {
		corners[i] = r2.Vec{X: (c.X+0.5)*float64(zoom) - 0.5 + float64(at.X), Y: (c.Y+0.5)*float64(zoom) - 0.5 + float64(at.Y)}
	}
	file := picturetest.WithEXIF(picturetest.JPEG(picturetest.Stored(large, 3)), picturetest.EXIF(binary.BigEndian, 3))
	return writePicture(t, "large.jpg", file), corners
}

func TestReducedPhotoIsDescribedInFullPixels(t *testing.T) {
	const zoom = 5
	before, corners := largePhoto(t, pictureBefore(t), zoom)
	after, _ := largePhoto(t, picturetest.After(), zoom)
	board, err := vision.NewBoard(corners)
	if err != nil {
		t.Fatal(err)
	}
	cell, given := board.Lattice().CellSize(), formatCorners(corners)
	if cell < 2*leastReducedCell {
		t.Fatalf("a cell of %.0f pixels would not be reduced", cell)
	}
	for _, args := range [][]string{{"locate", before}, {"read", before, "--corners", given}, {"move", before, after, "--fen", picturetest.FEN, "--corners", given}} {
		stdout, stderr, _ := call(t, "", append(args, "--json")...)
		var got struct {
			Corners [4][2]float64
			Pieces  []struct {
				Square xiangqi.Square
				Pixel  [2]float64
				Radius float64
			}
		}
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || args[0] == "move" && !showsTheMove(stdout) || args[0] == "read" && len(got.Pieces) == 0 {
			t.Fatalf("%s: %s%s", args[0], stdout, stderr)
		}
		for i, c := range got.Corners {
			if off := math.Hypot(c[0]-corners[i].X, c[1]-corners[i].Y); off > zoom {
				t.Errorf("%s: corner %d is %.1f pixels off", args[0], i, off)
			}
		}
		for _, p := range got.Pieces {
			if sq, _ := board.Nearest(r2.Vec{X: p.Pixel[0], Y: p.Pixel[1]}); sq != p.Square || p.Radius < cell/3 {
				t.Errorf("the piece on %v is at %v, with a radius of %v", p.Square, p.Pixel, p.Radius)
			}
		}
	}
}

func TestSmallBoardIsSeenAtFullSize(t *testing.T) {
	path, corners := largePhoto(t, pictureBefore(t), 1)
	flags := boardFlags{cmd: new(cobra.Command), rig: new(vision.Rig)}
	photo, err := flags.load(path)
	if err != nil || photo.Factor != 2 {
		t.Fatalf("reduced by %d, %v", photo.Factor, err)
	}
	board, err := flags.boardIn(photo, nil)
	if err != nil || photo.Factor != 1 || r2.Norm(r2.Sub(board.Corners()[0], corners[0])) > 2 {
		t.Errorf("reduced by %d, corners %v, %v", photo.Factor, board.Corners(), err)
	}
}
