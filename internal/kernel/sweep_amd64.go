//go:build !purego

package kernel

// sweep jumps to its twin if the processor lacks AVX2.
//
//go:noescape
func sweep(f *Flood, first, step int)
