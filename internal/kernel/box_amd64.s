//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

#define MEAN(at, y) \
	VMOVDQU    at(R8)(AX*4), y    \
	VPSUBD     at(SI)(AX*4), y, y \
	VCVTDQ2PS  y, y               \
	VCVTDQ2PS  at(BX)(AX*4), Y2   \
	VDIVPS     Y2, y, y           \
	VADDPS     Y9, y, y           \
	VCVTTPS2DQ y, y

// MEANS starts a function, and its loop, which has sixteen means in Y0 and Y1.
#define MEANS \
	MOVQ dst_base+0(FP), DI     \
	MOVQ dst_len+8(FP), CX      \
	MOVQ left_base+24(FP), SI   \
	MOVQ right_base+48(FP), R8  \
	MOVQ counts_base+72(FP), BX \
	SPLAT($0x3f000000, X9, Y9)  \
	BLOCKS(16)                  \
block:                          \
	MEAN(0, Y0)                 \
	MEAN(32, Y1)

// func meanSIMD(dst []uint8, left, right, counts []uint32)
TEXT ·meanSIMD(SB), NOSPLIT, $0-96
	MEANS
	STORE16((DI)(AX*1))
	NEXT_BLOCK(16, block)
	LEAVE

// func mean16SIMD(dst []uint16, left, right, counts []uint32)
TEXT ·mean16SIMD(SB), NOSPLIT, $0-96
	MEANS
	VPACKUSDW Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*2)
	NEXT_BLOCK(16, block)
	LEAVE

// func boxDownSIMD(dst, sums []uint16, entering, leaving []uint8)
TEXT ·boxDownSIMD(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ sums_base+24(FP), SI
	MOVQ entering_base+48(FP), R8
	MOVQ leaving_base+72(FP), R9
	BLOCKS(16)
	PCALIGN $64

block:
	VPMOVZXBW (R8)(AX*1), Y0
	VPMOVZXBW (R9)(AX*1), Y1
	VPADDW    (SI)(AX*2), Y0, Y0
	VPSUBW    Y1, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*2)
	NEXT_BLOCK(16, block)
	LEAVE

#define STORE_MEANS(at, lo, hi) \
	VPMULHUW  Y9, lo, lo    \
	VPMULHUW  Y9, hi, hi    \
	VPMULHUW  Y10, lo, lo   \
	VPMULHUW  Y10, hi, hi   \
	VPACKUSWB hi, lo, lo    \
	VPERMQ    $0xd8, lo, lo \
	VMOVDQU   lo, at(DI)(AX*1)

// func boxAcrossSIMD(dst []uint8, sums []uint16, span, half, scale, shift, step int)
TEXT ·boxAcrossSIMD(SB), NOSPLIT, $0-88
	MOVQ         shift+72(FP), CX
	MOVL         $0x10000, AX
	SHRL         CX, AX
	VMOVD        AX, X10
	VPBROADCASTW X10, Y10 // shifts by multiplying
	VMOVQ        half+56(FP), X8
	VPBROADCASTW X8, Y8
	VMOVQ        scale+64(FP), X9
	VPBROADCASTW X9, Y9
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         sums_base+24(FP), SI
	MOVQ         span+48(FP), BX
	MOVQ         step+80(FP), R10
	ADDQ         R10, R10
	BLOCKS(64)

block:
	LEAQ   (SI)(AX*2), R8
	LEAQ   (R8)(BX*2), R9
	VPADDW (R8), Y8, Y0
	VPADDW 32(R8), Y8, Y1
	VPADDW 64(R8), Y8, Y2
	VPADDW 96(R8), Y8, Y3

column:
	VPADDW (R9), Y0, Y0
	VPADDW 32(R9), Y1, Y1
	VPADDW 64(R9), Y2, Y2
	VPADDW 96(R9), Y3, Y3
	SUBQ   R10, R9
	CMPQ   R9, R8
	JNE    column
	STORE_MEANS(0, Y0, Y1)
	STORE_MEANS(32, Y2, Y3)
	NEXT_BLOCK(64, block)
	LEAVE
