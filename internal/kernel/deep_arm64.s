//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// SWAP returns after it has turned R15 levels round.
#define SWAP \
	MOVD    dst_base+0(FP), R0  \
	MOVD    src_base+24(FP), R1 \
	BLOCKS(16)                  \
loop:                               \
	FLDPQ.P 32(R1), (F0, F1)    \
	rev16(v0, v0)               \
	rev16(v1, v1)               \
	FSTPQ.P (F0, F1), 32(R0)    \
	NEXT_BLOCK(16, loop)        \
	BACK(R0, 1); BACK(R1, 1)    \
	LAST_BLOCK(loop)

// func fromBigEndianSIMD(dst []uint16, src []byte)
TEXT ·fromBigEndianSIMD(SB), NOSPLIT, $0-48
	MOVD dst_len+8(FP), R15
	SWAP

// func toBigEndianSIMD(dst []byte, src []uint16)
TEXT ·toBigEndianSIMD(SB), NOSPLIT, $0-48
	MOVD src_len+32(FP), R15
	SWAP

// func highBytesSIMD(dst, src []byte)
TEXT ·highBytesSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R15
	MOVD src_base+24(FP), R1
	BLOCKS(32)

loop:
	VLD1.P  64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	uzp1(b16, v0, v0, v1)
	uzp1(b16, v1, v2, v3)
	FSTPQ.P (F0, F1), 32(R0)
	NEXT_BLOCK(32, loop)
	BACK(R0, 0); BACK(R1, 1)
	LAST_BLOCK(loop)

// WITHIN tells for the levels in x whether they lie within the limits. Subtracting v30 moves lo
// to 0, so that one comparison, with v31, does it.
#define WITHIN(x) \
	rev16(x, x)        \
	sub(h8, x, x, v30) \
	cmhs(h8, x, v31, x)

// BOTH sets a to a byte for each level of a and then of b.
#define BOTH(a, b) \
	WITHIN(a) \
	WITHIN(b) \
	uzp1(b16, a, a, b)

// func pack16SIMD(dst []uint64, src []byte, lo, hi uint16)
//
// The levels are dealt out to four registers in turn, and their bits gather as in packSIMD.
TEXT ·pack16SIMD(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  src_base+24(FP), R2
	MOVHU lo+48(FP), R4
	MOVHU hi+50(FP), R5
	SUB   R4, R5
	VDUP  R4, V30.H8
	VDUP  R5, V31.H8

loop:
	VLD4.P  64(R2), [V0.H8, V1.H8, V2.H8, V3.H8]
	VLD4.P  64(R2), [V4.H8, V5.H8, V6.H8, V7.H8]
	BOTH(v0, v4)
	BOTH(v1, v5)
	BOTH(v2, v6)
	BOTH(v3, v7)
	sri(b16, v1, v0, 1)
	sri(b16, v3, v2, 1)
	sri(b16, v3, v1, 2)
	sri(b16, v3, v3, 4)
	shrn(b8, v3, v3, 4)
	FMOVD.P F3, 8(R0)
	SUBS    $1, R1
	BNE     loop
	RET
