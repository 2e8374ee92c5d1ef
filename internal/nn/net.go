// Package nn runs and trains small convolutional networks.
//
// A network is a chain of convolutions with a rectifier between each two. Each
// convolution is a matrix product: the pixels' windows times the weights.
//
// A [Net] may be read by several goroutines at once, each with a [Pass] of its own.
package nn

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// A Layer is the shape of one convolution. Its window is centred on the pixels
// that it replaces, and beyond the edges the input is zero.
type Layer struct {
	Height, Width int  // of the window, in taps
	Out           int  // channels; a multiple of 16
	Stride        int  // 0 means 1
	Dilation      int  // pixels from one tap to the next; 0 means 1
	Wrap          bool // the first row follows the last, as angles do
	Collapse      bool // the window spans the input's width, so the output is one pixel wide
}

// A Net is a chain of layers with their parameters.
type Net struct {
	// Params holds the weights and then the biases of each layer in turn.
	Params []float32
	layers []layer
}

// A layer is a Layer in its place.
type layer struct {
	Layer
	in    int // channels
	start int // of its parameters
}

// depth returns how many numbers a window holds.
func (l *layer) depth() int { return l.Height * l.Width * l.in }

// overhang returns how many pixels before the input's edges the first window starts.
func (l *layer) overhang() (left, top int) {
	if !l.Collapse {
		left = ((l.Width-1)*l.Dilation + 1 - l.Stride) / 2
	}
	return left, ((l.Height-1)*l.Dilation + 1 - l.Stride) / 2
}

// split returns the layer's part of params, or of anything laid out like them.
func (l *layer) split(params []float32) (weights, biases []float32) {
	n := l.depth() * l.Out
	return params[l.start:][:n], params[l.start+n:][:l.Out]
}

// New returns a network, with all parameters zero, for inputs of the given number of channels.
func New(channels int, layers ...Layer) *Net {
	n, size := new(Net), 0
	for _, shape := range layers {
		shape.Stride, shape.Dilation = max(shape.Stride, 1), max(shape.Dilation, 1)
		l := layer{Layer: shape, in: channels, start: size}
		n.layers = append(n.layers, l)
		size += (l.depth() + 1) * l.Out
		channels = l.Out
	}
	n.Params = make([]float32, size)
	return n
}

// Randomize draws weights that keep the size of the signal from layer to layer
// (He et al., 2015), but for small ones in the last layer.
func (n *Net) Randomize(r *rand.Rand) {
	clear(n.Params)
	for i, l := range n.layers {
		spread := math.Sqrt(2 / float64(l.depth()))
		if i == len(n.layers)-1 {
			spread /= 10
		}
		weights, _ := l.split(n.Params)
		for j := range weights {
			weights[j] = float32(r.NormFloat64() * spread)
		}
	}
}

// magic opens a file of parameters, and ends in the version of the format.
const magic = "crescent-nn\x01"

// MarshalBinary returns the parameters, each rounded to the upper half of its 32 bits.
func (n *Net) MarshalBinary() ([]byte, error) {
	data := []byte(magic)
	for _, p := range n.Params {
		data = binary.LittleEndian.AppendUint16(data, uint16((math.Float32bits(p)+1<<15)>>16))
	}
	return data, nil
}

// UnmarshalBinary reads the parameters of a network of the same shape.
func (n *Net) UnmarshalBinary(data []byte) error {
	if len(data) != len(magic)+2*len(n.Params) || string(data[:len(magic)]) != magic {
		return errors.New("not the parameters of this network")
	}
	for i := range n.Params {
		n.Params[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[len(magic)+2*i:])) << 16)
	}
	return nil
}

// A Tensor is a batch of pictures, stored pixel by pixel with the channels together.
type Tensor struct {
	Count, Height, Width, Channels int
	Data                           []float32
}

// Resize gives t a new shape, reusing its storage. The contents are then arbitrary.
func (t *Tensor) Resize(count, height, width, channels int) {
	size := count * height * width * channels
	*t = Tensor{count, height, width, channels, slices.Grow(t.Data[:0], size)[:size]}
}

// Picture returns the numbers of picture i.
func (t *Tensor) Picture(i int) []float32 {
	size := t.Height * t.Width * t.Channels
	return t.Data[i*size:][:size]
}

// At returns the channels of one pixel of picture i.
func (t *Tensor) At(i, x, y int) []float32 {
	return t.Data[((i*t.Height+y)*t.Width+x)*t.Channels:][:t.Channels]
}

func (t *Tensor) pixels() int { return t.Count * t.Height * t.Width }
