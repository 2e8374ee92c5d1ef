package gallery

import (
	"image"
	"image/color"
	"io"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
)

// fromPath returns the distance from p to the nearest of the lines through x, y, x, y and so on.
func fromPath(p r2.Vec, path ...float64) float64 {
	least := math.Inf(1)
	for ; len(path) >= 4; path = path[2:] {
		side, offset := r2.Vec{X: path[2] - path[0], Y: path[3] - path[1]}, r2.Vec{X: p.X - path[0], Y: p.Y - path[1]}
		along := min(max(r2.Dot(side, offset)/(r2.Norm2(side)+1e-9), 0), 1)
		least = min(least, r2.Norm2(r2.Sub(offset, r2.Scale(along, side))))
	}
	return math.Sqrt(least)
}

// grainy adds noise of a standard deviation to img.
func grainy(img *image.Gray, seed uint64, noise float64) *image.Gray {
	rng := rand.New(rand.NewPCG(seed, 7))
	for i, v := range img.Pix {
		img.Pix[i] = uint8(min(max(float64(v)+0.5+noise*math.Sqrt(12)*(rng.Float64()-0.5), 0), 255))
	}
	return img
}

// hasCopper reports whether p lies on a track or a pad of a circuit board.
func hasCopper(p r2.Vec) bool {
	for _, track := range [...][]float64{{40, 40, 130, 40, 170, 80, 280, 80}, {40, 110, 110, 110, 150, 150, 220, 150}, {60, 200, 240, 200, 280, 160}} {
		last := track[len(track)-2:]
		if pad := math.Sqrt(min(r2.Norm2(r2.Sub(p, r2.Vec{X: track[0], Y: track[1]})), r2.Norm2(r2.Sub(p, r2.Vec{X: last[0], Y: last[1]})))); pad < 16 {
			return pad > 5
		} else if fromPath(p, track...) < 7 {
			return true
		}
	}
	return false
}

// circuit returns a picture of where there is copper.
func circuit(copper func(r2.Vec) bool) image.Image {
	return shade(320, 240, func(p r2.Vec) float64 {
		if copper(p) {
			return 50
		}
		return 220
	})
}

// faultyCircuit has a broken track, a bridge and a splash, and lies turned by 2° and moved by (6, -9).
func faultyCircuit() image.Image {
	back := grid.Similarity(1, 2*math.Pi/180, r2.Vec{X: 6, Y: -9}).Inverse()
	return circuit(func(p r2.Vec) bool {
		p = back.Apply(p)
		return hasCopper(p) && fromPath(p, 215, 68, 220, 92) > 2.5 || fromPath(p, 175, 155, 168, 195) < 2.5 || fromPath(p, 70, 155, 74, 157) < 3
	})
}

func compareWithGolden(out io.Writer, sample image.Image) (image.Image, error) {
	return findDefects(out, circuit(hasCopper), sample)
}

const roadFrames = 60

// road returns a frame of a road with two cars, and a hedge in the wind, as the sun comes out.
func road(frame int) *image.Gray {
	img, light := image.NewGray(image.Rect(0, 0, 320, 240)), 0.8+0.2*float64(frame)/roadFrames
	cars := []image.Rectangle{image.Rect(0, 95, 60, 125).Add(image.Pt(4*frame-60, 0)), image.Rect(0, 165, 80, 205).Add(image.Pt(320-5*frame+10, 0))}
	for y := range 240 {
		for x := range 320 {
			level := 130.0
			switch {
			case image.Pt(x, y).In(cars[0]):
				level = 230
			case image.Pt(x, y).In(cars[1]):
				level = 40
			case y < 70:
				level = float64(50 + (x+frame/2%3)/3*(y/2+7)*31%53)
			case y/4 == 36 && x%40 < 22:
				level = 220
			}
			img.SetGray(x, y, color.Gray{Y: uint8(light * level)})
		}
	}
	return img
}

func watchRoad(out io.Writer, _ image.Image) (image.Image, error) {
	return findWhatMoves(out, func(yield func(image.Image) bool) {
		for frame := 0; frame < roadFrames && yield(road(frame)); {
			frame++
		}
	}), nil
}

// softDots are a disk of radius 42 and an ellipse of 60 by 30 at 30°, far out of focus.
func softDots() image.Image {
	return grainy(shade(320, 240, func(p r2.Vec) float64 {
		q := r2.Rotate(r2.Sub(p, r2.Vec{X: 225, Y: 120}), -math.Pi/6, r2.Vec{})
		outside := min(r2.Norm(r2.Sub(p, r2.Vec{X: 82.3, Y: 118.6}))-42, 40*(math.Hypot(q.X/60, q.Y/30)-1))
		return 125 + 65*math.Erf(outside/9)
	}), 1, 1)
}

// crackedRoad has a crack that forks into branches of 156, 157 and 124 pixels.
func crackedRoad() image.Image {
	return grainy(shade(320, 240, func(p r2.Vec) float64 {
		off := min(fromPath(p, 15, 60, 70, 85, 110, 80, 150, 118, 215, 100, 300, 125), fromPath(p, 150, 118, 140, 170, 185, 225))
		return 110 + p.X/8 - 65*max(1-off/2.5, 0)
	}), 3, 10)
}
