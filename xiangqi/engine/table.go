package engine

import (
	"math/bits"

	"github.com/crescent/crescent/xiangqi"
)

// A bound says how a stored score relates to the true one.
type bound uint8

const (
	atLeast bound = 1 << iota
	atMost
	exact = atLeast | atMost
)

// An entry is what a search found out about one position. It takes 16 bytes.
type entry struct {
	hash  uint64
	move  xiangqi.Move
	score int16 // a mate counts its plies from this position
	depth int8
	bound bound
	age   uint8
}

// A table is a transposition table. Each bucket has an entry that keeps the
// deepest result of the current search and one that keeps the latest.
type table struct {
	buckets [][2]entry
	age     uint8
}

func newTable(mib int) table { return table{buckets: make([][2]entry, mib<<20/32)} }

func (t *table) bucket(hash uint64) *[2]entry {
	i, _ := bits.Mul64(hash, uint64(len(t.buckets)))
	return &t.buckets[i]
}

// load returns the entry for a position, or one with no bound and no move.
func (t *table) load(hash uint64, ply int) entry {
	for _, e := range t.bucket(hash) {
		if e.hash == hash {
			e.score = int16(shiftMate(int(e.score), -ply))
			return e
		}
	}
	return entry{}
}

func (t *table) store(hash uint64, ply, depth, score int, b bound, m xiangqi.Move) {
	if isRuling(score) {
		b = 0 // it depends on the way here, so keep only the move
	}
	bucket := t.bucket(hash)
	e := &bucket[0]
	if e.hash != hash && e.age == t.age && int(e.depth) > depth {
		e = &bucket[1]
	}
	if m == noMove && e.hash == hash {
		m = e.move
	}
	*e = entry{hash, m, int16(shiftMate(score, ply)), int8(depth), b, t.age}
}

// settles reports whether the entry makes a search with this window needless.
func (e entry) settles(depth, alpha, beta int) bool {
	return int(e.depth) >= depth &&
		(e.bound&atLeast != 0 && int(e.score) >= beta || e.bound&atMost != 0 && int(e.score) <= alpha)
}
