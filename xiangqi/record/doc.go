// Package record reads and writes files of xiangqi games.
//
// [Read] and [Load] take PGN, WXF files, bare lists of moves, DhtmlXQ and XQF.
// They find the format, the notation and the encoding from the content, and
// hold every move against the rules. [Write] and [Save] produce PGN that reads
// back the same. A [Game] may also hold what happens at a casual board: a move
// against the rules, or play that goes on from another position.
//
// A file may hold 256 MiB, and variations may lie 1,000 deep. A stream may be
// of any length: it is read one game at a time.
//
// The functions are safe for concurrent use. A Game may be read by many
// goroutines or changed by one.
package record
