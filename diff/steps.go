package diff

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// ErrSize is wrapped by the error for two pictures that differ in size.
var ErrSize = errors.New("the pictures differ in size")

// A Channel is the part of a colour that is compared.
type Channel uint8

// The channels. Of a grey image, each is its grey level.
const (
	Green Channel = iota
	Red
	Blue
	Luma
)

// StepOptions are the constants of the nine steps. Nil and zero fields mean the published values.
type StepOptions struct {
	// Channel is what step 1 subtracts: Green.
	Channel Channel
	// Gain multiplies the absolute difference, which is then rounded and held to 255: 1.
	Gain float64
	// Low and High are the least and the greatest difference that step 1 keeps: 200 and 255.
	Low, High uint8
	// CloseRadius is the radius of the disk of step 2: 4. If it is negative, nothing is closed.
	CloseRadius int
	// Tall and Wide are the sizes of the rectangles of steps 4 and 5: 2×20 and 20×2.
	Tall, Wide image.Point
	// Parallel makes step 5 open the result of step 3, as step 4 does. As published it
	// opens the result of step 4, and step 6 then changes nothing.
	Parallel bool
	// AreaOver is the area, in pixels, that a blob must exceed in step 7: 150. If it is negative, all are kept.
	AreaOver int
}

func (o *StepOptions) orDefault() StepOptions {
	var d StepOptions
	if o != nil {
		d = *o
	}
	d.Gain, d.Low, d.High = cmp.Or(d.Gain, 1), cmp.Or(d.Low, 200), cmp.Or(d.High, 255)
	d.CloseRadius, d.AreaOver = max(cmp.Or(d.CloseRadius, 4), 0), max(cmp.Or(d.AreaOver, 150), 0)
	d.Tall, d.Wide = cmp.Or(d.Tall, image.Pt(2, 20)), cmp.Or(d.Wide, image.Pt(20, 2))
	return d
}

// maxElement bounds the sides of the elements, and so the memory that a mistyped option can ask for.
const maxElement = 1 << 12

// Validate returns an error that names the first option that makes no sense.
func (o *StepOptions) Validate() error {
	switch d := o.orDefault(); {
	case d.Channel > Luma:
		return fmt.Errorf("there is no channel %d", d.Channel)
	case !(d.Gain > 0) || math.IsInf(d.Gain, 0):
		return fmt.Errorf("the gain, %g, is not a positive number", d.Gain)
	case d.Low > d.High:
		return fmt.Errorf("the least difference, %d, is above the greatest, %d", d.Low, d.High)
	case d.CloseRadius > maxElement/2:
		return fmt.Errorf("the closing's radius, %d, is over %d", d.CloseRadius, maxElement/2)
	case min(d.Tall.X, d.Tall.Y, d.Wide.X, d.Wide.Y) < 1 || max(d.Tall.X, d.Tall.Y, d.Wide.X, d.Wide.Y) > maxElement:
		return fmt.Errorf("the openings, %d×%d and %d×%d, need sides from 1 to %d", d.Tall.X, d.Tall.Y, d.Wide.X, d.Wide.Y, maxElement)
	}
	return nil
}

// amplify applies the gain to a difference.
func (o *StepOptions) amplify(difference int) uint8 {
	return uint8(min(float64(difference)*o.Gain+0.5, 255))
}

// rawRange returns the differences that step 1 keeps, before the gain.
func (o *StepOptions) rawRange() (lo, hi uint8) {
	if o.Gain == 1 {
		return o.Low, o.High
	}
	lo = 255
	for d := 1; d < 256; d++ {
		if v := o.amplify(d); v >= o.Low && v <= o.High {
			lo, hi = min(lo, uint8(d)), uint8(d)
		}
	}
	return lo, hi
}

// Steps runs the nine steps, which turn the difference of two pictures into a circle
// for each place where a piece came or went, and holds the result of each:
//
//  1. Subtract, and keep the large differences. A moved piece leaves two crescents.
//  2. Close with a disk.
//  3. Fill holes.
//  4. Open with a tall rectangle.
//  5. Open with a wide rectangle.
//  6. Intersect 4 and 5. These three part blobs that touch after a short move.
//  7. Keep the large blobs.
//  8. Replace each by the circle of equal area.
//  9. Take the centres for the two ends of the move. That needs the rules of a game,
//     and is left to the caller.
//
// The zero value is ready for use. Each run overwrites the results of the last and
// reuses their storage, so a Steps serves one goroutine at a time. Results are for
// reading, and have the coordinates of the first picture.
type Steps struct {
	Changed *morph.Mask     // step 1
	Closed  *morph.Mask     // step 2
	Filled  *morph.Mask     // step 3
	Tall    *morph.Mask     // step 4
	Wide    *morph.Mask     // step 5
	Both    *morph.Mask     // step 6
	Blobs   []blob.Blob     // step 7, in raster order; [blob.Mask] draws them
	Circles []circle.Circle // step 8, in the same order

	both     morph.Mask
	channels [2]image.Gray
	moved    image.Gray
	finder   blob.Finder
	disk     morph.Element
	radius   int // of disk, plus one
}

// Run compares two pictures. They must be of one size, or the error is an [ErrSize].
func (s *Steps) Run(before, after image.Image, opts *StepOptions) error {
	a, b, err := s.split(before, after, opts)
	if err != nil {
		return err
	}
	o := opts.orDefault()
	lo, hi := o.rawRange()
	s.Changed = morph.ThresholdDiff(s.Changed, a, b, lo, hi)
	s.moved = image.Gray{}
	s.finish(&o)
	return nil
}

// RunDifference starts from a ready absolute difference, to which it applies the gain and the threshold.
func (s *Steps) RunDifference(difference *image.Gray, opts *StepOptions) error {
	if err := opts.Validate(); err != nil {
		return err
	}
	o := opts.orDefault()
	lo, hi := o.rawRange()
	s.Changed = morph.Threshold(s.Changed, difference, lo, hi)
	s.finish(&o)
	return nil
}

// RunMask starts at step 2, from a copy of the pixels that changed.
func (s *Steps) RunMask(changed *morph.Mask, opts *StepOptions) error {
	if err := opts.Validate(); err != nil {
		return err
	}
	o := opts.orDefault()
	s.Changed = morph.Copy(s.Changed, changed)
	s.finish(&o)
	return nil
}

// Difference returns the picture that step 1 thresholds, gain included. [Steps.Run]
// gets by without making it. The errors are those of Run.
func Difference(before, after image.Image, opts *StepOptions) (*image.Gray, error) {
	a, b, err := new(Steps).split(before, after, opts)
	if err != nil {
		return nil, err
	}
	o := opts.orDefault()
	var amplified [511]uint8
	for d := range 256 {
		amplified[255-d], amplified[255+d] = o.amplify(d), o.amplify(d)
	}
	dst := image.NewGray(a.Rect)
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			dst.Pix[y*dst.Stride+x] = amplified[255+int(a.Pix[y*a.Stride+x])-int(b.Pix[y*b.Stride+x])]
		}
	}
	return dst, nil
}

// split returns the chosen channel of both pictures, with the bounds of the first.
func (s *Steps) split(before, after image.Image, opts *StepOptions) (a, b *image.Gray, err error) {
	if err := opts.Validate(); err != nil {
		return nil, nil, err
	}
	if p, q := before.Bounds().Size(), after.Bounds().Size(); p != q {
		return nil, nil, fmt.Errorf("%w: %d×%d and %d×%d", ErrSize, p.X, p.Y, q.X, q.Y)
	}
	c := [...]pixels.Channel{Green: pixels.Green, Red: pixels.Red, Blue: pixels.Blue, Luma: pixels.Luma}[opts.orDefault().Channel]
	channel := func(img image.Image, storage *image.Gray) *image.Gray {
		if gray, ok := img.(*image.Gray); ok {
			return gray
		}
		return pixels.Gray(storage, img, c)
	}
	a, s.moved = channel(before, &s.channels[0]), *channel(after, &s.channels[1])
	s.moved.Rect = a.Rect
	return a, &s.moved, nil
}

// finish runs steps 2 to 8.
func (s *Steps) finish(o *StepOptions) {
	if s.radius != o.CloseRadius+1 {
		s.disk, s.radius = morph.Disk(o.CloseRadius), o.CloseRadius+1
	}
	s.Closed = morph.Close(s.Closed, s.Changed, s.disk, nil)
	s.Filled = morph.FillHoles(s.Filled, s.Closed, nil)
	s.Tall = morph.Open(s.Tall, s.Filled, morph.Rect(o.Tall.X, o.Tall.Y), nil)
	if wide := morph.Rect(o.Wide.X, o.Wide.Y); o.Parallel {
		s.Wide = morph.Open(s.Wide, s.Filled, wide, nil)
		s.Both = morph.And(&s.both, s.Tall, s.Wide)
	} else {
		s.Wide = morph.Open(s.Wide, s.Tall, wide, nil)
		s.Both = s.Wide // an opening lies inside what it opens
	}
	s.Blobs = s.finder.Find(s.Both, &blob.Options{MinArea: min(o.AreaOver, math.MaxInt-1) + 1})
	s.Circles = s.Circles[:0]
	for _, b := range s.Blobs {
		s.Circles = append(s.Circles, circle.EqualArea(b))
	}
}
