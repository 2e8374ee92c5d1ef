//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// WEIGH8 sets y to twice the weighted means of eight pixels, rounded down, and takes them into Y13.
#define WEIGH8(offset, y) \
	VMOVDQU  offset(SI)(AX*4), y; \
	VPAND    y, Y13, Y13; \
	VPSRLW   $8, y, Y4; \
	VPAND    Y8, y, y; \
	VPMADDWD Y9, y, y; \
	VPMADDWD Y10, Y4, Y4; \
	VPADDD   Y4, y, y; \
	VPSRLD   $13, y, y

// The order in which packing leaves groups of four pixels.
DATA packedOrder<>+0(SB)/8, $0x0703060205010400
GLOBL packedOrder<>(SB), RODATA|NOPTR, $8

// func weighSIMD(dst, src []byte, weights *[4]int16) (opaque bool)
TEXT ·weighSIMD(SB), NOSPLIT, $0-57
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	MOVQ         weights+48(FP), BX
	VMOVQ        (BX), X0
	VPSHUFLW     $0x08, X0, X9  // weights 0 and 2
	VPSHUFLW     $0x0d, X0, X10 // weights 1 and 3
	VPBROADCASTD X9, Y9
	VPBROADCASTD X10, Y10
	SPLAT($0x00ff00ff, X8, Y8)
	VPXOR        Y11, Y11, Y11
	SPLAT($0xff000000, X12, Y12)
	VMOVDQA      Y12, Y13
	VPMOVZXBD    packedOrder<>(SB), Y14
	BLOCKS(32)

loop:
	WEIGH8(0, Y0)
	WEIGH8(32, Y1)
	WEIGH8(64, Y2)
	WEIGH8(96, Y3)
	VPACKUSDW  Y1, Y0, Y0
	VPACKUSDW  Y3, Y2, Y2
	VPAVGW     Y11, Y0, Y0 // halves, and rounds
	VPAVGW     Y11, Y2, Y2
	VPACKUSWB  Y2, Y0, Y0
	VPERMD     Y0, Y14, Y0
	VMOVDQU    Y0, (DI)(AX*1)
	NEXT_BLOCK(32, loop)
	VPTEST     Y12, Y13
	SETCS      opaque+56(FP)
	LEAVE

// A shuffle that transposes four rows of four bytes.
DATA transposeBytes<>+0(SB)/8, $0x0d0905010c080400
DATA transposeBytes<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL transposeBytes<>(SB), RODATA|NOPTR, $16

// PRIMARY sets y to one primary, from the luma in Y0 and the pairs of Cb and Cr in Y1.
#define PRIMARY(coefficients, y) \
	VPMADDWD coefficients, Y1, y; \
	VPADDD   Y0, y, y; \
	VPSRAD   $14, y, y

// func fromYCbCrSIMD(dst, y, cb, cr []byte)
TEXT ·fromYCbCrSIMD(SB), NOSPLIT, $0-96
	MOVQ           dst_base+0(FP), DI
	MOVQ           y_base+24(FP), SI
	MOVQ           y_len+32(FP), CX
	MOVQ           cb_base+48(FP), R8
	MOVQ           cr_base+72(FP), R9
	SPLAT($(const_crToRed*0x10000), X8, Y8)
	SPLAT($((const_crToGreen+1)*0x10000+const_cbToGreen), X9, Y9) // the 1 repays the low half's borrow
	SPLAT($const_cbToBlue, X10, Y10)
	SPLAT($0x00800080, X11, Y11)
	SPLAT($(const_WeightOne/2), X12, Y12)
	SPLAT($0xff, X13, Y13)
	VBROADCASTI128 transposeBytes<>(SB), Y14
	BLOCKS(8)

loop:
	VPMOVZXBD (SI)(AX*1), Y0
	VPMOVZXBD (R8)(AX*1), Y1
	VPMOVZXBD (R9)(AX*1), Y2
	VPSLLD    $14, Y0, Y0
	VPADDD    Y12, Y0, Y0
	VPSLLD    $16, Y2, Y2
	VPOR      Y2, Y1, Y1
	VPSUBW    Y11, Y1, Y1
	PRIMARY(Y8, Y2)
	PRIMARY(Y9, Y3)
	PRIMARY(Y10, Y4)
	VPACKSSDW Y3, Y2, Y2
	VPACKSSDW Y13, Y4, Y4
	VPACKUSWB Y4, Y2, Y2
	VPSHUFB   Y14, Y2, Y2
	VMOVDQU   Y2, (DI)(AX*4)
	NEXT_BLOCK(8, loop)
	VZEROUPPER
	RET

// func interleaveSIMD(dst, r, g, b, a []byte)
TEXT ·interleaveSIMD(SB), NOSPLIT, $0-120
	MOVQ dst_base+0(FP), DI
	MOVQ r_base+24(FP), SI
	MOVQ r_len+32(FP), CX
	MOVQ g_base+48(FP), BX
	MOVQ b_base+72(FP), R8
	MOVQ a_base+96(FP), R9
	BLOCKS(16)

loop:
	VMOVDQU    (SI)(AX*1), X0
	VMOVDQU    (R8)(AX*1), X2
	VPUNPCKHBW (BX)(AX*1), X0, X1
	VPUNPCKLBW (BX)(AX*1), X0, X0
	VPUNPCKHBW (R9)(AX*1), X2, X3
	VPUNPCKLBW (R9)(AX*1), X2, X2
	VPUNPCKLWD X2, X0, X4
	VPUNPCKHWD X2, X0, X5
	VPUNPCKLWD X3, X1, X6
	VPUNPCKHWD X3, X1, X7
	VMOVDQU    X4, (DI)(AX*4)
	VMOVDQU    X5, 16(DI)(AX*4)
	VMOVDQU    X6, 32(DI)(AX*4)
	VMOVDQU    X7, 48(DI)(AX*4)
	NEXT_BLOCK(16, loop)
	RET

// The lanes of four pixels each, as they lie after the unpacking of four vectors, put in order.
DATA quadOrder<>+0(SB)/8, $0x0703060205010400
GLOBL quadOrder<>(SB), RODATA|NOPTR, $8

#define STORE_PLANE(unpack, a, b, plane) \
	unpack  b, a, Y0    \
	VPERMD  Y0, Y15, Y0 \
	VMOVDQU Y0, (plane)(AX*1)

// func deinterleaveSIMD(r, g, b, a, src []byte)
TEXT ·deinterleaveSIMD(SB), NOSPLIT, $0-120
	MOVQ           r_base+0(FP), DI
	MOVQ           r_len+8(FP), CX
	MOVQ           g_base+24(FP), BX
	MOVQ           b_base+48(FP), R8
	MOVQ           a_base+72(FP), R9
	MOVQ           src_base+96(FP), SI
	VBROADCASTI128 transposeBytes<>(SB), Y14
	VPMOVZXBD      quadOrder<>(SB), Y15
	BLOCKS(32)

loop:
	VMOVDQU    (SI)(AX*4), Y0
	VMOVDQU    32(SI)(AX*4), Y1
	VMOVDQU    64(SI)(AX*4), Y2
	VMOVDQU    96(SI)(AX*4), Y3
	VPSHUFB    Y14, Y0, Y0
	VPSHUFB    Y14, Y1, Y1
	VPSHUFB    Y14, Y2, Y2
	VPSHUFB    Y14, Y3, Y3
	VPUNPCKLDQ Y1, Y0, Y4
	VPUNPCKHDQ Y1, Y0, Y5
	VPUNPCKLDQ Y3, Y2, Y6
	VPUNPCKHDQ Y3, Y2, Y7
	STORE_PLANE(VPUNPCKLQDQ, Y4, Y6, DI)
	STORE_PLANE(VPUNPCKHQDQ, Y4, Y6, BX)
	STORE_PLANE(VPUNPCKLQDQ, Y5, Y7, R8)
	STORE_PLANE(VPUNPCKHQDQ, Y5, Y7, R9)
	NEXT_BLOCK(32, loop)
	LEAVE
