//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// These turn the levels of a register from the order of memory to that of the processor, and back.
#define AS_STORED(y)
#define SWAPPED(y) VPSHUFB Y15, y, y

// DOWN sets y to the extremes of the three rows, at an offset from AX.
#define DOWN(pick, order, at, y) \
	VMOVDQU at(SI)(AX*1), y  \
	VMOVDQU at(BX)(AX*1), Y4 \
	VMOVDQU at(DX)(AX*1), Y5 \
	order(y)                 \
	order(Y4)                \
	order(Y5)                \
	pick    Y4, y, y         \
	pick    Y5, y, y

// ACROSS stores the extremes of each level in Y1 and those beside it. Y0 comes before it, and next after.
#define ACROSS(pick, order, size, next) \
	VPERM2I128 $0x21, Y1, Y0, Y4      \
	VPERM2I128 $0x21, next, Y1, Y5    \
	VPALIGNR   $(16-size), Y4, Y1, Y4 \
	VPALIGNR   $size, Y1, Y5, Y5      \
	pick       Y1, Y4, Y4             \
	pick       Y5, Y4, Y4             \
	order(Y4)                         \
	VMOVDQU    Y4, (DI)(AX*1)

// SQUARE goes through the whole blocks as if the row ended with them, and then does its last
// 32 bytes again. Y14 holds the level that never counts.
#define SQUARE(pick, order, size, loop) \
	DOWN(pick, order, 0, Y1)       \
loop:                                  \
	DOWN(pick, order, 32, Y2)      \
	ACROSS(pick, order, size, Y2)  \
	VMOVDQA Y1, Y0                 \
	VMOVDQA Y2, Y1                 \
	ADDQ    $32, AX                \
	CMPQ    AX, R8                 \
	JLE     loop                   \
	ACROSS(pick, order, size, Y14) \
	LEAQ    -32(CX), AX            \
	DOWN(pick, order, -32, Y0)     \
	DOWN(pick, order, 0, Y1)       \
	ACROSS(pick, order, size, Y14) \
	LEAVE

// func squareSIMD(dst []byte, a, b, c *byte, kind int)
TEXT ·squareSIMD(SB), NOSPLIT, $0-56
	MOVQ           dst_base+0(FP), DI
	MOVQ           dst_len+8(FP), CX
	MOVQ           a+24(FP), SI
	MOVQ           b+32(FP), BX
	MOVQ           c+40(FP), DX
	MOVQ           kind+48(FP), R9
	MOVL           R9, R8
	ANDL           $1, R8
	NEGL           R8
	SPLAT(R8, X14, Y14)
	VMOVDQA        Y14, Y0
	VBROADCASTI128 ·swapBytes(SB), Y15
	LEAQ           -64(CX), R8
	XORL           AX, AX
	CMPQ           R9, $2
	JEQ            greatest16
	JGT            least16
	TESTQ          R9, R9
	JNZ            least
	SQUARE(VPMAXUB, AS_STORED, 1, loop1)

least:
	SQUARE(VPMINUB, AS_STORED, 1, loop2)

greatest16:
	SQUARE(VPMAXUW, SWAPPED, 2, loop3)

least16:
	SQUARE(VPMINUW, SWAPPED, 2, loop4)
