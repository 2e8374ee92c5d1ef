package nn

import (
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// chunk is the number of output pixels whose windows are gathered at once.
const chunk = 64

// A Pass holds the storage for running a network, and keeps it for the next run.
// The zero Pass is ready to use.
type Pass struct {
	values  []Tensor // the input, then the output of each layer
	windows []float32
	spans   []span

	slopes  [2]Tensor // of the loss, by the values of two neighbouring layers
	flipped []float32
}

// A span is a run of numbers that a window takes from the input.
type span struct{ window, input, length int }

// Forward runs n on a batch. The result is valid until p is used again.
func (p *Pass) Forward(n *Net, input *Tensor) *Tensor {
	p.values = slices.Grow(p.values[:0], len(n.layers)+1)[:len(n.layers)+1]
	p.values[0] = *input
	for i := range n.layers {
		l, in, out := &n.layers[i], &p.values[i], &p.values[i+1]
		width := in.Width / l.Stride
		if l.Collapse {
			width = 1
		}
		out.Resize(in.Count, in.Height/l.Stride, width, l.Out)
		weights, biases := l.split(n.Params)
		for first := 0; first < out.pixels(); first += chunk {
			windows := p.gather(l, in, out, first)
			sums := out.Data[first*l.Out:][:windows.Rows*l.Out]
			for done := copy(sums, biases); done < len(sums); {
				done += copy(sums[done:], sums[:done])
			}
			kernel.MulAdd(sums, windows, weights, l.Out)
			if i < len(n.layers)-1 {
				kernel.KeepPositive(sums, sums)
			}
		}
	}
	return &p.values[len(n.layers)]
}

// Features returns what the last layer saw in the latest call of Forward.
func (p *Pass) Features() *Tensor { return &p.values[len(p.values)-2] }

// Backward follows Forward. Given the slope of a loss by each number of the output,
// it adds to gradient the slope by each of n.Params.
func (p *Pass) Backward(n *Net, slope, gradient []float32) {
	for i := len(n.layers) - 1; i >= 0; i-- {
		l, in, out := &n.layers[i], &p.values[i], &p.values[i+1]
		byWeights, byBiases := l.split(gradient)
		byInput := &p.slopes[i%2]
		if i > 0 {
			byInput.Resize(in.Count, in.Height, in.Width, in.Channels)
			clear(byInput.Data)
			weights, _ := l.split(n.Params)
			p.flipped = transpose(p.flipped, weights, l.depth(), l.Out)
		}
		for first := 0; first < out.pixels(); first += chunk {
			windows := p.gather(l, in, out, first)
			bySums := kernel.Dense(slope[first*l.Out:], windows.Rows, l.Out)
			kernel.MulAdd(byWeights, windows.T(), bySums.Data, l.Out)
			for pixel := range slices.Chunk(bySums.Data, l.Out) {
				kernel.AddFloats(byBiases, pixel)
			}
			if i == 0 {
				continue
			}
			clear(windows.Data)
			kernel.MulAdd(windows.Data, bySums, p.flipped, l.depth())
			for _, s := range p.spans {
				kernel.AddFloats(byInput.Data[s.input:], windows.Data[s.window:][:s.length])
			}
		}
		if i > 0 {
			kernel.KeepPositive(byInput.Data, in.Data)
			slope = byInput.Data
		}
	}
}

// gather returns the windows of the chunk of out that starts at pixel first, one to
// a row, and leaves in p.spans where they came from.
func (p *Pass) gather(l *layer, in, out *Tensor, first int) kernel.Matrix {
	count := min(chunk, out.pixels()-first)
	p.windows = slices.Grow(p.windows[:0], count*l.depth())[:count*l.depth()]
	clear(p.windows)
	p.spans = p.spans[:0]
	x, y, picture := first%out.Width, first/out.Width%out.Height, first/out.Width/out.Height
	for i := range count {
		p.spans = l.appendSpans(p.spans, in, i*l.depth(), picture, x, y)
		if x++; x == out.Width {
			if x, y = 0, y+1; y == out.Height {
				y, picture = 0, picture+1
			}
		}
	}
	for _, s := range p.spans {
		copy(p.windows[s.window:][:s.length], in.Data[s.input:])
	}
	return kernel.Dense(p.windows, count, l.depth())
}

// appendSpans appends the parts of in that make the window of one output pixel.
func (l *layer) appendSpans(spans []span, in *Tensor, window, picture, x, y int) []span {
	top := y*l.Stride - ((l.Height-1)*l.Dilation+1-l.Stride)/2
	left := x*l.Stride - ((l.Width-1)*l.Dilation+1-l.Stride)/2
	if l.Collapse {
		left = 0
	}
	for i := range l.Height {
		row := top + i*l.Dilation
		if row < 0 || row >= in.Height {
			if !l.Wrap {
				continue
			}
			row = (row + in.Height) % in.Height
		}
		to, from := window+i*l.Width*l.in, ((picture*in.Height+row)*in.Width+left)*l.in
		if l.Dilation == 1 {
			lo, hi := max(-left, 0), min(l.Width, in.Width-left)
			spans = append(spans, span{to + lo*l.in, from + lo*l.in, (hi - lo) * l.in})
			continue
		}
		for j := range l.Width {
			if col := left + j*l.Dilation; col >= 0 && col < in.Width {
				spans = append(spans, span{to + j*l.in, from + j*l.Dilation*l.in, l.in})
			}
		}
	}
	return spans
}

// transpose returns the transpose of a matrix stored row by row, in the storage of dst.
func transpose(dst, src []float32, rows, cols int) []float32 {
	const band = 16 // rows that share their cache lines in dst
	dst = slices.Grow(dst[:0], len(src))[:len(src)]
	for top := 0; top < rows; top += band {
		from := src[top*cols:]
		for j := range cols {
			to := dst[j*rows+top:][:min(band, rows-top)]
			for i := range to {
				to[i] = from[i*cols+j]
			}
		}
	}
	return dst
}
