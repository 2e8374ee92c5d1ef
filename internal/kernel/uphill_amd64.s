//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

DATA upTo7<>+0(SB)/8, $0x0706050403020100
GLOBL upTo7<>(SB), RODATA|NOPTR, $8

// The frame holds a vector of each number from 0 to 8, and then of 1.0 and of 1/√2.
#define ALL(n) (32*n)(SP)

// KEY sets to to the heights at an address, with a way in their last three bits. Y15 is all sevens.
#define KEY(address, way, to) \
	VPANDN address, Y15, to \
	VPOR   ALL(way), to, to

// STARTS adds -1 to Y0 where a group starts after edge, and uses up corner.
#define STARTS(edge, corner, next) \
	VPOR   next, corner, corner \
	VPANDN corner, edge, corner \
	VPADDD corner, Y0, Y0

// FOLLOW takes the links at an offset in the row above into Y1, where Y9 is the way to them.
#define FOLLOW(way, offset) \
	VPCMPEQD  ALL(way), Y9, Y2 \
	VBLENDVPS Y2, offset(R10)(AX*4), Y1, Y1

#define NW Y1
#define N  Y2
#define NE Y3
#define W  Y4
#define E  Y5
#define SW Y6
#define S  Y7
#define SE Y8

// func uphillSIMD(links []int32, critical []uint8, heights []float32, steps *[8]int32, from, to int)
TEXT ·uphillSIMD(SB), NOSPLIT, $352-96
	MOVQ     links_base+0(FP), DI
	MOVQ     heights_base+48(FP), SI
	MOVQ     steps+72(FP), DX
	MOVQ     to+88(FP), CX
	MOVLQSX  4(DX), AX               // a row up
	LEAQ     (SI)(AX*4), R8
	LEAQ     (DI)(AX*4), R10
	NEGQ     AX
	LEAQ     (SI)(AX*4), R9
	VPXOR    Y0, Y0, Y0
	VPCMPEQD Y1, Y1, Y1
	XORL     AX, AX

numbers:
	VMOVDQU   Y0, (SP)(AX*1)
	VPSUBD    Y1, Y0, Y0
	ADDQ      $32, AX
	CMPQ      AX, $288
	JB        numbers
	SPLAT($0x3f800000, X0, Y0)      // 1.0
	VMOVDQU   Y0, ALL(9)
	SPLAT($0x3f3504f3, X0, Y0)      // 1/√2
	VMOVDQU   Y0, ALL(10)
	VMOVDQU   ALL(7), Y15
	MOVQ      from+80(FP), BX
	SPLAT(BX, X14, Y14)
	VPMOVZXBD upTo7<>(SB), Y0
	VPADDD    Y0, Y14, Y14          // the pixels' own indices
	MOVQ      BX, AX
	SHRQ      $3, BX
	ADDQ      critical_base+24(FP), BX

loop:
	VMOVDQU   (SI)(AX*4), Y12
	VPCMPGTD  ALL(0), Y12, Y13      // the foreground
	VMOVMSKPS Y13, R11
	VMOVDQA   Y13, Y1
	TESTL     R11, R11
	JZ        store

	// Raising the background keeps its slopes from being denormal, which is slow.
	VPMAXSD ALL(9), Y12, Y12
	KEY(Y12, 3, Y12)
	VPANDN  -4(R8)(AX*4), Y15, NW
	KEY((R8)(AX*4), 1, N)
	KEY(4(R8)(AX*4), 2, NE)
	KEY(-4(SI)(AX*4), 3, W)
	KEY(4(SI)(AX*4), 4, E)
	KEY(-4(R9)(AX*4), 5, SW)
	KEY((R9)(AX*4), 6, S)
	VPOR    4(R9)(AX*4), Y15, SE

	VPMAXSD N, W, Y9
	VPMAXSD E, S, Y0
	VPMAXSD Y0, Y9, Y9
	VPMAXSD NW, NE, Y10
	VPMAXSD SW, SE, Y0
	VPMAXSD Y0, Y10, Y10

	VPCMPGTD  Y12, NW, NW
	VPCMPGTD  Y12, N, N
	VPCMPGTD  Y12, NE, NE
	VPCMPGTD  Y12, W, W
	VPCMPGTD  Y12, E, E
	VPCMPGTD  Y12, SW, SW
	VPCMPGTD  Y12, S, S
	VPCMPGTD  Y12, SE, SE
	VMOVDQU   ALL(0), Y0
	STARTS(E, NE, N)
	STARTS(N, NW, W)
	STARTS(W, SW, S)
	STARTS(S, SE, E)
	VPCMPEQD  Y13, Y0, Y0           // -1, in the foreground
	VMOVMSKPS Y0, R12
	ANDNL     R11, R12, R11

	VSUBPS    Y12, Y9, Y0
	VSUBPS    Y12, Y10, Y1
	VMULPS    ALL(10), Y1, Y1
	VCMPPS    $1, Y1, Y0, Y0        // less
	VBLENDVPS Y0, Y10, Y9, Y9
	VPCMPGTD  Y12, Y9, Y0           // no peak
	VPERMD    (DX), Y9, Y1
	VPAND     Y15, Y9, Y9
	VPADDD    Y14, Y1, Y1
	FOLLOW(0, -4)
	FOLLOW(1, 0)
	FOLLOW(2, 4)
	VBLENDVPS Y0, Y1, Y14, Y1
	VPAND     Y13, Y1, Y1

store:
	VMOVDQU Y1, (DI)(AX*4)
	MOVB    R11, (BX)
	VPADDD  ALL(8), Y14, Y14
	INCQ    BX
	ADDQ    $8, AX
	CMPQ    AX, CX
	JB      loop
	LEAVE
