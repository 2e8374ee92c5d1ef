package frame

import (
	"image"
	"math"

	"github.com/crescent/crescent/internal/fax"
	"github.com/crescent/crescent/internal/pixels"
)

func (p *tiffPage) faxCoding() fax.Coding {
	const twoDimensional = 1 << 0 // in T4Options
	switch {
	case p.compression == tiffHuffman:
		return fax.Huffman
	case p.compression == tiffGroup4:
		return fax.Group4
	case p.value(tagT4Options, 0)&twoDimensional != 0:
		return fax.Group3TwoD
	}
	return fax.Group3
}

// decodeFax decodes each strip or tile into its place. The runs that a fax calls white are zeros.
func (p *tiffPage) decodeFax(blocks [][]byte) (image.Image, error) {
	side := func(tag tiffTag, otherwise int) int {
		if n := p.value(tag, 0); n > 0 {
			return int(min(n, math.MaxInt32/2))
		}
		return otherwise
	}
	block := image.Pt(p.size.X, side(tagRowsPerStrip, p.size.Y))
	if p.has(tagTileWidth) {
		block = image.Pt(side(tagTileWidth, p.size.X), side(tagTileHeight, p.size.Y))
	}
	across, down := (p.size.X-1)/block.X+1, (p.size.Y-1)/block.Y+1
	if len(blocks) < across*down {
		return nil, errNoPixels
	}
	img := pixels.SizeGray(nil, image.Rectangle{Max: p.size})
	for i, data := range blocks[:across*down] {
		place := image.Rectangle{Max: block}.Add(image.Pt(i%across*block.X, i/across*block.Y))
		if err := fax.Decode(img.SubImage(place).(*image.Gray), data, p.faxCoding(), block.X, p.photometric != tiffWhiteIsZero); err != nil {
			return nil, err
		}
	}
	return p.single(img.Pix), nil
}
