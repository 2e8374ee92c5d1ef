package frame

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/crescent/crescent/internal/jpeg"
)

// multipartMagics start a multipart body, as cameras send it.
var multipartMagics = []string{"--", "\r\n--"}

// jpegBuffers hold one frame, encoded and decoded, and then serve for a later one.
type jpegBuffers struct {
	data    []byte
	decoder jpeg.Decoder
}

// mjpeg sends each JPEG in a stream.
func (f *feed) mjpeg(ctx context.Context, in *input) error {
	s, spare := jpegSplitter{r: in, limits: f.opts.Limits}, make(pool[*jpegBuffers], packetsInFlight)
	for {
		view, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, ErrTooLarge):
			err = f.skip(ctx, err)
		case err == nil:
			b := spare.take()
			if b == nil {
				b = new(jpegBuffers)
			}
			b.data = append(b.data[:0], view...)
			err = f.send(ctx, &packet{
				Frame:   Frame{Time: f.nextTime(f.opts.FrameRate), Progress: in.progress()},
				decode:  func() (image.Image, error) { return jpegWith(&b.decoder, 0).picture(b.data, f.opts.Limits) },
				release: func() { spare.put(b) },
			})
		}
		if err != nil {
			return err
		}
	}
}

// A jpegSplitter finds the JPEGs in a stream by their own markers. It ignores what
// lies between them, so it reads multipart bodies too, whose boundaries and
// lengths cameras often get wrong.
type jpegSplitter struct {
	r      io.Reader
	limits Limits
	store  []byte
	buf    []byte // the part of store that is read and not yet used
	err    error  // what ended r
}

// fill reads until buf holds n bytes, and reports whether it could.
func (s *jpegSplitter) fill(n int) bool {
	const chunk = 16 << 10
	for len(s.buf) < n && s.err == nil {
		if cap(s.buf)-len(s.buf) < chunk {
			s.store = slices.Grow(s.store[:0], 2*len(s.buf)+chunk)
			s.buf = append(s.store, s.buf...)
		}
		var got int
		got, s.err = s.r.Read(s.buf[len(s.buf):][:chunk])
		s.buf = s.buf[:len(s.buf)+got]
	}
	return len(s.buf) >= n
}

func (s *jpegSplitter) take(n int) []byte {
	taken := s.buf[:n]
	s.buf = s.buf[n:]
	return taken
}

// next returns the next JPEG, whole or not, as soon as its last byte has come. It
// is valid until the next call.
func (s *jpegSplitter) next() ([]byte, error) {
	for {
		if i := bytes.Index(s.buf, []byte(jpegMagic)); i >= 0 {
			s.take(i)
			break
		}
		s.take(max(0, len(s.buf)-len(jpegMagic)+1))
		if !s.fill(len(s.buf) + 1) {
			return nil, s.err
		}
	}
	for at := 2; ; {
		if err := s.limits.checkBytes(int64(at)); err != nil {
			s.take(at)
			return nil, err
		}
		if !s.fill(at + 2) {
			if !errors.Is(s.err, io.EOF) {
				return nil, s.err
			}
			return s.take(len(s.buf)), nil
		}
		switch marker := s.buf[at+1]; {
		case s.buf[at] != 0xff:
			if i := bytes.IndexByte(s.buf[at:], 0xff); i >= 0 {
				at += i
			} else {
				at = len(s.buf)
			}
		case marker == jpeg.MarkerEOI:
			return s.take(at + 2), nil
		case marker == jpeg.MarkerSOI:
			return s.take(at), nil
		case jpeg.MarkerAPP0 <= marker && marker <= jpeg.MarkerCOM, marker == jpeg.MarkerDQT:
			at += s.opaqueLength(at)
		default:
			at++
		}
	}
}

// opaqueLength is how far to step from the marker at buf[at], whose segment may
// hold any bytes, even a whole thumbnail. Its length is trusted only if another
// marker follows, so that a damaged frame does not swallow the next ones.
func (s *jpegSplitter) opaqueLength(at int) int {
	if s.fill(at + 4) {
		n := 2 + int(binary.BigEndian.Uint16(s.buf[at+2:]))
		if s.fill(at+n+2) && s.buf[at+n] == 0xff && s.buf[at+n+1] >= jpeg.MarkerSOF0 {
			return n
		}
	}
	return 2
}
