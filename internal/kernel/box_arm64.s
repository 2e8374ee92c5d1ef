//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

#define MEAN(right, left, count) \
	sub(s4, right, right, left) \
	ucvtf(right, right)         \
	ucvtf(count, count)         \
	fdiv(right, right, count)   \
	fadd(right, right, v9)      \
	fcvtzs(right, right)

// MEANS starts a function, and its loop, which has eight means in v0.
#define MEANS \
	MOVD dst_base+0(FP), R0       \
	MOVD dst_len+8(FP), R15       \
	MOVD left_base+24(FP), R1     \
	MOVD right_base+48(FP), R2    \
	MOVD counts_base+72(FP), R3   \
	SPLAT($0x3f000000, V9.S4)     \
	BLOCKS(8)                     \
block:                            \
	VLD1.P 32(R2), [V0.S4, V1.S4] \
	VLD1.P 32(R1), [V2.S4, V3.S4] \
	VLD1.P 32(R3), [V4.S4, V5.S4] \
	MEAN(v0, v2, v4)              \
	MEAN(v1, v3, v5)              \
	uzp1(h8, v0, v0, v1)

// func meanSIMD(dst []uint8, left, right, counts []uint32)
TEXT ·meanSIMD(SB), NOSPLIT, $0-96
	MEANS
	xtn(b8, v0, v0)
	VST1.P [V0.B8], 8(R0)
	NEXT_BLOCK(8, block)
	BACK(R0, 0); BACK(R1, 2); BACK(R2, 2); BACK(R3, 2)
	LAST_BLOCK(block)

// func mean16SIMD(dst []uint16, left, right, counts []uint32)
TEXT ·mean16SIMD(SB), NOSPLIT, $0-96
	MEANS
	VST1.P [V0.H8], 16(R0)
	NEXT_BLOCK(8, block)
	BACK(R0, 1); BACK(R1, 2); BACK(R2, 2); BACK(R3, 2)
	LAST_BLOCK(block)

// func boxDownSIMD(dst, sums []uint16, entering, leaving []uint8)
TEXT ·boxDownSIMD(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD sums_base+24(FP), R1
	MOVD entering_base+48(FP), R2
	MOVD leaving_base+72(FP), R3
	BLOCKS(16)

block:
	VLD1.P 32(R1), [V0.H8, V1.H8]
	VLD1.P 16(R2), [V2.B16]
	VLD1.P 16(R3), [V3.B16]
	uaddw(b8, v0, v0, v2)
	uaddw(b16, v1, v1, v2)
	usubw(b8, v0, v0, v3)
	usubw(b16, v1, v1, v3)
	VST1.P [V0.H8, V1.H8], 32(R0)
	NEXT_BLOCK(16, block)
	BACK(R0, 1); BACK(R1, 1); BACK(R2, 0); BACK(R3, 0)
	LAST_BLOCK(block)

#define DIVIDE(v) \
	umull(h4, v4, v, v9) \
	umull(h8, v5, v, v9) \
	uzp2(h8, v, v4, v5)  \
	ushl(h8, v, v, v10)

// func boxAcrossSIMD(dst []uint8, sums []uint16, span, half, scale, shift, step int)
TEXT ·boxAcrossSIMD(SB), NOSPLIT, $0-88
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD sums_base+24(FP), R1
	MOVD span+48(FP), R2
	MOVD step+80(FP), R3
	SPLAT(half+56(FP), V8.H8)
	SPLAT(scale+64(FP), V9.H8)
	SPLAT(shift+72(FP), V10.H8)
	neg(h8, v10, v10)
	BLOCKS(32)

block:
	ADD    R2<<1, R1, R9
	MOVD   R1, R8
	VLD1.P 64(R1), [V0.H8, V1.H8, V2.H8, V3.H8]
	add(h8, v0, v0, v8)
	add(h8, v1, v1, v8)
	add(h8, v2, v2, v8)
	add(h8, v3, v3, v8)

column:
	VLD1 (R9), [V4.H8, V5.H8, V6.H8, V7.H8]
	add(h8, v0, v0, v4)
	add(h8, v1, v1, v5)
	add(h8, v2, v2, v6)
	add(h8, v3, v3, v7)
	SUB  R3<<1, R9
	CMP  R8, R9
	BNE  column
	DIVIDE(v0)
	DIVIDE(v1)
	DIVIDE(v2)
	DIVIDE(v3)
	uzp1(b16, v0, v0, v1)
	uzp1(b16, v1, v2, v3)
	VST1.P [V0.B16, V1.B16], 32(R0)
	NEXT_BLOCK(32, block)
	BACK(R0, 0); BACK(R1, 1)
	LAST_BLOCK(block)
