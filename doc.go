// Package crescent is the map of an image library in pure Go, and of the packages on top of it
// that see the moves on a physical xiangqi board through an ordinary camera. It exports nothing itself.
//
// # Images
//
// These know nothing of xiangqi.
//
//   - [github.com/crescent/crescent/frame] opens pictures, folders, videos and cameras, and
//     saves pictures. frame/paint draws results on them.
//   - [github.com/crescent/crescent/filter] converts to grey, smooths, and finds gradients and edges.
//   - [github.com/crescent/crescent/morph] has packed masks, thresholds, binary and grey
//     morphology, filling, distances, thinning and the skew of a page.
//   - [github.com/crescent/crescent/blob] finds, splits and measures connected components.
//   - [github.com/crescent/crescent/circle] fits circles and ellipses, and detects circles.
//   - [github.com/crescent/crescent/grid] fits homographies, warps, and calibrates lenses, and
//     finds and follows any board's lattice.
//   - [github.com/crescent/crescent/diff] aligns pictures, finds what moves, and watches hands over any board.
//
// # Xiangqi
//
//   - [github.com/crescent/crescent/xiangqi/vision] finds the board, reads the position,
//     tells the move between two photos and follows a whole game. Start here.
//   - [github.com/crescent/crescent/xiangqi] holds the rules. Below it, notation writes
//     and reads one move, record a file of games, and diagram draws a position.
//   - xiangqi/engine is an opponent, xiangqi/ucci talks to other engines and serves that one,
//     xiangqi/analysis finds best moves and mistakes, and xiangqi/robot turns a reply into an arm's steps.
//   - [github.com/crescent/crescent/xiangqi/table] runs one board: frames and commands
//     in, events and a saved record out. xiangqi/archive keeps a folder of games and their
//     edits, and xiangqi/live serves the web page.
//
// # Conventions
//
// Any [image.Image] will do as input, with any origin. Results keep its
// coordinates, in which a pixel's centre is a whole number. A point that need
// not be whole is a gonum r2.Vec. No input is modified.
//
// A destination comes first. Nil allocates one, and passing the last result
// back reuses its storage. In package filter its type, such as that of
// new(image.Gray16), also chooses the depth.
//
// Options come last, as a pointer. Nil and the zero value mean the defaults.
//
// Bad data gives an error that names the cause and that [errors.Is] or
// [errors.As] can identify. Only a programming mistake panics. What a camera may
// well see, such as no move, a hand or an illegal move, is a value and not an error.
//
// Functions are safe for concurrent use, and there is no package state to set.
// A type that keeps storage or history, such as a tracker, serves one goroutine
// at a time; each package says which those are. A large job is shared among up to
// GOMAXPROCS goroutines, with the same result, and a panic still reaches the caller.
//
// The inner loops use AVX2 on amd64, where the processor has it, and NEON on arm64.
// The build tag purego leaves the assembly out.
package crescent
