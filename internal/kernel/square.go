package kernel

// CanSquare reports whether [Square] has vector code for rows of n bytes. Without it,
// two passes of [Extreme] are quicker.
func CanSquare(n int) bool { return HasSIMD && n >= 64 }

// Square is [Extreme] over squares of 3×3 in one pass: over the rows a, b and c, at each level
// and at those beside it that there are. A level has size bytes, 1 or 2, the high one first.
// dst must not overlap the rows.
func Square(op Op, dst, a, b, c []byte, size int) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	if HasSIMD && CanSquare(len(dst)) {
		squareSIMD(dst, &a[0], &b[0], &c[0], 2*(size-1)+int(op))
	} else {
		squareGo(op, dst, a, b, c, size)
	}
}

// squareSIMD has op in the lowest bit of kind, and whether levels have two bytes in the next.
//
//go:noescape
func squareSIMD(dst []byte, a, b, c *byte, kind int)

func squareGo(op Op, dst, a, b, c []byte, size int) {
	flip := -uint16(op)
	for x := 0; x < len(dst); x += size {
		var greatest uint16
		for i := max(x-size, 0); i <= min(x+size, len(dst)-size); i += size {
			for _, row := range [...][]byte{a, b, c} {
				greatest = max(greatest, (uint16(row[i])<<8|uint16(row[i+size-1]))^flip)
			}
		}
		dst[x], dst[x+size-1] = byte((greatest^flip)>>8), byte(greatest^flip)
	}
}
