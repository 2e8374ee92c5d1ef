//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// What the assembly may use on this processor. GODEBUG=cpu.avx2=off turns both off.
var (
	// HasAVX2 also stands for the bit instructions of the same generation.
	HasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
	// HasFMA implies HasAVX2.
	HasFMA = HasAVX2 && cpu.X86.HasFMA
)
