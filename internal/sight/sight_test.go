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

func TestScanFindsThePieces(t *testing.T) {
	s, view := startView()
	faces := slices.DeleteFunc(Scan(view, s.Board.Box(1.25)).Faces, func(f Face) bool { return f.Score < 0.5 })
	if len(faces) != len(s.Pieces) {
		t.Errorf("%d faces, want %d", len(faces), len(s.Pieces))
	}
	for _, p := range s.Pieces {
		if !slices.ContainsFunc(faces, func(f Face) bool {
			return f.Score > 0.9 && r2.Norm(r2.Sub(f.Centre, s.Label(&p).Apparent)) < 0.06 && f.Red > 0 == (p.Piece.Side() == xiangqi.Red)
		}) {
			t.Errorf("the %s at %v is not found", p.Piece.Name(), p.Point)
		}
	}
}

func TestScanTellsWhatIsCovered(t *testing.T) {
	for name, alter := range map[string]func(*scene.Scene){
		"hand":        func(s *scene.Scene) { s.Reach(scene.JointedHand, xiangqi.SquareAt(4, 4)) },
		"dialog":      func(s *scene.Scene) { s.Superimpose(scene.Dialog, s.Board.Middle()) },
		"defocused":   func(s *scene.Scene) { s.Sensor.Blur = 5 },
		"overexposed": func(s *scene.Scene) { s.Light.Gain = s.Light.Gain.Scale(1.8) },
	} {
		s, view := startView()
		alter(s)
		view.Image = s.Photo()
		scan := Scan(view, s.Board.Box(1.25))
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			point := s.Board.At(scene.Point(sq))
			if share, got := s.Cover(point), scan.Covered(point); share == 1 && got < 0.5 || share == 0 && got > 0.5 {
				t.Errorf("%s: %v is %.0f%% hidden, and covered by %.2f", name, sq, 100*share, got)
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
	scan, described := Scan(view, r2.NewBox(0, 0, 3, 3)), Describe(Cut(view, Face{Print: UsualPrint}))
	if len(scan.Faces) > 0 || math.IsNaN(described.Kinds[0]+Likeness(&described, &described)) {
		t.Errorf("found %+v, described %+v", scan.Faces, described)
	}
}

func BenchmarkSight(b *testing.B) {
	s, view := startView()
	face := Scan(view, s.Board.Box(1.25)).Faces[0]
	for name, f := range map[string]func(){
		"Scan":     func() { Scan(view, s.Board.Box(1.25)) },
		"Describe": func() { Describe(Cut(view, face)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
		})
	}
}
