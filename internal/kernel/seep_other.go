//go:build !amd64 || purego

package kernel

func seep(dry, wall, from []uint64, changed []byte) bool { return seepGo(dry, wall, from, changed) }
