// Package archive keeps a folder of ordinary game files, and is the one owner of their games.
//
// Each game has an [ID] that outlasts edits and restarts. [Archive.Update] changes a game by a pure
// function and saves it, and [Archive.Revert] takes that back. An [Output] is a file that games are
// being recorded into. There is no database: other programs open the same files, and what a person
// changes in them by hand is merged.
//
// A file has one writer, by a lock of the operating system's. A save that fails is tried again every
// second; meanwhile a copy of the games is kept in the user's configuration folder.
//
// Two hidden files may lie beside NAME: .NAME.lock while it is being written, and .NAME.history
// with the latest edits.
//
// All methods are safe for concurrent use. The games that they take and return are shared, and must not be changed.
package archive
