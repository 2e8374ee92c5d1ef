//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "bits_arm64.h"

// The string that is walked is the wet bits of a row. R2, R3 and R4 point to the next vector of
// its dry bits, its walls, and the dry bits of the row before. R0, R5 and R6 point to the dry
// bits, the walls and the flag of the vector at hand. v31 gathers the bits that stay dry
// without being wall.

// SOAK_WORDS turns dry bits in wet into the water that enters two words and runs within them.
// It takes the walls in open, and spoils from.
#define SOAK_WORDS(wet, open, from) \
	not(open, open)          \
	and(wet, wet, from)      \
	bic(wet, open, wet)      \
	add(d2, from, open, wet) \
	bif(wet, open, from)     \
	ushr(d2, from, open, 1)  \
	and(open, open, from)    \
	ushr(d2, from, wet, 2)   \
	and(open, open, from)    \
	orr(wet, wet, open)

#define SOAK \
	FLDPQ.P 32(R2), (F2, F3)   \
	FLDPQ.P 32(R3), (F22, F23) \
	FLDPQ.P 32(R4), (F24, F25) \
	SOAK_WORDS(v2, v22, v24)   \
	SOAK_WORDS(v3, v23, v25)

// SPILL_WORDS takes the last step, across words, and sets dry. It turns was into the change.
#define SPILL_WORDS(dry, was, wall, wet, before, after) \
	ushr(d2, dry, wet, 1)     \
	sli(d2, dry, after, 63)   \
	ushr(d2, v20, before, 63) \
	orr(dry, dry, wet)        \
	orr(dry, dry, v20)        \
	orn(dry, wall, dry)       \
	eor(was, was, dry)        \
	eor(wall, wall, dry)      \
	orr(v31, v31, wall)

// ANY sets the flags to NE if a bit of x is set.
#define ANY(x) \
	umaxp(s4, v20, x, x) \
	FMOVD F20, R7        \
	CMP   $0, R7

#define SPILL \
	FLDPQ   (R0), (F18, F19)               \
	FLDPQ.P 32(R5), (F22, F23)             \
	SPILL_WORDS(v16, v18, v22, v0, v4, v5) \
	SPILL_WORDS(v17, v19, v23, v1, v5, v6) \
	PUT                                    \
	orr(v18, v18, v19)                     \
	ANY(v18)                               \
	CSET    NE, R7                         \
	MOVB.P  R7, 1(R6)

// func sweepSIMD(f *Flood, first, step int)
TEXT ·sweepSIMD(SB), NOSPLIT, $0-24
	MOVD f+0(FP), R8
	MOVD first+8(FP), R9           // the row
	MOVD step+16(FP), R10
	LDP  Flood_Settled(R8), (R11, R12)
	MOVD Flood_Stride(R8), R13
	MOVD Flood_Dry(R8), R14
	MUL  R9, R13, R15              // the first word of the row before

row:
	ADD   R15<<3, R14, R4
	MUL   R9, R13, R15
	MOVBU (R11)(R9), R7
	CBNZ  R7, next
	ADD   R15<<3, R14, R0
	MOVD  Flood_Wall(R8), R5
	ADD   R15<<3, R5
	MOVD  Flood_Changed(R8), R6
	ADD   R15>>2, R6
	MOVD  R0, R2
	MOVD  R5, R3
	MOVD  R13, R1
	VMOVI $0, V31.B16
	WALK(SOAK, SPILL, vector, last)
	ANY(v31)
	CSET  EQ, R7
	MOVB  R7, (R11)(R9)

next:
	ADD R10, R9
	CMP R12, R9
	BLO row
	RET
