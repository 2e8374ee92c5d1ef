package kernel

// CanWiden reports whether Widen takes these reaches: both are 1, or both 2.
func CanWiden(before, after int) bool {
	return before == after && (after == 1 || after == 2)
}

// Widen is [Grow] in the other order. It sets bit x of dst to the combination of
// the bits from x-reach to x+reach of the first term, and bit x of the others.
// There are two to five terms, of which the first may be dst.
func Widen(op Op, dst []uint64, reach int, terms [][]uint64) {
	n, last := vectors(dst), len(terms)-1
	if n == 0 {
		return
	}
	var c, d []uint64
	if last > 2 {
		c, d = terms[3][:n], terms[last][:n]
	}
	if HasSIMD {
		widenSIMD(op, dst, terms[0][:n], terms[1][:n], terms[min(2, last)][:n], c, d, reach)
	} else {
		widenGo(op, dst, terms[0][:n], terms[1][:n], terms[min(2, last)][:n], c, d, reach)
	}
}

//go:noescape
func widenSIMD(op Op, dst, src, a, b, c, d []uint64, reach int)

// widenGo takes c and d only if they are not nil.
func widenGo(op Op, dst, src, a, b, c, d []uint64, reach int) {
	if op == Or {
		widenWith[or](dst, src, a, b, reach)
	} else {
		widenWith[and](dst, src, a, b, reach)
	}
	if c != nil {
		mergeGo(op, dst, dst, c, d)
	}
}

func widenWith[O operator](dst, src, a, b []uint64, reach int) {
	src, a, b = src[:len(dst)], a[:len(dst)], b[:len(dst)]
	at := func(i int) uint64 {
		if i >= len(src) {
			return 0
		}
		return src[i]
	}
	prev, x := uint64(0), at(0)
	if reach == 1 {
		for i := range dst {
			next := at(i + 1)
			near := join[O](x<<1|prev>>63, x>>1|next<<63)
			dst[i] = join[O](join[O](x, near), join[O](a[i], b[i]))
			prev, x = x, next
		}
		return
	}
	for i := range dst {
		next := at(i + 1)
		near := join[O](x<<1|prev>>63, x>>1|next<<63)
		far := join[O](x<<2|prev>>62, x>>2|next<<62)
		dst[i] = join[O](join[O](x, join[O](near, far)), join[O](a[i], b[i]))
		prev, x = x, next
	}
}
