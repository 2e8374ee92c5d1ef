//go:build !purego

package kernel

// seep jumps to its twin if the processor lacks AVX2.
//
//go:noescape
func seep(dry, wall, from []uint64, changed []byte) bool
