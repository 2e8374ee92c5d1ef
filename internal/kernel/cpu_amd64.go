//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// What assembly this processor can run. GODEBUG=cpu.avx2=off turns both off.
var (
	// HasAVX2 also stands for the other instructions of its generation.
	HasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
	// HasSIMD means AVX2 on amd64, and NEON on arm64.
	HasSIMD = HasAVX2
)
