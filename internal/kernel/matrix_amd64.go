//go:build !purego

package kernel

// matrixCache is the most numbers of b that one sweep over a reads: three quarters of a small L1 cache.
const matrixCache = 6144

func mulAdd(c []float32, a Matrix, b []float32, width int) {
	done := 0
	if HasFMA {
		done = a.Rows &^ 3
		depth := max(matrixCache/width, 64)
		for k := 0; k < a.Cols; k += depth {
			for i := 0; i < done; i += 4 {
				mulAdd4FMA(&c[i*width], &a.Data[i*a.RowStep+k*a.ColStep], &b[k*width], a.RowStep, a.ColStep, min(depth, a.Cols-k), width)
			}
		}
	}
	if done < a.Rows {
		a.Data, a.Rows = a.Data[done*a.RowStep:], a.Rows-done
		mulAddGo(c[done*width:], a, b, width)
	}
}

func addFloats(dst, src []float32) {
	if HasAVX2 && len(src) > 0 {
		addFloatsAVX2(&dst[0], &src[0], len(src))
		return
	}
	addFloatsGo(dst, src)
}

func keepPositive(dst, gate []float32) {
	if HasAVX2 && len(gate) > 0 {
		keepPositiveAVX2(&dst[0], &gate[0], len(gate))
		return
	}
	keepPositiveGo(dst, gate)
}

//go:noescape
func mulAdd4FMA(c, a, b *float32, rowStep, colStep, depth, width int)

//go:noescape
func addFloatsAVX2(dst, src *float32, n int)

//go:noescape
func keepPositiveAVX2(dst, gate *float32, n int)
