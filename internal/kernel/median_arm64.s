//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// The loops run over the R15 bytes at R0, and take the arrangement of a depth as an argument.

// SORT3 loads a column of the rows at R1 to R3, and sorts it.
#define SORT3(t, at, lo, mid, hi) \
	FMOVQ at(R1), F16     \
	FMOVQ at(R2), F17     \
	FMOVQ at(R3), F18     \
	umin(t, lo, v16, v17) \
	umax(t, hi, v16, v17) \
	umin(t, mid, hi, v18) \
	umax(t, hi, hi, v18)  \
	umax(t, mid, mid, lo) \
	umin(t, lo, lo, v18)

// MIDDLE sets a to the median of three.
#define MIDDLE(t, a, b, c) \
	umin(t, v9, a, b) \
	umax(t, a, a, b)  \
	umin(t, a, a, c)  \
	umax(t, a, a, v9)

#define NETWORK(t, size) \
	BLOCKS(16)                     \
block:                             \
	SORT3(t, 0, v0, v1, v2)        \
	SORT3(t, size, v3, v4, v5)     \
	SORT3(t, (2*size), v6, v7, v8) \
	umax(t, v0, v0, v3)            \
	umax(t, v0, v0, v6)            \
	umin(t, v2, v2, v5)            \
	umin(t, v2, v2, v8)            \
	MIDDLE(t, v1, v4, v7)          \
	MIDDLE(t, v0, v2, v1)          \
	VST1.P [V0.B16], 16(R0)        \
	ADD    $16, R1                 \
	ADD    $16, R2                 \
	ADD    $16, R3                 \
	NEXT_BLOCK(16, block)          \
	BACK(R0, 0); BACK(R1, 0); BACK(R2, 0); BACK(R3, 0) \
	LAST_BLOCK(block)

// func medianOf9SIMD(dst, a, b, c []uint8)
TEXT ·medianOf9SIMD(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	MOVD c_base+72(FP), R3
	NETWORK(b16, 1)

// func median16Of9SIMD(dst, a, b, c []uint16)
TEXT ·median16Of9SIMD(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	LSL  $1, R15
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	MOVD c_base+72(FP), R3
	NETWORK(h8, 2)

// BISECT takes R2 rows, whose headers are at R1, from their byte R4 on. It copies each square to the
// stack, from R13 up to R11. v0 rises from the least level by the steps in R12, as long as no more
// than half of the square (v14) is below it. An odd square has one more level than a multiple of 4.
#define BISECT(t, size, HALF, STEP) \
	MUL    R2, R2, R3        \
	LSR    $1, R3            \
	VDUP   R3, HALF          \
	eor(v13, v13, v13)       \
	ADD    $16, RSP, R13     \
	MOVD   ZR, R4            \
	BLOCKS(16)               \
block:                       \
	not(v0, v13)             \
	mov(v1, v13)             \
	MOVD   R1, R8            \
	MOVD   R2, R5            \
	MOVD   R13, R11          \
row:                         \
	MOVD.P 24(R8), R9        \
	ADD    R4, R9            \
	MOVD   R2, R6            \
gather:                      \
	FMOVQ.P size(R9), F3     \
	umin(t, v0, v0, v3)      \
	umax(t, v1, v1, v3)      \
	FMOVQ.P F3, 16(R11)      \
	SUBS   $1, R6            \
	BNE    gather            \
	SUBS   $1, R5            \
	BNE    row               \
	sub(t, v1, v1, v0)       \
	umaxv(t, v1, v1)         \
	FMOVD  F1, R12           \
	CBZ    R12, store        \
	CLZ    R12, R5           \
	MOVD   $(1<<63), R12     \
	LSR    R5, R12           \
guess:                       \
	VDUP   R12, STEP         \
	uqadd(t, v3, v0, v2)     \
	MOVD   R13, R9           \
	FMOVQ.P 16(R9), F5       \
	cmhi(t, v5, v3, v5)      \
	mov(v6, v14)             \
count:                       \
	VLD1.P 64(R9), [V16.B16, V17.B16, V18.B16, V19.B16] \
	cmhi(t, v16, v3, v16)    \
	cmhi(t, v17, v3, v17)    \
	cmhi(t, v18, v3, v18)    \
	cmhi(t, v19, v3, v19)    \
	add(t, v16, v16, v17)    \
	add(t, v18, v18, v19)    \
	add(t, v5, v5, v16)      \
	add(t, v6, v6, v18)      \
	CMP    R11, R9           \
	BNE    count             \
	add(t, v5, v5, v6)       \
	cmge(t, v5, v5, v13)     \
	bit(v0, v3, v5)          \
	LSR    $1, R12           \
	CBNZ   R12, guess        \
store:                       \
	VST1.P [V0.B16], 16(R0)  \
	ADD    $16, R4           \
	SUBS   $16, R15          \
	BGE    block             \
	BACK(R0, 0); BACK(R4, 0) \
	CMN    $16, R15          \
	MOVD   ZR, R15           \
	BNE    block             \
	RET

// func medianSIMD(dst []uint8, rows [][]uint8)
TEXT ·medianSIMD(SB), 0, $3616-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD rows_base+24(FP), R1
	MOVD rows_len+32(FP), R2
	BISECT(b16, 1, V14.B16, V2.B16)

// func median16SIMD(dst []uint16, rows [][]uint16)
TEXT ·median16SIMD(SB), 0, $3616-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	LSL  $1, R15
	MOVD rows_base+24(FP), R1
	MOVD rows_len+32(FP), R2
	BISECT(h8, 2, V14.H8, V2.H8)
