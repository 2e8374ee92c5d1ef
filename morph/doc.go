// Package morph is morphology on bit-packed masks and on grey levels: thresholding,
// dilation and erosion by any shape, filling, thinning, set operations, the distance
// transform and the skew of a page.
//
// # Destinations
//
// Every operation takes its destination first, and returns it. A nil
// destination is allocated. Any other takes on the bounds of the source and
// keeps its storage where that is large enough, so a loop that reuses its masks
// allocates nothing. The destination may be one of the sources; no other
// argument is ever modified. Nil options mean the defaults.
//
// # Conventions
//
// Results keep the coordinates of the source, whose origin may be anywhere.
// Everything outside a mask is background, and what is outside a picture does not count, unless
// [Options] say otherwise.
// Sources that are combined pixel by pixel must have equal bounds. That, like a
// negative size, is the caller's to get right: the operation panics otherwise.
//
// # Depth and transparency
//
// Of a colour the luma is taken. Functions whose names end in 16 read it at 16 bits: the
// levels of a 16-bit source are its own, such as 0 to 1023 from a 10-bit camera, and those of
// an 8-bit source are multiplied by 257. Their namesakes read 8 bits, which of a 16-bit source
// are the top byte. [ThresholdOtsu] and [ThresholdSauvola] read either at its own depth.
//
// No result has alpha. A source that is partly transparent is read as it looks on white
// paper, unless nothing in it is dark: light shapes on a blank canvas are read on black. The
// levels of an [image.Alpha] or [image.Alpha16] are its alpha.
//
// # Concurrency
//
// Any number of goroutines may read a mask at once, and share an [Element] or
// options. A mask that is being written must not be used by another goroutine.
//
// A large job is shared among up to GOMAXPROCS goroutines, which read its sources at the same
// time and allocate a few hundred bytes. The result is the same, and a panic reaches the
// caller. Where a call has options, their Workers set a lower limit.
package morph
