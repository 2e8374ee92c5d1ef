//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// func packHSVSIMD(dst []uint64, src []byte, c *HSVRange) (opaque bool)
// No colour is negative, so floats compare as whole numbers do.
TEXT ·packHSVSIMD(SB), NOSPLIT, $0-57
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	ADDQ         SI, CX
	MOVQ         c+48(FP), BX
	SPLAT($0xff, X7, Y7)
	SPLAT($1, X8, Y8)
	SPLAT($0x42700000, X9, Y9) // 60
	VBROADCASTSS HSVRange_HueLo(BX), Y10
	VBROADCASTSS HSVRange_HueHi(BX), Y11
	VBROADCASTSS HSVRange_SaturationLo(BX), Y12
	VBROADCASTSS HSVRange_SaturationHi(BX), Y13
	VBROADCASTSS HSVRange_ValueLo(BX), Y14
	VBROADCASTSS HSVRange_ValueHi(BX), Y15
	VPCMPGTD     Y11, Y10, Y0
	VMOVMSKPS    Y0, R8 // whether the range goes through red
	MOVQ         $-1, R9

block:
	MOVQ    (SI), R10
	ANDQ    8(SI), R10
	ANDQ    16(SI), R10
	ANDQ    24(SI), R10
	ANDQ    R10, R9
	VMOVDQU (SI), Y0
	VPSRLD  $8, Y0, Y1
	VPSRLD  $16, Y0, Y2
	VPAND   Y7, Y0, Y0
	VPAND   Y7, Y1, Y1
	VPAND   Y7, Y2, Y2
	VPMAXSD Y1, Y0, Y3
	VPMINSD Y1, Y0, Y4
	VPMAXSD Y2, Y3, Y3
	VPMINSD Y2, Y4, Y4
	VPSUBD  Y4, Y3, Y4 // the chroma

	// Y5 is the hue in sixths of a turn, times the chroma, less twice the chroma.
	VPSUBD    Y1, Y0, Y5
	VPADDD    Y4, Y5, Y5
	VPADDD    Y4, Y5, Y5
	VPCMPEQD  Y3, Y1, Y6
	VPSUBD    Y2, Y1, Y1
	VPSUBD    Y0, Y2, Y2
	VBLENDVPS Y6, Y2, Y5, Y5
	VPADDD    Y4, Y4, Y2
	VPADDD    Y2, Y5, Y5     // now in full
	VPSLLD    $2, Y4, Y6
	VPADDD    Y2, Y6, Y6
	VPADDD    Y1, Y6, Y6
	VPMINUD   Y6, Y1, Y1     // a whole turn more, if negative
	VPCMPEQD  Y3, Y0, Y6
	VBLENDVPS Y6, Y1, Y5, Y5

	VPMAXSD   Y8, Y4, Y0
	VPMAXSD   Y8, Y3, Y1
	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VCVTDQ2PS Y3, Y3
	VCVTDQ2PS Y4, Y4
	VCVTDQ2PS Y5, Y5
	VMULPS    Y9, Y5, Y5
	VDIVPS    Y0, Y5, Y5
	VDIVPS    Y1, Y4, Y4

	VPCMPGTD  Y5, Y10, Y0
	VPCMPGTD  Y11, Y5, Y5
	VPXOR     Y5, Y0, Y0
	VPCMPGTD  Y4, Y12, Y1
	VPCMPGTD  Y13, Y4, Y4
	VPCMPGTD  Y3, Y14, Y2
	VPCMPGTD  Y15, Y3, Y3
	VPOR      Y4, Y1, Y1
	VPOR      Y3, Y2, Y2
	VPOR      Y2, Y1, Y1
	VMOVMSKPS Y0, AX
	VMOVMSKPS Y1, DX
	XORL      R8, AX
	ORL       DX, AX
	NOTL      AX
	MOVB      AX, (DI)
	INCQ      DI
	ADDQ      $32, SI
	CMPQ      SI, CX
	JB        block

	MOVQ  $0xff000000ff000000, AX
	ANDNQ AX, R9, AX
	SETEQ opaque+56(FP)
	LEAVE
