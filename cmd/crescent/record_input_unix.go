//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"os/signal"
	"syscall"
	"time"
)

// foreground returns a reader that waits while the process is a background job. A plain
// read from the terminal would stop the process then, and the recording with it.
func foreground(ctx context.Context, in io.Reader) io.Reader {
	signal.Ignore(syscall.SIGTTIN) // the read fails with EIO instead
	return readerFunc(func(p []byte) (int, error) {
		for {
			n, err := in.Read(p)
			if !errors.Is(err, syscall.EIO) || ctx.Err() != nil {
				return n, err
			}
			time.Sleep(time.Second)
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
