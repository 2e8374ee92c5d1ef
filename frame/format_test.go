package frame

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustDecode(t *testing.T, data []byte) image.Image {
	t.Helper()
	img, err := Decode(bytes.NewReader(data), nil)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// kinds returns the names of the files that other programs wrote, with an extension that matches.
func kinds(t testing.TB, extension string) []string {
	paths, _ := filepath.Glob("testdata/kinds/*.*." + extension)
	if len(paths) == 0 {
		t.Fatal("no files end in", extension)
	}
	for i, path := range paths {
		paths[i] = "kinds/" + filepath.Base(path)
	}
	return paths
}

func TestKindsLookLikeTheirOriginals(t *testing.T) {
	for _, name := range kinds(t, "*") {
		t.Run(name, func(t *testing.T) {
			original, _, _ := strings.Cut(name, ".")
			got, want := mustDecode(t, fixture(t, name)), mustDecode(t, fixture(t, original+".png"))
			if strings.Contains(name, "jpeg") || strings.Contains(name, "lossy") || strings.Contains(name, ".5") {
				if d := distance(got, want); d > compressionNoise {
					t.Errorf("off by %.1f levels", d)
				}
			} else if got.Bounds() != want.Bounds() || !bytes.Equal(imaging.Clone(got).Pix, imaging.Clone(want).Pix) {
				t.Error("the pixels differ")
			}
			if strings.Contains(original, "16") && got.ColorModel() != want.ColorModel() {
				t.Errorf("16 bits came as %T", got)
			}
		})
	}
}

func TestKindsCutOffAreRefused(t *testing.T) {
	for _, name := range kinds(t, "*") {
		data := fixture(t, name)
		if _, err := Decode(bytes.NewReader(data[:len(data)/3]), nil); !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFilesThatDecodersMisread(t *testing.T) {
	whiteSquare := [3]int{21, 21, 21}
	for name, want := range map[string][3]int{
		"g3.tif": whiteSquare, "g3_2d.tif": whiteSquare, "g4.tif": whiteSquare, "ccitt_rle.tif": whiteSquare, "mask.pbm": whiteSquare,
		"planar.tif": {200, 100, 20}, "planar_tiled.tif": {200, 100, 20}, "rle8.bmp": {127, 127, 127},
	} {
		pix := imaging.Clone(mustDecode(t, fixture(t, "faults/"+name))).Pix
		var sum [4]int
		for i, v := range pix {
			sum[i%4] += int(v)
		}
		if n := len(pix) / 4; [3]int{sum[0] / n, sum[1] / n, sum[2] / n} != want {
			t.Errorf("%s: %d pixels sum to %v; want a mean of %v", name, n, sum, want)
		}
	}
	row := mustDecode(t, fixture(t, "faults/fillorder2.tif")).(*image.Gray).Pix[:16]
	if !bytes.Equal(row, append([]byte{255, 255, 255}, make([]byte, 13)...)) {
		t.Errorf("with the low bit first, the row starts %v", row)
	}
}

// retagged returns a TIFF with a field changed.
func retagged(t *testing.T, tag tiffTag, values ...uint32) []byte {
	d, err := readTIFFDirectory(fixture(t, "kinds/grey.lzw-predictor-tiles.tif"))
	if err != nil {
		t.Fatal(err)
	}
	d.set(tag, values...)
	return d.rewrite()
}

func TestTIFFOfFourBits(t *testing.T) {
	d, _ := readTIFFDirectory([]byte("II*\x00\x00\x00\x00\x00\x0f\x50\xa1\x20"))
	d.fields = map[tiffTag]tiffField{}
	for tag, v := range map[tiffTag]uint32{tagWidth: 3, tagHeight: 2, tagBitsPerSample: 4, tagStripOffsets: 8, tagStripByteCounts: 4} {
		d.set(tag, v)
	}
	if got := mustDecode(t, d.rewrite()).(*image.Gray).Pix; !bytes.Equal(got, []byte{0, 255, 85, 170, 17, 34}) {
		t.Errorf("got %v", got)
	}
}

func TestValidFilesAreRefusedByName(t *testing.T) {
	for says, data := range map[string][]byte{
		"old-style LZW":      fixture(t, "faults/old-lzw.tif"),
		"Zstandard":          retagged(t, tagCompression, 50000),
		"floating-point":     retagged(t, tagSampleFormat, 3),
		"12 bits":            retagged(t, tagBitsPerSample, 12),
		"predictor 3":        retagged(t, tagPredictor, 3),
		"colours other than": retagged(t, tagPhotometric, 8),
		"raw data":           retagged(t, tagDNGVersion, 1),
		"CgBI":               []byte(pngMagic + "\x00\x00\x00\x04CgBI"),
		"BigTIFF":            []byte("II+\x00\x08\x00\x00\x00"),
		"JPEG 2000":          []byte("\x00\x00\x00\x0cjP  \r\n\x87\n"),
		"PDF":                []byte("%PDF-1.7\n"),
		"a video":            []byte("\x00\x00\x00\x18ftypisom"),
	} {
		_, err := Decode(bytes.NewReader(data), nil)
		if !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), "for example") {
			t.Errorf("%s: %v", says, err)
		}
	}
}

func TestNetpbm(t *testing.T) {
	for file, want := range map[string]color.Color{
		"P1 2 1 01":                                    color.Gray{},
		"P2\r\n# GIMP\r\n2 1\r\n15\r\n0 5":             color.Gray{Y: 85},
		"P3 2 1 255 0 0 0  1 2 3\n":                    color.RGBA{1, 2, 3, 255},
		"P5 2 1 255\n\n\n":                             color.Gray{Y: '\n'},
		"P5 2 1 65535\n\x00\x00\x02\x01":               color.Gray16{Y: 513},
		"P5 2 1 1023\n\x00\x00\x03\xff":                color.Gray16{Y: 0xffff},
		"P6 2 1 65535\n......\x00\x01\x00\x02\x00\x03": color.RGBA64{1, 2, 3, 0xffff},
	} {
		if got := mustDecode(t, []byte(file)).At(1, 0); got != want {
			t.Errorf("%q: got %v, want %v", file, got, want)
		}
	}
	for _, file := range []string{"P2 1 1 15 16", "P2 1 1 0 0", "P1 1 1 2", "P5 -1 1 255 .", "P5 10000 10000 255 ."} {
		if _, err := Decode(strings.NewReader(file), nil); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestNetpbmStream(t *testing.T) {
	r := play(t, "-", OpenOptions{Stdin: strings.NewReader("P5 1 1 255\n\x14P2 1 1 255 40\nP5 1 1 255\n\x3cP5 1 1")})
	r.want(t, 1, 1, 2, 3)
}

func TestPNGFaultsThatCostNoPixel(t *testing.T) {
	const afterHeader = 33
	for _, file := range [][]byte{fixture(t, "kinds/rgba.png"), picturetest.File("interlaced.png")} {
		want := imaging.Clone(mustDecode(t, file)).Pix
		note := appendPNGChunk(nil, "tEXt", []byte("a\x00b"))
		note[len(note)-1]++

		var before, compressed []byte
		for c := range pngChunks(file) {
			if c.name() == "IDAT" {
				compressed = append(compressed, c.body()...)
			} else if compressed == nil {
				before = append(before, c...)
			}
		}
		rows, _ := zlib.NewReader(bytes.NewReader(compressed))
		var longer bytes.Buffer
		w := zlib.NewWriter(&longer)
		if _, err := io.Copy(w, io.MultiReader(rows, strings.NewReader("more"))); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		for fault, data := range map[string][]byte{
			"a damaged note":          slices.Concat(file[:afterHeader], note, file[afterHeader:]),
			"data after the last row": appendPNGChunk(appendPNGChunk(append([]byte(pngMagic), before...), "IDAT", longer.Bytes()), "IEND", nil),
		} {
			if !bytes.Equal(imaging.Clone(mustDecode(t, data)).Pix, want) {
				t.Errorf("%s changes the pixels", fault)
			}
		}
		file[len(file)/2]++
		if _, err := Decode(bytes.NewReader(file), nil); !errors.Is(err, ErrCorrupt) {
			t.Errorf("damaged pixels: %v", err)
		}
	}
}

func TestBMPWithUnusedAlpha(t *testing.T) {
	file := make([]byte, 14+124+4)
	copy(file, "BM")
	for at, v := range map[int]uint32{10: 14 + 124, 14: 124, 18: 1, 22: 1, 26: 1 | 32<<16, 14 + 124: 0x00102030} {
		binary.LittleEndian.PutUint32(file[at:], v)
	}
	if got := color.RGBAModel.Convert(mustDecode(t, file).At(0, 0)); got != (color.RGBA{0x10, 0x20, 0x30, 255}) {
		t.Errorf("got %v", got)
	}
}

func TestRegisteredDecoder(t *testing.T) {
	// It claims every ISO media file, as decoders of HEIC do, and its origin is not zero.
	const brand = "\x00\x00\x00\x10ftyp"
	image.RegisterFormat("test", brand,
		func(io.Reader) (image.Image, error) { return flat(3).SubImage(image.Rect(1, 1, 5, 4)), nil },
		func(io.Reader) (image.Config, error) { return image.Config{Width: 4, Height: 3}, nil })
	dir := t.TempDir()
	r := play(t, writeFile(t, dir, "photo.heic", []byte(brand+"heic")), OpenOptions{})
	if r.want(t, 0, 3); r.err == nil && r.last.Image.Bounds() != image.Rect(0, 0, 4, 3) {
		t.Errorf("bounds %v", r.last.Image.Bounds())
	}
	if _, err := Decode(strings.NewReader(brand+"heic"), &Limits{MaxPixels: 11}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("over the limit: %v", err)
	}
	if err := play(t, writeFile(t, dir, "game.mp4", []byte(brand+"isom")), OpenOptions{FFmpeg: "no-such-ffmpeg"}).err; !errors.Is(err, ErrNoFFmpeg) {
		t.Errorf("a video: %v", err)
	}
}

func TestFurtherPicturesAreNotPassedOverInSilence(t *testing.T) {
	pages := fixture(t, "faults/g4.tif")
	directory := binary.LittleEndian.Uint32(pages[4:])
	binary.LittleEndian.PutUint32(pages[directory+2+12*uint32(pages[directory]):], directory)
	for name, data := range map[string][]byte{
		"WebP": fixture(t, "kinds/rgba.animated.webp"), "TIFF": pages, "PNG": bytes.Repeat(picturetest.PNG(flat(1)), 2),
	} {
		r := play(t, "-", OpenOptions{Stdin: bytes.NewReader(data)})
		if r.err != nil || len(r.shades) != 1 || len(r.warnings) != 1 || !strings.Contains(r.warnings[0].Error(), "first picture of this "+name) {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestVideoFramesHaveALowerLimit(t *testing.T) {
	for data, limit := range map[string]string{
		string(fixture(t, "faults/huge-canvas.gif")): " 9 megapixels", "YUV4MPEG2 W6001 H6000\n": "36 megapixels", "P5 6001 6000 255\n": "36 megapixels",
	} {
		var err error
		used := allocated(func() { err = play(t, "-", OpenOptions{Stdin: strings.NewReader(data)}).err })
		if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), limit) || used > 1<<20 {
			t.Errorf("%.3s: %v, after allocating %d bytes", data, err, used)
		}
	}
	raised := OpenOptions{Stdin: strings.NewReader("YUV4MPEG2 W6001 H6000\n"), Limits: Limits{MaxPixels: 40e6}}
	if err := play(t, "-", raised).err; !errors.Is(err, ErrNoFrames) {
		t.Errorf("with a higher limit: %v", err)
	}
}

// fuzzPictures checks that any file gives one of our errors, or a picture within the limits
// that can be read to its last pixel.
func fuzzPictures(f *testing.F, seeds ...string) {
	for _, name := range seeds {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const most = 1 << 12
		img, err := Decode(bytes.NewReader(data), &Limits{MaxPixels: most})
		if err != nil {
			if !errors.Is(err, ErrFormat) && !errors.Is(err, ErrCorrupt) && !errors.Is(err, ErrTooLarge) {
				t.Fatal(err)
			}
			return
		}
		b := img.Bounds()
		if img.At(b.Max.X-1, b.Max.Y-1).RGBA(); b.Empty() || b.Min != (image.Point{}) || b.Dx()*b.Dy() > most {
			t.Fatalf("bounds %v", b)
		}
	})
}

func FuzzTIFF(f *testing.F) {
	fuzzPictures(f, append(kinds(f, "tif"), "faults/ccitt_rle.tif", "faults/planar.tif")...)
}
func FuzzNetpbm(f *testing.F) { fuzzPictures(f, kinds(f, "p?m")...) }
func FuzzBMP(f *testing.F)    { fuzzPictures(f, append(kinds(f, "bmp"), "faults/rle8.bmp")...) }
func FuzzWebP(f *testing.F)   { fuzzPictures(f, kinds(f, "webp")...) }
func FuzzPNG(f *testing.F)    { fuzzPictures(f, "kinds/bits.png", "kinds/palette.png") }
