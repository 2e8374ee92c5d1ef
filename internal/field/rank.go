package field

import "cmp"

// Median reorders v, which must not be empty, and returns what sorting would put at len(v)/2.
func Median[T cmp.Ordered](v []T) T {
	Select(v, len(v)/2)
	return v[len(v)/2]
}

// Select reorders v so that no value before v[k] is greater, and none after it is less.
// It is Hoare's method, with partitions that take no branch on the values.
func Select[T cmp.Ordered](v []T, k int) {
	for len(v) > 1 {
		a, b, c := v[0], v[len(v)/2], v[len(v)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		n := 0
		for i, x := range v {
			v[i], v[n] = v[n], x
			n += one(x < pivot)
		}
		if k < n {
			v = v[:n]
			continue
		}
		if n == 0 { // the pivot is the least, so its equals are settled
			for i, x := range v {
				v[i], v[n] = v[n], x
				n += 1 - one(x > pivot) // counts a NaN too, so the loop always ends
			}
			if k < n {
				return
			}
		}
		v, k = v[n:], k-n
	}
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
