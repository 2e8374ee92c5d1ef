package frame

import (
	"bytes"
	"errors"
	"image/gif"
	"strings"
	"testing"
)

func TestGIFBeyondItsScreenIsRefusedByName(t *testing.T) {
	var file bytes.Buffer
	if err := gif.Encode(&file, flat(3), nil); err != nil {
		t.Fatal(err)
	}
	file.Bytes()[6]-- // the screen's width
	path := writeFile(t, t.TempDir(), "a.gif", file.Bytes())
	_, loadErr := Load(path)
	for _, err := range []error{loadErr, play(t, path, OpenOptions{}).err} {
		if !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), "GIF with a frame that reaches beyond its screen") {
			t.Error(err)
		}
	}
}
