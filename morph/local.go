package morph

import (
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// ThresholdMean makes dst the pixels of src whose grey level, at 8 bits, less the exact
// mean around them, is from lo to hi. The mean is over the part within bounds of the
// square that reaches radius pixels each way. For dark ink under uneven light,
// try lo = -255 and hi = -10. The cost does not depend on a radius of up to 1023.
func ThresholdMean(dst *Mask, src image.Image, radius, lo, hi int) *Mask {
	j := localJob{picture: pixels.NewReader(src), radius: radius, lo: max(lo, -0xff), hi: min(hi, 0xff)}
	return j.share(dst, src, kernel.MaxMeanArea)
}

// ThresholdMean16 is [ThresholdMean] on 16 bits. The cost does not depend on a radius of up to 90.
func ThresholdMean16(dst *Mask, src image.Image, radius, lo, hi int) *Mask {
	j := localJob{picture: pixels.NewReader(src), deep: true, radius: radius, lo: max(lo, -0xffff), hi: min(hi, 0xffff)}
	return j.share(dst, src, kernel.MaxMean16Area)
}

// ThresholdSauvola makes dst the dark ink of a page, by the method of Sauvola and
// Pietikäinen (2000): the pixels whose grey level is at most m·(1 + k·(s/R - 1)), where m
// and s are the mean and the standard deviation over the square of [ThresholdMean], and R
// is half of the range of levels. Blank paper, where s is small, must be darker by the
// share k to count, so stains and shadows stay out. Try a radius of about a letter's
// height, and k = 0.2; a greater k keeps less.
//
// At 8 bits R is 128, and the limit is rounded to a whole level as in OpenCV. A source with
// 16 bits is read on all of them, and both scale with the fewest of 8, 10, 12, 14 and 16 bits that hold
// its lightest level, so a 10-bit camera needs no other k. What is transparent counts as white.
// The cost does not depend on a radius of up to 90.
func ThresholdSauvola(dst *Mask, src image.Image, radius int, k float64) *Mask {
	j := localJob{picture: pixels.NewReader(src).OnPaper(), deep: pixels.Deep(src), radius: radius, sauvola: true}
	halfRange := 1 << (pixels.Bits(src) - 1)
	j.base, j.gain, j.slack = float32(1-k), float32(k/float64(halfRange)), float32(halfRange)/256
	if j.deep {
		return j.share(dst, src, 0)
	}
	return j.share(dst, src, kernel.MaxSauvolaArea)
}

// A localJob is one call of a threshold whose limits follow the picture.
type localJob struct {
	dst     *Mask
	picture pixels.Reader
	radius  int
	deep    bool // the levels have 16 bits
	narrow  bool // their sums fit 32 bits, which takes half the time

	sauvola           bool
	base, gain, slack float32 // of [kernel.PackSauvola]
	lo, hi            int     // of [kernel.PackMean]
}

// share runs j, with narrow sums if a window has no more pixels than narrowArea.
func (j localJob) share(dst *Mask, src image.Image, narrowArea int64) *Mask {
	if j.radius < 0 {
		panic("morph: negative radius")
	}
	if src == image.Image(dst) {
		s := borrow()
		defer s.release()
		j.picture = pixels.NewReader(Copy(&s.masks[0], dst)) // bands read their neighbours' rows
	}
	r := j.picture.Bounds()
	j.dst, j.radius = reshape(dst, r), min(j.radius, max(r.Dx(), r.Dy()))
	side := 2*int64(j.radius) + 1
	j.narrow = min(side, int64(r.Dx()))*min(side, int64(r.Dy())) <= narrowArea
	parallel.Share(workersFor(0, windowCost*area(r), r.Dy(), j.radius), rowsIn(r), j, localJob.run)
	return j.dst
}

func (j localJob) run(top, bottom int) {
	s := borrow()
	defer s.release()
	switch {
	case j.deep && j.narrow:
		slide(&j, &s.ring16, &s.narrow, top, bottom)
	case j.narrow:
		slide(&j, &s.ring8, &s.narrow, top, bottom)
	default:
		slide(&j, &s.ring16, &s.wide, top, bottom)
	}
}

// slide moves w down the picture, and packs the rows from top up to bottom.
func slide[T level, S uint32 | uint64](j *localJob, rows *ring[T], w *kernel.Window[S], top, bottom int) {
	width, height := j.dst.rect.Dx(), j.dst.rect.Dy()
	radius := min(j.radius, height)
	w.Reset(width, min(j.radius, width), j.sauvola)
	rows.reset(&j.picture, min(2*radius+2, height))
	defer clear(rows.slots)
	first := max(top-radius, 0)
	for i := first - radius; i < bottom; i++ {
		entering, leaving := rows.blank, rows.blank
		if i+radius < height {
			entering = rows.load(j, i+radius)
		}
		if i-radius > first {
			leaving = rows.at(i - radius - 1)
		}
		if kernel.Slide(w, entering, leaving); i < top {
			continue
		}
		w.SetRows(min(i+radius+1, height) - max(i-radius, 0))
		if j.sauvola {
			kernel.PackSauvola(j.dst.row(i), rows.at(i), w, j.base, j.gain, j.slack)
		} else {
			kernel.PackMean(j.dst.row(i), rows.at(i), w, j.lo, j.hi)
		}
	}
}

// A level is a grey level at one of the two depths.
type level interface{ uint8 | uint16 }

// A ring keeps the last few rows of a picture, so that each is converted once.
type ring[T level] struct {
	slots   [][]T
	blank   []T // a row of zeros
	storage []T
	bytes   []byte // a row of 8 bits on its way to 16
}

func (r *ring[T]) reset(picture *pixels.Reader, rows int) {
	width := picture.Bounds().Dx()
	r.slots, r.blank = kernel.Resize(r.slots, rows), kernel.Zeros(r.blank, width)
	if ^T(0) == 0xff && picture.Stored() {
		return
	}
	r.storage = kernel.Resize(r.storage, rows*width)
	for i := range r.slots {
		r.slots[i] = r.storage[i*width:][:width]
	}
}

// load reads the i-th row of the picture, and returns it.
func (r *ring[T]) load(j *localJob, i int) []T {
	slot := &r.slots[i%len(r.slots)]
	switch row := any(slot).(type) {
	case *[]uint16:
		if j.deep {
			j.picture.Levels16(*row, i)
			break
		}
		r.bytes = kernel.Resize(r.bytes, len(*row))
		wide := (*row)[:len(r.bytes)]
		for x, v := range j.picture.Row(r.bytes, i)[:len(wide)] {
			wide[x] = uint16(v)
		}
	case *[]uint8:
		if got := j.picture.Row(*row, i); j.picture.Stored() {
			*row = got
		} else if &got[0] != &(*row)[0] {
			copy(*row, got)
		}
	}
	return *slot
}

func (r *ring[T]) at(i int) []T { return r.slots[i%len(r.slots)] }
