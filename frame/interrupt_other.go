//go:build !unix

package frame

import (
	"context"
	"io"
	"os"
)

func openWithoutWaiting(path string) (*os.File, error) { return os.Open(path) }

// pollingReader declines: here it is Close that ends a Read of a pipe.
func pollingReader(context.Context, io.Reader) (io.Reader, bool) { return nil, false }
