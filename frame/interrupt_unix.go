//go:build unix

package frame

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// openWithoutWaiting opens a named pipe even before it has a writer.
func openWithoutWaiting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
}

// pollingReader reads a file only when it is ready. Neither a deadline nor Close
// ends a Read of standard input, which is in blocking mode.
func pollingReader(ctx context.Context, r io.Reader) (io.Reader, bool) {
	file, ok := r.(*os.File)
	if !ok {
		return nil, false
	}
	conn, err := file.SyscallConn()
	if err != nil {
		return nil, false
	}
	return readerFunc(func(p []byte) (int, error) {
		const patience = 50 // milliseconds
		err := conn.Control(func(fd uintptr) {
			for ctx.Err() == nil {
				n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, patience)
				if n > 0 || err != nil && !errors.Is(err, unix.EINTR) {
					return // Read reports any trouble
				}
			}
		})
		if err = errors.Join(ctx.Err(), err); err != nil {
			return 0, err
		}
		return file.Read(p)
	}), true
}
