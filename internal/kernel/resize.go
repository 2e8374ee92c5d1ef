package kernel

// Resize returns a slice of length n with any content: s if it has the room.
// It sizes the buffers that callers keep from one picture for the next.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
