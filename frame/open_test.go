package frame

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

// The frames of these tests are flat, and known by their shade in steps of 20.

func flat(shade int) *image.Gray {
	return &image.Gray{Pix: bytes.Repeat([]byte{byte(20 * shade)}, 16*8), Stride: 16, Rect: image.Rect(0, 0, 16, 8)}
}

func flatJPEG(shade int) []byte { return picturetest.JPEG(flat(shade)) }

const flatY4MHeader = "YUV4MPEG2 W16 H8 F10:1 Cmono XCOLORRANGE=FULL\n"

func flatY4M(shade int) string { return "FRAME\n" + string(flat(shade).Pix) }

func shadeOf(img image.Image) int {
	return (int(color.GrayModel.Convert(img.At(0, 0)).(color.Gray).Y) + 10) / 20
}

// A reel is all that a source gave.
type reel struct {
	shades   []int
	last     Frame
	warnings []error
	err      error
}

func (r reel) String() string {
	return fmt.Sprintf("shades %v up to frame %d, warnings %v, error %v", r.shades, r.last.Index, r.warnings, r.err)
}

func play(t testing.TB, source string, opts OpenOptions) reel {
	var r reel
	opts.Warn = func(err error) { r.warnings = append(r.warnings, err) }
	for f, err := range Open(t.Context(), source, &opts) {
		if r.err = err; err == nil {
			r.shades, r.last = append(r.shades, shadeOf(f.Image)), f
		}
	}
	return r
}

func (r reel) want(t *testing.T, warnings int, shades ...int) {
	t.Helper()
	if r.err != nil || len(r.warnings) != warnings || !slices.Equal(r.shades, shades) {
		t.Errorf("got shades %v, warnings %v, error %v; want %v and %d warnings", r.shades, r.warnings, r.err, shades, warnings)
	}
}

// noLeaks fails the test if it leaves goroutines behind.
func noLeaks(t *testing.T) {
	before := runtime.NumGoroutine()
	t.Cleanup(func() {
		for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				stacks := make([]byte, 1<<16)
				t.Fatalf("goroutines left:\n%s", stacks[:runtime.Stack(stacks, true)])
			}
		}
	})
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"move 1.png": picturetest.PNG(flat(1)), "Move 2.JPG": flatJPEG(2), "move 03.jpg": flatJPEG(9)[:200], "move 10.jpg": flatJPEG(3),
		"notes.txt": []byte("1. C2=5"), "._move 1.png": {0},
	} {
		writeFile(t, dir, name, data)
	}
	if err := os.Mkdir(filepath.Join(dir, "old.jpg"), 0o700); err != nil {
		t.Fatal(err)
	}
	r := play(t, dir, OpenOptions{Live: true})
	r.want(t, 1, 1, 2, 3)
	if f := r.last; !f.Still || f.Index != 3 || f.Time != 3*time.Second || f.Progress != 1 || filepath.Base(f.Name) != "move 10.jpg" {
		t.Errorf("last frame: %+v", f)
	}
}

func TestNaturalOrder(t *testing.T) {
	names := []string{"2.jpg", "10.jpg", "99999999999999999999998.jpg", "99999999999999999999999.jpg", "a.jpg", "a (2).jpg", "A1.png", "a1b.jpg", "a02.jpg", "b.jpg"}
	for i, a := range names {
		for _, b := range names[i+1:] {
			if naturalOrder(a, b) >= 0 || naturalOrder(b, a) <= 0 {
				t.Errorf("%s is not before %s", a, b)
			}
		}
	}
}

func TestOnePhotoIgnoresItsPreview(t *testing.T) {
	play(t, writeFile(t, t.TempDir(), "photo.jpg", slices.Concat(flatJPEG(4), flatJPEG(5))), OpenOptions{}).want(t, 0, 4)
}

func TestSourcesThatFail(t *testing.T) {
	dir := t.TempDir()
	for source, want := range map[string]error{
		filepath.Join(dir, "absent.mp4"):                                   fs.ErrNotExist,
		t.TempDir():                                                        ErrNoFrames,
		writeFile(t, dir, "empty.mp4", nil):                                ErrFormat,
		writeFile(t, dir, "a.y4m", []byte(flatY4MHeader)):                  ErrNoFrames,
		writeFile(t, dir, "b.y4m", []byte("YUV4MPEG2 W1")):                 ErrCorrupt,
		writeFile(t, dir, "a.mjpeg", flatJPEG(1)[:100]):                    ErrCorrupt,
		writeFile(t, dir, "a.mp4", []byte("not for Go")):                   ErrNoFFmpeg,
		writeFile(t, dir, "a.gif", picturetest.Claims(20_000)["huge.gif"]): ErrTooLarge,
		writeFile(t, dir, "c.y4m", []byte("YUV4MPEG2 W99999 H99999\n")):    ErrTooLarge,
	} {
		err := play(t, source, OpenOptions{FFmpeg: filepath.Join(dir, "ffmpeg")}).err
		if !errors.Is(err, want) || strings.Count(err.Error(), source) != 1 {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestMJPEG(t *testing.T) {
	whole := flatJPEG(5)
	stream := slices.Concat(
		flatJPEG(1),
		[]byte("\r\n--boundary\r\nContent-Type: image/jpeg\r\n\r\n"),
		picturetest.WithoutTables(flatJPEG(2)),
		picturetest.WithEXIF(flatJPEG(3), append(picturetest.EXIF(binary.BigEndian, 1), flatJPEG(9)...)), // with a thumbnail
		flatJPEG(9)[:30], // cut off inside a table
		flatJPEG(4),
		whole[:len(whole)-2],
		flatJPEG(6),
		flatJPEG(9)[:150],
	)
	for _, stdin := range []io.Reader{bytes.NewReader(stream), iotest.OneByteReader(bytes.NewReader(stream))} {
		r := play(t, "-", OpenOptions{Stdin: stdin, FrameRate: 2})
		r.want(t, 2, 1, 2, 3, 4, 5, 6)
		if r.last.Time != 3*time.Second || r.last.Still {
			t.Errorf("last frame: %+v", r.last)
		}
	}
}

func TestMJPEGFrameOverTheLimit(t *testing.T) {
	stream := slices.Concat(flatJPEG(1), []byte(jpegMagic), make([]byte, 100_000), flatJPEG(2))
	play(t, "-", OpenOptions{Stdin: bytes.NewReader(stream), Limits: Limits{MaxBytes: 1000}}).want(t, 1, 1, 2)
}

func TestY4MSkipsDamagedFrames(t *testing.T) {
	stream := flatY4MHeader + flatY4M(1) + "FRAMX" + flatY4M(9)[5:] + flatY4M(2) + flatY4M(9)[:50] + flatY4M(3) + flatY4M(9)[:50]
	r := play(t, writeFile(t, t.TempDir(), "game.y4m", []byte(stream)), OpenOptions{})
	r.want(t, 3, 1, 2, 3)
	if r.last.Index != 4 || r.last.Time != 400*time.Millisecond || r.last.Progress < 0.9 {
		t.Errorf("last frame: %+v", r.last)
	}
}

func TestY4MColourSpaces(t *testing.T) {
	// Each frame is 3×3, and video white.
	for name, c := range map[string]struct{ chroma, alpha, bytes int }{
		"420jpeg": {4, 0, 1}, "420mpeg2": {4, 0, 1}, "422": {6, 0, 1}, "411": {3, 0, 1}, "444": {9, 0, 1}, "444alpha": {9, 9, 1},
		"mono": {0, 0, 1}, "420p10": {4, 0, 2},
	} {
		sample := func(v uint16, n int) string {
			return strings.Repeat(string(binary.LittleEndian.AppendUint16(nil, v<<(2*c.bytes-2))[:c.bytes]), n)
		}
		body := "FRAME Ip\n" + sample(235, 9) + sample(128, 2*c.chroma) + sample(255, c.alpha)
		n := 0
		for f, err := range Open(t.Context(), "-", &OpenOptions{Stdin: strings.NewReader("YUV4MPEG2 W3 H3 C" + name + "\n" + body + body)}) {
			if n++; err != nil || color.RGBAModel.Convert(f.Image.At(2, 2)) != (color.RGBA{255, 255, 255, 255}) {
				t.Errorf("%s: %v, %v", name, f.Image, err)
			}
		}
		if n != 2 {
			t.Errorf("%s: %d frames", name, n)
		}
	}
}

func TestGIFDisposal(t *testing.T) {
	patch := func(shade, x int) *image.Paletted {
		return image.NewPaletted(image.Rect(x, 0, 2, 1), color.Palette{color.Gray{Y: uint8(20 * shade)}})
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &gif.GIF{
		Image:    []*image.Paletted{patch(1, 0), patch(2, 0), patch(9, 1), patch(3, 0), patch(9, 1)},
		Disposal: []byte{gif.DisposalNone, gif.DisposalPrevious, gif.DisposalNone, gif.DisposalBackground, gif.DisposalNone},
		Delay:    []int{50, 0, 20, 20, 20},
	})
	if err != nil {
		t.Fatal(err)
	}
	r := play(t, "-", OpenOptions{Stdin: bytes.NewReader(file.Bytes())})
	r.want(t, 0, 1, 2, 1, 3, 0)
	if r.last.Time != time.Second || !r.last.Still {
		t.Errorf("last frame: %+v", r.last)
	}
	play(t, "-", OpenOptions{Stdin: bytes.NewReader(file.Bytes()[:file.Len()-4])}).want(t, 1, 1, 2, 1, 3)
}

func TestBriefGIFFramesAreMotion(t *testing.T) {
	dot, delays := image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.White}), []int{14, 15, 0, 4, 4}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: slices.Repeat([]*image.Paletted{dot}, len(delays)), Delay: delays}); err != nil {
		t.Fatal(err)
	}
	var still []bool
	for f, err := range Open(t.Context(), "-", &OpenOptions{Stdin: &file}) {
		if err != nil {
			t.Fatal(err)
		}
		still = append(still, f.Still)
	}
	if !slices.Equal(still, []bool{false, true, true, false, true}) {
		t.Errorf("got %v", still)
	}
}

func TestLiveSourceDropsStaleFramesUndecoded(t *testing.T) {
	r, w := io.Pipe()
	go func() { _, _ = w.Write(flatJPEG(1)) }()
	var indices []int
	opts := OpenOptions{Stdin: r, Live: true, Warn: func(err error) { t.Error("a stale frame was decoded:", err) }}
	for f, err := range Open(t.Context(), "-", &opts) {
		if err != nil {
			t.Fatal(err)
		}
		if indices = append(indices, f.Index); f.Index == 0 {
			// While the loop is busy, ten undecodable frames come, and a good one. The
			// last write returns only when all of them have been queued.
			_, _ = w.Write(bytes.Repeat(picturetest.Claims(0)["huge.jpg"], 10))
			_, _ = w.Write(flatJPEG(2))
			_, _ = w.Write([]byte("\r\n"))
			_ = w.Close()
		}
	}
	if !slices.Equal(indices, []int{0, 11}) {
		t.Errorf("got frames %v", indices)
	}
}

func TestCancelEndsABlockedRead(t *testing.T) {
	noLeaks(t)
	memoryR, memoryW := io.Pipe()
	systemR, systemW, err := os.Pipe()
	if err != nil {
		t.Skip(err)
	}
	systemR.Fd() // puts it in blocking mode, like standard input
	for r, w := range map[io.ReadCloser]io.WriteCloser{memoryR: memoryW, systemR: systemW} {
		go func() { _, _ = io.WriteString(w, flatY4MHeader+flatY4M(1)) }()
		ctx, cancel := context.WithCancel(t.Context())
		var errs []error
		for _, err := range Open(ctx, "-", &OpenOptions{Stdin: r}) {
			errs = append(errs, err)
			time.AfterFunc(10*time.Millisecond, cancel)
		}
		cancel()
		if !slices.Equal(errs, []error{nil, context.Canceled}) {
			t.Errorf("%T: %v", r, errs)
		}
		_, _ = r.Close(), w.Close()
	}
}

// endless repeats a frame for ever.
type endless struct {
	frame []byte
	at    int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i], e.at = e.frame[e.at], (e.at+1)%len(e.frame)
	}
	return len(p), nil
}

func TestMemoryIsFlat(t *testing.T) {
	noLeaks(t)
	frames := 5_000
	if os.Getenv("CRESCENT_LONG") != "" {
		frames = 100_000
	}
	for name, stdin := range map[string]io.Reader{
		"Y4M":   io.MultiReader(strings.NewReader(flatY4MHeader), &endless{frame: []byte(flatY4M(1))}),
		"MJPEG": &endless{frame: flatJPEG(1)},
	} {
		var heap []int64
		for f, err := range Open(t.Context(), "-", &OpenOptions{Stdin: stdin}) {
			if err != nil {
				t.Fatal(err)
			}
			if f.Index == 100 || f.Index == frames {
				var m runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&m)
				if heap = append(heap, int64(m.HeapAlloc)); f.Index == frames {
					break
				}
			}
		}
		if grown := heap[1] - heap[0]; grown > 256<<10 {
			t.Errorf("%s: the heap grew by %d bytes", name, grown)
		}
	}
}

// fuzzStream checks that any stream ends, and that each frame can be read to its last pixel.
func fuzzStream(t *testing.T, stream []byte) {
	next := 0
	opts := OpenOptions{Stdin: bytes.NewReader(stream), Limits: Limits{MaxPixels: 1 << 12, MaxBytes: 1 << 14}}
	for f, err := range Open(t.Context(), "-", &opts) {
		if err != nil {
			return
		}
		b := f.Image.Bounds()
		if f.Image.At(b.Max.X-1, b.Max.Y-1); b.Empty() || b.Dx()*b.Dy() > 1<<12 || f.Index < next {
			t.Fatalf("frame %d has bounds %v", f.Index, b)
		}
		next = f.Index + 1
	}
}

func FuzzMJPEG(f *testing.F) {
	f.Add(slices.Concat(flatJPEG(1), picturetest.WithoutTables(flatJPEG(2)))[3:])
	f.Add(picturetest.WithEXIF(picturetest.JPEG(image.NewRGBA(image.Rect(0, 0, 5, 3))), picturetest.EXIF(binary.BigEndian, 7))[3:])
	f.Fuzz(func(t *testing.T, rest []byte) { fuzzStream(t, append([]byte(jpegMagic), rest...)) })
}

func FuzzY4M(f *testing.F) {
	f.Add(strings.TrimPrefix(flatY4MHeader, y4mMagic) + flatY4M(1) + flatY4M(2))
	f.Add(fmt.Sprintf("W3 H1 F30000:1001 C422p10\nFRAME\n%14d", 0))
	f.Fuzz(func(t *testing.T, rest string) { fuzzStream(t, []byte(y4mMagic+rest)) })
}

func FuzzGIF(f *testing.F) {
	f.Add(picturetest.Claims(2)["huge.gif"][6:])
	f.Fuzz(func(t *testing.T, rest []byte) { fuzzStream(t, append([]byte("GIF89a"), rest...)) })
}
