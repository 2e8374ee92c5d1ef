//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// BEYOND tells in y which of the next coordinates at a pointer lie outside a span.
#define BEYOND(pointer, start, length, y) \
	VMOVDQU  (pointer)(AX*4), y \
	VPSUBD   start, y, y        \
	VPMAXUD  length, y, Y2      \
	VPCMPEQD Y2, y, y

// func outsideSIMD(dst []byte, xs, ys []int32, spans *[2]Span)
TEXT ·outsideSIMD(SB), NOSPLIT, $0-80
	MOVQ         dst_base+0(FP), DI
	MOVQ         xs_base+24(FP), SI
	MOVQ         xs_len+32(FP), CX
	MOVQ         ys_base+48(FP), DX
	MOVQ         spans+72(FP), BX
	VPBROADCASTD (BX), Y8
	VPBROADCASTD 4(BX), Y9
	VPBROADCASTD 8(BX), Y10
	VPBROADCASTD 12(BX), Y11
	XORL         AX, AX

loop:
	BEYOND(SI, Y8, Y9, Y0)
	BEYOND(DX, Y10, Y11, Y1)
	VPOR      Y1, Y0, Y0
	VMOVMSKPS Y0, BX
	MOVB      BX, (DI)
	INCQ      DI
	ADDQ      $8, AX
	CMPQ      AX, CX
	JB        loop
	LEAVE
