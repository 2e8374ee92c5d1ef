//go:build !amd64 || purego

package kernel

// This build has no assembly.
const (
	HasAVX2 = false
	HasFMA  = false
)
