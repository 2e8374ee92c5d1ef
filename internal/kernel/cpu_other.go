//go:build !(amd64 || arm64) || purego

package kernel

// This build has no assembly.
const (
	HasAVX2 = false
	HasSIMD = false
)
