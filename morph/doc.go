// Package morph is binary morphology on bit-packed masks: thresholding,
// dilation and erosion by any shape, filling, set operations and the distance
// transform.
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
// Everything outside a mask is background, unless [Options] say otherwise.
// Sources that are combined pixel by pixel must have equal bounds. That, like a
// negative size, is the caller's to get right: the operation panics otherwise.
//
// # Concurrency
//
// Any number of goroutines may read a mask at once, and share an [Element] or
// options. A mask that is being written must not be used by another goroutine.
// No goroutine is started unless Options.Workers asks for it.
package morph
