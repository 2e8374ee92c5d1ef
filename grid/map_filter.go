package grid

import (
	"image"
	"sync"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// A plane is a rectangle of one channel of an image, perhaps subsampled, or of all four.
type plane struct {
	rect  image.Rectangle // in the plane's own samples
	shift image.Point     // a sample covers 1<<shift pixels
	bytes int             // in a sample: 1 or 4

	// Either the samples are stored, starting at rect.Min,
	pix    []byte
	stride int
	// or they are worked out a row at a time.
	src image.Image
}

func lumaPlane(src image.Image, r image.Rectangle) plane {
	reader := pixels.NewReader(src)
	if pix, stride := reader.Plane(1); pix != nil {
		at := r.Min.Sub(reader.Bounds().Min)
		return plane{rect: r, bytes: 1, pix: pix[at.Y*stride+at.X:], stride: stride}
	}
	return plane{rect: r, bytes: 1, src: src}
}

// colourPlane returns the premultiplied pixels of src in r.
func colourPlane(src image.Image, r image.Rectangle) plane {
	stored, _ := src.(*image.RGBA)
	if straight, ok := src.(*image.NRGBA); ok && pixels.OpaqueIn((*image.RGBA)(straight), r) {
		stored = (*image.RGBA)(straight)
	}
	if stored == nil || stored.Stride%4 != 0 {
		return plane{rect: r, bytes: 4, src: src}
	}
	return plane{rect: r, bytes: 4, pix: stored.Pix[stored.PixOffset(r.Min.X, r.Min.Y):], stride: stored.Stride}
}

// chromaPlane returns the samples of pix, which is src.Cb or src.Cr, that cover r.
func chromaPlane(src *image.YCbCr, pix []byte, r image.Rectangle) plane {
	s := pixels.ChromaShift(src.SubsampleRatio)
	return plane{
		rect:  image.Rect(r.Min.X>>s.X, r.Min.Y>>s.Y, (r.Max.X-1)>>s.X+1, (r.Max.Y-1)>>s.Y+1),
		shift: s, bytes: 1, pix: pix[src.COffset(r.Min.X, r.Min.Y):], stride: src.CStride,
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
	side     image.Point // the side weights of the blur
	out      []byte
	work     *filterRows
}

// filterRows is the storage in which one goroutine filters.
type filterRows struct {
	levels [][2][]byte
	ring   [3][]byte
	line   []byte
}

var filterStorage = sync.Pool{New: func() any { return new(filterRows) }}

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

// filtered returns p filtered for m, and its layout for m's places. The result is p's own
// samples, or lies in storage.
func (p plane) filtered(m *Map, storage *[]byte) ([]byte, kernel.Layout) {
	f, origin := filter{plane: p}, m.origin
	f.halvings.X, f.side.X = design(m.shrink.X/float64(int(1)<<p.shift.X), p.rect.Dx())
	f.halvings.Y, f.side.Y = design(m.shrink.Y/float64(int(1)<<p.shift.Y), p.rect.Dy())
	size, shift := f.size(f.levels()), p.shift.Add(f.halvings)
	// A sample lies at the centre of the pixels that it covers.
	layout := kernel.Layout{
		X: int32((p.rect.Min.X<<p.shift.X-origin.X)*subpixels + (1<<shift.X-1)*subpixels/2), ShiftX: int32(shift.X), Width: int32(max(size.X, 2)),
		Y: int32((p.rect.Min.Y<<p.shift.Y-origin.Y)*subpixels + (1<<shift.Y-1)*subpixels/2), ShiftY: int32(shift.Y), Height: int32(max(size.Y, 2)),
	}
	if p.pix != nil && f.levels() == 0 && f.side == (image.Point{}) && size.X > 1 && size.Y > 1 {
		layout.Stride = int32(p.stride / p.bytes)
		return p.pix, layout
	}
	layout.Stride = layout.Width
	f.out = kernel.ResizeUncleared(*storage, int(layout.Width)*int(layout.Height)*p.bytes)
	*storage = f.out
	cost := filterCost * float64(p.bytes) * float64(p.rect.Dx()) * float64(p.rect.Dy())
	parallel.Share(parallel.Workers(m.workers, cost), size.Y, f, filter.reduce)
	if size.Y == 1 {
		copy(f.out[len(f.out)/2:], f.out)
	}
	return f.out, layout
}

func (f *filter) levels() int { return max(f.halvings.X, f.halvings.Y) }

// size returns the size of a level, where level 0 is the plane itself.
func (f *filter) size(level int) image.Point {
	return image.Pt((f.rect.Dx()-1)>>min(level, f.halvings.X)+1, (f.rect.Dy()-1)>>min(level, f.halvings.Y)+1)
}

// reduce writes rows of the last level, blurred, and at least 2 wide. Edges repeat.
func (f filter) reduce(top, bottom int) {
	w, levels := filterStorage.Get().(*filterRows), f.levels()
	defer filterStorage.Put(w)
	for f.work = w; len(w.levels) < levels; {
		w.levels = append(w.levels, [2][]byte{})
	}
	for level := range levels {
		for i, row := range w.levels[level] {
			w.levels[level][i] = kernel.Resize(row, f.size(level).X*f.bytes)
		}
	}
	size, n := f.size(levels), f.bytes
	width, stride := size.X*n, max(size.X, 2)*n
	for i, row := range w.ring {
		w.ring[i] = kernel.Resize(row, width)
	}
	w.line = kernel.Resize(w.line, width+2*n)

	var above, here []byte
	blurs := f.side != (image.Point{})
	if blurs {
		above, here = f.row(w.ring[(top+2)%3], levels, max(top-1, 0)), f.row(w.ring[top%3], levels, top)
	}
	for y, line := top, w.line; y < bottom; y++ {
		out := f.out[y*stride:][:stride]
		if blurs {
			below := f.row(w.ring[(y+1)%3], levels, min(y+1, size.Y-1))
			kernel.Smooth(line[n:][:width], above, here, below, f.side.Y)
			copy(line[:n], line[n:])
			copy(line[n+width:], line[width:])
			kernel.Smooth(out[:width], line, line[n:], line[2*n:], f.side.X)
			above, here = here, below
		} else if got := f.row(out[:width], levels, y); &got[0] != &out[0] {
			copy(out, got)
		}
		copy(out[width:], out)
	}
}

// row returns row y of a level, in buf unless it is stored already.
func (f *filter) row(buf []byte, level, y int) []byte {
	switch {
	case level > 0:
		f.halve(buf, level, y)
		return buf
	case f.pix != nil:
		return f.pix[y*f.stride:][:len(buf)]
	case f.bytes == 1:
		return pixels.GrayRow(buf, f.src, f.rect.Min.X, f.rect.Min.Y+y, pixels.Luma)
	}
	return pixels.RGBARow(buf, f.src, f.rect.Min.X, f.rect.Min.Y+y)
}

// halve makes dst row y of a level, from the level before.
func (f *filter) halve(dst []byte, level, y int) {
	var a, b []byte
	if store := &f.work.levels[level-1]; level <= f.halvings.Y {
		a, b = f.row(store[0], level-1, 2*y), f.row(store[1], level-1, min(2*y+1, f.size(level-1).Y-1))
	} else {
		a = f.row(store[0], level-1, y)
		b = a
	}
	paired := len(a) / 2 &^ (f.bytes - 1)
	switch {
	case level > f.halvings.X:
		paired = 0
	case f.bytes == 1:
		kernel.Halve(dst[:paired], a, b)
	default:
		kernel.HalveRGBA(dst[:paired], a, b)
	}
	kernel.Smooth(dst[paired:], a[2*paired:], a[2*paired:], b[2*paired:], 128)
}
