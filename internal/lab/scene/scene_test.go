package scene

import (
	"bytes"
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

var small = &Options{Cell: 16, Wild: true, MaxTilt: 50}

func TestSeedDecidesPicture(t *testing.T) {
	first := Random(1, small)
	want := first.Render()
	first.Release() // the next scene gets used buffers
	if bytes.Equal(Random(2, small).Render().Pix, want.Pix) {
		t.Error("two seeds give one picture")
	}
	if !bytes.Equal(Random(1, small).Render().Pix, want.Pix) {
		t.Error("one seed gives two pictures")
	}
}

func TestRedrawingChangesEqualsDrawingAll(t *testing.T) {
	e4 := xiangqi.SquareAt(4, 4)
	for seed := range uint64(6) {
		s := Random(seed, small)
		for i, change := range []func(){
			func() {},
			func() { s.Play("h2h9") },
			func() { s.Reach(Shape(seed%5), e4).Blur = 0.1 * float64(seed%2) },
			func() { s.Occluders[0].Tip.X++; s.Pieces[0].Lift = 0.7 },
			func() { s.Occluders = nil },
			s.Relight,
			func() { s.Bump(0.5) },
		} {
			change()
			if want := s.Clone().Render(); !bytes.Equal(s.Render().Pix, want.Pix) {
				t.Errorf("seed %d: change %d leaves stale pixels", seed, i)
			}
		}
	}
}

func TestViewInverts(t *testing.T) {
	for seed := range uint64(50) {
		s := Random(seed, small)
		view := s.Camera.View()
		for point := range s.Board.points() {
			plane := s.Board.At(point)
			pixel := view.Pixel(plane, 0)
			if r2.Norm(r2.Sub(view.Plane(pixel), plane)) > 1e-6 || !image.Pt(int(pixel.X), int(pixel.Y)).In(image.Rectangle{Max: s.Camera.Size}) {
				t.Fatalf("seed %d: %v is seen at %v, which shows %v", seed, plane, pixel, view.Plane(pixel))
			}
		}
	}
}

// bare returns a scene that is black but for what the test paints white.
func bare(seed uint64) *Scene {
	s := Random(seed, &Options{Cell: 30, MaxTilt: 45})
	s.Table, s.Board.Pattern, s.Light, s.Sensor, s.Pieces = Table{}, NoBoard, Light{Gain: Grey(1)}, Sensor{}, nil
	return s
}

func TestLabelsMatchPixels(t *testing.T) {
	for seed := range uint64(8) {
		s := bare(seed)
		s.Set = Set{Radius: 0.45, Height: 0.35, Looks: [2]Look{{Inlay: Grey(1), InlaySize: 0.8, Print: 0.5}}}
		label := s.Label(s.Put(image.Pt(int(seed), 1), LightCounter))
		img := s.Render()
		var sum r2.Vec
		var area float64
		for i := 0; i < len(img.Pix); i += 4 {
			v := float64(img.Pix[i]) / 255
			sum, area = r2.Add(sum, r2.Scale(v, r2.Vec{X: float64(i % img.Stride / 4), Y: float64(i / img.Stride)})), area+v
		}
		centre, radius := r2.Scale(1/area, sum), math.Sqrt(area/math.Pi)/0.8
		if r2.Norm(r2.Sub(centre, label.Top)) > 0.25 || math.Abs(radius-label.PixelRadius) > 0.1 {
			t.Errorf("seed %d: the top is drawn at %v with radius %.2f; label %+v", seed, centre, radius, label)
		}

		got := s.Depth(0, 0).Gray16At(int(label.Top.X+0.5), int(label.Top.Y+0.5)).Y
		if want := s.Camera.View().depth(label.Centre, s.Set.Height) * s.Board.Millimetres; math.Abs(float64(got)-want) > 2 {
			t.Errorf("seed %d: depth %d mm, want %.1f", seed, got, want)
		}
	}
}

func TestCoveredMatchesPixels(t *testing.T) {
	for shape := range Thing + 1 {
		s, target := bare(uint64(shape)), xiangqi.SquareAt(2, 6)
		o := s.Reach(shape, target)
		o.Colour, o.Cloth = Grey(1), Grey(1)
		if !slices.Contains(s.Covered(), target) && (shape != JointedHand || !s.Hidden()(o.Tip)) { // a fingertip is smaller than a piece
			t.Errorf("shape %d covers %v, not %v", shape, s.Covered(), target)
		}
		img := s.Render()
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			p, cover := s.Pixel(sq), s.Cover(s.Board.At(Point(sq)))
			if white := img.RGBAAt(int(p.X+0.5), int(p.Y+0.5)).G > 100; cover == 0 && white || cover == 1 && !white {
				t.Errorf("shape %d: %v has cover %v, white %t", shape, sq, cover, white)
			}
		}
	}
}

func TestOverlaysHideWhatTheySay(t *testing.T) {
	for kind := range Markers + 1 {
		s := Random(uint64(kind), &Options{Cell: 20})
		s.Sensor.Noise = 0
		before := s.Render()
		s.Superimpose(kind, s.Board.Middle())
		after := s.Render()
		if bytes.Equal(before.Pix, after.Pix) || s.Hidden()(s.Board.Middle()) != (kind <= PlayButton) {
			t.Errorf("kind %d is not drawn, or hides %v", kind, s.Covered())
		}
		for _, sq := range s.Covered() {
			if p := s.Pixel(sq); before.At(int(p.X), int(p.Y)) == after.At(int(p.X), int(p.Y)) && s.Cover(s.Board.At(Point(sq))) == 1 {
				t.Errorf("kind %d leaves %v as it was", kind, sq)
			}
		}
	}
}

func TestMeteringLightensTheBoardBesideADarkSleeve(t *testing.T) {
	s := Random(1, &Options{Cell: 16, Upright: true})
	s.Sensor = Sensor{Metering: 1}
	p := s.Pixel(xiangqi.SquareAt(0, 8))
	before := s.Render().RGBAAt(int(p.X)+4, int(p.Y))
	o := s.Reach(Sleeve, xiangqi.SquareAt(6, 4))
	o.Cloth, o.Size = RGB{}, 2
	if after := s.Render().RGBAAt(int(p.X)+4, int(p.Y)); after.G <= before.G {
		t.Errorf("the board went from %v to %v", before, after)
	}
}

func TestCapture(t *testing.T) {
	s := Random(1, nil)
	s.Play("h2h9")
	want := xiangqi.Start().Force(xiangqi.Move{From: xiangqi.SquareAt(7, 2), To: xiangqi.SquareAt(7, 9)})
	if s.Placement() != want.Placement() || len(s.Pieces) != 32 {
		t.Errorf("%d pieces, placement %v", len(s.Pieces), s.Placement())
	}
}

func BenchmarkRender(b *testing.B) {
	b.Run("photo", func(b *testing.B) {
		for seed := uint64(0); b.Loop(); seed++ {
			Random(seed, nil).Render()
		}
	})
	b.Run("frame", func(b *testing.B) {
		s := Random(1, nil)
		for i := 0; b.Loop(); i++ {
			s.Replace(&s.Pieces[i%32])
			s.Render()
		}
	})
	b.Run("training", func(b *testing.B) {
		pieces := 0
		for seed := uint64(0); b.Loop(); seed++ {
			s := Random(seed, &Options{Cell: 32, Wild: true, MaxTilt: 50})
			s.Scatter(0.8)
			s.Photo()
			s.Release()
			pieces += len(s.Pieces)
		}
		b.ReportMetric(float64(pieces)/b.Elapsed().Seconds(), "pieces/s")
	})
}
