// Package gallery exports nothing. Its tests hold the jobs that docs/gallery.md shows,
// draw their pictures, and check their results.
//
// To rewrite the pictures in docs/images/gallery, run
//
//	go test ./examples/gallery -update
package gallery
