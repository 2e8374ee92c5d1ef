package jpeg

import (
	"image"
	"image/jpeg"
	"io"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A scan is one pass over the blocks of some components.
type scan struct {
	bits   *bitReader
	parts  []part
	mcus   image.Point
	places []place // in the order of the file

	sequential  bool
	first, last uint8 // the band of coefficients
	shift       uint8 // the lowest bit of them that it brings
	refines     bool  // an earlier scan brought the higher bits
	emptyBlocks int   // how many of the next bring no new coefficient
}

// A part is one component's share of a scan.
type part struct {
	*component
	unit      image.Point // its blocks in one of the scan's MCUs
	dc        *huffman
	ac        *acHuffman
	predictor int16 // the last DC coefficient
}

// A place is that of one block within each MCU of a row.
type place struct {
	part   *part
	blocks []kernel.Block // from that of the first MCU on
}

var errBadScan = jpeg.FormatError("bad scan header")

// maxLostMCUs is how many MCUs a scan may lack at its end, if a marker follows. Some
// encoders do not write their last byte, which holds four at most.
const maxLostMCUs = 4

// decodeScan reads the coded data that follow a scan's header, and returns what is left.
func (d *Decoder) decodeScan(header, data []byte) (rest []byte, err error) {
	s, err := d.newScan(header)
	if err != nil {
		return nil, err
	}
	r := s.bits
	r.start(data)
	total, restarts, nextRestart := s.mcus.X*s.mcus.Y, 0, d.interval
	for y := range s.mcus.Y {
		s.startRow(y)
		for x := range s.mcus.X {
			n := y*s.mcus.X + x
			if n == nextRestart && n > 0 && !r.overran() {
				if err := s.restart(restarts); err != nil {
					return nil, err
				}
				restarts, nextRestart = restarts+1, n+d.interval
			}
			s.decodeMCU(x)
			if r.overran() {
				if marker, _ := nextMarker(r.rest); marker == 0 || total-n > min(maxLostMCUs, n) {
					return nil, io.ErrUnexpectedEOF
				}
			} else if r.damaged {
				return nil, jpeg.FormatError("bad Huffman code")
			}
		}
		if s.sequential {
			for _, p := range s.parts {
				for row := range p.unit.Y {
					d.transformRow(p.component, y*p.unit.Y+row)
				}
			}
		}
	}
	return r.rest, nil
}

func (d *Decoder) newScan(header []byte) (*scan, error) {
	if d.scans++; d.scans > maxScans {
		return nil, jpeg.UnsupportedError("more than 256 scans")
	}
	if d.components == nil {
		return nil, errNoFrame
	}
	if len(header) < 6 || len(header) != 4+2*int(header[0]) {
		return nil, errBadScan
	}
	selectors, band := header[1:len(header)-3], header[len(header)-3:]
	s := &scan{bits: &d.bits, mcus: d.mcus(), sequential: !d.progressive, last: lastCoefficient}
	if d.progressive {
		s.first, s.last, s.refines, s.shift = band[0], band[1], band[2]>>4 != 0, band[2]&0x0f
		if s.first > s.last || s.last > lastCoefficient || s.first == 0 && s.last > 0 || s.first > 0 && header[0] > 1 {
			return nil, errBadScan
		}
	}
	for selector := range slices.Chunk(selectors, 2) {
		if err := d.addPart(s, selector[0], selector[1]>>4, selector[1]&0x0f); err != nil {
			return nil, err
		}
	}
	if p := &s.parts[0]; len(s.parts) == 1 { // a component alone comes block by block
		p.unit, s.mcus = image.Pt(1, 1), d.extent(p.component)
	}
	return s, nil
}

// addPart adds a component to s, and builds the Huffman tables that it needs there.
func (d *Decoder) addPart(s *scan, id, dc, ac byte) error {
	c := d.component(id)
	if c == nil || dc >= maxTables || ac >= maxTables || slices.ContainsFunc(s.parts, func(p part) bool { return p.component == c }) {
		return errBadScan
	}
	if c.steps == nil {
		if c.steps = d.steps[c.table]; c.steps == nil {
			return jpeg.FormatError("missing quantisation table")
		}
	}
	if s.shift == 0 {
		c.finished |= 2<<s.last - 1<<s.first
	}
	p := part{component: c, unit: c.sampling, dc: &d.dc[dc], ac: &d.ac[ac]}
	if s.first == 0 && !s.refines {
		if err := p.dc.build(d.codes[0][dc]); err != nil {
			return err
		}
	}
	if s.last > 0 && !slices.ContainsFunc(s.parts, func(q part) bool { return q.ac == p.ac }) {
		if err := p.ac.build(d.codes[1][ac]); err != nil {
			return err
		}
		if s.sequential {
			p.ac.buildPairs()
		}
	}
	s.parts = append(s.parts, p)
	return nil
}

// restart steps over the nth restart marker. They count modulo 8, which shows a lost interval.
func (s *scan) restart(n int) error {
	switch marker, rest := nextMarker(s.bits.rest); marker {
	case 0:
		return io.ErrUnexpectedEOF
	case markerRST0 + byte(n%8):
		s.bits.start(rest)
	default:
		return jpeg.FormatError("missing restart marker")
	}
	for i := range s.parts {
		s.parts[i].predictor = 0
	}
	s.emptyBlocks = 0
	return nil
}

// startRow points each part at the blocks of a row of MCUs.
func (s *scan) startRow(y int) {
	s.places = s.places[:0]
	for i := range s.parts {
		p := &s.parts[i]
		for row := range p.unit.Y {
			for column := range p.unit.X {
				s.places = append(s.places, place{p, p.row(y*p.unit.Y + row)[column:]})
			}
		}
	}
}

func (s *scan) decodeMCU(x int) {
	for _, at := range s.places {
		if b := &at.blocks[x*at.part.unit.X]; s.sequential && s.bits.holdsBlock() {
			s.bits.sequential(b, at.part)
		} else {
			s.decodeWithCare(at.part, b)
		}
	}
}

// decodeWithCare reads a block of any scan, also near the end of the window. A block whose
// data are missing stays as it was or, if it is new, takes the level of the one before.
func (s *scan) decodeWithCare(p *part, b *kernel.Block) {
	if !s.bits.holdsBlock() {
		s.bits.slide()
	}
	before, predictor := *b, p.predictor
	if s.sequential {
		s.bits.sequential(b, p)
	} else {
		s.progressive(p, b)
	}
	if s.bits.overran() {
		if *b, p.predictor = before, predictor; s.first == 0 && !s.refines {
			b[0] = predictor << s.shift
		}
	}
}
