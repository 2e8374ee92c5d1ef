package parallel_test

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/crescent/crescent/internal/parallel"
)

func TestWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, c := range []struct {
		limit       int
		nanoseconds float64
		want        int
	}{{0, 0, 1}, {0, 5e4, 1}, {0, 3e5, 3}, {0, 1e30, 4}, {-1, 1e9, 4}, {1, 1e9, 1}, {2, 1e9, 2}, {9, 1e9, 4}} {
		if got := parallel.Workers(c.limit, c.nanoseconds); got != c.want {
			t.Errorf("Workers(%d, %g) = %d, want %d", c.limit, c.nanoseconds, got, c.want)
		}
	}
}

func TestBandsCoverTheRangeOnce(t *testing.T) {
	for workers := range 7 {
		for n := range 20 {
			visits := make([]atomic.Int32, n)
			parallel.Bands(workers, n, func(from, to int) {
				if from >= to {
					t.Errorf("%d workers on %d: a band from %d to %d", workers, n, from, to)
				}
				for i := from; i < to; i++ {
					visits[i].Add(1)
				}
			})
			for i := range visits {
				if got := visits[i].Load(); got != 1 {
					t.Errorf("%d workers on %d: %d was visited %d times", workers, n, i, got)
				}
			}
		}
	}
}

func TestAPanicReachesTheCallerAfterAllBands(t *testing.T) {
	for culprit := range 3 {
		var finished atomic.Int32
		func() {
			defer func() {
				if got := recover(); got != culprit || finished.Load() != 2 {
					t.Errorf("band %d: recovered %v after %d others", culprit, got, finished.Load())
				}
			}()
			parallel.Bands(3, 3, func(from, _ int) {
				if from == culprit {
					panic(from)
				}
				finished.Add(1)
			})
		}()
	}
}
