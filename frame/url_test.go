package frame

import (
	"crypto/md5"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/icholy/digest"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

// camera starts a server on loopback that answers its nth connection with serve(n).
func camera(t *testing.T, serve func(n int, w http.ResponseWriter, r *http.Request)) string {
	noLeaks(t)
	var connections atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
		serve(int(connections.Add(1)), w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func sendPart(w http.ResponseWriter, data []byte) {
	fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\n\r\n%s", data)
	w.(http.Flusher).Flush()
}

func TestURLSurvivesADropAndAStall(t *testing.T) {
	seen := make(chan bool, 3)
	address := camera(t, func(n int, w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "secret" {
			t.Errorf("logged in as %q, %q", user, password)
		}
		sendPart(w, flatJPEG(n))
		<-seen
		sendPart(w, flatJPEG(9)[:200])
		if n == 1 {
			panic(http.ErrAbortHandler)
		}
		<-r.Context().Done()
	})
	var shades []int
	var warnings []string
	opts := OpenOptions{Stall: time.Second, Warn: func(err error) { warnings = append(warnings, err.Error()) }}
	for f, err := range Open(t.Context(), strings.Replace(address, "//", "//me:secret@", 1), &opts) {
		if err != nil {
			t.Fatal(err)
		}
		seen <- true
		if shades = append(shades, shadeOf(f.Image)); len(shades) == 3 {
			break
		}
	}
	all := strings.Join(warnings, "\n")
	if !slices.Equal(shades, []int{1, 2, 3}) || len(warnings) != 2 || !strings.Contains(all, "no frame for 1s") || strings.Contains(all, "secret") {
		t.Errorf("shades %v, warnings:\n%s", shades, all)
	}
}

func TestURLGivesUp(t *testing.T) {
	address := camera(t, func(n int, w http.ResponseWriter, _ *http.Request) {
		if n > 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		sendPart(w, flatJPEG(1))
	})
	r := play(t, address, OpenOptions{Retry: 150 * time.Millisecond})
	if len(r.shades) != 1 || len(r.warnings) != 1 || r.err == nil || !strings.Contains(r.err.Error(), "503") {
		t.Errorf("%+v", r)
	}
}

func TestURLOfSnapshots(t *testing.T) {
	address := camera(t, func(n int, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/jpeg")
		_, _ = w.Write(flatJPEG(n))
	})
	for f, err := range Open(t.Context(), address, &OpenOptions{Warn: func(err error) { t.Error(err) }}) {
		if err != nil {
			t.Fatal(err)
		}
		if shadeOf(f.Image) > 1 {
			break
		}
	}
}

func TestWrongURLFailsAtOnce(t *testing.T) {
	address := camera(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			w.Header().Set("Content-Type", "text/html")
		case "/game.mp4":
			w.Header().Set("Content-Type", "video/mp4")
			fmt.Fprint(w, "\x00\x00\x00\x18ftypisom")
		case "/absent":
			w.WriteHeader(http.StatusNotFound)
		}
	})
	for path, want := range map[string]error{"/": ErrFormat, "/game.mp4": ErrNoFFmpeg, "/empty": ErrNoFrames} {
		if err := play(t, address+path, OpenOptions{FFmpeg: "no-such-ffmpeg"}).err; !errors.Is(err, want) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if err := play(t, address+"/absent", OpenOptions{}).err; err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("absent: %v", err)
	}
}

func TestDigestAuthentication(t *testing.T) {
	challenge := &digest.Challenge{Realm: "camera", Nonce: "1234", QOP: []string{"auth"}}
	address := camera(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		if got, err := digest.ParseCredentials(r.Header.Get("Authorization")); err == nil {
			sum := func(parts ...string) string { return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(parts, ":")))) }
			if got.Response == sum(sum("me", "camera", "se#cret"), "1234", fmt.Sprintf("%08x", got.Nc), got.Cnonce, "auth", sum("GET", r.RequestURI)) {
				sendPart(w, flatJPEG(4))
				return
			}
		}
		w.Header().Set("WWW-Authenticate", challenge.String())
		w.WriteHeader(http.StatusUnauthorized)
	})
	for f, err := range Open(t.Context(), strings.Replace(address, "//", "//me:se#cret@", 1)+"/video?size=1", nil) {
		if err != nil || shadeOf(f.Image) != 4 {
			t.Error(f, err)
		}
		break
	}
	err := play(t, strings.Replace(address, "//", "//me:wrong@", 1), OpenOptions{}).err
	if err == nil || !strings.Contains(err.Error(), "check the user and password") || strings.Contains(err.Error(), "wrong") {
		t.Errorf("a wrong password: %v", err)
	}
}

// serveFile starts a server that gives data the wrong type, and claims that it has so many more bytes.
func serveFile(t *testing.T, data []byte, missing int) string {
	return camera(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", strconv.Itoa(len(data)+missing))
		_, _ = w.Write(data)
	})
}

func TestURLGoesByContent(t *testing.T) {
	for _, data := range [][]byte{
		slices.Concat(flatJPEG(1), flatJPEG(2), flatJPEG(3)),
		[]byte(flatY4MHeader + flatY4M(1) + flatY4M(2) + flatY4M(3)),
	} {
		play(t, serveFile(t, data, 0), OpenOptions{}).want(t, 0, 1, 2, 3)
		if r := play(t, serveFile(t, data, 1), OpenOptions{}); r.err == nil || !strings.Contains(r.err.Error(), "connection broke") {
			t.Errorf("cut off: %+v", r)
		}
	}
	for _, picture := range [][]byte{picturetest.PNG(flat(5)), flatJPEG(5)} {
		for f, err := range Open(t.Context(), serveFile(t, picture, 0), &OpenOptions{Warn: func(err error) { t.Error(err) }}) {
			if err != nil || shadeOf(f.Image) != 5 {
				t.Fatal(f, err)
			}
			if f.Index > 0 {
				break
			}
		}
	}
	for says, data := range map[string][]byte{
		"web page": []byte("<!DOCTYPE html>"), "HEIC": []byte("\x00\x00\x00\x18ftypheic"), "LZW": fixture(t, "faults/old-lzw.tif"),
	} {
		if err := play(t, serveFile(t, data, 0), OpenOptions{}).err; !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", says, err)
		}
	}
}

func TestSlowLoopIsNoStall(t *testing.T) {
	// The frames are more than every buffer holds, so the connection is still open.
	data := flatY4MHeader + strings.Repeat(flatY4M(1), 1000)
	const stall = 500 * time.Millisecond
	n := 0
	for _, err := range Open(t.Context(), serveFile(t, []byte(data), 0), &OpenOptions{Stall: stall}) {
		if n++; err != nil {
			t.Fatal(err)
		} else if n == 1 {
			time.Sleep(stall * 3 / 2)
		}
	}
	if n != 1000 {
		t.Errorf("%d frames", n)
	}
}
