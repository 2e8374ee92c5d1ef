package jpeg

import (
	"bytes"
	"encoding/binary"
)

// The markers of T.81, table B.1. Each follows a byte 0xff. Those that are exported
// serve to find the pictures in a stream.
const (
	MarkerSOF0  = 0xc0 // baseline frame header
	markerSOF2  = 0xc2 // progressive frame header
	markerSOF3  = 0xc3 // lossless frame header
	markerDHT   = 0xc4 // Huffman tables
	markerSOF9  = 0xc9 // the first frame header with arithmetic coding
	markerDAC   = 0xcc // tables for arithmetic coding
	markerSOF15 = 0xcf
	markerRST0  = 0xd0
	MarkerSOI   = 0xd8
	MarkerEOI   = 0xd9
	markerSOS   = 0xda // scan header
	MarkerDQT   = 0xdb // quantisation tables
	markerDRI   = 0xdd // restart interval
	MarkerAPP0  = 0xe0
	markerAPP1  = 0xe1
	markerAPP14 = 0xee
	MarkerCOM   = 0xfe
)

// A segment is a marker with its parameters.
type segment struct {
	marker byte
	body   []byte
}

func (s segment) isFrame() bool {
	return MarkerSOF0 <= s.marker && s.marker <= markerSOF15 && s.marker != markerDHT && s.marker != markerDAC
}

// nextMarker returns the first marker in data and what follows it, or 0 if there is none.
// It steps over coded data and fill bytes.
func nextMarker(data []byte) (marker byte, rest []byte) {
	for {
		i := bytes.IndexByte(data, 0xff)
		if i < 0 || i+1 == len(data) {
			return 0, nil
		}
		if data = data[i+1:]; data[0] != 0 && data[0] != 0xff {
			return data[0], data[1:]
		}
	}
}

// nextSegment returns the first segment in data, unless there is none or it is cut off.
// It steps over the start marker and restart markers.
func nextSegment(data []byte) (s segment, rest []byte, ok bool) {
	marker, rest := nextMarker(data)
	for markerRST0 <= marker && marker <= MarkerSOI {
		marker, rest = nextMarker(rest)
	}
	if marker == MarkerEOI {
		return segment{marker: marker}, nil, true
	}
	if len(rest) < 2 {
		return segment{}, nil, false
	}
	n := int(binary.BigEndian.Uint16(rest))
	if n < 2 || n > len(rest) {
		return segment{}, nil, false
	}
	return segment{marker, rest[2:n]}, rest[n:], true
}
