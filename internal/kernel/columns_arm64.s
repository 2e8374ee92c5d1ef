//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// A tally is two vectors, and columns are counted in bytes of tallies.

// APPLY adds the tally at an address to the one from register v on, or takes it away.
#define APPLY(op, v, address) \
	VLD1 (address), [V4.H8, V5.H8] \
	op(h8, v, v, v4)               \
	op(h8, (v+1), (v+1), v5)

// LEVEL applies the next level of a row to the upper tally in v0, and to its lower one at R0.
#define LEVEL(op, row) \
	MOVBU.P 1(row), R10          \
	AND     $15, R10, R11        \
	LSR     $4, R10              \
	ADD     R10<<5, R1, R12      \
	APPLY(op, v0, R12)           \
	MADD    R5, R0, R10, R10     \
	ADD     R11<<5, R1, R12      \
	VLD1    (R10), [V2.H8, V3.H8] \
	APPLY(op, v2, R12)           \
	VST1    [V2.H8, V3.H8], (R10)

// func replaceLevelsSIMD(all *tally, singles *[16]tally, leaving, entering []uint8)
TEXT ·replaceLevelsSIMD(SB), NOSPLIT, $0-64
	MOVD all+0(FP), R0
	MOVD singles+8(FP), R1
	MOVD leaving_base+16(FP), R2
	MOVD leaving_len+24(FP), R4
	MOVD entering_base+40(FP), R3
	LSL  $5, R4, R5    // a tier
	ADD  R5<<4, R0, R6 // the upper one

column:
	VLD1   (R6), [V0.H8, V1.H8]
	LEVEL(sub, R2)
	LEVEL(add, R3)
	VST1.P [V0.H8, V1.H8], 32(R6)
	ADD    $32, R0
	SUBS   $1, R4
	BNE    column
	RET

// TOTAL sets the tally from v on to the sum of those of a tier from column R9 up to R4.
#define TOTAL(tier, v, loop) \
	eor(v, v, v)             \
	mov((v+1), v)            \
loop:                        \
	ADD R9, tier, R14        \
	APPLY(add, v, R14)       \
	ADD $32, R9              \
	CMP R4, R9               \
	BLO loop

// FIND sets r to the value that has the rank in the lanes of a vector.
#define FIND(v, rank, r) \
	cmhs(h8, v4, rank, v)     \
	cmhs(h8, v5, rank, (v+1)) \
	add(h8, v4, v4, v5)       \
	neg(h8, v4, v4)           \
	addv(h8, v4, v4)          \
	FMOVD F4, r

// func columnMediansSIMD(dst []uint8, all *tally, side int)
// R4 is the column after the square. The frame holds the lower tiers (R13), where each is
// up to (R6), and a zero (R7) before the upper tier.
TEXT ·columnMediansSIMD(SB), 0, $704-40
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R5
	MOVD all+24(FP), R1
	MOVD side+32(FP), R2
	MUL  R2, R2, R3
	LSR  $1, R3
	VDUP R3, V15.H8
	ADD  R2, R5
	LSL  $5, R5        // a tier
	LSL  $5, R2        // a side
	ADD  R5<<4, R1, R8 // the upper tier
	ADD  $16, RSP, R13
	ADD  $512, R13, R6
	ADD  $142, R6, R7
	MOVD R6, R9

clear:
	STP.P (ZR, ZR), 16(R9)
	CMP   R7, R9
	BLO   clear
	MOVD  ZR, R9
	MOVD  R2, R4
	TOTAL(R8, v0, first)

pixel:
	ADD  R4, R8, R14
	APPLY(add, v0, R14)
	SUB  R2, R14
	APPLY(sub, v0, R14)
	ADD  $2, R7, R14
	VST1 [V0.H8, V1.H8], (R14)
	ADD  $32, R4
	FIND(v0, v15, R3)
	AND  $15, R3
	MADD R5, R1, R3, R10 // the lower tier
	MOVD (R6)(R3<<3), R11
	MOVD R4, (R6)(R3<<3)
	ADD  R3<<5, R13, R12
	SUB  R2>>1, R4, R14
	CMP  R14, R11
	BLO  anew
	VLD1 (R12), [V2.H8, V3.H8]

slide:
	ADD R11, R10, R14
	APPLY(add, v2, R14)
	SUB R2, R14
	APPLY(sub, v2, R14)
	ADD $32, R11
	CMP R4, R11
	BLO slide

found:
	VST1   [V2.H8, V3.H8], (R12)
	ADD    R3<<1, R7, R14
	VLD1R  (R14), [V6.H8]
	sub(h8, v6, v15, v6)
	FIND(v2, v6, R9)
	ADD    R3<<4, R9
	MOVB.P R9, 1(R0)
	CMP    R5, R4
	BLO    pixel
	RET

anew:
	SUB R2, R4, R9
	TOTAL(R10, v2, again)
	B   found
