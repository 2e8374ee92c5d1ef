package frame

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

const (
	y4mMagic  = "YUV4MPEG2 "
	y4mMarker = "FRAME"
)

// A y4mHeader describes every frame of a YUV4MPEG2 stream.
type y4mHeader struct {
	size        image.Point
	rate        float64
	ratio       image.YCbCrSubsampleRatio
	mono, alpha bool
	bits        int // of a sample; more than 8 take two bytes
	fullRange   bool
}

func parseY4MHeader(line string, lim Limits) (y4mHeader, error) {
	h := y4mHeader{rate: 25, ratio: image.YCbCrSubsampleRatio420, bits: 8}
	for _, field := range strings.Fields(strings.TrimPrefix(line, y4mMagic)) {
		var err error
		switch value := field[1:]; field[0] {
		case 'W':
			h.size.X, err = strconv.Atoi(value)
		case 'H':
			h.size.Y, err = strconv.Atoi(value)
		case 'F':
			var frames, seconds uint32
			if _, err = fmt.Sscanf(value, "%d:%d", &frames, &seconds); frames > 0 && seconds > 0 {
				h.rate = float64(frames) / float64(seconds)
			}
		case 'C':
			if !h.setColour(value) {
				return h, msg.Errorf("%w: Y4M colour space %q is not supported", ErrFormat, value)
			}
		case 'X':
			h.fullRange = h.fullRange || value == "COLORRANGE=FULL"
		}
		if err != nil {
			return h, msg.Errorf("%w: bad field %.40q in the Y4M header", ErrCorrupt, field)
		}
	}
	if err := lim.checkSize(h.size.X, h.size.Y); err != nil {
		return h, err
	}
	lim.MaxBytes = min(lim.MaxBytes, math.MaxInt)
	return h, lim.checkBytes(h.frameBytes())
}

// setColour takes a name such as 420jpeg, 422p10, 444alpha or mono16.
func (h *y4mHeader) setColour(name string) bool {
	for prefix, ratio := range map[string]image.YCbCrSubsampleRatio{
		"420": image.YCbCrSubsampleRatio420, "422": image.YCbCrSubsampleRatio422, "411": image.YCbCrSubsampleRatio411,
		"444": image.YCbCrSubsampleRatio444, "mono": image.YCbCrSubsampleRatio444,
	} {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			continue
		}
		h.ratio, h.mono, h.alpha, h.bits = ratio, prefix == "mono", rest == "alpha", 8
		switch rest {
		case "", "jpeg", "mpeg2", "paldv", "alpha":
			return true
		}
		h.bits, _ = strconv.Atoi(strings.TrimPrefix(rest, "p"))
		return 8 <= h.bits && h.bits <= 16
	}
	return false
}

func (h *y4mHeader) chromaSize() image.Point {
	if h.mono {
		return image.Point{}
	}
	return chromaSize(h.size, h.ratio)
}

func (h *y4mHeader) frameBytes() int64 {
	luma, chroma := int64(h.size.X)*int64(h.size.Y), h.chromaSize()
	n := luma + 2*int64(chroma.X)*int64(chroma.Y)
	if h.alpha {
		n += luma
	}
	return n * int64((h.bits+7)/8)
}

// image makes a full-range, 8-bit picture out of a frame's bytes, in place.
func (h *y4mHeader) image(pix []byte, matrix *colourMatrix) image.Image {
	if h.bits > 8 {
		for i := range len(pix) / 2 {
			pix[i] = uint8(min(binary.LittleEndian.Uint16(pix[2*i:])>>(h.bits-8), 255))
		}
	}
	bounds, chroma := image.Rectangle{Max: h.size}, h.chromaSize()
	y, c := h.size.X*h.size.Y, chroma.X*chroma.Y
	img := &image.YCbCr{
		Y: pix[:y], Cb: pix[y : y+c], Cr: pix[y+c : y+2*c],
		YStride: h.size.X, CStride: chroma.X, SubsampleRatio: h.ratio, Rect: bounds,
	}
	if !h.fullRange {
		stretchRange(img)
	}
	if h.mono {
		return &image.Gray{Pix: img.Y, Stride: img.YStride, Rect: bounds}
	}
	if matrix != nil {
		matrix.apply(img)
	}
	return img
}

// y4m sends the frames of a stream, which is from ffmpeg if b is not nil.
func (f *feed) y4m(ctx context.Context, in *input, b *playback) error {
	line, err := in.ReadSlice('\n')
	if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
		return msg.Errorf("%w: the Y4M header has no end", ErrCorrupt)
	} else if err != nil {
		return err
	}
	h, err := parseY4MHeader(string(line), f.given.orPixels(videoPixels))
	if err != nil {
		return err
	}
	pool := newBufferPool()
	for {
		pix, err := f.nextY4M(ctx, in, pool, int(h.frameBytes()))
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return f.skip(ctx, errY4MCutOff)
		case err != nil:
			return err
		}
		var s stamp
		p := &packet{
			Frame:   Frame{Time: f.nextTime(h.rate), Progress: in.progress()},
			decode:  func() (image.Image, error) { return h.image(pix, s.matrix), nil },
			release: func() { pool.put(pix) },
			timed:   b == nil && f.mayBeFile,
		}
		if b != nil {
			period := time.Duration(float64(time.Second) / h.rate)
			s = b.next(period)
			err = b.send(ctx, p, s, period)
		} else {
			err = f.send(ctx, p)
		}
		if err != nil {
			return err
		}
	}
}

var errY4MCutOff = msg.Errorf("%w: the Y4M data is cut off", ErrCorrupt)

// nextY4M returns the bytes of the next whole frame, and skips any others.
func (f *feed) nextY4M(ctx context.Context, in *input, pool bufferPool, size int) ([]byte, error) {
	line, err := in.ReadSlice('\n')
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull)) {
		return nil, err
	}
	if !hasMagic(line, y4mMarker+"\n", y4mMarker+" ") {
		if err := f.skip(ctx, msg.Errorf("%w: the Y4M frame marker is missing", ErrCorrupt)); err != nil {
			return nil, err
		}
		if err := skipPast(in.Reader, y4mMarker+"\n"); err != nil {
			return nil, err
		}
	}
	pix := pool.get(size)
	for have := 0; ; {
		if _, err := io.ReadFull(in, pix[have:]); err != nil {
			return nil, noEOF(err)
		}
		// A frame that lacks bytes has swallowed the start of the next. Only in a
		// file can we look ahead without delaying the frame.
		if in.size == 0 {
			return pix, nil
		}
		if next, _ := in.Peek(len(y4mMarker)); len(next) == 0 || string(next) == y4mMarker {
			return pix, nil
		}
		_, start, short := bytes.Cut(pix, []byte(y4mMarker+"\n"))
		if !short {
			return pix, nil
		}
		if err := f.skip(ctx, errY4MCutOff); err != nil {
			return nil, err
		}
		have = copy(pix, start)
	}
}

// skipPast reads to the end of the next marker, whose first byte must not recur in it.
func skipPast(r *bufio.Reader, marker string) error {
	for matched := 0; matched < len(marker); {
		switch b, err := r.ReadByte(); {
		case err != nil:
			return err
		case b == marker[matched]:
			matched++
		case b == marker[0]:
			matched = 1
		default:
			matched = 0
		}
	}
	return nil
}

// noEOF is for reads in the middle of a frame, where the end is unexpected.
func noEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
