package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/lab/picturetest"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func writePicture(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func pictureBefore(t *testing.T) image.Image {
	img, err := frame.Decode(bytes.NewReader(picturetest.File("before.jpg")), nil)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func showsTheMove(stdout string) bool {
	return strings.Contains(stdout, `"outcome":"moved"`) && strings.Contains(stdout, `"moves":["`+picturetest.Move+`"]`)
}

func TestEveryFormOfAPictureGivesTheSameMove(t *testing.T) {
	colour := writePicture(t, "before.jpg", picturetest.File("before.jpg"))
	grey := writePicture(t, "before.png", picturetest.PNG(imaging.Grayscale(pictureBefore(t))))
	for _, v := range picturetest.Variants() {
		before := colour
		if v.Grey {
			before = grey
		}
		stdout, stderr, _ := call(t, "", "move", before, writePicture(t, v.Name, v.Data),
			"--fen", picturetest.FEN, "--corners", formatCorners(picturetest.Corners()), "--json")
		if !showsTheMove(stdout) {
			t.Errorf("%s: %s%s", v.Name, stdout, stderr)
		}
	}
}

func TestSubImageGivesTheSameMove(t *testing.T) {
	offset := image.Pt(101, 37)
	inset := func(img image.Image) image.Image {
		return imaging.Paste(imaging.New(500, 400, image.Black), img, offset).SubImage(img.Bounds().Add(offset))
	}
	pos, err := xiangqi.ParseFEN(picturetest.FEN)
	if err != nil {
		t.Fatal(err)
	}
	before := inset(pictureBefore(t))
	board, err := vision.Locate(before, nil)
	if err != nil {
		t.Fatal(err)
	}
	if off := r2.Sub(board.Corners()[0], picturetest.Corners()[0]); r2.Norm(r2.Sub(off, r2.Vec{X: 101, Y: 37})) > 2 {
		t.Errorf("a0 moved by %v", off)
	}
	result, err := vision.Extract(board, pos, before, inset(picturetest.After()), nil)
	if err != nil || len(result.Moves) != 1 || result.Moves[0].String() != picturetest.Move {
		t.Errorf("%+v, %v", result, err)
	}
}

// withTwoGiB builds the command, since a test binary may reserve far more, and
// returns a function that runs it with its address space limited.
func withTwoGiB(t *testing.T) func(args ...string) string {
	if runtime.GOOS != "linux" || os.Getenv("CRESCENT_LONG") == "" {
		t.Skip("needs Linux and CRESCENT_LONG=1")
	}
	program := filepath.Join(t.TempDir(), "crescent")
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return func(args ...string) string {
		out, _ := exec.Command("sh", append([]string{"-c", `ulimit -v 2097152 && exec "$0" "$@"`, program}, args...)...).CombinedOutput()
		return string(out)
	}
}

func refusesHugeClaims(t *testing.T, crescent func(args ...string) string) {
	for name, data := range picturetest.Claims(60_000) {
		path := writePicture(t, name, data)
		for _, args := range [][]string{{"move", path, path}, {"record", path}} {
			limit := "120 megapixels"
			if args[0] == "record" && name == "huge.gif" {
				limit = "9 megapixels"
			}
			if out := crescent(args...); !strings.Contains(out, limit) || strings.Count(out, "\n") != 1 {
				t.Errorf("%s %s: %.300s", args[0], name, out)
			}
		}
	}
}

func TestHugeClaimsAreRefused(t *testing.T) {
	refusesHugeClaims(t, func(args ...string) string {
		_, stderr, _ := call(t, "", args...)
		return stderr
	})
}

func TestLargePicturesInTwoGiB(t *testing.T) {
	crescent := withTwoGiB(t)
	refusesHugeClaims(t, crescent)

	// 48 megapixels each, stored sideways as a phone does.
	phone := func(img image.Image) string {
		large := imaging.Resize(picturetest.Stored(img, 6), 6624, 7245, imaging.Linear)
		return writePicture(t, "phone.jpg", picturetest.WithEXIF(picturetest.JPEG(large), picturetest.EXIF(binary.BigEndian, 6)))
	}
	if out := crescent("move", phone(pictureBefore(t)), phone(picturetest.After()), "--fen", picturetest.FEN, "--json"); !showsTheMove(out) {
		t.Errorf("%.600s", out)
	}
}
