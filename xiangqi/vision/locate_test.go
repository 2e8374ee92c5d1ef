package vision_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleLocate() {
	photo, err := frame.Load("../../testdata/before.jpg")
	if err != nil {
		panic(err)
	}
	board, err := vision.Locate(photo, nil)
	if err != nil {
		panic(err)
	}
	sq, _ := board.Nearest(r2.Vec{X: 273, Y: 803})
	fmt.Printf("pixel (273, 803) is on %v; the river is %.1f cells wide\n", sq, board.River())

	_, err = vision.Locate(image.NewGray(image.Rect(0, 0, 320, 240)), nil)
	fmt.Println(err)
	// Output:
	// pixel (273, 803) is on a0; the river is 1.0 cells wide
	// no xiangqi board found
}

// misplacement returns how many cells the worst point of b is from its true pixel.
func misplacement(b vision.Board, s *scene.Scene) (cells float64) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		cells = max(cells, r2.Norm(r2.Sub(b.Pixel(sq), s.Pixel(sq)))/b.Lattice().CellSize())
	}
	return cells
}

func checkLocate(t *testing.T, s *scene.Scene, opts *vision.LocateOptions, cells float64) {
	t.Helper()
	board, err := vision.Locate(s.Photo(), opts)
	if err != nil {
		t.Fatal(err)
	}
	if off := misplacement(board, s); off > cells {
		t.Errorf("%.3f cells off: got %.1f, want %.1f", off, board.Corners(), s.Corners())
	}
}

func placementOf(t *testing.T, fen string) xiangqi.Placement {
	t.Helper()
	pos, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return pos.Placement()
}

func TestLocateHardCases(t *testing.T) {
	for name, alter := range map[string]func(*testing.T, *scene.Scene){
		"side view":    func(_ *testing.T, s *scene.Scene) { s.Camera.Roll = math.Pi / 2 },
		"from Black":   func(_ *testing.T, s *scene.Scene) { s.Camera.Roll = math.Pi },
		"tilted":       func(_ *testing.T, s *scene.Scene) { s.Camera.Tilt = math.Pi / 4; s.Camera.Fit(s.Board.Box(0.6)) },
		"barrel":       func(_ *testing.T, s *scene.Scene) { s.Camera.Lens = 0.12 },
		"close frame":  func(_ *testing.T, s *scene.Scene) { s.Board.Border = 0.12 },
		"far frame":    func(_ *testing.T, s *scene.Scene) { s.Board.Border, s.Board.Margin = 1, r2.Vec{X: 1.3, Y: 1.3} },
		"wide river":   func(_ *testing.T, s *scene.Scene) { s.Board.River = 1.6; s.Camera.Fit(s.Board.Box(0.6)) },
		"narrow river": func(_ *testing.T, s *scene.Scene) { s.Board.River = 0.7 },
		"fold":         func(_ *testing.T, s *scene.Scene) { s.Board.Fold = 0.06 },
		"light lines": func(_ *testing.T, s *scene.Scene) {
			s.Board.Surface.Colour, s.Board.Ink = scene.Grey(0.2), scene.Grey(0.8)
		},
		"faint lines":    func(_ *testing.T, s *scene.Scene) { s.Board.Ink = s.Board.Surface.Colour.Scale(0.8) },
		"tiled floor":    func(_ *testing.T, s *scene.Scene) { s.Table.Tiles = 1.5; s.Camera.Fit(s.Board.Box(2.5)) },
		"cut back ranks": func(_ *testing.T, s *scene.Scene) { s.Camera.Roll = 0; s.Camera.Fit(s.Board.Box(-0.3)) },
		"hand":           func(_ *testing.T, s *scene.Scene) { s.Reach(scene.Hand, xiangqi.SquareAt(4, 4)) },
		"20 pixels": func(_ *testing.T, s *scene.Scene) {
			s.Camera.Size, s.Camera.Roll = image.Pt(220, 220), 0
			s.Camera.Fit(s.Board.Box(0.8))
		},
		"attackers far from home": func(t *testing.T, s *scene.Scene) {
			s.Camera.Roll = math.Pi
			s.SetUp(placementOf(t, "3k5/R6C1/1N4P2/2P6/9/9/2p3p2/1n7/r6c1/4K4"))
		},
		"no red ink": func(_ *testing.T, s *scene.Scene) {
			s.Camera.Roll = math.Pi
			red, black := &s.Set.Looks[xiangqi.Red], s.Set.Looks[xiangqi.Black]
			red.Body, red.Inlay, red.Ink, red.RingInk = black.Body, black.Inlay, black.Ink, black.RingInk
		},
		"empty": func(_ *testing.T, s *scene.Scene) { s.Camera.Roll = 0.3; s.SetUp(xiangqi.Placement{}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := scene.Random(uint64(len(name)), &scene.Options{Size: image.Pt(440, 440), MaxTilt: 15, Upright: true})
			s.Camera.Fit(s.Board.Box(1.2))
			alter(t, s)
			checkLocate(t, s, nil, 0.05)
		})
	}
}

func TestLocateWildScenes(t *testing.T) {
	if os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("set CRESCENT_LONG=1 to search 300 scenes")
	}
	const scenes = 300
	missed := 0
	for seed := range uint64(scenes) {
		rng := rand.New(rand.NewPCG(seed, 1))
		s := scene.Random(seed, &scene.Options{Wild: true, MaxTilt: 45, Cell: 20 + 40*rng.Float64()})
		pos := xiangqi.Start()
		for range rng.IntN(200) {
			if moves := pos.LegalMoves(); len(moves) > 0 {
				pos = pos.Force(moves[rng.IntN(len(moves))])
			}
		}
		s.SetUp(pos.Placement())
		board, err := vision.Locate(s.Photo(), nil)
		switch {
		case err != nil || misplacement(board.HalfTurn(), s) < 0.25:
			missed++
		case misplacement(board, s) > 0.25:
			t.Errorf("seed %d: wrong board", seed)
		}
		s.Release()
	}
	if missed > scenes/50 {
		t.Errorf("%d of %d boards missed or turned", missed, scenes)
	}
}

func TestLocateOnAWrinkledSheet(t *testing.T) {
	const cell = 32
	for seed := range uint64(3) {
		s := scene.Random(seed, &scene.Options{Cell: cell})
		flat := s.Render()
		toFlat := func(p r2.Vec) r2.Vec {
			return r2.Add(p, r2.Scale(0.09*cell, r2.Vec{X: math.Sin((p.Y + p.X/2) / cell), Y: math.Sin((p.X - p.Y/2) / cell)}))
		}
		board, err := vision.Locate(grid.NewMap(flat.Rect.Size(), toFlat, nil).RGBA(nil, flat), nil)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		var worst, mean float64
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			off := r2.Norm(r2.Sub(toFlat(board.Pixel(sq)), s.Pixel(sq))) / cell
			worst, mean = max(worst, off), mean+off/xiangqi.NumSquares
		}
		if worst > 0.2 || mean > 0.04 {
			t.Errorf("seed %d: %.2f cells off at worst, and %.2f on average", seed, worst, mean)
		}
	}
}

func TestLocateCutByTheFrame(t *testing.T) {
	s := scene.Random(4, &scene.Options{Cell: 30, MaxTilt: 15, Upright: true})
	whole := s.Render()
	// between returns the pixel midway between two points of the middle file or rank.
	between := func(a, b xiangqi.Square) image.Point {
		p := r2.Scale(0.5, r2.Add(s.Pixel(a), s.Pixel(b)))
		return image.Pt(int(p.X), int(p.Y))
	}
	at, end := xiangqi.SquareAt, whole.Rect.Max
	for name, crop := range map[string]image.Rectangle{
		"three files on the left":  image.Rect(between(at(2, 4), at(3, 4)).X, 0, end.X, end.Y),
		"three files on the right": image.Rect(0, 0, between(at(5, 4), at(6, 4)).X, end.Y),
		"Red's palace":             image.Rect(0, 0, end.X, between(at(4, 2), at(4, 3)).Y),
		"Black's half":             image.Rect(0, between(at(4, 4), at(4, 5)).Y, end.X, end.Y),
		"two sides":                {between(at(1, 7), at(2, 8)), end},
	} {
		board, err := vision.Locate(whole.SubImage(crop), nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			want := s.Pixel(sq)
			if off := r2.Norm(r2.Sub(board.Pixel(sq), want)); image.Pt(int(want.X), int(want.Y)).In(crop) && off > 2 {
				t.Errorf("%s: %v is %.1f pixels off", name, sq, off)
				break
			}
		}
	}
}

func TestLocateByKnownPosition(t *testing.T) {
	// Each side's chariots stand where only the position can tell whose they are.
	pos := xiangqi.NewPosition(placementOf(t, "R7R/9/9/9/9/9/9/9/1r7/r8"), xiangqi.Red)
	s := scene.Random(1, &scene.Options{Cell: 32})
	s.SetUp(pos.Placement())
	checkLocate(t, s, &vision.LocateOptions{Position: &pos}, 0.05)
}

func TestLocateFromCorners(t *testing.T) {
	s := scene.Random(2, &scene.Options{Cell: 36})
	s.Board.River, s.Camera.Lens = 1.4, 0.06
	s.Camera.Fit(s.Board.Box(0.8))
	for _, pixels := range []float64{0, 7} {
		corners := s.Corners()
		for i := range corners {
			corners[i] = r2.Add(corners[i], r2.Rotate(r2.Vec{X: pixels}, 2*float64(i), r2.Vec{}))
		}
		checkLocate(t, s, &vision.LocateOptions{Corners: &corners}, 0.02)
	}

	img, corners := s.Photo(), s.Corners()
	width := float64(img.Bounds().Dx())
	for i := range corners {
		corners[i].X = width - 1 - corners[i].X
	}
	board, err := vision.Locate(imaging.FlipH(img), &vision.LocateOptions{Corners: &corners})
	if want := s.Board.River / s.Board.RankPitch; err != nil || !board.Lattice().Mirrored() || math.Abs(board.River()-want) > 0.02 {
		t.Errorf("in a mirror: river %.2f, want %.2f; %v", board.River(), want, err)
	}
}

func TestLocateNearestOfTwo(t *testing.T) {
	const side = 320
	both := image.NewRGBA(image.Rect(0, 0, 2*side, side))
	var want [2]r2.Vec
	for i := range want {
		s := scene.Random(uint64(i), &scene.Options{Size: image.Pt(side, side), Upright: true})
		draw.Draw(both, both.Rect.Add(image.Pt(i*side, 0)), s.Render(), image.Point{}, draw.Src)
		want[i] = r2.Add(s.Corners()[0], r2.Vec{X: float64(i * side)})
	}
	for i := range want {
		board, err := vision.Locate(both, &vision.LocateOptions{Near: &r2.Vec{X: float64(i * 2 * side), Y: side / 2}})
		if err != nil || r2.Norm(r2.Sub(board.Corners()[0], want[i])) > 1 {
			t.Errorf("board %d: a0 at %.0f, want %.0f; %v", i, board.Corners()[0], want[i], err)
		}
	}
}

func TestLocateNeverGuesses(t *testing.T) {
	small := &scene.Options{Cell: 20, MaxTilt: -1, Upright: true}
	whole := scene.Random(3, small).Render()
	// Pieces lie packed in a box. Their seams pass for lines, and their strokes for diagonals.
	box := func(seed uint64) image.Image {
		s := scene.Random(seed, &scene.Options{Cell: 30, MaxTilt: 15})
		s.Board.Pattern, s.Board.Cols, s.Board.Rows, s.Set.Radius = scene.Cells, 8, 4, 0.48
		s.Scatter(1)
		return s.Render()
	}
	for name, img := range map[string]image.Image{
		"a box of pieces":        box(3),
		"a box with plain walls": box(12),
		"table":                  scene.Plain(1, scene.NoBoard, 9, 10, small).Render(),
		"no river or palace":     scene.Plain(2, scene.Lines, 9, 10, small).Render(),
		"a corner":               whole.SubImage(image.Rect(0, 0, whole.Rect.Dx()/3, whole.Rect.Dy()/2)),
		"nothing":                &image.RGBA{},
	} {
		if board, err := vision.Locate(img, nil); !errors.Is(err, vision.ErrNoBoard) {
			t.Errorf("%s: got %.0f, %v", name, board.Corners(), err)
		}
	}
}

func BenchmarkLocate(b *testing.B) {
	s := scene.Random(1, &scene.Options{Size: image.Pt(1920, 1080)})
	s.Sensor.JPEG, s.Table.Clutter = 90, 6
	run := func(name string, photo func() image.Image, opts *vision.LocateOptions, want error) {
		b.Run(name, func(b *testing.B) {
			img := photo()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := vision.Locate(img, opts); !errors.Is(err, want) {
					b.Fatal(err)
				}
			}
		})
	}
	photo, corners := func() image.Image { return s.Photo() }, s.Corners()
	run("near", photo, nil, nil)
	run("corners", photo, &vision.LocateOptions{Corners: &corners}, nil)
	s.Camera.Fit(s.Board.Box(14))
	run("far", photo, nil, nil)
	run("go-board", func() image.Image {
		other := scene.Plain(1, scene.Lines, 19, 19, &scene.Options{Size: s.Camera.Size})
		other.Scatter(0.4)
		return other.Photo()
	}, nil, vision.ErrNoBoard)
	s.Board.Pattern, s.Pieces, s.Table.Tiles = scene.NoBoard, nil, 3 // a tiled floor is the costliest ground
	run("absent", photo, nil, vision.ErrNoBoard)
	run("absent-48MP", func() image.Image { return tiled(s.Photo(), image.Pt(8000, 6000)) }, nil, vision.ErrNoBoard)
	s.Camera.Size = image.Pt(320, 240)
	s.Camera.Fit(s.Board.Box(14))
	run("absent-320x240", photo, nil, vision.ErrNoBoard)
}

// tiled repeats a photo over a larger one, as a JPEG decoder would deliver it. Unlike
// an enlargement, that has detail to search at every size.
func tiled(photo image.Image, size image.Point) image.Image {
	large, tile := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420), photo.Bounds().Size()
	for y := range tile.Y {
		for x := range tile.X {
			c := color.YCbCrModel.Convert(photo.At(x, y)).(color.YCbCr)
			for v := y; v < size.Y; v += tile.Y {
				for u := x; u < size.X; u += tile.X {
					large.Y[large.YOffset(u, v)], large.Cb[large.COffset(u, v)], large.Cr[large.COffset(u, v)] = c.Y, c.Cb, c.Cr
				}
			}
		}
	}
	return large
}
