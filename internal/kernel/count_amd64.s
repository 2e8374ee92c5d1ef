//go:build !purego

#include "textflag.h"

// DIGIT fills y with bit k of the words of Y6. Y7 is zero.
#define DIGIT(k, y) \
	VPSLLQ   $(63-k), Y6, y; \
	VPCMPGTQ y, Y7, y

// READ sets y to the bits of tap i. A shift by 64 gives zero.
#define READ(i, y) \
	MOVQ    (32*i+16)(BX), AX; \
	VMOVDQU (SI)(AX*8), y; \
	VMOVDQU 8(SI)(AX*8), Y15; \
	VPSRLQ  (32*i)(BX), y, y; \
	VPSLLQ  (32*i+8)(BX), Y15, Y15; \
	VPOR    Y15, y, y

// ADD3 adds a and b to sum, and leaves the carry in a.
#define ADD3(sum, a, b) \
	VPXOR a, b, Y15; \
	VPAND a, b, a; \
	VPAND sum, Y15, b; \
	VPXOR sum, Y15, sum; \
	VPOR  a, b, a

// ADD2 adds a to sum, and leaves the carry in b.
#define ADD2(sum, a, b) \
	VPAND sum, a, b; \
	VPXOR sum, a, sum

// func countSIMD(dst *Counts, words *uint64, taps []bitTap, start int)
TEXT ·countSIMD(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         taps_base+16(FP), BX
	MOVQ         taps_len+24(FP), CX
	VPBROADCASTQ start+40(FP), Y6
	VPXOR        Y7, Y7, Y7
	DIGIT(0, Y0)
	DIGIT(1, Y1)
	DIGIT(2, Y2)
	DIGIT(3, Y3)
	DIGIT(4, Y4)
	DIGIT(5, Y5)

four:
	READ(0, Y6)
	READ(1, Y7)
	READ(2, Y8)
	READ(3, Y9)
	ADD3(Y0, Y6, Y7)
	ADD3(Y0, Y8, Y9)
	ADD3(Y1, Y6, Y8)
	ADD2(Y2, Y6, Y7)
	ADD2(Y3, Y7, Y6)
	ADD2(Y4, Y6, Y7)
	VPXOR Y7, Y5, Y5
	ADDQ  $128, BX
	SUBQ  $4, CX
	JGT   four

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VMOVDQU Y5, 160(DI)
	VZEROUPPER
	RET
