//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// These turn the levels of a register from the order of memory to that of the processor, and back.
#define AS_STORED(x)
#define SWAPPED(x) rev16(x, x)

// DOWN sets v2 to the extremes of the next levels of the three rows.
#define DOWN(pick, t, order) \
	FMOVQ.P 16(R1), F2  \
	FMOVQ.P 16(R2), F4  \
	FMOVQ.P 16(R3), F5  \
	order(v2)           \
	order(v4)           \
	order(v5)           \
	pick(t, v2, v2, v4) \
	pick(t, v2, v2, v5)

// ACROSS stores the extremes of each level in v1 and those beside it. v0 comes before it, and next after.
#define ACROSS(pick, t, order, size, next) \
	ext(v4, v0, v1, (16-size)) \
	ext(v5, v1, next, size)    \
	pick(t, v4, v4, v1)        \
	pick(t, v4, v4, v5)        \
	order(v4)                  \
	FMOVQ.P F4, 16(R0)

// SQUARE goes through the whole blocks as if the row ended with them, and then does its last
// 16 bytes again. v31 holds the level that never counts.
#define SQUARE(pick, t, order, size, loop) \
	DOWN(pick, t, order)              \
	mov(v1, v2)                       \
loop:                                     \
	DOWN(pick, t, order)              \
	ACROSS(pick, t, order, size, v2)  \
	mov(v0, v1)                       \
	mov(v1, v2)                       \
	SUBS $16, R4                      \
	BGE  loop                         \
	ACROSS(pick, t, order, size, v31) \
	ADD  R4, R0                       \
	SUB  $16, R4                      \
	ADD  R4, R1                       \
	ADD  R4, R2                       \
	ADD  R4, R3                       \
	DOWN(pick, t, order)              \
	mov(v0, v2)                       \
	DOWN(pick, t, order)              \
	mov(v1, v2)                       \
	ACROSS(pick, t, order, size, v31) \
	RET

// func squareSIMD(dst []byte, a, b, c *byte, kind int)
TEXT ·squareSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R4
	MOVD a+24(FP), R1
	MOVD b+32(FP), R2
	MOVD c+40(FP), R3
	MOVD kind+48(FP), R5
	SBFX $0, R5, $1, R6
	VDUP R6, V31.B16
	mov(v0, v31)
	SUB  $32, R4
	CMP  $2, R5
	BEQ  greatest16
	BGT  least16
	CBNZ R5, least
	SQUARE(umax, b16, AS_STORED, 1, loop1)

least:
	SQUARE(umin, b16, AS_STORED, 1, loop2)

greatest16:
	SQUARE(umax, h8, SWAPPED, 2, loop3)

least16:
	SQUARE(umin, h8, SWAPPED, 2, loop4)
