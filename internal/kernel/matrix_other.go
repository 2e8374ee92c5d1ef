//go:build !amd64 || purego

package kernel

func mulAdd(c []float32, a Matrix, b []float32, width int) { mulAddGo(c, a, b, width) }

func addFloats(dst, src []float32) { addFloatsGo(dst, src) }

func keepPositive(dst, gate []float32) { keepPositiveGo(dst, gate) }
