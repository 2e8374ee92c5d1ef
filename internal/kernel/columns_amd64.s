//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// A tally is one vector, and columns are counted in bytes of tallies.

// LEVEL adds a level to the upper tally in Y0, and to its lower one at DI, or takes it away.
#define LEVEL(op, row) \
	MOVBLZX (row)(AX*1), R10    \
	MOVL    R10, R11            \
	ANDL    $0xf0, R10          \
	ANDL    $15, R11            \
	op      (SI)(R10*2), Y0, Y0 \
	IMULQ   BX, R10             \
	SHLL    $5, R11             \
	VMOVDQU (DI)(R10*1), Y1     \
	op      (SI)(R11*1), Y1, Y1 \
	VMOVDQU Y1, (DI)(R10*1)

// func replaceLevelsSIMD(all *tally, singles *[16]tally, leaving, entering []uint8)
TEXT ·replaceLevelsSIMD(SB), NOSPLIT, $0-64
	MOVQ all+0(FP), DI
	MOVQ singles+8(FP), SI
	MOVQ leaving_base+16(FP), R8
	MOVQ leaving_len+24(FP), CX
	MOVQ entering_base+40(FP), R9
	LEAQ (CX)(CX*1), BX // a sixteenth of a tier
	MOVQ CX, DX
	SHLQ $9, DX         // where the upper tier starts
	XORL AX, AX

column:
	VMOVDQU (DI)(DX*1), Y0
	LEVEL(VPSUBW, R8)
	LEVEL(VPADDW, R9)
	VMOVDQU Y0, (DI)(DX*1)
	ADDQ    $32, DI
	INCQ    AX
	CMPQ    AX, CX
	JB      column
	LEAVE

// The frame holds the lower tiers, where each is up to, a zero, and the upper tier.
#define LOWER 0
#define UP_TO 512
#define ZERO  670

// TOTAL sets y to the sum of the tallies of a tier from column R9 up to AX.
#define TOTAL(tier, y, loop) \
	VPXOR  y, y, y            \
loop:                         \
	VPADDW (tier)(R9*1), y, y \
	ADDQ   $32, R9            \
	CMPQ   R9, AX             \
	JB     loop

// FIND sets r to twice the value that has the rank in the lanes of a vector.
#define FIND(tally, rank, r) \
	VPCMPGTW  rank, tally, Y2 \
	VPMOVMSKB Y2, r           \
	TZCNTL    r, r

// func columnMediansSIMD(dst []uint8, all *tally, side int)
// AX is the column after the square.
TEXT ·columnMediansSIMD(SB), 0, $704-40
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         all+24(FP), SI
	MOVQ         side+32(FP), BX
	MOVQ         BX, AX
	IMULL        BX, AX
	SHRL         $1, AX
	VMOVD        AX, X15
	VPBROADCASTW X15, Y15
	ADDQ         BX, CX
	SHLQ         $5, CX  // a tier
	SHLQ         $5, BX  // a side
	MOVQ         CX, R8
	SHLQ         $4, R8
	ADDQ         SI, R8  // the upper tier
	MOVQ         SP, R13
	VPXOR        Y0, Y0, Y0
	VMOVDQU      Y0, UP_TO(R13)
	VMOVDQU      Y0, (UP_TO+32)(R13)
	VMOVDQU      Y0, (UP_TO+64)(R13)
	VMOVDQU      Y0, (UP_TO+96)(R13)
	MOVW         $0, ZERO(R13)
	XORL         R9, R9
	MOVQ         BX, AX
	TOTAL(R8, Y0, first)

pixel:
	MOVQ    AX, R9
	SUBQ    BX, R9
	VPADDW  (R8)(AX*1), Y0, Y0
	VPSUBW  (R8)(R9*1), Y0, Y0
	VMOVDQU Y0, (ZERO+2)(R13)
	ADDQ    $32, AX
	FIND(Y0, Y15, DX)
	ANDL    $30, DX
	MOVQ    DX, R10
	IMULQ   CX, R10
	SHRQ    $1, R10
	ADDQ    SI, R10                  // the lower tier
	MOVQ    UP_TO(R13)(DX*4), R11
	MOVQ    AX, UP_TO(R13)(DX*4)
	LEAQ    (R13)(DX*8), R12
	LEAQ    LOWER(R12)(DX*8), R12
	ADDQ    $32, R9
	LEAQ    (R9)(AX*1), R14
	SHRQ    $1, R14
	CMPQ    R11, R14
	JB      anew
	VMOVDQU (R12), Y1
	MOVQ    R10, R9
	SUBQ    BX, R9

slide:
	VPADDW (R10)(R11*1), Y1, Y1
	VPSUBW (R9)(R11*1), Y1, Y1
	ADDQ   $32, R11
	CMPQ   R11, AX
	JB     slide

found:
	VMOVDQU      Y1, (R12)
	VPBROADCASTW ZERO(R13)(DX*1), Y3
	VPSUBW       Y3, Y15, Y3
	FIND(Y1, Y3, R9)
	SHRL         $1, R9
	LEAL         (R9)(DX*8), R9
	MOVB         R9, (DI)
	INCQ         DI
	CMPQ         AX, CX
	JB           pixel
	LEAVE

anew:
	TOTAL(R10, Y1, again)
	JMP found
