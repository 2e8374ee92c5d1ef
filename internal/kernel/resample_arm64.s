//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

#define PAIRED(x)
#define PAIR_CHANNELS(x) tbl(x, x, v7)

// HALVE is the body of a function.
#define HALVE(pair) \
	MOVD    dst_base+0(FP), R0            \
	MOVD    dst_len+8(FP), R15            \
	MOVD    a_base+24(FP), R1             \
	MOVD    b_base+48(FP), R2             \
	BLOCKS(16)                            \
loop:                                         \
	FLDPQ.P 32(R1), (F0, F1)              \
	FLDPQ.P 32(R2), (F2, F3)              \
	pair(v0); pair(v1)                    \
	pair(v2); pair(v3)                    \
	uaddlp(b16, v0, v0)                   \
	uaddlp(b16, v1, v1)                   \
	uadalp(b16, v0, v2)                   \
	uadalp(b16, v1, v3)                   \
	rshrn(b8, v0, v0, 2)                  \
	rshrn(b16, v0, v1, 2)                 \
	FMOVQ.P F0, 16(R0)                    \
	NEXT_BLOCK(16, loop)                  \
	BACK(R0, 0); BACK(R1, 1); BACK(R2, 1) \
	LAST_BLOCK(loop)

// func halveSIMD(dst, a, b []byte)
TEXT ·halveSIMD(SB), NOSPLIT, $0-72
	HALVE(PAIRED)

// func halveRGBASIMD(dst, a, b []byte)
TEXT ·halveRGBASIMD(SB), NOSPLIT, $0-72
	VMOVQ $0x0703060205010400, $0x0f0b0e0a0d090c08, V7 // puts each channel beside that of the next pixel
	HALVE(PAIR_CHANNELS)

// SMOOTH8 sets x to (a + c - 2b)·side/256 for the lower or upper half of v0 to v2.
#define SMOOTH8(half, x) \
	uaddl(half, x, v0, v2) \
	umlsl(half, x, v1, v7) \
	sqrdmulh(h8, x, x, v6)

// func smoothSIMD(dst, a, b, c []byte, side int)
TEXT ·smoothSIMD(SB), NOSPLIT, $0-104
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R15
	MOVD  a_base+24(FP), R1
	MOVD  b_base+48(FP), R2
	MOVD  c_base+72(FP), R3
	MOVD  side+96(FP), R4
	LSL   $7, R4
	VDUP  R4, V6.H8
	VMOVI $2, V7.B16
	BLOCKS(16)

loop:
	FMOVQ.P 16(R1), F0
	FMOVQ.P 16(R2), F1
	FMOVQ.P 16(R3), F2
	SMOOTH8(b8, v3)
	SMOOTH8(b16, v4)
	uzp1(b16, v3, v3, v4)
	add(b16, v3, v3, v1)
	FMOVQ.P F3, 16(R0)
	NEXT_BLOCK(16, loop)
	BACK(R0, 0); BACK(R1, 0); BACK(R2, 0); BACK(R3, 0)
	LAST_BLOCK(loop)

// AXIS turns the coordinates in x into the index of a sample, in whole, and a fraction, in x.
// v30 is zero, and v31 one whole sample.
#define AXIS(x, whole, origin, shift, last) \
	sub(s4, x, x, origin)                    \
	sshl(s4, x, x, shift)                    \
	smax(s4, x, x, v30)                      \
	ushr(s4, whole, x, const_SubpixelBits)   \
	smin(s4, whole, whole, last)             \
	mls(s4, x, whole, v31)                   \
	smin(s4, x, x, v31)

// TAPS4 sets offsets for four coordinates, and turns x into their weights.
#define TAPS4(offsets, x, y) \
	AXIS(x, offsets, v16, v18, v20) \
	AXIS(y, v6, v17, v19, v21)      \
	mla(s4, offsets, v6, v22)       \
	sli(s4, x, y, 8)

// func tapsSIMD(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout)
TEXT ·tapsSIMD(SB), NOSPLIT, $0-104
	MOVD  offsets_base+0(FP), R0
	MOVD  offsets_len+8(FP), R15
	MOVD  weights_base+24(FP), R1
	MOVD  xs_base+48(FP), R2
	MOVD  ys_base+72(FP), R3
	MOVD  l+96(FP), R5
	SPLAT_FIELD(Layout_X(R5), V16.S4)
	SPLAT_FIELD(Layout_Y(R5), V17.S4)
	SPLAT_FIELD(Layout_ShiftX(R5), V18.S4)
	SPLAT_FIELD(Layout_ShiftY(R5), V19.S4)
	SPLAT_FIELD(Layout_Width(R5), V20.S4)
	SPLAT_FIELD(Layout_Height(R5), V21.S4)
	SPLAT_FIELD(Layout_Stride(R5), V22.S4)
	neg(s4, v18, v18)
	neg(s4, v19, v19)
	SPLAT($2, V0.S4)
	sub(s4, v20, v20, v0)
	sub(s4, v21, v21, v0)
	VMOVI $0, V30.B16
	SPLAT($const_subpixels, V31.S4)
	BLOCKS(8)

loop:
	FLDPQ.P 32(R2), (F0, F1)
	FLDPQ.P 32(R3), (F2, F3)
	TAPS4(v4, v0, v2)
	TAPS4(v5, v1, v3)
	uzp1(h8, v0, v0, v1)
	FSTPQ.P (F4, F5), 32(R0)
	FMOVQ.P F0, 16(R1)
	NEXT_BLOCK(8, loop)
	BACK(R0, 2); BACK(R1, 1); BACK(R2, 2); BACK(R3, 2)
	LAST_BLOCK(loop)

// GATHER2 loads the taps of the next two pixels into lanes i and j: of v0 those above, and
// of v1 those below.
#define GATHER2(i, j) \
	LDPW.P 8(R3), (R5, R6)   \
	ADD    R1, R5            \
	ADD    R1, R6            \
	VLD1.P (R5)(R2), V0.H[i] \
	VLD1   (R5), V1.H[i]     \
	VLD1.P (R6)(R2), V0.H[j] \
	VLD1   (R6), V1.H[j]

// ACROSS interpolates each pair of taps in x, by the pairs of weights in v4.
#define ACROSS(x) \
	umull(b16, v5, x, v4) \
	umull(b8, x, x, v4)   \
	addp(h8, x, x, v5)

// DOWN interpolates the lower or upper half of v0 and v1, by the weights in v3 and v2.
#define DOWN(half, sum) \
	umull(half, sum, v0, v3) \
	umlal(half, sum, v1, v2) \
	rshrn(half, v7, sum, 14)

// func bilinearSIMD(dst, src []byte, stride int, offsets []uint32, weights []uint16)
TEXT ·bilinearSIMD(SB), NOSPLIT, $0-104
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R15
	MOVD  src_base+24(FP), R1
	MOVD  stride+48(FP), R2
	MOVD  offsets_base+56(FP), R3
	MOVD  weights_base+80(FP), R4
	VMOVI $const_subpixels, V31.B16
	BLOCKS(8)

loop:
	VMOVI   $0, V0.B16 // so that these loads need not wait for the last block
	VMOVI   $0, V1.B16
	GATHER2(0, 1)
	GATHER2(2, 3)
	GATHER2(4, 5)
	GATHER2(6, 7)
	FMOVQ.P 16(R4), F2
	sub(b16, v3, v31, v2)
	trn1(b16, v4, v3, v2)
	ushr(h8, v2, v2, 8)
	ushr(h8, v3, v3, 8)
	ACROSS(v0)
	ACROSS(v1)
	DOWN(h4, v5)
	DOWN(h8, v6)
	xtn(b8, v7, v7)
	FMOVD.P F7, 8(R0)
	NEXT_BLOCK(8, loop)
	BACK(R0, 0); BACK(R3, 2); BACK(R4, 1)
	LAST_BLOCK(loop)

// MIX_RGBA interpolates pixel i of the block, whose offset is in the register at, into one half of x.
// v0 holds the fractions, and v1 what they lack to a whole.
#define MIX_RGBA(i, at, half, x) \
	ADD    at<<2, R1, at               \
	VLD1.P (at)(R2), [V2.B8]           \
	VLD1   (at), [V3.B8]               \
	usubl(b8, v3, v3, v2)              \
	ushll(b8, v2, v2, const_SubpixelBits) \
	mla_lane(h8, v2, v3, v0, (2*i+1))  \
	umull_lane(h4, v3, v2, v1, (2*i))  \
	umlal_lane(h8, v3, v2, v0, (2*i))  \
	rshrn(half, x, v3, 14)

// func bilinearRGBASIMD(dst, src []byte, stride int, offsets []uint32, weights []uint16)
TEXT ·bilinearRGBASIMD(SB), NOSPLIT, $0-104
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD stride+48(FP), R2
	MOVD offsets_base+56(FP), R3
	MOVD offsets_len+64(FP), R15
	MOVD weights_base+80(FP), R4
	SPLAT($const_subpixels, V31.H8)
	BLOCKS(4)

loop:
	FMOVD.P 8(R4), F0
	ushll(b8, v0, v0, 0)
	sub(h8, v1, v31, v0)
	LDPW.P  8(R3), (R5, R6)
	LDPW.P  8(R3), (R7, R8)
	MIX_RGBA(0, R5, h4, v4)
	MIX_RGBA(1, R6, h8, v4)
	MIX_RGBA(2, R7, h4, v5)
	MIX_RGBA(3, R8, h8, v5)
	uzp1(b16, v4, v4, v5)
	FMOVQ.P F4, 16(R0)
	NEXT_BLOCK(4, loop)
	BACK(R0, 2); BACK(R3, 2); BACK(R4, 1)
	LAST_BLOCK(loop)

// ROW4 sets x to four values of the ramp in value, and moves that down a row.
#define ROW4(x, value, down) \
	sshr(s4, x, value, const_RampBits) \
	add(s4, x, x, v20)                 \
	add(s4, value, value, down)

// func rampSIMD(dst []int32, stride, w, h int, r *Ramp)
TEXT ·rampSIMD(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  stride+24(FP), R1
	MOVD  w+32(FP), R2
	MOVD  h+40(FP), R3
	MOVD  r+48(FP), R5
	LSL   $2, R1
	VMOVQ $0x100000000, $0x300000002, V7 // the columns 0 to 3
	SPLAT_FIELD(Ramp_Base(R5), V20.S4)
	SPLAT_FIELD(Ramp_Start(R5), V2.S4)
	SPLAT_FIELD(Ramp_Down(R5), V4.S4)
	SPLAT_FIELD(Ramp_Across(R5), V3.S4)
	SPLAT_FIELD(Ramp_Twist(R5), V5.S4)
	mla(s4, v2, v3, v7)
	mla(s4, v4, v5, v7)
	CMP   $4, R2
	BEQ   narrow
	shl(s4, v3, v3, 2)
	shl(s4, v5, v5, 2)
	add(s4, v3, v3, v2)
	add(s4, v5, v5, v4)

wide:
	ROW4(v0, v2, v4)
	ROW4(v1, v3, v5)
	VST1.P [V0.S4, V1.S4], (R0)(R1)
	SUBS   $1, R3
	BNE    wide
	RET

narrow:
	ROW4(v0, v2, v4)
	VST1.P [V0.S4], (R0)(R1)
	SUBS   $1, R3
	BNE    narrow
	RET
