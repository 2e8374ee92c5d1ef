package frame

import (
	"image"
	"image/color"
	"slices"

	"github.com/crescent/crescent/internal/msg"
)

// The layouts in this file are decoded as grey pictures of their raw samples,
// which are then put together.

// decodeGrey decodes the page as if it had one sample of so many bits to a pixel,
// and so many pixels for each per that it has. It returns the samples row by row,
// those of 16 bits with the high byte first.
func (p tiffPage) decodeGrey(bits, pixels, per int) ([]uint8, error) {
	p.tiffDirectory = p.clone()
	p.set(tagPhotometric, tiffBlackIsZero)
	p.set(tagBitsPerSample, uint32(bits))
	p.set(tagSamplesPerPixel, 1)
	p.set(tagExtraSamples)
	p.set(tagColorMap)
	for _, tag := range []tiffTag{tagWidth, tagTileWidth} {
		if p.has(tag) {
			p.set(tag, uint32((int64(p.value(tag, 0))*int64(pixels)+int64(per-1))/int64(per)))
		}
	}
	img, err := p.decode()
	switch img := img.(type) {
	case *image.Gray:
		return img.Pix, err
	case *image.Gray16:
		return img.Pix, err
	}
	return nil, err
}

func invert(pix []uint8) {
	for i, v := range pix {
		pix[i] = ^v
	}
}

// decodeSingle decodes grey levels, or indices into a palette.
func (p *tiffPage) decodeSingle() (image.Image, error) {
	bits, perByte := p.bits, 1
	if bits == 2 || bits == 4 {
		bits, perByte = 8, 8/bits
	}
	pix, err := p.decodeGrey(bits, 1, perByte)
	if err != nil {
		return nil, err
	}
	if perByte > 1 {
		pix = unpack(pix, p.size, p.bits)
	}
	if p.photometric == tiffWhiteIsZero {
		invert(pix)
	}
	return p.single(pix), nil
}

// single makes a picture of levels, or of indices that are scaled as levels are.
func (p *tiffPage) single(pix []uint8) image.Image {
	bounds := image.Rectangle{Max: p.size}
	switch {
	case p.photometric == tiffPalette:
		for i, v := range pix {
			pix[i] = v >> (8 - p.bits)
		}
		return &image.Paletted{Pix: pix, Stride: p.size.X, Rect: bounds, Palette: p.palette()}
	case p.bits == 16:
		return &image.Gray16{Pix: pix, Stride: 2 * p.size.X, Rect: bounds}
	}
	return &image.Gray{Pix: pix, Stride: p.size.X, Rect: bounds}
}

// unpack widens samples of fewer than 8 bits, whose rows start on a byte, to
// levels from 0 to 255.
func unpack(packed []uint8, size image.Point, bits int) []uint8 {
	pix, stride, most := make([]uint8, size.X*size.Y), len(packed)/size.Y, uint8(1<<bits-1)
	for y := range size.Y {
		from, to, gain := packed[y*stride:], pix[y*size.X:][:size.X], 255/most
		for x := range to {
			to[x] = from[x*bits>>3] >> (8 - bits - x*bits&7) & most * gain
		}
	}
	return pix
}

func (p *tiffPage) palette() color.Palette {
	levels, gain := p.values(tagColorMap), uint32(1)
	if !slices.ContainsFunc(levels, func(v uint32) bool { return v > 0xff }) {
		gain = 0x101 // old writers store 8 bits where 16 belong
	}
	n := len(levels) / 3
	palette := make(color.Palette, min(n, 256))
	for i := range palette {
		palette[i] = color.RGBA64{uint16(gain * levels[i]), uint16(gain * levels[n+i]), uint16(gain * levels[2*n+i]), 0xffff}
	}
	return palette
}

// decodePlanar decodes a page that stores each of its channels apart.
func (p *tiffPage) decodePlanar() (image.Image, error) {
	offsets, counts := p.values(p.offsets), p.values(p.counts)
	n := len(offsets) / p.samples
	if n*p.samples != len(offsets) {
		return nil, msg.New("the TIFF's planes differ in size")
	}
	planes := make([][]uint8, p.samples)
	for i := range planes {
		plane := *p
		plane.tiffDirectory = p.clone()
		plane.set(p.offsets, offsets[i*n:][:n]...)
		plane.set(p.counts, counts[i*n:][:n]...)
		var err error
		if planes[i], err = plane.decodeGrey(p.bits, 1, 1); err != nil {
			return nil, err
		}
	}
	return p.merge(planes, p.bits/8), nil
}

// decodeGreyAlpha decodes pixels of two samples as a picture of twice the width.
func (p *tiffPage) decodeGreyAlpha() (image.Image, error) {
	differenced := p.value(tagPredictor, 1) == 2
	p.set(tagPredictor) // the decoder would add each sample to its neighbour of the other kind
	pix, err := p.decodeGrey(p.bits, 2, 1)
	if err != nil {
		return nil, err
	}
	depth := p.bits / 8
	if differenced {
		tileWidth := int(p.value(tagTileWidth, 0))
		if tileWidth == 0 {
			tileWidth = p.size.X
		}
		for row := range slices.Chunk(pix, 2*depth*p.size.X) {
			for run := range slices.Chunk(row, 2*depth*tileWidth) {
				accumulate(run, depth, 2*depth)
			}
		}
	}
	return p.merge([][]uint8{pix, pix[depth:]}, 2*depth), nil
}

// accumulate adds to each sample of depth bytes the one that is step bytes before it.
func accumulate(run []uint8, depth, step int) {
	for at := step; at < len(run); at += depth {
		for i, sum := at+depth-1, 0; i >= at; i-- {
			sum = sum>>8 + int(run[i]) + int(run[i-step])
			run[i] = uint8(sum)
		}
	}
}

// merge makes a picture of channels whose samples are step bytes apart.
func (p *tiffPage) merge(channels [][]uint8, step int) image.Image {
	if p.colours() == 1 {
		channels = [][]uint8{channels[0], channels[0], channels[0], channels[1]}
	}
	if p.photometric != tiffCMYK && p.alpha() == tiffUnspecified {
		channels = channels[:3]
	}
	pix, depth := interleave(channels, p.size, p.bits/8, step), p.bits/8
	if p.photometric == tiffWhiteIsZero {
		for pixel := range slices.Chunk(pix, 4*depth) {
			invert(pixel[:3*depth])
		}
	}
	stride, bounds := 4*depth*p.size.X, image.Rectangle{Max: p.size}
	switch straight := p.alpha() == tiffAlpha; {
	case p.photometric == tiffCMYK:
		return &image.CMYK{Pix: pix, Stride: stride, Rect: bounds}
	case straight && depth == 2:
		return &image.NRGBA64{Pix: pix, Stride: stride, Rect: bounds}
	case straight:
		return &image.NRGBA{Pix: pix, Stride: stride, Rect: bounds}
	case depth == 2:
		return &image.RGBA64{Pix: pix, Stride: stride, Rect: bounds}
	}
	return &image.RGBA{Pix: pix, Stride: stride, Rect: bounds}
}

// interleave returns pixels of four samples, each of depth bytes, from channels
// whose samples are step bytes apart. Without a fourth channel they are opaque.
func interleave(channels [][]uint8, size image.Point, depth, step int) []uint8 {
	pix := slices.Repeat([]uint8{0xff}, 4*depth*size.X*size.Y)
	for c, channel := range channels {
		for b := range depth {
			for from, to := b, c*depth+b; to < len(pix); from, to = from+step, to+4*depth {
				pix[to] = channel[from]
			}
		}
	}
	return pix
}

// makeOpaque fills the alpha of a picture whose fourth sample is only padding.
func makeOpaque(img image.Image) {
	var pix []uint8
	depth := 1
	switch img := img.(type) {
	case *image.RGBA:
		pix = img.Pix
	case *image.NRGBA:
		pix = img.Pix
	case *image.RGBA64:
		pix, depth = img.Pix, 2
	}
	for at := 3 * depth; at < len(pix); at += 4 * depth {
		pix[at], pix[at+depth-1] = 0xff, 0xff
	}
}
