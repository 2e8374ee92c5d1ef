// Package parallel shares a large job among the processor's cores.
//
// A job is a range of rows, or of anything else, whose parts can be computed apart. Its
// result must not depend on where the range is cut.
//
//	parallel.Bands(parallel.Workers(opts.Workers, 0.5*float64(width*height)), height, func(top, bottom int) {
//		// Borrow scratch here, and write only these rows.
//	})
//
// The closure is allocated. A call that must allocate nothing on one core uses [Share].
package parallel

import (
	"runtime"
	"sync"
)

// leastShare is the least work, in nanoseconds, that is given to a goroutine. Waking a
// sleeping core and filling its cache takes some tens of microseconds.
const leastShare = 100_000

// Workers returns how many goroutines, at least 1, should share a job that takes one core
// about so many nanoseconds. It is at most GOMAXPROCS, and at most limit if that is positive.
func Workers(limit int, nanoseconds float64) int {
	if limit == 1 || nanoseconds < 2*leastShare {
		return 1
	}
	most := runtime.GOMAXPROCS(0)
	if limit > 0 {
		most = min(most, limit)
	}
	return int(min(float64(most), nanoseconds/leastShare))
}

// Bands cuts the range from 0 up to n into one band for each worker, none of them empty,
// and calls do for all at once. One worker is the caller's goroutine. It returns when all
// have, and if any panicked, it then panics with the value of the first such band.
func Bands(workers, n int, do func(from, to int)) {
	if workers = min(workers, n); workers <= 1 {
		if n > 0 {
			do(0, n)
		}
		return
	}
	edge := func(i int) int { return int(int64(n) * int64(i) / int64(workers)) }
	panics := make([]any, workers)
	band := func(i int) {
		defer func() { panics[i] = recover() }()
		do(edge(i), edge(i+1))
	}
	var group sync.WaitGroup
	for i := 1; i < workers; i++ {
		group.Go(func() { band(i) })
	}
	// The newest goroutine is held for this core, and another takes it only after a pause.
	// An empty one in that place frees the last band to start at once.
	group.Go(func() {})
	band(0)
	group.Wait()
	for _, value := range panics {
		if value != nil {
			panic(value)
		}
	}
}

// Share is [Bands] with what a closure would capture passed as a job, of which each band gets
// a copy. With one worker it allocates nothing.
func Share[J any](workers, n int, job J, do func(job J, from, to int)) {
	if workers > 1 {
		shared := job
		Bands(workers, n, func(from, to int) { do(shared, from, to) })
	} else if n > 0 {
		do(job, 0, n)
	}
}
