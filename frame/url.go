package frame

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"image"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/icholy/digest"

	"github.com/crescent/crescent/internal/msg"
)

// url sends the frames of a network camera, or of a file on a server.
func (f *feed) url(ctx context.Context, address string) error {
	address, pinned, err := cutPin(address)
	if err != nil {
		return err
	}
	through := ffmpegInput{args: []string{"-i", address}, remote: true}
	connect := func(ctx context.Context) error { return f.ffmpeg(ctx, through) }
	switch scheme, _, _ := strings.Cut(strings.ToLower(address), ":"); scheme {
	case "http", "https":
		client := newClient(address, pinned)
		connect = func(ctx context.Context) error { return f.get(ctx, client, address, pinned != nil) }
	case "rtsp":
		// By default ffmpeg asks for UDP, which a firewall or a container drops, and then waits for ever.
		through.args = append([]string{"-rtsp_flags", "prefer_tcp"}, through.args...)
	case "file", "ftp", "sftp", "smb":
		through.seekable = true
		return f.watch(ctx, connect)
	}
	return f.reconnect(ctx, address, connect)
}

// newClient returns a client that logs in as the address says: by Basic
// authentication, or by Digest if that host asks for it.
func newClient(address string, config *tls.Config) *http.Client {
	var transport http.RoundTripper = &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DisableKeepAlives: true, DisableCompression: true,
	}
	if u, err := url.Parse(address); err == nil && u.User != nil {
		password, _ := u.User.Password()
		transport = &digest.Transport{
			Username: u.User.Username(), Password: password, Transport: transport,
			Digest: func(r *http.Request, c *digest.Challenge, o digest.Options) (*digest.Credentials, error) {
				if r.URL.Hostname() != u.Hostname() {
					return nil, msg.New("the address leads to another host, which wants a login of its own")
				}
				return digest.Digest(c, o)
			},
		}
	}
	return &http.Client{Transport: transport}
}

// An answer is a server's response, with its body buffered.
type answer struct {
	*http.Response
	in      *input
	address string
	pinned  bool // to a certificate, which ffmpeg would not check
}

// get sends the frames of one response.
func (f *feed) get(ctx context.Context, client *http.Client, address string, pinned bool) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return withoutAddress(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return explainCertificate(withoutAddress(err))
	}
	defer response.Body.Close() //nolint:errcheck // only read
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized:
		return msg.Errorf("the server answered %s; check the user and password, which go before the host as USER:PASSWORD@", response.Status)
	default:
		return msg.Errorf("the server answered %s", response.Status)
	}
	body := readerFunc(func(p []byte) (int, error) {
		n, err := response.Body.Read(p)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = msg.New("the connection broke") // the readers would blame the data
		}
		return n, err
	})
	err = f.answer(ctx, answer{response, newInput(body, max(response.ContentLength, 0)), address, pinned})
	if elapsed := time.Since(f.start); f.mayBeFile && f.now-elapsed > min(elapsed, longestBurst) {
		f.live = false // no camera runs ahead of the clock
	}
	f.mayBeFile = false
	return err
}

// longestBurst is the most that a live server sends at once to a new client: all since its last key frame.
const longestBurst = seekMargin

func withoutAddress(err error) error {
	if quoting := new(url.Error); errors.As(err, &quoting) {
		return quoting.Err
	}
	return err
}

// answer goes by the content, since servers often state the wrong type. A file
// is played once, unless it is one picture, which is fetched again and again.
func (f *feed) answer(ctx context.Context, a answer) error {
	stated := strings.ToLower(a.Header.Get("Content-Type"))
	isFile := a.in.size > 0 || a.Header.Get("ETag") != "" || strings.HasPrefix(a.Header.Get("Content-Disposition"), "attachment")
	if !isFile && f.sent == 0 && !strings.HasPrefix(stated, "multipart/") {
		a.in = f.readAhead(ctx, a.in)
		isFile = a.in.size > 0
		f.mayBeFile = !isFile
	}
	head, err := a.in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	sniffed := http.DetectContentType(head)
	picture, notPicture := identify(head)
	switch {
	case strings.HasPrefix(stated, "multipart/"): // a camera, whatever length it claims
	case hasMagic(head, y4mMagic):
		f.live = !isFile
		return f.y4m(ctx, a.in, nil)
	case hasMagic(head, gifMagic):
		f.live = false
		return f.gif(ctx, a.in)
	case hasMagic(head, "#EXTM3U", "\ufeff#EXTM3U"):
		_ = a.Body.Close()                 // some servers take one client at a time
		if f.mayBeFile = false; a.pinned { // a playlist says whether it is live
			return msg.New("a playlist is fetched by ffmpeg, which cannot be held to one certificate; use the camera's MJPEG or RTSP address")
		}
		return f.ffmpeg(ctx, ffmpegInput{args: []string{"-f", "hls", "-i", a.address}, remote: true, buffered: true, playlist: true})
	case hasMagic(head, jpegMagic) && !isFile: // a camera, or one picture
	case hasMagic(head, jpegMagic) && !isPhotoName(a.Request.URL.Path) && f.holdsSeveralJPEGs(&a),
		hasMagic(head, multipartMagics...):
		f.live = !isFile
	case picture != nil:
		return f.snapshot(ctx, a.in)
	case foreignFormatOf(head) != nil:
		return notPicture
	case strings.HasPrefix(stated, "text/html") && strings.HasPrefix(sniffed, "text/"), strings.HasPrefix(sniffed, "text/html"):
		return msg.Errorf("%w: this is a web page; give the address of its stream, which often ends in /video or :81/stream", ErrFormat)
	case !strings.HasPrefix(sniffed, "text/"):
		f.live = !isFile
		return f.videoAnswer(ctx, a, head)
	}
	// What is left is JPEGs, perhaps with text between them.
	before := f.sent
	switch err := f.mjpeg(ctx, a.in); {
	case err != nil:
		return err
	case f.sent == before:
		return msg.Errorf("%w: the answer holds no picture or video", ErrNoFrames)
	case f.live && f.sent == before+1 && sniffed == "image/jpeg":
		return errSnapshot
	}
	return nil
}

// holdsSeveralJPEGs reads ahead as far as the second, and leaves a.in as it found it.
func (f *feed) holdsSeveralJPEGs(a *answer) bool {
	var read bytes.Buffer
	s := jpegSplitter{r: io.LimitReader(io.TeeReader(a.in, &read), f.opts.Limits.MaxBytes), limits: f.opts.Limits}
	first, _ := s.next()
	hasPreviews := bytes.Contains(first, []byte("MPF\x00")) // phones append them to a photo
	_, err := s.next()
	a.in = newInput(io.MultiReader(&read, a.in), a.in.size)
	return err == nil && !hasPreviews
}

func (f *feed) snapshot(ctx context.Context, in *input) error {
	if err := f.opts.Limits.checkBytes(in.size); err != nil {
		return err
	}
	data, err := readAll(in, in.size, f.opts.Limits)
	if err != nil {
		return err
	}
	decode := func() (image.Image, error) { return decodeBytes(data, f.opts.Limits) }
	if f.sent == 0 { // a kind that cannot be read must not be fetched for ever
		if _, err := decode(); errors.Is(err, ErrFormat) || errors.Is(err, ErrTooLarge) {
			return err
		}
	}
	return cmp.Or(f.send(ctx, &packet{decode: decode}), errSnapshot)
}

// videoAnswer gives ffmpeg a way to seek where it may need one, and otherwise a pipe.
func (f *feed) videoAnswer(ctx context.Context, a answer, head []byte) error {
	switch {
	case !f.live && !a.pinned && a.Header.Get("Accept-Ranges") == "bytes":
		_ = a.Body.Close() // some servers take one client at a time
		return f.ffmpeg(ctx, ffmpegInput{args: []string{"-i", a.address}, remote: true, seekable: true})
	case hasIndexLast(head, f.live):
		return f.downloadedVideo(ctx, a.in)
	}
	pipe := pipeInput(a.in)
	pipe.buffered = f.live
	return f.ffmpeg(ctx, pipe)
}
