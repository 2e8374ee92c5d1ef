package kernel

// RaiseToDiff raises each level of dst to the absolute difference of those of a and b, if that is more.
// It spoils spare, which is at least twice as long as dst.
func RaiseToDiff(dst, a, b, spare []byte) {
	n := len(dst)
	Excess(spare[:n], a, b)
	Excess(spare[n:2*n], b, a)
	Extreme(Or, dst, dst, spare, []int{0, n})
}
