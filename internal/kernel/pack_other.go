//go:build !amd64 || purego

package kernel

func pack(dst []uint64, src []byte, lo, hi byte) { packGo(dst, src, lo, hi) }

func packDiff(dst []uint64, a, b []byte, lo, hi byte) { packDiffGo(dst, a, b, lo, hi) }

func unpack(dst []byte, src []uint64) { unpackGo(dst, src) }
