package frame

import (
	"context"
	"io"
)

// interruptible returns a reader whose Read, unlike r's, returns once ctx is done.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	if polled, ok := pollingReader(ctx, r); ok {
		return polled
	}
	return &detachedReader{ctx: ctx, r: r}
}

// A detachedReader reads in another goroutine, so that it can stop waiting.
type detachedReader struct {
	ctx context.Context
	r   io.Reader
	buf []byte // an abandoned Read must not write to the caller's
}

func (d *detachedReader) Read(p []byte) (int, error) {
	if err := d.ctx.Err(); err != nil {
		return 0, err
	}
	if d.buf == nil {
		d.buf = make([]byte, 256<<10)
	}
	var (
		n    int
		err  error
		buf  = d.buf[:min(len(p), len(d.buf))]
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		n, err = d.r.Read(buf)
	}()
	select {
	case <-done:
		return copy(p, buf[:n]), err
	case <-d.ctx.Done():
		if c, ok := d.r.(io.Closer); ok {
			_ = c.Close() // only to end the Read
		}
		return 0, d.ctx.Err()
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
