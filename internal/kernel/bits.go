package kernel

// The kernels in this file work on strings of bits, in which bit x is bit x%64
// of word x/64. Each writes all of dst, whose length is a multiple of [Lanes].

// Lanes is the number of words in a vector.
const Lanes = 4

// An Op is a way to combine bits.
type Op uint8

// Or is the Op of dilation, and And that of erosion.
const (
	Or Op = iota
	And
)

// The twins are generic over their Op. As the two types differ in size, each
// gets code of its own, in which join is one instruction.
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

// Merge combines a, b and c word by word. Any of them may start at dst, or
// later in the same array.
func Merge(op Op, dst, a, b, c []uint64) {
	if op == Or {
		merge[or](dst, a, b, c)
	} else {
		merge[and](dst, a, b, c)
	}
}

func merge[O operator](dst, a, b, c []uint64) {
	for i := range dst {
		dst[i] = join[O](join[O](a[i], b[i]), c[i])
	}
}

// Stack sets row y of dst to the combination of rows y to y+height-1 of src.
func Stack(op Op, dst, src []uint64, stride, height int) {
	copy(dst, src)
	for y := 1; y < height; y++ {
		Merge(op, dst, dst, dst, src[y*stride:])
	}
}

// Smear sets bit x of dst to the combination of the width bits of src from
// x+shift on. shift is 0 to 63, width 1 to 64, and src two words longer than dst.
func Smear(op Op, dst, src []uint64, shift, width int) {
	var flip uint64
	if op == And {
		flip = ^flip
	}
	for i := range dst {
		x := (src[i]>>shift | src[i+1]<<(64-shift)) ^ flip
		next := (src[i+1]>>shift | src[i+2]<<(64-shift)) ^ flip
		for n := 1; n < width; n *= 2 {
			x |= x >> min(n, width-n)
		}
		dst[i] = (x | (next|-next)<<(65-width)) ^ flip
	}
}

// Grow is Smear by reach on both sides of src[1:], merged with a and b.
func Grow(op Op, dst, src, a, b []uint64, reach int) {
	Smear(op, dst, src, 64-reach, 2*reach+1)
	Merge(op, dst, dst, a, b)
}

// IsZero reports whether no bit of src is set.
func IsZero(src []uint64) bool {
	for _, w := range src {
		if w != 0 {
			return false
		}
	}
	return true
}
