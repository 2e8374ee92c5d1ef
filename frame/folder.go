package frame

import (
	"cmp"
	"context"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
)

// isPhotoName includes the formats that only earn advice on converting them, so
// that no photo of a game is passed over in silence.
func isPhotoName(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm", ".pnm",
		".heic", ".heif", ".avif", ".jxl", ".jp2":
		return true
	}
	return false
}

func (f *feed) folder(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var paths []string
	for _, e := range entries {
		// macOS leaves a hidden "._1.jpg" beside "1.jpg" on memory cards.
		if !isPhotoName(e.Name()) || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, e.Name())
		if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return msg.Errorf("%w: the folder holds no photos", ErrNoFrames)
	}
	slices.SortStableFunc(paths, naturalOrder)
	for i, path := range paths {
		err := f.send(ctx, &packet{
			Frame:  Frame{Time: f.nextTime(1), Still: true, Name: path, Progress: float64(i+1) / float64(len(paths))},
			decode: func() (image.Image, error) { return load(path, &f.opts.Limits) },
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// naturalOrder compares file names without regard to case or extension, and runs
// of digits by their value.
func naturalOrder(a, b string) int {
	stem := func(s string) string { return strings.ToLower(strings.TrimSuffix(s, filepath.Ext(s))) }
	for a, b = stem(a), stem(b); a != "" && b != ""; {
		numberA, restA := cutNumber(a)
		numberB, restB := cutNumber(b)
		order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		if restA == a || restB == b {
			order, restA, restB = cmp.Compare(a[0], b[0]), a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

// cutNumber splits off the digits at the start of s, and drops their leading zeros.
func cutNumber(s string) (number, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return strings.TrimLeft(s[:len(s)-len(rest)], "0"), rest
}
