//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// func dotWindowSIMD(a, b *float32, stride, w, h int) float32
// w is a multiple of 8. Each row has sums of its own, so that rows overlap in the pipeline.
TEXT ·dotWindowSIMD(SB), NOSPLIT, $0-44
	MOVD  a+0(FP), R0
	MOVD  b+8(FP), R1
	MOVD  stride+16(FP), R2
	MOVD  w+24(FP), R3
	MOVD  h+32(FP), R4
	SUB   R3, R2            // from the end of a row to the next
	VMOVI $0, V0.B16

row:
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	MOVD  R3, R5

eight:
	FLDPQ.P 32(R0), (F2, F3)
	FLDPQ.P 32(R1), (F4, F5)
	fmla(v6, v2, v4)
	fmla(v7, v3, v5)
	SUBS    $8, R5
	BNE     eight
	fadd(v6, v6, v7)
	fadd(v0, v0, v6)
	ADD     R2<<2, R0
	ADD     R2<<2, R1
	SUBS    $1, R4
	BNE     row

	faddp(v0, v0, v0)
	faddp(v0, v0, v0)
	FMOVS F0, ret+40(FP)
	RET
