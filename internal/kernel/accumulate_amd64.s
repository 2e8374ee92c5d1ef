//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// func accumulateSIMD(dst []int32, src []int16)
TEXT ·accumulateSIMD(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	XORL AX, AX

loop:
	VPMOVSXWD (SI)(AX*2), Y0
	VPMOVSXWD 16(SI)(AX*2), Y1
	VPADDD    (DI)(AX*4), Y0, Y0
	VPADDD    32(DI)(AX*4), Y1, Y1
	VMOVDQU   Y0, (DI)(AX*4)
	VMOVDQU   Y1, 32(DI)(AX*4)
	ADDQ      $16, AX
	CMPQ      AX, CX
	JB        loop
	LEAVE
