package frame

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image/color"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// twelve is the shades of the video that encode starts from.
var twelve = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}

func needFFmpeg(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
}

// encode runs ffmpeg on twelve flat frames, a second apart, and returns the folder that it wrote to.
func encode(t *testing.T, args string) string {
	needFFmpeg(t)
	video := strings.Replace(flatY4MHeader, "F10:1", "F1:1", 1)
	for _, shade := range twelve {
		video += flatY4M(shade)
	}
	cmd := exec.Command("ffmpeg", strings.Fields("-v error -i pipe:0 "+args)...)
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(video)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return cmd.Dir
}

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return data
}

func TestVideoKeepsItsOwnTimes(t *testing.T) {
	// Frame n is at n² hundredths of a second.
	path := encode(t, "-vf settb=1/1000,setpts=10*N*N -enc_time_base 1/1000 -fps_mode passthrough -c:v mpeg4 -q:v 1 uneven.mkv") + "/uneven.mkv"
	for _, source := range []string{path, "-"} {
		var got, want []time.Duration
		for f, err := range Open(t.Context(), source, &OpenOptions{Stdin: bytes.NewReader(readFile(t, path))}) {
			if err != nil {
				t.Fatal(err)
			}
			got, want = append(got, f.Time), append(want, time.Duration(f.Index*f.Index)*10*time.Millisecond)
		}
		if len(got) != 12 || !slices.Equal(got, want) {
			t.Errorf("%s: times %v", source, got)
		}
	}
}

func TestVideoColourStandards(t *testing.T) {
	const red = "-frames:v 1 -c:v ffv1 -vf format=rgb24,lutrgb=200:40:30,scale=out_color_matrix=%s,format=yuv420p -colorspace %s %[2]s.mkv "
	dir := encode(t, fmt.Sprintf(red, "bt601", "smpte170m")+fmt.Sprintf(red, "bt709", "bt709")+fmt.Sprintf(red, "bt2020", "bt2020nc"))
	for _, name := range []string{"smpte170m", "bt709", "bt2020nc"} {
		for f, err := range Open(t.Context(), dir+"/"+name+".mkv", nil) {
			if err != nil {
				t.Fatal(err)
			}
			c := color.RGBAModel.Convert(f.Image.At(15, 7)).(color.RGBA)
			if r, g, b := int(c.R)-200, int(c.G)-40, int(c.B)-30; max(r, -r, g, -g, b, -b) > 3 {
				t.Errorf("%s: got %v", name, c)
			}
		}
	}
}

func TestVideosOnAServerAreFiles(t *testing.T) {
	dir := encode(t, "-c:v mpeg4 -q:v 1 a.mp4 -c:v mpeg4 -q:v 1 a.mkv -c:v mpeg2video -q:v 1 -g 1 -hls_time 4 -hls_list_size 0 a.m3u8")
	if err := os.Rename(dir+"/a.m3u8", dir+"/playlist"); err != nil {
		t.Fatal(err)
	}
	address := camera(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		data := readFile(t, dir+r.URL.Path)
		switch r.URL.RawQuery {
		case "ranges":
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
			return
		case "chunks":
			w.(http.Flusher).Flush()
		default:
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		}
		_, _ = w.Write(data)
	})
	for _, path := range []string{"/playlist", "/a.mp4", "/a.mp4?ranges", "/a.mkv", "/a.mkv?chunks"} {
		t.Run(path, func(t *testing.T) {
			r := play(t, address+path, OpenOptions{})
			if r.want(t, 0, twelve...); r.last.Time != 11*time.Second || r.last.Progress < 0.9 {
				t.Errorf("last frame: %+v", r.last)
			}
		})
	}
}

func TestVideoThatBreaksOffIsAnError(t *testing.T) {
	dir := encode(t, "-c:v mpeg4 a.mkv -c:v mpeg2video -g 1 -hls_time 4 -hls_list_size 0 a.m3u8")
	address := camera(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		data := readFile(t, dir+r.URL.Path)
		w.Header().Del("Content-Type")
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		switch r.URL.Path {
		case "/a.mkv":
			data = data[:len(data)-150]
		case "/a2.ts":
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(data)
	})
	for _, path := range []string{"/a.mkv", "/a.m3u8"} {
		if r := play(t, address+path, OpenOptions{}); len(r.shades) == 0 || r.err == nil || !strings.Contains(r.err.Error(), "broke") {
			t.Errorf("%s: %+v", path, r)
		}
	}
}

func TestLivePlaylistRepeatsNoFrameAfterADrop(t *testing.T) {
	dir := encode(t, "-vf settb=1/10,setpts=N -r 10 -c:v mpeg2video -q:v 1 -g 1 -hls_time 0.3 -hls_list_size 0 a.m3u8")
	finished := readFile(t, dir+"/a.m3u8")
	live := finished[:bytes.LastIndex(finished, []byte("#EXTINF"))]
	var asked atomic.Int32
	address := camera(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		w.Header().Del("Content-Type")
		if r.URL.Path != "/a.m3u8" {
			_, _ = w.Write(readFile(t, dir+r.URL.Path))
		} else if n := asked.Add(1); n <= 2 { // by us, and by ffmpeg
			_, _ = w.Write(live)
		} else if n <= 4 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			_, _ = w.Write(finished)
		}
	})
	r := play(t, address+"/a.m3u8", OpenOptions{})
	// A busy machine may drop live frames, but they are counted.
	if r.err != nil || r.last.Index != 11 || !slices.IsSorted(r.shades) || !slices.Contains(r.shades, 12) || len(r.warnings) == 0 {
		t.Errorf("%+v", r)
	}
}

// rtspCamera starts a server on loopback. Its nth client gets two seconds of frames of shade n,
// uncompressed as in RFC 4175, and is then left to after(n). It agrees to UDP too, but as
// behind a firewall, nothing then arrives.
func rtspCamera(t *testing.T, after func(n int, c net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	const description = "v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 raw/90000\r\na=fmtp:96 sampling=YCbCr-4:2:2; width=8; height=2; depth=8\r\n"
	serve := func(n int, c net.Conn) {
		defer c.Close() //nolint:errcheck // a mock
		transport := ""
		for r, request := textproto.NewReader(bufio.NewReader(c)), ""; !strings.HasPrefix(request, "PLAY"); {
			request, _ = r.ReadLine()
			header, err := r.ReadMIMEHeader()
			if err != nil {
				return
			}
			body := ""
			if strings.HasPrefix(request, "DESCRIBE") {
				body = description
			}
			transport = cmp.Or(header.Get("Transport"), transport)
			fmt.Fprintf(c, "RTSP/1.0 200 OK\r\nCSeq: %s\r\nSession: 1\r\nTransport: %s\r\nContent-Length: %d\r\n\r\n%s",
				header.Get("CSeq"), transport, len(body), body)
		}
		if !strings.Contains(transport, "TCP") {
			_, _ = io.Copy(io.Discard, c)
		}
		for i := range uint16(60) {
			p := binary.BigEndian.AppendUint16([]byte{'$', 0, 0, 12 + 14 + 32, 0x80, 0x80 | 96}, i)
			p = append(binary.BigEndian.AppendUint32(p, 3000*uint32(i+1)), 0, 0, 0, 1) // the time and the sender
			p = append(p, 0, 0, 0, 16, 0, 0, 0x80, 0, 0, 16, 0, 1, 0, 0)               // two rows of 16 bytes
			_, _ = c.Write(append(p, bytes.Repeat([]byte{128, byte(16 + 20*n*219/255)}, 16)...))
		}
		after(n, c)
	}
	var running sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); running.Wait() })
	running.Go(func() {
		for n := 1; ; n++ {
			c, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { serve(n, c) })
		}
	})
	return "rtsp://" + listener.Addr().String()
}

func TestRTSPSurvivesADropAndAStall(t *testing.T) {
	needFFmpeg(t)
	noLeaks(t)
	address := rtspCamera(t, func(n int, c net.Conn) {
		if n > 1 {
			_, _ = new(bytes.Buffer).ReadFrom(c) // until the client leaves
		}
	})
	var shades []int
	var warnings []string
	var last time.Duration
	opts := OpenOptions{
		Stall: 2 * time.Second,
		Warn:  func(err error) { warnings = append(warnings, err.Error()) },
	}
	for f, err := range Open(t.Context(), address, &opts) {
		if err != nil || f.Time < last {
			t.Fatal(f.Time, last, err)
		}
		if last, shades = f.Time, slices.Compact(append(shades, shadeOf(f.Image))); len(shades) == 3 {
			break
		}
	}
	all := strings.Join(warnings, "\n")
	if !slices.Equal(shades, []int{1, 2, 3}) || strings.Count(all, "connecting again") != 2 || !strings.Contains(all, "no frame for 2s") {
		t.Errorf("shades %v, warnings:\n%s", shades, all)
	}
}

func FuzzFFmpegLog(f *testing.F) {
	f.Add("[info]   Duration: 00:00:30.04, start: 1.4, bitrate: 44 kb/s\n[info]   Stream #0:0: Video: h264, yuv420p(tv, bt709)\n" +
		"[info] Stream mapping:\n[info] frame:0 pts:40000 pts_time:0.04\n[info] frame:1 pts:NOPTS pts_time:NOPTS\n[error] bad.\n")
	f.Fuzz(func(t *testing.T, log string) {
		feed, stamps := newFeed(OpenOptions{}), make(chan stamp, len(log))
		_ = feed.readLog(strings.NewReader(log), stamps)
		b := playback{feed: feed}
		for s := range stamps {
			var p packet
			if b.place(&p, s, time.Second); p.Time < 0 || !(0 <= p.Progress && p.Progress <= 1) {
				t.Fatalf("%+v gives %+v", s, p.Frame)
			}
		}
	})
}
