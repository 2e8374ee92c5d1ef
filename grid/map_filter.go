package grid

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
)

// A plane is a rectangle of one channel of an image, perhaps subsampled.
type plane struct {
	rect  image.Rectangle // in the plane's own samples
	shift image.Point     // a sample covers 1<<shift pixels

	// Either the samples are stored, starting at rect.Min,
	pix    []byte
	stride int
	// or they are worked out a row at a time.
	src     image.Image
	channel pixels.Channel
}

func channelPlane(src image.Image, c pixels.Channel, r image.Rectangle) plane {
	switch src := src.(type) {
	case *image.Gray:
		return plane{rect: r, pix: src.Pix[src.PixOffset(r.Min.X, r.Min.Y):], stride: src.Stride}
	case *image.YCbCr:
		if c == pixels.Luma {
			return plane{rect: r, pix: src.Y[src.YOffset(r.Min.X, r.Min.Y):], stride: src.YStride}
		}
	}
	return plane{rect: r, src: src, channel: c}
}

// chromaPlane returns the samples of pix, which is src.Cb or src.Cr, that cover r.
func chromaPlane(src *image.YCbCr, pix []byte, r image.Rectangle) plane {
	s := pixels.ChromaShift(src.SubsampleRatio)
	return plane{
		rect:  image.Rect(r.Min.X>>s.X, r.Min.Y>>s.Y, (r.Max.X-1)>>s.X+1, (r.Max.Y-1)>>s.Y+1),
		shift: s, pix: pix[src.COffset(r.Min.X, r.Min.Y):], stride: src.CStride,
	}
}

// A filter removes the detail that a map would alias. It halves each axis, by
// averaging pairs, until the shrink that remains is under three, and meets the rest
// with a three-tap blur. With the interpolation that follows, the whole blurs by a
// standard deviation of 0.3 to 0.5 pixels of the result. Rows stream through the
// halvings, so only the smallest level is ever stored.
type filter struct {
	plane
	halvings image.Point
	rows     [][2][]byte // two rows of storage for each level
	ring     [3][]byte
	line     []byte
	out      []byte
}

// design returns the halvings, and the side weight of the blur in 256ths, for an axis of n samples.
func design(shrink float64, n int) (halvings, side int) {
	for ; shrink >= 3 && n > 1; n = (n + 1) / 2 {
		shrink /= 2
		halvings++
	}
	// A weight of 1/4 cancels the frequency that a shrink of 2 turns into a constant. A shrink
	// of 3 would want 1/3, but that lets the finest stripes through again.
	if shrink < 2 {
		return halvings, int(min(max(shrink-1, 0)*85, 64) + 0.5)
	}
	return halvings, int(64 + min(shrink-2, 1)*8)
}

// apply returns p filtered for a map that shrinks the image by shrink, and its layout
// for places that are counted from origin. The result is valid until the next call.
func (f *filter) apply(p plane, shrink r2.Vec, origin image.Point) ([]byte, kernel.Layout) {
	var side image.Point
	f.halvings.X, side.X = design(shrink.X/float64(int(1)<<p.shift.X), p.rect.Dx())
	f.halvings.Y, side.Y = design(shrink.Y/float64(int(1)<<p.shift.Y), p.rect.Dy())
	f.plane = p
	levels := max(f.halvings.X, f.halvings.Y)
	size, shift := f.size(levels), p.shift.Add(f.halvings)
	// A sample lies at the centre of the pixels that it covers.
	layout := kernel.Layout{
		X: int32((p.rect.Min.X<<p.shift.X-origin.X)*subpixels + (1<<shift.X-1)*subpixels/2), ShiftX: int32(shift.X), Width: int32(max(size.X, 2)),
		Y: int32((p.rect.Min.Y<<p.shift.Y-origin.Y)*subpixels + (1<<shift.Y-1)*subpixels/2), ShiftY: int32(shift.Y), Height: int32(max(size.Y, 2)),
	}
	pix := p.pix
	if p.pix != nil && levels == 0 && side == (image.Point{}) && size.X > 1 && size.Y > 1 {
		layout.Stride = int32(p.stride)
	} else {
		layout.Stride = layout.Width
		pix = f.reduce(levels, side)
	}
	f.plane = plane{} // the pool must not keep the caller's image
	return pix, layout
}

// size returns the size of a level, where level 0 is the plane itself.
func (f *filter) size(level int) image.Point {
	return image.Pt((f.rect.Dx()-1)>>min(level, f.halvings.X)+1, (f.rect.Dy()-1)>>min(level, f.halvings.Y)+1)
}

// reduce returns the last level, blurred, and at least 2×2. Edges repeat.
func (f *filter) reduce(levels int, side image.Point) []byte {
	for len(f.rows) < levels {
		f.rows = append(f.rows, [2][]byte{})
	}
	for level := range levels {
		for i, row := range f.rows[level] {
			f.rows[level][i] = kernel.Resize(row, f.size(level).X)
		}
	}
	size := f.size(levels)
	for i, row := range f.ring {
		f.ring[i] = kernel.Resize(row, size.X)
	}
	stride := max(size.X, 2)
	f.line, f.out = kernel.Resize(f.line, size.X+2), kernel.Resize(f.out, stride*max(size.Y, 2))

	line := f.line
	here := f.row(f.ring[0], levels, 0)
	above, below := here, here
	for y := range size.Y {
		if y+1 < size.Y {
			below = f.row(f.ring[(y+1)%3], levels, y+1)
		}
		out := f.out[y*stride:][:stride]
		if side == (image.Point{}) {
			copy(out, here)
		} else {
			kernel.Smooth(line[1:size.X+1], above, here, below, side.Y)
			line[0], line[size.X+1] = line[1], line[size.X]
			kernel.Smooth(out[:size.X], line, line[1:], line[2:], side.X)
		}
		out[stride-1] = out[size.X-1]
		above, here = here, below
	}
	if size.Y == 1 {
		copy(f.out[stride:], f.out)
	}
	return f.out
}

// row returns row y of a level, in buf unless it is stored already.
func (f *filter) row(buf []byte, level, y int) []byte {
	if level == 0 {
		if f.pix != nil {
			return f.pix[y*f.stride:][:len(buf)]
		}
		return pixels.GrayRow(buf, f.src, f.rect.Min.X, f.rect.Min.Y+y, f.channel)
	}
	var a, b []byte
	if store := &f.rows[level-1]; level <= f.halvings.Y {
		a, b = f.row(store[0], level-1, 2*y), f.row(store[1], level-1, min(2*y+1, f.size(level-1).Y-1))
	} else {
		a = f.row(store[0], level-1, y)
		b = a
	}
	if level > f.halvings.X {
		kernel.Smooth(buf, a, a, b, 128)
		return buf
	}
	kernel.Halve(buf[:len(a)/2], a, b)
	if last := len(a) - 1; last%2 == 0 {
		buf[last/2] = byte((int(a[last]) + int(b[last]) + 1) / 2)
	}
	return buf
}
