//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// func accumulateSIMD(dst []int32, src []int16)
TEXT ·accumulateSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD src_base+24(FP), R2

loop:
	VLD1.P 32(R2), [V4.H8, V5.H8]
	VLD1   (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	saddw(h4, v0, v0, v4)
	saddw(h8, v1, v1, v4)
	saddw(h4, v2, v2, v5)
	saddw(h8, v3, v3, v5)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUBS   $16, R1
	BNE    loop
	RET
