package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"iter"
	"slices"
	"sync"
)

// The markers of ITU-T T.81, table B.1. Each follows a byte 0xff.
const (
	markerSOF0  = 0xc0 // baseline frame header
	markerSOF1  = 0xc1 // extended sequential frame header
	markerSOF2  = 0xc2 // progressive frame header
	markerSOF3  = 0xc3 // lossless frame header
	markerDHT   = 0xc4 // Huffman tables
	markerSOF9  = 0xc9 // sequential, with arithmetic coding
	markerSOF10 = 0xca // progressive, with arithmetic coding
	markerRST0  = 0xd0
	markerRST7  = 0xd7
	markerSOI   = 0xd8
	markerEOI   = 0xd9
	markerSOS   = 0xda // scan header
	markerDQT   = 0xdb // quantisation tables
	markerDRI   = 0xdd // restart interval
	markerAPP0  = 0xe0
	markerAPP1  = 0xe1
	markerAPP14 = 0xee
	markerCOM   = 0xfe
)

// inScan reports whether 0xff followed by b belongs to a scan's coded data.
func inScan(b byte) bool { return b == 0 || markerRST0 <= b && b <= markerRST7 }

// codedData returns the start of data, up to the marker that ends a scan.
func codedData(data []byte) []byte {
	for at := 0; ; at++ {
		i := bytes.IndexByte(data[at:], 0xff)
		if at += i; i < 0 || at+1 == len(data) {
			return data
		}
		if next := data[at+1]; next != 0xff && !inScan(next) {
			return data[:at]
		}
	}
}

// A segment is a marker with its parameters.
type segment struct {
	marker byte
	body   []byte
	whole  []byte // marker, length and body
	rest   []byte // all that follows
}

// jpegSegments yields what follows the start marker, up to the end marker or the
// first segment that is cut off. It steps over coded data and fill bytes.
func jpegSegments(data []byte) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		for rest := data[2:]; ; {
			if rest = rest[len(codedData(rest)):]; len(rest) == 0 {
				return
			}
			marker := rest[1]
			if marker == markerEOI {
				yield(segment{marker: marker})
				return
			}
			if len(rest) < 4 {
				return
			}
			end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
			if end < 4 || end > len(rest) || !yield(segment{marker, rest[4:end], rest[:end], rest[end:]}) {
				return
			}
			rest = rest[end:]
		}
	}
}

// A jpegOutline is what the segments of a file say about its completeness.
type jpegOutline struct {
	hasTables, hasRestarts, hasEnd, progressive bool
	scans                                       int
	// Bit k of missing is set until a scan finishes a component's coefficient k.
	ids     []byte
	missing []uint64
}

func outlineJPEG(data []byte) jpegOutline {
	var o jpegOutline
	for s := range jpegSegments(data) {
		switch {
		case s.marker == markerDHT:
			o.hasTables = true
		case s.marker == markerDRI:
			o.hasRestarts = true
		case s.marker == markerEOI:
			o.hasEnd = true
		case markerSOF0 <= s.marker && s.marker <= markerSOF2 && o.ids == nil:
			o.progressive = s.marker == markerSOF2
			for i := 6; i < len(s.body) && len(o.ids) < 4; i += 3 {
				o.ids, o.missing = append(o.ids, s.body[i]), append(o.missing, ^uint64(0))
			}
		case s.marker == markerSOS && len(s.body) >= 6:
			o.addScan(s.body)
		}
	}
	return o
}

func (o *jpegOutline) addScan(header []byte) {
	o.scans++
	components, band := header[1:len(header)-3], header[len(header)-3:]
	done := ^uint64(0)
	if o.progressive {
		if band[2]&0x0f != 0 { // lower bits are still to come
			return
		}
		done = done << band[0] &^ (done << 1 << band[1])
	}
	for i := 0; i < len(components); i += 2 {
		if c := bytes.IndexByte(o.ids, components[i]); c >= 0 {
			o.missing[c] &^= done
		}
	}
}

// maxScans keeps the cost in proportion to the input: a scan of a few bytes can
// make the decoder visit every block. Encoders write about ten.
const maxScans = 256

// decodeJPEG supplies what cameras leave out: the Huffman tables, and the end
// marker of a picture that is otherwise whole.
func decodeJPEG(data []byte) (img image.Image, err error) {
	o := outlineJPEG(data)
	if o.scans > maxScans {
		return nil, jpeg.UnsupportedError("more than 256 scans")
	}
	if !o.hasEnd && slices.ContainsFunc(o.missing, func(m uint64) bool { return m != 0 }) {
		return nil, io.ErrUnexpectedEOF
	}
	if !o.hasTables {
		data = slices.Concat(data[:2], standardTables(), data[2:])
	}
	if header := readJPEGHeader(data); header != nil && (header.miscounted(o) || refusedSampling(data)) {
		img, err = header.decodePlanes(data)
	} else {
		img, err = jpeg.Decode(io.MultiReader(bytes.NewReader(data), bytes.NewReader([]byte{0xff, markerEOI})))
	}
	if err != nil && !o.hasEnd && errors.As(err, new(jpeg.FormatError)) {
		return nil, io.ErrUnexpectedEOF
	}
	return img, err
}

// standardTables returns the Huffman tables of T.81 annex K, which Motion JPEG
// implies. They are the ones that package image/jpeg writes.
var standardTables = sync.OnceValue(func() []byte {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // a buffer takes every write
	var tables []byte
	for s := range jpegSegments(sample.Bytes()) {
		if s.marker == markerDHT {
			tables = append(tables, s.whole...)
		}
	}
	return tables
})
