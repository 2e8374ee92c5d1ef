// Package vision sees a physical xiangqi board through a camera.
//
//   - [Locate] finds the [Board] in a photo.
//   - [Read] tells the position on it, with no set-up or with a [PieceSet] from [Learn].
//   - [Extract] tells what happened between two photos, and knows when it does not know.
//     [ExtractClassic] is the published nine-step method, for high-contrast rigs.
//   - A [Tracker] follows a whole game through a video or a series of photos.
//   - [Measure] gives the pieces' places in millimetres, and a [Rig] keeps what a robot has calibrated.
//
// A hand, an illegal move and no move at all are answers, not errors. Where
// options have a Debug function, it is handed a picture of each stage.
//
// The functions are safe for concurrent use, and neither modify nor keep the
// images that they are given. A Board and a PieceSet are immutable. A Tracker
// serves one goroutine at a time.
package vision
