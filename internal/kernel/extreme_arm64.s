//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// EXTREME returns after it has set the R1 bytes at R0, 128 at a time, from the R3 slices
// whose headers start at R2.
#define EXTREME(pick, t, block, term, store) \
	MOVD   ZR, R4                                       \
block:                                                      \
	MOVD   R2, R5                                       \
	MOVD.P 24(R5), R7                                   \
	ADD    R4, R7                                       \
	VLD1.P 64(R7), [V0.B16, V1.B16, V2.B16, V3.B16]     \
	VLD1   (R7), [V4.B16, V5.B16, V6.B16, V7.B16]       \
	SUBS   $1, R3, R6                                   \
	BEQ    store                                        \
term:                                                       \
	MOVD.P 24(R5), R7                                   \
	ADD    R4, R7                                       \
	VLD1.P 64(R7), [V16.B16, V17.B16, V18.B16, V19.B16] \
	VLD1   (R7), [V20.B16, V21.B16, V22.B16, V23.B16]   \
	pick(t, v0, v0, v16)                                \
	pick(t, v1, v1, v17)                                \
	pick(t, v2, v2, v18)                                \
	pick(t, v3, v3, v19)                                \
	pick(t, v4, v4, v20)                                \
	pick(t, v5, v5, v21)                                \
	pick(t, v6, v6, v22)                                \
	pick(t, v7, v7, v23)                                \
	SUBS   $1, R6                                       \
	BNE    term                                         \
store:                                                      \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)     \
	VST1.P [V4.B16, V5.B16, V6.B16, V7.B16], 64(R0)     \
	ADD    $128, R4                                     \
	CMP    R1, R4                                       \
	BLO    block                                        \
	RET

// func extremeSIMD(op Op, dst []uint8, terms [][]uint8)
TEXT ·extremeSIMD(SB), NOSPLIT, $0-56
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	MOVD  terms_base+32(FP), R2
	MOVD  terms_len+40(FP), R3
	MOVBU op+0(FP), R4
	CBNZ  R4, least
	EXTREME(umax, b16, maxBlock, maxTerm, maxStore)

least:
	EXTREME(umin, b16, minBlock, minTerm, minStore)

// func extreme16SIMD(op Op, dst []uint16, terms [][]uint16)
TEXT ·extreme16SIMD(SB), NOSPLIT, $0-56
	MOVD  dst_base+8(FP), R0
	MOVD  dst_len+16(FP), R1
	LSL   $1, R1
	MOVD  terms_base+32(FP), R2
	MOVD  terms_len+40(FP), R3
	MOVBU op+0(FP), R4
	CBNZ  R4, least
	EXTREME(umax, h8, maxBlock, maxTerm, maxStore)

least:
	EXTREME(umin, h8, minBlock, minTerm, minStore)

// func excessSIMD(dst, a, b []uint8)
TEXT ·excessSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD a_base+24(FP), R2
	MOVD b_base+48(FP), R3

loop:
	VLD1.P 32(R2), [V0.B16, V1.B16]
	VLD1.P 32(R3), [V2.B16, V3.B16]
	uqsub(b16, v0, v0, v2)
	uqsub(b16, v1, v1, v3)
	VST1.P [V0.B16, V1.B16], 32(R0)
	SUBS   $32, R1
	BNE    loop
	RET
