//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// These turn the levels of a register from the order of memory to that of the processor, and back.
#define AS_STORED(x)
#define SWAPPED(x) rev16(x, x)

#define ORDER2(order, a, b) order(a); order(b)
#define ORDER8(order) ORDER2(order, v0, v1); ORDER2(order, v2, v3); ORDER2(order, v4, v5); ORDER2(order, v6, v7)

#define PICK2(pick, t, order, a, b, x, y) \
	ORDER2(order, x, y) \
	pick(t, a, a, x)    \
	pick(t, b, b, y)

// These point R7 at the byte R4 of a term.
#define FIRST_TERM \
	MOVD R2, R5       \
	ADD  R4, R12, R13 \
	ADD  R4, R11, R7

#define NEXT_TERM \
	MOVD.P 8(R5), R7 \
	ADD    R13, R7

// EXTREME returns after it has set the R1 bytes at R0 from those at R11, and those at the R3 offsets
// from R12 that start at R2: 128 at a time, then 32, and at last 32 that overlap the others.
#define EXTREME(pick, t, order, wide, wideTerm, wideStore, rest, narrowTerm, narrowStore) \
	MOVD   ZR, R4                                       \
	SUB    $32, R1, R10                                 \
	SUBS   $128, R1, R9                                 \
	BLT    rest                                         \
wide:                                                       \
	FIRST_TERM                                          \
	VLD1.P 64(R7), [V0.B16, V1.B16, V2.B16, V3.B16]     \
	VLD1   (R7), [V4.B16, V5.B16, V6.B16, V7.B16]       \
	ORDER8(order)                                       \
	SUBS   $0, R3, R6                                   \
	BEQ    wideStore                                    \
wideTerm:                                                   \
	NEXT_TERM                                           \
	VLD1.P 64(R7), [V16.B16, V17.B16, V18.B16, V19.B16] \
	VLD1   (R7), [V20.B16, V21.B16, V22.B16, V23.B16]   \
	PICK2(pick, t, order, v0, v1, v16, v17)             \
	PICK2(pick, t, order, v2, v3, v18, v19)             \
	PICK2(pick, t, order, v4, v5, v20, v21)             \
	PICK2(pick, t, order, v6, v7, v22, v23)             \
	SUBS   $1, R6                                       \
	BNE    wideTerm                                     \
wideStore:                                                  \
	ORDER8(order)                                       \
	ADD    R4, R0, R7                                   \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R7)     \
	VST1   [V4.B16, V5.B16, V6.B16, V7.B16], (R7)       \
	ADD    $128, R4                                     \
	CMP    R9, R4                                       \
	BLE    wide                                         \
rest:                                                       \
	CMP    R1, R4                                       \
	BEQ    done                                         \
	CMP    R10, R4                                      \
	CSEL   GT, R10, R4, R4                              \
	FIRST_TERM                                          \
	VLD1   (R7), [V0.B16, V1.B16]                       \
	ORDER2(order, v0, v1)                               \
	SUBS   $0, R3, R6                                   \
	BEQ    narrowStore                                  \
narrowTerm:                                                 \
	NEXT_TERM                                           \
	VLD1   (R7), [V16.B16, V17.B16]                     \
	PICK2(pick, t, order, v0, v1, v16, v17)             \
	SUBS   $1, R6                                       \
	BNE    narrowTerm                                   \
narrowStore:                                                \
	ORDER2(order, v0, v1)                               \
	ADD    R4, R0, R7                                   \
	VST1   [V0.B16, V1.B16], (R7)                       \
	ADD    $32, R4                                      \
	B      rest

// EXTREMES is the body of both functions.
#define EXTREMES(t, order) \
	MOVD  dst_base+8(FP), R0    \
	MOVD  dst_len+16(FP), R1    \
	MOVD  first+32(FP), R11     \
	MOVD  src+40(FP), R12       \
	MOVD  offsets_base+48(FP), R2 \
	MOVD  offsets_len+56(FP), R3  \
	MOVBU op+0(FP), R4          \
	CBNZ  R4, least             \
	EXTREME(umax, t, order, max1, max2, max3, max4, max5, max6) \
least:                              \
	EXTREME(umin, t, order, min1, min2, min3, min4, min5, min6) \
done:                               \
	RET

#define EXCESS(t, order) \
	MOVD   dst_base+0(FP), R0              \
	MOVD   dst_len+8(FP), R1               \
	MOVD   a_base+24(FP), R2               \
	MOVD   b_base+48(FP), R3               \
loop:                                          \
	VLD1.P 32(R2), [V0.B16, V1.B16]        \
	VLD1.P 32(R3), [V2.B16, V3.B16]        \
	ORDER2(order, v0, v1)                  \
	PICK2(uqsub, t, order, v0, v1, v2, v3) \
	ORDER2(order, v0, v1)                  \
	VST1.P [V0.B16, V1.B16], 32(R0)        \
	SUBS   $32, R1                         \
	BNE    loop                            \
	RET

// func extremeSIMD(op Op, dst []byte, first, src *byte, offsets []int)
TEXT ·extremeSIMD(SB), NOSPLIT, $0-72
	EXTREMES(b16, AS_STORED)

// func extreme16SIMD(op Op, dst []byte, first, src *byte, offsets []int)
TEXT ·extreme16SIMD(SB), NOSPLIT, $0-72
	EXTREMES(h8, SWAPPED)

// func excessSIMD(dst, a, b []byte)
TEXT ·excessSIMD(SB), NOSPLIT, $0-72
	EXCESS(b16, AS_STORED)

// func excess16SIMD(dst, a, b []byte)
TEXT ·excess16SIMD(SB), NOSPLIT, $0-72
	EXCESS(h8, SWAPPED)
