package frame

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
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
