package scene

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"sync"
)

// A Sensor is what the camera does to the light. The zero value is a perfect one.
type Sensor struct {
	Blur       float64 // standard deviation, in pixels
	Shake      float64 // further blur along the picture's rows, or if negative its columns
	Sharpen    float64 // strength of the halo that a phone leaves around edges
	Saturation float32 // added to 1
	Contrast   float32 // strength of an S-shaped tone curve, from -1 to 1
	Metering   float64 // from 0 to 1, how far the exposure follows the mean brightness, so that a dark sleeve lightens the board
	Levels     int     // if above 1, each channel is dithered to so many levels, as in a GIF
	Noise      float64 // standard deviation, in levels of 255
	JPEG       int     // quality of the compression that Photo applies; 0 for none
}

// kernels returns the filters along the rows and along the columns, from the middle tap outwards.
func (s Sensor) kernels() (rows, cols []float32) {
	return kernel(math.Hypot(s.Blur, max(0, s.Shake)), s.Sharpen), kernel(math.Hypot(s.Blur, min(0, s.Shake)), s.Sharpen)
}

// kernel returns a Gaussian, less a wider one if it is to sharpen.
func kernel(sigma, sharpen float64) []float32 {
	wide := sigma
	if sharpen > 0 {
		wide = math.Hypot(sigma, 1.2)
	}
	taps := make([]float32, 1+int(2.2*wide+0.2))
	add := func(sigma, weight float64) {
		gauss := func(i int) float64 { return math.Exp(-float64(i*i) / (2*sigma*sigma + 1e-9)) }
		sum := -1.0
		for i := range taps {
			sum += 2 * gauss(i)
		}
		for i := range taps {
			taps[i] += float32(weight * gauss(i) / sum)
		}
	}
	add(sigma, 1+sharpen)
	add(wide, -sharpen)
	return taps
}

// develop filters and quantises the pixels within r. The light must be ready as far around r as the filters reach.
func (c *cache) develop(s Sensor, r image.Rectangle) {
	rows, cols := s.kernels()
	reach := len(rows) - 1
	wide := image.Rect(r.Min.X-reach, 0, r.Max.X+reach, 1).Intersect(c.bounds)
	padded := make([]RGB, r.Dx()+2*reach)
	lead := wide.Min.X - (r.Min.X - reach)
	line, out := padded[lead:][:wide.Dx()], make([]RGB, r.Dx())
	source := func(y int) []RGB { return c.work[c.index(wide.Min.X, max(0, min(c.bounds.Max.Y-1, y))):] }

	var tone [1024]uint8
	for i := range tone {
		v := float32(i) / float32(len(tone)-1)
		tone[i] = uint8(255*(v+s.Contrast*(smooth(v)-v)) + 0.5)
	}
	level := func(v float32) uint8 { return tone[max(0, min(len(tone)-1, int(v*float32(len(tone)-1)+0.5)))] }

	for y := r.Min.Y; y < r.Max.Y; y++ {
		filter(line, cols, func(i int) []RGB { return source(y + i) })
		for i := range lead {
			padded[i] = line[0]
		}
		for i := lead + len(line); i < len(padded); i++ {
			padded[i] = line[len(line)-1]
		}
		filter(out, rows, func(i int) []RGB { return padded[reach+i:] })
		pix := c.picture.Pix[c.picture.PixOffset(r.Min.X, y):]
		for x, colour := range out {
			if s.Saturation != 0 {
				colour = colour.Mix(Grey(colour.luma()), -s.Saturation)
			}
			*(*[4]uint8)(pix[4*x:]) = [4]uint8{level(colour.R), level(colour.G), level(colour.B), 255}
		}
	}
}

// filter sets dst to the sum of the lines at each offset, weighted by a symmetric kernel.
func filter(dst []RGB, taps []float32, line func(offset int) []RGB) {
	for x, colour := range line(0)[:len(dst)] {
		dst[x] = colour.Scale(taps[0])
	}
	for i := 1; i < len(taps); i++ {
		a, b, weight := line(-i)[:len(dst)], line(i)[:len(dst)], taps[i]
		for x := range dst {
			dst[x] = dst[x].add(a[x].add(b[x]).Scale(weight))
		}
	}
}

// meter brings the mean level of img towards mid-grey, all the way if strength is 1.
func meter(img *image.RGBA, strength float64) {
	sum := 1
	for i := 1; i < len(img.Pix); i += 4 {
		sum += int(img.Pix[i])
	}
	gain := math.Pow(128*float64(len(img.Pix)/4)/float64(sum), strength)
	var levels [256]uint8
	for v := range levels {
		levels[v] = uint8(min(255, gain*float64(v)+0.5))
	}
	for pixel := range slices.Chunk(img.Pix, 4) {
		pixel[0], pixel[1], pixel[2] = levels[pixel[0]], levels[pixel[1]], levels[pixel[2]]
	}
}

// dither rounds each channel of img to a few levels, against Bayer's ordered thresholds.
func dither(img *image.RGBA, levels int) {
	bayer := [4][4]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}
	step := 255 / float64(levels-1)
	for i, v := range img.Pix {
		threshold := (bayer[i/img.Stride%4][i%img.Stride/4%4] + 0.5) / 16
		img.Pix[i] = uint8(min(255, step*math.Floor(float64(v)/step+threshold)+0.5))
	}
}

const grainSize = 1 << 14

// sensorGrain is unit noise in 64ths, most of it shared by the three channels.
var sensorGrain = sync.OnceValue(func() *[grainSize][3]int16 {
	rng, grain := newRandom(1), new([grainSize][3]int16)
	for i := range grain {
		shared := rng.normal(0.85)
		for j := range grain[i] {
			grain[i][j] = int16(math.Round(64 * (shared + rng.normal(0.53))))
		}
	}
	return grain
})

// addNoise adds noise of the given standard deviation to img.
func addNoise(img *image.RGBA, sigma float64, rng *random) {
	grain, gain := sensorGrain(), int32(sigma*64)
	noisy := func(v uint8, n int16) uint8 {
		sum := int32(v) + (int32(n)*gain+1<<11)>>12
		if uint32(sum) > 255 {
			return uint8(^(sum >> 31))
		}
		return uint8(sum)
	}
	const run = 4 * 251 // bytes that take consecutive entries of the table
	for start := 0; start < len(img.Pix); start += run {
		i := rng.intN(grainSize)
		for pix := img.Pix[start:min(start+run, len(img.Pix))]; len(pix) >= 4; pix = pix[4:] {
			n := &grain[i&(grainSize-1)]
			pix[0], pix[1], pix[2] = noisy(pix[0], n[0]), noisy(pix[1], n[1]), noisy(pix[2], n[2])
			i++
		}
	}
}

// Photo is [Scene.Render] followed by the sensor's JPEG compression, if it has any.
func (s *Scene) Photo() image.Image {
	if s.Sensor.JPEG == 0 {
		return s.Render()
	}
	img, err := jpeg.Decode(bytes.NewReader(s.JPEG()))
	if err != nil {
		panic(err)
	}
	return img
}

// JPEG renders the scene as a JPEG file, of quality 90 if the sensor names none.
func (s *Scene) JPEG() []byte {
	options := jpeg.Options{Quality: s.Sensor.JPEG}
	if options.Quality == 0 {
		options.Quality = 90
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, s.Render(), &options); err != nil {
		panic(err)
	}
	return file.Bytes()
}
