//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// The blurs keep four vectors of sums in v0 to v3. They have dst at R0, the taps at R1 and
// R3 weights at R2.

#define SUMS   [V0.B16, V1.B16, V2.B16, V3.B16]
#define FIRST  [V4.B16, V5.B16, V6.B16, V7.B16]
#define SECOND [V16.B16, V17.B16, V18.B16, V19.B16]

// FIRST_TAPS clears the sums, starts R10 on the weights, and points R8 and R9 to the outermost taps.
#define FIRST_TAPS(tap) \
	eor(v0, v0, v0)     \
	eor(v1, v1, v1)     \
	eor(v2, v2, v2)     \
	eor(v3, v3, v3)     \
	MOVD R2, R10        \
	MOVD R1, R8         \
	MOVD $(2*tap), R9   \
	MADD R3, R1, R9, R9 \
	SUB  $(2*tap), R9

// NEXT_TAPS moves R8 and R9 towards each other, and loops until they have crossed.
#define NEXT_TAPS(tap, loop) \
	ADD $tap, R8 \
	SUB $tap, R9 \
	CMP R9, R8   \
	BLS loop

// LOAD_ROWS loads 32 bytes, from byte R4 on, of the rows whose headers are at R8 and R9.
#define LOAD_ROWS \
	MOVD (R8), R11                 \
	MOVD (R9), R12                 \
	ADD  R4, R11                   \
	ADD  R4, R12                   \
	VLD1 (R11), [V16.B16, V17.B16] \
	VLD1 (R12), [V18.B16, V19.B16]

#define WEIGH(sum, pair) \
	sqrdmulh(h8, pair, pair, v8) \
	add(h8, sum, sum, pair)

#define DOWN(t, sum, a, b) \
	uaddl(t, v4, a, b)              \
	shl(h8, v4, v4, const_blurBits) \
	WEIGH(sum, v4)

// func blurDownSIMD(dst []int16, rows [][]uint8, weights []int16)
TEXT ·blurDownSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD rows_base+24(FP), R1
	MOVD weights_base+48(FP), R2
	MOVD weights_len+56(FP), R3
	MOVD ZR, R4
	BLOCKS(32)

block:
	FIRST_TAPS(24)

taps:
	VLD1R.P 2(R10), [V8.H8]
	LOAD_ROWS
	DOWN(b8, v0, v16, v18)
	DOWN(b16, v1, v16, v18)
	DOWN(b8, v2, v17, v19)
	DOWN(b16, v3, v17, v19)
	NEXT_TAPS(24, taps)
	VST1.P SUMS, 64(R0)
	ADD    $32, R4
	NEXT_BLOCK(32, block)
	BACK(R0, 1); BACK(R4, 0)
	LAST_BLOCK(block)

#define ACROSS(sum, a, b) \
	add(h8, a, a, b) \
	WEIGH(sum, a)

// func blurAcrossSIMD(dst []uint8, sums, weights []int16)
TEXT ·blurAcrossSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD sums_base+24(FP), R1
	MOVD weights_base+48(FP), R2
	MOVD weights_len+56(FP), R3
	BLOCKS(32)

block:
	FIRST_TAPS(2)

taps:
	VLD1R.P 2(R10), [V8.H8]
	VLD1    (R8), FIRST
	VLD1    (R9), SECOND
	ACROSS(v0, v4, v16)
	ACROSS(v1, v5, v17)
	ACROSS(v2, v6, v18)
	ACROSS(v3, v7, v19)
	NEXT_TAPS(2, taps)
	sqrshrun(b8, v4, v0, const_blurBits)
	sqrshrun(b16, v4, v1, const_blurBits)
	sqrshrun(b8, v5, v2, const_blurBits)
	sqrshrun(b16, v5, v3, const_blurBits)
	VST1.P [V4.B16, V5.B16], 32(R0)
	ADD    $64, R1
	NEXT_BLOCK(32, block)
	BACK(R0, 0); BACK(R1, 1)
	LAST_BLOCK(block)

#define WEIGH16(sum, pair) \
	fmul(pair, pair, v8) \
	fadd(sum, sum, pair)

#define DOWN16(t, sum, a, b) \
	uaddl(t, v4, a, b) \
	ucvtf(v4, v4)      \
	WEIGH16(sum, v4)

// func blurDown16SIMD(dst []float32, rows [][]uint16, weights []float32)
TEXT ·blurDown16SIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD rows_base+24(FP), R1
	MOVD weights_base+48(FP), R2
	MOVD weights_len+56(FP), R3
	MOVD ZR, R4
	BLOCKS(16)

block:
	FIRST_TAPS(24)

taps:
	VLD1R.P 4(R10), [V8.S4]
	LOAD_ROWS
	DOWN16(h4, v0, v16, v18)
	DOWN16(h8, v1, v16, v18)
	DOWN16(h4, v2, v17, v19)
	DOWN16(h8, v3, v17, v19)
	NEXT_TAPS(24, taps)
	VST1.P SUMS, 64(R0)
	ADD    $32, R4
	NEXT_BLOCK(16, block)
	BACK(R0, 2); BACK(R4, 1)
	LAST_BLOCK(block)

#define ACROSS16(sum, a, b) \
	fadd(a, a, b) \
	WEIGH16(sum, a)

// ROUND narrows the floats of lo and hi to whole numbers of 16 bits in dst. v9 is a half.
#define ROUND(dst, lo, hi) \
	fadd(lo, lo, v9)    \
	fadd(hi, hi, v9)    \
	fcvtzs(lo, lo)      \
	fcvtzs(hi, hi)      \
	sqxtun(h4, dst, lo) \
	sqxtun(h8, dst, hi)

// func blurAcross16SIMD(dst []uint16, sums, weights []float32)
TEXT ·blurAcross16SIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD sums_base+24(FP), R1
	MOVD weights_base+48(FP), R2
	MOVD weights_len+56(FP), R3
	SPLAT($0x3f000000, V9.S4)
	BLOCKS(16)

block:
	FIRST_TAPS(4)

taps:
	VLD1R.P 4(R10), [V8.S4]
	VLD1    (R8), FIRST
	VLD1    (R9), SECOND
	ACROSS16(v0, v4, v16)
	ACROSS16(v1, v5, v17)
	ACROSS16(v2, v6, v18)
	ACROSS16(v3, v7, v19)
	NEXT_TAPS(4, taps)
	ROUND(v4, v0, v1)
	ROUND(v5, v2, v3)
	VST1.P [V4.B16, V5.B16], 32(R0)
	ADD    $64, R1
	NEXT_BLOCK(16, block)
	BACK(R0, 1); BACK(R1, 2)
	LAST_BLOCK(block)
