// Package blob finds the connected components of a binary mask, measures them,
// selects among them, and turns them back into a mask or a label image.
//
// [Find] gives each component's area, bounds and centroid at once. The methods of
// [Blob] work out the other measures when they are asked for. Things that touch
// are one component: [Split] cuts them apart at their necks, and [Watershed] by the
// caller's own markers. [Isolines] outlines things in the picture itself, to a fraction of a pixel.
//
// Coordinates are those of the mask. A pixel's centre is a whole number, so the
// pixel (x, y) is the square from x-½ to x+½ and from y-½ to y+½. Angles are in
// radians from the x axis towards the y axis, which is clockwise in a picture.
//
// Blobs do not refer to the mask that they came from, and any number of
// goroutines may use them at once. A [Finder] serves one goroutine at a time.
package blob
