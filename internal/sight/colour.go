package sight

import (
	"math"

	"github.com/crescent/crescent/internal/field"
)

// A Colour is red, green and blue, each from 0 to 255.
type Colour [3]float64

// measureColours returns the colour of the strokes in a polar picture, and of the face between them.
func measureColours(polar []float32) (ink, body Colour) {
	const (
		first, last = 2, 13 // the rings that the character fills
		count       = Spokes * (last - first)
	)
	// Each key is a pixel's brightness above its index.
	keys := make([]uint32, 0, count)
	for i := range Spokes * Rings {
		if ring := i % Rings; first <= ring && ring < last {
			keys = append(keys, uint32(polar[3*i]+2*polar[3*i+1]+polar[3*i+2])<<16|uint32(i))
		}
	}
	const darkFrom, darkTo, lightFrom, lightTo = count / 50, count / 4, count * 2 / 3, count - count/12
	field.Select(keys, lightFrom)
	field.Select(keys[lightFrom:], lightTo-lightFrom)
	field.Select(keys[:lightFrom], darkTo)
	field.Select(keys[:darkTo], darkFrom)
	mean := func(keys []uint32) (c Colour) {
		for _, key := range keys {
			for j := range c {
				c[j] += float64(polar[3*int(key&0xffff)+j])
			}
		}
		n := float64(len(keys))
		return Colour{c[0] / n, c[1] / n, c[2] / n}
	}
	dark, light := keys[darkFrom:darkTo], keys[lightFrom:lightTo]
	// Just outside the character, most pixels are the body's, whichever is the lighter.
	middle, lighter := float32(field.Median(dark)>>16+field.Median(light)>>16)/2, 0
	for spoke := range Spokes {
		for ring := last - 3; ring <= last; ring++ {
			if v := polar[3*(spoke*Rings+ring):]; v[0]+2*v[1]+v[2] > middle {
				lighter++
			}
		}
	}
	if lighter < 4*Spokes*2/5 {
		return mean(light), mean(dark)
	}
	return mean(dark), mean(light)
}

// measureRim returns [Description.Rim]. The bands share the room between the character and the patch's edge.
// Each takes the median over the directions, which leaves out the board's lines and a shadow on one side.
func measureRim(p *Patch, body Colour) (rim [2]float64) {
	const (
		directions = 15
		bandWidth  = (PatchSize/2 - pixelsPerPrint) / len(rim) // in pixels
		dark       = 80                                        // added to a sum of four levels, so that noise in black stays small
	)
	for band := range rim {
		var levels [directions]float64
		for i := range levels {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / directions)
			for step := range bandWidth {
				r := float64(pixelsPerPrint+band*bandWidth+step) + 0.5
				v := p[3*(int(PatchSize/2+r*sin)*PatchSize+int(PatchSize/2+r*cos)):]
				levels[i] += (float64(v[0]) + 2*float64(v[1]) + float64(v[2])) / float64(bandWidth)
			}
		}
		rim[band] = math.Log((field.Median(levels[:]) + dark) / (body[0] + 2*body[1] + body[2] + dark))
	}
	return rim
}
