//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"
#include "lanebits_arm64.h"

// STORE_FLOATS stores the eight 16-bit lanes of v0 as floats at R0.
#define STORE_FLOATS \
	ushll(h8, v1, v0, 0) \
	ushll(h4, v0, v0, 0) \
	ucvtf(v0, v0)        \
	ucvtf(v1, v1)        \
	VST1.P [V0.S4, V1.S4], 32(R0)

// func toFloatsSIMD(dst []float32, src []uint8)
TEXT ·toFloatsSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD src_base+24(FP), R1
	BLOCKS(8)

block:
	VLD1.P 8(R1), [V0.B8]
	ushll(b8, v0, v0, 0)
	STORE_FLOATS
	NEXT_BLOCK(8, block)
	BACK(R0, 2); BACK(R1, 0)
	LAST_BLOCK(block)

// func toFloats16SIMD(dst []float32, src []uint16)
TEXT ·toFloats16SIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD src_base+24(FP), R1
	BLOCKS(8)

block:
	VLD1.P 16(R1), [V0.H8]
	STORE_FLOATS
	NEXT_BLOCK(8, block)
	BACK(R0, 2); BACK(R1, 1)
	LAST_BLOCK(block)

// LOAD_SQUARES loads the 3×3 squares of four pixels into v16 to v24, row by row, and advances R3 to R5.
#define LOAD_SQUARES \
	FMOVQ   4(R3), F17  \
	FMOVQ   8(R3), F18  \
	FMOVQ.P 16(R3), F16 \
	FMOVQ   4(R4), F20  \
	FMOVQ   8(R4), F21  \
	FMOVQ.P 16(R4), F19 \
	FMOVQ   4(R5), F23  \
	FMOVQ   8(R5), F24  \
	FMOVQ.P 16(R5), F22

// func sobelRowSIMD(dx, dy, squares, a, b, c []float32)
TEXT ·sobelRowSIMD(SB), NOSPLIT, $0-144
	MOVD dx_base+0(FP), R0
	MOVD dx_len+8(FP), R15
	MOVD dy_base+24(FP), R1
	MOVD squares_base+48(FP), R2
	MOVD a_base+72(FP), R3
	MOVD b_base+96(FP), R4
	MOVD c_base+120(FP), R5
	SPLAT($0x40000000, V9.S4) // 2
	BLOCKS(4)

block:
	LOAD_SQUARES
	fsub(v0, v24, v16)
	fsub(v1, v18, v22)
	fsub(v2, v21, v19)
	fsub(v3, v23, v17)
	fadd(v4, v0, v1)
	fsub(v5, v0, v1)
	fmla(v4, v2, v9)
	fmla(v5, v3, v9)
	FMOVQ.P F4, 16(R0)
	FMOVQ.P F5, 16(R1)
	fmul(v4, v4, v4)
	fmul(v5, v5, v5)
	fadd(v4, v4, v5)
	FMOVQ.P F4, 16(R2)
	NEXT_BLOCK(4, block)
	BACK(R0, 2); BACK(R1, 2); BACK(R2, 2); BACK(R3, 2); BACK(R4, 2); BACK(R5, 2)
	LAST_BLOCK(block)

// func lengthsSIMD(dst []uint16, squares []float32)
TEXT ·lengthsSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD squares_base+24(FP), R1
	BLOCKS(8)

block:
	VLD1.P 32(R1), [V0.S4, V1.S4]
	fsqrt(v0, v0)
	fsqrt(v1, v1)
	fcvtzs(v0, v0)
	fcvtzs(v1, v1)
	sqrshrun(h4, v0, v0, 2)
	sqrshrun(h8, v0, v1, 2)
	VST1.P [V0.H8], 16(R0)
	NEXT_BLOCK(8, block)
	BACK(R0, 1); BACK(R1, 2)
	LAST_BLOCK(block)

// PEAK sets dst where v20 is above one neighbour, and passes the test against the other.
#define PEAK(dst, first, test, second) \
	fcmgt(dst, v20, first) \
	test(v8, v20, second)  \
	and(dst, dst, v8)

// MAXIMA sets the masks of the next four pixels.
#define MAXIMA(weak, strong) \
	LOAD_SQUARES                \
	FMOVQ.P 16(R6), F4          \
	FMOVQ.P 16(R7), F5          \
	eor(v6, v4, v5)             \
	sshr(s4, v6, v6, 31)        \
	PEAK(weak, v16, fcmgt, v24) \
	PEAK(v7, v18, fcmgt, v22)   \
	bit(weak, v7, v6)           \
	fabs(v4, v4)                \
	fabs(v5, v5)                \
	fmul(v6, v5, v14)           \
	fcmgt(v6, v6, v4)           \
	PEAK(v7, v17, fcmge, v23)   \
	bit(weak, v7, v6)           \
	fmul(v6, v4, v14)           \
	fcmgt(v6, v6, v5)           \
	PEAK(v7, v19, fcmge, v21)   \
	bit(weak, v7, v6)           \
	fcmgt(v7, v20, v12)         \
	and(weak, weak, v7)         \
	fcmgt(v7, v20, v13)         \
	and(strong, weak, v7)

// func maximaSIMD(weak, strong []uint64, dx, dy, above, here, below []float32, low, high, tangent float32)
TEXT ·maximaSIMD(SB), NOSPLIT, $0-180
	MOVD weak_base+0(FP), R0
	MOVD strong_base+24(FP), R1
	MOVD dx_base+48(FP), R6
	MOVD dx_len+56(FP), R15
	MOVD dy_base+72(FP), R7
	MOVD above_base+96(FP), R3
	MOVD here_base+120(FP), R4
	MOVD below_base+144(FP), R5
	SPLAT_FIELD(low+168(FP), V12.S4)
	SPLAT_FIELD(high+172(FP), V13.S4)
	SPLAT_FIELD(tangent+176(FP), V14.S4)
	LANE_BITS

block:
	MAXIMA(v0, v2)
	MAXIMA(v1, v3)
	STORE_BITS(R0)
	mov(v0, v2)
	mov(v1, v3)
	STORE_BITS(R1)
	SUBS $8, R15
	BNE  block
	RET
