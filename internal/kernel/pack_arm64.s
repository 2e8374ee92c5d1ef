//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// LIMITS takes lo in R4 and hi in R5. Subtracting v30 from a byte moves lo to 0, so that
// one comparison, with v31, tells whether it lay within the limits.
#define LIMITS \
	SUB  R4, R5      \
	VDUP R4, V30.B16 \
	VDUP R5, V31.B16

// DEALT is 64 bytes dealt out to four registers in turn.
#define DEALT [V0.B16, V1.B16, V2.B16, V3.B16]

#define WITHIN(x) \
	sub(b16, x, x, v30) \
	cmhs(b16, x, v31, x)

// WORD_WITHIN stores a bit for each byte of DEALT: whether it lies within the limits. The four
// bits of a lane gather in both halves of a byte, and narrowing takes one half from each.
#define WORD_WITHIN \
	WITHIN(v0)           \
	WITHIN(v1)           \
	WITHIN(v2)           \
	WITHIN(v3)           \
	sri(b16, v1, v0, 1)  \
	sri(b16, v3, v2, 1)  \
	sri(b16, v3, v1, 2)  \
	sri(b16, v3, v3, 4)  \
	shrn(b8, v3, v3, 4)  \
	FMOVD.P F3, 8(R0)

// func packSIMD(dst *uint64, src *byte, n int, r Rows, lo, hi byte)
TEXT ·packSIMD(SB), NOSPLIT, $0-50
	MOVD  dst+0(FP), R6
	MOVD  src+8(FP), R7
	MOVD  n+16(FP), R11
	MOVD  r_Count+24(FP), R8
	MOVD  r_WordStride+32(FP), R9
	MOVD  r_ByteStride+40(FP), R10
	MOVBU lo+48(FP), R4
	MOVBU hi+49(FP), R5
	LIMITS

row:
	MOVD R6, R0
	MOVD R7, R2
	MOVD R11, R1

loop:
	VLD4.P 64(R2), DEALT
	WORD_WITHIN
	SUBS   $1, R1
	BNE    loop
	ADD    R9<<3, R6
	ADD    R10, R7
	SUBS   $1, R8
	BNE    row
	RET

// func packDiffSIMD(dst []uint64, a, b []byte, lo, hi byte)
TEXT ·packDiffSIMD(SB), NOSPLIT, $0-74
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  a_base+24(FP), R2
	MOVD  b_base+48(FP), R3
	MOVBU lo+72(FP), R4
	MOVBU hi+73(FP), R5
	LIMITS
	CBZ   R1, done

loop:
	VLD4.P 64(R2), DEALT
	VLD4.P 64(R3), [V4.B16, V5.B16, V6.B16, V7.B16]
	uabd(b16, v0, v0, v4)
	uabd(b16, v1, v1, v5)
	uabd(b16, v2, v2, v6)
	uabd(b16, v3, v3, v7)
	WORD_WITHIN
	SUBS   $1, R1
	BNE    loop

done:
	RET

// SPREAD sets x to a byte for each of 16 bits of v4, those in the two bytes that which names.
#define SPREAD(x, which) \
	tbl(x, v4, which) \
	cmtst(b16, x, x, v20)

// func unpackSIMD(dst *byte, src *uint64, n int, r Rows)
TEXT ·unpackSIMD(SB), NOSPLIT, $0-48
	MOVD  dst+0(FP), R7
	MOVD  src+8(FP), R6
	MOVD  n+16(FP), R11
	MOVD  r_Count+24(FP), R8
	MOVD  r_WordStride+32(FP), R9
	MOVD  r_ByteStride+40(FP), R10
	VMOVQ $0x0000000000000000, $0x0101010101010101, V16
	VMOVQ $0x0202020202020202, $0x0303030303030303, V17
	VMOVQ $0x0404040404040404, $0x0505050505050505, V18
	VMOVQ $0x0606060606060606, $0x0707070707070707, V19
	SPLAT($0x8040201008040201, V20.D2)

row:
	MOVD R7, R0
	MOVD R6, R2
	MOVD R11, R1

loop:
	FMOVD.P 8(R2), F4
	SPREAD(v0, v16)
	SPREAD(v1, v17)
	SPREAD(v2, v18)
	SPREAD(v3, v19)
	VST1.P  [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	SUBS    $1, R1
	BNE     loop
	ADD     R9<<3, R6
	ADD     R10, R7
	SUBS    $1, R8
	BNE     row
	RET

// BETWEEN tells for the numbers in x whether they lie from v30 to v31.
#define BETWEEN(x) \
	fcmge(v2, x, v30) \
	fcmge(x, v31, x)  \
	and(x, x, v2)

// func packFloatsSIMD(dst []uint64, src []float32, lo, hi float32)
TEXT ·packFloatsSIMD(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  src_base+24(FP), R2
	MOVD  src_len+32(FP), R1
	FMOVS lo+48(FP), F30
	FMOVS hi+52(FP), F31
	dup(s4, v30, v30, 0)
	dup(s4, v31, v31, 0)
	VMOVQ $0x0008000400020001, $0x0080004000200010, V20

loop:
	FLDPQ.P 32(R2), (F0, F1)
	BETWEEN(v0)
	BETWEEN(v1)
	uzp1(h8, v0, v0, v1)
	and(v0, v0, v20)
	addv(h8, v0, v0)
	VST1.P  V0.B[0], 1(R0)
	SUBS    $8, R1
	BNE     loop
	RET
