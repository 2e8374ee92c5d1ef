package vision_test

import (
	"fmt"
	"image"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleReading_doubtful() {
	photo, err := frame.Load("../../testdata/ringed-black.png")
	if err != nil {
		log.Fatal(err)
	}
	board, err := vision.Locate(photo, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, picture := range []image.Image{photo, imaging.Crop(photo, image.Rect(0, 0, 430, 620))} {
		reading, err := vision.Read(board, picture, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %v\n", strings.Fields(reading.Position.FEN())[0], reading.Doubtful)
	}
	// Output:
	// 4kabr1/4a2c1/2n1b1n2/3Rp1C1p/2C6/5rP2/1pP1P3P/8B/9/1cBAKA1R1 []
	// 4kabr1/4a2c1/2n1b1n2/3Rp1C2/2C6/5rP2/1pP1P4/9/9/1cBAKA1R1 [i0 i1 i2 i3 i4 i5 i6 i7 i8 i9]
}

func TestReadPiecesOffTheirPoints(t *testing.T) {
	c6, d6 := xiangqi.SquareAt(2, 6), xiangqi.SquareAt(3, 6)
	for offset, want := range map[float64][]xiangqi.Square{0: nil, 0.33: nil, 0.47: {c6, d6}} {
		s := sceneToRead(t, 3, readMiddleGame)
		s.At(c6).Offset = r2.Vec{X: offset}
		if reading := readsRightly(t, s, nil); !slices.Equal(reading.Doubtful, want) {
			t.Errorf("%.2f cells off: %v are doubtful, want %v", offset, reading.Doubtful, want)
		}
	}
}

func TestReadLeavesCapturedPiecesBesideTheBoard(t *testing.T) {
	s := sceneToRead(t, 3, readMiddleGame)
	s.Put(image.Pt(-1, 4), xiangqi.NewPiece(xiangqi.Red, xiangqi.Chariot)).Offset = r2.Vec{X: 0.38}
	readsRightly(t, s, nil)
}

// Whatever lies on a piece, the point is read rightly or is doubtful, and the far side of the board stays sure.
func TestReadListsWhatItMayHaveMissed(t *testing.T) {
	e2, blank := xiangqi.SquareAt(4, 2), new(scene.Look)
	for name, hide := range map[string]func(s *scene.Scene, at r2.Vec){
		"a fingertip": func(s *scene.Scene, _ r2.Vec) { s.Reach(scene.JointedHand, e2) },
		"a watermark": func(s *scene.Scene, at r2.Vec) {
			o := s.Superimpose(scene.Watermark, at)
			o.Box.Min.Y, o.Box.Max.Y = o.Box.Center().Y, o.Box.Center().Y+1
		},
		"half a menu": func(s *scene.Scene, _ r2.Vec) {
			p := s.Pixel(e2)
			s.Overlays = append(s.Overlays, scene.Overlay{Kind: scene.Menu, Box: r2.NewBox(p.X, p.Y-40, p.X+80, p.Y+40), Text: 12})
		},
		"face down": func(s *scene.Scene, _ r2.Vec) {
			blank.Body, blank.Print = s.Set.Looks[xiangqi.Red].Body, 0.7
			s.At(e2).Look = blank
		},
	} {
		for seed := range uint64(3) {
			s := sceneToRead(t, seed, readMiddleGame)
			hide(s, s.Board.At(scene.Point(e2)))
			reading, err := vision.Read(boardToRead(t, s), s.Photo(), nil)
			if err != nil {
				t.Fatal(err)
			}
			for sq := range xiangqi.Square(xiangqi.NumSquares) {
				wrong, doubtful := reading.Position.At(sq) != s.Placement()[sq], slices.Contains(reading.Doubtful, sq)
				if wrong && !doubtful || doubtful && sq.Rank() > 7 && name != "a watermark" {
					t.Errorf("%s, scene %d: %v holds %v at %.2f", name, seed, sq, reading.Position.At(sq), reading.Confidence[sq])
				}
			}
		}
	}
}

func TestLocateCorrectsAMirror(t *testing.T) {
	s := sceneToRead(t, 3, readMiddleGame)
	photo := imaging.FlipH(s.Render())
	// Someone who is unaware of the mirror takes the corner of i0 for a0.
	c := s.Corners()
	unaware := [4]r2.Vec{c[1], c[0], c[3], c[2]}
	for i := range unaware {
		unaware[i].X = float64(photo.Rect.Dx()-1) - unaware[i].X
	}
	for _, opts := range []*vision.LocateOptions{nil, {Corners: &unaware}} {
		board, err := vision.Locate(photo, opts)
		if err != nil {
			t.Fatal(err)
		}
		reading, err := vision.Read(board, photo, nil)
		if err != nil || !board.Lattice().Mirrored() || reading.Position.Placement() != s.Placement() {
			t.Errorf("with %+v: read %s; %v", opts, reading.Position.FEN(), err)
		}
	}
}
