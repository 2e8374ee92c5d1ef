package diff

import (
	"image"

	"gonum.org/v1/gonum/mat"

	"github.com/crescent/crescent/internal/field"
)

// A relighting takes the usual level of a pixel in one channel to the level that it has now. Its
// numbers weigh the terms of [relightTerms]. Together they follow exposure, glare, a camera's
// tone curve and a lamp to one side, but no outline of a thing.
type relighting [8]float32

var sameLight = relighting{0: 1}

// relightTerms returns a gain, an offset, a curve, and how the gain varies over x and y, which are from -1 to 1.
func relightTerms(level, x, y float32) relighting {
	return relighting{level, 64, level * level / 256, level * x, level * y, level * x * x, level * x * y, level * y * y}
}

func (l *relighting) apply(level, x, y float32) float32 {
	return 64*l[1] + level*(l[0]+l[2]*level/256+x*(l[3]+l[5]*x+l[6]*y)+y*(l[4]+l[7]*y))
}

// A lightSample is one channel of a pixel.
type lightSample struct{ x, y, usual, now, noise float32 }

// miss returns how far a relighting is off, in the sample's noise.
func (s lightSample) miss(l *relighting) float32 {
	d := l.apply(s.usual, s.x, s.y) - s.now
	return max(d, -d) / s.noise
}

func (l *relighting) misses(samples []lightSample) (n int) {
	for _, s := range samples {
		if s.miss(l) > 1 {
			n++
		}
	}
	return n
}

// Levels beyond these say little of the light: a ratio of dark ones is mostly noise, and light ones may be clipped.
const darkestSample, lightestSample = 12, 250

// followLight changes the usual colours if a change of light explains most of the frame.
func (b *Background) followLight() {
	size, lights, changed := b.bounds.Size(), [3]relighting{sameLight, sameLight, sameLight}, false
	for c := range b.channels {
		lights[c] = b.fitLight(b.sampleLight(c))
		changed = changed || lights[c] != sameLight
	}
	for y := 0; changed && y < size.Y; y++ {
		row := b.usual[y*size.X:][:size.X]
		for c := range b.channels {
			frame := b.frame[c][y*b.stride:]
			for x := range row {
				at, level := centred(image.Pt(x, y), size), &row[x].colour[c]
				clipped := *level >= lightestSample
				*level = max(lights[c].apply(min(*level, 255), at[0], at[1]), 0) * max(*level/255, 1)
				if clipped { // it may have been any lighter
					*level = max(*level, float32(frame[x]))
				}
			}
		}
		b.publish(y)
	}
}

func centred(p, size image.Point) [2]float32 {
	return [2]float32{float32(2*p.X)/float32(size.X) - 1, float32(2*p.Y)/float32(size.Y) - 1}
}

// sampleLight returns pixels from all over one channel.
func (b *Background) sampleLight(c int) []lightSample {
	const (
		samples = 24   // each way
		noise   = 3    // levels, besides the pixel's spread
		notable = 0.01 // of a level; less is learnt pixel by pixel
	)
	size := b.bounds.Size()
	b.samples = b.samples[:0]
	for y := size.Y / samples / 2; y < size.Y; y += size.Y/samples + 1 {
		for x := size.X / samples / 2; x < size.X; x += size.X/samples + 1 {
			u, now := &b.usual[y*size.X+x], float32(b.frame[c][y*b.stride+x])
			if level := u.colour[c]; min(now, level) > darkestSample && max(now, level) < lightestSample {
				at := centred(image.Pt(x, y), size)
				b.samples = append(b.samples, lightSample{at[0], at[1], level, now, noise + notable*now + u.spread})
			}
		}
	}
	return b.samples
}

// fitLight returns the simplest relighting that most samples agree with, or else none.
func (b *Background) fitLight(samples []lightSample) relighting {
	const (
		few       = 4 // one in so many samples may be things
		rounds    = 8
		leastGain = 0.5 // of the median's; with none, a blank thing that fills the view would be an offset
	)
	best := sameLight
	missed := best.misses(samples)
	if few*missed <= len(samples) {
		return best
	}
	b.ratios = b.ratios[:0]
	for _, s := range samples {
		b.ratios = append(b.ratios, s.now/s.usual)
	}
	gain := field.Median(b.ratios)
	l := relighting{0: gain}
	for round := 0; round <= rounds && few*missed > len(samples); round++ {
		if round > 0 {
			l = l.refitted(samples)
		}
		if n := l.misses(samples); 2*n < min(missed, len(samples)) && l.contrast(samples) > leastGain*gain {
			best, missed = l, n
		}
	}
	return best
}

// contrast returns the mean gain of a small step in level.
func (l *relighting) contrast(samples []lightSample) (mean float32) {
	for _, s := range samples {
		mean += l.apply(s.usual+1, s.x, s.y) - l.apply(s.usual, s.x, s.y)
	}
	return mean / float32(len(samples))
}

// refitted returns l after a round of least squares with Cauchy's weights.
func (l relighting) refitted(samples []lightSample) relighting {
	const (
		n       = len(l)
		damping = 1e-4 // keeps still what the samples leave open
	)
	normal, pull := make([]float64, n*n), make([]float64, n)
	for _, s := range samples {
		terms, miss := relightTerms(s.usual, s.x, s.y), s.miss(&l)
		for i, t := range terms {
			t /= 1 + miss*miss
			pull[i] += float64(t * (s.now - l.apply(s.usual, s.x, s.y)))
			for j := i; j < n; j++ {
				normal[i*n+j] += float64(t * terms[j])
			}
		}
	}
	for i, scale := 0, normal[0]; i < n; i++ {
		normal[i*n+i] += damping * scale
	}
	var solver mat.Cholesky
	var step mat.VecDense
	if solver.Factorize(mat.NewSymDense(n, normal)) && solver.SolveVecTo(&step, mat.NewVecDense(n, pull)) == nil {
		for i := range l {
			l[i] += float32(step.AtVec(i))
		}
	}
	return l
}
