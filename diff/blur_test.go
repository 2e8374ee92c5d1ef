package diff_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/lab/scene"
)

// unlike counts the points of a xiangqi board whose lines or character do not correlate in two views.
func unlike(before, after *diff.View) (count int) {
	c, err := diff.Compare(before, after, nil)
	if err != nil {
		panic(err)
	}
	for i := range 90 {
		if c.At(i%9, i/9).Likeness < 0.7 {
			count++
		}
	}
	return count
}

// smear returns a picture as a camera takes it that moves so many pixels to the right.
func smear(img image.Image, pixels int) image.Image {
	sum := imaging.Clone(img)
	for i := 1; i < pixels; i++ {
		sum = imaging.Overlay(sum, img, image.Pt((i+1)/2*(i%2*2-1), 0), 1/float64(i+1))
	}
	return sum
}

func TestMatchBlur(t *testing.T) {
	l, photo := photograph(scene.Random(2, nil))
	sharp := diff.NewView(l, photo)
	for name, img := range map[string]image.Image{
		"defocus": imaging.Blur(photo, l.CellSize()/7),
		"shake":   smear(photo, int(l.CellSize()/2)),
	} {
		blurred := diff.NewView(l, img)
		if as, matched := unlike(sharp, blurred), unlike(diff.MatchBlur(sharp, blurred)); as < 20 || matched > 0 {
			t.Errorf("%s: %d points are unlike, and %d once matched", name, as, matched)
		}
		if a, b := diff.MatchBlur(blurred, sharp); a != blurred || unlike(a, b) > 0 {
			t.Errorf("%s: not matched in the other order", name)
		}
	}
	again := sharp.Retake(photo)
	if a, b := diff.MatchBlur(sharp, again); a != sharp || b != again {
		t.Error("equal views were changed")
	}
}

func ExampleMatchBlur() {
	s := scene.Random(1, nil)
	l, first := photograph(s)
	s.Play("h2e2")
	before, after := diff.NewView(l, first), diff.NewView(l, imaging.Blur(s.Render(), 4))

	before, after = diff.MatchBlur(before, after)
	c, err := diff.Compare(before, after, nil)
	if err != nil {
		panic(err)
	}
	for col := range 9 {
		if c.At(col, 7).Area > 0.3 {
			fmt.Println("changed: column", col)
		}
	}
	// Output:
	// changed: column 4
	// changed: column 7
}
