package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

var (
	errVideo    = errors.New("the URL serves a video, not MJPEG")
	errSnapshot = errors.New("the URL serves one picture at a time")
	errClosed   = errors.New("the camera closed the connection")
)

// url sends the frames of a network camera. An address that gives no frame at the
// first try is taken to be wrong; one that has worked is tried again.
func (f *feed) url(ctx context.Context, address string) error {
	f.live = true
	if scheme := strings.ToLower(address); !strings.HasPrefix(scheme, "http://") && !strings.HasPrefix(scheme, "https://") {
		return f.ffmpeg(ctx, nil, "-i", address)
	}
	const firstPause, longestPause = 100 * time.Millisecond, 2 * time.Second
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
	var (
		lost   time.Time
		pause  time.Duration
		warned bool
	)
	for {
		before := f.sent
		err := f.connect(ctx, client, address)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case f.sent == 0 && errors.Is(err, errVideo):
			return f.ffmpeg(ctx, nil, "-i", address)
		case f.sent == 0 && (errors.Is(err, errClosed) || errors.Is(err, errSnapshot)):
			return fmt.Errorf("%w: the answer holds no JPEG", ErrNoFrames)
		case f.sent == 0:
			return err
		case f.sent > before:
			lost, pause, warned = time.Now(), firstPause, false
		case time.Since(lost) > f.opts.Retry:
			return fmt.Errorf("gave up after trying for %v: %w", f.opts.Retry, err)
		default:
			pause = min(2*pause, longestPause)
		}
		if !warned && !errors.Is(err, errSnapshot) {
			f.warn(fmt.Errorf("%s: %w; connecting again", SourceName(address), err))
			warned = true
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// connect sends the frames of one connection and returns why it ended.
func (f *feed) connect(ctx context.Context, client *http.Client, address string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(f.opts.Stall, func() { cancel(fmt.Errorf("no frame for %v", f.opts.Stall)) })
	defer watchdog.Stop()
	explain := func(err error) error {
		if quoting := new(url.Error); errors.As(err, &quoting) {
			err = quoting.Err
		}
		return cmp.Or(context.Cause(ctx), err)
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return explain(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return explain(err)
	}
	defer response.Body.Close() //nolint:errcheck // only read
	ending := errClosed
	switch kind := strings.ToLower(response.Header.Get("Content-Type")); {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the server answered %s", response.Status)
	case strings.HasPrefix(kind, "text/html"):
		return fmt.Errorf("%w: this is a web page; give the address of its stream, which often ends in /video or :81/stream", ErrFormat)
	case strings.HasPrefix(kind, "image/"):
		ending = errSnapshot
	case strings.HasPrefix(kind, "video/") && !strings.Contains(kind, "jpeg"), strings.Contains(kind, "mpegurl"):
		// A video of known length is a file, and loses no frame.
		f.live = f.live && (f.sent > 0 || response.ContentLength < 0 || strings.Contains(kind, "mpegurl"))
		return errVideo
	}
	err = f.splitJPEGs(ctx, newInput(response.Body, 0), func() { watchdog.Reset(f.opts.Stall) })
	return explain(cmp.Or(err, ending))
}
