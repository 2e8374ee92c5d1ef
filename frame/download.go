package frame

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// hasIndexLast reports whether a stream starts like an MP4 that cannot be decoded until it has
// all come. A live one is given the benefit of the doubt.
func hasIndexLast(head []byte, live bool) bool {
	return hasMagic(head, mp4Magic) && !bytes.Contains(head, []byte("moov")) && (!live || bytes.Contains(head, []byte("mdat")))
}

// downloadedVideo plays a video by way of a temporary file.
func (f *feed) downloadedVideo(ctx context.Context, in *input) error {
	f.live = false
	tooLarge := msg.Errorf("%w: this video must be copied before it can be played, and is over the limit of %.4g MiB; save it, and give the file's name",
		ErrTooLarge, float64(f.opts.MaxDownload)/(1<<20))
	if in.size > f.opts.MaxDownload {
		return tooLarge
	}
	file, err := os.CreateTemp("", "crescent-*.mp4")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // nothing more can be done
	size, err := io.Copy(file, io.LimitReader(readerFunc(func(p []byte) (int, error) {
		f.watchdog.start(f.opts.Stall)
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return in.Read(p)
	}), f.opts.MaxDownload+1))
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if size > f.opts.MaxDownload {
		return tooLarge
	}
	return f.ffmpeg(ctx, fileInput(file.Name()))
}

// How far readAhead goes. The time delays the start of a camera that does not call itself multipart.
const (
	readAheadTime  = time.Second
	readAheadBytes = 32 << 20
)

// readAhead returns an input with the same bytes as in, whose size is known if they end soon.
// It reads on until ctx is done.
func (f *feed) readAhead(ctx context.Context, in *input) *input {
	r, w := net.Pipe() // for its deadline
	context.AfterFunc(ctx, func() { _ = r.Close() })
	failure := make(chan error, 1)
	f.workers.Go(func() {
		_, err := io.Copy(w, in)
		failure <- err
		close(failure)
		_ = w.Close()
	})
	rest := readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if errors.Is(err, io.EOF) {
			err = cmp.Or(<-failure, err)
		}
		return n, err
	})

	var start bytes.Buffer
	_ = r.SetReadDeadline(time.Now().Add(min(readAheadTime, f.opts.Stall/2)))
	size, err := io.CopyN(&start, rest, readAheadBytes)
	_ = r.SetReadDeadline(time.Time{})
	switch {
	case errors.Is(err, io.EOF):
		return newInput(&start, size)
	case err != nil && !errors.Is(err, os.ErrDeadlineExceeded):
		rest = func([]byte) (int, error) { return 0, err }
	}
	return newInput(io.MultiReader(&start, rest), 0)
}
