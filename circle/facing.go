package circle

import (
	"image"
	"math"
	"math/bits"

	"github.com/crescent/crescent/internal/kernel"
)

const (
	// sectors is the number of directions from a centre in which an edge is looked for.
	sectors = 32
	// slants is the number of an edge's directions, since it may be lighter on either side.
	slants = sectors / 2

	// largestRing is the greatest radius in a picture that is reduced for it.
	largestRing = 20
	// margin is the gap around a mask: enough for that radius about a centre that lies outside by half as much.
	margin = 32
)

// A facingMap holds a picture's edges as a mask for each slant: where an edge within a pixel faces that
// way or the next. The masks follow each other in one string of bits, with a margin between their rows.
type facingMap struct {
	size          image.Point
	stride, plane int      // the words of a row, and of a mask with its margin above
	words         []uint64 // from one more margin before the first mask

	rings [largestRing + 1]ring // by radius
	found []candidate
}

// findEdges makes m the edges of p that rise by a contrast. They are those of Canny,
// without hysteresis, in the channel that is steepest.
func (m *facingMap) findEdges(p planes, contrast float64) {
	m.size = p.size()
	m.stride = (m.size.X + margin + 63) / 64
	lead := margin * m.stride
	m.plane = ((m.size.Y+margin)*m.stride + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes
	m.words = kernel.Resize(m.words, lead+(slants+1)*m.plane+2*lead+2*kernel.Lanes)
	clear(m.words)
	// The edges are set one mask further on, and widened from there into place.
	thin := m.words[lead+m.plane:]

	n := (m.size.X + 63) / 64 * 64
	channels, peaks := make([]gradients, len(p)), make([]uint64, 2*n/64)
	for c := range channels {
		channels[c].reset(n + 2)
	}
	least := float32(16 * contrast * contrast) // Sobel's kernel multiplies a step by 4
	for y := range m.size.Y + 1 {
		for c := range channels {
			channels[c].advance(p[c], y)
		}
		for c := 0; c < len(channels) && y >= 3; c++ {
			g := &channels[c]
			kernel.Maxima(peaks[:n/64], peaks[n/64:], g.dx[0], g.dy[0], g.squares[0], g.squares[1], g.squares[2], least, least)
			for other := range channels {
				if other != c {
					keepSteeper(peaks[:n/64], g.squares[1][1:], channels[other].squares[1][1:])
				}
			}
			m.setRow(thin[(margin+y-2)*m.stride:], peaks[:n/64], g.dx[0], g.dy[0])
		}
	}
	// Adding the four neighbours of each pixel allows for a centre and a radius that are not whole.
	for slant := range slants {
		from := thin[slant*m.plane:]
		kernel.Widen(kernel.Or, m.words[lead+slant*m.plane+m.stride:][:m.plane], 1, [][]uint64{from[m.stride:], from, from[2*m.stride:]})
	}
}

// gradients are the last few rows of a channel, and of its gradient, which is zero at the picture's border.
type gradients struct {
	levels, squares [3][]float32
	dx, dy          [2][]float32 // from the second pixel on
}

func (g *gradients) reset(width int) {
	floats := make([]float32, 10*width)
	for _, rows := range [...][][]float32{g.levels[:], g.squares[:], g.dx[:], g.dy[:]} {
		for i := range rows {
			rows[i], floats = floats[:width], floats[width:]
		}
	}
}

// advance reads row y, if there is one, and takes the gradient of the row above.
func (g *gradients) advance(plane *image.Gray, y int) {
	g.levels[0], g.levels[1], g.levels[2] = g.levels[1], g.levels[2], g.levels[0]
	g.squares[0], g.squares[1], g.squares[2] = g.squares[1], g.squares[2], g.squares[0]
	g.dx[0], g.dx[1], g.dy[0], g.dy[1] = g.dx[1], g.dx[0], g.dy[1], g.dy[0]
	size := plane.Rect.Size()
	if y == size.Y {
		clear(g.squares[2])
		return
	}
	if kernel.ToFloats(g.levels[2][:size.X], row(plane, y)); y >= 2 {
		kernel.Sobel(g.dx[1][:size.X-2], g.dy[1], g.squares[2][1:], g.levels[0], g.levels[1], g.levels[2])
	}
}

// keepSteeper clears the bits of edges at which another channel is steeper.
func keepSteeper(edges []uint64, own, other []float32) {
	for i, word := range edges {
		for ; word != 0; word &= word - 1 {
			x := bits.TrailingZeros64(word)
			edges[i] &^= uint64(math.Float32bits(own[64*i+x]-other[64*i+x])>>31) << x
		}
	}
}

// setRow sets edges, whose bits and gradients start at the second pixel, in a row of the first mask and its like in the others.
func (m *facingMap) setRow(row, edges []uint64, dx, dy []float32) {
	plane := uint(m.plane)
	for i, word := range edges {
		for ; word != 0; word &= word - 1 {
			x := uint(64*i + bits.TrailingZeros64(word))
			slant, at, bit := slantOf(dx[x], dy[x]), (x+1)/64, uint64(1)<<((x+1)%64)
			row[(slant-1)%slants*plane+at] |= bit
			row[slant*plane+at] |= bit
			row[(slant+1)%slants*plane+at] |= bit
		}
	}
}

// slopeSteps is the resolution of a gradient's direction, in steps to a right angle.
const slopeSteps = 64

var slantBySlope = func() (table [2*slopeSteps + 1]uint8) {
	for i := range table {
		dy := float64(i - slopeSteps)
		table[i] = uint8(math.Round(math.Atan2(dy, slopeSteps-math.Abs(dy))*slants/math.Pi)+slants) % slants
	}
	return table
}()

// slantOf returns the slant that is nearest to a gradient, which is not zero.
func slantOf(dx, dy float32) uint {
	const sign = 1 << 31
	x, y := math.Float32bits(dx), math.Float32bits(dy)
	slope := math.Float32frombits(y^x&sign) / (math.Float32frombits(x&^sign) + math.Float32frombits(y&^sign))
	return uint(slantBySlope[int(slopeSteps*slope+slopeSteps+0.5)])
}
