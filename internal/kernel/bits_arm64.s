//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"
#include "bits_arm64.h"

// MERGED sets v2 and v3 to the combination of the next vectors at R2, R3 and R4.
#define MERGED(OP) \
	FLDPQ.P 32(R2), (F2, F3) \
	JOIN(OP, v2, v3, R3, R4)

#define MERGE(OP, loop) \
loop:                        \
	MERGED(OP)               \
	FSTPQ.P (F2, F3), 32(R0) \
	SUBS    $4, R1           \
	BNE     loop             \
	RET

// func mergeSIMD(op Op, dst, a, b, c []uint64)
TEXT ·mergeSIMD(SB), NOSPLIT, $0-104
	MOVBU op+0(FP), R5
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	MOVD  a_base+32(FP), R2
	MOVD  b_base+56(FP), R3
	MOVD  c_base+80(FP), R4
	CBZ   R1, done
	CBNZ  R5, andLoop
	MERGE(orr, orLoop)
	MERGE(and, andLoop)

done:
	RET

#define GROW(OP, REACH, loop, last) \
	WALK(MERGED(OP), REACH(OP); PUT, loop, last) \
	RET

// func growSIMD(op Op, dst, a, b, c []uint64, before, after int)
TEXT ·growSIMD(SB), NOSPLIT, $0-120
	MOVBU op+0(FP), R5
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	MOVD  a_base+32(FP), R2
	MOVD  b_base+56(FP), R3
	MOVD  c_base+80(FP), R4
	MOVD  before+104(FP), R6
	MOVD  after+112(FP), R7
	CBNZ  R5, erode
	CBZ   R7, or10
	CBZ   R6, or01
	TBNZ  $1, R6, or22
	GROW(orr, REACH_1_1, or11Loop, or11Last)

or10:
	GROW(orr, REACH_1_0, or10Loop, or10Last)

or01:
	GROW(orr, REACH_0_1, or01Loop, or01Last)

or22:
	GROW(orr, REACH_2_2, or22Loop, or22Last)

erode:
	CBZ  R7, and10
	CBZ  R6, and01
	TBNZ $1, R6, and22
	GROW(and, REACH_1_1, and11Loop, and11Last)

and10:
	GROW(and, REACH_1_0, and10Loop, and10Last)

and01:
	GROW(and, REACH_0_1, and01Loop, and01Last)

and22:
	GROW(and, REACH_2_2, and22Loop, and22Last)

// Smearing is written for Or. For And, v20 flips all bits on the way in and out, and v21 is its
// complement. R2 has the whole bytes of the shift, and R3 points one word further.
// v22 shifts down by the rest, and v23 up by its complement to 64. v0 and v1 are the words at
// hand, and v2 and v3 those after them.

#define STEP(count) \
	ushl(d2, v4, v0, count) \
	ushl(d2, v5, v1, count) \
	orr(v0, v0, v4)         \
	orr(v1, v1, v5)

#define STEPS_3 STEP(v26); STEP(v27); STEP(v28)
#define STEPS_4 STEPS_3; STEP(v29)
#define STEPS_5 STEPS_4; STEP(v30)
#define STEPS_6 STEPS_5; STEP(v31)

// The bits that were shifted out of v2 and v3 matter only to the widest smears.
#define STEPS_WIDEST \
	STEPS_6                 \
	FLDPQ -24(R3), (F4, F5) \
	eor(v4, v4, v20)        \
	eor(v5, v5, v20)        \
	ushl(d2, v4, v4, v23)   \
	ushl(d2, v5, v5, v23)   \
	orr(v2, v2, v4)         \
	orr(v3, v3, v5)

// Any 15 bits hold a whole byte. Where no byte is zero, such a smear is all ones.
#define UNLESS_DENSE(loop, work) \
	umin(b16, v4, v0, v1)      \
	umin(b16, v4, v4, v3)      \
	uminv(b16, v4, v4)         \
	FMOVS   F4, R5             \
	CBZ     R5, work           \
	FSTPQ.P (F21, F21), 32(R0) \
	SUBS    $4, R1             \
	BNE     loop               \
	RET

#define ALWAYS(loop, work) NOP

#define SMEAR(STEPS, TEST, loop, work) \
loop:                        \
	FLDPQ.P 32(R2), (F0, F1) \
	FLDPQ.P 32(R3), (F2, F3) \
	eor(v0, v0, v20)         \
	eor(v1, v1, v20)         \
	eor(v3, v3, v20)         \
	TEST(loop, work)         \
work:                        \
	eor(v2, v2, v20)         \
	ushl(d2, v0, v0, v22)    \
	ushl(d2, v1, v1, v22)    \
	ushl(d2, v4, v2, v23)    \
	ushl(d2, v5, v3, v23)    \
	orr(v0, v0, v4)          \
	orr(v1, v1, v5)          \
	ushl(d2, v2, v2, v22)    \
	ushl(d2, v3, v3, v22)    \
	STEPS                    \
	neg(d2, v4, v2)          \
	neg(d2, v5, v3)          \
	orr(v2, v2, v4)          \
	orr(v3, v3, v5)          \
	ushl(d2, v2, v2, v24)    \
	ushl(d2, v3, v3, v24)    \
	orr(v0, v0, v2)          \
	orr(v1, v1, v3)          \
	eor(v16, v0, v20)        \
	eor(v17, v1, v20)        \
	PUT                      \
	SUBS    $4, R1           \
	BNE     loop             \
	RET

// DOWN sets a register to shift down by the next count at R7.
#define DOWN(lanes, count) \
	VLD1R.P 8(R7), [lanes] \
	neg(d2, count, count)

// func smearSIMD(op Op, dst, src []uint64, shift, width int, steps *[6]uint64)
TEXT ·smearSIMD(SB), NOSPLIT, $0-80
	MOVBU op+0(FP), R8
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	MOVD  src_base+32(FP), R2
	MOVD  shift+56(FP), R5
	MOVD  width+64(FP), R6
	MOVD  steps+72(FP), R7
	ADD   R5>>3, R2
	ADD   $8, R2, R3
	NEG   R8, R8
	VDUP  R8, V20.D2
	not(v21, v20)
	AND   $7, R5
	NEG   R5, R5
	VDUP  R5, V22.D2
	ADD   $64, R5
	VDUP  R5, V23.D2
	MOVD  $65, R5
	SUB   R6, R5
	VDUP  R5, V24.D2
	DOWN(V26.D2, v26)
	DOWN(V27.D2, v27)
	DOWN(V28.D2, v28)
	DOWN(V29.D2, v29)
	DOWN(V30.D2, v30)
	DOWN(V31.D2, v31)
	CMP   $58, R6
	BHI   widestLoop
	CMP   $32, R6
	BHI   sixLoop
	CMP   $14, R6
	BHI   fiveLoop
	CMP   $8, R6
	BHI   fourLoop
	SMEAR(STEPS_3, ALWAYS, threeLoop, threeWork)
	SMEAR(STEPS_4, ALWAYS, fourLoop, fourWork)
	SMEAR(STEPS_5, UNLESS_DENSE, fiveLoop, fiveWork)
	SMEAR(STEPS_6, UNLESS_DENSE, sixLoop, sixWork)
	SMEAR(STEPS_WIDEST, UNLESS_DENSE, widestLoop, widestWork)

// Stacking goes down columns that are a cache line wide, from the offset R7 in the first row.
// R0 is dst and R1 its length, R2 the row of src that all windows hold and R3 its offset, and R4
// the stride, all in bytes. R5 is the offset of the row at hand, and R8 and R9 point into it.

#define COLUMN  [V0.D2, V1.D2, V2.D2, V3.D2]
#define OPERAND [V4.D2, V5.D2, V6.D2, V7.D2]

// TAKE combines the column with a row of src, and moves on by step.
#define TAKE(OP, step) \
	VLD1.P (R8)(step), OPERAND \
	OP(v0, v0, v4)             \
	OP(v1, v1, v5)             \
	OP(v2, v2, v6)             \
	OP(v3, v3, v7)

// A last column that would be half as wide overlaps the one before it instead.
#define STACK(OP, column, skip, up, down, next) \
column:                       \
	CMP    R10, R7            \
	CSEL   HI, R10, R7, R7    \
	ADD    R7, R2, R8         \
	VLD1   (R8), COLUMN       \
	MOVD   R3, R5             \
skip:                         \
	ADD    R5, R0, R9         \
	ADD    R7, R9             \
	CMP    R1, R5             \
	BLO    up                 \
	TAKE(OP, R6)              \
	SUB    R4, R5             \
	B      skip               \
up:                           \
	TAKE(OP, R6)              \
	VST1.P COLUMN, (R9)(R6)   \
	SUBS   R4, R5             \
	BHS    up                 \
	ADD    R7, R2, R8         \
	VLD1.P (R8)(R4), COLUMN   \
	ADD    R4<<1, R9          \
	SUBS   R4, R1, R5         \
	BEQ    next               \
down:                         \
	TAKE(OP, R4)              \
	VLD1   (R9), OPERAND      \
	OP(v4, v4, v0)            \
	OP(v5, v5, v1)            \
	OP(v6, v6, v2)            \
	OP(v7, v7, v3)            \
	VST1.P OPERAND, (R9)(R4)  \
	SUBS   R4, R5             \
	BNE    down               \
next:                         \
	ADD    $64, R7            \
	CMP    R4, R7             \
	BLO    column             \
	RET

// func stackSIMD(op Op, dst, src []uint64, stride int)
TEXT ·stackSIMD(SB), NOSPLIT, $0-64
	MOVBU op+0(FP), R5
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	MOVD  src_base+32(FP), R2
	MOVD  src_len+40(FP), R3
	MOVD  stride+56(FP), R4
	SUB   R1, R3
	LSL   $3, R1
	LSL   $3, R3
	LSL   $3, R4
	ADD   R3, R2
	NEG   R4, R6
	MOVD  $0, R7
	SUB   $64, R4, R10         // the last column
	CBNZ  R5, andColumn
	STACK(orr, orColumn, orSkip, orUp, orDown, orNext)
	STACK(and, andColumn, andSkip, andUp, andDown, andNext)

// func isZeroSIMD(src []uint64) bool
TEXT ·isZeroSIMD(SB), NOSPLIT, $0-25
	MOVD src_base+0(FP), R0
	MOVD src_len+8(FP), R15
	MOVD $1, R1
	MOVB R1, ret+24(FP)
	CMP  $16, R15
	BLO  word
	BLOCKS(16)

block:
	VLD1.P 64(R0), COLUMN
	VLD1.P 64(R0), OPERAND
	orr(v0, v0, v1)
	orr(v2, v2, v3)
	orr(v4, v4, v5)
	orr(v6, v6, v7)
	orr(v0, v0, v2)
	orr(v4, v4, v6)
	orr(v0, v0, v4)
	umaxp(s4, v0, v0, v0)
	FMOVD  F0, R1
	CBNZ   R1, set
	NEXT_BLOCK(16, block)
	BACK(R0, 3)
	LAST_BLOCK(block)

word:
	CBZ  R15, done
	SUB  $1, R15
	MOVD (R0)(R15<<3), R1
	CBZ  R1, word

set:
	MOVB ZR, ret+24(FP)

done:
	RET

// FULLEST raises each byte of v0 to those of the next vectors at R2, R3 and R4, combined.
#define FULLEST \
	MERGED(and)           \
	umax(b16, v2, v2, v3) \
	umax(b16, v0, v0, v2)

// func shareByteSIMD(a, b, c []uint64) bool
TEXT ·shareByteSIMD(SB), NOSPLIT, $0-73
	MOVD  a_base+0(FP), R2
	MOVD  a_len+8(FP), R1
	MOVD  b_base+24(FP), R3
	MOVD  c_base+48(FP), R4
	VMOVI $0, V0.B16

more:
	CMP $16, R1
	BLO one
	FULLEST
	FULLEST
	FULLEST
	SUB $12, R1

one:
	FULLEST
	umaxv(b16, v1, v0)
	FMOVS F1, R5
	SUB   $4, R1
	CMP   $0xff, R5
	BEQ   done
	CBNZ  R1, more

done:
	CSET EQ, R5
	MOVB R5, ret+72(FP)
	RET
