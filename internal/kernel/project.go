package kernel

// A Ray is evenly spaced points on a line, seen in perspective. Point i lies at
// (X, Y) + (DX, DY)·i/(1 + Recede·i), where the second term is rounded towards zero.
type Ray struct {
	X, Y           int32
	DX, DY, Recede float32
}

// Fill writes the coordinates of the first len(xs) points, which must fit an int32.
func (r *Ray) Fill(xs, ys []int32) {
	ys = ys[:len(xs)]
	if HasSIMD && len(xs) >= 8 {
		raySIMD(xs, ys, r)
	} else {
		rayGo(xs, ys, r)
	}
}

//go:noescape
func raySIMD(xs, ys []int32, r *Ray)

func rayGo(xs, ys []int32, r *Ray) {
	ys = ys[:len(xs)]
	ray := *r
	for i := range xs {
		t := float32(i)
		t /= 1 + float32(ray.Recede*t) // the conversion forbids a fused operation
		xs[i], ys[i] = ray.X+int32(ray.DX*t), ray.Y+int32(ray.DY*t)
	}
}
