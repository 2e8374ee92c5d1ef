//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// The macros take the arrangement of a depth, and the bytes of a pixel, as arguments.

// PIXELS is the arrangement whose lanes have 1, 2 or 4 bytes.
#define PIXELS(size) (b16 | (size/2)<<22)

// These load a block of a row into v14, and its left and right neighbours into v13 and v15.
#define INNER(t, row, size) \
	FMOVQ   -size(row), F13 \
	FMOVQ   size(row), F15  \
	FMOVQ.P 16(row), F14

#define FIRST(t, row, size) \
	FMOVQ   size(row), F15 \
	FMOVQ.P 16(row), F14   \
	dup(PIXELS(size), v13, v14, 0) \
	ext(v13, v13, v14, (16-size))

#define LAST(t, row, size) \
	ADD   R15, row                \
	FMOVQ -size(row), F13         \
	FMOVQ (row), F14              \
	dup(PIXELS(size), v15, v14, (16/size-1)) \
	ext(v15, v14, v15, size)

// SORT sorts what was loaded, into three registers from lo on.
#define SORT(t, lo) \
	umin(t, lo, v13, v14)         \
	umax(t, (lo+2), v13, v14)     \
	umin(t, (lo+1), (lo+2), v15)  \
	umax(t, (lo+2), (lo+2), v15)  \
	umax(t, (lo+1), (lo+1), lo)   \
	umin(t, lo, lo, v15)

// SHARE combines two sorted rows into v9 to v12, for the squares above and below.
#define SHARE(t, a, b) \
	umax(t, v9, a, b)          \
	umin(t, v10, (a+1), (b+1)) \
	umax(t, v11, (a+1), (b+1)) \
	umin(t, v12, (a+2), (b+2))

// FINISH stores the medians of the shared rows and one more, at byte R14 of dst.
#define FINISH(t, lo, dst) \
	umax(t, v13, lo, v9)      \
	umin(t, v14, (lo+2), v12) \
	umin(t, v15, v13, v14)    \
	umax(t, v13, v13, v14)    \
	umax(t, v14, (lo+1), v10) \
	umin(t, v14, v14, v11)    \
	umin(t, v13, v13, v14)    \
	umax(t, v13, v13, v15)    \
	ADD   R14, dst, R4        \
	FMOVQ F13, (R4)

#define FOUR_ROWS(t, size, load) \
	load(t, R8, size);  SORT(t, v0) \
	load(t, R9, size);  SORT(t, v3) \
	load(t, R10, size); SORT(t, v6) \
	SHARE(t, v3, v6)                \
	FINISH(t, v0, R0)               \
	load(t, R11, size); SORT(t, v0) \
	FINISH(t, v0, R1)               \
	load(t, R12, size); SORT(t, v3) \
	SHARE(t, v0, v3)                \
	FINISH(t, v6, R2)               \
	load(t, R13, size); SORT(t, v6) \
	FINISH(t, v6, R3)

// NETWORK is the body of a function. Its last block overlaps the one before.
#define NETWORK(t, size) \
	MOVD src+8(FP), R4        \
	MOVD (R4), R8             \
	MOVD 24(R4), R9           \
	MOVD 48(R4), R10          \
	MOVD 72(R4), R11          \
	MOVD 96(R4), R12          \
	MOVD 120(R4), R13         \
	MOVD dst+0(FP), R4        \
	MOVD (R4), R0             \
	MOVD 24(R4), R1           \
	MOVD 48(R4), R2           \
	MOVD 72(R4), R3           \
	MOVD n+16(FP), R15        \
	LSL  $(size/2), R15       \
	SUB  $16, R15             \
	MOVD ZR, R14              \
	FOUR_ROWS(t, size, FIRST) \
	B    next                 \
block:                        \
	FOUR_ROWS(t, size, INNER) \
next:                         \
	ADD  $16, R14             \
	SUBS $16, R15             \
	BGT  block                \
	ADD  R15, R14             \
	FOUR_ROWS(t, size, LAST)  \
	RET

// func mediansOf9SIMD(dst *[4][]uint8, src *[6][]uint8, n int)
TEXT ·mediansOf9SIMD(SB), NOSPLIT, $0-24
	NETWORK(b16, 1)

// func colourMediansOf9SIMD(dst *[4][]uint8, src *[6][]uint8, n int)
TEXT ·colourMediansOf9SIMD(SB), NOSPLIT, $0-24
	NETWORK(b16, 4)

// func medians16Of9SIMD(dst *[4][]uint16, src *[6][]uint16, n int)
TEXT ·medians16Of9SIMD(SB), NOSPLIT, $0-24
	NETWORK(h8, 2)

// BISECT sets the R15 bytes at R0 from R2 rows, whose headers are at R1, from their byte R4 on. It copies each square to the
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
