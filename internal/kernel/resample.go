package kernel

import "encoding/binary"

// lowBytes selects the low byte of each 16-bit lane.
const lowBytes = 0x00ff00ff00ff00ff

// laneOnes has a one in each 16-bit lane.
const laneOnes = 0x0001000100010001

// halveGo is the twin of Halve.
func halveGo(dst, a, b []byte) {
	a, b = a[:2*len(dst)], b[:2*len(dst)]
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

// smoothGo is the twin of Smooth.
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

// tapsGo is the twin of Taps.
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

// bilinearGo is the twin of Bilinear. The upper and lower rows travel in the two
// halves of a word, so that two multiplications serve all four taps.
func bilinearGo(dst, src []byte, stride int, offsets []uint32, weights []uint16) {
	const lanes = 0xff<<32 | 0xff
	offsets, weights = offsets[:len(dst)], weights[:len(dst)]
	below := src[stride:]
	src = src[:len(below)]
	for i, offset := range offsets {
		o := int(offset)
		_, _ = below[o], below[o+1]
		v := uint64(src[o]) | uint64(src[o+1])<<8 | uint64(uint16(below[o])|uint16(below[o+1])<<8)<<32
		w := uint64(weights[i])
		left, right := v&lanes, v>>8&lanes
		across := left<<SubpixelBits + (right-left)*(w&0xff)
		down := w >> 8
		dst[i] = byte((across*(down+(subpixels-down)<<32) + 1<<45) >> 46)
	}
}
