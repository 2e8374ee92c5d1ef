//go:build !purego

package kernel

// Every arm64 processor has NEON.
const (
	HasAVX2 = false
	HasSIMD = true
)
