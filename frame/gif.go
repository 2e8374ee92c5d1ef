package frame

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// The bytes that introduce the blocks of a GIF.
const (
	gifExtension = 0x21
	gifControl   = 0xf9 // the extension that holds a frame's delay and disposal
	gifImage     = 0x2c
	gifTrailer   = 0x3b
)

func gifConfig(data []byte) (image.Config, error) { return gif.DecodeConfig(bytes.NewReader(data)) }

// decodeGIF returns the first frame at the size of the whole screen, of which
// it may cover only a part.
func decodeGIF(data []byte) (image.Image, error) {
	config, err := gifConfig(data)
	if err != nil {
		return nil, err
	}
	img, err := gif.Decode(bytes.NewReader(data))
	if err != nil {
		s := gifSplitter{r: bytes.NewReader(data), limits: Limits{MaxPixels: math.MaxInt64, MaxBytes: math.MaxInt64}}
		_, _ = s.header() // next fails if this has
		if _, cause := s.next(); errors.Is(cause, errBeyondScreen) {
			err = cause
		}
		return nil, err
	}
	screen := image.Rect(0, 0, config.Width, config.Height)
	if img.Bounds() == screen {
		return img, nil
	}
	whole := image.NewRGBA(screen)
	draw.Draw(whole, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return whole, nil
}

// shortestStill is how long a frame must last to be a picture of a scene at rest. Briefer
// ones are seen as motion.
const shortestStill = 150 * time.Millisecond

// gif plays an animation. Package image/gif would hold all its frames at once, so
// each is cut out and decoded as a file of its own.
func (f *feed) gif(ctx context.Context, in *input) error {
	s := gifSplitter{r: in, limits: f.given.orPixels(gifPixels)}
	size, err := s.header()
	if err != nil {
		return err
	}
	screen := image.NewRGBA(image.Rectangle{Max: size})
	pool, clock := newBufferPool(), time.Duration(0)
	for {
		file, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return f.skip(ctx, errGIFCutOff)
		case errors.Is(err, errBeyondScreen):
			return explain("GIF", err)
		case err != nil:
			return err
		}
		g, err := gif.DecodeAll(bytes.NewReader(file))
		if err != nil {
			if err := f.skip(ctx, msg.Errorf("%w: %w", ErrCorrupt, err)); err != nil {
				return err
			}
			continue
		}
		shown := &image.RGBA{Pix: append(pool.get(0), screen.Pix...), Stride: screen.Stride, Rect: screen.Rect}
		patch := g.Image[0]
		draw.Draw(shown, patch.Rect, patch, patch.Rect.Min, draw.Over)
		switch g.Disposal[0] {
		case gif.DisposalPrevious:
		case gif.DisposalBackground:
			draw.Draw(screen, patch.Rect, image.Transparent, image.Point{}, draw.Src)
		default:
			copy(screen.Pix, shown.Pix)
		}
		delay := time.Duration(g.Delay[0]) * 10 * time.Millisecond
		next, _ := in.Peek(1)
		still := delay == 0 || delay >= shortestStill || len(next) == 0 || next[0] == gifTrailer // the last frame stays
		err = f.send(ctx, &packet{
			Frame:   Frame{Image: shown, Time: clock, Still: still, Progress: in.progress()},
			release: func() { pool.put(shown.Pix) },
		})
		if err != nil {
			return err
		}
		if delay == 0 {
			delay = 100 * time.Millisecond // as browsers play it
		}
		clock += delay
	}
}

var errGIFCutOff = msg.Errorf("%w: the GIF data is cut off", ErrCorrupt)

// Browsers clip such a frame or enlarge the screen, so the file looks sound to its owner.
var errBeyondScreen = unsupportedError("a frame that reaches beyond its screen")

// A gifSplitter cuts an animation into files of one frame each. After a failure
// its reads yield zeros, which end every loop.
type gifSplitter struct {
	r      io.Reader
	limits Limits
	file   []byte
	screen image.Point
	shared int // the length of the header and global palette
	err    error
}

// read appends n bytes to the file and returns them.
func (s *gifSplitter) read(n int) []byte {
	s.file = slices.Grow(s.file, n)[:len(s.file)+n]
	part := s.file[len(s.file)-n:]
	if s.err == nil {
		s.err = s.limits.checkBytes(int64(len(s.file)))
	}
	if s.err == nil {
		_, s.err = io.ReadFull(s.r, part)
	}
	if s.err != nil {
		clear(part)
	}
	return part
}

func (s *gifSplitter) readPalette(flags byte) {
	if flags&0x80 != 0 {
		s.read(3 << (flags&7 + 1))
	}
}

func (s *gifSplitter) readSubBlocks() {
	for n := s.read(1)[0]; n > 0; n = s.read(1)[0] {
		s.read(int(n))
	}
}

// header returns the size of the screen.
func (s *gifSplitter) header() (image.Point, error) {
	h := s.read(13)
	size := image.Pt(int(binary.LittleEndian.Uint16(h[6:])), int(binary.LittleEndian.Uint16(h[8:])))
	s.readPalette(h[10])
	s.screen, s.shared = size, len(s.file)
	if errors.Is(noEOF(s.err), io.ErrUnexpectedEOF) {
		return size, errGIFCutOff
	} else if s.err != nil {
		return size, s.err
	}
	return size, s.limits.checkSize(size.X, size.Y)
}

// next returns a file that is valid until the next call.
func (s *gifSplitter) next() ([]byte, error) {
	for s.file = s.file[:s.shared]; ; {
		start := len(s.file)
		switch kind := s.read(1)[0]; {
		case s.err != nil:
			return nil, s.err
		case kind == gifTrailer:
			return nil, io.EOF
		case kind == gifExtension:
			label := s.read(1)[0]
			if s.readSubBlocks(); label != gifControl {
				s.file = s.file[:start]
			}
			s.err = noEOF(s.err)
		case kind == gifImage:
			d := s.read(9) // left, top, width, height and flags
			field := func(i int) int { return int(binary.LittleEndian.Uint16(d[2*i:])) }
			if field(0)+field(2) > s.screen.X || field(1)+field(3) > s.screen.Y {
				return nil, errBeyondScreen
			}
			s.readPalette(d[8])
			s.read(1) // the size of the first codes
			s.readSubBlocks()
			return append(s.file, gifTrailer), noEOF(s.err)
		default:
			return nil, msg.Errorf("%w: unknown GIF block %#02x", ErrCorrupt, kind)
		}
	}
}
