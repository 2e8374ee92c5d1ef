//go:build race

package masktest

// Race reports whether the race detector is on.
const Race = true
