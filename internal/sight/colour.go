package sight

import "slices"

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
	slices.Sort(keys)
	mean := func(keys []uint32) (c Colour) {
		for _, key := range keys {
			for j := range c {
				c[j] += float64(polar[3*int(key&0xffff)+j]) / float64(len(keys))
			}
		}
		return c
	}
	dark, light := keys[count/50:count/4], keys[count*2/3:count-count/12]
	// Just outside the character, most pixels are the body's, whichever is the lighter.
	middle, lighter := float32(dark[len(dark)/2]>>16+light[len(light)/2]>>16)/2, 0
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
