// Package filter prepares a photo for a threshold: grey conversion and channels, Gaussian,
// box and median smoothing, Sobel's gradient and Canny's edges.
//
// # Destinations
//
// The type of the destination chooses the result: grey or colour, of 8 or 16 bits.
//
//	grey := filter.Gaussian(new(image.Gray), photo, 2)
//	deep := filter.Gaussian(new(image.Gray16), scan, 2)
//	colour := filter.Median(new(image.RGBA), photo, 1)
//
// A nil pointer of such a type is allocated; a bare nil has no type, and does not compile.
// A destination with the bounds of the source is written where it lies, and any other takes
// on those bounds. It may be the source.
// A negative size is the caller's mistake, and panics.
//
// # Depth and transparency
//
// A source is read at the depth of the destination, as the models of [image/color] read it.
// At 16 bits an 8-bit level is multiplied by 257. At 8 bits a 16-bit level is its top byte, so
// a 10-bit camera's levels, from 0 to 1023, need a destination of 16 bits. [Sobel] and [Canny]
// read a source at its own depth.
//
// Grey is the luma, and what is transparent is read as in package morph. In colour each channel,
// alpha too, is filtered by itself, premultiplied.
//
// # Concurrency
//
// Large pictures are shared among GOMAXPROCS goroutines. The result is the same for any number of them.
package filter
