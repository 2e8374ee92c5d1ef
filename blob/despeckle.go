package blob

import "github.com/crescent/crescent/morph"

// Despeckle makes dst src without its components of up to speck pixels, and then with its holes of up
// to hole pixels filled. Unlike an opening and a closing, it leaves every other outline as it is.
// A hole is background that does not reach the edge. A nil dst is allocated, and it may be src.
func Despeckle(dst, src *morph.Mask, speck, hole int, opts *morph.FillOptions) *morph.Mask {
	own, other := morph.Eight, morph.Four
	if opts != nil && opts.Connectivity == morph.Four {
		own, other = other, own
	}
	dst = morph.Copy(dst, src)
	var finder Finder
	if speck > 0 {
		for _, b := range finder.Find(dst, &Options{Connectivity: own, MaxArea: speck}) {
			b.paint(dst, false)
		}
	}
	if hole > 0 {
		inside := dst.Bounds().Inset(1)
		for _, b := range finder.Find(morph.Not(nil, dst), &Options{Connectivity: other, MaxArea: hole}) {
			if b.Bounds.In(inside) {
				b.paint(dst, true)
			}
		}
	}
	return dst
}
