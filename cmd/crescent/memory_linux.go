package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// photoHeap is about the heap that a move between two phone photos takes.
const photoHeap = 40 << 20

// useHugePages asks for huge pages under the part of the heap that is used next. A run is so
// short that a sixth of it would go to faulting in small pages. The block is never touched
// here, so it costs no memory until the collector has handed it out again.
func useHugePages() {
	_ = unix.Madvise(make([]byte, photoHeap), unix.MADV_HUGEPAGE) // without them it is only slower
	runtime.GC()
}
