//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// The loops take eight pixels at a time, with their index in AX and their number in CX.

// ACCUMULATE adds the running sums of the lanes of Y0, on top of the total in Y15, to
// those at DI. The total grows apart from them, so that the next step need not wait.
// Y13 is secondLane, and Y14 zero.
#define ACCUMULATE \
	VPSLLQ     $32, Y0, Y1         \
	VPADDD     Y1, Y0, Y0          \
	VPSHUFB    Y13, Y0, Y1         \
	VPADDD     Y1, Y0, Y0          \
	VPSHUFD    $0xff, Y0, Y1       \
	VPERM2I128 $0x01, Y1, Y1, Y2   \
	VPADDD     (DI)(AX*4), Y15, Y3 \
	VPBLENDD   $0xf0, Y2, Y14, Y4  \
	VPADDD     Y2, Y1, Y1          \
	VPADDD     Y4, Y0, Y0          \
	VPADDD     Y1, Y15, Y15        \
	VPADDD     Y3, Y0, Y0          \
	VMOVDQU    Y0, (DI)(AX*4)

// The shuffle that copies the second of four lanes to the last two, and clears the first two.
DATA secondLane<>+0(SB)/8, $0x8080808080808080
DATA secondLane<>+8(SB)/8, $0x0706050407060504
GLOBL secondLane<>(SB), RODATA|NOPTR, $16

#define START_SLIDING \
	VBROADCASTI128 secondLane<>(SB), Y13 \
	VPXOR          Y14, Y14, Y14         \
	VPXOR          Y15, Y15, Y15         \
	XORL           AX, AX

// SLIDE is the body of a function, for levels of either depth.
#define SLIDE(widen, size) \
	MOVQ sums_base+0(FP), DI      \
	MOVQ sums_len+8(FP), CX       \
	MOVQ entering_base+24(FP), SI \
	MOVQ leaving_base+48(FP), DX  \
	START_SLIDING                 \
loop:                                 \
	widen     (SI)(AX*size), Y0   \
	widen     (DX)(AX*size), Y1   \
	VPSUBD    Y1, Y0, Y0          \
	ACCUMULATE                    \
	ADDQ      $8, AX              \
	CMPQ      AX, CX              \
	JB        loop                \
	VMOVD     X15, AX             \
	MOVL      AX, total+72(FP)    \
	LEAVE

// STORE_BITS stores the signs of the lanes of Y0 as the next byte at DI, and loops.
#define STORE_BITS(loop) \
	VMOVMSKPS Y0, BX   \
	MOVB      BX, (DI) \
	INCQ      DI       \
	ADDQ      $8, AX   \
	CMPQ      AX, CX   \
	JB        loop

// PACK_MEAN is the body of a function, for levels of either depth.
#define PACK_MEAN(widen, size) \
	MOVQ dst_base+0(FP), DI         \
	MOVQ levels_base+24(FP), SI     \
	MOVQ levels_len+32(FP), CX      \
	MOVQ sums_base+48(FP), R8       \
	MOVQ counts_base+72(FP), DX     \
	MOVQ span+96(FP), R9            \
	LEAQ (R8)(R9*4), R9             \
	SPLAT(lo+104(FP), X14, Y14)     \
	SPLAT(spread+108(FP), X15, Y15) \
	XORL AX, AX                     \
loop:                                   \
	widen     (SI)(AX*size), Y0     \
	VMOVDQU   (DX)(AX*4), Y1        \
	VPSUBD    Y14, Y0, Y0           \
	VPMULLD   Y1, Y0, Y0            \
	VPMULLD   Y1, Y15, Y1           \
	VPADDD    (R8)(AX*4), Y0, Y0    \
	VPSUBD    (R9)(AX*4), Y0, Y0    \
	VPMINUD   Y0, Y1, Y1            \
	VPCMPEQD  Y0, Y1, Y0            \
	STORE_BITS(loop)                \
	LEAVE

// These set Y0 to the next levels, and Y1 and Y2 to their sums and sums of squares as float32.
#define LOAD_NARROW() \
	VPMOVZXBD (SI)(AX*1), Y0      \
	VMOVDQU   (R9)(AX*4), Y1      \
	VPSUBD    (R8)(AX*4), Y1, Y1  \
	VMOVDQU   (R11)(AX*4), Y2     \
	VPSUBD    (R10)(AX*4), Y2, Y2 \
	VCVTDQ2PS Y1, Y1              \
	VCVTDQ2PS Y2, Y2

#define LOAD_WIDE() \
	VPMOVZXWD   (SI)(AX*2), Y0     \
	FOUR_SUMS(0, R8, R9, X1)       \
	FOUR_SUMS(32, R8, R9, X5)      \
	VINSERTF128 $1, X5, Y1, Y1     \
	FOUR_SUMS(0, R10, R11, X2)     \
	FOUR_SUMS(32, R10, R11, X5)    \
	VINSERTF128 $1, X5, Y2, Y2

// FOUR_SUMS converts differences by making them the mantissa of 2⁵², which Y10 holds.
#define FOUR_SUMS(at, left, right, x) \
	VMOVDQU    at(right)(AX*8), Y4    \
	VPSUBQ     at(left)(AX*8), Y4, Y4 \
	VPOR       Y10, Y4, Y4            \
	VSUBPD     Y10, Y4, Y4            \
	VCVTPD2PSY Y4, x

// PACK_SAUVOLA is the body of a function, for sums of either size. It takes the mean into Y1,
// the variance into Y2, and the level's excess into Y0.
#define PACK_SAUVOLA(load, size) \
	MOVQ         dst_base+0(FP), DI       \
	MOVQ         levels_base+24(FP), SI   \
	MOVQ         levels_len+32(FP), CX    \
	MOVQ         sums_base+48(FP), R8     \
	MOVQ         squares_base+72(FP), R10 \
	MOVQ         shares_base+96(FP), DX   \
	MOVQ         span+120(FP), BX         \
	LEAQ         (R8)(BX*size), R9        \
	LEAQ         (R10)(BX*size), R11      \
	VBROADCASTSS base+128(FP), Y14        \
	VBROADCASTSS squaredGain+132(FP), Y15 \
	VBROADCASTSS slack+136(FP), Y11       \
	SPLAT($0x7fffffff, X13, Y13)          \
	VPXOR        Y12, Y12, Y12            \
	XORL         AX, AX                   \
loop:                                         \
	load()                                \
	VMOVUPS   (DX)(AX*4), Y3              \
	VCVTDQ2PS Y0, Y0                      \
	VMULPS    Y3, Y1, Y1                  \
	VMULPS    Y3, Y2, Y2                  \
	VMULPS    Y1, Y1, Y3                  \
	VSUBPS    Y3, Y2, Y2                  \
	VMAXPS    Y12, Y2, Y2                 \
	VMULPS    Y14, Y1, Y1                 \
	VSUBPS    Y11, Y0, Y0                 \
	VSUBPS    Y1, Y0, Y0                  \
	VANDPS    Y13, Y0, Y1                 \
	VMULPS    Y1, Y0, Y0                  \
	VMULPS    Y15, Y3, Y3                 \
	VMULPS    Y2, Y3, Y3                  \
	VCMPPS    $2, Y3, Y0, Y0              \
	STORE_BITS(loop)                      \
	LEAVE

// func slideSIMD(sums []uint32, entering, leaving []uint8) (total uint32)
TEXT ·slideSIMD(SB), NOSPLIT, $0-76
	SLIDE(VPMOVZXBD, 1)

// func slide16SIMD(sums []uint32, entering, leaving []uint16) (total uint32)
TEXT ·slide16SIMD(SB), NOSPLIT, $0-76
	SLIDE(VPMOVZXWD, 2)

// func slideSquaresSIMD(sums []uint32, entering, leaving []uint8) (total uint32)
TEXT ·slideSquaresSIMD(SB), NOSPLIT, $0-76
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), CX
	MOVQ entering_base+24(FP), SI
	MOVQ leaving_base+48(FP), DX
	START_SLIDING

loop:
	VPMOVZXBD (SI)(AX*1), Y0
	VPMOVZXBD (DX)(AX*1), Y1
	VPMULLW   Y0, Y0, Y0
	VPMULLW   Y1, Y1, Y1
	VPSUBD    Y1, Y0, Y0
	ACCUMULATE
	ADDQ      $8, AX
	CMPQ      AX, CX
	JB        loop
	VMOVD     X15, AX
	MOVL      AX, total+72(FP)
	LEAVE

// func packMeanSIMD(dst []uint64, levels []uint8, sums, counts []uint32, span int, lo, spread int32)
TEXT ·packMeanSIMD(SB), NOSPLIT, $0-112
	PACK_MEAN(VPMOVZXBD, 1)

// func packMean16SIMD(dst []uint64, levels []uint16, sums, counts []uint32, span int, lo, spread int32)
TEXT ·packMean16SIMD(SB), NOSPLIT, $0-112
	PACK_MEAN(VPMOVZXWD, 2)

// func packSauvolaSIMD(dst []uint64, levels []uint8, sums, squares []uint32, shares []float32, span int, base, squaredGain, slack float32)
TEXT ·packSauvolaSIMD(SB), NOSPLIT, $0-140
	PACK_SAUVOLA(LOAD_NARROW, 4)

// func packSauvolaWideSIMD(dst []uint64, levels []uint16, sums, squares []uint64, shares []float32, span int, base, squaredGain, slack float32)
TEXT ·packSauvolaWideSIMD(SB), NOSPLIT, $0-140
	SPLAT($0x43300000, X10, Y10)
	VPSLLQ $32, Y10, Y10
	PACK_SAUVOLA(LOAD_WIDE, 8)

// func slideWideSIMD(sums []uint64, entering, leaving []uint16, squares bool) (total uint64)
TEXT ·slideWideSIMD(SB), NOSPLIT, $0-88
	MOVQ    sums_base+0(FP), DI
	MOVQ    sums_len+8(FP), CX
	MOVQ    entering_base+24(FP), SI
	MOVQ    leaving_base+48(FP), DX
	MOVBLZX squares+72(FP), BX
	START_SLIDING

loop:
	VPMOVZXWQ (SI)(AX*2), Y0
	VPMOVZXWQ (DX)(AX*2), Y1
	TESTL     BX, BX
	JZ        sum
	VPMULUDQ  Y0, Y0, Y0
	VPMULUDQ  Y1, Y1, Y1

sum:
	VPSUBQ     Y1, Y0, Y0
	VPSLLDQ    $8, Y0, Y1
	VPADDQ     Y1, Y0, Y0
	VPSHUFD    $0xee, Y0, Y1
	VPERM2I128 $0x01, Y1, Y1, Y2
	VPADDQ     (DI)(AX*8), Y15, Y3
	VPBLENDD   $0xf0, Y2, Y14, Y4
	VPADDQ     Y2, Y1, Y1
	VPADDQ     Y4, Y0, Y0
	VPADDQ     Y1, Y15, Y15
	VPADDQ     Y3, Y0, Y0
	VMOVDQU    Y0, (DI)(AX*8)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JB         loop
	VMOVQ      X15, total+80(FP)
	LEAVE

// OFF_MEAN sets a bit for each of four levels, from the i-th on, whose difference from the mean is
// outside the limits: either how far it is above the lower or below the upper is negative.
#define OFF_MEAN(i, bits) \
	VPMOVZXWQ (2*i)(SI)(AX*2), Y0     \
	VMOVDQU   (8*i)(DX)(AX*8), Y1     \
	VPSUBD    Y14, Y0, Y0             \
	VPMULDQ   Y1, Y0, Y0              \
	VPMULDQ   Y1, Y15, Y1             \
	VPADDQ    (8*i)(R8)(AX*8), Y0, Y0 \
	VPSUBQ    (8*i)(R9)(AX*8), Y0, Y0 \
	VPSUBQ    Y0, Y1, Y1              \
	VPOR      Y0, Y1, Y0              \
	VMOVMSKPD Y0, bits

// func packMeanWideSIMD(dst []uint64, levels []uint16, sums, counts []uint64, span int, lo, spread int32)
TEXT ·packMeanWideSIMD(SB), NOSPLIT, $0-112
	MOVQ dst_base+0(FP), DI
	MOVQ levels_base+24(FP), SI
	MOVQ levels_len+32(FP), CX
	MOVQ sums_base+48(FP), R8
	MOVQ counts_base+72(FP), DX
	MOVQ span+96(FP), R9
	LEAQ (R8)(R9*8), R9
	SPLAT(lo+104(FP), X14, Y14)
	SPLAT(spread+108(FP), X15, Y15)
	XORL AX, AX

loop:
	OFF_MEAN(0, BX)
	OFF_MEAN(4, R10)
	SHLL $4, R10
	ORL  R10, BX
	NOTL BX
	MOVB BX, (DI)
	INCQ DI
	ADDQ $8, AX
	CMPQ AX, CX
	JB   loop
	LEAVE
