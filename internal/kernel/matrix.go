package kernel

import "math"

// MatrixLanes is the number of columns that the matrix kernels work on at once.
// A product's width must be a multiple of it.
const MatrixLanes = 16

// A Matrix is a view of numbers whose element (i, j) is Data[i*RowStep+j*ColStep].
type Matrix struct {
	Data             []float32
	Rows, Cols       int
	RowStep, ColStep int
}

// Dense returns data as a matrix stored row by row.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, RowStep: cols, ColStep: 1}
}

// T returns the transpose of m, which shares its numbers.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStep: m.ColStep, ColStep: m.RowStep}
}

// MulAdd adds the product of a and b to c. Both b and c are stored row by row and are
// width wide. The assembly fuses its operations, so its last bits differ from the twin's.
func MulAdd(c []float32, a Matrix, b []float32, width int) {
	if width%MatrixLanes != 0 {
		panic("kernel: MulAdd with a width that is no multiple of MatrixLanes")
	}
	if a.Rows == 0 || a.Cols == 0 || width == 0 {
		return
	}
	_ = a.Data[(a.Rows-1)*a.RowStep+(a.Cols-1)*a.ColStep]
	c, b = c[:a.Rows*width], b[:a.Cols*width]
	done := 0
	if HasSIMD {
		done = a.Rows &^ 3
		depth := max(matrixCache/width, 64)
		for k := 0; k < a.Cols; k += depth {
			for i := 0; i < done; i += 4 {
				mulAdd4SIMD(&c[i*width], &a.Data[i*a.RowStep+k*a.ColStep], &b[k*width], a.RowStep, a.ColStep, min(depth, a.Cols-k), width)
			}
		}
	}
	if done < a.Rows {
		a.Data, a.Rows = a.Data[done*a.RowStep:], a.Rows-done
		mulAddGo(c[done*width:], a, b, width)
	}
}

// matrixCache is the most numbers of b that one sweep over a reads: three quarters of a small L1 cache.
const matrixCache = 6144

// mulAdd4SIMD is MulAdd for four rows and depth columns of a.
//
//go:noescape
func mulAdd4SIMD(c, a, b *float32, rowStep, colStep, depth, width int)

// AddFloats adds src to dst.
func AddFloats(dst, src []float32) {
	if HasSIMD {
		addFloatsSIMD(dst[:len(src)], src)
	} else {
		addFloatsGo(dst[:len(src)], src)
	}
}

// KeepPositive zeroes each element of dst whose counterpart in gate is not positive.
// The two may be the same slice.
func KeepPositive(dst, gate []float32) {
	if len(gate)%MatrixLanes != 0 {
		panic("kernel: KeepPositive with a length that is no multiple of MatrixLanes")
	}
	if HasSIMD && len(gate) > 0 {
		keepPositiveSIMD(dst[:len(gate)], gate)
	} else {
		keepPositiveGo(dst[:len(gate)], gate)
	}
}

// A factor is a non-zero element of a matrix, and where the row that it multiplies starts.
type factor struct {
	value float32
	row   int32
}

// mulAddGo leaves out the zeros of a, which in a rectified network are most of it.
func mulAddGo(c []float32, a Matrix, b []float32, width int) {
	var factors [128]factor
	for first := 0; first < a.Cols; first += len(factors) {
		last := min(first+len(factors), a.Cols)
		for i := range a.Rows {
			n := 0
			for k, at := first, i*a.RowStep+first*a.ColStep; k < last; k, at = k+1, at+a.ColStep {
				v := a.Data[at]
				factors[n%len(factors)] = factor{v, int32(k * width)}
				n += isNonZero(v)
			}
			addAllRows(c[i*width:][:width], factors[:n], b)
		}
	}
}

func addAllRows(c []float32, factors []factor, b []float32) {
	for j := 0; j < len(c); j += 8 {
		addRows((*[8]float32)(c[j:]), factors, b[j:])
	}
}

// addRows adds to c eight columns of the chosen rows of b, each times its factor.
func addRows(c *[8]float32, factors []factor, b []float32) {
	c0, c1, c2, c3, c4, c5, c6, c7 := c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]
	for _, f := range factors {
		at := int(f.row)
		row := b[at : at+8 : at+8]
		c0 += f.value * row[0]
		c1 += f.value * row[1]
		c2 += f.value * row[2]
		c3 += f.value * row[3]
		c4 += f.value * row[4]
		c5 += f.value * row[5]
		c6 += f.value * row[6]
		c7 += f.value * row[7]
	}
	c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7] = c0, c1, c2, c3, c4, c5, c6, c7
}

// isNonZero returns 0 or 1 without a branch, which the processor could not predict.
func isNonZero(v float32) int {
	return int((math.Float32bits(v)&math.MaxInt32 + math.MaxInt32) >> 31)
}

//go:noescape
func addFloatsSIMD(dst, src []float32)

func addFloatsGo(dst, src []float32) {
	for i, v := range src {
		dst[i] += v
	}
}

//go:noescape
func keepPositiveSIMD(dst, gate []float32)

func keepPositiveGo(dst, gate []float32) {
	for i, g := range gate {
		bits := int32(math.Float32bits(g))
		positive := (-bits &^ bits) >> 31
		dst[i] = math.Float32frombits(math.Float32bits(dst[i]) & uint32(positive))
	}
}
