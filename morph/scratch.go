package morph

import "sync"

// A scratch holds the working storage of one call, and is reused by later ones.
type scratch struct {
	masks    [2]Mask
	filter   filter
	flood    flood
	wall     []uint64
	sums     []int64
	flags    []byte
	envelope []parabola
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratchPool.Get().(*scratch) }

func (s *scratch) release() { scratchPool.Put(s) }
