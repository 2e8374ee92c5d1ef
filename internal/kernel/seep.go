package kernel

// Seep takes one step of a flood fill. dry is a row of bits in whole vectors, wall
// those of them that stay dry, and from the row that the water comes from, which
// may be dry itself. Water enters from there, and from where it is runs towards
// higher bits as far as the word's end, and by three bits towards lower ones; the
// last step each way may cross into the next word.
//
// Seep sets changed[i] to 1 if it wet a bit of vector i, and to 0 if not. It reports
// whether only walls are still dry.
func Seep(dry, wall, from []uint64, changed []byte) (settled bool) {
	n := vectors(dry)
	return n == 0 || seep(dry, wall[:n], from[:n], changed[:n/Lanes])
}

func seepGo(dry, wall, from []uint64, changed []byte) bool {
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
