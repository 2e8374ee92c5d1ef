package blob

import "github.com/crescent/crescent/morph"

// Holes returns the regions that b encloses, in the raster order of their first pixels.
// Each is a blob, with an area and a [Blob.Contour] of its own, and takes in any other
// blob that lies within it. Holes have the other connectivity than b.
func (b Blob) Holes() []Blob {
	if b.source == nil {
		return nil
	}
	own := Mask(nil, b.Bounds, b)
	holes := morph.FillHoles(nil, own, &morph.FillOptions{Connectivity: b.source.connectivity})
	opts := Options{Connectivity: morph.Four}
	if b.source.connectivity == morph.Four {
		opts.Connectivity = morph.Eight
	}
	return Find(morph.AndNot(holes, holes, own), &opts)
}
