//go:build !unix

package main

import (
	"context"
	"io"
)

// foreground returns in: only Unix stops a background job that reads from the terminal.
func foreground(_ context.Context, in io.Reader) io.Reader { return in }
