package main

import (
	"errors"
	"image"
	"image/draw"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// playedMove is what happens between the two photos of each pair.
const playedMove = "h2e2"

// writePictures fills dir with what the rows read.
func writePictures(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var errs []error
	save := func(name string, data []byte) {
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	for name, img := range greyPictures() {
		errs = append(errs, imaging.Save(img, filepath.Join(dir, name+".png")))
	}
	// The qualities give about the bits for each pixel that real cameras of these kinds write.
	save("webcam.jpg", photoScene(image.Pt(1920, 1080), 88).JPEG())
	phone := photoScene(image.Pt(3648, 2736), 94)
	save("phone.jpg", phone.JPEG())
	phone.Play(playedMove)
	save("phone-next.jpg", phone.JPEG())
	return errors.Join(errs...)
}

// photoScene returns a wooden board on a cluttered table, under a camera with ordinary noise.
func photoScene(size image.Point, quality int) *scene.Scene {
	s := scene.Random(3, &scene.Options{Size: size, MaxTilt: 10, Upright: true})
	s.Camera.Fit(s.Board.Box(2.5))
	s.Table.Clutter, s.Table.Surface.Grain = 4, 0.45
	s.Sensor = scene.Sensor{Blur: 1, Sharpen: 0.5, Noise: 3, JPEG: quality}
	return s
}

// greyPictures returns two photos, the masks that common thresholds make of them, and a scan.
func greyPictures() map[string]*image.Gray {
	s := photoScene(image.Pt(1920, 1440), 92)
	photo := pixels.Gray(nil, s.Photo(), pixels.Luma)
	s.Play(playedMove)
	s.Bump(0.02)
	next := pixels.Gray(nil, s.Photo(), pixels.Luma)
	return map[string]*image.Gray{
		"photo": photo, "next": next,
		"lines":   morph.ThresholdMean(nil, photo, 15, -255, -10).Gray(nil),
		"regions": morph.Threshold(nil, photo, morph.Otsu(photo), 255).Gray(nil),
		"change":  morph.ThresholdDiff(nil, photo, next, 25, 255).Gray(nil),
		"page":    page(),
	}
}

// page returns the ink of a letter page with a headline and two columns of 10-point text,
// scanned at 300 dots an inch with ragged edges and specks.
func page() *image.Gray {
	const width, height, margin, gutter, leading = 2550, 3300, 200, 100, 50
	const columnWidth = (width - 2*margin - gutter) / 2
	ink, rng := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 1))
	line := func(face font.Face, left, right, y int) {
		pen := font.Drawer{Dst: ink, Src: image.White, Face: face, Dot: fixed.P(left, y)}
		for {
			word := " "
			for range 1 + rng.IntN(9) {
				const letters = "eeeettaaooiinnsshhrrdlcumwfgypbvk"
				word += string(letters[rng.IntN(len(letters))])
			}
			if (pen.Dot.X + pen.MeasureString(word)).Ceil() > right {
				return
			}
			pen.DrawString(word)
		}
	}
	face := func(points float64) font.Face {
		return must(opentype.NewFace(must(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: points, DPI: 300}))
	}
	line(face(48), margin, width-margin, 2*margin)
	draw.Draw(ink, image.Rect(margin, 2*margin+2*leading, width-margin, 2*margin+2*leading+6), image.White, image.Point{}, draw.Src)
	body := face(10)
	for _, left := range []int{margin, margin + columnWidth + gutter} {
		for y := 3 * margin; y < height-margin; y += leading {
			line(body, left, left+columnWidth, y)
		}
	}
	for i, level := range ink.Pix {
		if ink.Pix[i] = 0; int(level) > 20+rng.IntN(100) || rng.IntN(20_000) == 0 {
			ink.Pix[i] = 255
		}
	}
	return ink
}
