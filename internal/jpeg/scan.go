package jpeg

import (
	"image"
	"image/jpeg"
	"io"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A scan is one pass over the blocks of some components.
type scan struct {
	progress
	bits   bitReader
	parts  []part
	places []place // in the order of the file
	dc     [maxTables]*huffman
	ac     [maxTables]*acHuffman
}

// progress is what a scan does not keep for the next picture.
type progress struct {
	mcus image.Point
	rows int // of its MCUs, in a row of the picture's

	interval    int // MCUs between restart markers, or 0
	restarts    int
	nextRestart int // the MCU that follows the next marker

	sequential  bool
	first, last uint8  // the band of coefficients
	band        uint64 // a bit for each of them
	shift       uint8  // the lowest bit of them that it brings
	refines     bool   // an earlier scan brought the higher bits
	emptyBlocks int    // how many of the next bring no new coefficient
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
	first  int            // where those start in the component's
}

var errBadScan = jpeg.FormatError("bad scan header")

// maxLostMCUs is how many MCUs a scan may lack at its end, if a marker follows. Some
// encoders do not write their last byte, which holds four at most.
const maxLostMCUs = 4

// decodeRows reads what s has of a row of the picture's MCUs.
func (s *scan) decodeRows(y int) error {
	r := &s.bits
	for y, end := y*s.rows, min((y+1)*s.rows, s.mcus.Y); y < end; y++ {
		s.startRow(y)
		for x := 0; x < s.mcus.X; {
			n, stop := y*s.mcus.X+x, s.mcus.X
			if n == s.nextRestart && n > 0 && !r.overran() {
				if err := s.restart(); err != nil {
					return err
				}
			}
			if s.nextRestart > n {
				stop = min(stop, x+s.nextRestart-n)
			}
			x = s.decodeMCUs(x, stop)
			if n = y*s.mcus.X + x - 1; r.overran() {
				if marker, _ := nextMarker(r.rest); marker == 0 || s.mcus.X*s.mcus.Y-n > min(maxLostMCUs, n) {
					return io.ErrUnexpectedEOF
				}
			} else if r.damaged {
				return jpeg.FormatError("bad Huffman code")
			}
		}
	}
	return nil
}

// addScan notes a scan, whose coded data follow its header.
func (d *Decoder) addScan(header, data []byte) error {
	switch {
	case len(d.scans) == maxScans:
		return jpeg.UnsupportedError("more than 256 scans")
	case d.components == nil:
		return errNoFrame
	case len(header) < 6 || len(header) != 4+2*int(header[0]):
		return errBadScan
	}
	n := len(d.scans)
	if d.scans = slices.Grow(d.scans, 1)[:n+1]; d.scans[n] == nil {
		d.scans[n] = new(scan)
	}
	s, selectors, band := d.scans[n], header[1:len(header)-3], header[len(header)-3:]
	s.progress = progress{mcus: d.mcus(), rows: 1, interval: d.interval, nextRestart: d.interval, sequential: !d.progressive, last: lastCoefficient}
	if d.progressive {
		s.first, s.last, s.refines, s.shift = band[0], band[1], band[2]>>4 != 0, band[2]&0x0f
		if s.first > s.last || s.last > lastCoefficient || s.first == 0 && s.last > 0 || s.first > 0 && header[0] > 1 {
			return errBadScan
		}
	}
	s.band, s.parts = 2<<s.last-1<<s.first, s.parts[:0]
	for selector := range slices.Chunk(selectors, 2) {
		if err := d.addPart(s, selector[0], selector[1]>>4, selector[1]&0x0f); err != nil {
			return err
		}
	}
	if p := &s.parts[0]; len(s.parts) == 1 { // a component alone comes block by block
		p.unit, s.mcus, s.rows = image.Pt(1, 1), d.extent(p.component), p.sampling.Y
	}
	s.bits.start(data)
	return nil
}

// addPart adds a component to s, and builds the Huffman tables that it needs there.
// Of components with the same identifier, it takes the first that s lacks.
func (d *Decoder) addPart(s *scan, id, dc, ac byte) error {
	var c *component
	for i := range slices.Backward(d.components) {
		if next := &d.components[i]; next.id == id && !slices.ContainsFunc(s.parts, func(p part) bool { return p.component == next }) {
			c = next
		}
	}
	if c == nil || dc >= maxTables || ac >= maxTables {
		return errBadScan
	}
	if c.steps == nil {
		if c.steps = d.steps[c.table]; c.steps == nil {
			return jpeg.FormatError("missing quantisation table")
		}
	}
	if s.shift == 0 {
		c.finished |= s.band
	}
	p := part{component: c, unit: c.sampling}
	if s.first == 0 && !s.refines {
		p.dc = provide(&s.dc[dc])
		if err := p.dc.build(d.codes[0][dc]); err != nil {
			return err
		}
	}
	if s.last > 0 {
		if p.ac = provide(&s.ac[ac]); !slices.ContainsFunc(s.parts, func(q part) bool { return q.ac == p.ac }) {
			if err := p.ac.build(d.codes[1][ac]); err != nil {
				return err
			}
			if s.sequential {
				p.ac.buildPairs()
			}
		}
	}
	s.parts = append(s.parts, p)
	return nil
}

// provide returns *table, which it allocates if it is nil.
func provide[T any](table **T) *T {
	if *table == nil {
		*table = new(T)
	}
	return *table
}

// restart steps over the next restart marker. They count modulo 8, which shows a lost interval.
func (s *scan) restart() error {
	switch marker, rest := nextMarker(s.bits.rest); marker {
	case 0:
		return io.ErrUnexpectedEOF
	case markerRST0 + byte(s.restarts%8):
		s.bits.start(rest)
	default:
		return jpeg.FormatError("missing restart marker")
	}
	for i := range s.parts {
		s.parts[i].predictor = 0
	}
	s.emptyBlocks, s.restarts, s.nextRestart = 0, s.restarts+1, s.nextRestart+s.interval
	return nil
}

// startRow points each part at the blocks of a row of MCUs.
func (s *scan) startRow(y int) {
	s.places = s.places[:0]
	for i := range s.parts {
		p := &s.parts[i]
		for row := range p.unit.Y {
			for column := range p.unit.X {
				first := (y*p.unit.Y+row)%p.sampling.Y*p.grid.X + column
				s.places = append(s.places, place{p, p.blocks[first:], first})
			}
		}
	}
}

// decodeMCUs reads MCUs of a row from x on, and returns where it has stopped: at stop, or
// after one that came near the end of the window.
func (s *scan) decodeMCUs(x, stop int) int {
	var i int
	if s.sequential {
		x, i = s.bits.sequential(s.places, x, stop, s.bits.lastSafe())
	} else {
		x, i = s.progressive(s.places, x, stop, s.bits.lastSafe())
	}
	if x == stop {
		return x
	}
	for ; i < len(s.places); i++ {
		s.decodeWithCare(s.places[i:i+1], x)
	}
	return x + 1
}

// decodeWithCare reads one block near the end of the window. If its data are missing it stays
// as it was or, if it is new, takes the level of the one before.
func (s *scan) decodeWithCare(one []place, x int) {
	if int(s.bits.at) > s.bits.lastSafe() {
		s.bits.slide()
	}
	p := one[0].part
	b := &one[0].blocks[x*p.unit.X]
	before, predictor := *b, p.predictor
	if s.sequential {
		s.bits.sequential(one, x, x+1, math.MaxInt)
	} else {
		s.progressive(one, x, x+1, math.MaxInt)
	}
	if s.bits.overran() {
		if *b, p.predictor = before, predictor; s.first == 0 && !s.refines {
			b[0] = predictor << s.shift
		}
	}
}
