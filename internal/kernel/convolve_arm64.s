//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "matrix_arm64.h"

// OPEN points to the next window of the input at R1, and starts its sums from the biases.
#define OPEN(window, ROW) \
	MOVW.P 4(R4), window         \
	ADD    window<<2, R1, window \
	VLD1   (R3), ROW

// CLOSE stores a window's sums, no less than v24.
#define CLOSE(first, ROW) \
	fmax(first, first, v24)     \
	fmax(first+1, first+1, v24) \
	fmax(first+2, first+2, v24) \
	fmax(first+3, first+3, v24) \
	VST1.P ROW, (R0)(R7)

// func convolve6SIMD(dst, input, weights, biases *float32, windows *int32, runs []int32, length, width int, floor float32)
// Sixteen sums of each of six windows, which stay in v0 to v23.
TEXT ·convolve6SIMD(SB), NOSPLIT, $0-84
	MOVD dst+0(FP), R0
	MOVD input+8(FP), R1
	MOVD weights+16(FP), R2
	MOVD biases+24(FP), R3
	MOVD windows+32(FP), R4
	OPEN(R8, ROW0)
	OPEN(R9, ROW1)
	OPEN(R10, ROW2)
	OPEN(R11, ROW3)
	OPEN(R12, ROW4)
	OPEN(R13, ROW5)
	MOVD runs_base+40(FP), R4
	MOVD runs_len+48(FP), R5
	MOVD length+64(FP), R6
	MOVD width+72(FP), R7
	LSL  $2, R7

run:
	MOVW.P 4(R4), R1
	ADD    R1, R6, R3

step:
	VLD1.P (R2)(R7), WEIGHTS
	ADD_TO(v0, (R8)(R1<<2), F28, v28)
	ADD_TO(v4, (R9)(R1<<2), F29, v29)
	ADD_TO(v8, (R10)(R1<<2), F30, v30)
	ADD_TO(v12, (R11)(R1<<2), F31, v31)
	ADD_TO(v16, (R12)(R1<<2), F28, v28)
	ADD_TO(v20, (R13)(R1<<2), F29, v29)
	ADD    $1, R1
	CMP    R3, R1
	BLT    step
	SUBS   $1, R5
	BNE    run

	FMOVS floor+80(FP), F24
	dup(s4, v24, v24, 0)
	CLOSE(v0, ROW0)
	CLOSE(v4, ROW1)
	CLOSE(v8, ROW2)
	CLOSE(v12, ROW3)
	CLOSE(v16, ROW4)
	CLOSE(v20, ROW5)
	RET
