//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

#define TO_FLOATS(widen, size) \
	BLOCKS(8)                    \
block:                           \
	widen     (SI)(AX*size), Y0  \
	VCVTDQ2PS Y0, Y0             \
	VMOVUPS   Y0, (DI)(AX*4)     \
	NEXT_BLOCK(8, block)         \
	LEAVE

// func toFloatsSIMD(dst []float32, src []uint8)
TEXT ·toFloatsSIMD(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	TO_FLOATS(VPMOVZXBD, 1)

// func toFloats16SIMD(dst []float32, src []uint16)
TEXT ·toFloats16SIMD(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	TO_FLOATS(VPMOVZXWD, 2)

#define DIFFERENCE(a, b, y) \
	VMOVUPS a(AX*4), y \
	VSUBPS  b(AX*4), y, y

// func sobelRowSIMD(dx, dy, squares, a, b, c []float32)
TEXT ·sobelRowSIMD(SB), NOSPLIT, $0-144
	MOVQ dx_base+0(FP), DI
	MOVQ dx_len+8(FP), CX
	MOVQ dy_base+24(FP), SI
	MOVQ squares_base+48(FP), BX
	MOVQ a_base+72(FP), R8
	MOVQ b_base+96(FP), R9
	MOVQ c_base+120(FP), R10
	SPLAT($0x40000000, X9, Y9) // 2
	BLOCKS(8)

block:
	DIFFERENCE(8(R10), (R8), Y0)
	DIFFERENCE(8(R8), (R10), Y1)
	DIFFERENCE(8(R9), (R9), Y2)
	DIFFERENCE(4(R10), 4(R8), Y3)
	VADDPS      Y1, Y0, Y4
	VSUBPS      Y1, Y0, Y5
	VFMADD231PS Y9, Y2, Y4
	VFMADD231PS Y9, Y3, Y5
	VMOVUPS     Y4, (DI)(AX*4)
	VMOVUPS     Y5, (SI)(AX*4)
	VMULPS      Y4, Y4, Y4
	VMULPS      Y5, Y5, Y5
	VADDPS      Y5, Y4, Y4
	VMOVUPS     Y4, (BX)(AX*4)
	NEXT_BLOCK(8, block)
	LEAVE

// func lengthsSIMD(dst []uint16, squares []float32)
TEXT ·lengthsSIMD(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ squares_base+24(FP), SI
	SPLAT($2, X9, Y9)
	BLOCKS(8)

block:
	VSQRTPS      (SI)(AX*4), Y0
	VCVTTPS2DQ   Y0, Y0
	VPADDD       Y9, Y0, Y0
	VPSRLD       $2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VMOVDQU      X0, (DI)(AX*2)
	NEXT_BLOCK(8, block)
	LEAVE

#define LESS     $1
#define AT_LEAST $13
#define ABOVE    $14

// PEAK sets y where Y0 is above one neighbour, and compares as given with the other.
#define PEAK(first, test, second, y) \
	VCMPPS ABOVE, first(AX*4), Y0, y  \
	VCMPPS test, second(AX*4), Y0, Y8 \
	VANDPS Y8, y, y

// func maximaSIMD(weak, strong []uint64, dx, dy, above, here, below []float32, low, high, tangent float32)
TEXT ·maximaSIMD(SB), NOSPLIT, $0-180
	MOVQ         weak_base+0(FP), DI
	MOVQ         strong_base+24(FP), SI
	MOVQ         dx_base+48(FP), R11
	MOVQ         dx_len+56(FP), CX
	MOVQ         dy_base+72(FP), R12
	MOVQ         above_base+96(FP), R8
	MOVQ         here_base+120(FP), R9
	MOVQ         below_base+144(FP), R10
	VBROADCASTSS low+168(FP), Y12
	VBROADCASTSS high+172(FP), Y13
	VBROADCASTSS tangent+176(FP), Y14
	SPLAT($0x7fffffff, X15, Y15)
	XORL         AX, AX

block:
	VMOVUPS   4(R9)(AX*4), Y0
	VCMPPS    ABOVE, Y12, Y0, Y1
	VMOVMSKPS Y1, BX
	MOVL      BX, DX
	TESTL     BX, BX
	JZ        store

	VMOVUPS   (R11)(AX*4), Y2
	VMOVUPS   (R12)(AX*4), Y3
	VXORPS    Y3, Y2, Y4
	PEAK((R8), ABOVE, 8(R10), Y5)
	PEAK(8(R8), ABOVE, (R10), Y6)
	VBLENDVPS Y4, Y6, Y5, Y5
	VANDPS    Y15, Y2, Y2
	VANDPS    Y15, Y3, Y3
	VMULPS    Y14, Y3, Y4
	VCMPPS    LESS, Y4, Y2, Y4
	PEAK(4(R8), AT_LEAST, 4(R10), Y6)
	VBLENDVPS Y4, Y6, Y5, Y5
	VMULPS    Y14, Y2, Y4
	VCMPPS    LESS, Y4, Y3, Y4
	PEAK((R9), AT_LEAST, 8(R9), Y6)
	VBLENDVPS Y4, Y6, Y5, Y5
	VMOVMSKPS Y5, DX
	ANDL      DX, BX
	VCMPPS    ABOVE, Y13, Y0, Y1
	VMOVMSKPS Y1, DX
	ANDL      BX, DX

store:
	MOVB BX, (DI)
	MOVB DX, (SI)
	INCQ DI
	INCQ SI
	ADDQ $8, AX
	CMPQ AX, CX
	JB   block
	LEAVE
