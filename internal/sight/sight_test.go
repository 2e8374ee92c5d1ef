package sight

import (
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// startView returns the start position with the pieces turned every way.
func startView() (*scene.Scene, View) {
	s := scene.Random(2, &scene.Options{Cell: 48})
	s.Habits.Spin = math.Pi
	s.SetUp(s.Placement())
	camera := s.Camera.View()
	return s, View{s.Photo(), func(p r2.Vec) r2.Vec { return camera.Pixel(p, 0) }}
}

func TestWeightsFitTheirBudget(t *testing.T) {
	if size := len(detectorFile) + len(classifierFile); size > 1<<20 {
		t.Errorf("the weights take %d bytes", size)
	}
}

func TestScanAndDetectFindThePieces(t *testing.T) {
	s, view := startView()
	survey := Scan(view, s.Board.Box(1.25))
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		point := s.Board.At(scene.Point(sq))
		for name, d := range map[string]Detection{"Scan": survey.At(point), "Detect": Detect(view, point)} {
			piece := s.At(sq)
			if piece == nil {
				if d.Empty < 0.7 {
					t.Errorf("%s: the empty point %v gave %+v", name, sq, d)
				}
				continue
			}
			if d.Piece < 0.9 || r2.Norm(r2.Sub(d.Centre, s.Label(piece).Apparent)) > 0.06 || d.Red > 0 != (piece.Piece.Side() == xiangqi.Red) {
				t.Errorf("%s: the %s on %v gave %+v", name, piece.Piece.Name(), sq, d)
			}
		}
	}
}

func TestDescribe(t *testing.T) {
	s, view := startView()
	described := make([]Description, len(s.Pieces))
	for i, p := range s.Pieces {
		label := s.Label(&p)
		d := Describe(Cut(view, Face{Centre: label.Apparent, Print: label.Print}))
		described[i] = d
		if got := Characters[slices.Index(d.Characters[:], slices.Max(d.Characters[:]))]; got != label.Character || d.Blank > 0.1 {
			t.Errorf("%c was read as %c, and blank with probability %.2f", label.Character, got, d.Blank)
		}
		if d.Kinds[p.Piece.Kind()-xiangqi.General] < -0.3 || d.Red > 0 != (p.Piece.Side() == xiangqi.Red) || d.Ink[1] >= d.Body[1] {
			t.Errorf("%s: kinds %.1f, red %.1f, ink %.0f on %.0f", p.Piece.Name(), d.Kinds, d.Red, d.Ink, d.Body)
		}
		if miss := math.Remainder(d.Angle-p.Spin, 2*math.Pi); math.Abs(miss) > 0.25 {
			t.Errorf("%c: the angle is off by %.2f", label.Character, miss)
		}
		for j, q := range s.Pieces[:i] {
			if likeness := Likeness(&d, &described[j]); p.Piece == q.Piece && likeness < 0.8 || p.Piece.Kind() != q.Piece.Kind() && likeness > 0.8 {
				t.Errorf("%v and %v have a likeness of %.2f", p.Piece, q.Piece, likeness)
			}
		}
	}
	if d := Study(Cut(view, Face{Centre: s.Board.At(image.Pt(4, 1)), Print: UsualPrint}), MaxLooks); d.Blank < 0.5 {
		t.Errorf("the middle of the palace is blank with probability %.2f", d.Blank)
	}
}

func TestNothingInView(t *testing.T) {
	view := View{image.NewGray(image.Rect(0, 0, 9, 9)), func(r2.Vec) r2.Vec { return r2.Vec{X: math.NaN()} }}
	d := Detect(view, r2.Vec{})
	if described := Describe(Cut(view, d.Face)); !(d.Piece < 0.1) || math.IsNaN(described.Kinds[0]+Likeness(&described, &described)) {
		t.Errorf("detected %+v, described %+v", d, described)
	}
}

func BenchmarkSight(b *testing.B) {
	s, view := startView()
	face := Detect(view, r2.Vec{}).Face
	for name, f := range map[string]func(){
		"Scan":     func() { Scan(view, s.Board.Box(1.25)) },
		"Detect":   func() { Detect(view, r2.Vec{}) },
		"Describe": func() { Describe(Cut(view, face)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
		})
	}
}
