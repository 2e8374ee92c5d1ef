//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "bits_arm64.h"

#define TERMS_2(OP) JOIN(OP, v16, v17, R3, R4)
#define TERMS_4(OP) TERMS_2(OP); JOIN(OP, v16, v17, R5, R6)

#define SOURCE FLDPQ.P 32(R2), (F2, F3)

#define WIDEN(OP, REACH, TERMS, loop, last) \
	WALK(SOURCE, REACH(OP); TERMS(OP); PUT, loop, last) \
	RET

// func widenSIMD(op Op, dst, src, a, b, c, d []uint64, reach int)
TEXT ·widenSIMD(SB), NOSPLIT, $0-160
	MOVBU op+0(FP), R8
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	MOVD  src_base+32(FP), R2
	MOVD  a_base+56(FP), R3
	MOVD  b_base+80(FP), R4
	MOVD  c_base+104(FP), R5
	MOVD  d_base+128(FP), R6
	MOVD  reach+152(FP), R7
	CBNZ  R8, erode
	TBNZ  $1, R7, or22
	CBNZ  R5, or14
	WIDEN(orr, REACH_1_1, TERMS_2, or12Loop, or12Last)

or14:
	WIDEN(orr, REACH_1_1, TERMS_4, or14Loop, or14Last)

or22:
	CBNZ R5, or24
	WIDEN(orr, REACH_2_2, TERMS_2, or22Loop, or22Last)

or24:
	WIDEN(orr, REACH_2_2, TERMS_4, or24Loop, or24Last)

erode:
	TBNZ $1, R7, and22
	CBNZ R5, and14
	WIDEN(and, REACH_1_1, TERMS_2, and12Loop, and12Last)

and14:
	WIDEN(and, REACH_1_1, TERMS_4, and14Loop, and14Last)

and22:
	CBNZ R5, and24
	WIDEN(and, REACH_2_2, TERMS_2, and22Loop, and22Last)

and24:
	WIDEN(and, REACH_2_2, TERMS_4, and24Loop, and24Last)
