//go:build !purego

#include "textflag.h"

// ROW adds one element of a, times the sixteen of b in Y8 and Y9, to two accumulators.
#define ROW(element, spread, lo, hi) \
	VBROADCASTSS element, spread; \
	VFMADD231PS  Y8, spread, lo;  \
	VFMADD231PS  Y9, spread, hi

// func mulAdd4SIMD(c, a, b *float32, rowStep, colStep, depth, width int)
// Four rows of c, in tiles of 4×16 that stay in Y0 to Y7.
TEXT ·mulAdd4SIMD(SB), NOSPLIT, $0-56
	MOVQ c+0(FP), DI
	MOVQ b+16(FP), DX
	MOVQ rowStep+24(FP), R8
	MOVQ colStep+32(FP), R9
	MOVQ width+48(FP), R10
	SHLQ $2, R8
	SHLQ $2, R9
	SHLQ $2, R10
	LEAQ (R8)(R8*2), R11
	LEAQ (R10)(R10*2), R12
	LEAQ (DI)(R10*1), R13

tile:
	VMOVUPS (DI), Y0
	VMOVUPS 32(DI), Y1
	VMOVUPS (DI)(R10*1), Y2
	VMOVUPS 32(DI)(R10*1), Y3
	VMOVUPS (DI)(R10*2), Y4
	VMOVUPS 32(DI)(R10*2), Y5
	VMOVUPS (DI)(R12*1), Y6
	VMOVUPS 32(DI)(R12*1), Y7
	MOVQ    a+8(FP), SI
	MOVQ    DX, BX
	MOVQ    depth+40(FP), CX
	PCALIGN $32

step:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ROW((SI), Y10, Y0, Y1)
	ROW((SI)(R8*1), Y11, Y2, Y3)
	ROW((SI)(R8*2), Y12, Y4, Y5)
	ROW((SI)(R11*1), Y13, Y6, Y7)
	ADDQ    R9, SI
	ADDQ    R10, BX
	DECQ    CX
	JNZ     step

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, (DI)(R10*1)
	VMOVUPS Y3, 32(DI)(R10*1)
	VMOVUPS Y4, (DI)(R10*2)
	VMOVUPS Y5, 32(DI)(R10*2)
	VMOVUPS Y6, (DI)(R12*1)
	VMOVUPS Y7, 32(DI)(R12*1)
	ADDQ    $64, DI
	ADDQ    $64, DX
	CMPQ    DI, R13
	JB      tile
	VZEROUPPER
	RET

// func addFloatsSIMD(dst, src []float32)
TEXT ·addFloatsSIMD(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	XORQ AX, AX
	LEAQ -8(CX), DX
	JMP  more

eight:
	VMOVUPS (SI)(AX*4), Y0
	VADDPS  (DI)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	ADDQ    $8, AX

more:
	CMPQ AX, DX
	JLE  eight
	JMP  rest

one:
	VMOVSS (SI)(AX*4), X0
	VADDSS (DI)(AX*4), X0, X0
	VMOVSS X0, (DI)(AX*4)
	INCQ   AX

rest:
	CMPQ AX, CX
	JLT  one
	VZEROUPPER
	RET

// func keepPositiveSIMD(dst, gate []float32)
TEXT ·keepPositiveSIMD(SB), NOSPLIT, $0-48
	MOVQ  dst_base+0(FP), DI
	MOVQ  gate_base+24(FP), SI
	MOVQ  gate_len+32(FP), CX
	VPXOR Y2, Y2, Y2

loop:
	VMOVDQU  (SI), Y0
	VMOVDQU  32(SI), Y1
	VPCMPGTD Y2, Y0, Y0
	VPCMPGTD Y2, Y1, Y1
	VPAND    (DI), Y0, Y0
	VPAND    32(DI), Y1, Y1
	VMOVDQU  Y0, (DI)
	VMOVDQU  Y1, 32(DI)
	ADDQ     $64, SI
	ADDQ     $64, DI
	SUBQ     $16, CX
	JNZ      loop
	VZEROUPPER
	RET
