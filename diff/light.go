package diff

import (
	"image"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/field"
)

// light is how much brighter the second view is lit than the first: the
// logarithm of the gain in red, green and blue, with one value for each cell of the view.
type light [3]*field.Field

// measureLight takes the median gain over three cells each way. That follows
// a lamp or a broad shadow, and is blind to a piece that came or went.
func measureLight(before, after *View) (l light) {
	const reach = 2 // blocks beyond those of the cell itself
	w, h := before.blocks[0].W, before.blocks[0].H
	var gains []float32
	for c := range l {
		l[c] = field.New((w+1)/2, (h+1)/2)
		a, b := before.blocks[c].V, after.blocks[c].V
		for i := range l[c].V {
			x0, y0 := i%l[c].W*2, i/l[c].W*2
			gains = gains[:0]
			for y := max(y0-reach, 0); y < min(y0+2+reach, h); y++ {
				for x := max(x0-reach, 0); x < min(x0+2+reach, w); x++ {
					at := y*w + x
					if !math.IsNaN(float64(before.blocks[0].V[at] + after.blocks[0].V[at])) {
						gains = append(gains, b[at]-a[at])
					}
				}
			}
			if len(gains) > 0 {
				l[c].V[i] = field.Median(gains)
			}
		}
	}
	return l
}

// at interpolates the light at a pixel of the view.
func (l light) at(x, y float32) (gain [3]float32) {
	split := func(v float32, n int) (i, j int, t float32) {
		v = min(max(v/cell-0.5, 0), float32(n-1))
		return int(v), min(int(v)+1, n-1), v - float32(int(v))
	}
	x0, x1, s := split(x, l[0].W)
	y0, y1, t := split(y, l[0].H)
	for c, f := range l {
		top, bottom := f.Row(y0), f.Row(y1)
		gain[c] = (1-t)*((1-s)*top[x0]+s*top[x1]) + t*((1-s)*bottom[x0]+s*bottom[x1])
	}
	return gain
}

// levelsPerLog scales a difference of logarithms to grey levels: 70 levels are a factor of 2.
const levelsPerLog = 100

// logLevels is field.Log in grey levels.
var logLevels = func() (table [256]int32) {
	for v, log := range field.Log {
		table[v] = int32(log*levelsPerLog + 0.5)
	}
	return table
}()

// difference returns, for each pixel that both views show, the greatest
// difference among red, green and blue that the light does not explain.
func (l light) difference(before, after *View) *image.Gray {
	out := image.NewGray(before.picture.Rect)
	gains := make([][3]int32, out.Rect.Dx()/lightStep)
	for y := range out.Rect.Dy() {
		if y%lightStep == 0 {
			for i := range gains {
				for c, g := range l.at(float32(i*lightStep+lightStep/2), float32(y+lightStep/2)) {
					gains[i][c] = int32(math.Round(float64(g * levelsPerLog)))
				}
			}
		}
		a, b, row := before.row(y), after.row(y), out.Pix[y*out.Stride:]
		for i, gain := range gains {
			unexplained((*[lightStep]uint8)(row[i*lightStep:]), (*lightRun)(a[4*i*lightStep:]), (*lightRun)(b[4*i*lightStep:]), &gain)
		}
	}
	return out
}

// The light is taken as constant over squares of this side.
const lightStep = block / 2

// A lightRun is a row of such a square, in RGBA.
type lightRun = [4 * lightStep]uint8

func unexplained(dst *[lightStep]uint8, before, after *lightRun, gain *[3]int32) {
	abs := func(d int32) int32 { return (d ^ d>>31) - d>>31 }
	for x := range dst {
		p, q := (*[4]uint8)(before[4*x:]), (*[4]uint8)(after[4*x:])
		r := abs(logLevels[q[0]] - logLevels[p[0]] - gain[0])
		g := abs(logLevels[q[1]] - logLevels[p[1]] - gain[1])
		b := abs(logLevels[q[2]] - logLevels[p[2]] - gain[2])
		if d := uint8(min(max(r, g, b), 255)); p[3]&q[3] == 0xff {
			dst[x] = d
		}
	}
}

// An evenLight is one gain for the whole view.
type evenLight [3]float32

// overall returns the median of the light.
func (l light) overall() (even evenLight) {
	for c, f := range l {
		even[c] = field.Median(slices.Clone(f.V))
	}
	return even
}

// difference is like [light.difference] for the mean colour of one block.
func (l evenLight) difference(before, after *View, block image.Point) (levels float32) {
	for c, gain := range l {
		d := after.blocks[c].Row(block.Y)[block.X] - before.blocks[c].Row(block.Y)[block.X] - gain
		levels = max(levels, levelsPerLog*d, -levelsPerLog*d)
	}
	return levels
}
