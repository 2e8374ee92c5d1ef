package morph

import (
	"bytes"
	"math"

	"github.com/crescent/crescent/internal/kernel"
)

// A flood lets water spread over a plane from where it is, up to the walls.
//
// Sweeps down and up the rows carry it along most paths, whole vectors at a time.
// But each turn of a winding path takes another sweep, so once they gain little,
// the rest is followed word by word, at a cost in proportion to what gets wet.
type flood struct {
	dry, wall []uint64 // walls are always dry
	stride    int

	changed []byte // for each vector, 1 if the last sweep wet some of it
	settled []bool // for each row, whether only its walls are dry
	fronts  []front
}

// A front is newly wet bits of a word, whose neighbours have yet to be tried.
type front struct {
	word int
	bits uint64
}

const (
	// maxSweeps keeps the cost linear, whatever the paths.
	maxSweeps = 12
	// sweepGain is how many vectors can be swept for the cost of following one.
	sweepGain = 10
)

// run clears each bit of dry that is connected to a clear one and not in wall. The
// blank words of the rows must be either wall or wet.
func (f *flood) run(dry, wall []uint64, stride int, diagonal bool) {
	f.dry, f.wall, f.stride = dry, wall, stride
	f.changed = resize(f.changed, len(dry)/kernel.Lanes)
	f.settled = resize(f.settled, len(dry)/stride)
	clear(f.settled)

	// After a sweep each way, water can only go on from where the last one put it.
	f.sweep(true)
	for n := 1; n < maxSweeps; n++ {
		f.sweep(n%2 == 0)
		if bytes.Count(f.changed, []byte{1})*sweepGain <= len(f.changed) {
			break
		}
	}
	if diagonal {
		// That does not hold for diagonal steps, which sweeps do not take.
		f.resume(0, len(dry), true)
	}
	for v := 0; !diagonal; v++ {
		skip := bytes.IndexByte(f.changed[v:], 1)
		if skip < 0 {
			break
		}
		v += skip
		f.resume(v*kernel.Lanes, (v+1)*kernel.Lanes, false)
	}
	f.dry, f.wall = nil, nil
}

// sweep lets the water seep from each row into the next.
func (f *flood) sweep(down bool) {
	clear(f.changed)
	y, step := 0, 1
	if !down {
		y, step = len(f.settled)-1, -1
	}
	for from := y; y >= 0 && y < len(f.settled); from, y = y, y+step {
		if i := y * f.stride; !f.settled[y] {
			f.settled[y] = kernel.Seep(f.dry[i:i+f.stride], f.wall[i:], f.dry[from*f.stride:], f.changed[i/kernel.Lanes:])
		}
	}
}

// resume follows the water on from a range of words.
func (f *flood) resume(from, to int, diagonal bool) {
	for i, dry := range f.dry[from:to] {
		if dry != math.MaxUint64 {
			f.follow(front{from + i, ^dry}, diagonal)
		}
	}
}

// follow wets all that can be reached from a front.
func (f *flood) follow(at front, diagonal bool) {
	dry, wall, fronts := f.dry, f.wall[:len(f.dry)], f.fronts[:0]
	try := func(i int, bits uint64) {
		if uint(i) >= uint(len(dry)) {
			return
		}
		if open := dry[i] &^ wall[i]; bits&open != 0 {
			wet := runsWith(open, bits&open)
			dry[i] &^= wet
			fronts = append(fronts, front{i, wet})
		}
	}
	try(at.word, at.bits<<1|at.bits>>1)
	for {
		i, reach, left, right := at.word, at.bits, at.bits<<63, at.bits>>63
		try(i-1, left)
		try(i+1, right)
		if diagonal {
			reach |= reach<<1 | reach>>1
			try(i-f.stride-1, left)
			try(i-f.stride+1, right)
			try(i+f.stride-1, left)
			try(i+f.stride+1, right)
		}
		try(i-f.stride, reach)
		try(i+f.stride, reach)
		if len(fronts) == 0 {
			f.fronts = fronts
			return
		}
		at, fronts = fronts[len(fronts)-1], fronts[:len(fronts)-1]
	}
}

// runsWith returns the runs of bits in open that hold one of seeds, a subset of it.
func runsWith(open, seeds uint64) uint64 {
	// Upwards a carry does it. Downwards, take steps that double, from where
	// there is room for them.
	wet := seeds | open&^(open+seeds)
	for room, step := open, 1; wet>>1&open&^wet != 0; step *= 2 {
		wet |= room & (wet >> (step & 63))
		room &= room >> (step & 63)
	}
	return wet
}
