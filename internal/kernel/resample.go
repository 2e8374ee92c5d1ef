package kernel

import "encoding/binary"

// lowBytes selects the low byte of each 16-bit lane.
const lowBytes = 0x00ff00ff00ff00ff

// laneOnes has a one in each 16-bit lane.
const laneOnes = 0x0001000100010001

// Halve sets each byte of dst to the rounded mean of two neighbours in a and the
// two below them in b. As in all the resampling kernels, dst must not overlap an input.
func Halve(dst, a, b []byte) {
	a, b = a[:2*len(dst)], b[:2*len(dst)]
	if HasSIMD && len(dst) >= 16 {
		halveSIMD(dst, a, b)
	} else {
		halveGo(dst, a, b)
	}
}

//go:noescape
func halveSIMD(dst, a, b []byte)

func halveGo(dst, a, b []byte) {
	for len(dst) >= 4 && len(a) >= 8 && len(b) >= 8 {
		p, q := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		v := (p&lowBytes + p>>8&lowBytes + q&lowBytes + q>>8&lowBytes + 2*laneOnes) >> 2 & lowBytes
		v |= v >> 8
		binary.LittleEndian.PutUint32(dst, uint32(v&0xffff|v>>16&0xffff0000))
		dst, a, b = dst[4:], a[8:], b[8:]
	}
	for i := range dst {
		dst[i] = byte((int(a[2*i]) + int(a[2*i+1]) + int(b[2*i]) + int(b[2*i+1]) + 2) >> 2)
	}
}

// HalveRGBA is [Halve] on pixels of four bytes.
func HalveRGBA(dst, a, b []byte) {
	a, b = a[:2*len(dst)], b[:2*len(dst)]
	if HasSIMD && len(dst) >= 16 {
		halveRGBASIMD(dst, a, b)
	} else {
		halveRGBAGo(dst, a, b)
	}
}

//go:noescape
func halveRGBASIMD(dst, a, b []byte)

func halveRGBAGo(dst, a, b []byte) {
	for i := 0; i < len(dst); i += 4 {
		p, q := binary.LittleEndian.Uint64(a[2*i:]), binary.LittleEndian.Uint64(b[2*i:])
		even, odd := p&lowBytes+q&lowBytes+laneOnes, p>>8&lowBytes+q>>8&lowBytes+laneOnes
		binary.LittleEndian.PutUint32(dst[i:], uint32((even+even>>32)>>2&lowBytes|(odd+odd>>32)<<6&^lowBytes))
	}
}

// Smooth sets dst to (side·a + (256-2·side)·b + side·c) / 256, rounded, for a side from 0 to 128.
func Smooth(dst, a, b, c []byte, side int) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	if HasSIMD && len(dst) >= 16 {
		smoothSIMD(dst, a, b, c, side)
	} else {
		smoothGo(dst, a, b, c, side)
	}
}

//go:noescape
func smoothSIMD(dst, a, b, c []byte, side int)

func smoothGo(dst, a, b, c []byte, side int) {
	n := len(dst)
	a, b, c = a[:n], b[:n], c[:n]
	s, mid := uint64(side), uint64(256-2*side)
	i := 0
	for ; i <= n-8; i += 8 {
		p, q, r := binary.LittleEndian.Uint64(a[i:i+8]), binary.LittleEndian.Uint64(b[i:i+8]), binary.LittleEndian.Uint64(c[i:i+8])
		even := (p&lowBytes+r&lowBytes)*s + q&lowBytes*mid + 128*laneOnes
		odd := (p>>8&lowBytes+r>>8&lowBytes)*s + q>>8&lowBytes*mid + 128*laneOnes
		binary.LittleEndian.PutUint64(dst[i:i+8], even>>8&lowBytes|odd&^lowBytes)
	}
	for ; i < n; i++ {
		dst[i] = byte(((uint64(a[i])+uint64(c[i]))*s + uint64(b[i])*mid + 128) >> 8)
	}
}

// SubpixelBits is the number of fractional bits in the coordinates that Taps reads.
const SubpixelBits = 7

const subpixels = 1 << SubpixelBits

// A Layout says how coordinates fall on a plane of bytes. The coordinate x lies
// at column (x-X) >> ShiftX, still in fixed point, and y likewise.
type Layout struct {
	X, Y           int32
	ShiftX, ShiftY int32
	Width, Height  int32 // 2 or more
	Stride         int32
}

// Taps turns coordinates into the arguments of [Bilinear]: the offset of the top left
// of four samples, and the fractions across (low byte) and down (high byte), from 0
// to 1<<SubpixelBits. Coordinates beyond the plane are moved to its edge.
func Taps(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout) {
	n := len(offsets)
	if HasSIMD && n >= 8 {
		tapsSIMD(offsets, weights[:n], xs[:n], ys[:n], l)
	} else {
		tapsGo(offsets, weights[:n], xs[:n], ys[:n], l)
	}
}

//go:noescape
func tapsSIMD(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout)

func tapsGo(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout) {
	weights, xs, ys = weights[:len(offsets)], xs[:len(offsets)], ys[:len(offsets)]
	lastX, lastY := l.Width-2, l.Height-2
	for i := range offsets {
		x, y := (xs[i]-l.X)>>(l.ShiftX&31), (ys[i]-l.Y)>>(l.ShiftY&31)
		col, row := x>>SubpixelBits, y>>SubpixelBits
		if uint32(col) > uint32(lastX) || uint32(row) > uint32(lastY) {
			col, row = min(max(col, 0), lastX), min(max(row, 0), lastY)
			x, y = min(max(x-col*subpixels, 0), subpixels), min(max(y-row*subpixels, 0), subpixels)
		} else {
			x, y = x&(subpixels-1), y&(subpixels-1)
		}
		offsets[i], weights[i] = uint32(row*l.Stride+col), uint16(x|y<<8)
	}
}

// Bilinear interpolates src, which has the layout l. The offsets and weights must
// come from [Taps] with the same layout: the assembly does not check them.
func Bilinear(dst, src []byte, l *Layout, offsets []uint32, weights []uint16) {
	src = src[:int(l.Height-1)*int(l.Stride)+int(l.Width)]
	offsets, weights = offsets[:len(dst)], weights[:len(dst)]
	if HasSIMD && len(dst) >= 16 {
		bilinearSIMD(dst, src, int(l.Stride), offsets, weights)
	} else {
		bilinearGo(dst, src, int(l.Stride), offsets, weights)
	}
}

// A mixer holds the constants of bilinearGo. As data they are operands in memory, where
// the compiler would build literals of this size afresh for every pixel.
type mixer struct {
	// For each fraction, the multiplier that leaves the weighted sum of two
	// neighbouring lanes in the upper one: for lanes of 16 bits, and of 32.
	across, down       [256]uint64
	bytes, words, half uint64
}

var bilinearMixer = func() *mixer {
	m := &mixer{bytes: lowBytes, words: 0xffff<<32 | 0xffff, half: 1 << 45}
	for f := range uint64(subpixels + 1) {
		m.across[f], m.down[f] = (subpixels-f)<<16|f, (subpixels-f)<<32|f
	}
	return m
}()

// mix spreads four taps over a word, where two multiplications interpolate them.
func (m *mixer) mix(above, below []byte, w uint16) byte {
	v := uint64(binary.LittleEndian.Uint16(above)) | uint64(binary.LittleEndian.Uint16(below))<<32
	return byte(((((v|v<<8)&m.bytes*m.across[byte(w)])>>16&m.words)*m.down[uint(w)>>8] + m.half) >> 46)
}

//go:noescape
func bilinearSIMD(dst, src []byte, stride int, offsets []uint32, weights []uint16)

// bilinearGo is unrolled and gives its slices fixed capacities, which leaves one bounds check a pixel.
func bilinearGo(dst, src []byte, stride int, offsets []uint32, weights []uint16) {
	below := src[stride:len(src):len(src)]
	src = src[:len(below):len(below)]
	m, i := bilinearMixer, 0
	for ; i <= len(dst)-4; i += 4 {
		d, at, w := (*[4]byte)(dst[i:i+4]), (*[4]uint32)(offsets[i:i+4]), (*[4]uint16)(weights[i:i+4])
		o := uint(at[0])
		d[0] = m.mix(src[o:o+2:o+2], below[o:o+2:o+2], w[0])
		o = uint(at[1])
		d[1] = m.mix(src[o:o+2:o+2], below[o:o+2:o+2], w[1])
		o = uint(at[2])
		d[2] = m.mix(src[o:o+2:o+2], below[o:o+2:o+2], w[2])
		o = uint(at[3])
		d[3] = m.mix(src[o:o+2:o+2], below[o:o+2:o+2], w[3])
	}
	for ; i < len(dst); i++ {
		dst[i] = m.mix(src[offsets[i]:], below[offsets[i]:], weights[i])
	}
}

// BilinearRGBA is [Bilinear] on pixels of four bytes, in which l and the offsets count.
func BilinearRGBA(dst, src []byte, l *Layout, offsets []uint32, weights []uint16) {
	src = src[:4*(int(l.Height-1)*int(l.Stride)+int(l.Width))]
	offsets, weights = offsets[:len(dst)/4], weights[:len(dst)/4]
	if HasSIMD && len(offsets) >= 8 {
		bilinearRGBASIMD(dst, src, 4*int(l.Stride), offsets, weights)
	} else {
		bilinearRGBAGo(dst, src, 4*int(l.Stride), offsets, weights)
	}
}

//go:noescape
func bilinearRGBASIMD(dst, src []byte, stride int, offsets []uint32, weights []uint16)

func bilinearRGBAGo(dst, src []byte, stride int, offsets []uint32, weights []uint16) {
	const words = 0xffff<<32 | 0xffff
	for i, at := range offsets {
		above, below := binary.LittleEndian.Uint64(src[4*int(at):]), binary.LittleEndian.Uint64(src[4*int(at)+stride:])
		across, down := uint64(weights[i]&0xff), uint64(weights[i]>>8)
		// mix interpolates two channels, which it returns in the first and the third byte.
		mix := func(above, below uint64) uint64 {
			v := above&lowBytes*(subpixels-down) + below&lowBytes*down
			weight := (subpixels-across)<<32 | across
			return (v&words*weight+1<<45)>>46 | (v>>16&words*weight+1<<45)>>46<<16
		}
		binary.LittleEndian.PutUint32(dst[4*i:], uint32(mix(above, below)|mix(above>>8, below>>8)<<8))
	}
}

// A Ramp is the function Start + Across·x + Down·y + Twist·x·y, with RampBits
// fractional bits, on top of Base.
type Ramp struct {
	Base, Start, Across, Down, Twist int32
}

// RampBits is the number of fractional bits in a Ramp.
const RampBits = 8

// Fill writes the values of r, rounded down, to a block of w×h, neither of which may be 0.
func (r *Ramp) Fill(dst []int32, stride, w, h int) {
	dst = dst[:(h-1)*stride+w]
	if HasSIMD && (w == 4 || w == 8) {
		rampSIMD(dst, stride, w, h, r)
	} else {
		rampGo(dst, stride, w, h, r)
	}
}

//go:noescape
func rampSIMD(dst []int32, stride, w, h int, r *Ramp)

func rampGo(dst []int32, stride, w, h int, r *Ramp) {
	base, first, across := r.Base, r.Start, r.Across
	for y := range h {
		row, v := dst[y*stride:][:w], first
		for x := range row {
			row[x] = base + v>>RampBits
			v += across
		}
		first, across = first+r.Down, across+r.Twist
	}
}
