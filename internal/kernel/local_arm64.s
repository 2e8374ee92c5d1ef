//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// The loops take eight pixels at a time, and count them down in R1.

// RUNNING turns the lanes of x into their running sums. v30 is zero.
#define RUNNING(x) \
	ext(v4, v30, x, 12) \
	add(s4, x, x, v4)   \
	ext(v4, v30, x, 8)  \
	add(s4, x, x, v4)

// ACCUMULATE adds the running sums of the lanes of v0 and then v1, on top of the total
// in v31, to those at R0.
#define ACCUMULATE \
	VLD1 (R0), [V2.S4, V3.S4] \
	RUNNING(v0)               \
	RUNNING(v1)               \
	add(s4, v0, v0, v31)      \
	dup(s4, v4, v0, 3)        \
	add(s4, v1, v1, v4)       \
	dup(s4, v31, v1, 3)       \
	add(s4, v2, v2, v0)       \
	add(s4, v3, v3, v1)       \
	VST1.P [V2.S4, V3.S4], 32(R0)

// These set v0 and v1 to the next levels at R2 less those at R3.
#define CHANGES8() \
	VLD1.P 8(R2), [V0.B8] \
	VLD1.P 8(R3), [V1.B8] \
	usubl(b8, v2, v0, v1) \
	sshll(h4, v0, v2, 0)  \
	sshll(h8, v1, v2, 0)

#define CHANGES16() \
	VLD1.P 16(R2), [V2.H8] \
	VLD1.P 16(R3), [V3.H8] \
	usubl(h4, v0, v2, v3)  \
	usubl(h8, v1, v2, v3)

// SLIDE is the body of a function, for levels of either depth.
#define SLIDE(changes) \
	MOVD sums_base+0(FP), R0      \
	MOVD sums_len+8(FP), R1       \
	MOVD entering_base+24(FP), R2 \
	MOVD leaving_base+48(FP), R3  \
	eor(v30, v30, v30)            \
	eor(v31, v31, v31)            \
loop:                                 \
	changes()                     \
	ACCUMULATE                    \
	SUBS   $8, R1                 \
	BNE    loop                   \
	FMOVS  F31, total+72(FP)      \
	RET

// LOAD_LEVELS sets v0 and v1 to the next levels at R2.
#define LOAD_LEVELS() \
	VLD1.P 8(R2), [V1.B8] \
	ushll(b8, v1, v1, 0)  \
	ushll(h4, v0, v1, 0)  \
	ushll(h8, v1, v1, 0)

#define LOAD_LEVELS16() \
	VLD1.P 16(R2), [V1.H8] \
	ushll(h4, v0, v1, 0)   \
	ushll(h8, v1, v1, 0)

// LOAD_SUMS sets a and b to the differences between the next running sums at right and at left.
#define LOAD_SUMS(left, right, a, b) \
	VLD1.P 32(left), [V16.S4, V17.S4]  \
	VLD1.P 32(right), [V18.S4, V19.S4] \
	sub(s4, a, v18, v16)               \
	sub(s4, b, v19, v17)

// WEIGH_LANES gives each 16-bit lane of v29 the bit that it stands for.
#define WEIGH_LANES \
	MOVD $0x8040201008040201, R4 \
	VMOV R4, V29.D[0]            \
	ushll(b8, v29, v29, 0)

// STORE_BITS stores the truths in v0 and v1 as the next byte at R0, and loops.
#define STORE_BITS(loop) \
	uzp1(h8, v0, v0, v1)  \
	and(v0, v0, v29)      \
	addv(h8, v0, v0)      \
	VST1.P V0.B[0], 1(R0) \
	SUBS   $8, R1         \
	BNE    loop

// PACK_MEAN is the body of a function, for levels of either depth. It negates the sums.
#define PACK_MEAN(load) \
	MOVD dst_base+0(FP), R0       \
	MOVD levels_base+24(FP), R2   \
	MOVD levels_len+32(FP), R1    \
	MOVD sums_base+48(FP), R5     \
	MOVD counts_base+72(FP), R3   \
	MOVD span+96(FP), R4          \
	ADD  R4<<2, R5, R6            \
	MOVW lo+104(FP), R4           \
	VDUP R4, V30.S4               \
	MOVW spread+108(FP), R4       \
	VDUP R4, V31.S4               \
	WEIGH_LANES                   \
loop:                                 \
	load()                        \
	LOAD_SUMS(R6, R5, v2, v3)     \
	VLD1.P 32(R3), [V4.S4, V5.S4] \
	sub(s4, v0, v0, v30)          \
	sub(s4, v1, v1, v30)          \
	mla(s4, v2, v0, v4)           \
	mla(s4, v3, v1, v5)           \
	mul(s4, v4, v4, v31)          \
	mul(s4, v5, v5, v31)          \
	cmhs(s4, v0, v4, v2)          \
	cmhs(s4, v1, v5, v3)          \
	STORE_BITS(loop)              \
	RET

// SAUVOLA turns four levels into whether they are ink, and uses up its other arguments.
// n is their shares.
#define SAUVOLA(level, sum, square, n) \
	scvtf(level, level)        \
	fmul(sum, sum, n)          \
	fmul(square, square, n)    \
	fmul(n, sum, sum)          \
	fsub(square, square, n)    \
	fmax(square, square, v28)  \
	fmul(sum, sum, v30)        \
	fsub(level, level, v27)    \
	fsub(level, level, sum)    \
	fabs(sum, level)           \
	fmul(level, level, sum)    \
	fmul(n, n, v31)            \
	fmul(n, n, square)         \
	fcmge(level, n, level)

// These are LOAD_SUMS as float32, for sums of either size.
#define NARROW_SUMS(left, right, a, b) \
	LOAD_SUMS(left, right, a, b) \
	scvtf(a, a)                  \
	scvtf(b, b)

#define WIDE_SUMS(left, right, a, b) \
	FOUR_SUMS(left, right); TO_FLOATS(a) \
	FOUR_SUMS(left, right); TO_FLOATS(b)

// FOUR_SUMS sets v16 and v17 to the differences between the next sums of 64 bits.
#define FOUR_SUMS(left, right) \
	VLD1.P 32(left), [V16.D2, V17.D2]  \
	VLD1.P 32(right), [V18.D2, V19.D2] \
	sub(d2, v16, v18, v16)             \
	sub(d2, v17, v19, v17)

#define TO_FLOATS(x) \
	scvtf_double(v16, v16) \
	scvtf_double(v17, v17) \
	fcvtn(s2, x, v16)      \
	fcvtn(s4, x, v17)

// PACK_SAUVOLA is the body of a function, for sums of 1<<shift bytes.
#define PACK_SAUVOLA(load_levels, load_sums, shift) \
	MOVD  dst_base+0(FP), R0       \
	MOVD  levels_base+24(FP), R2   \
	MOVD  levels_len+32(FP), R1    \
	MOVD  sums_base+48(FP), R5     \
	MOVD  squares_base+72(FP), R7  \
	MOVD  shares_base+96(FP), R3   \
	MOVD  span+120(FP), R4         \
	ADD   R4<<shift, R5, R6        \
	ADD   R4<<shift, R7, R8        \
	FMOVS base+128(FP), F30        \
	FMOVS squaredGain+132(FP), F31 \
	FMOVS slack+136(FP), F27       \
	dup(s4, v27, v27, 0)           \
	dup(s4, v30, v30, 0)           \
	dup(s4, v31, v31, 0)           \
	eor(v28, v28, v28)             \
	WEIGH_LANES                    \
loop:                                  \
	load_levels()                  \
	load_sums(R5, R6, v2, v3)      \
	load_sums(R7, R8, v4, v5)      \
	VLD1.P 32(R3), [V6.S4, V7.S4]  \
	SAUVOLA(v0, v2, v4, v6)        \
	SAUVOLA(v1, v3, v5, v7)        \
	STORE_BITS(loop)               \
	RET

// func slideSIMD(sums []uint32, entering, leaving []uint8) (total uint32)
TEXT ·slideSIMD(SB), NOSPLIT, $0-76
	SLIDE(CHANGES8)

// func slide16SIMD(sums []uint32, entering, leaving []uint16) (total uint32)
TEXT ·slide16SIMD(SB), NOSPLIT, $0-76
	SLIDE(CHANGES16)

// func slideSquaresSIMD(sums []uint32, entering, leaving []uint8) (total uint32)
TEXT ·slideSquaresSIMD(SB), NOSPLIT, $0-76
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD entering_base+24(FP), R2
	MOVD leaving_base+48(FP), R3
	eor(v30, v30, v30)
	eor(v31, v31, v31)

loop:
	VLD1.P 8(R2), [V0.B8]
	VLD1.P 8(R3), [V1.B8]
	usubl(b8, v2, v0, v1)
	uaddl(b8, v3, v0, v1)
	smull(h4, v0, v2, v3)
	smull(h8, v1, v2, v3)
	ACCUMULATE
	SUBS   $8, R1
	BNE    loop
	FMOVS  F31, total+72(FP)
	RET

// func packMeanSIMD(dst []uint64, levels []uint8, sums, counts []uint32, span int, lo, spread int32)
TEXT ·packMeanSIMD(SB), NOSPLIT, $0-112
	PACK_MEAN(LOAD_LEVELS)

// func packMean16SIMD(dst []uint64, levels []uint16, sums, counts []uint32, span int, lo, spread int32)
TEXT ·packMean16SIMD(SB), NOSPLIT, $0-112
	PACK_MEAN(LOAD_LEVELS16)

// func packSauvolaSIMD(dst []uint64, levels []uint8, sums, squares []uint32, shares []float32, span int, base, squaredGain, slack float32)
TEXT ·packSauvolaSIMD(SB), NOSPLIT, $0-140
	PACK_SAUVOLA(LOAD_LEVELS, NARROW_SUMS, 2)

// func packSauvolaWideSIMD(dst []uint64, levels []uint16, sums, squares []uint64, shares []float32, span int, base, squaredGain, slack float32)
TEXT ·packSauvolaWideSIMD(SB), NOSPLIT, $0-140
	PACK_SAUVOLA(LOAD_LEVELS16, WIDE_SUMS, 3)

// ACCUMULATE_TWO adds the running sums of the two lanes of x, on top of the total in v31, to those in sums.
#define ACCUMULATE_TWO(x, sums) \
	ext(v4, v30, x, 8)  \
	add(d2, x, x, v4)   \
	add(d2, x, x, v31)  \
	dup(d2, v31, x, 1)  \
	add(d2, sums, sums, x)

// func slideWideSIMD(sums []uint64, entering, leaving []uint16, squares bool) (total uint64)
TEXT ·slideWideSIMD(SB), NOSPLIT, $0-88
	MOVD  sums_base+0(FP), R0
	MOVD  sums_len+8(FP), R1
	MOVD  entering_base+24(FP), R2
	MOVD  leaving_base+48(FP), R3
	MOVBU squares+72(FP), R4
	eor(v30, v30, v30)
	eor(v31, v31, v31)
	SPLAT($1, V5.S4)

loop:
	FMOVD.P 8(R2), F0
	FMOVD.P 8(R3), F1
	usubl(h4, v6, v0, v1)
	CBZ     R4, sum
	uaddl(h4, v5, v0, v1) // the factor that makes a difference one of squares

sum:
	smull(s2, v0, v6, v5)
	smull(s4, v1, v6, v5)
	VLD1    (R0), [V2.D2, V3.D2]
	ACCUMULATE_TWO(v0, v2)
	ACCUMULATE_TWO(v1, v3)
	VST1.P  [V2.D2, V3.D2], 32(R0)
	SUBS    $4, R1
	BNE     loop
	FMOVD   F31, total+80(FP)
	RET

// NEAR_MEAN turns four levels into whether their differences from the mean are within the limits.
#define NEAR_MEAN(x) \
	FOUR_SUMS(R6, R5)             \
	VLD2.P 32(R3), [V4.S4, V5.S4] \
	sub(s4, x, x, v30)            \
	smlal(s2, v16, x, v4)         \
	smlal(s4, v17, x, v4)         \
	smull(s2, v18, v31, v4)       \
	smull(s4, v19, v31, v4)       \
	cmhs(d2, v16, v18, v16)       \
	cmhs(d2, v17, v19, v17)       \
	uzp1(s4, x, v16, v17)

// func packMeanWideSIMD(dst []uint64, levels []uint16, sums, counts []uint64, span int, lo, spread int32)
TEXT ·packMeanWideSIMD(SB), NOSPLIT, $0-112
	MOVD dst_base+0(FP), R0
	MOVD levels_base+24(FP), R2
	MOVD levels_len+32(FP), R1
	MOVD sums_base+48(FP), R5
	MOVD counts_base+72(FP), R3
	MOVD span+96(FP), R4
	ADD  R4<<3, R5, R6
	SPLAT_FIELD(lo+104(FP), V30.S4)
	SPLAT_FIELD(spread+108(FP), V31.S4)
	WEIGH_LANES

loop:
	LOAD_LEVELS16()
	NEAR_MEAN(v0)
	NEAR_MEAN(v1)
	STORE_BITS(loop)
	RET
