package kernel

// The kernels in this file work on strings of bits, in which bit x is bit x%64 of
// word x/64. Each writes all of dst, whose length is a multiple of Lanes.

// Lanes is the number of words in a vector.
const Lanes = 4

// An Op is a way to combine bits.
type Op uint8

// Or is the Op of dilation, and And that of erosion.
const (
	Or Op = iota
	And
)

// Merge combines a, b and c word by word. Any of them may start at dst, or later
// in the same array.
func Merge(op Op, dst, a, b, c []uint64) {
	n := vectors(dst)
	if HasSIMD {
		mergeSIMD(op, dst, a[:n], b[:n], c[:n])
	} else {
		mergeGo(op, dst, a[:n], b[:n], c[:n])
	}
}

// CanGrow reports whether Grow takes these reaches: each is 0 or 1, or both are 2.
func CanGrow(before, after int) bool {
	return uint(before|after) <= 1 || before == 2 && after == 2
}

// Grow merges a, b and c, and sets bit x of dst to the combination of the merged
// bits from x-before to x+after. Bits beyond the ends count as 0. Any of the
// sources may be dst.
func Grow(op Op, dst, a, b, c []uint64, before, after int) {
	if n := vectors(dst); before+after == 0 {
		Merge(op, dst, a, b, c)
	} else if HasSIMD && n > 0 {
		growSIMD(op, dst, a[:n], b[:n], c[:n], before, after)
	} else {
		growGo(op, dst, a, b, c, before, after)
	}
}

// Smear sets bit x of dst to the combination of width bits of src, from x+shift
// on. shift is from 0 to 63 and width from 1 to 64. src has three words more than
// dst, and does not overlap it.
func Smear(op Op, dst, src []uint64, shift, width int) {
	n := vectors(dst)
	if n == 0 {
		return
	}
	if HasSIMD {
		smearSIMD(op, dst, src[:n+3], shift, width, &smearSteps[width])
	} else {
		smearGo(op, dst, src[:n+3], shift, width, &smearSteps[width])
	}
}

// smearSteps holds for each width the shifts that smear a bit over it. Each doubles
// the bits that are covered, until that would be too many.
var smearSteps = func() (table [65][6]uint64) {
	for width := range table {
		for i := range table[width] {
			table[width][i] = uint64(max(min(1<<i, width-1<<i), 0))
		}
	}
	return table
}()

// Stack sets row y of dst to the combination of rows y to y+height-1 of src, which
// does not overlap it. Rows are stride words long, a multiple of Lanes. The cost
// does not depend on height if dst has that many rows.
//
// This is the method of van Herk, and of Gil and Werman. The windows of height
// successive rows all hold the last of those rows. What each has above it is
// accumulated upwards from there, and what it has below, downwards.
func Stack(op Op, dst, src []uint64, stride, height int) {
	reach := (height - 1) * stride
	for len(dst) > 0 {
		n := min(vectors(dst), reach+stride)
		if HasSIMD && stride > Lanes {
			stackSIMD(op, dst[:n], src[:n+reach], stride)
		} else {
			stackGo(op, dst[:n], src[:n+reach], stride)
		}
		dst, src = dst[n:], src[n:]
	}
}

// IsZero reports whether no bit of src is set. It may have any length.
func IsZero(src []uint64) bool {
	if HasSIMD {
		return isZeroSIMD(src)
	}
	return isZeroGo(src)
}

// HoldsByte is the length from which every run of bits holds a whole byte.
const HoldsByte = 15

// ShareByte reports whether a, and as much of b and c, have a byte of ones at the
// same place. The length of a is a multiple of Lanes.
func ShareByte(a, b, c []uint64) bool {
	n := vectors(a)
	if HasSIMD && n > 0 {
		return shareByteSIMD(a, b[:n], c[:n])
	}
	return shareByteGo(a, b[:n], c[:n])
}

// vectors returns the length of s, having checked that it is in whole vectors.
func vectors(s []uint64) int {
	if len(s)%Lanes != 0 {
		panic("kernel: a string of bits is not in whole vectors")
	}
	return len(s)
}

// The twins are generic over their Op. As these types differ in size, each gets
// code of its own, in which join is one instruction.
type (
	or       [0]byte
	and      [1]byte
	operator interface{ or | and }
)

func join[O operator](a, b uint64) uint64 {
	var o O
	if len(o) == len(or{}) {
		return a | b
	}
	return a & b
}

// A vector lets a twin check its bounds once for several words.
type vector = [Lanes]uint64

func vectorAt(s []uint64, i int) *vector { return (*vector)(s[i : i+Lanes : i+Lanes]) }

//go:noescape
func mergeSIMD(op Op, dst, a, b, c []uint64)

func mergeGo(op Op, dst, a, b, c []uint64) {
	if op == Or {
		mergeWith[or](dst, a, b, c)
	} else {
		mergeWith[and](dst, a, b, c)
	}
}

func mergeWith[O operator](dst, a, b, c []uint64) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	for i := 3; i < len(dst); i += Lanes {
		dst[i-3] = join[O](join[O](a[i-3], b[i-3]), c[i-3])
		dst[i-2] = join[O](join[O](a[i-2], b[i-2]), c[i-2])
		dst[i-1] = join[O](join[O](a[i-1], b[i-1]), c[i-1])
		dst[i] = join[O](join[O](a[i], b[i]), c[i])
	}
}

//go:noescape
func growSIMD(op Op, dst, a, b, c []uint64, before, after int)

func growGo(op Op, dst, a, b, c []uint64, before, after int) {
	if op == Or {
		growWith[or](dst, a, b, c, before, after)
	} else {
		growWith[and](dst, a, b, c, before, after)
	}
}

// growWith has a loop for each reach, as constant shifts are the fast ones.
func growWith[O operator](dst, a, b, c []uint64, before, after int) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	merged := func(i int) uint64 {
		if i >= len(dst) {
			return 0
		}
		return join[O](join[O](a[i], b[i]), c[i])
	}
	prev, x := uint64(0), merged(0)
	switch {
	case after == 0:
		for i := range dst {
			x = join[O](join[O](a[i], b[i]), c[i])
			dst[i], prev = join[O](x, x<<1|prev>>63), x
		}
	case before == 0:
		for i := range dst {
			next := merged(i + 1)
			dst[i], x = join[O](x, x>>1|next<<63), next
		}
	case after == 1:
		for i := range dst {
			next := merged(i + 1)
			dst[i] = join[O](x, join[O](x<<1|prev>>63, x>>1|next<<63))
			prev, x = x, next
		}
	default:
		for i := range dst {
			next := merged(i + 1)
			near := join[O](x<<1|prev>>63, x>>1|next<<63)
			far := join[O](x<<2|prev>>62, x>>2|next<<62)
			dst[i] = join[O](x, join[O](near, far))
			prev, x = x, next
		}
	}
}

//go:noescape
func smearSIMD(op Op, dst, src []uint64, shift, width int, steps *[6]uint64)

func smearGo(op Op, dst, src []uint64, shift, width int, steps *[6]uint64) {
	// And is Or of the complement.
	flip := -uint64(op)
	word := func(lo, hi uint64) uint64 { return (lo>>(shift&63) | hi<<1<<(^shift&63)) ^ flip }
	x, src := word(src[0], src[1]), src[1:len(dst)+2]
	for i := range dst {
		next := word(src[i], src[i+1])
		x |= x >> (steps[0] & 63)
		x |= x >> (steps[1] & 63)
		x |= x >> (steps[2] & 63)
		x |= x >> (steps[3] & 63)
		x |= x >> (steps[4] & 63)
		x |= x >> (steps[5] & 63)
		// The lowest bit of the next word reaches furthest into this one.
		x |= (next | -next) << 1 << (-width & 63)
		dst[i], x = x^flip, next
	}
}

//go:noescape
func stackSIMD(op Op, dst, src []uint64, stride int)

// stackGo computes one block, in which every window holds the last row of the first.
func stackGo(op Op, dst, src []uint64, stride int) {
	if op == Or {
		stackWith[or](dst, src, stride)
	} else {
		stackWith[and](dst, src, stride)
	}
}

func stackWith[O operator](dst, src []uint64, stride int) {
	reach := len(src) - len(dst)
	for column := 0; column < stride; column += Lanes {
		pivot := vectorAt(src, reach+column)
		a, b, c, d := pivot[0], pivot[1], pivot[2], pivot[3]
		for i := reach + column; i >= 0; i -= stride {
			v := vectorAt(src, i)
			a, b, c, d = join[O](a, v[0]), join[O](b, v[1]), join[O](c, v[2]), join[O](d, v[3])
			if i < len(dst) {
				out := vectorAt(dst, i)
				out[0], out[1], out[2], out[3] = a, b, c, d
			}
		}
		a, b, c, d = pivot[0], pivot[1], pivot[2], pivot[3]
		for i := stride + column; i < len(dst); i += stride {
			v, out := vectorAt(src, reach+i), vectorAt(dst, i)
			a, b, c, d = join[O](a, v[0]), join[O](b, v[1]), join[O](c, v[2]), join[O](d, v[3])
			out[0], out[1], out[2], out[3] = join[O](a, out[0]), join[O](b, out[1]), join[O](c, out[2]), join[O](d, out[3])
		}
	}
}

//go:noescape
func isZeroSIMD(src []uint64) bool

func isZeroGo(src []uint64) bool {
	for i := 3; i < len(src); i += Lanes {
		if src[i-3]|src[i-2]|src[i-1]|src[i] != 0 {
			return false
		}
	}
	var rest uint64
	for _, word := range src[len(src)&^(Lanes-1):] {
		rest |= word
	}
	return rest == 0
}

//go:noescape
func shareByteSIMD(a, b, c []uint64) bool

func shareByteGo(a, b, c []uint64) bool {
	b, c = b[:len(a)], c[:len(a)]
	for i := range a {
		// Only a byte of ones loses its high bit by adding one, bar carries from such.
		if word := a[i] & b[i] & c[i]; word&^(word+lowBits)&highBits != 0 {
			return true
		}
	}
	return false
}
