//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// DI is dst, SI src, AX the offset of the vector at hand, and CX that of the last.
// Y0 is the vector at hand. Loads that are a word off bring the previous words to
// Y1 and the next to Y2, at no cost in shuffles. The result builds up in Y3.

// BESIDE combines each bit of from with the two that lie n away. Y4 is Y0 shifted up by n.
#define BESIDE(OP, n, from) \
	VPSRLQ $(64-n), Y1, Y5 \
	VPSRLQ $n, Y0, Y6      \
	VPSLLQ $(64-n), Y2, Y7 \
	VPOR   Y4, Y5, Y5      \
	VPOR   Y7, Y6, Y6      \
	OP     Y5, from, Y3    \
	OP     Y6, Y3, Y3

// More units can add than can shift.
#define REACH_1(OP) VPADDQ Y0, Y0, Y4; BESIDE(OP, 1, Y0)
#define REACH_2(OP) REACH_1(OP); VPADDQ Y4, Y4, Y4; BESIDE(OP, 2, Y3)

#define TERMS_2(OP) OP (R8)(AX*1), Y3, Y3; OP (R9)(AX*1), Y3, Y3
#define TERMS_4(OP) TERMS_2(OP); OP (R10)(AX*1), Y3, Y3; OP (R11)(AX*1), Y3, Y3

// WIDEN loads the words before the next vector ahead of the store, as dst may be src.
#define WIDEN(OP, REACH, TERMS, loop, last) \
	TESTQ    CX, CX             \
	JZ       last               \
loop:                           \
	VMOVDQU  8(SI)(AX*1), Y2    \
	REACH(OP)                   \
	TERMS(OP)                   \
	VMOVDQU  24(SI)(AX*1), Y1   \
	VMOVDQU  32(SI)(AX*1), Y0   \
	VMOVDQU  Y3, (DI)(AX*1)     \
	ADDQ     $32, AX            \
	CMPQ     AX, CX             \
	JB       loop               \
last:                           \
	VPERMQ   $0x39, Y0, Y2      \
	VPBLENDD $0xc0, Y15, Y2, Y2 \
	REACH(OP)                   \
	TERMS(OP)                   \
	VMOVDQU  Y3, (DI)(AX*1)     \
	LEAVE

// func widenSIMD(op Op, dst, src, a, b, c, d []uint64, reach int)
TEXT ·widenSIMD(SB), NOSPLIT, $0-160
	MOVQ     dst_base+8(FP), DI
	MOVQ     dst_len+16(FP), CX
	MOVQ     src_base+32(FP), SI
	MOVQ     a_base+56(FP), R8
	MOVQ     b_base+80(FP), R9
	MOVQ     c_base+104(FP), R10
	MOVQ     d_base+128(FP), R11
	MOVQ     reach+152(FP), BX
	XORL     AX, AX
	LEAQ     -32(AX)(CX*8), CX
	VPXOR    Y15, Y15, Y15
	VMOVDQU  (SI), Y0
	VPERMQ   $0x93, Y0, Y1
	VPBLENDD $0x03, Y15, Y1, Y1
	CMPB     op+0(FP), $0
	JNE      and
	CMPQ     BX, $1
	JA       or22
	TESTQ    R10, R10
	JNZ      or14
	WIDEN(VPOR, REACH_1, TERMS_2, or12Loop, or12Last)

or14:
	WIDEN(VPOR, REACH_1, TERMS_4, or14Loop, or14Last)

or22:
	TESTQ R10, R10
	JNZ   or24
	WIDEN(VPOR, REACH_2, TERMS_2, or22Loop, or22Last)

or24:
	WIDEN(VPOR, REACH_2, TERMS_4, or24Loop, or24Last)

and:
	CMPQ  BX, $1
	JA    and22
	TESTQ R10, R10
	JNZ   and14
	WIDEN(VPAND, REACH_1, TERMS_2, and12Loop, and12Last)

and14:
	WIDEN(VPAND, REACH_1, TERMS_4, and14Loop, and14Last)

and22:
	TESTQ R10, R10
	JNZ   and24
	WIDEN(VPAND, REACH_2, TERMS_2, and22Loop, and22Last)

and24:
	WIDEN(VPAND, REACH_2, TERMS_4, and24Loop, and24Last)
