package jpeg

import (
	"encoding/binary"
	"image"
	"image/jpeg"
	"slices"

	"github.com/crescent/crescent/internal/kernel"
)

// storage is the memory of one component.
type storage struct {
	blocks  []kernel.Block // of one row of MCUs
	nonzero []uint64       // for each of them, bit k is set once a progressive scan has begun coefficient k
	pix     []byte
	whole   []byte // pix enlarged, where package image has no type for the sampling
}

func (d *Decoder) allocate(halvings int) {
	d.halvings = halvings
	for i := range d.components {
		c := &d.components[i]
		c.storage, c.grid, c.halvings = &d.storage[i], times(d.mcus(), c.sampling), halvings
		c.blocks, c.nonzero = kernel.Zeros(c.blocks, c.sampling.Y*c.grid.X), kernel.Zeros(c.nonzero, c.sampling.Y*c.grid.X)
		c.pix = kernel.ResizeUncleared(c.pix, c.stride()*c.grid.Y*c.side())
	}
}

// side is the number of samples that a block has each way, once it is reduced.
func (c *component) side() int { return 8 >> c.halvings }

func (c *component) stride() int { return c.grid.X * c.side() }

// row returns a row of blocks.
func (c *component) row(y int) []kernel.Block {
	return c.blocks[y%c.sampling.Y*c.grid.X:][:c.grid.X]
}

// transformRow turns a row of blocks into samples, and clears it.
func (d *Decoder) transformRow(c *component, y int) {
	out, width := c.pix[y*c.side()*c.stride():], 8*c.grid.X
	if c.halvings == 0 {
		kernel.InverseDCT(out, width, c.row(y), c.steps)
		return
	}
	d.strip = kernel.Resize(d.strip, 12*width)
	from, height := d.strip, 8
	kernel.InverseDCT(from, width, c.row(y), c.steps)
	for left := c.halvings; left > 0; left-- {
		to := from[height*width:]
		if left == 1 {
			to = out
		}
		for i := range height / 2 {
			kernel.Halve(to[i*width/2:][:width/2], from[2*i*width:], from[(2*i+1)*width:])
		}
		from, width, height = to, width/2, height/2
	}
}

// colourTags are what the application segments say about the components.
type colourTags struct {
	jfif, adobe bool
	transformed bool // the Adobe segment says that the first three are YCbCr
}

// subsamplings names the ratios of package image, by the pixels that share a chroma sample.
var subsamplings = map[image.Point]image.YCbCrSubsampleRatio{
	{1, 1}: image.YCbCrSubsampleRatio444,
	{2, 1}: image.YCbCrSubsampleRatio422,
	{2, 2}: image.YCbCrSubsampleRatio420,
	{1, 2}: image.YCbCrSubsampleRatio440,
	{4, 1}: image.YCbCrSubsampleRatio411,
	{4, 2}: image.YCbCrSubsampleRatio410,
}

// bounds returns those of the reduced picture.
func (f *frame) bounds() image.Rectangle {
	return image.Rectangle{Max: ceilDiv(f.size, image.Pt(1, 1).Mul(1<<f.halvings))}
}

// picture joins the components.
func (f *file) picture() (image.Image, error) {
	c, bounds := f.components, f.bounds()
	switch {
	case len(c) == 1:
		return &image.Gray{Pix: c[0].pix, Stride: c[0].stride(), Rect: bounds}, nil
	case len(c) == 4 && !f.adobe:
		return nil, jpeg.UnsupportedError("four components and no colour model")
	case len(c) == 4:
		return f.cmyk(), nil
	case !f.jfif && (f.adobe && !f.transformed || c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B'):
		img, p := image.NewRGBA(bounds), f.enlarged()
		kernel.Interleave(img.Pix, p[0], p[1], p[2], slices.Repeat([]byte{0xff}, len(p[0])))
		return img, nil
	}
	chroma := c[1].sampling
	cell := ceilDiv(f.unit, chroma)
	if ratio, ok := subsamplings[cell]; ok && c[0].sampling == f.unit && c[2].sampling == chroma && times(cell, chroma) == f.unit {
		return &image.YCbCr{Y: c[0].pix, Cb: c[1].pix, Cr: c[2].pix, YStride: c[0].stride(), CStride: c[1].stride(), SubsampleRatio: ratio, Rect: bounds}, nil
	}
	p := f.enlarged()
	return &image.YCbCr{Y: p[0], Cb: p[1], Cr: p[2], YStride: bounds.Dx(), CStride: bounds.Dx(), Rect: bounds}, nil
}

// cmyk undoes Adobe's way of storing inks inverted.
func (f *file) cmyk() *image.CMYK {
	img, p := image.NewCMYK(f.bounds()), f.enlarged()
	inverted := ^uint32(0)
	if f.transformed {
		kernel.FromYCbCr(img.Pix, p[0], p[1], p[2])
		inverted = 0xff << 24
	} else {
		kernel.Interleave(img.Pix, p[0], p[1], p[2], p[3])
	}
	for i, black := range p[3] {
		pixel := img.Pix[4*i : 4*i+4]
		binary.LittleEndian.PutUint32(pixel, (binary.LittleEndian.Uint32(pixel)&0xffffff|uint32(black)<<24)^inverted)
	}
	return img
}

// enlarged returns each component with one sample for every pixel.
func (f *frame) enlarged() (planes [maxComponents][]byte) {
	size := f.bounds().Size()
	for i := range f.components {
		c := &f.components[i]
		c.whole = kernel.Resize(c.whole, size.X*size.Y)
		for y := range size.Y {
			from, to := c.pix[y*c.sampling.Y/f.unit.Y*c.stride():], c.whole[y*size.X:][:size.X]
			if c.sampling.X == f.unit.X {
				copy(to, from)
				continue
			}
			for x := range to {
				to[x] = from[uint32(x*c.sampling.X)/uint32(f.unit.X)]
			}
		}
		planes[i] = c.whole
	}
	return planes
}
