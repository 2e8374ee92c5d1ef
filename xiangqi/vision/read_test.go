package vision_test

import (
	"fmt"
	"image"
	"log"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleRead() {
	photo, err := frame.Load("../../testdata/after.jpg")
	if err != nil {
		log.Fatal(err)
	}
	board, err := vision.Locate(photo, nil)
	if err != nil {
		log.Fatal(err)
	}
	reading, err := vision.Read(board, photo, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reading.Position.FEN())
	fmt.Println(len(reading.Pieces), "pieces, the first a", reading.Pieces[0].Piece.Name(), "on", reading.Pieces[0].Square)
	// Output:
	// rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR w - - 0 1
	// 32 pieces, the first a red chariot on a0
}

const readMiddleGame = "2bak3r/4a4/1cn1b1n2/p1R1p3p/6p2/2P6/P3P1c1P/2N1C1N2/4A4/2BAK1B2 w"

// sceneToRead returns a small scene of a position.
func sceneToRead(t testing.TB, seed uint64, fen string) *scene.Scene {
	t.Helper()
	position, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	s := scene.Random(seed, &scene.Options{Cell: 44})
	s.SetUp(position.Placement())
	return s
}

// boardToRead returns the true board of a scene.
func boardToRead(t testing.TB, s *scene.Scene) vision.Board {
	t.Helper()
	c := s.Corners()
	slices.Reverse(c[:])
	layout := grid.Layout{Cols: 9, Rows: 10, Gaps: []grid.Gap{{After: 4, Height: s.Board.River / s.Board.RankPitch}}}
	lattice, err := grid.NewLattice(layout, c, nil)
	if err != nil {
		t.Fatal(err)
	}
	board, err := vision.BoardFromLattice(lattice)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

// readsRightly reads a scene and reports any difference from what stands in it.
func readsRightly(t *testing.T, s *scene.Scene, opts *vision.ReadOptions) vision.Reading {
	t.Helper()
	reading, err := vision.Read(boardToRead(t, s), s.Photo(), opts)
	if err != nil {
		t.Fatal(err)
	}
	if reading.Position.Placement() != s.Placement() {
		t.Errorf("read %s, want %s", reading.Position.FEN(), xiangqi.NewPosition(s.Placement(), xiangqi.Red).FEN())
	}
	return reading
}

func TestReadSets(t *testing.T) {
	white, dark, red := scene.Hex(0xf4f0e6), scene.Hex(0x2a2220), scene.Hex(0xc01c20)
	for name, alter := range map[string]func(s *scene.Scene, red, black *scene.Look){
		"ordinary": func(*scene.Scene, *scene.Look, *scene.Look) {},
		"soldiers exchanged, green ink": func(_ *scene.Scene, r, b *scene.Look) {
			r.Characters[6], b.Characters[6] = '卒', '兵'
			b.Ink, b.RingInk = scene.Hex(0x1a7a50), scene.Hex(0x1a7a50)
		},
		"light on dark": func(_ *scene.Scene, r, b *scene.Look) {
			r.Body, b.Body, r.Ink, b.Ink, r.RingInk, b.RingInk = red, dark, white, white, white, white
		},
		"no red at all": func(_ *scene.Scene, r, b *scene.Look) {
			r.Body, b.Body, r.Ink, b.Ink, r.RingInk, b.RingInk = dark, white, white, dark, white, dark
		},
		"one ink, so the characters decide": func(_ *scene.Scene, r, b *scene.Look) {
			r.Ink, r.RingInk = b.Ink, b.RingInk
			r.Characters, b.Characters = [7]rune([]rune("帥仕相傌俥炮兵")), [7]rune([]rune("將士象馬車包卒"))
		},
		"studs and emblems": func(s *scene.Scene, _, _ *scene.Look) { s.Board.Studs, s.Board.Emblems = 0.12, 8 },
	} {
		t.Run(name, func(t *testing.T) {
			s := sceneToRead(t, 3, readMiddleGame)
			alter(s, &s.Set.Looks[xiangqi.Red], &s.Set.Looks[xiangqi.Black])
			readsRightly(t, s, nil)
		})
	}
}

func TestReadReportsWhatNoGameCanReach(t *testing.T) {
	for name, fen := range map[string]string{
		"empty":          "9/9/9/9/9/9/9/9/9/9 w",
		"one side only":  "9/9/9/9/4P4/9/2P6/9/9/9 w",
		"advisor astray": "4k4/9/9/9/9/9/9/9/9/2A1K3R w",
		"anywhere":       "P3B3a/2K6/6b2/1A5p1/4k4/R1R1R4/9/3b3A1/9/p3C3n w",
	} {
		t.Run(name, func(t *testing.T) { readsRightly(t, sceneToRead(t, 4, fen), nil) })
	}
}

// The chariot on c6 has Black's character and stands on Black's half, so only its shade tells.
func TestReadGreyPhoto(t *testing.T) {
	s := sceneToRead(t, 3, readMiddleGame)
	black := &s.Set.Looks[xiangqi.Black]
	black.Ink, black.RingInk = scene.Grey(0.08), scene.Grey(0.08)
	if readsRightly(t, s, nil).Colorless {
		t.Error("a colour photo is said to have none")
	}
	s.Sensor.Saturation, s.Sensor.Noise = -1, 0
	if !readsRightly(t, s, nil).Colorless {
		t.Error("a grey photo is not said to be")
	}
}

func TestReadIgnoresRiverText(t *testing.T) {
	s := scene.Random(27, &scene.Options{Cell: 28}) // large red characters on yellow, at few pixels
	s.Play("c3c4")
	readsRightly(t, s, nil)
	s.Play("c4c5", "c6c5")
	readsRightly(t, s, nil)
}

func TestReadGivesTheTurnToTheSideInCheck(t *testing.T) {
	if reading := readsRightly(t, sceneToRead(t, 5, "4k4/9/9/4R4/9/9/9/9/9/3K5 w"), nil); reading.Position.Turn() != xiangqi.Black {
		t.Error("Black is in check, but Red is to move")
	}
}

func TestReadCorrectsParallax(t *testing.T) {
	s := sceneToRead(t, 6, readMiddleGame)
	s.Set.Height, s.Camera.Tilt, s.Camera.Size = 0.5, 0.7, image.Pt(720, 600)
	s.Camera.Fit(s.Board.Box(1.2))
	s.At(xiangqi.SquareAt(2, 4)).Offset = r2.Vec{X: 0.3, Y: -0.2}
	lattice := boardToRead(t, s).Lattice()
	for _, seen := range readsRightly(t, s, nil).Pieces {
		if s.At(seen.Square) == nil {
			continue
		}
		label := s.Label(s.At(seen.Square))
		top, base := r2.Norm(r2.Sub(seen.Pixel, label.Top))/label.PixelRadius, r2.Norm(r2.Sub(seen.Plane, lattice.Plane(label.Base)))
		if size := seen.Radius / label.PixelRadius; top > 0.25 || base > 0.1 || size < 0.85 || size > 1.15 {
			t.Errorf("%v: the top is %.2f radii off, the base %.2f cells, and the radius by a factor of %.2f", seen.Square, top, base, size)
		}
	}
}

func TestReadNamesHiddenPoints(t *testing.T) {
	s := sceneToRead(t, 7, readMiddleGame)
	s.Reach(scene.Hand, xiangqi.SquareAt(6, 4))
	board, photo := boardToRead(t, s), s.Render()
	reading, err := vision.Read(board, photo, nil)
	if err != nil {
		t.Fatal(err)
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		cover, named := s.Cover(s.Board.At(scene.Point(sq))), slices.Contains(reading.Covered, sq)
		if cover == 1 && !named || cover == 0 && (named || reading.Position.At(sq) != s.Placement()[sq]) {
			t.Errorf("%v is %.0f%% hidden: covered is %v, and it holds %v", sq, 100*cover, named, reading.Position.At(sq))
		}
	}

	half := photo.SubImage(image.Rect(photo.Rect.Dx()/2, 0, photo.Rect.Dx(), photo.Rect.Dy()))
	if reading, err = vision.Read(board, half, nil); err != nil || len(reading.Covered) < 35 {
		t.Errorf("half a picture: %d points covered, error %v", len(reading.Covered), err)
	}
}

func TestReadRefusesNoBoard(t *testing.T) {
	board := boardToRead(t, sceneToRead(t, 1, readMiddleGame))
	if _, err := vision.Read(vision.Board{}, image.NewGray(image.Rect(0, 0, 99, 99)), nil); err == nil {
		t.Error("the zero Board was read")
	}
	for _, r := range []image.Rectangle{{}, image.Rect(5000, 5000, 5100, 5100)} {
		if _, err := vision.Read(board, image.NewGray(r), nil); err == nil {
			t.Errorf("a board outside %v was read", r)
		}
	}
}

func TestReadConcurrentlyAndDraw(t *testing.T) {
	s := sceneToRead(t, 8, readMiddleGame)
	board, photo := boardToRead(t, s), s.Render()
	before := slices.Clone(photo.Pix)
	var readings [2]vision.Reading
	var drawn [2]image.Image
	var group sync.WaitGroup
	for i := range readings {
		group.Go(func() {
			readings[i], _ = vision.Read(board, photo, &vision.ReadOptions{Debug: func(_ string, p image.Image) { drawn[i] = p }})
		})
	}
	group.Wait()
	if len(readings[0].Pieces) == 0 || !slices.Equal(readings[0].Pieces, readings[1].Pieces) {
		t.Errorf("two readings differ: %v", readings)
	}
	if picture := drawn[0].(*image.RGBA); picture.Rect != photo.Rect || slices.Equal(picture.Pix, before) || !slices.Equal(photo.Pix, before) {
		t.Error("the debug picture is not a marked copy of the photo")
	}
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"start", "learned", "blurred"} {
		b.Run(name, func(b *testing.B) {
			s := scene.Random(1, &scene.Options{Size: image.Pt(1920, 1080)})
			s.Sensor.JPEG = 90
			if name == "blurred" { // every piece is doubtful, which is the worst case
				s.Sensor.Blur = 7
			}
			board, photo := boardToRead(b, s), s.Photo()
			var opts vision.ReadOptions
			var err error
			if name == "learned" {
				opts.Set, err = vision.Learn(board, photo, nil)
			}
			b.ReportAllocs()
			for b.Loop() {
				if err != nil {
					b.Fatal(err)
				}
				_, err = vision.Read(board, photo, &opts)
			}
		})
	}
}
