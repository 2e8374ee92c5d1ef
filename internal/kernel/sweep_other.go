//go:build !amd64 || purego

package kernel

func sweep(f *Flood, first, step int) { sweepGo(f, first, step) }
