//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"
#include "median25.h"

#define W0  v0
#define W1  v1
#define W2  v2
#define W3  v3
#define W4  v4
#define W5  v5
#define W6  v6
#define W7  v7
#define W8  v8
#define W9  v9
#define W10 v10
#define W11 v11
#define W12 v12

// The rows, by the numbers of their registers.
#define IN0  8
#define IN1  9
#define IN2  10
#define IN3  11
#define IN4  12
#define OUT0 0
#define OUT1 1
#define OUT2 2
#define OUT3 3
#define OUT4 4

// Go's own loads and stores take no register by its number. These are LDR and STR of a Q register
// at a row plus an offset, which for the block is in R5.
#define LOAD(d, row, level) ADD $(level*BYTES), R5, R16; WORD $(0x3ce06800 | 16<<16 | (row)<<5 | (d))
#define STORE(w, row)       WORD $(0x3ca06800 | 5<<16 | (row)<<5 | (w))

#define ROWS(list, a, b, c, d, e) \
	MOVD list, R5  \
	MOVD (R5), a   \
	MOVD 24(R5), b \
	MOVD 48(R5), c \
	MOVD 72(R5), d \
	MOVD 96(R5), e

// RUN is the rest of a function, once the rows of dst are loaded.
#define RUN(network) \
	ROWS(src+8(FP), R8, R9, R10, R11, R12) \
	MOVD bytes+16(FP), R15 \
	MOVD ZR, R5            \
	BLOCKS(16)             \
block:                     \
	network                \
	ADD  $16, R5           \
	NEXT_BLOCK(16, block)  \
	BACK(R5, 0)            \
	LAST_BLOCK(block)

#define BYTES        1
#define MIN(d, a, b) umin(b16, d, a, b)
#define MAX(d, a, b) umax(b16, d, a, b)

// func sortColumnsSIMD(dst, src *[5][]uint8, bytes int)
TEXT ·sortColumnsSIMD(SB), NOSPLIT, $0-24
	ROWS(dst+0(FP), R0, R1, R2, R3, R4)
	RUN(SORT_COLUMNS)

// func medianOf25SIMD(dst *uint8, src *[5][]uint8, bytes int)
TEXT ·medianOf25SIMD(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	RUN(MEDIAN_OF_25)

#undef BYTES
#define BYTES 4

// func colourMedianOf25SIMD(dst *uint8, src *[5][]uint8, bytes int)
TEXT ·colourMedianOf25SIMD(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	RUN(MEDIAN_OF_25)

#undef BYTES
#undef MIN
#undef MAX

#define BYTES        2
#define MIN(d, a, b) umin(h8, d, a, b)
#define MAX(d, a, b) umax(h8, d, a, b)

// func sortColumns16SIMD(dst, src *[5][]uint16, bytes int)
TEXT ·sortColumns16SIMD(SB), NOSPLIT, $0-24
	ROWS(dst+0(FP), R0, R1, R2, R3, R4)
	RUN(SORT_COLUMNS)

// func median16Of25SIMD(dst *uint16, src *[5][]uint16, bytes int)
TEXT ·median16Of25SIMD(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	RUN(MEDIAN_OF_25)
