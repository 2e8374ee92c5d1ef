package diff_test

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// photograph returns the true lattice of a rendered board, and its picture.
func photograph(s *scene.Scene) (grid.Lattice, image.Image) {
	c := s.Corners()
	layout := grid.Layout{Cols: 9, Rows: 10, Gaps: []grid.Gap{{After: 4, Height: s.Board.River / s.Board.RankPitch}}}
	l, err := grid.NewLattice(layout, [4]r2.Vec{c[3], c[2], c[1], c[0]}, nil)
	if err != nil {
		panic(err)
	}
	return l, s.Render()
}

// where compares a scene before and after a change, and lists the points that pass a test.
func where(t *testing.T, s *scene.Scene, alter func(), test func(diff.Change) bool) (points []xiangqi.Square) {
	t.Helper()
	l, before := photograph(s)
	alter()
	c, err := diff.Compare(diff.NewView(l, before), diff.NewView(l, s.Render()), nil)
	if err != nil {
		t.Fatal(err)
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if p := scene.Point(sq); test(c.At(p.X, p.Y)) {
			points = append(points, sq)
		}
	}
	return points
}

func TestCompareSeesAMoveThroughAChangeOfLight(t *testing.T) {
	for seed := range uint64(4) {
		s := scene.Random(seed, nil)
		got := where(t, s, func() { s.Play("h2e2"); s.Light.Gain = scene.RGB{R: 0.6, G: 0.7, B: 0.85}; s.Light.Gradient.X = 0.03 },
			func(c diff.Change) bool { return c.Area > 0.3 && c.Likeness < 0.7 || c.Covered })
		if fmt.Sprintf("%v", got) != "[e2 h2]" {
			t.Errorf("seed %d: changed %v, want e2 and h2", seed, got)
		}
	}
}

func TestCompareTellsAnArmFromAShadow(t *testing.T) {
	covered := func(c diff.Change) bool { return c.Covered }
	for seed, shape := range []scene.Shape{scene.Hand, scene.Sleeve, scene.Hand, scene.Robot} {
		s := scene.Random(uint64(seed), nil)
		got := where(t, s, func() { s.Reach(shape, 31).Colour = s.Board.Surface.Colour }, covered)
		found := slices.DeleteFunc(s.Covered(), func(sq xiangqi.Square) bool { return !slices.Contains(got, sq) })
		if want := s.Covered(); 2*len(found) < len(want) || len(got) > 2*len(want) {
			t.Errorf("seed %d: covered %v, want about %v", seed, got, want)
		}

		s.Occluders = nil
		shadow := scene.Patch{Centre: r2.Vec{Y: 5}, Radius: 3, Edge: 0.2, Gain: scene.Grey(0.5)}
		if got := where(t, s, func() { s.Light.Patches = append(s.Light.Patches, shadow) }, covered); got != nil {
			t.Errorf("seed %d: a shadow covers %v", seed, got)
		}
	}
}

func TestCompareBeyondTheFrame(t *testing.T) {
	l, img := photograph(scene.Random(1, &scene.Options{Upright: true, MaxTilt: -1}))
	half := img.(*image.RGBA).SubImage(image.Rect(0, 0, int(l.Pixel(l.At(4, 4)).X), 480))
	c, err := diff.Compare(diff.NewView(l, img), diff.NewView(l, half), nil)
	if err != nil {
		t.Fatal(err)
	}
	if in, out := c.At(1, 4), c.At(8, 4); in.Visible != 1 || in.Area != 0 || out.Visible != 0 || out.Area != 0 || out.Covered {
		t.Errorf("inside the frame %+v, beyond it %+v", in, out)
	}
}

func TestCompareRefusesAnotherLayout(t *testing.T) {
	l, img := photograph(scene.Random(1, nil))
	other, err := grid.NewLattice(grid.Layout{Cols: 3, Rows: 3, Cells: true}, l.Corners(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := diff.Compare(diff.NewView(l, img), diff.NewView(other, img), nil); err == nil {
		t.Error("views of different boards were compared")
	}
}

func ExampleCompare() {
	s := scene.Random(1, nil) // a rendered board stands in for two photos
	lattice, before := photograph(s)
	s.Play("h2e2")
	_, after := photograph(s)

	c, err := diff.Compare(diff.NewView(lattice, before), diff.NewView(lattice, after), nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	cols, rows := lattice.Size()
	for row := range rows {
		for col := range cols {
			if c.At(col, row).Area > 0.5 {
				fmt.Println("changed: column", col, "row", row)
			}
		}
	}
	// Output:
	// changed: column 4 row 7
	// changed: column 7 row 7
}

func TestRetakeIsLikeANewView(t *testing.T) {
	s := scene.Random(1, nil)
	l, before := photograph(s)
	s.Play("h2e2")
	first, after := diff.NewView(l, before), s.Render()
	if !reflect.DeepEqual(first.Retake(after).Image(), diff.NewView(l, after).Image()) {
		t.Error("the pictures differ")
	}
	if !reflect.DeepEqual(first.Image(), diff.NewView(l, before).Image()) {
		t.Error("the first view has changed")
	}
}

func TestCompareRefusesAHugeLayout(t *testing.T) {
	l, err := grid.NewLattice(grid.Layout{Cols: 1000, Rows: 1000}, [4]r2.Vec{{}, {X: 999}, {X: 999, Y: 999}, {Y: 999}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewGray(image.Rect(0, 0, 1000, 1000))
	view := diff.NewView(l, img)
	if _, err := diff.Compare(view, view.Retake(img), nil); !errors.Is(err, diff.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
