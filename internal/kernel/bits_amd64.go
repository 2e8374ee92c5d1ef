//go:build !purego

package kernel

// Each of these jumps to its twin if the processor lacks AVX2.

//go:noescape
func merge(op Op, dst, a, b, c []uint64)

//go:noescape
func grow(op Op, dst, a, b, c []uint64, before, after int)

//go:noescape
func widen(op Op, dst, src, a, b, c, d []uint64, reach int)

//go:noescape
func smear(op Op, dst, src []uint64, shift, width int, steps *[6]uint64)

//go:noescape
func stack(op Op, dst, src []uint64, stride int)

//go:noescape
func isZero(src []uint64) bool

//go:noescape
func shareByte(a, b, c []uint64) bool
