package main

import (
	"image"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/pixels"
)

// warmUp is how long a camera is given to set its exposure and focus: a webcam's first frames are often black.
const warmUp = time.Second

// loadStill returns the picture in a file, or one from a camera, a URL or "-" for standard input.
// Of a stream it takes the frame that comes after warmUp, or the last if it ends before.
func loadStill(cmd *cobra.Command, source string) (image.Image, error) {
	if isStored(source) {
		return frame.Load(source)
	}
	opts := frame.OpenOptions{Stdin: cmd.InOrStdin(), Warn: func(err error) { warn(cmd, err) }}
	var still image.Image
	for f, err := range frame.Open(cmd.Context(), source, &opts) {
		if err != nil {
			return nil, err
		}
		if still = pixels.Clone(still, f.Image); f.Still || f.Time >= warmUp {
			break
		}
	}
	return still, nil
}

// isStored reports whether source names a regular file or a folder.
func isStored(source string) bool {
	info, err := os.Stat(source)
	return source != "-" && err == nil && (info.Mode().IsRegular() || info.IsDir())
}
