package jpeg

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
)

// leftToStandard reports whether a file is progressive or CMYK, and one that package
// image/jpeg reads rightly. That package needs the tables and the end marker, and refuses
// uncommon sampling. It also loses count in a scan of one component that has several blocks
// in an MCU: it takes restart intervals for whole MCUs, and the plane's edge for the picture's.
func leftToStandard(data []byte) bool {
	f, err := findFrame(data)
	if err != nil || !f.progressive && len(f.components) < maxComponents {
		return false
	}
	var count [256]int // of segments, by their marker
	for s, rest, ok := nextSegment(data); ok; s, rest, ok = nextSegment(rest) {
		count[s.marker]++
	}
	miscounted := count[markerSOS] > 1 && slices.ContainsFunc(f.components, func(c component) bool {
		return c.sampling != image.Pt(1, 1) && (count[markerDRI] > 0 || c.sampling != f.unit)
	})
	if miscounted || count[markerSOS] > maxScans || count[markerDHT] == 0 || count[MarkerEOI] == 0 {
		return false
	}
	_, err = jpeg.DecodeConfig(bytes.NewReader(data))
	return err == nil
}

// Reducible reports whether [Decoder.Decode] can halve the picture in data.
func Reducible(data []byte) bool { return !leftToStandard(data) }
