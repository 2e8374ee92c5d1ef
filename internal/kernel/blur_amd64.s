//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// The blurs keep four vectors of sums in Y0 to Y3. They have dst at DI, its length in CX, the
// taps at SI and R13 weights at BX.

// FIRST_TAPS clears the sums, and starts R10 on the weights.
#define FIRST_TAPS \
	VPXOR Y0, Y0, Y0 \
	VPXOR Y1, Y1, Y1 \
	VPXOR Y2, Y2, Y2 \
	VPXOR Y3, Y3, Y3 \
	MOVQ  BX, R10

// NEXT_TAPS moves R8 and R9 towards each other, and loops until they have crossed.
#define NEXT_TAPS(tap, weight, loop) \
	ADDQ $weight, R10 \
	ADDQ $tap, R8     \
	SUBQ $tap, R9     \
	CMPQ R8, R9       \
	JLS  loop

// ROWS points R8 to the first slice header at SI, and R9 to the last.
#define ROWS \
	MOVQ   SI, R8       \
	IMUL3Q $48, R13, R9 \
	LEAQ   -48(SI)(R9*1), R9

// DOWN adds 32 pixels of the rows at R11 and R12 to two sums, in the order of unpacking.
#define DOWN(at, lo, hi) \
	VMOVDQU    at(R11)(AX*1), Y4 \
	VMOVDQU    at(R12)(AX*1), Y5 \
	VPUNPCKHBW Y5, Y4, Y6        \
	VPUNPCKLBW Y5, Y4, Y4        \
	VPMADDUBSW Y9, Y4, Y4        \
	VPMADDUBSW Y9, Y6, Y6        \
	VPMULHRSW  Y8, Y4, Y4        \
	VPMULHRSW  Y8, Y6, Y6        \
	VPADDW     Y4, lo, lo        \
	VPADDW     Y6, hi, hi

#define STORE_DOWN(at, lo, hi) \
	VPERM2I128 $0x20, hi, lo, Y4 \
	VPERM2I128 $0x31, hi, lo, Y5 \
	VMOVDQU    Y4, at(DI)(AX*2)  \
	VMOVDQU    Y5, (at+32)(DI)(AX*2)

// func blurDownSIMD(dst []int16, rows [][]uint8, weights []int16)
TEXT ·blurDownSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ rows_base+24(FP), SI
	MOVQ weights_base+48(FP), BX
	MOVQ weights_len+56(FP), R13
	SPLAT($(0x01010101<<const_blurBits), X9, Y9)
	BLOCKS(64)

block:
	FIRST_TAPS
	ROWS

taps:
	MOVQ         (R8), R11
	MOVQ         (R9), R12
	VPBROADCASTW (R10), Y8
	DOWN(0, Y0, Y1)
	DOWN(32, Y2, Y3)
	NEXT_TAPS(24, 2, taps)
	STORE_DOWN(0, Y0, Y1)
	STORE_DOWN(64, Y2, Y3)
	NEXT_BLOCK(64, block)
	LEAVE

#define ACROSS(at, sum) \
	VMOVDQU   at(R8), Y4     \
	VPADDW    at(R9), Y4, Y4 \
	VPMULHRSW Y8, Y4, Y4     \
	VPADDW    Y4, sum, sum

#define STORE_ACROSS(at, lo, hi) \
	VPMULHRSW Y9, lo, lo    \
	VPMULHRSW Y9, hi, hi    \
	VPACKUSWB hi, lo, lo    \
	VPERMQ    $0xd8, lo, lo \
	VMOVDQU   lo, at(DI)(AX*1)

// func blurAcrossSIMD(dst []uint8, sums, weights []int16)
TEXT ·blurAcrossSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ sums_base+24(FP), SI
	MOVQ weights_base+48(FP), BX
	MOVQ weights_len+56(FP), R13
	SPLAT($(0x80008000>>const_blurBits), X9, Y9)
	BLOCKS(64)

block:
	FIRST_TAPS
	LEAQ (SI)(AX*2), R8
	LEAQ -4(R8)(R13*4), R9

taps:
	VPBROADCASTW (R10), Y8
	ACROSS(0, Y0)
	ACROSS(32, Y1)
	ACROSS(64, Y2)
	ACROSS(96, Y3)
	NEXT_TAPS(2, 2, taps)
	STORE_ACROSS(0, Y0, Y1)
	STORE_ACROSS(32, Y2, Y3)
	NEXT_BLOCK(64, block)
	LEAVE

#define DOWN16(at, sum) \
	VPMOVZXWD at(R11)(AX*2), Y4 \
	VPMOVZXWD at(R12)(AX*2), Y5 \
	VPADDD    Y5, Y4, Y4        \
	VCVTDQ2PS Y4, Y4            \
	VMULPS    Y8, Y4, Y4        \
	VADDPS    Y4, sum, sum

// func blurDown16SIMD(dst []float32, rows [][]uint16, weights []float32)
TEXT ·blurDown16SIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ rows_base+24(FP), SI
	MOVQ weights_base+48(FP), BX
	MOVQ weights_len+56(FP), R13
	BLOCKS(32)

block:
	FIRST_TAPS
	ROWS

taps:
	MOVQ         (R8), R11
	MOVQ         (R9), R12
	VBROADCASTSS (R10), Y8
	DOWN16(0, Y0)
	DOWN16(16, Y1)
	DOWN16(32, Y2)
	DOWN16(48, Y3)
	NEXT_TAPS(24, 4, taps)
	VMOVUPS Y0, (DI)(AX*4)
	VMOVUPS Y1, 32(DI)(AX*4)
	VMOVUPS Y2, 64(DI)(AX*4)
	VMOVUPS Y3, 96(DI)(AX*4)
	NEXT_BLOCK(32, block)
	LEAVE

#define ACROSS16(at, sum) \
	VMOVUPS at(R8), Y4     \
	VADDPS  at(R9), Y4, Y4 \
	VMULPS  Y8, Y4, Y4     \
	VADDPS  Y4, sum, sum

// ROUND makes whole numbers of y. Y9 is a half.
#define ROUND(y) \
	VADDPS     Y9, y, y \
	VCVTTPS2DQ y, y

#define STORE_ACROSS16(at, lo, hi) \
	ROUND(lo)               \
	ROUND(hi)               \
	VPACKUSDW hi, lo, lo    \
	VPERMQ    $0xd8, lo, lo \
	VMOVDQU   lo, at(DI)(AX*2)

// func blurAcross16SIMD(dst []uint16, sums, weights []float32)
TEXT ·blurAcross16SIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ sums_base+24(FP), SI
	MOVQ weights_base+48(FP), BX
	MOVQ weights_len+56(FP), R13
	SPLAT($0x3f000000, X9, Y9)
	BLOCKS(32)

block:
	FIRST_TAPS
	LEAQ (SI)(AX*4), R8
	LEAQ -8(R8)(R13*8), R9

taps:
	VBROADCASTSS (R10), Y8
	ACROSS16(0, Y0)
	ACROSS16(32, Y1)
	ACROSS16(64, Y2)
	ACROSS16(96, Y3)
	NEXT_TAPS(4, 4, taps)
	STORE_ACROSS16(0, Y0, Y1)
	STORE_ACROSS16(32, Y2, Y3)
	NEXT_BLOCK(32, block)
	LEAVE
