package kernel

import (
	"strings"
	"unsafe"
)

// Resize returns a slice of length n with any content: s if it has the room.
// It sizes the buffers that callers keep from one picture for the next.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// Zeros returns n zeros, in the storage of s if it has the room.
func Zeros[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}

// ResizeUncleared is [Resize] for numbers that the caller will write, every one: new storage
// holds whatever the heap did. Clearing a picture can take as long as computing it, and
// one core would do it alone.
func ResizeUncleared[T uint8 | int32 | float32](s []T, n int) []T {
	const least = 1 << 12 // below which make is as quick
	size := int(unsafe.Sizeof(s[0]))
	if cap(s) >= n || n < least || n*size/size != n {
		return Resize(s, n)
	}
	// A Builder is the one way to such storage that the standard library offers.
	var b strings.Builder
	b.Grow(n * size)
	b.WriteByte(0)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(b.String()))), n)
}
