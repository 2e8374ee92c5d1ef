//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

DATA rayLanes<>+0(SB)/8, $0x0706050403020100
GLOBL rayLanes<>(SB), RODATA|NOPTR, $8

// func raySIMD(xs, ys []int32, r *Ray)
TEXT ·raySIMD(SB), NOSPLIT, $0-56
	MOVQ         xs_base+0(FP), DI
	MOVQ         xs_len+8(FP), CX
	MOVQ         ys_base+24(FP), BX
	MOVQ         r+48(FP), SI
	VPMOVZXBD    rayLanes<>(SB), Y8
	VPBROADCASTD Ray_X(SI), Y9
	VPBROADCASTD Ray_Y(SI), Y10
	VBROADCASTSS Ray_DX(SI), Y11
	VBROADCASTSS Ray_DY(SI), Y12
	VBROADCASTSS Ray_Recede(SI), Y13
	SPLAT($0x3f800000, X14, Y14) // 1.0
	BLOCKS(8)

loop:
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPADDD       Y8, Y0, Y0
	VCVTDQ2PS    Y0, Y0
	VMULPS       Y13, Y0, Y1
	VADDPS       Y14, Y1, Y1
	VDIVPS       Y1, Y0, Y0
	VMULPS       Y11, Y0, Y1
	VMULPS       Y12, Y0, Y2
	VCVTTPS2DQ   Y1, Y1
	VCVTTPS2DQ   Y2, Y2
	VPADDD       Y9, Y1, Y1
	VPADDD       Y10, Y2, Y2
	VMOVDQU      Y1, (DI)(AX*4)
	VMOVDQU      Y2, (BX)(AX*4)
	NEXT_BLOCK(8, loop)
	VZEROUPPER
	RET
