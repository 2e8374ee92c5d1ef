//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// The macros take the instructions for a depth, and the bytes of a pixel, as arguments.

// These load a block of a row into Y14, and its left and right neighbours into Y13 and Y15.
#define INNER(row, size) \
	VMOVDQU -size(row)(AX*1), Y13 \
	VMOVDQU (row)(AX*1), Y14      \
	VMOVDQU size(row)(AX*1), Y15

#define FIRST(row, size) \
	VMOVDQU     (row), Y14                \
	VPSLLDQ     $(16-size), X14, X13      \
	VINSERTI128 $1, X14, Y13, Y13         \
	VPALIGNR    $(16-size), Y13, Y14, Y13 \
	VMOVDQU     size(row), Y15

#define LAST(row, size) \
	VMOVDQU    -size(row)(AX*1), Y13 \
	VMOVDQU    (row)(AX*1), Y14      \
	VPSRLDQ    $(16-size), Y14, Y15  \
	VPERM2I128 $0x31, Y15, Y14, Y15  \
	VPALIGNR   $size, Y14, Y15, Y15

// SORT sorts what was loaded.
#define SORT(least, most, lo, mid, hi) \
	least Y14, Y13, lo \
	most  Y14, Y13, hi \
	least Y15, hi, mid \
	most  Y15, hi, hi  \
	most  lo, mid, mid \
	least Y15, lo, lo

// SHARE combines two sorted rows into Y9 to Y12, for the squares above and below.
#define SHARE(least, most, lo, mid, hi, lo2, mid2, hi2) \
	most  lo2, lo, Y9    \
	least mid2, mid, Y10 \
	most  mid2, mid, Y11 \
	least hi2, hi, Y12

// FINISH stores the medians of the shared rows and one more.
#define FINISH(least, most, lo, mid, hi, dst) \
	most    Y9, lo, Y13   \
	least   Y12, hi, Y14  \
	least   Y14, Y13, Y15 \
	most    Y14, Y13, Y13 \
	most    Y10, mid, Y14 \
	least   Y11, Y14, Y14 \
	least   Y14, Y13, Y13 \
	most    Y15, Y13, Y13 \
	VMOVDQU Y13, (dst)(AX*1)

#define FOUR_ROWS(least, most, size, load) \
	load(R8, size);  SORT(least, most, Y0, Y1, Y2) \
	load(R9, size);  SORT(least, most, Y3, Y4, Y5) \
	load(R10, size); SORT(least, most, Y6, Y7, Y8) \
	SHARE(least, most, Y3, Y4, Y5, Y6, Y7, Y8)     \
	FINISH(least, most, Y0, Y1, Y2, DI)            \
	load(R11, size); SORT(least, most, Y0, Y1, Y2) \
	FINISH(least, most, Y0, Y1, Y2, SI)            \
	load(R12, size); SORT(least, most, Y3, Y4, Y5) \
	SHARE(least, most, Y0, Y1, Y2, Y3, Y4, Y5)     \
	FINISH(least, most, Y6, Y7, Y8, BX)            \
	load(R13, size); SORT(least, most, Y6, Y7, Y8) \
	FINISH(least, most, Y6, Y7, Y8, DX)

// NETWORK is the body of a function. Its last block overlaps the one before.
#define NETWORK(least, most, size) \
	MOVQ   src+8(FP), AX                \
	MOVQ   (AX), R8                     \
	MOVQ   24(AX), R9                   \
	MOVQ   48(AX), R10                  \
	MOVQ   72(AX), R11                  \
	MOVQ   96(AX), R12                  \
	MOVQ   120(AX), R13                 \
	MOVQ   dst+0(FP), AX                \
	MOVQ   (AX), DI                     \
	MOVQ   24(AX), SI                   \
	MOVQ   48(AX), BX                   \
	MOVQ   72(AX), DX                   \
	IMUL3Q $size, n+16(FP), CX          \
	SUBQ   $32, CX                      \
	XORL   AX, AX                       \
	FOUR_ROWS(least, most, size, FIRST) \
	JMP    next                         \
block:                                  \
	FOUR_ROWS(least, most, size, INNER) \
next:                                   \
	ADDQ   $32, AX                      \
	CMPQ   AX, CX                       \
	JLT    block                        \
	MOVQ   CX, AX                       \
	FOUR_ROWS(least, most, size, LAST)  \
	LEAVE

// func mediansOf9SIMD(dst *[4][]uint8, src *[6][]uint8, n int)
TEXT ·mediansOf9SIMD(SB), NOSPLIT, $0-24
	NETWORK(VPMINUB, VPMAXUB, 1)

// func colourMediansOf9SIMD(dst *[4][]uint8, src *[6][]uint8, n int)
TEXT ·colourMediansOf9SIMD(SB), NOSPLIT, $0-24
	NETWORK(VPMINUB, VPMAXUB, 4)

// func medians16Of9SIMD(dst *[4][]uint16, src *[6][]uint16, n int)
TEXT ·medians16Of9SIMD(SB), NOSPLIT, $0-24
	NETWORK(VPMINUW, VPMAXUW, 2)

// BISECT sets the CX bytes at DI from BX rows, whose headers are at SI. It copies each square to the stack, from R13 up to
// R11, with the high bits (Y15) flipped for signed comparisons. Y0 rises from the least level by the
// steps in Y2, as long as no more than half of the square (Y14) is below it. An odd square has
// one more level than a multiple of 4.
#define BISECT(least, most, add, addSaturated, subtract, greater, broadcast, size) \
	MOVQ      BX, AX              \
	IMULL     BX, AX              \
	SHRL      $1, AX              \
	VMOVD     AX, X14             \
	broadcast X14, Y14            \
	VPXOR     Y13, Y13, Y13       \
	MOVQ      SP, R13             \
	ADDQ      $31, R13            \
	ANDQ      $-32, R13           \
	IMUL3Q    $24, BX, R14        \
	ADDQ      SI, R14             \
	BLOCKS(32)                    \
block:                            \
	VPCMPEQB  Y0, Y0, Y0          \
	VPXOR     Y1, Y1, Y1          \
	MOVQ      SI, R8              \
	MOVQ      R13, R11            \
row:                              \
	MOVQ      (R8), R9            \
	ADDQ      AX, R9              \
	LEAQ      (R9)(BX*size), R10  \
gather:                           \
	VMOVDQU   (R9), Y3            \
	least     Y3, Y0, Y0          \
	most      Y3, Y1, Y1          \
	VPXOR     Y15, Y3, Y3         \
	VMOVDQA   Y3, (R11)           \
	ADDQ      $32, R11            \
	ADDQ      $size, R9           \
	CMPQ      R9, R10             \
	JNE       gather              \
	ADDQ      $24, R8             \
	CMPQ      R8, R14             \
	JNE       row                 \
	subtract  Y0, Y1, Y1          \
	VMOVDQA   Y15, Y2             \
	MOVL      $(8*size), R12      \
skip:                             \
	VPTEST    Y2, Y1              \
	JNZ       guess               \
	VPSRLW    $1, Y2, Y2          \
	DECL      R12                 \
	JNZ       skip                \
	JMP       store               \
guess:                            \
	addSaturated Y2, Y0, Y3       \
	VPXOR     Y15, Y3, Y4         \
	greater   (R13), Y4, Y5       \
	VMOVDQA   Y14, Y6             \
	LEAQ      32(R13), R9         \
count:                            \
	greater   (R9), Y4, Y7        \
	greater   32(R9), Y4, Y8      \
	greater   64(R9), Y4, Y9      \
	greater   96(R9), Y4, Y10     \
	add       Y8, Y7, Y7          \
	add       Y10, Y9, Y9         \
	add       Y7, Y5, Y5          \
	add       Y9, Y6, Y6          \
	SUBQ      $-128, R9           \
	CMPQ      R9, R11             \
	JNE       count               \
	add       Y6, Y5, Y5          \
	greater   Y5, Y13, Y5         \
	VPBLENDVB Y5, Y0, Y3, Y0      \
	VPSRLW    $1, Y2, Y2          \
	DECL      R12                 \
	JNZ       guess               \
store:                            \
	VMOVDQU   Y0, (DI)(AX*1)      \
	NEXT_BLOCK(32, block)         \
	LEAVE

// func medianSIMD(dst []uint8, rows [][]uint8)
TEXT ·medianSIMD(SB), 0, $7232-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), BX
	SPLAT($0x80808080, X15, Y15)
	BISECT(VPMINUB, VPMAXUB, VPADDB, VPADDUSB, VPSUBB, VPCMPGTB, VPBROADCASTB, 1)

// func median16SIMD(dst []uint16, rows [][]uint16)
TEXT ·median16SIMD(SB), 0, $7232-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	ADDQ CX, CX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), BX
	SPLAT($0x80008000, X15, Y15)
	BISECT(VPMINUW, VPMAXUW, VPADDW, VPADDUSW, VPSUBW, VPCMPGTW, VPBROADCASTW, 2)
