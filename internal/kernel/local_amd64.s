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
	MOVQ         dst_base+0(FP), DI
	MOVQ         levels_base+24(FP), SI
	MOVQ         levels_len+32(FP), CX
	MOVQ         sums_base+48(FP), R8
	MOVQ         squares_base+72(FP), R10
	MOVQ         shares_base+96(FP), DX
	MOVQ         span+120(FP), BX
	LEAQ         (R8)(BX*4), R9
	LEAQ         (R10)(BX*4), R11
	VBROADCASTSS base+128(FP), Y14
	VBROADCASTSS squaredGain+132(FP), Y15
	VBROADCASTSS slack+136(FP), Y11
	SPLAT($0x7fffffff, X13, Y13)
	VPXOR        Y12, Y12, Y12
	XORL         AX, AX

loop:
	VMOVDQU   (R9)(AX*4), Y1
	VPSUBD    (R8)(AX*4), Y1, Y1
	VMOVDQU   (R11)(AX*4), Y2
	VPSUBD    (R10)(AX*4), Y2, Y2
	VPMOVZXBD (SI)(AX*1), Y0
	VMOVUPS   (DX)(AX*4), Y3
	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VCVTDQ2PS Y2, Y2
	VMULPS    Y3, Y1, Y1          // the mean
	VMULPS    Y3, Y2, Y2
	VMULPS    Y1, Y1, Y3
	VSUBPS    Y3, Y2, Y2
	VMAXPS    Y12, Y2, Y2         // the variance
	VMULPS    Y14, Y1, Y1
	VSUBPS    Y11, Y0, Y0
	VSUBPS    Y1, Y0, Y0          // the excess
	VANDPS    Y13, Y0, Y1
	VMULPS    Y1, Y0, Y0
	VMULPS    Y15, Y3, Y3
	VMULPS    Y2, Y3, Y3
	VCMPPS    $2, Y3, Y0, Y0      // at most
	STORE_BITS(loop)
	LEAVE
