package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/image/bmp"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

func writeFile(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// compressionNoise bounds the distance between two encodings of one picture.
const compressionNoise = 6

// distance is the mean difference of the colours where got is opaque.
func distance(got, want image.Image) float64 {
	if got.Bounds() != want.Bounds() {
		return math.Inf(1)
	}
	a, b := imaging.Clone(got).Pix, imaging.Clone(want).Pix
	sum := 0.0
	for i := range a {
		if a[i|3] == 255 {
			sum += math.Abs(float64(a[i]) - float64(b[i]))
		}
	}
	return sum / float64(len(a)*3/4)
}

func TestEveryVariantShowsTheSamePicture(t *testing.T) {
	dir, after := t.TempDir(), picturetest.After()
	for _, v := range picturetest.Variants() {
		want := after
		if v.Grey {
			want = imaging.Grayscale(after)
		}
		got, err := Load(writeFile(t, dir, v.Name, v.Data))
		if err != nil {
			t.Errorf("%s: %v", v.Name, err)
		} else if d := distance(got, want); d > compressionNoise {
			t.Errorf("%s: off by %.1f levels", v.Name, d)
		}
	}
}

func TestLossyWebPHasFullContrast(t *testing.T) {
	got, err := Decode(bytes.NewReader(picturetest.File("lossy.webp")), nil)
	if err != nil {
		t.Fatal(err)
	}
	spread := func(img image.Image) float64 {
		y := slices.Sorted(slices.Values(img.(*image.YCbCr).Y[:200*img.(*image.YCbCr).YStride]))
		return float64(y[len(y)*99/100] - y[len(y)/20])
	}
	if ratio := spread(got) / spread(picturetest.After()); math.Abs(ratio-1) > 0.06 {
		t.Errorf("contrast is %.2f of the original's", ratio)
	}
}

func TestDepthKeepsSixteenBits(t *testing.T) {
	depth := image.NewGray16(image.Rect(0, 0, 3, 2))
	depth.SetGray16(0, 0, color.Gray16{Y: 513})
	got, err := Decode(bytes.NewReader(picturetest.WithEXIF(picturetest.PNG(depth), picturetest.EXIF(binary.BigEndian, 6))), nil)
	if err != nil || got.At(1, 0) != (color.Gray16{Y: 513}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWebPOrientation(t *testing.T) {
	block := picturetest.EXIF(binary.LittleEndian, 8)
	file := slices.Concat(picturetest.File("lossy.webp"), binary.LittleEndian.AppendUint32([]byte("EXIF"), uint32(len(block))), block)
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
	got, err := Decode(bytes.NewReader(file), nil)
	if err != nil {
		t.Fatal(err)
	}
	if d := distance(got, imaging.Rotate90(picturetest.After())); d > compressionNoise {
		t.Errorf("off by %.1f levels", d)
	}
}

func TestPartialGIFFrameFillsTheScreen(t *testing.T) {
	patch := image.NewPaletted(image.Rect(2, 2, 4, 4), color.Palette{color.White})
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{patch}, Delay: []int{0}, Config: image.Config{Width: 6, Height: 5}}); err != nil {
		t.Fatal(err)
	}
	if got, err := Decode(&file, nil); err != nil || got.Bounds() != image.Rect(0, 0, 6, 5) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	var badIndex bytes.Buffer
	if err := bmp.Encode(&badIndex, &image.Paletted{Pix: []uint8{200}, Stride: 1, Rect: image.Rect(0, 0, 1, 1), Palette: color.Palette{color.Black}}); err != nil {
		t.Fatal(err)
	}
	onePalette := slices.Concat(badIndex.Bytes()[:58], badIndex.Bytes()[54+1024:])
	binary.LittleEndian.PutUint32(onePalette[10:], 58) // where the pixels start
	binary.LittleEndian.PutUint32(onePalette[46:], 1)  // colours

	progressive := picturetest.File("progressive.jpg")
	coded := func(marker, bits byte) []byte {
		return bytes.Replace(picturetest.File("420.jpg"), []byte{0xff, 0xc0, 0, 17, 8}, []byte{0xff, marker, 0, 17, bits}, 1)
	}
	dir := t.TempDir()
	for name, c := range map[string]struct {
		data []byte
		is   error
		says string
	}{
		"empty":             {nil, ErrFormat, "empty"},
		"text":              {[]byte("BMW parts list"), ErrFormat, "not a JPEG"},
		"HEIC":              {[]byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"), ErrFormat, "magick photo.heic"},
		"AVIF":              {[]byte("\x00\x00\x00\x18ftypmif1\x00\x00\x00\x00mif1avif"), ErrFormat, "AVIF"},
		"arithmetic":        {coded(0xc9, 8), ErrFormat, "arithmetic"},
		"lossless":          {coded(0xc3, 8), ErrFormat, "lossless"},
		"deep":              {coded(0xc1, 12), ErrFormat, "12-bit"},
		"no height":         {picturetest.Claims(0)["huge.jpg"], ErrCorrupt, "0×0"},
		"index":             {onePalette, ErrCorrupt, "palette"},
		"last scan missing": {progressive[:bytes.LastIndex(progressive, []byte{0xff, 0xda})], ErrCorrupt, "cut off"},
	} {
		path := writeFile(t, dir, name+".jpg", c.data)
		_, err := Load(path)
		if !errors.Is(err, c.is) || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error()[len(path):], c.says) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := Load(filepath.Join(dir, "absent.jpg")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent: %v", err)
	}
	if _, err := Load(dir); err == nil || strings.Count(err.Error(), dir) != 1 {
		t.Errorf("folder: %v", err)
	}
}

func TestCutOffFilesAreNeverHalfDecoded(t *testing.T) {
	for _, v := range picturetest.Variants() {
		if strings.HasPrefix(v.Name, "orientation") || strings.HasPrefix(v.Name, "data after") {
			continue
		}
		for _, n := range []int{20, len(v.Data) / 3, len(v.Data) * 9 / 10} {
			if _, err := Decode(bytes.NewReader(v.Data[:n]), nil); !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), "cut off") {
				t.Errorf("%s cut to %d bytes: %v", v.Name, n, err)
			}
		}
	}
}

// allocated returns the bytes that f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeClaimsCostNothing(t *testing.T) {
	check := func(name string, data []byte, want error) {
		var err error
		used := allocated(func() { _, err = Decode(bytes.NewReader(data), nil) })
		if !errors.Is(err, want) || used > 1<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, used)
		}
	}
	for name, data := range picturetest.Claims(20_000) {
		check(name, data, ErrTooLarge)
	}
	withinLimits := picturetest.Claims(10_000)
	for _, name := range []string{"huge.jpg", "huge.png", "huge.bmp"} {
		check(name, withinLimits[name], ErrCorrupt)
	}
}

func TestLimitsAreExact(t *testing.T) {
	file, size := picturetest.File("420.jpg"), picturetest.After().Bounds().Size()
	pixels, length := int64(size.X*size.Y), int64(len(file))
	for limits, want := range map[Limits]error{
		{pixels, length}: nil, {pixels - 1, length}: ErrTooLarge, {pixels, length - 1}: ErrTooLarge, {math.MaxInt64, math.MaxInt64}: nil,
	} {
		if _, err := Decode(bytes.NewReader(file), &limits); !errors.Is(err, want) {
			t.Errorf("%+v: %v", limits, err)
		}
	}
}

func FuzzEXIF(f *testing.F) {
	block := picturetest.EXIF(binary.BigEndian, 6)
	dot := image.NewGray(image.Rect(0, 0, 2, 1))
	f.Add(block)
	f.Add(picturetest.WithEXIF(picturetest.JPEG(dot), picturetest.EXIF(binary.LittleEndian, 3)))
	f.Add(picturetest.WithEXIF(picturetest.PNG(dot), block))
	f.Add(append([]byte("RIFF\x00\x00\x00\x00WEBPEXIF\x26\x00\x00\x00"), block...))
	f.Fuzz(func(t *testing.T, data []byte) {
		if format, err := identify(data); err == nil && format.exif != nil {
			data = format.exif(data)
		}
		if size := exifOrientation(data).upright(dot).Bounds().Size(); size.X*size.Y != 2 {
			t.Errorf("size %v", size)
		}
	})
}
