// Package diff tells what changed between two pictures of any board or scene.
//
// [Align] finds how a picture has moved against another, so that they can be
// subtracted. A [Background] tells what moves in front of a fixed camera.
//
// [Steps] is the classic method: subtract two pictures from a fixed camera,
// and turn what is left into circles. [Compare] runs the same steps where
// they work on real photos: on rectified [View]s, with the change of light
// taken out, a threshold from the data and sizes in fractions of a cell. It
// reports the change at each point or cell of the board, and what an arm covers.
// A [Watcher] does the like for every frame of a video, on thumbnails.
//
// Views and comparisons are immutable and safe for concurrent use. A Steps, a Watcher or a
// Background serves one goroutine at a time. No function modifies or keeps an input image.
package diff
