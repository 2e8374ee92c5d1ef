//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"
#include "lanebits_arm64.h"

// FLOATS converts half of the 16-bit lanes of src.
#define FLOATS(t, dst, src) \
	ushll(t, dst, src, 0) \
	ucvtf(dst, dst)

// OUTSIDE adds to a mask the lanes of v that are below lo or above hi.
#define OUTSIDE(mask, v, lo, hi) \
	fcmgt(v6, lo, v)    \
	fcmgt(v, v, hi)     \
	orr(mask, mask, v6) \
	orr(mask, mask, v)

// INSIDE sets the mask of half of the pixels, from their value (v3), chroma (v4) and hue (v5).
#define INSIDE(t, mask) \
	FLOATS(t, v16, v3)           \
	FLOATS(t, v17, v4)           \
	FLOATS(t, v18, v5)           \
	fmul(v18, v18, v9)           \
	fmax(v19, v17, v8)           \
	fdiv(v18, v18, v19)          \
	fmax(v19, v16, v8)           \
	fdiv(v17, v17, v19)          \
	fcmgt(mask, v10, v18)        \
	fcmgt(v18, v18, v11)         \
	eor(mask, mask, v18)         \
	eor(mask, mask, v7)          \
	OUTSIDE(mask, v17, v12, v13) \
	OUTSIDE(mask, v16, v14, v15) \
	not(mask, mask)

// func packHSVSIMD(dst []uint64, src []byte, c *HSVRange) (opaque bool)
TEXT ·packHSVSIMD(SB), NOSPLIT, $0-57
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD src_len+32(FP), R15
	MOVD c+48(FP), R2
	SPLAT($0x3f800000, V8.S4) // 1
	SPLAT($0x42700000, V9.S4) // 60
	SPLAT_FIELD(HSVRange_HueLo(R2), V10.S4)
	SPLAT_FIELD(HSVRange_HueHi(R2), V11.S4)
	SPLAT_FIELD(HSVRange_SaturationLo(R2), V12.S4)
	SPLAT_FIELD(HSVRange_SaturationHi(R2), V13.S4)
	SPLAT_FIELD(HSVRange_ValueLo(R2), V14.S4)
	SPLAT_FIELD(HSVRange_ValueHi(R2), V15.S4)
	fcmgt(v7, v10, v11)       // whether the range goes through red
	cmeq(b8, v30, v7, v7)     // all that the alphas have
	LANE_BITS

block:
	VLD4.P 32(R1), [V0.B8, V1.B8, V2.B8, V3.B8]
	and(v30, v30, v3)
	ushll(b8, v0, v0, 0)
	ushll(b8, v1, v1, 0)
	ushll(b8, v2, v2, 0)
	umax(h8, v3, v0, v1)
	umin(h8, v4, v0, v1)
	umax(h8, v3, v3, v2)
	umin(h8, v4, v4, v2)
	sub(h8, v4, v3, v4)

	// v5 is the hue in sixths of a turn, times the chroma.
	shl(h8, v16, v4, 1)
	shl(h8, v17, v4, 2)
	sub(h8, v5, v0, v1)
	add(h8, v5, v5, v17)
	sub(h8, v18, v2, v0)
	add(h8, v18, v18, v16)
	cmeq(h8, v6, v3, v1)
	bit(v5, v18, v6)
	sub(h8, v18, v1, v2)
	add(h8, v17, v17, v16)
	add(h8, v17, v17, v18)
	umin(h8, v18, v18, v17) // a whole turn more, if negative
	cmeq(h8, v6, v3, v0)
	bit(v5, v18, v6)

	INSIDE(h4, v0)
	INSIDE(h8, v1)
	STORE_BITS(R0)
	SUBS $32, R15
	BNE  block

	FMOVD F30, R0
	CMN   $1, R0
	CSET  EQ, R0
	MOVB  R0, opaque+56(FP)
	RET
