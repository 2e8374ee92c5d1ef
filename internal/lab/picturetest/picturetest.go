// Package picturetest holds, for tests, one rendered move in every form that a
// picture file takes. The forms that Go cannot write were made with ImageMagick and cjpeg.
package picturetest

import (
	"bytes"
	"embed"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"github.com/disintegration/imaging"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"gonum.org/v1/gonum/spatial/r2"
)

// The position before the move, and the move.
const (
	FEN  = "1rbaka3/5n3/2n1b2c1/p1p1p3p/5cr2/3R1N3/P1P1P3P/2N1C2CB/9/2BAKA2R b"
	Move = "h7g7"
)

// Corners returns the pixels of a0, i0, i9 and a9.
func Corners() [4]r2.Vec {
	return [4]r2.Vec{{X: 284, Y: 255.1}, {X: 279.7, Y: 26.6}, {X: 29.2, Y: 29.2}, {X: 29.6, Y: 257.7}}
}

//go:embed testdata
var files embed.FS

// File returns one of the stored pictures. "before.jpg" shows the board before the
// move, and all the others after it.
func File(name string) []byte { return must(files.ReadFile("testdata/" + name)) }

// After returns the picture that each [Variant] should look like.
func After() image.Image { return must(jpeg.Decode(bytes.NewReader(File("444.jpg")))) }

// A Variant is a file that shows the board after the move.
type Variant struct {
	Name string
	Data []byte
	Grey bool
}

// Variants returns every form of the picture.
func Variants() []Variant {
	var all []Variant
	add := func(name string, data []byte) { all = append(all, Variant{Name: name, Data: data}) }
	for _, entry := range must(files.ReadDir("testdata")) {
		if entry.Name() != "before.jpg" {
			add(entry.Name(), File(entry.Name()))
		}
	}

	after, bounds := After(), After().Bounds()
	as := func(dst draw.Image) image.Image {
		draw.Draw(dst, bounds, after, image.Point{}, draw.Src)
		return dst
	}
	plain := JPEG(after)
	add("no Huffman tables.jpg", WithoutTables(plain))
	add("no end marker.jpg", plain[:len(plain)-2])
	add("data after the end.jpg", slices.Concat(plain, File("before.jpg"), []byte("trailer")))
	add("really a JPEG.png", plain)
	add("红方 第一步.JPG", plain)
	add("16-bit.png", PNG(as(image.NewRGBA64(bounds))))
	add("plain.bmp", encode(after, bmp.Encode))
	add("plain.tiff", encode(after, writeTIFF))
	add("plain.gif", encode(must(png.Decode(bytes.NewReader(File("interlaced.png")))), writeGIF))

	cutOut := imaging.Clone(after) // the table beside the board is erased
	draw.Draw(cutOut, image.Rect(0, 0, 8, bounds.Dy()), image.NewUniform(color.Transparent), image.Point{}, draw.Src)
	add("transparent.png", PNG(cutOut))

	for tag := 1; tag <= 8; tag++ {
		stored := JPEG(Stored(after, tag))
		add(fmt.Sprintf("orientation %d, little-endian.jpg", tag), WithEXIF(stored, EXIF(binary.LittleEndian, tag)))
		add(fmt.Sprintf("orientation %d, big-endian, behind XMP.jpg", tag), withXMP(WithEXIF(stored, EXIF(binary.BigEndian, tag))))
	}
	add("orientation 6.png", WithEXIF(PNG(Stored(after, 6)), EXIF(binary.BigEndian, 6)))

	return append(all,
		Variant{"grey.jpg", JPEG(as(image.NewGray(bounds))), true},
		Variant{"grey 16-bit.png", PNG(as(image.NewGray16(bounds))), true})
}

// JPEG encodes img.
func JPEG(img image.Image) []byte {
	return encode(img, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 90}) })
}

// PNG encodes img.
func PNG(img image.Image) []byte {
	return encode(img, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode)
}

// Stored returns what a camera stores for img under an EXIF orientation.
func Stored(img image.Image, tag int) image.Image {
	return [...]func(image.Image) *image.NRGBA{
		imaging.Clone, imaging.FlipH, imaging.Rotate180, imaging.FlipV,
		imaging.Transpose, imaging.Rotate90, imaging.Transverse, imaging.Rotate270,
	}[tag-1](img)
}

// EXIF returns a block with the orientation tag behind another.
func EXIF(order binary.ByteOrder, tag int) []byte {
	type entry struct {
		Tag, Type uint16
		Count     uint32
		Value     [2]uint16
	}
	mark := []byte("II")
	if order == binary.BigEndian {
		mark = []byte("MM")
	}
	return must(binary.Append(mark, order, struct {
		Magic   uint16
		Start   uint32
		Count   uint16
		Entries [2]entry
		Next    uint32
	}{42, 8, 2, [2]entry{{0x0100, 3, 1, [2]uint16{7}}, {0x0112, 3, 1, [2]uint16{uint16(tag)}}}, 0}))
}

// WithEXIF puts an EXIF block into a JPEG or PNG file.
func WithEXIF(file, block []byte) []byte {
	if file[0] == 0xff {
		return withAPP1(file, slices.Concat([]byte("Exif\x00\x00"), block))
	}
	const afterHeader = 33
	return slices.Concat(file[:afterHeader], pngChunk("eXIf", block), file[afterHeader:])
}

func withXMP(file []byte) []byte {
	return withAPP1(file, []byte("http://ns.adobe.com/xap/1.0/\x00<x:xmpmeta/>"))
}

// withAPP1 puts a fill byte before the marker, as the standard allows.
func withAPP1(file, body []byte) []byte {
	return slices.Concat(file[:2], binary.BigEndian.AppendUint16([]byte{0xff, 0xff, 0xe1}, uint16(len(body)+2)), body, file[2:])
}

func pngChunk(name string, body []byte) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), name+string(body)...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// WithoutTables takes the Huffman tables out of a file from [JPEG], as webcams do.
func WithoutTables(file []byte) []byte {
	at := bytes.Index(file, []byte{0xff, 0xc4})
	return slices.Concat(file[:at], file[at+2+int(binary.BigEndian.Uint16(file[at+2:])):])
}

// Claims returns tiny files, by name, whose headers claim to be side pixels square.
func Claims(side uint16) map[string][]byte {
	dot, le, be := image.NewGray(image.Rect(0, 0, 1, 1)), binary.LittleEndian, binary.BigEndian

	j := JPEG(dot)
	at := bytes.Index(j, []byte{0xff, 0xc0}) + 5
	be.PutUint16(j[at:], side)
	be.PutUint16(j[at+2:], side)

	p := PNG(dot)
	be.PutUint32(p[16:], uint32(side))
	be.PutUint32(p[20:], uint32(side))
	copy(p[8:], pngChunk("IHDR", p[16:29]))

	g := encode(dot, writeGIF)
	le.PutUint16(g[6:], side)
	le.PutUint16(g[8:], side)

	b := encode(dot, bmp.Encode)
	le.PutUint16(b[18:], side)
	le.PutUint16(b[22:], side)

	t := encode(dot, writeTIFF)
	at = int(le.Uint32(t[4:])) + 2 // width and height are the first entries
	le.PutUint16(t[at+8:], side)
	le.PutUint16(t[at+20:], side)

	w := File("lossy.webp")
	le.PutUint16(w[26:], min(side, 1<<14-1))
	le.PutUint16(w[28:], min(side, 1<<14-1))

	return map[string][]byte{"huge.jpg": j, "huge.png": p, "huge.gif": g, "huge.bmp": b, "huge.tiff": t, "huge.webp": w}
}

func writeGIF(w io.Writer, img image.Image) error { return gif.Encode(w, img, nil) }

func writeTIFF(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }

func encode(img image.Image, write func(io.Writer, image.Image) error) []byte {
	var buf bytes.Buffer
	err := write(&buf, img)
	return must(buf.Bytes(), err)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
