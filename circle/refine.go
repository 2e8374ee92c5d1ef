package circle

import (
	"image"
	"math"
)

// A Detection is a circle found in a picture.
type Detection struct {
	Circle
	// Score runs from 0 to 1. For [Hough] and [Refine] it is the share of the
	// outline that lies on an edge, less what the texture around it would give by
	// chance; for [Segment], the share of the disk that has the colour.
	Score float64
}

// RefineOptions adjust [Refine]. Nil and zero fields mean the defaults.
type RefineOptions struct {
	// Reach is how far the centre may be off, in pixels. The default is a fifth of the
	// radius, and the most is half.
	Reach float64
	// Contrast is the faintest step that is an edge, in grey levels of any channel. The default is 10.
	// Levels are 255ths of the range of the camera, whose depth is taken as the least of 8, 10, 12, 14 and 16 bits that holds the picture.
	Contrast float64
	// Sharp takes steps that run into each other for separate edges, such as a rim and the side wall
	// below it. By default they are one soft edge, since the levels alone do not tell which is meant.
	Sharp bool
}

const (
	defaultContrast = 10
	// largestRadius keeps the points of a search within the range of a sampler.
	largestRadius = 1 << 22
)

// Refine moves a rough circle onto the edges of img, to a fraction of a pixel. Every
// circular edge of 0.7 to 1.25 times the radius helps to fix the centre, such as the
// rim of a piece and a ring printed on it, while lines and lettering are ignored. The
// radius is, of the most complete edges, that of the one nearest to the radius given.
// A soft edge is placed at the middle of its slope, and gives one result from any start near it.
// If no edge covers a third of its circle, the result is rough with a Score of 0.
func Refine(img image.Image, rough Circle, opts *RefineOptions) Detection {
	reach, contrast := rough.Radius/5, float64(defaultContrast)
	if opts != nil && opts.Reach > 0 {
		reach = min(opts.Reach, rough.Radius/2)
	}
	if opts != nil && opts.Contrast > 0 {
		contrast = opts.Contrast
	}
	area := Circle{rough.Center, 1.3*widest*rough.Radius + reach + 3}.bounds(img.Bounds())
	if area.Dx() < 2 || area.Dy() < 2 || !(0 < rough.Radius && rough.Radius < largestRadius) {
		return Detection{Circle: rough}
	}
	p := planesOf(img, area)
	best := nearestSharp(p, rough, reach, contrast)
	if opts != nil && opts.Sharp {
		return best
	}
	d, soft := settle(p, best.Circle, contrast)
	if soft {
		return d
	}
	// Part of a circle may be no more than a ripple on a soft edge.
	if best.Score < nearlyAsGood && best.Circle != rough {
		if whole, soft := settle(p, rough, contrast); soft && whole.Score > best.Score {
			return whole
		}
	}
	// Rays from the centre meet the edge more squarely than those from the start.
	if d.Circle != rough {
		if again := nearestSharp(p, d.Circle, grainOf(d.Radius), contrast); again.Score > nearlyAsGood*best.Score {
			return again
		}
	}
	return best
}

// nearestSharp returns, of the most complete circles near rough, the one nearest in size.
func nearestSharp(p planes, rough Circle, reach, contrast float64) Detection {
	s := search{rays: mostRays, reach: reach, contrast: contrast, inner: 0.7 * rough.Radius, outer: 1.25 * rough.Radius}
	s.look(p, rough.Center)
	found, best, most := s.concentric(s.bestCentre()), Detection{Circle: rough}, 0.0
	for _, d := range found {
		most = max(most, d.Score)
	}
	for _, d := range found {
		if d.Score >= nearlyAsGood*most && (best.Score == 0 || math.Abs(d.Radius-rough.Radius) < math.Abs(best.Radius-rough.Radius)) {
			best = d
		}
	}
	return best
}
