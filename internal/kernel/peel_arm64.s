//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// LOAD sets three registers to the two words at an address, and their neighbours.
#define LOAD(address, west, middle, east) \
	FMOVQ -8(address), F9     \
	FMOVQ (address), F10      \
	FMOVQ 8(address), F11     \
	mov(middle, v10)          \
	ushr(d2, west, v9, 63)    \
	sli(d2, west, middle, 1)  \
	shl(d2, east, v11, 63)    \
	sri(d2, east, middle, 1)

// COUNT sets a to where at least two of its arguments are set, b to where all are, and v13
// and d to where any of the first two and any of the last two are.
#define COUNT(a, b, c, d) \
	orr(v13, a, b)   \
	and(a, a, b)     \
	and(v14, c, d)   \
	orr(d, c, d)     \
	and(b, a, v14)   \
	orr(a, a, v14)   \
	and(v14, v13, d) \
	orr(a, a, v14)

#define NW v1
#define N  v2
#define NE v3
#define W  v4
#define E  v5
#define SW v6
#define S  v7
#define SE v8

// func peelSIMD(dst [][Lanes]uint64, words []uint64, at []int, stride, side int)
TEXT ·peelSIMD(SB), NOSPLIT, $0-88
	MOVD dst_base+0(FP), R0
	MOVD words_base+24(FP), R1
	MOVD at_base+48(FP), R2
	MOVD at_len+56(FP), R3
	MOVD stride+72(FP), R4
	MOVD side+80(FP), R5

vector:
	MOVD.P 8(R2), R6
	ADD    R6<<3, R1, R6
	ADD    $32, R6, R9

half:
	SUB R4<<3, R6, R7
	ADD R4<<3, R6, R8
	LOAD(R7, NW, N, NE)
	LOAD(R6, W, v0, E)
	LOAD(R8, SW, S, SE)
	orr(v9, NE, N)
	orr(v10, NW, W)
	orr(v11, SW, S)
	orr(v12, SE, E)
	CBNZ R5, west
	bic(v13, SE, v9)
	bic(v13, E, v13)
	B    rest

west:
	bic(v13, NW, v11)
	bic(v13, W, v13)

rest:
	bic(v0, v0, v13)
	orr(NE, NE, E)
	orr(NW, NW, N)
	orr(SW, SW, W)
	orr(SE, SE, S)
	bic(E, v9, E)
	bic(N, v10, N)
	bic(W, v11, W)
	bic(S, v12, S)
	COUNT(E, N, W, S)
	orr(S, S, v13)
	bic(S, S, E)
	and(v0, v0, S)
	COUNT(v9, v10, v11, v12)
	COUNT(NE, NW, SW, SE)
	and(v0, v0, v9)
	and(v0, v0, NE)
	and(NW, NW, v10)
	bic(v0, v0, NW)
	VST1.P [V0.D2], 16(R0)
	ADD    $16, R6
	CMP    R9, R6
	BNE    half
	SUBS   $1, R3
	BNE    vector
	RET
