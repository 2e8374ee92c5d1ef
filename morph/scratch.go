package morph

import (
	"image"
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

	rows      [3][]byte
	ring8     ring[uint8]
	ring16    ring[uint16]
	filters   [2]grayFilter
	picture   image.Gray // a copy of the source, at either depth
	result    []byte
	histogram histogram
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratchPool.Get().(*scratch) }

func (s *scratch) release() { scratchPool.Put(s) }

// row returns the i-th buffer for a row, with n bytes.
func (s *scratch) row(i, n int) []byte {
	s.rows[i] = kernel.Resize(s.rows[i], n)
	return s.rows[i]
}
