//go:build !amd64 || purego

package kernel

func merge(op Op, dst, a, b, c []uint64) { mergeGo(op, dst, a, b, c) }

func grow(op Op, dst, a, b, c []uint64, before, after int) { growGo(op, dst, a, b, c, before, after) }

func widen(op Op, dst, src, a, b, c, d []uint64, reach int) {
	widenGo(op, dst, src, a, b, c, d, reach)
}

func smear(op Op, dst, src []uint64, shift, width int, steps *[6]uint64) {
	smearGo(op, dst, src, shift, width, steps)
}

func stack(op Op, dst, src []uint64, stride int) { stackGo(op, dst, src, stride) }

func isZero(src []uint64) bool { return isZeroGo(src) }

func shareByte(a, b, c []uint64) bool { return shareByteGo(a, b, c) }
