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
	kernel.Flood
	fronts []front
	steps  int // how many more fronts may be followed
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
	// trickleShare is for how many vectors one front is followed before sweeps begin. That
	// costs under half of what they would, on the masks of the benchmarks.
	trickleShare = 2
)

// trickle is run for water that may reach little. It follows that, until sweeping would have been as quick.
func (f *flood) trickle(dry, wall []uint64, stride int, diagonal bool) {
	f.Dry, f.Wall, f.Stride, f.steps = dry, wall, stride, len(dry)/kernel.Lanes/trickleShare
	f.resume(0, len(dry), diagonal)
	if f.Dry, f.Wall = nil, nil; f.steps < 0 {
		f.run(dry, wall, stride, diagonal)
	}
}

// run clears each bit of dry that is connected to a clear one and not in wall. The
// blank words of the rows must be either wall or wet.
func (f *flood) run(dry, wall []uint64, stride int, diagonal bool) {
	f.Dry, f.Wall, f.Stride, f.steps = dry, wall, stride, math.MaxInt
	f.Changed = kernel.Resize(f.Changed, len(dry)/kernel.Lanes)
	f.Settled = kernel.Resize(f.Settled, len(dry)/stride)
	clear(f.Settled)

	kernel.Sweep(&f.Flood, 1)
	for n, step := 1, -1; n < maxSweeps; n, step = n+1, -step {
		kernel.Sweep(&f.Flood, step)
		if bytes.Count(f.Changed, []byte{1})*sweepGain <= len(f.Changed) {
			break
		}
	}
	if diagonal {
		// Sweeps take no diagonal steps, so any wet pixel may have one left.
		f.resume(0, len(dry), true)
	} else {
		// After a sweep each way, water can go on only from where the last put it.
		for v := f.nextChanged(0); v >= 0; v = f.nextChanged(v + 1) {
			f.resume(v*kernel.Lanes, (v+1)*kernel.Lanes, false)
		}
	}
	f.Dry, f.Wall = nil, nil
}

// nextChanged returns the first vector from v on that the last sweep changed, or -1.
func (f *flood) nextChanged(v int) int {
	if skip := bytes.IndexByte(f.Changed[v:], 1); skip >= 0 {
		return v + skip
	}
	return -1
}

// resume follows the water on from a range of words.
func (f *flood) resume(from, to int, diagonal bool) {
	for ; from < to && f.steps >= 0; from += kernel.Lanes {
		if v := (*[kernel.Lanes]uint64)(f.Dry[from:]); v[0]&v[1]&v[2]&v[3] != math.MaxUint64 {
			for i := range v {
				if v[i] != math.MaxUint64 {
					f.follow(front{from + i, ^v[i]}, diagonal)
				}
			}
		}
	}
}

// follow wets all that can be reached from a front.
func (f *flood) follow(at front, diagonal bool) {
	dry, wall, fronts := f.Dry, f.Wall[:len(f.Dry)], f.fronts[:0]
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
			try(i-f.Stride-1, left)
			try(i-f.Stride+1, right)
			try(i+f.Stride-1, left)
			try(i+f.Stride+1, right)
		}
		try(i-f.Stride, reach)
		try(i+f.Stride, reach)
		if f.steps--; len(fronts) == 0 || f.steps < 0 {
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
