package nn

import (
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// An Optimizer moves a network's parameters down their gradient. The weights of inner
// layers follow Muon (Jordan et al., 2024), which gives every direction of a matrix the
// same step and so trains a plain chain of layers quickly without normalising them.
// The rest follow Adam (Kingma and Ba, 2015).
type Optimizer struct {
	net          *Net
	mean, square []float32 // running averages of the gradient
	steps        int
}

const (
	momentum    = 0.9
	memory      = 0.99 // of the mean square
	weightDecay = 0.04
)

// NewOptimizer returns an optimizer for n.
func NewOptimizer(n *Net) *Optimizer {
	return &Optimizer{net: n, mean: make([]float32, len(n.Params)), square: make([]float32, len(n.Params))}
}

// Step changes each parameter by something of the order of rate, and clears gradient.
func (o *Optimizer) Step(gradient []float32, rate float64) {
	o.steps++
	for i, g := range gradient {
		// The floor keeps the averages of dead units from becoming subnormal, which is slow.
		o.mean[i] = momentum*o.mean[i] + (1-momentum)*g + 1e-16
	}
	for i := range o.net.layers {
		l := &o.net.layers[i]
		biases := l.start + l.depth()*l.Out
		if i == len(o.net.layers)-1 {
			o.adam(gradient, l.start, biases, rate/2)
		} else {
			o.muon(gradient, l, rate)
		}
		o.adam(gradient, biases, biases+l.Out, rate)
	}
	clear(gradient)
}

func (o *Optimizer) adam(gradient []float32, from, to int, rate float64) {
	rate *= math.Sqrt(1-math.Pow(memory, float64(o.steps))) / (1 - math.Pow(momentum, float64(o.steps)))
	for i := from; i < to; i++ {
		o.square[i] = memory*o.square[i] + (1-memory)*gradient[i]*gradient[i] + 1e-16
		o.net.Params[i] -= float32(rate * float64(o.mean[i]) / math.Sqrt(float64(o.square[i])))
	}
}

func (o *Optimizer) muon(gradient []float32, l *layer, rate float64) {
	weights, _ := l.split(o.net.Params)
	step, _ := l.split(gradient)
	mean, _ := l.split(o.mean)
	for i, m := range mean {
		step[i] = momentum*m + (1-momentum)*step[i]
	}
	orthogonalize(step, l.depth(), l.Out)
	size := float32(rate * 0.2 * math.Sqrt(float64(max(l.depth(), l.Out))))
	keep := float32(1 - rate*weightDecay)
	for i, s := range step {
		weights[i] = keep*weights[i] - size*s
	}
}

// orthogonalize brings the singular values of x near 1 by Newton-Schulz iteration.
func orthogonalize(x []float32, rows, cols int) {
	const a, b, c = 3.4445, -4.7750, 2.0315
	norm := 1e-30
	for _, v := range x {
		norm += float64(v) * float64(v)
	}
	scale := float32(1 / math.Sqrt(norm))
	for i := range x {
		x[i] *= scale
	}
	gram, poly, next := make([]float32, cols*cols), make([]float32, cols*cols), make([]float32, len(x))
	for range 4 {
		clear(gram)
		clear(poly)
		clear(next)
		kernel.MulAdd(gram, kernel.Dense(x, rows, cols).T(), x, cols)
		kernel.MulAdd(poly, kernel.Dense(gram, cols, cols), gram, cols)
		for i, g := range gram {
			poly[i] = b*g + c*poly[i]
		}
		for i := range cols {
			poly[i*cols+i] += a
		}
		kernel.MulAdd(next, kernel.Dense(x, rows, cols), poly, cols)
		copy(x, next)
	}
}
