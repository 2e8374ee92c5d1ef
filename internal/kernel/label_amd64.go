//go:build !purego

package kernel

// bitPositions lists for each byte the positions of its set bits.
//
//nolint:unused // the assembly reads it
var bitPositions = func() (table [256][8]uint8) {
	for b := range table {
		list := table[b][:0]
		for i := range uint8(8) {
			if b>>i&1 != 0 {
				list = append(list, i)
			}
		}
	}
	return table
}()
