//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// LOAD sets three registers to the vector at word AX of a row, and its neighbours.
#define LOAD(row, west, middle, east) \
	VMOVDQU (row)(AX*8), middle  \
	VMOVDQU -8(row)(AX*8), west  \
	VMOVDQU 8(row)(AX*8), east   \
	VPSRLQ  $63, west, west      \
	VPSLLQ  $63, east, east      \
	VPADDQ  middle, middle, Y9   \
	VPOR    Y9, west, west       \
	VPSRLQ  $1, middle, Y9       \
	VPOR    Y9, east, east

// COUNT sets a to where at least two of its arguments are set, b to where all are, and Y13
// and d to where any of the first two and any of the last two are.
#define COUNT(a, b, c, d) \
	VPOR  a, b, Y13   \
	VPAND a, b, a     \
	VPAND c, d, Y14   \
	VPOR  c, d, d     \
	VPAND a, Y14, b   \
	VPOR  Y14, a, a   \
	VPAND Y13, d, Y14 \
	VPOR  Y14, a, a

#define NW Y1
#define N  Y2
#define NE Y3
#define W  Y4
#define E  Y5
#define SW Y6
#define S  Y7
#define SE Y8

// func peelSIMD(dst [][Lanes]uint64, words []uint64, at []int, stride, side int)
TEXT ·peelSIMD(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ words_base+24(FP), SI
	MOVQ at_base+48(FP), BX
	MOVQ at_len+56(FP), CX
	MOVQ stride+72(FP), AX
	MOVQ side+80(FP), DX
	LEAQ (SI)(AX*8), R9
	NEGQ AX
	LEAQ (SI)(AX*8), R8

loop:
	MOVQ   (BX), AX
	LOAD(R8, NW, N, NE)
	LOAD(SI, W, Y0, E)
	LOAD(R9, SW, S, SE)
	VPOR   NE, N, Y9
	VPOR   NW, W, Y10
	VPOR   SW, S, Y11
	VPOR   SE, E, Y12
	TESTQ  DX, DX
	JNZ    west
	VPANDN SE, Y9, Y13
	VPANDN E, Y13, Y13
	JMP    rest

west:
	VPANDN NW, Y11, Y13
	VPANDN W, Y13, Y13

rest:
	VPANDN  Y0, Y13, Y0
	VPOR    E, NE, NE
	VPOR    N, NW, NW
	VPOR    W, SW, SW
	VPOR    S, SE, SE
	VPANDN  Y9, E, E
	VPANDN  Y10, N, N
	VPANDN  Y11, W, W
	VPANDN  Y12, S, S
	COUNT(E, N, W, S)
	VPOR    Y13, S, S
	VPANDN  S, E, S
	VPAND   S, Y0, Y0
	COUNT(Y9, Y10, Y11, Y12)
	COUNT(NE, NW, SW, SE)
	VPAND   Y9, Y0, Y0
	VPAND   NE, Y0, Y0
	VPAND   Y10, NW, NW
	VPANDN  Y0, NW, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $8, BX
	DECQ    CX
	JNZ     loop
	LEAVE
