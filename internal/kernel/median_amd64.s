//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// The loops run over the CX bytes at DI, and take the instructions for a depth as arguments.

// SORT3 loads a column of the rows at R8 to R10, and sorts it.
#define SORT3(least, most, at, lo, mid, hi) \
	VMOVDQU at(R8)(AX*1), hi  \
	VMOVDQU at(R9)(AX*1), Y9  \
	VMOVDQU at(R10)(AX*1), Y10 \
	least   Y9, hi, lo        \
	most    Y9, hi, hi        \
	least   Y10, hi, mid      \
	most    Y10, hi, hi       \
	most    lo, mid, mid      \
	least   Y10, lo, lo

// MIDDLE sets a to the median of three.
#define MIDDLE(least, most, a, b, c) \
	least b, a, Y9 \
	most  b, a, a  \
	least c, a, a  \
	most  Y9, a, a

#define NETWORK(least, most, size) \
	BLOCKS(32)                               \
block:                                       \
	SORT3(least, most, 0, Y0, Y1, Y2)        \
	SORT3(least, most, size, Y3, Y4, Y5)     \
	SORT3(least, most, (2*size), Y6, Y7, Y8) \
	most    Y3, Y0, Y0                       \
	most    Y6, Y0, Y0                       \
	least   Y5, Y2, Y2                       \
	least   Y8, Y2, Y2                       \
	MIDDLE(least, most, Y1, Y4, Y7)          \
	MIDDLE(least, most, Y0, Y2, Y1)          \
	VMOVDQU Y0, (DI)(AX*1)                   \
	NEXT_BLOCK(32, block)                    \
	LEAVE

// func medianOf9SIMD(dst, a, b, c []uint8)
TEXT ·medianOf9SIMD(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), R8
	MOVQ b_base+48(FP), R9
	MOVQ c_base+72(FP), R10
	NETWORK(VPMINUB, VPMAXUB, 1)

// func median16Of9SIMD(dst, a, b, c []uint16)
TEXT ·median16Of9SIMD(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	ADDQ CX, CX
	MOVQ a_base+24(FP), R8
	MOVQ b_base+48(FP), R9
	MOVQ c_base+72(FP), R10
	NETWORK(VPMINUW, VPMAXUW, 2)

// BISECT takes BX rows, whose headers are at SI. It copies each square to the stack, from R13 up to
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
