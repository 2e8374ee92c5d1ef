package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sample returns a network with every kind of layer, and an input for it.
func sample() (*Net, *Tensor) {
	r := rand.New(rand.NewPCG(1, 2))
	n := New(3,
		Layer{Height: 4, Width: 4, Out: 16, Stride: 2},
		Layer{Height: 3, Width: 3, Out: 32, Dilation: 2},
		Layer{Height: 3, Width: 3, Out: 16, Wrap: true},
		Layer{Height: 3, Width: 5, Out: 16, Wrap: true, Collapse: true},
	)
	n.Randomize(r)
	for i := range n.Params {
		n.Params[i] += float32(r.NormFloat64() / 50)
	}
	in := new(Tensor)
	in.Resize(3, 10, 10, 3)
	for i := range in.Data {
		in.Data[i] = float32(r.NormFloat64())
	}
	return n, in
}

// plainForward follows the definition, in double precision.
func plainForward(n *Net, params []float64, in *Tensor) []float64 {
	height, width, values := in.Height, in.Width, widen(in.Data)
	for at, l := range n.layers {
		h, w := height/l.Stride, width/l.Stride
		padY, padX := ((l.Height-1)*l.Dilation+1-l.Stride)/2, ((l.Width-1)*l.Dilation+1-l.Stride)/2
		if l.Collapse {
			w, padX = 1, 0
		}
		out := make([]float64, in.Count*h*w*l.Out)
		for i := range out {
			o, x, y, picture := i%l.Out, i/l.Out%w, i/l.Out/w%h, i/l.Out/w/h
			out[i] = params[l.start+l.depth()*l.Out+o]
			for tap := range l.Height * l.Width {
				row, col := y*l.Stride-padY+tap/l.Width*l.Dilation, x*l.Stride-padX+tap%l.Width*l.Dilation
				if l.Wrap {
					row = (row + height) % height
				}
				for c := 0; c < l.in && row >= 0 && row < height && col >= 0 && col < width; c++ {
					out[i] += values[((picture*height+row)*width+col)*l.in+c] * params[l.start+(tap*l.in+c)*l.Out+o]
				}
			}
			if at < len(n.layers)-1 {
				out[i] = max(out[i], 0)
			}
		}
		height, width, values = h, w, out
	}
	return values
}

func widen(v []float32) []float64 {
	wide := make([]float64, len(v))
	for i := range v {
		wide[i] = float64(v[i])
	}
	return wide
}

func halfSquare(v []float64) (sum float64) {
	for _, x := range v {
		sum += x * x / 2
	}
	return sum
}

func TestForwardFollowsTheDefinition(t *testing.T) {
	n, in := sample()
	got, want := widen(new(Pass).Forward(n, in).Data), plainForward(n, widen(n.Params), in)
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBackwardMatchesFiniteDifferences(t *testing.T) {
	n, in := sample()
	var p Pass
	gradient := make([]float32, len(n.Params))
	p.Backward(n, p.Forward(n, in).Data, gradient) // the slope of halfSquare is its argument
	params, r := widen(n.Params), rand.New(rand.NewPCG(3, 4))
	loss := halfSquare(plainForward(n, params, in))
	for _, l := range n.layers {
		weights := l.depth() * l.Out
		for _, i := range []int{0, weights - 1, r.IntN(weights), r.IntN(weights), r.IntN(weights), weights + r.IntN(l.Out)} {
			const step = 1e-7
			i += l.start
			params[i] += step
			want := (halfSquare(plainForward(n, params, in)) - loss) / step
			params[i] -= step
			if got := float64(gradient[i]); math.Abs(got-want) > 1e-3*(1+math.Abs(want)) {
				t.Errorf("slope by parameter %d is %g, want %g", i, got, want)
			}
		}
	}
}

func TestOptimizerLowersTheLoss(t *testing.T) {
	n, in := sample()
	var p Pass
	o, gradient := NewOptimizer(n), make([]float32, len(n.Params))
	before := halfSquare(widen(p.Forward(n, in).Data))
	for range 30 {
		p.Backward(n, p.Forward(n, in).Data, gradient)
		o.Step(gradient, 0.005)
	}
	if after := halfSquare(widen(p.Forward(n, in).Data)); after > before/20 {
		t.Errorf("loss went from %g to %g", before, after)
	}
}

func TestParametersSurviveAFile(t *testing.T) {
	n, _ := sample()
	want := slices.Clone(n.Params)
	data, _ := n.MarshalBinary()
	clear(n.Params)
	if err := n.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	for i, w := range want {
		if math.Abs(float64(n.Params[i]-w)) > math.Abs(float64(w))/256 {
			t.Fatalf("parameter %d went from %g to %g", i, w, n.Params[i])
		}
	}
	if n.UnmarshalBinary(data[:len(data)-2]) == nil {
		t.Error("a short file was accepted")
	}
}
