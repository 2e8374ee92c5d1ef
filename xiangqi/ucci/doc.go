// Package ucci speaks the xiangqi engine protocols UCCI and UCI from both ends.
// [Start] runs an outside engine as a child process, and [Serve] offers the
// built-in engine to other programs.
//
// A [Client] takes one call at a time, but [Client.Close] may come from any
// goroutine. Neither end accepts a line of more than 1 MiB.
package ucci
