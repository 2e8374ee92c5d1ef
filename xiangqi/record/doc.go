// Package record reads and writes files of xiangqi games.
//
// [Read] and [Load] take PGN, WXF files, bare lists of moves, web pages, DhtmlXQ
// and XQF. They find the format, the notation and the encoding from the content,
// and hold every move against the rules. [Write], [WriteXQF] and [WriteJSON]
// produce what they read back, and a [File] keeps games on disk while they are
// played. A [Game] may also hold what happens at a casual board: a move against
// the rules, or play that goes on from another position. [Game.Replay] walks
// through any of them.
//
// Edits such as [Game.Replace] return a new game, and lose nothing that was said of the old.
//
// A file may hold 256 MiB. One game may hold 8 MiB and 500,000 moves and
// variations, 1,000 deep. A stream may be of any length: it is read one game at
// a time.
//
// The functions are safe for concurrent use. A Game may be read by many
// goroutines or changed by one.
package record
