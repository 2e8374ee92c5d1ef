// Package grid relates a flat board of points or cells to its picture.
//
// A [Layout] says what is printed on a board, and a [Lattice] says where such
// a board lies in an image. Two systems of coordinates meet here:
//
//   - Pixels are those of the image, whose origin may be anywhere. A pixel's
//     centre is a whole number.
//   - The plane is the board's own. As in an image, x runs right and y down.
//     One unit is one cell, and point (0, 0), or the centre of cell (0, 0), is
//     the origin.
//
// A lattice comes from four corners ([NewLattice], then [Refine]), from the
// image alone ([Find]), from scattered points ([FitLattice]), or from an earlier
// image ([Follow]). [Crossings] measures its points one by one, a [Map] gives an
// overhead view of it, and [FitPose] the camera's place above it.
//
// A [Homography] comes from pairs of points ([FitHomography], or
// [FitHomographyRobust] if many are wrong), and [WarpGray] and [WarpRGBA] move a
// picture by one.
//
// [Calibrate] fits a [Camera] to views of a pattern, to straighten points and pictures.
//
// Homographies, lattices and cameras are immutable values, and no function modifies
// its input, so all of them are safe for concurrent use.
package grid
