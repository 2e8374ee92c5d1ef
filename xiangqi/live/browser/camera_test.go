package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
)

var pictureSize = image.Pt(640, 480)

func newScene() *scene.Scene { return scene.Sample(pictureSize) }

// film renders the scene into the video of Chromium's fake camera. Chromium plays that file in
// a loop and reads each frame anew, so writing over it changes what a running camera sees.
func film(t *testing.T, path string, s *scene.Scene) {
	t.Helper()
	const frames = 2 // which differ by the sensor's noise
	video := fmt.Appendf(nil, "YUV4MPEG2 W%d H%d F5:1 Ip A1:1 C420jpeg\n", pictureSize.X, pictureSize.Y)
	for range frames {
		video = appendYUV(append(video, "FRAME\n"...), s.Render())
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Write(video); err != nil || f.Close() != nil {
		t.Fatal(err)
	}
}

// appendYUV appends the planes of a 4:2:0 frame, in the limited range of video.
func appendYUV(video []byte, img *image.RGBA) []byte {
	var cb, cr []byte
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			c := img.RGBAAt(x, y)
			luma, u, v := color.RGBToYCbCr(c.R, c.G, c.B)
			video = append(video, byte(16+int(luma)*219/255))
			if x%2 == 0 && y%2 == 0 {
				cb, cr = append(cb, byte(16+int(u)*224/255)), append(cr, byte(16+int(v)*224/255))
			}
		}
	}
	return append(append(video, cb...), cr...)
}

// videoOf returns a WebM file of a game. Each position lasts a second and a half but
// the last, which ffmpeg may give a single frame.
func videoOf(t *testing.T, moves ...string) string {
	t.Helper()
	s := newScene()
	frames := s.JPEG()
	for _, m := range moves {
		s.Play(m)
		frames = append(frames, s.JPEG()...)
	}
	return encodeWebM(t, frames, "-f", "mjpeg", "-framerate", "2/3")
}

// encodeWebM returns a WebM file of frames, which ffmpeg reads with the given options.
func encodeWebM(t *testing.T, frames []byte, options ...string) string {
	t.Helper()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	path := filepath.Join(t.TempDir(), "game.webm")
	cmd := exec.Command("ffmpeg", append(options, "-v", "error", "-i", "-", "-r", "5", "-c:v", "libvpx", "-deadline", "realtime", "-b:v", "2M", path)...)
	cmd.Stdin = bytes.NewReader(frames)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg: %v: %s", err, out)
	}
	return path
}

func photoOf(t *testing.T, s *scene.Scene, name string) string {
	t.Helper()
	return writeFile(t, filepath.Join(t.TempDir(), name), s.JPEG())
}
