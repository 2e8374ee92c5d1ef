//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// v0 to v7 hold a block, v16 to v23 the steps and v24 to v31 the scales.
// v12 is zero, v13 has the multipliers, and v14 the shift from signed samples.

#define SCALE(x, step, scale) \
	mul(h8, x, x, step) \
	sqrdmulh(h8, x, x, scale)

// BUTTERFLY lets the difference, but not the sum, replace a or b.
#define BUTTERFLY(a, b, sum, difference) \
	add(h8, sum, a, b) \
	sub(h8, difference, a, b)

#define ROOT 0
#define COS  1
#define SIN  2

// TIMES sets to to x·(1+by).
#define TIMES(x, by, to) \
	sqrdmulh_lane(h8, to, x, v13, by) \
	add(h8, to, to, x)

// TRANSFORM is inverseDCT8, in each lane of v0 to v7.
#define TRANSFORM \
	BUTTERFLY(v0, v4, v8, v9)           \
	BUTTERFLY(v2, v6, v10, v6)          \
	TIMES(v6, ROOT, v2)                 \
	sub(h8, v2, v2, v10)                \
	BUTTERFLY(v8, v10, v11, v8)         \
	BUTTERFLY(v9, v2, v10, v9)          \
	BUTTERFLY(v5, v3, v2, v5)           \
	BUTTERFLY(v1, v7, v4, v1)           \
	BUTTERFLY(v4, v2, v7, v4)           \
	TIMES(v4, ROOT, v2)                 \
	TIMES(v1, COS, v6)                  \
	TIMES(v5, COS, v4)                  \
	sqrdmulh_lane(h8, v5, v5, v13, SIN) \
	sqrdmulh_lane(h8, v1, v1, v13, SIN) \
	sub(h8, v6, v6, v5)                 \
	add(h8, v4, v4, v1)                 \
	sub(h8, v6, v6, v7)                 \
	sub(h8, v5, v2, v6)                 \
	sub(h8, v4, v4, v5)                 \
	BUTTERFLY(v11, v7, v0, v7)          \
	BUTTERFLY(v10, v6, v1, v6)          \
	BUTTERFLY(v9, v5, v2, v5)           \
	BUTTERFLY(v8, v4, v3, v4)

#define TRANSPOSE \
	zip1(h8, v8, v0, v1);   zip2(h8, v1, v0, v1)   \
	zip1(h8, v9, v2, v3);   zip2(h8, v3, v2, v3)   \
	zip1(h8, v10, v4, v5);  zip2(h8, v5, v4, v5)   \
	zip1(h8, v11, v6, v7);  zip2(h8, v7, v6, v7)   \
	zip1(s4, v0, v8, v9);   zip2(s4, v2, v8, v9)   \
	zip1(s4, v4, v1, v3);   zip2(s4, v6, v1, v3)   \
	zip1(s4, v8, v10, v11); zip2(s4, v9, v10, v11) \
	zip1(s4, v10, v5, v7);  zip2(s4, v11, v5, v7)  \
	zip2(d2, v1, v0, v8);   zip1(d2, v0, v0, v8)   \
	zip2(d2, v3, v2, v9);   zip1(d2, v2, v2, v9)   \
	zip2(d2, v5, v4, v10);  zip1(d2, v4, v4, v10)  \
	zip2(d2, v7, v6, v11);  zip1(d2, v6, v6, v11)

// SAMPLES sets v8 to the 8 samples of the row a, and then those of b.
#define SAMPLES(a, b) \
	sqrshrn(b8, v8, a, 6)  \
	sqrshrn(b16, v8, b, 6) \
	eor(v8, v8, v14)

#define PUT \
	VST1.P V8.D[0], (R4)(R1) \
	VST1.P V8.D[1], (R4)(R1)

// func inverseDCTSIMD(dst []byte, stride int, blocks []Block, steps, scales *Block)
TEXT ·inverseDCTSIMD(SB), NOSPLIT, $0-72
	MOVD   dst_base+0(FP), R0
	MOVD   stride+24(FP), R1
	MOVD   blocks_base+32(FP), R2
	MOVD   blocks_len+40(FP), R3
	MOVD   steps+56(FP), R4
	MOVD   scales+64(FP), R5
	VLD1.P 64(R4), [V16.H8, V17.H8, V18.H8, V19.H8]
	VLD1   (R4), [V20.H8, V21.H8, V22.H8, V23.H8]
	VLD1.P 64(R5), [V24.H8, V25.H8, V26.H8, V27.H8]
	VLD1   (R5), [V28.H8, V29.H8, V30.H8, V31.H8]
	MOVD   $(const_dctRoot + (const_dctCos<<16) + (const_dctSin<<32)), R4
	FMOVD  R4, F13
	VMOVI  $0, V12.B16
	VMOVI  $0x80, V14.B16

block:
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	FLDPQ 64(R2), (F4, F5)
	FLDPQ 96(R2), (F6, F7)
	FSTPQ (F12, F12), (R2)
	MOVD  R0, R4
	ext(v8, v0, v12, 2)
	orr(v8, v8, v1)
	orr(v9, v2, v3)
	orr(v10, v4, v5)
	orr(v11, v6, v7)
	orr(v8, v8, v9)
	orr(v10, v10, v11)
	orr(v8, v8, v10)
	umaxp(s4, v8, v8, v8)
	FMOVD F8, R5
	SCALE(v0, v16, v24)
	CBZ   R5, flat

	FSTPQ (F12, F12), 32(R2)
	FSTPQ (F12, F12), 64(R2)
	FSTPQ (F12, F12), 96(R2)
	SCALE(v1, v17, v25)
	SCALE(v2, v18, v26)
	SCALE(v3, v19, v27)
	SCALE(v4, v20, v28)
	SCALE(v5, v21, v29)
	SCALE(v6, v22, v30)
	SCALE(v7, v23, v31)
	TRANSFORM
	TRANSPOSE
	TRANSFORM
	SAMPLES(v0, v1); PUT
	SAMPLES(v2, v3); PUT
	SAMPLES(v4, v5); PUT
	SAMPLES(v6, v7); PUT

next:
	ADD  $128, R2
	ADD  $8, R0
	SUBS $1, R3
	BNE  block
	RET

flat:
	dup(h8, v0, v0, 0)
	SAMPLES(v0, v0)
	PUT; PUT; PUT; PUT
	B next
