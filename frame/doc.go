// Package frame brings pictures in: single files with [Load] and [Decode], scans with [Pages], and
// folders, videos and cameras with [Open]. [Save] and [SavePages] write them out.
//
// It reads JPEG, PNG, GIF, BMP, TIFF, WebP and Netpbm, and any other format that
// the program has registered with [image.RegisterFormat]. It tells them apart by
// content, never by name. A valid file of a kind that it does not read gives an
// [ErrFormat] that names the kind.
//
// Every picture comes upright, with its origin at (0, 0) and in
// the decoder's own pixel type, so a JPEG is usually an [*image.YCbCr] and a
// 16-bit depth map an [*image.Gray16]. YCbCr is always full-range BT.601, as package
// image/color expects. A picture is decoded whole or not at all.
//
// All functions are safe for concurrent use. Each loop over the result of [Open]
// opens the source anew.
package frame
