package frame

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/fax"
	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/internal/pixels"
)

// A tiffWriter makes a file a page at a time, and never goes back. A page's part starts with the
// link to its directory, which completes the header or the directory before, and ends with all
// of its own but the link. The file is big-endian, as the pixels of package image are.
type tiffWriter struct{ size int64 }

func (t *tiffWriter) started() bool { return t.size > 0 }

// add returns the next part of the file.
func (t *tiffWriter) add(p Page) ([]byte, error) {
	d := &tiffDirectory{base: uint32(t.size), order: binary.BigEndian, fields: map[tiffTag]tiffField{}}
	if !t.started() {
		d.file = []byte("MM\x00*")
	}
	link := len(d.file)
	d.file = append(d.file, 0, 0, 0, 0)
	size := p.Image.Bounds().Size()
	d.set(tagWidth, uint32(size.X))
	d.set(tagHeight, uint32(size.Y))
	if p.DPI != (r2.Vec{}) {
		d.setResolution(p.DPI)
	}
	var offsets, counts []uint32
	for _, strip := range d.encode(p.Image) {
		offsets, counts = append(offsets, d.base+uint32(len(d.file))), append(counts, uint32(len(strip)))
		d.file = append(append(d.file, strip...), make([]byte, len(strip)%2)...) // all starts on an even byte
	}
	d.setLongs(tagStripOffsets, offsets...)
	d.setLongs(tagStripByteCounts, counts...)
	d.order.PutUint32(d.file[link:], d.base+uint32(len(d.file)))
	part := d.appendFields(d.file)
	if t.size += int64(len(part)); t.size > math.MaxUint32-4 {
		return nil, msg.New("a TIFF holds at most 4 GiB")
	}
	return part, nil
}

// end returns the last link, if there was a page.
func (t *tiffWriter) end() []byte { return make([]byte, min(t.size, 4)) }

func (d *tiffDirectory) setLongs(tag tiffTag, values ...uint32) {
	stored, _ := binary.Append(nil, d.order, values) // their size is fixed
	d.store(tag, typeLong, len(values), stored)
}

// A packedImage is a morph.Mask.
type packedImage interface {
	image.PalettedImage
	Row(y int) []uint64
}

// encode returns the strips of a picture, and sets the fields that say how to read them.
func (d *tiffDirectory) encode(img image.Image) [][]byte {
	r := img.Bounds()
	if mask, ok := img.(packedImage); ok {
		return d.encodeFax(r.Size(), func(i int) []uint64 { return mask.Row(r.Min.Y + i) })
	}
	s := tiffSamples{size: r.Size(), stored: 4, kept: 4, depth: 1}
	alpha := uint32(tiffPremultiplied)
	switch img := standard(img).(type) {
	case *image.Gray:
		s.pix, s.stride, s.stored, s.kept = img.Pix, img.Stride, 1, 1
		if packed := make([]uint64, (r.Dx()+63)/64); s.isBilevel(packed) {
			return d.encodeFax(s.size, func(i int) []uint64 {
				kernel.Pack(packed, s.row(i), 255, 255)
				return packed
			})
		}
	case *image.Gray16:
		s.pix, s.stride, s.stored, s.kept, s.depth = img.Pix, img.Stride, 1, 1, 2
	case *image.RGBA:
		s.pix, s.stride = img.Pix, img.Stride
	case *image.NRGBA:
		s.pix, s.stride, alpha = img.Pix, img.Stride, tiffAlpha
	case *image.RGBA64:
		s.pix, s.stride, s.depth = img.Pix, img.Stride, 2
	case *image.NRGBA64:
		s.pix, s.stride, s.depth, alpha = img.Pix, img.Stride, 2, tiffAlpha
	}
	d.set(tagPhotometric, tiffRGB)
	switch {
	case s.stored == 1:
		d.set(tagPhotometric, tiffBlackIsZero)
	case pixels.IsOpaque(img):
		s.kept = 3
	default:
		d.set(tagExtraSamples, alpha)
	}
	return d.encodeDeflate(s)
}

// encodeFax writes one strip in which white is zero, which is what all readers of faxes and PDF take.
func (d *tiffDirectory) encodeFax(size image.Point, row func(i int) []uint64) [][]byte {
	d.set(tagCompression, tiffGroup4)
	d.set(tagPhotometric, tiffWhiteIsZero)
	d.set(tagBitsPerSample, 1)
	d.set(tagSamplesPerPixel, 1)
	d.set(tagRowsPerStrip, uint32(size.Y))
	return [][]byte{fax.Encode(size.X, size.Y, row)}
}

func (d *tiffDirectory) encodeDeflate(s tiffSamples) [][]byte {
	const (
		stripBytes  = 256 << 10 // eight times what Deflate looks back over
		differences = 2         // the value of Predictor
		cost        = 20        // nanoseconds, for a byte
	)
	rowBytes := s.size.X * s.kept * s.depth
	rows := min(max(stripBytes/rowBytes, 1), s.size.Y)
	d.set(tagCompression, tiffDeflate)
	d.set(tagPredictor, differences)
	d.set(tagBitsPerSample, slices.Repeat([]uint32{uint32(8 * s.depth)}, s.kept)...)
	d.set(tagSamplesPerPixel, uint32(s.kept))
	d.set(tagRowsPerStrip, uint32(rows))
	strips := make([][]byte, (s.size.Y+rows-1)/rows)
	parallel.Bands(parallel.Workers(0, cost*float64(rowBytes)*float64(s.size.Y)), len(strips), func(from, to int) {
		z, row := zlib.NewWriter(nil), make([]byte, 0, rowBytes)
		for i := from; i < to; i++ {
			var strip bytes.Buffer // which takes every write
			z.Reset(&strip)
			for y := i * rows; y < min((i+1)*rows, s.size.Y); y++ {
				_, _ = z.Write(s.appendDifferences(row, y))
			}
			_ = z.Close()
			strips[i] = strip.Bytes()
		}
	})
	return strips
}

// tiffSamples are the pixels of a picture, each of so many stored samples, of which the first are kept.
type tiffSamples struct {
	pix          []byte
	size         image.Point
	stride       int
	stored, kept int
	depth        int // the bytes of a sample
}

func (s tiffSamples) row(y int) []byte { return s.pix[y*s.stride:][:s.size.X*s.stored*s.depth] }

// isBilevel reports whether no level of a grey picture is between black and white. It packs rows into scratch.
func (s tiffSamples) isBilevel(scratch []uint64) bool {
	for y := range s.size.Y {
		if kernel.Pack(scratch, s.row(y), 1, 254); !kernel.IsZero(scratch) {
			return false
		}
	}
	return true
}

// appendDifferences appends each kept sample of a row, less that of the pixel before.
func (s tiffSamples) appendDifferences(dst []byte, y int) []byte {
	row, step, n := s.row(y), s.stored*s.depth, s.kept*s.depth
	dst = append(dst, row[:n]...)
	for at := step; at < len(row); at += step {
		for i := at; i < at+n; i += s.depth {
			if s.depth == 1 {
				dst = append(dst, row[i]-row[i-step])
			} else {
				dst = binary.BigEndian.AppendUint16(dst, binary.BigEndian.Uint16(row[i:])-binary.BigEndian.Uint16(row[i-step:]))
			}
		}
	}
	return dst
}
