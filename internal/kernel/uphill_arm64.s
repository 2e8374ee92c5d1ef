//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// v16 to v23 hold the numbers from 0 to 7, v24 and v25 the steps, and v26 the pixels' own indices.

// LOAD sets v9, v10 and v11 to the four values around those at an offset of R4 from row.
#define LOAD(row) \
	ADD   R4, row, R9 \
	FMOVQ -4(R9), F9  \
	FMOVQ (R9), F10   \
	FMOVQ 4(R9), F11

// KEY sets to to some heights with a way in their last three bits.
#define KEY(heights, way, to) \
	bic(to, heights, v23) \
	orr(to, to, way)

// STARTS adds -1 to v0 where a group starts after edge, and uses up corner.
#define STARTS(edge, corner, next) \
	orr(corner, corner, next) \
	bic(corner, corner, edge) \
	add(s4, v0, v0, corner)

// FOLLOW takes some links into v1, where v14 is the way to them.
#define FOLLOW(way, links) \
	cmeq(s4, v2, v14, way) \
	bit(v1, links, v2)

#define SPLAT(value, to) \
	MOVD $value, R9 \
	VDUP R9, to.S4

#define NW v1
#define N  v2
#define NE v3
#define W  v4
#define E  v5
#define SW v6
#define S  v7
#define SE v8

// func uphillSIMD(links []int32, critical []uint8, heights []float32, steps *[8]int32, from, to int)
TEXT ·uphillSIMD(SB), NOSPLIT, $0-96
	MOVD links_base+0(FP), R0
	MOVD critical_base+24(FP), R1
	MOVD heights_base+48(FP), R2
	MOVD steps+72(FP), R3
	MOVD from+80(FP), R4
	MOVD to+88(FP), R5
	VLD1 (R3), [V24.S4, V25.S4]
	MOVW 4(R3), R3                // a row up
	ADD  R3<<2, R2, R6
	SUB  R3<<2, R2, R7
	ADD  R3<<2, R0, R8
	ADD  R4>>3, R1
	SPLAT(0, V16)
	SPLAT(1, V17)
	SPLAT(2, V18)
	SPLAT(3, V19)
	SPLAT(4, V20)
	SPLAT(5, V21)
	SPLAT(6, V22)
	SPLAT(7, V23)
	SPLAT(0x3f3504f3, V27)        // 1/√2
	SPLAT(0x04040404, V28)        // these turn a way into the bytes of its step
	SPLAT(0x03020100, V29)
	ushll(b8, v30, v29, 0)
	ushll(h4, v30, v30, 0)
	VDUP R4, V26.S4
	add(s4, v26, v26, v30)
	ushl(s4, v30, v17, v30)       // the bit that each lane stands for
	LSL  $2, R4
	LSL  $2, R5

loop:
	LOAD(R6)
	bic(NW, v9, v23)
	KEY(v10, v17, N)
	KEY(v11, v18, NE)
	LOAD(R7)
	KEY(v9, v21, SW)
	KEY(v10, v22, S)
	orr(SE, v11, v23)
	LOAD(R2)
	KEY(v9, v19, W)
	KEY(v10, v19, v12)
	KEY(v11, v20, E)
	cmtst(s4, v13, v10, v10)      // the foreground

	smax(s4, v14, N, W)
	smax(s4, v0, E, S)
	smax(s4, v14, v14, v0)
	smax(s4, v15, NW, NE)
	smax(s4, v0, SW, SE)
	smax(s4, v15, v15, v0)

	cmgt(s4, NW, NW, v12)
	cmgt(s4, N, N, v12)
	cmgt(s4, NE, NE, v12)
	cmgt(s4, W, W, v12)
	cmgt(s4, E, E, v12)
	cmgt(s4, SW, SW, v12)
	cmgt(s4, S, S, v12)
	cmgt(s4, SE, SE, v12)
	mov(v0, v17)
	STARTS(E, NE, N)
	STARTS(N, NW, W)
	STARTS(W, SW, S)
	STARTS(S, SE, E)
	cmtst(s4, v0, v0, v0)
	and(v0, v0, v13)
	and(v0, v0, v30)
	addv(s4, v0, v0)
	FMOVS F0, R9
	UBFX  $4, R10, $4, R10
	ORR   R9<<4, R10

	fsub(v0, v14, v12)
	fsub(v1, v15, v12)
	fmul(v1, v1, v27)
	fcmgt(v0, v1, v0)
	bit(v14, v15, v0)
	cmgt(s4, v0, v14, v12)        // no peak
	and(v14, v14, v23)
	mov(v1, v29)
	mla(s4, v1, v14, v28)
	VTBL  V1.B16, [V24.B16, V25.B16], V1.B16
	add(s4, v1, v1, v26)
	LOAD(R8)
	FOLLOW(v16, v9)
	FOLLOW(v17, v10)
	FOLLOW(v18, v11)
	bif(v1, v26, v0)
	and(v1, v1, v13)
	ADD   R4, R0, R9
	FMOVQ F1, (R9)

	add(s4, v26, v26, v20)
	ADD    $16, R4
	TBNZ   $4, R4, loop           // half of a byte of critical
	MOVB.P R10, 1(R1)
	CMP    R5, R4
	BLO    loop
	RET
