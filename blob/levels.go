package blob

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// Levels describe the grey levels under a blob. They are at the picture's own depth:
// up to 65535 if it has 16 bits to a channel, and otherwise up to 255.
type Levels struct {
	Mean      float64
	Deviation float64 // the standard deviation: its square is the mean squared difference from Mean
	Min, Max  int
	// Centroid is the mean of the pixels' centres, each weighted by its level.
	// If all are black, they weigh the same.
	Centroid r2.Vec
}

// Levels measures img under the pixels of b. Of a colour it takes the luma, and what
// is transparent counts as black. Pixels outside img are left out, and if that
// leaves none the result is zero.
func (b Blob) Levels(img image.Image) Levels {
	var (
		count, sum, squares uint64
		plain, weighted     r2.Vec
		least, greatest     = uint16(math.MaxUint16), uint16(0)
	)
	bounds := img.Bounds()
	buffer := make([]uint16, b.Bounds.Intersect(bounds).Dx())
	for _, run := range b.Runs() {
		part := run.rect().Intersect(bounds)
		if part.Empty() {
			continue
		}
		row := buffer[:part.Dx()]
		pixels.Levels(row, img, part.Min.X, run.Y)
		var mass, moment uint64
		for i, v := range row {
			mass += uint64(v)
			moment += uint64(v) * uint64(i)
			squares += uint64(v) * uint64(v)
			least, greatest = min(least, v), max(greatest, v)
		}
		count, sum = count+uint64(len(row)), sum+mass
		x, y, n := float64(part.Min.X), float64(run.Y), float64(len(row))
		plain = r2.Add(plain, r2.Vec{X: n * (x + (n-1)/2), Y: n * y})
		weighted = r2.Add(weighted, r2.Vec{X: float64(mass)*x + float64(moment), Y: float64(mass) * y})
	}
	if count == 0 {
		return Levels{}
	}
	n := float64(count)
	if sum == 0 {
		return Levels{Centroid: r2.Vec{X: plain.X / n, Y: plain.Y / n}}
	}
	// Squares about the whole part of the mean are exact, and lose nothing to cancellation.
	whole, mean := sum/count, float64(sum)/n
	about, rest := squares-whole*(2*sum-whole*count), mean-float64(whole)
	return Levels{
		Mean: mean, Deviation: math.Sqrt(max(float64(about)/n-rest*rest, 0)),
		Min: int(least), Max: int(greatest),
		Centroid: r2.Vec{X: weighted.X / float64(sum), Y: weighted.Y / float64(sum)},
	}
}

// MeanColor returns the mean colour of img under the pixels of b, premultiplied by alpha. Pixels
// outside img are left out, and if that leaves none the result is zero.
func (b Blob) MeanColor(img image.Image) color.RGBA64 {
	var count, red, green, blue, alpha uint64
	bounds, deep := img.Bounds(), pixels.Deep(img)
	buffer := make([]uint8, 4*b.Bounds.Intersect(bounds).Dx())
	for _, run := range b.Runs() {
		part := run.rect().Intersect(bounds)
		count += uint64(part.Dx())
		if deep {
			for x := part.Min.X; x < part.Max.X; x++ {
				c := pixels.At16(img, x, run.Y)
				red, green, blue, alpha = red+uint64(c.R), green+uint64(c.G), blue+uint64(c.B), alpha+uint64(c.A)
			}
		} else if !part.Empty() {
			for row := pixels.RGBARow(buffer[:4*part.Dx()], img, part.Min.X, run.Y); len(row) >= 4; row = row[4:] {
				red, green, blue, alpha = red+uint64(row[0]), green+uint64(row[1]), blue+uint64(row[2]), alpha+uint64(row[3])
			}
		}
	}
	mean := func(sum uint64) uint16 {
		if !deep {
			sum *= 0x101
		}
		return uint16((sum + count/2) / max(count, 1))
	}
	return color.RGBA64{R: mean(red), G: mean(green), B: mean(blue), A: mean(alpha)}
}
