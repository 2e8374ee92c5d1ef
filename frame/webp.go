package frame

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"io"
	"slices"

	"golang.org/x/image/webp"

	"github.com/crescent/crescent/internal/msg"
)

const webpHeaderSize = 12

// riffBody returns the body of the first chunk of a name, or nil if there is none
// or it is cut off.
func riffBody(chunks []byte, name string) []byte {
	for len(chunks) >= 8 { // name, length, body padded to an even size
		n := int64(binary.LittleEndian.Uint32(chunks[4:]))
		if 8+n > int64(len(chunks)) {
			break
		}
		if string(chunks[:4]) == name {
			return chunks[8 : 8+n]
		}
		chunks = chunks[min(8+n+n&1, int64(len(chunks))):]
	}
	return nil
}

func webpEXIF(data []byte) []byte { return riffBody(data[webpHeaderSize:], "EXIF") }

func isAnimatedWebP(data []byte) bool { return riffBody(data[webpHeaderSize:], "ANIM") != nil }

func webpConfig(data []byte) (image.Config, error) { return webp.DecodeConfig(bytes.NewReader(data)) }

// decodeWebP returns the first frame of an animation, at the size of the canvas.
func decodeWebP(data []byte) (image.Image, error) {
	if !isAnimatedWebP(data) {
		return decodeStillWebP(data)
	}
	canvas, err := webpConfig(data)
	if err != nil {
		return nil, err
	}
	// A frame starts with five numbers of three bytes and a byte of flags.
	frame := riffBody(data[webpHeaderSize:], "ANMF")
	if len(frame) < 16 {
		return nil, io.ErrUnexpectedEOF
	}
	number := func(i int) int { return int(binary.LittleEndian.Uint32(frame[3*i:]) & 0xffffff) }
	place := image.Rect(0, 0, number(2)+1, number(3)+1).Add(image.Pt(2*number(0), 2*number(1)))
	whole := image.Rect(0, 0, canvas.Width, canvas.Height)
	if !place.In(whole) {
		return nil, msg.New("the WebP's first frame lies outside its canvas")
	}

	// Its chunks make a still picture under a header with their size.
	const hasAlpha = 1 << 4
	size, chunks, flags := frame[6:12], frame[16:], []byte{0, 0, 0, 0}
	if riffBody(chunks, "ALPH") != nil {
		flags[0] = hasAlpha
	}
	still := slices.Concat([]byte("RIFF....WEBPVP8X\x0a\x00\x00\x00"), flags, size, chunks)
	binary.LittleEndian.PutUint32(still[4:], uint32(len(still)-8))
	img, err := decodeStillWebP(still)
	if err != nil || place == whole {
		return img, err
	}
	shown := image.NewRGBA(whole)
	draw.Draw(shown, place, img, image.Point{}, draw.Src)
	return shown, nil
}

// decodeStillWebP stretches lossy pictures, which are stored in video range.
func decodeStillWebP(data []byte) (image.Image, error) {
	img, err := webp.Decode(bytes.NewReader(data))
	switch img := img.(type) {
	case *image.YCbCr:
		stretchRange(img)
	case *image.NYCbCrA:
		stretchRange(&img.YCbCr)
	}
	return img, err
}
