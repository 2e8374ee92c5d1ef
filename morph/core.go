package morph

import (
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// Where a mask is sparse an erosion leaves nothing, and where it is dense a dilation
// covers everything. A stage can often prove as much for little more than the cost
// of reading the rows, from the core of its element: a large rectangle within it.
// The cores of several successive rows overlap. If the overlap alone erodes a row
// to nothing, or dilates it to all foreground, that settles all of those rows.

// minCore is the least height of a core that repays the attempt.
const minCore = 8

// settled returns how many of the first n rows of the result are sure to be all
// background after an erosion, or all foreground after a dilation.
func (s *stage) settled(src []uint64, n int) int {
	height := s.core.Dy()
	if height < minCore || s.op == kernel.Or && s.width == 0 {
		return 0
	}
	// Bands resemble their neighbours, so after two failures try only every fourth.
	if s.unsettled++; s.unsettled > 2 && s.unsettled%4 != 0 {
		return 0
	}
	// Fewer rows have more in common, which is worth more reading if the element is costly.
	fewest := height / 2
	if len(s.boxes) > 1 {
		fewest = height / 8
	}
	s.reserve(s.stride)
	s.row = kernel.Resize(s.row, s.stride)
	for y := 0; y < n; {
		rows := min(s.group, n-y)
		switch {
		case s.settles(src[(y+rows-1+s.core.Min.Y-s.top)*s.stride:], height-rows+1):
			y, s.unsettled = y+rows, 0
		case s.group/2 >= fewest:
			s.group = (s.group + 1) / 2
		default:
			return y
		}
	}
	return n
}

// settles reports whether the first n rows of src are enough to settle a row.
func (s *stage) settles(src []uint64, n int) bool {
	if s.op == kernel.And && kernel.IsZero(src[:s.stride]) {
		return true
	}
	s.count, s.reach = 0, 0
	s.addRows(src, n)
	s.spread(s.row, s.core.Min.X, s.core.Max.X-1)
	if s.op == kernel.And {
		return kernel.IsZero(s.row)
	}
	row := s.row[s.guard:][:wordsFor(s.width)]
	all := row[len(row)-1] | ^(math.MaxUint64 >> (-s.width & 63))
	for _, word := range row[:len(row)-1] {
		all &= word
	}
	return all == math.MaxUint64
}

// settle writes rows that are settled.
func (s *stage) settle(rows []uint64) {
	if s.op == kernel.And {
		clear(rows)
	} else if len(rows) > 0 {
		rows[0] = math.MaxUint64
		repeat(rows, 1)
	}
}
