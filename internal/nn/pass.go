package nn

import (
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// A Pass holds the storage for running a network, and keeps it for the next run.
// The zero Pass is ready to use.
type Pass struct {
	values []Tensor // the input, then the output of each layer
	padded Tensor
	conv   kernel.Convolution

	// For Backward:
	windows []float32
	spans   []span
	slopes  [2]Tensor // of the loss, by the values of two neighbouring layers
	flipped []float32
}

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
		in = p.pad(l, in, out)
		p.aim(l, in, out)
		p.conv.Weights, p.conv.Biases = l.split(n.Params)
		p.conv.Rectify = i < len(n.layers)-1
		kernel.Convolve(out.Data, in.Data, &p.conv)
	}
	return &p.values[len(n.layers)]
}

// Features returns what the last layer saw in the latest call of Forward.
func (p *Pass) Features() *Tensor { return &p.values[len(p.values)-2] }

// pad returns in with a border, so that it holds every window whole, the first at its corner.
func (p *Pass) pad(l *layer, in, out *Tensor) *Tensor {
	if l.Height == 1 && l.Width == 1 {
		return in
	}
	left, top := l.overhang()
	extent := func(pixels, taps int) int { return (pixels-1)*l.Stride + (taps-1)*l.Dilation + 1 }
	padded := &p.padded
	padded.Resize(in.Count, extent(out.Height, l.Height), max(extent(out.Width, l.Width), left+in.Width), in.Channels)
	stride, length := padded.Width*in.Channels, in.Width*in.Channels
	for i := range padded.Count * padded.Height {
		row, y := padded.Data[i*stride:][:stride], i%padded.Height-top
		if l.Wrap {
			y = (y + in.Height) % in.Height
		} else if y < 0 || y >= in.Height {
			clear(row)
			continue
		}
		clear(row[:left*in.Channels])
		copy(row[left*in.Channels:], in.Picture(i / padded.Height)[y*length:][:length])
		clear(row[left*in.Channels+length:])
	}
	return padded
}

// aim tells p.conv where the windows lie in a padded input.
func (p *Pass) aim(l *layer, in, out *Tensor) {
	c := &p.conv
	c.Windows, c.Runs = c.Windows[:0], c.Runs[:0]
	for picture := range out.Count {
		for y := range out.Height {
			for x := range out.Width {
				c.Windows = append(c.Windows, int32(((picture*in.Height+y*l.Stride)*in.Width+x*l.Stride)*l.in))
			}
		}
	}
	taps := l.Width // to a run
	if l.Dilation > 1 {
		taps = 1
	}
	c.Length = taps * l.in
	for y := range l.Height {
		for x := 0; x < l.Width; x += taps {
			c.Runs = append(c.Runs, int32((y*in.Width+x)*l.Dilation*l.in))
		}
	}
}
