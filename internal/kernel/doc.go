// Package kernel holds the module's innermost loops, and all of its assembly.
//
// Every kernel has a twin in plain Go, which is the definition of what it
// computes. Tests hold the assembly against it. The exported function checks
// the bounds and picks one of the two, always in this way:
//
//	func Halve(dst, a, b []byte) {
//		a, b = a[:2*len(dst)], b[:2*len(dst)]
//		if HasSIMD && len(dst) >= 16 {
//			halveSIMD(dst, a, b)
//		} else {
//			halveGo(dst, a, b)
//		}
//	}
//
//	//go:noescape
//	func halveSIMD(dst, a, b []byte)
//
// The file that holds these has no build tag. halveSIMD is written with AVX2
// in a file *_amd64.s and with NEON in a file *_arm64.s, both tagged !purego.
// A kernel that has no NEON tests HasAVX2 instead. Where there is no assembly,
// the flag is a constant and the compiler drops the call; a call that lacks
// the test fails to link there.
//
// Kernels keep no state, so calls that write to different buffers may run
// concurrently.
package kernel
