package jpeg

import (
	"encoding/binary"
	"image"
	"image/jpeg"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A frame is the geometry of a picture. It is covered by minimum coded units (MCUs),
// each of which has a few blocks of every component.
type frame struct {
	size        image.Point
	progressive bool
	components  []component
	unit        image.Point // the size of an MCU, in blocks at full resolution
	halvings    int
}

const maxComponents = 4

// A component is one channel of a picture.
type component struct {
	id, table byte
	sampling  image.Point // its blocks in one MCU

	*storage
	grid     image.Point // its blocks in all MCUs
	halvings int

	steps    *kernel.Block // the table as it stood at its first scan
	finished uint64        // bit k is set once coefficient k has all its bits
}

const allCoefficients = 1<<64 - 1

func readFrame(s segment) (f frame, err error) {
	bad, b := jpeg.FormatError("bad frame header"), s.body
	switch {
	case s.marker == markerSOF3:
		return f, jpeg.UnsupportedError("lossless coding")
	case s.marker >= markerSOF9:
		return f, jpeg.UnsupportedError("arithmetic coding")
	case s.marker > markerSOF2:
		return f, jpeg.UnsupportedError("hierarchical coding")
	case len(b) < 6 || len(b) != 6+3*int(b[5]):
		return f, bad
	case b[0] == 12:
		return f, jpeg.UnsupportedError("12-bit samples")
	case b[0] != 8:
		return f, jpeg.UnsupportedError("precision")
	case b[5] != 1 && b[5] != 3 && b[5] != 4:
		return f, jpeg.UnsupportedError("number of components")
	}
	f.size = image.Pt(int(binary.BigEndian.Uint16(b[3:])), int(binary.BigEndian.Uint16(b[1:])))
	f.progressive = s.marker == markerSOF2
	for spec := range slices.Chunk(b[6:], 3) {
		c := component{id: spec[0], sampling: image.Pt(int(spec[1]>>4), int(spec[1]&0x0f)), table: spec[2]}
		if !c.sampling.In(image.Rect(1, 1, 5, 5)) || c.table >= maxTables {
			return f, bad
		}
		if b[5] == 1 { // sampling is relative to the others
			c.sampling = image.Pt(1, 1)
		}
		f.components = append(f.components, c)
		f.unit = image.Pt(max(f.unit.X, c.sampling.X), max(f.unit.Y, c.sampling.Y))
	}
	return f, nil
}

// mcus returns how many MCUs cover the picture.
func (f *frame) mcus() image.Point { return ceilDiv(f.size, f.unit.Mul(8)) }

// extent returns how many blocks of c cover the picture, without those that only fill an MCU.
func (f *frame) extent(c *component) image.Point {
	return ceilDiv(times(f.size, c.sampling), f.unit.Mul(8))
}

func times(p, q image.Point) image.Point { return image.Pt(p.X*q.X, p.Y*q.Y) }

func ceilDiv(p, by image.Point) image.Point {
	return image.Pt((p.X+by.X-1)/by.X, (p.Y+by.Y-1)/by.Y)
}
