//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"
#include "median25.h"

#define W0  Y0
#define W1  Y1
#define W2  Y2
#define W3  Y3
#define W4  Y4
#define W5  Y5
#define W6  Y6
#define W7  Y7
#define W8  Y8
#define W9  Y9
#define W10 Y10
#define W11 Y11
#define W12 Y12

#define IN0  R8
#define IN1  R9
#define IN2  R10
#define IN3  R11
#define IN4  R12
#define OUT0 DI
#define OUT1 SI
#define OUT2 BX
#define OUT3 R13
#define OUT4 R14

#define LOAD(d, row, level) VMOVDQU (level*BYTES)(row)(AX*1), d
#define STORE(w, row)       VMOVDQU w, (row)(AX*1)

#define ROWS(list, a, b, c, d, e) \
	MOVQ list, AX  \
	MOVQ (AX), a   \
	MOVQ 24(AX), b \
	MOVQ 48(AX), c \
	MOVQ 72(AX), d \
	MOVQ 96(AX), e

// RUN is the rest of a function, once the rows of dst are loaded.
#define RUN(network) \
	ROWS(src+8(FP), IN0, IN1, IN2, IN3, IN4) \
	MOVQ bytes+16(FP), CX \
	BLOCKS(32)            \
block:                    \
	network               \
	NEXT_BLOCK(32, block) \
	LEAVE

#define BYTES        1
#define MIN(d, a, b) VPMINUB a, b, d
#define MAX(d, a, b) VPMAXUB a, b, d

// func sortColumnsSIMD(dst, src *[5][]uint8, bytes int)
TEXT ·sortColumnsSIMD(SB), NOSPLIT, $0-24
	ROWS(dst+0(FP), OUT0, OUT1, OUT2, OUT3, OUT4)
	RUN(SORT_COLUMNS)

// func medianOf25SIMD(dst *uint8, src *[5][]uint8, bytes int)
TEXT ·medianOf25SIMD(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), OUT0
	RUN(MEDIAN_OF_25)

#undef BYTES
#define BYTES 4

// func colourMedianOf25SIMD(dst *uint8, src *[5][]uint8, bytes int)
TEXT ·colourMedianOf25SIMD(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), OUT0
	RUN(MEDIAN_OF_25)

#undef BYTES
#undef MIN
#undef MAX

#define BYTES        2
#define MIN(d, a, b) VPMINUW a, b, d
#define MAX(d, a, b) VPMAXUW a, b, d

// func sortColumns16SIMD(dst, src *[5][]uint16, bytes int)
TEXT ·sortColumns16SIMD(SB), NOSPLIT, $0-24
	ROWS(dst+0(FP), OUT0, OUT1, OUT2, OUT3, OUT4)
	RUN(SORT_COLUMNS)

// func median16Of25SIMD(dst *uint16, src *[5][]uint16, bytes int)
TEXT ·median16Of25SIMD(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), OUT0
	RUN(MEDIAN_OF_25)
