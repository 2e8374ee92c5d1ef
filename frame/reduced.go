package frame

import (
	"cmp"
	"image"
	"io"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/jpeg"
)

// ReduceOptions adjust [LoadReduced] and [DecodeReduced]. Nil and zero mean the defaults.
type ReduceOptions struct {
	// MaxFactor is the most by which each side may shrink: 1, 2, 4 or, by default, 8.
	MaxFactor int
	// MinSide is the number of pixels that the longer side must keep.
	MinSide int
	// Limits bound the full picture.
	Limits Limits
}

// A Reduced is a picture that may have been decoded at less than its full size.
type Reduced struct {
	// Image is upright. Each of its pixels is the mean of a square of the full picture,
	// but for colour, which is subsampled as in the file.
	Image image.Image
	// Factor is the side of those squares: 1, 2, 4 or 8.
	Factor int
	// Origin is where the centre of Image's pixel (0, 0) lies in the full picture,
	// so that a point p of Image lies at Origin + Factor·p.
	Origin r2.Vec

	data   []byte
	limits Limits
}

// LoadReduced is like [DecodeReduced] for a file. Its errors name the file.
func LoadReduced(path string, opts *ReduceOptions) (Reduced, error) {
	return fromFile(path, func(r io.Reader) (Reduced, error) { return DecodeReduced(r, opts) })
}

// DecodeReduced is like [Decode], but shrinks a JPEG as far as the options allow. That
// saves memory, and time in all that follows. Other pictures keep their size.
func DecodeReduced(r io.Reader, opts *ReduceOptions) (Reduced, error) {
	o := *cmp.Or(opts, new(ReduceOptions))
	lim := o.Limits.orDefaults()
	data, err := readPicture(r, lim)
	if err != nil {
		return Reduced{}, err
	}
	size, halvings := o.halvings(data)
	if halvings == 0 {
		img, err := decodeBytes(data, lim)
		return Reduced{Image: img, Factor: 1}, err
	}
	img, err := jpegWith(new(jpeg.Decoder), halvings).picture(data, lim)
	if err != nil {
		return Reduced{}, err
	}
	factor := 1 << halvings
	return Reduced{img, factor, exifOrientation(jpegEXIF(data)).reducedOrigin(size, factor), data, lim}, nil
}

// halvings returns how often to halve a picture and, unless that is never, its size as stored.
func (o ReduceOptions) halvings(data []byte) (size image.Point, n int) {
	if !hasMagic(data, jpegMagic) {
		return size, 0
	}
	size, _ = jpeg.Size(data) // decoding reports a bad header
	for n < jpeg.MaxHalvings && (o.MaxFactor == 0 || 2<<n <= o.MaxFactor) && max(size.X, size.Y)/(2<<n) >= max(o.MinSide, 1) {
		n++
	}
	return size, n
}

// reducedOrigin returns [Reduced.Origin] for a picture of the stored size. Its last squares
// may jut out, and a flip brings them to the front.
func (o orientation) reducedOrigin(stored image.Point, factor int) r2.Vec {
	var jut image.Point
	if o.flipX {
		jut.X = -stored.X & (factor - 1)
	}
	if o.flipY {
		jut.Y = -stored.Y & (factor - 1)
	}
	jut, centre := o.size(jut), float64(factor-1)/2
	return r2.Vec{X: centre - float64(jut.X), Y: centre - float64(jut.Y)}
}

// Full returns the picture at its full size. Unless Factor is 1, it decodes it anew from
// the bytes that were read.
func (r Reduced) Full() (image.Image, error) {
	if r.Factor <= 1 {
		return r.Image, nil
	}
	return decodeBytes(r.data, r.limits)
}
