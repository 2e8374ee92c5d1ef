//go:build !purego

package kernel

// Each of these takes 64 bytes for a word, and jumps to its twin if the processor
// lacks AVX2.

//go:noescape
func pack(dst []uint64, src []byte, lo, hi byte)

//go:noescape
func packDiff(dst []uint64, a, b []byte, lo, hi byte)

//go:noescape
func unpack(dst []byte, src []uint64)
