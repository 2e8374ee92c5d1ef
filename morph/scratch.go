package morph

import (
	"sync"

	"github.com/crescent/crescent/internal/kernel"
)

// A scratch holds the working storage of one call, and is reused by later ones.
type scratch struct {
	masks     [2]Mask
	filter    filter
	flood     flood
	wall      []uint64
	narrow    kernel.Window[uint32]
	wide      kernel.Window[uint64]
	distances kernel.Distances
	thinner   thinner
	pruner    pruner
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratchPool.Get().(*scratch) }

func (s *scratch) release() { scratchPool.Put(s) }
