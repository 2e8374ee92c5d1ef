package frame

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/hhrutter/tiff"

	"github.com/crescent/crescent/internal/msg"
)

// The TIFF decoder passes over some fields and misreads others, without an error.
// So it never sees a file's own directory. We read that, refuse by name what the
// decoder cannot do, and hand it a plain directory of a kind that it gets right.
// The fax codings do not go through it.

// The values of the field Compression.
const (
	tiffRaw        = 1
	tiffHuffman    = 2 // CCITT's run lengths, each row starting on a byte
	tiffGroup3     = 3
	tiffGroup4     = 4
	tiffLZW        = 5
	tiffOldJPEG    = 6
	tiffJPEG       = 7
	tiffDeflate    = 8
	tiffPackBits   = 32773
	tiffOldDeflate = 32946
)

// The values of the field PhotometricInterpretation.
const (
	tiffWhiteIsZero = 0
	tiffBlackIsZero = 1
	tiffRGB         = 2
	tiffPalette     = 3
	tiffCMYK        = 5
	tiffYCbCr       = 6
)

// The values of the field ExtraSamples.
const (
	tiffUnspecified   = 0
	tiffPremultiplied = 1
	tiffAlpha         = 2
)

// A tiffPage is one picture of a file.
type tiffPage struct {
	*tiffDirectory
	size                     image.Point
	samples, bits            int // to a pixel, and to a sample
	compression, photometric uint32
	offsets, counts          tiffTag // the fields that list the strips or tiles
}

func readTIFFPage(data []byte) (*tiffPage, error) {
	d, err := readTIFFDirectory(data)
	if err != nil {
		return nil, err
	}
	return newTIFFPage(d)
}

func newTIFFPage(d tiffDirectory) (*tiffPage, error) {
	number := func(tag tiffTag, otherwise uint32) int { return int(min(d.value(tag, otherwise), math.MaxInt32)) }
	p := &tiffPage{
		tiffDirectory: &d,
		size:          image.Pt(number(tagWidth, 0), number(tagHeight, 0)),
		samples:       number(tagSamplesPerPixel, uint32(max(1, len(d.values(tagBitsPerSample))))),
		bits:          number(tagBitsPerSample, 1),
		compression:   max(d.value(tagCompression, tiffRaw), tiffRaw),
		offsets:       tagStripOffsets, counts: tagStripByteCounts,
	}
	if d.has(tagTileOffsets) {
		p.offsets, p.counts = tagTileOffsets, tagTileByteCounts
	}
	switch {
	case p.isFax():
		p.photometric = d.value(tagPhotometric, tiffWhiteIsZero)
	case p.samples >= 3:
		p.photometric = d.value(tagPhotometric, tiffRGB)
	default:
		p.photometric = d.value(tagPhotometric, tiffBlackIsZero)
	}
	for _, tag := range []tiffTag{tagBitsPerSample, tagColorMap, p.offsets, p.counts} {
		if stored, size := d.stored(tag); size > 0 && stored == nil {
			return nil, io.ErrUnexpectedEOF
		}
	}
	if feature := p.unsupported(); feature != "" {
		return nil, unsupportedError(feature)
	}
	return p, nil
}

func (p *tiffPage) isFax() bool  { return tiffHuffman <= p.compression && p.compression <= tiffGroup4 }
func (p *tiffPage) isJPEG() bool { return p.compression == tiffJPEG || p.compression == tiffOldJPEG }

// colours is how many of a pixel's samples are not alpha, or 0 in a colour space
// that is not read.
func (p *tiffPage) colours() int {
	switch p.photometric {
	case tiffWhiteIsZero, tiffBlackIsZero, tiffPalette:
		return 1
	case tiffRGB, tiffYCbCr:
		return 3
	case tiffCMYK:
		return 4
	}
	return 0
}

// unsupported names what keeps a valid file from being read, if anything does.
func (p *tiffPage) unsupported() string {
	switch p.compression {
	case tiffRaw, tiffHuffman, tiffGroup3, tiffGroup4, tiffLZW, tiffOldJPEG, tiffJPEG, tiffDeflate, tiffPackBits, tiffOldDeflate:
	default:
		names := map[uint32]string{34661: "JBIG", 34712: "JPEG 2000", 34925: "LZMA", 50000: "Zstandard", 50001: "WebP", 50002: "JPEG XL"}
		if name, ok := names[p.compression]; ok {
			return name + " compression"
		}
		return fmt.Sprintf("compression method %d", p.compression)
	}
	differs := func(bits uint32) bool { return int(bits) != p.bits }
	switch extra := p.samples - p.colours(); {
	case p.has(tagDNGVersion), p.has(tagSubIFDs) && p.value(tagSubfileType, 0)&1 != 0: // the first picture is a thumbnail
		return "a camera's raw data"
	case p.value(tagSampleFormat, 1) != 1:
		return "signed or floating-point samples"
	case p.compression == tiffLZW && p.hasOldLZW():
		return "old-style LZW compression"
	case p.colours() == 0:
		return fmt.Sprintf("colours other than grey, RGB or CMYK (kind %d)", p.photometric)
	case p.photometric == tiffYCbCr && (!p.isJPEG() || p.isPlanar()):
		return "YCbCr colours that are not one JPEG"
	case p.photometric == tiffCMYK && p.isJPEG() && !p.isPlanar():
		return "CMYK colours in JPEG compression"
	case extra < 0, extra > 1, extra == 1 && (p.photometric > tiffRGB || p.isJPEG()):
		return fmt.Sprintf("%d samples to a pixel", p.samples)
	case slices.ContainsFunc(p.values(tagBitsPerSample), differs):
		return "samples of different sizes"
	case !p.hasReadableDepth():
		return fmt.Sprintf("%d bits to a sample", p.bits)
	}
	return ""
}

// hasOldLZW reports whether the codes are packed from the low bit up, as they were before
// TIFF 5.0. The first code, which is always 256, then leaves the first byte zero.
func (p *tiffPage) hasOldLZW() bool {
	at := int64(p.value(p.offsets, 0))
	if at+2 > int64(len(p.file)) || p.file[at] != 0 {
		return false
	}
	if p.lowBitFirst() {
		return p.file[at+1]&0x80 != 0
	}
	return p.file[at+1]&1 != 0
}

func (p *tiffPage) lowBitFirst() bool { return p.value(tagFillOrder, 1) == 2 && !p.isJPEG() }

func (p *tiffPage) hasReadableDepth() bool {
	switch p.bits {
	case 1:
		return p.samples == 1 && !p.isJPEG()
	case 2, 4:
		return p.samples == 1 && !p.isJPEG() && !p.isFax()
	case 8:
		return !p.isFax()
	case 16:
		return p.photometric <= tiffRGB && !p.isJPEG() && !p.isFax()
	}
	return false
}

func (p *tiffPage) isPlanar() bool { return p.samples > 1 && p.value(tagPlanar, 1) == 2 }

func tiffConfig(data []byte) (image.Config, error) {
	p, err := readTIFFPage(data)
	if err != nil {
		return image.Config{}, err
	}
	return image.Config{Width: p.size.X, Height: p.size.Y}, nil
}

func tiffHasMore(data []byte) bool {
	d, _ := readTIFFDirectory(data) // the file has been decoded
	return d.next != 0
}

func decodeTIFF(data []byte) (image.Image, error) {
	p, err := readTIFFPage(data)
	if err != nil {
		return nil, err
	}
	return p.picture(new([]byte))
}

// picture decodes the page, and leaves its file unchanged. If it needs a copy of that to work
// on, it keeps one in scratch, which serves the file's other pages too.
func (p *tiffPage) picture(scratch *[]byte) (image.Image, error) {
	blocks, err := p.blocks()
	if err != nil {
		return nil, err
	}
	if p.isFax() {
		return p.decodeFax(blocks)
	}
	if *scratch == nil {
		room := 16<<10 + len(p.file)/64 // for the new directory, so that the file is seldom copied again
		*scratch = append(make([]byte, 0, len(p.file)+room), p.file...)
	}
	if err := p.normalize(*scratch, blocks); err != nil {
		return nil, err
	}
	switch {
	case p.samples == 1:
		return p.decodeSingle()
	case p.isPlanar():
		return p.decodePlanar()
	case p.samples == 2:
		return p.decodeGreyAlpha()
	}
	img, err := p.decode()
	if err == nil && p.samples == 4 && p.photometric == tiffRGB && p.alpha() == tiffUnspecified {
		makeOpaque(img)
	}
	return img, err
}

// alpha is the meaning of a sample beyond the colours.
func (p *tiffPage) alpha() uint32 { return p.value(tagExtraSamples, tiffPremultiplied) }

// blocks returns the data of each strip or tile, with the high bit first.
func (p *tiffPage) blocks() ([][]byte, error) {
	offsets, counts, size := p.values(p.offsets), p.values(p.counts), int64(len(p.file))
	if len(offsets) == 1 && len(counts) == 0 && int64(offsets[0]) < size {
		counts = []uint32{uint32(size) - offsets[0]}
	}
	if len(offsets) == 0 || len(counts) < len(offsets) {
		return nil, errNoPixels
	}
	// Blocks may share their data, but a file that does so throughout would cost
	// time out of all proportion to its size.
	budget := 2*size + 8*int64(p.size.X)*int64(p.size.Y)
	blocks := make([][]byte, len(offsets))
	for i, at := range offsets {
		end := int64(at) + int64(counts[i])
		if end > size && (p.compression != tiffRaw || int64(at) > size) {
			return nil, io.ErrUnexpectedEOF
		}
		blocks[i] = p.file[at:min(end, size)] // some writers overstate a last raw strip
		if budget -= int64(len(blocks[i])); budget < 0 {
			return nil, msg.New("the TIFF's strips overlap")
		}
		if p.lowBitFirst() {
			blocks[i] = slices.Clone(blocks[i])
			for j, b := range blocks[i] {
				blocks[i][j] = bits.Reverse8(b)
			}
		}
	}
	return blocks, nil
}

var errNoPixels = msg.New("the TIFF does not say where its pixels are")

// normalize spells out the defaults, and takes out of the page what the decoder
// would ignore or misapply. It moves the page to a copy of its file, and writes the blocks there.
func (p *tiffPage) normalize(scratch []byte, blocks [][]byte) error {
	offsets, counts := p.values(p.offsets), make([]uint32, len(blocks))
	p.file = scratch
	for i, at := range offsets {
		counts[i] = uint32(copy(p.file[at:], blocks[i]))
	}
	p.set(p.offsets, offsets...)
	p.set(p.counts, counts...)
	p.set(tagFillOrder)
	p.set(tagCompression, p.compression)
	p.set(tagPhotometric, p.photometric)
	p.set(tagBitsPerSample, slices.Repeat([]uint32{uint32(p.bits)}, p.samples)...)
	if p.compression != tiffLZW && p.compression != tiffDeflate && p.compression != tiffOldDeflate {
		p.set(tagPredictor)
	}
	if predictor := p.value(tagPredictor, 1); predictor > 2 || predictor == 2 && p.bits < 8 {
		return unsupportedError(fmt.Sprintf("predictor %d for %d-bit samples", predictor, p.bits))
	}
	return nil
}

// decode runs the decoder on the directory as it stands.
func (p *tiffPage) decode() (image.Image, error) {
	img, err := tiff.Decode(bytes.NewReader(p.rewrite()))
	if feature := tiff.UnsupportedError(""); errors.As(err, &feature) {
		return nil, unsupportedError(feature)
	}
	if err != nil && p.compression == tiffOldJPEG {
		return nil, unsupportedError("old-style JPEG compression")
	}
	return img, err
}
