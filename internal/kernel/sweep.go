package kernel

// A Flood is a plane of bits over which water spreads.
type Flood struct {
	Dry, Wall []uint64 // rows of equal length; walls are always dry
	Stride    int      // a multiple of Lanes

	Changed []byte // for each vector, 1 if the last sweep wet a bit of it, else 0
	Settled []bool // for each row, whether only its walls are known to be dry
}

// Sweep goes through the rows that are not settled, down if step is 1 and up if it
// is -1. Water enters each from the one before. From where it is, it then runs
// towards higher bits as far as the word's end, and by three bits towards lower
// ones; the last step each way may cross into the next word.
func Sweep(f *Flood, step int) {
	rows := len(f.Settled)
	if rows == 0 {
		return
	}
	n := rows * vectors(f.Dry[:f.Stride])
	_, _ = f.Dry[n-1], f.Wall[n-1]
	clear(f.Changed[:n/Lanes])
	first := 0
	if step < 0 {
		first = rows - 1
	}
	if HasSIMD {
		sweepSIMD(f, first, step)
	} else {
		sweepGo(f, first, step)
	}
}

//go:noescape
func sweepSIMD(f *Flood, first, step int)

func sweepGo(f *Flood, first, step int) {
	for from, y := first, first; y >= 0 && y < len(f.Settled); from, y = y, y+step {
		if i := y * f.Stride; !f.Settled[y] {
			f.Settled[y] = seep(f.Dry[i:i+f.Stride], f.Wall[i:], f.Dry[from*f.Stride:], f.Changed[i/Lanes:])
		}
	}
}

// seep sweeps one row, and reports whether it is settled.
func seep(dry, wall, from []uint64, changed []byte) bool {
	wall, from = wall[:len(dry)], from[:len(dry)]
	soak := func(i int) uint64 {
		if i >= len(dry) {
			return 0
		}
		open := ^wall[i]
		wet := open &^ (dry[i] & from[i])
		wet |= open &^ (open + wet)
		return wet | wet>>2&open&(open>>1)
	}
	var prev, change, left uint64
	wet := soak(0)
	for i, before := range dry {
		next := soak(i + 1)
		after := wall[i] | ^(wet | wet>>1 | next<<63 | prev>>63)
		dry[i], prev, wet = after, wet, next
		left |= after &^ wall[i]
		change |= before ^ after
		if i%Lanes == Lanes-1 {
			changed[i/Lanes], change = byte((change|-change)>>63), 0
		}
	}
	return left == 0
}
