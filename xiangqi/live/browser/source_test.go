package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

func (d *device) recordsFromFiles(t *testing.T) {
	c, s := openClub(t, "", live.Options{}), newScene()
	p := d.open(t, c.address)
	p.pick("#video-file", videoOf(t, "c3c4", "g6g5"))
	p.lists("g6g5", 2)
	p.reads("#advice", "ended", "已结束")

	s.Play("c3c4", "g6g5")
	var photos []string
	for i, move := range []string{"b0c2", "h9g7", "h2e2"} {
		photos = append(photos, photoOf(t, s, []string{"board.jpg", "board (2).jpg", "Board (10).jpg"}[i]))
		s.Play(move)
	}
	p.pick("#photo-files", photos[2], photos[0], photos[1])
	c.saved("c3c4 g6g5 b0c2 h9g7")
	p.await("$('#sources')")

	avif := filepath.Join(t.TempDir(), "photo.avif") // a format that only the browser decodes
	if out, err := exec.Command("ffmpeg", "-v", "error", "-i", photos[1], "-still-picture", "1", "-cpu-used", "8", avif).CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg: %v: %s", err, out)
	}
	p.pick("#photo-files", avif)
	p.await("$('#position-board')?.dataset.fen.includes('/1CN4C1/')")
}

// lazyVideo loads a video only once it is played, as iOS does.
const lazyVideo = `{
	const { get, set } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, 'src'), { play } = HTMLMediaElement.prototype;
	let waiting;
	Object.defineProperty(HTMLMediaElement.prototype, 'src', { get, set(url) { waiting = url; } });
	HTMLMediaElement.prototype.play = function () {
		if (waiting) set.call(this, waiting);
		waiting = undefined;
		return play.call(this);
	};
}`

// Each frame of this video is lighter than the one before, so its grey tells which it is.
// Its page is hidden, stopped while an upload hangs, and loaded again.
func (d *device) sendsEachFrameOnceAtItsTime(t *testing.T) {
	const frames, rate, darkest, step, hideAt, hangAt = 40, 5, 24, 4, 10, 25
	var pixels []byte
	for i := range frames {
		pixels = append(pixels, bytes.Repeat([]byte{byte(darkest + step*i)}, 64*48)...)
	}
	video := encodeWebM(t, pixels, "-f", "rawvideo", "-pixel_format", "gray", "-video_size", "64x48", "-framerate", strconv.Itoa(rate))

	c := openClub(t, evening, live.Options{})
	var sent, attempts atomic.Int32
	var first atomic.Value // the first frame's grey: WebKit makes them all darker by two
	held, proceed := make(chan struct{}), make(chan struct{})
	c.before(func(_ http.ResponseWriter, r *http.Request) bool {
		seconds, err := strconv.ParseFloat(r.URL.Query().Get("time"), 64)
		if err != nil {
			return false
		}
		body, _ := io.ReadAll(r.Body) // a part of it would not decode
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch attempts.Add(1) {
		case hideAt:
			held <- struct{}{}
			<-proceed
		case hangAt:
			held <- struct{}{}
			<-r.Context().Done()
			return true
		}
		i := float64(sent.Add(1) - 1)
		grey := greyOf(t, body)
		if i == 0 {
			first.Store(grey)
		}
		if base := first.Load().(float64); math.Abs(base-darkest) >= step || math.Abs(grey-(base+step*i)) >= step/2 || math.Round(rate*seconds) != i {
			t.Errorf("frame %.0f has grey %.0f and is of %.1f s", i, grey, seconds)
		}
		return false
	})

	p := d.open(t, c.address, lazyVideo)
	p.pick("#video-file", video)
	<-held
	p.await("hide(true)")
	close(proceed)
	if time.Sleep(time.Second); sent.Load() > hideAt {
		t.Error("a hidden page sends frames of a video")
	}
	p.await("hide(false)")
	<-held
	p.tap("#stop-source")
	p.await("$('#sources')")
	p.reload()
	p.lists("i7i8", 12)
	p.pick("#video-file", video)
	p.reads("#toast", "goes on from 00:04", "从 00:04 处继续")
	p.await("$('#sources') && JSON.parse(localStorage['crescent.video.1'])[1].whole")
	if sent.Load() != frames {
		t.Errorf("%d frames were sent, want %d", sent.Load(), frames)
	}
	p.pick("#video-file", video)
	p.reads("#question-hint", "has been recorded", "已经记录")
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

func (d *device) outlastsLostWiFi(t *testing.T) {
	c, p, s := d.startGame(t)
	var lost atomic.Bool
	c.before(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost || lost.Swap(true) {
			return false
		}
		_, _ = io.Copy(io.Discard, r.Body) // the context ends only after that
		<-r.Context().Done()
		return true
	})
	p.moves(s, "h2e2", 1) // once that frame's time is up

	p.tolerate("ERR_INTERNET_DISCONNECTED")
	network := func(offline bool) {
		call(p, "Network.emulateNetworkConditions", struct {
			Offline  bool `json:"offline"`
			Latency  int  `json:"latency"`
			Download int  `json:"downloadThroughput"`
			Upload   int  `json:"uploadThroughput"`
		}{offline, 0, -1, -1})
	}
	network(true)
	p.reads("#alarm", "No connection", "连接已断开")
	s.Play("h9g7")
	film(t, d.camera, s)
	network(false)
	p.lists("h9g7", 2)

	p.await("hide(true)") // a camera that goes on gives true frames
	s.Play("h0g2")
	film(t, d.camera, s)
	c.saved("h2e2 h9g7 h0g2")
	p.await("$('#video').pause() ?? true") // and one that the system has stopped gives none
	for deadline := time.Now().Add(patience); ; {
		frame := c.page.Load().Table().State().Frame
		if time.Sleep(time.Second); c.page.Load().Table().State().Frame == frame {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("a stopped camera's picture is sent again and again")
		}
	}
	p.await("hide(false)")
	p.moves(s, "i9h9", 4)
}

func (d *device) tellsOfARefusedCamera(t *testing.T) {
	p := d.open(t, openClub(t, "", live.Options{}).address, `navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'));`)
	p.tap("#use-camera")
	p.reads("#advice", "blocks the camera", "禁止了摄像头")
	p.look("no-camera")
}

func (d *device) marksTheCorners(t *testing.T) {
	board, err := vision.Locate(newScene().Render(), nil)
	if err != nil {
		t.Fatal(err)
	}
	blind := func(image.Image) (vision.Board, error) { return vision.Board{}, vision.ErrNoBoard }
	c := openClub(t, "", live.Options{Table: table.Options{Locate: blind}})
	p := d.open(t, c.address)
	p.pick("#video-file", videoOf(t, "h2e2", "h0g2", "h9g7")) // Red moves twice
	p.reads("#advice", "Mark its corners to try again", "标出四角后重试")
	p.look("board-not-found")
	p.tap("#mark-corners")
	p.await("$('#corners-image')?.naturalWidth")
	for _, i := range []int{1, 0, 2, 3} {
		corner := board.Corners()[i]
		at := p.at("#corners-marks", corner.X/float64(pictureSize.X), corner.Y/float64(pictureSize.Y))
		p.drag(at, at)
	}
	p.tap("#casual")
	p.look("corners")
	p.tap("#apply-corners")
	c.saved("h2e2 h0g2 h9g7")
}
