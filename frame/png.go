package frame

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"iter"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// A pngChunk is a whole chunk: four bytes each of length and name, the body, and
// four of checksum.
type pngChunk []byte

func (c pngChunk) name() string      { return string(c[4:8]) }
func (c pngChunk) body() []byte      { return c[8 : len(c)-4] }
func (c pngChunk) isAncillary() bool { return c[4]&0x20 != 0 }
func (c pngChunk) isIntact() bool {
	return crc32.ChecksumIEEE(c[4:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

func appendPNGChunk(file []byte, name string, body []byte) []byte {
	start := len(file) + 4
	file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(body))), name...), body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// pngChunks yields the chunks of a file, up to the first that is cut off.
func pngChunks(data []byte) iter.Seq[pngChunk] {
	return func(yield func(pngChunk) bool) {
		for rest := data[len(pngMagic):]; len(rest) >= 12; {
			n := 12 + int64(binary.BigEndian.Uint32(rest))
			if n > int64(len(rest)) || !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// pngBody returns the body of the first chunk of a name, or nil.
func pngBody(data []byte, name string) []byte {
	for c := range pngChunks(data) {
		if c.name() == name && c.isIntact() {
			return c.body()
		}
	}
	return nil
}

func pngEXIF(data []byte) []byte { return pngBody(data, "eXIf") }

// pngHasMore reports an animation, or another file after the end.
func pngHasMore(data []byte) bool {
	const endChecksum = "\xae\x42\x60\x82"
	return pngBody(data, "acTL") != nil || bytes.Contains(data, []byte("IEND"+endChecksum+pngMagic))
}

func pngConfig(data []byte) (image.Config, error) {
	if hasMagic(data[len(pngMagic):], "????CgBI") {
		return image.Config{}, unsupportedError("Apple's CgBI encoding")
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if errors.As(err, new(png.FormatError)) {
		return png.DecodeConfig(bytes.NewReader(intactPNG(data)))
	}
	return config, err
}

// decodePNG forgives the two faults that cost no pixel, as libpng does: a damaged
// chunk that is not needed, and data beyond the last row.
func decodePNG(data []byte) (image.Image, error) {
	img, err := png.Decode(bytes.NewReader(data))
	if errors.As(err, new(png.FormatError)) {
		if intact := intactPNG(data); len(intact) < len(data) {
			data = intact
			img, err = png.Decode(bytes.NewReader(data))
		}
	}
	if errors.Is(err, png.FormatError("too much pixel data")) {
		if data, err = trimmedPNG(data); err == nil {
			img, err = png.Decode(bytes.NewReader(data))
		}
	}
	return img, err
}

// intactPNG returns a file without its damaged ancillary chunks.
func intactPNG(data []byte) []byte {
	file := append(make([]byte, 0, len(data)), pngMagic...)
	for c := range pngChunks(data) {
		if !c.isAncillary() || c.isIntact() {
			file = append(file, c...)
		}
	}
	return file
}

// trimmedPNG returns a file with just the pixel data that its header calls for.
// The decoder must have accepted that header.
func trimmedPNG(data []byte) ([]byte, error) {
	file := []byte(pngMagic)
	var compressed []io.Reader
	for c := range pngChunks(data) {
		switch {
		case c.name() == "IDAT" && !c.isIntact():
			return nil, png.FormatError("invalid checksum")
		case c.name() == "IDAT":
			compressed = append(compressed, bytes.NewReader(c.body()))
		case compressed == nil:
			file = append(file, c...)
		}
	}
	rows, err := zlib.NewReader(io.MultiReader(compressed...))
	if err != nil {
		return nil, err
	}
	var trimmed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&trimmed, zlib.BestSpeed) // the level is valid
	if _, err := io.CopyN(w, rows, pngRowBytes(pngBody(data, "IHDR"))); err != nil {
		return nil, err
	}
	err = w.Close()
	return appendPNGChunk(appendPNGChunk(file, "IDAT", trimmed.Bytes()), "IEND", nil), err
}

// pngRowBytes is the size of all rows, each with the byte that names its filter.
func pngRowBytes(header []byte) (n int64) {
	width, height := int64(binary.BigEndian.Uint32(header)), int64(binary.BigEndian.Uint32(header[4:]))
	samplesByColourType := [...]int64{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
	bits := int64(header[8]) * samplesByColourType[header[9]]
	passes := []struct{ x, y, stepX, stepY int64 }{{0, 0, 1, 1}}
	if interlaced := header[12] != 0; interlaced {
		passes = []struct{ x, y, stepX, stepY int64 }{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	for _, p := range passes {
		if w, h := (width-p.x+p.stepX-1)/p.stepX, (height-p.y+p.stepY-1)/p.stepY; w > 0 {
			n += h * (1 + (w*bits+7)/8)
		}
	}
	return n
}
