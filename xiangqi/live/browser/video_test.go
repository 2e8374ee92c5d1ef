package browser

import (
	"bytes"
	"image/color"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/crescent/crescent/xiangqi/live"
)

// Each frame of this video is lighter than the one before, so its grey tells which it is.
func (d *device) sendsEachFrameAtItsTime(t *testing.T) {
	const frames, rate, darkest, step = 50, 5, 24, 4
	var pixels []byte
	for i := range frames {
		pixels = append(pixels, bytes.Repeat([]byte{byte(darkest + step*i)}, 64*48)...)
	}
	video := encodeWebM(t, pixels, "-f", "rawvideo", "-pixel_format", "gray", "-video_size", "64x48", "-framerate", strconv.Itoa(rate))

	c := openClub(t, "", live.Options{})
	var sent atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if seconds, err := strconv.ParseFloat(r.URL.Query().Get("time"), 64); err == nil {
			sent.Add(1)
			body, _ := io.ReadAll(r.Body) // a part of it would not decode
			r.Body = io.NopCloser(bytes.NewReader(body))
			if got, want := greyOf(t, body), darkest+step*rate*seconds; got <= want-step/2 || got >= want+step/2 {
				t.Errorf("the frame for %.1f s has grey %.0f, want %.0f", seconds, got, want)
			}
		}
		c.page.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	p := d.open(t, server.URL)
	p.pick("#video-file", video)
	p.reads("#advice", "ended", "已结束")
	if sent.Load() != frames {
		t.Errorf("%d frames were sent, want %d", sent.Load(), frames)
	}
}

func greyOf(t *testing.T, picture []byte) float64 {
	img, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		t.Error(err)
		return 0
	}
	y, _, _, _ := color.GrayModel.Convert(img.At(0, 0)).RGBA()
	return float64(y >> 8)
}
