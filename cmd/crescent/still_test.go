package main

import (
	"image"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/picturetest"
)

func TestCalibrateTakesACameraAURLOrStandardInput(t *testing.T) {
	photos, _ := gamePhotos()
	dark := picturetest.JPEG(image.NewGray(image.Rect(0, 0, 320, 240)))
	snapshot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(photos[0]) }))
	defer snapshot.Close()
	for name, source := range map[string]string{
		"standard input": "-", "a snapshot": snapshot.URL, "a camera whose first frames are black": camera(t, dark, dark, photos[0]),
	} {
		stdout, stderr, status := call(t, string(photos[0]), "calibrate", source, "-o", filepath.Join(t.TempDir(), "table.rig"))
		if status != 0 || !strings.Contains(stdout, "32 learned") {
			t.Errorf("%s: status %d\n%s%s", name, status, stdout, stderr)
		}
	}
}
