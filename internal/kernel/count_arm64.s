//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// A vector is two registers, and each macro takes both halves. The digits are in v0 to v11.

// DIGIT fills two registers with bit k of R4.
#define DIGIT(k, lo, hi) \
	SBFX $k, R4, $1, R5 \
	VDUP R5, lo         \
	VDUP R5, hi

// READ sets lo and hi to the bits of the next tap. A shift by 64 gives zero.
#define READ(lo, hi) \
	MOVD    16(R2), R5           \
	VLD2R   (R2), [V24.D2, V25.D2] \
	ADD     $32, R2              \
	ADD     R5<<3, R1, R5        \
	FLDPQ   (R5), (F26, F27)     \
	ADD     $8, R5               \
	FLDPQ   (R5), (F28, F29)     \
	neg(d2, v24, v24)            \
	ushl(d2, v26, v26, v24)      \
	ushl(d2, v27, v27, v24)      \
	ushl(d2, v28, v28, v25)      \
	ushl(d2, v29, v29, v25)      \
	orr(lo, v26, v28)            \
	orr(hi, v27, v29)

// ADD3 adds a and b to sum, and leaves the carry in a.
#define ADD3(sum, a, b) \
	eor(b, a, b)   \
	bit(a, sum, b) \
	eor(sum, sum, b)

// ADD2 adds a to sum, and leaves the carry in b.
#define ADD2(sum, a, b) \
	and(b, sum, a) \
	eor(sum, sum, a)

// ADD4 adds four inputs to one half of the digits.
#define ADD4(c0, c1, c2, c3, c4, c5, p, q, r, s) \
	ADD3(c0, p, q) \
	ADD3(c0, r, s) \
	ADD3(c1, p, r) \
	ADD2(c2, p, q) \
	ADD2(c3, q, p) \
	ADD2(c4, p, q) \
	eor(c5, c5, q)

// func countSIMD(dst *Counts, words *uint64, taps []bitTap, start int)
TEXT ·countSIMD(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD words+8(FP), R1
	MOVD taps_base+16(FP), R2
	MOVD taps_len+24(FP), R3
	MOVD start+40(FP), R4
	DIGIT(0, V0.D2, V1.D2)
	DIGIT(1, V2.D2, V3.D2)
	DIGIT(2, V4.D2, V5.D2)
	DIGIT(3, V6.D2, V7.D2)
	DIGIT(4, V8.D2, V9.D2)
	DIGIT(5, V10.D2, V11.D2)

four:
	READ(v16, v17)
	READ(v18, v19)
	READ(v20, v21)
	READ(v22, v23)
	ADD4(v0, v2, v4, v6, v8, v10, v16, v18, v20, v22)
	ADD4(v1, v3, v5, v7, v9, v11, v17, v19, v21, v23)
	SUBS $4, R3
	BGT  four

	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R0)
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	VST1   [V8.D2, V9.D2, V10.D2, V11.D2], (R0)
	RET
