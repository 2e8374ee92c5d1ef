// Package table runs one board for as long as people play on it. Frames and commands
// go in; events, an engine's replies and a record that is always saved come out.
//
// [Open] returns a [Table]. Give it each frame with [Table.Feed], steer it with
// [Table.Do], and end with [Table.Close]. It joins a [vision.Tracker], a [robot.Player]
// and the record's file, and is what the commands record, play and serve run on.
// A [Room] keeps a table for each board in view.
//
// Both are safe for concurrent use.
package table
