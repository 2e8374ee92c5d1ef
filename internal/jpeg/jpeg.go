// Package jpeg decodes JPEG files (ITU-T T.81) of 8 bits with Huffman coding, at full
// size or reduced.
//
// It takes baseline and progressive files with any subsampling, and what cameras do against the
// standard: no Huffman tables, no end marker, a scan that lacks its last bytes, or components
// with the same identifier. The error types are those of package image/jpeg.
//
// All scans of a file advance together, a row of MCUs at a time. So the coefficients of a
// progressive file stay in the cache, and take no more memory than those of a baseline one.
//
// Samples are within one level of the exact transform, and within two of what image/jpeg
// gives. They are the same on every processor.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A Decoder keeps its storage, the pixels too, from one picture for the next.
// The zero value is ready. It serves one goroutine at a time.
type Decoder struct {
	file
	storage [maxComponents]storage
	scans   []*scan
	strip   []byte // eight rows at full size, and room to halve them
}

// A file is what the segments so far have said.
type file struct {
	frame
	colourTags
	steps    [maxTables]*kernel.Block
	codes    huffmanSpecs
	interval int // MCUs between restart markers, or 0
}

// maxTables is the number of tables of each kind that a file can name.
const maxTables = 4

// maxScans keeps the cost in proportion to the input: a scan of a few bytes can
// make the decoder visit every block. Encoders write about ten.
const maxScans = 256

// Size returns the width and height of a picture. A caller that does not trust the
// file checks them before it decodes.
func Size(data []byte) (image.Point, error) {
	f, err := findFrame(data)
	return f.size, err
}

func findFrame(data []byte) (frame, error) {
	for s, rest, ok := nextSegment(data); ok; s, rest, ok = nextSegment(rest) {
		if s.isFrame() {
			return readFrame(s)
		}
		if s.marker == markerSOS || s.marker == MarkerEOI {
			return frame{}, errNoFrame
		}
	}
	return frame{}, io.ErrUnexpectedEOF
}

var errNoFrame = jpeg.FormatError("no frame header")

// EXIF returns the segment that holds a file's EXIF block, or nil.
func EXIF(data []byte) []byte {
	for s, rest, ok := nextSegment(data); ok && s.marker != markerSOS; s, rest, ok = nextSegment(rest) {
		if s.marker == markerAPP1 && bytes.HasPrefix(s.body, []byte("Exif\x00\x00")) {
			return s.body
		}
	}
	return nil
}

// MaxHalvings leaves one pixel of each block.
const MaxHalvings = 3

// Decode returns the picture in data, halved up to [MaxHalvings]
// times: each sample is the mean of a square, chroma stays subsampled as it is, and the size is
// rounded up. The result is valid until the next call. A file that is cut off gives [io.ErrUnexpectedEOF].
func (d *Decoder) Decode(data []byte, halvings int) (image.Image, error) {
	d.file, d.scans = file{codes: standardCodes()}, d.scans[:0]
	for {
		s, rest, ok := nextSegment(data)
		if !ok || s.marker == MarkerEOI {
			return d.finish(ok)
		}
		var err error
		switch data = rest; {
		case s.isFrame():
			err = d.startFrame(s, halvings)
		case s.marker == markerSOS:
			if err = d.addScan(s.body, rest); err == nil && !d.progressive && d.whole(false) {
				return d.finish(false)
			}
		default:
			err = d.take(s)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (d *Decoder) startFrame(s segment, halvings int) (err error) {
	if d.components != nil {
		return jpeg.FormatError("two frame headers")
	}
	if d.frame, err = readFrame(s); err != nil {
		return err
	}
	if d.size.X == 0 || d.size.Y == 0 {
		return jpeg.FormatError("no pixels")
	}
	d.allocate(halvings)
	return nil
}

// take notes a segment of tables or tags.
func (f *file) take(s segment) error {
	switch b := s.body; s.marker {
	case MarkerDQT:
		return f.readSteps(b)
	case markerDHT:
		return f.codes.read(b)
	case markerDRI:
		if len(b) != 2 {
			return jpeg.FormatError("bad restart interval")
		}
		f.interval = int(binary.BigEndian.Uint16(b))
	case MarkerAPP0:
		f.jfif = f.jfif || bytes.HasPrefix(b, []byte("JFIF\x00"))
	case markerAPP14:
		if bytes.HasPrefix(b, []byte("Adobe")) && len(b) >= 12 {
			f.adobe, f.transformed = true, b[11] != 0
		}
	}
	return nil
}

// readSteps reads a segment of quantisation tables, which have 8 or 16 bits.
func (f *file) readSteps(b []byte) error {
	for len(b) > 0 {
		width, id := 1+int(b[0]>>4), b[0]&0x0f
		if b = b[1:]; width > 2 || id >= maxTables || len(b) < 64*width {
			return jpeg.FormatError("bad quantisation table")
		}
		steps := new(kernel.Block)
		for k := range steps {
			for _, digit := range b[k*width:][:width] {
				steps[zigzag[k]] = steps[zigzag[k]]<<8 | int16(digit)
			}
		}
		f.steps[id], b = steps, b[64*width:]
	}
	return nil
}

// whole reports whether the scans so far make a picture. Only with an end marker can a
// progressive file be taken to leave out its finest scans on purpose.
func (f *frame) whole(ended bool) bool {
	return f.components != nil && !slices.ContainsFunc(f.components, func(c component) bool {
		return c.steps == nil || !ended && c.finished != allCoefficients
	})
}

// finish decodes the scans.
func (d *Decoder) finish(ended bool) (image.Image, error) {
	if !d.whole(ended) {
		return nil, io.ErrUnexpectedEOF
	}
	for y := range d.mcus().Y {
		for _, s := range d.scans {
			if err := s.decodeRows(y); err != nil {
				return nil, err
			}
		}
		for i := range d.components {
			c := &d.components[i]
			for row := range c.sampling.Y {
				d.transformRow(c, y*c.sampling.Y+row)
			}
			clear(c.nonzero)
		}
	}
	return d.picture()
}
