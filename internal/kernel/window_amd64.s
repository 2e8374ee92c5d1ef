//go:build !purego

#include "textflag.h"

// func dotWindowSIMD(a, b *float32, stride, w, h int) float32
// w is a multiple of 8. Each row has a sum of its own, so that rows overlap in the pipeline.
TEXT ·dotWindowSIMD(SB), NOSPLIT, $0-44
	MOVQ   a+0(FP), SI
	MOVQ   b+8(FP), DI
	MOVQ   stride+16(FP), BX
	MOVQ   w+24(FP), CX
	MOVQ   h+32(FP), DX
	VXORPS Y0, Y0, Y0

row:
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

eight:
	VMOVUPS     (SI)(AX*4), Y2
	VFMADD231PS (DI)(AX*4), Y2, Y1
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         eight
	VADDPS      Y1, Y0, Y0
	LEAQ        (SI)(BX*4), SI
	LEAQ        (DI)(BX*4), DI
	DECQ        DX
	JNZ         row

	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VZEROUPPER
	MOVSS        X0, ret+40(FP)
	RET
