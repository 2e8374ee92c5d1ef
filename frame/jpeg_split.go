package frame

import (
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
	"slices"
)

// splitJPEG rewrites a file, without loss, as one grey file for each component.
// A scan of one component is already that of a grey picture. One that interleaves
// several has its blocks dealt out and put into raster order, which changes only
// the differences between their DC coefficients (T.81, A.2 and F.1.2).
func splitJPEG(h *jpegHeader, data []byte) ([][]byte, error) {
	s := splitter{header: h}
	kind := byte(markerSOF1) // unlike baseline, it allows all four tables
	if h.progressive {
		kind = markerSOF2
	}
	for _, c := range h.components {
		size := h.samples(c)
		s.files = append(s.files, appendSegment([]byte{0xff, markerSOI}, kind,
			8, byte(size.Y>>8), byte(size.Y), byte(size.X>>8), byte(size.X), 1, c.id, 0x11, c.table))
	}
	for seg := range jpegSegments(data) {
		if err := s.take(seg); err != nil {
			return nil, err
		}
	}
	s.share([]byte{0xff, markerEOI})
	return s.files, nil
}

func appendSegment(file []byte, marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16(append(file, 0xff, marker), uint16(len(body)+2)), body...)
}

type splitter struct {
	header   *jpegHeader
	files    [][]byte
	tables   huffmanTables
	interval int // coded units between restart markers, or 0
}

func (s *splitter) share(data []byte) {
	for i := range s.files {
		s.files[i] = append(s.files[i], data...)
	}
}

func (s *splitter) take(seg segment) error {
	switch seg.marker {
	case markerDQT:
		s.share(seg.whole)
	case markerDHT:
		s.share(seg.whole)
		return s.tables.define(seg.body)
	case markerDRI:
		if len(seg.body) != 2 {
			return jpeg.FormatError("bad restart interval")
		}
		s.interval = int(binary.BigEndian.Uint16(seg.body))
	case markerSOS:
		return s.scan(seg)
	}
	return nil
}

// A strand is one component's part in a scan.
type strand struct {
	jpegComponent
	file      *[]byte
	selectors byte // of the DC table in the high half, and of the AC table in the low

	lastRead, lastWritten int32 // DC coefficients
	row                   []codedBlock
	out                   bitWriter
}

// A codedBlock is a DC coefficient, and the place of the bits that need no change.
type codedBlock struct {
	dc       int32
	from, to int
}

func (s *splitter) scan(seg segment) error {
	b := seg.body
	if len(b) < 6 || len(b) != 4+2*int(b[0]) || int(b[0]) > len(s.files) {
		return jpeg.FormatError("bad scan header")
	}
	var strands []*strand
	for b = b[1:]; len(b) > 3; b = b[2:] {
		i := slices.IndexFunc(s.header.components, func(c jpegComponent) bool { return c.id == b[0] })
		if i < 0 || b[1]&^0x33 != 0 {
			return jpeg.FormatError("bad scan header")
		}
		strands = append(strands, &strand{jpegComponent: s.header.components[i], file: &s.files[i], selectors: b[1]})
	}
	coded := codedData(seg.rest)
	if len(strands) == 1 {
		file := strands[0].file
		*file = slices.Concat(appendSegment(*file, markerDRI, byte(s.interval>>8), byte(s.interval)), seg.whole, coded)
		return nil
	}

	band := b
	if s.header.progressive && band[0] != 0 {
		return jpeg.FormatError("interleaved AC scan")
	}
	if err := s.deal(strands, newBitReader(coded), s.header.progressive && band[2]>>4 != 0); err != nil {
		return err
	}
	for _, st := range strands {
		file := appendSegment(*st.file, markerDRI, 0, 0)
		file = appendSegment(file, markerDHT, plainDCTable(st.selectors>>4)...)
		file = appendSegment(file, markerSOS, append([]byte{1, st.id, st.selectors}, band...)...)
		*st.file = append(file, st.out.finish()...)
	}
	return nil
}

// deal reads an interleaved scan by rows of coded units, and writes each strand's blocks.
// A refining scan holds one bit for each block.
func (s *splitter) deal(strands []*strand, in *bitReader, refining bool) error {
	units := ceilDiv(s.header.size, s.header.unit.Mul(8))
	for _, st := range strands {
		st.row = make([]codedBlock, units.X*st.blocks.X*st.blocks.Y)
	}
	for n := range units.X * units.Y {
		restart := s.interval > 0 && n > 0 && n%s.interval == 0
		if restart && !in.restart() {
			return jpeg.FormatError("missing restart marker")
		}
		for _, st := range strands {
			if restart {
				st.lastRead = 0
			}
			for i := range st.blocks.X * st.blocks.Y {
				st.row[(i/st.blocks.X*units.X+n%units.X)*st.blocks.X+i%st.blocks.X] = s.readBlock(st, in, refining)
			}
		}
		switch {
		case in.overrun():
			return io.ErrUnexpectedEOF
		case in.damaged:
			return jpeg.FormatError("bad Huffman code")
		case (n+1)%units.X == 0:
			for _, st := range strands {
				st.writeRow(in, n/units.X, ceilDiv(s.header.samples(st.jpegComponent), image.Pt(8, 8)), refining)
			}
		}
	}
	return nil
}

func (s *splitter) readBlock(st *strand, in *bitReader, refining bool) codedBlock {
	if refining {
		in.at++
		return codedBlock{from: in.at - 1, to: in.at}
	}
	st.lastRead += in.difference(&s.tables[0][st.selectors>>4])
	in.damaged = in.damaged || st.lastRead <= -1<<14 || st.lastRead >= 1<<14 // far beyond what 8 bits give
	from := in.at
	if !s.header.progressive {
		in.skipAC(&s.tables[1][st.selectors&0x0f])
	}
	return codedBlock{st.lastRead, from, in.at}
}

// writeRow writes a row of coded units, less the blocks that only pad it out to whole units.
func (st *strand) writeRow(in *bitReader, row int, extent image.Point, refining bool) {
	stride := len(st.row) / st.blocks.Y
	for y := range min(st.blocks.Y, extent.Y-row*st.blocks.Y) {
		for _, b := range st.row[y*stride:][:extent.X] {
			if !refining {
				st.out.difference(b.dc - st.lastWritten)
				st.lastWritten = b.dc
			}
			for at := b.from; at < b.to; at += 16 {
				n := min(16, b.to-at)
				st.out.write(in.peek(at, n), n)
			}
		}
	}
}
