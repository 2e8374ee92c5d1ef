// Package table runs one board for as long as people play on it. Frames and commands
// go in; events, an engine's replies and a record that is always saved come out.
//
// [Open] returns a [Table]. Give it each frame with [Table.Feed], steer it with
// [Table.Do], and end with [Table.Close]. It joins a [vision.Tracker], a [robot.Player]
// and a game in an [archive.Archive], which owns all moves and tags. It is what the commands record, play and serve run on.
// A [Room] keeps a table for each board in view.
//
// A table that is fed no frames is a board on a screen.
//
// Both are safe for concurrent use.
package table
