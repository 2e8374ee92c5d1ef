//go:build !amd64 || purego

package kernel

func edges(dst []int32, ranks []Rank, row []uint64) int { return edgesGo(dst, ranks, row) }

func link(l *Linking) (labels, forks int) { return linkGo(l) }
