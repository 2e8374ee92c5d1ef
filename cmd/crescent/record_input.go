package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// A commandReader carries out the lines of standard input as they come.
type commandReader struct {
	ended chan struct{} // closed at the end of the input

	mu    sync.Mutex // held while a line is carried out
	lines int
}

// readCommands gives each line of in that is not blank to do, from another goroutine, until in or ctx ends.
func readCommands(ctx context.Context, in io.Reader, do func(line string)) *commandReader {
	c := &commandReader{ended: make(chan struct{})}
	go func() {
		defer close(c.ended)
		for lines := bufio.NewReader(foreground(ctx, in)); ctx.Err() == nil; {
			line, err := readLine(lines)
			if strings.TrimSpace(line) != "" {
				c.mu.Lock()
				do(line)
				c.lines++
				c.mu.Unlock()
			}
			if err != nil {
				return
			}
		}
	}()
	return c
}

// readLine returns the next line. Of a very long one it keeps only enough for the table to refuse it.
func readLine(r *bufio.Reader) (string, error) {
	const enough = 1 << 16
	var line []byte
	for {
		part, more, err := r.ReadLine()
		if len(line) < enough {
			line = append(line, part...)
		}
		if !more {
			return string(line), err
		}
	}
}

// catchUp waits for the lines that are ready, so that those of a file or a pipe come
// before the first frame, and none that was sent in time is left without an answer.
func (c *commandReader) catchUp() {
	const (
		pause    = 20 * time.Millisecond // without a line, after which none is taken to be ready
		patience = 50                    // pauses, so that endless input cannot hold up the recording
	)
	count := func() int {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.lines
	}
	for range patience {
		before := count()
		select {
		case <-c.ended:
			return
		case <-time.After(pause):
		}
		if count() == before {
			return
		}
	}
}

// isStdin reports whether a source takes its frames from in, as "-" and /dev/stdin do.
func isStdin(source string, in io.Reader) bool {
	file, ok := in.(*os.File)
	if source == "-" || !ok {
		return source == "-"
	}
	opened, err := file.Stat()
	named, namedErr := os.Stat(source)
	return err == nil && namedErr == nil && os.SameFile(opened, named)
}
