package frame

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"math"

	"github.com/crescent/crescent/internal/msg"
)

// A netpbmHeader describes a PBM, PGM or PPM picture, whose samples follow it
// uncompressed.
type netpbmHeader struct {
	size     image.Point
	text     bool // the samples are decimal numbers
	bitmap   bool // they are bits, and 1 is black
	channels int
	most     int // the value of white
}

var errNetpbm = msg.New("the Netpbm file holds something other than a number in range")

func isNetpbm(head []byte) bool {
	return len(head) >= 3 && head[0] == 'P' && '1' <= head[1] && head[1] <= '6' && (isSpace(head[2]) || head[2] == '#')
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func readNetpbmHeader(r *bufio.Reader) (h netpbmHeader, err error) {
	magic, err := r.Peek(3)
	if err != nil {
		return h, err
	}
	if !isNetpbm(magic) {
		return h, errNetpbm
	}
	kind := magic[1] - '1'
	h = netpbmHeader{text: kind < 3, bitmap: kind%3 == 0, channels: 1, most: 1}
	if kind%3 == 2 {
		h.channels = 3
	}
	_, _ = r.Discard(2) // they have been peeked
	if h.size.X, err = netpbmNumber(r, math.MaxInt32); err != nil {
		return h, err
	}
	if h.size.Y, err = netpbmNumber(r, math.MaxInt32); err != nil || h.bitmap {
		return h, err
	}
	if h.most, err = netpbmNumber(r, math.MaxUint16); err == nil && h.most == 0 {
		err = errNetpbm
	}
	return h, err
}

// netpbmByte reads a byte, taking a comment for the line break that ends it.
func netpbmByte(r *bufio.Reader) (byte, error) {
	b, err := r.ReadByte()
	for comment := b == '#'; comment && err == nil && b != '\n' && b != '\r'; {
		b, err = r.ReadByte()
	}
	return b, err
}

// netpbmWord reads the first byte after any white space.
func netpbmWord(r *bufio.Reader) (byte, error) {
	for {
		if b, err := netpbmByte(r); err != nil || !isSpace(b) {
			return b, noEOF(err)
		}
	}
}

// netpbmNumber reads a number up to most, and the one space after it.
func netpbmNumber(r *bufio.Reader, most int) (int, error) {
	b, err := netpbmWord(r)
	if err != nil {
		return 0, err
	}
	var n int64
	for ; err == nil && !isSpace(b); b, err = netpbmByte(r) {
		if n = 10*n + int64(b-'0'); b < '0' || b > '9' || n > int64(most) {
			return 0, errNetpbm
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return int(n), err
}

// depth is the bytes of a sample.
func (h *netpbmHeader) depth() int {
	if h.most > math.MaxUint8 {
		return 2
	}
	return 1
}

// read reads the samples, and stretches them so that white has all bits set.
func (h *netpbmHeader) read(r *bufio.Reader) (image.Image, error) {
	depth, bounds := h.depth(), image.Rectangle{Max: h.size}
	pix, err := h.samples(r)
	switch {
	case err != nil:
		return nil, noEOF(err)
	case h.bitmap:
		invert(pix)
	case h.most != math.MaxUint8 && h.most != math.MaxUint16:
		most, white := uint32(h.most), uint32(1<<(8*depth)-1)
		for at := 0; at < len(pix); at += depth {
			v := uint32(pix[at])<<(8*depth-8) | uint32(pix[at+depth-1])
			if v > most {
				return nil, errNetpbm
			}
			v = (v*white + most/2) / most
			pix[at], pix[at+depth-1] = uint8(v>>8), uint8(v)
		}
	}
	if h.channels == 3 {
		pix = interleave([][]uint8{pix, pix[depth:], pix[2*depth:]}, h.size, depth, 3*depth)
	}
	switch stride := len(pix) / h.size.Y; {
	case h.channels == 3 && depth == 2:
		return &image.RGBA64{Pix: pix, Stride: stride, Rect: bounds}, nil
	case h.channels == 3:
		return &image.RGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
	case depth == 2:
		return &image.Gray16{Pix: pix, Stride: stride, Rect: bounds}, nil
	default:
		return &image.Gray{Pix: pix, Stride: stride, Rect: bounds}, nil
	}
}

// samples returns a bit as 0 or 255, and 16 bits with the high byte first.
func (h *netpbmHeader) samples(r *bufio.Reader) ([]uint8, error) {
	if h.bitmap && !h.text {
		packed := make([]uint8, (h.size.X+7)/8*h.size.Y)
		_, err := io.ReadFull(r, packed)
		return unpack(packed, h.size, 1), err
	}
	depth := h.depth()
	pix := make([]uint8, h.size.X*h.size.Y*h.channels*depth)
	if !h.text {
		_, err := io.ReadFull(r, pix)
		return pix, err
	}
	for at := 0; at < len(pix); at += depth {
		v, err := h.textSample(r)
		if err != nil {
			return nil, err
		}
		pix[at], pix[at+depth-1] = uint8(v>>8), uint8(v)
	}
	return pix, nil
}

func (h *netpbmHeader) textSample(r *bufio.Reader) (int, error) {
	if !h.bitmap {
		return netpbmNumber(r, h.most)
	}
	digit, err := netpbmWord(r) // bits need no space between them
	if err == nil && digit != '0' && digit != '1' {
		err = errNetpbm
	}
	return int(digit-'0') * math.MaxUint8, err
}

func netpbmConfig(data []byte) (image.Config, error) {
	h, err := readNetpbmHeader(bufio.NewReader(bytes.NewReader(data)))
	return image.Config{Width: h.size.X, Height: h.size.Y}, err
}

func netpbmDensest(data []byte) int64 {
	if data[1] == '4' {
		return 8
	}
	return 1
}

func decodeNetpbm(data []byte) (image.Image, error) {
	r := bufio.NewReader(bytes.NewReader(data))
	h, err := readNetpbmHeader(r)
	if err != nil {
		return nil, err
	}
	return h.read(r)
}

// netpbm sends pictures that follow one another, as from ffmpeg's image2pipe.
func (f *feed) netpbm(ctx context.Context, in *input) error {
	for {
		if _, err := netpbmWord(in.Reader); errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		_ = in.UnreadByte() // one has just been read
		var img image.Image
		h, err := readNetpbmHeader(in.Reader)
		if err == nil {
			if err := f.given.orPixels(videoPixels).checkSize(h.size.X, h.size.Y); err != nil {
				return err
			}
			img, err = h.read(in.Reader)
		}
		switch {
		case errors.Is(noEOF(err), io.ErrUnexpectedEOF):
			return f.skip(ctx, explain("Netpbm", err))
		case errors.Is(err, errNetpbm):
			return explain("Netpbm", err)
		case err != nil:
			return err
		}
		frame := Frame{Image: img, Time: f.nextTime(f.opts.FrameRate), Progress: in.progress()}
		if err := f.send(ctx, &packet{Frame: frame}); err != nil {
			return err
		}
	}
}
