//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "matrix_arm64.h"

// func mulAdd4SIMD(c, a, b *float32, rowStep, colStep, depth, width int)
// Four rows of c, in tiles of 4×16 that stay in v0 to v15.
TEXT ·mulAdd4SIMD(SB), NOSPLIT, $0-56
	MOVD c+0(FP), R0
	MOVD b+16(FP), R2
	MOVD rowStep+24(FP), R3
	MOVD colStep+32(FP), R4
	MOVD width+48(FP), R5
	LSL  $2, R5
	ADD  R3<<1, R3, R6
	ADD  R5, R0, R7         // the end of the first row

tile:
	MOVD   R0, R8
	VLD1.P (R8)(R5), ROW0
	VLD1.P (R8)(R5), ROW1
	VLD1.P (R8)(R5), ROW2
	VLD1   (R8), ROW3
	MOVD   a+8(FP), R1
	MOVD   depth+40(FP), R9
	MOVD   R2, R8
	LSL    $1, R3, R10

step:
	VLD1.P (R8)(R5), WEIGHTS
	ADD_TO(v0, (R1), F28, v28)
	ADD_TO(v4, (R1)(R3<<2), F29, v29)
	ADD_TO(v8, (R1)(R10<<2), F30, v30)
	ADD_TO(v12, (R1)(R6<<2), F31, v31)
	ADD    R4<<2, R1
	SUBS   $1, R9
	BNE    step

	MOVD   R0, R8
	VST1.P ROW0, (R8)(R5)
	VST1.P ROW1, (R8)(R5)
	VST1.P ROW2, (R8)(R5)
	VST1   ROW3, (R8)
	ADD    $64, R0
	ADD    $64, R2
	CMP    R7, R0
	BLO    tile
	RET

// func addFloatsSIMD(dst, src []float32)
TEXT ·addFloatsSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD src_len+32(FP), R2
	B    more

eight:
	FLDPQ   (R0), (F0, F1)
	FLDPQ.P 32(R1), (F2, F3)
	fadd(v0, v0, v2)
	fadd(v1, v1, v3)
	FSTPQ.P (F0, F1), 32(R0)

more:
	SUBS $8, R2
	BGE  eight
	ADDS $8, R2
	BEQ  done

one:
	FMOVS   (R0), F0
	FMOVS.P 4(R1), F1
	FADDS   F1, F0
	FMOVS.P F0, 4(R0)
	SUBS    $1, R2
	BNE     one

done:
	RET

// KEEP zeroes the lanes of x where those of gate are not above v31, which is zero.
#define KEEP(x, gate) \
	cmgt(s4, gate, gate, v31) \
	and(x, x, gate)

// func keepPositiveSIMD(dst, gate []float32)
TEXT ·keepPositiveSIMD(SB), NOSPLIT, $0-48
	MOVD  dst_base+0(FP), R0
	MOVD  gate_base+24(FP), R1
	MOVD  gate_len+32(FP), R2
	VMOVI $0, V31.B16

loop:
	VLD1   (R0), ROW0
	VLD1.P 64(R1), ROW1
	KEEP(v0, v4)
	KEEP(v1, v5)
	KEEP(v2, v6)
	KEEP(v3, v7)
	VST1.P ROW0, 64(R0)
	SUBS   $16, R2
	BNE    loop
	RET
