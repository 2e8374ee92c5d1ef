//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

DATA laneBit<>+0(SB)/8, $0x8040201008040201
GLOBL laneBit<>(SB), RODATA|NOPTR, $8

// func recedeSIMD(dst, before []float32, row []uint64)
TEXT ·recedeSIMD(SB), NOSPLIT, $0-72
	MOVQ      dst_base+0(FP), DI
	MOVQ      dst_len+8(FP), CX
	MOVQ      before_base+24(FP), SI
	MOVQ      row_base+48(FP), DX
	VPMOVZXBD laneBit<>(SB), Y14
	SPLAT($0x3f800000, X15, Y15)     // 1.0
	XORL      AX, AX

loop:
	VPBROADCASTB (DX), Y0
	VPAND        Y14, Y0, Y0
	VPCMPEQD     Y14, Y0, Y0
	VADDPS       (SI)(AX*4), Y15, Y1
	VPAND        Y1, Y0, Y0
	VMOVDQU      Y0, (DI)(AX*4)
	INCQ         DX
	ADDQ         $8, AX
	CMPQ         AX, CX
	JB           loop
	LEAVE

// func approachSIMD(columns, row []float32, sites []site)
TEXT ·approachSIMD(SB), NOSPLIT, $0-72
	MOVQ      columns_base+0(FP), DI
	MOVQ      columns_len+8(FP), CX
	MOVQ      row_base+24(FP), SI
	MOVQ      sites_base+48(FP), DX
	IMUL3Q    $-4, CX, R8
	ADDQ      SI, R8                 // the next row, which is the one above
	SPLAT($const_far, X14, Y14)
	VCVTDQ2PS Y14, Y14
	SPLAT($0x3f800000, X15, Y15)     // 1.0
	XORL      AX, AX

loop:
	PREFETCHT0 (R8)(AX*4)
	VADDPS     (DI)(AX*4), Y15, Y0
	VMINPS     (SI)(AX*4), Y0, Y0
	VMOVUPS    Y0, (DI)(AX*4)
	VMINPS     Y14, Y0, Y0
	VCVTTPS2DQ Y0, Y0
	VPSLLD     $16, Y0, Y0
	VPBLENDW   $0x55, (DX)(AX*4), Y0, Y0
	VMOVDQU    Y0, (DX)(AX*4)
	ADDQ       $8, AX
	CMPQ       AX, CX
	JB         loop
	LEAVE

// SQUARED sets to to the squared distances between the sites in from and the pixels whose
// columns are in the lower halves of the lanes of x.
#define SQUARED(from, x, to) \
	VPSUBW   x, from, to \
	VPMADDWD to, to, to

// func bisectSIMD(nearest []int32, sites []site, step int)
TEXT ·bisectSIMD(SB), NOSPLIT, $32-56
	MOVQ nearest_base+0(FP), DI
	MOVQ nearest_len+8(FP), CX
	DECQ CX
	MOVQ sites_base+24(FP), SI
	MOVQ step+48(FP), R8
	MOVQ R8, BX                 // i

block:
	// Try the sites from AX to DX. None that is farther to the side than the pixel's
	// own site is from the row can be nearer than that.
	MOVQ         BX, R9
	SHLQ         $4, R9
	INCQ         R9
	VMOVD        R9, X15
	VPBROADCASTD X15, Y15
	MOVWLZX      site_away(SI)(R9*4), R10
	MOVQ         BX, AX
	SUBQ         R8, AX
	MOVL         (DI)(AX*4), AX
	LEAQ         (BX)(R8*1), DX
	CMPQ         DX, CX
	CMOVQGT      CX, DX
	MOVL         (DI)(DX*4), DX
	LEAQ         (R9)(R10*1), R11
	SUBQ         R10, R9
	CMPQ         AX, R9
	CMOVQLT      R9, AX
	CMPQ         DX, R11
	CMOVQGT      R11, DX

	// Y0 has the least squared distance in each lane, and Y1 its site.
	VMOVDQU (SI)(AX*4), Y1
	SQUARED(Y1, Y15, Y0)
	ADDQ    $8, AX
	CMPQ    AX, DX
	JGT     reduce

sites:
	VMOVDQU   (SI)(AX*4), Y2
	SQUARED(Y2, Y15, Y3)
	VPCMPGTD  Y3, Y0, Y4
	VPMINSD   Y3, Y0, Y0
	VPBLENDVB Y4, Y2, Y1, Y1
	ADDQ      $8, AX
	CMPQ      AX, DX
	JLE       sites

reduce:
	VMOVDQU    Y1, (SP)
	VPERM2I128 $1, Y0, Y0, Y2
	VPMINSD    Y2, Y0, Y2
	VPSHUFD    $0x4e, Y2, Y3
	VPMINSD    Y3, Y2, Y2
	VPSHUFD    $0xb1, Y2, Y3
	VPMINSD    Y3, Y2, Y2
	VPCMPEQD   Y2, Y0, Y0
	VMOVMSKPS  Y0, AX
	TZCNTL     AX, AX
	MOVWLZX    (SP)(AX*4), AX
	MOVL       AX, (DI)(BX*4)
	LEAQ       (BX)(R8*2), BX
	CMPQ       BX, CX
	JLT        block
	LEAVE

// TRY lowers the squared distances in Y0 and Y1 to those from a site.
#define TRY(offset) \
	VPBROADCASTD offset(SI)(AX*4), Y2 \
	SQUARED(Y2, Y14, Y3)              \
	SQUARED(Y2, Y15, Y4)              \
	VPMINSD      Y3, Y0, Y0           \
	VPMINSD      Y4, Y1, Y1

// func measureSIMD(dst []float32, sites []site, nearest []int32, x int)
TEXT ·measureSIMD(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ sites_base+24(FP), SI
	MOVQ nearest_base+48(FP), BX
	MOVQ x+72(FP), R8
	LEAQ (SI)(R8*4), R8             // the block's own sites
	SPLAT($0xffff, X13, Y13)
	SPLAT($0x7fffffff, X12, Y12)

block:
	VMOVDQU (R8), Y14
	VMOVDQU 32(R8), Y15
	VPOR    Y14, Y15, Y0
	VPTEST  Y0, Y13
	JCS     background
	VPAND   Y13, Y14, Y14
	VPAND   Y13, Y15, Y15
	VMOVDQA Y12, Y0
	VMOVDQA Y12, Y1
	MOVL    (BX), AX
	MOVL    4(BX), DX

sites:
	TRY(0)
	TRY(4)
	TRY(8)
	TRY(12)
	ADDQ      $4, AX
	CMPQ      AX, DX
	JLE       sites
	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VSQRTPS   Y0, Y0
	VSQRTPS   Y1, Y1
	VMOVUPS   Y0, (DI)
	VMOVUPS   Y1, 32(DI)

background: // which is 0 already
	ADDQ $64, DI
	ADDQ $64, R8
	ADDQ $4, BX
	SUBQ $const_siteBlock, CX
	JNZ  block
	LEAVE
