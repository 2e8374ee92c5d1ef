//go:build !purego

#include "textflag.h"

// OPEN points to a window of the input at DI, and starts its sums from the biases.
#define OPEN(index, window, lo, hi) \
	MOVLQSX (4*index)(SI), AX;  \
	LEAQ    (DI)(AX*4), window; \
	VMOVUPS (BX), lo;           \
	VMOVUPS 32(BX), hi

// ADD adds a window's number AX, times the sixteen weights in Y12 and Y13, to its sums.
#define ADD(window, spread, lo, hi) \
	VBROADCASTSS (window)(AX*4), spread; \
	VFMADD231PS  Y12, spread, lo;        \
	VFMADD231PS  Y13, spread, hi

// CLOSE stores a window's sums, no less than Y12.
#define CLOSE(lo, hi) \
	VMAXPS  Y12, lo, lo; \
	VMAXPS  Y12, hi, hi; \
	VMOVUPS lo, (DI);    \
	VMOVUPS hi, 32(DI);  \
	ADDQ    DX, DI

// func convolve6SIMD(dst, input, weights, biases *float32, windows *int32, runs []int32, length, width int, floor float32)
// Sixteen sums of each of six windows, which stay in Y0 to Y11.
TEXT ·convolve6SIMD(SB), NOSPLIT, $0-84
	MOVQ input+8(FP), DI
	MOVQ biases+24(FP), BX
	MOVQ windows+32(FP), SI
	OPEN(0, R8, Y0, Y1)
	OPEN(1, R9, Y2, Y3)
	OPEN(2, R10, Y4, Y5)
	OPEN(3, R11, Y6, Y7)
	OPEN(4, R12, Y8, Y9)
	OPEN(5, R13, Y10, Y11)
	MOVQ weights+16(FP), BX
	MOVQ runs_base+40(FP), SI
	MOVQ runs_len+48(FP), CX
	MOVQ width+72(FP), DX
	SHLQ $2, DX

run:
	MOVLQSX (SI), AX
	MOVQ    length+64(FP), DI
	ADDQ    AX, DI
	PCALIGN $32

step:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ADD(R8, Y14, Y0, Y1)
	ADD(R9, Y15, Y2, Y3)
	ADD(R10, Y14, Y4, Y5)
	ADD(R11, Y15, Y6, Y7)
	ADD(R12, Y14, Y8, Y9)
	ADD(R13, Y15, Y10, Y11)
	ADDQ    DX, BX
	INCQ    AX
	CMPQ    AX, DI
	JLT     step
	ADDQ    $4, SI
	DECQ    CX
	JNZ     run

	MOVQ         dst+0(FP), DI
	VBROADCASTSS floor+80(FP), Y12
	CLOSE(Y0, Y1)
	CLOSE(Y2, Y3)
	CLOSE(Y4, Y5)
	CLOSE(Y6, Y7)
	CLOSE(Y8, Y9)
	CLOSE(Y10, Y11)
	VZEROUPPER
	RET
