package nn

import (
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// chunk is the number of output pixels whose windows are gathered at once.
const chunk = 64

// A span is a run of numbers that a window takes from the input.
type span struct{ window, input, length int }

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
	left, top := l.overhang()
	left, top = x*l.Stride-left, y*l.Stride-top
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
