//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// As in growing, Y0 is the wet bits of the vector at hand and Y1 those of the next.
// Y2 straddles two successive vectors. Y14 gathers the bits that stay dry without
// being wall, and Y15 is all ones. DI, SI and DX are the row's dry bits, its walls,
// and the dry bits of the row before; AX is the offset within them.

// SOAK sets wet to the water that enters a vector and runs within its words.
#define SOAK(offset, wet) \
	VPXOR   offset(SI)(AX*1), Y15, Y4  \
	VMOVDQU offset(DI)(AX*1), wet      \
	VPAND   offset(DX)(AX*1), wet, wet \
	VPANDN  Y4, wet, wet               \
	VPADDQ  Y4, wet, Y5                \
	VPANDN  Y4, Y5, Y5                 \
	VPOR    Y5, wet, wet               \
	VPSRLQ  $1, Y4, Y5                 \
	VPAND   Y5, Y4, Y4                 \
	VPSRLQ  $2, wet, Y5                \
	VPAND   Y5, Y4, Y4                 \
	VPOR    Y4, wet, wet

// SPILL takes the last step, across words, and stores the vector at hand.
#define SPILL \
	VPALIGNR   $8, Y2, Y0, Y4    \
	VPERM2I128 $0x21, Y1, Y0, Y2 \
	VPALIGNR   $8, Y0, Y2, Y5    \
	VPSRLQ     $63, Y4, Y4       \
	VPSLLQ     $63, Y5, Y5       \
	VPSRLQ     $1, Y0, Y6        \
	VPOR       Y5, Y4, Y4        \
	VPOR       Y6, Y0, Y6        \
	VPOR       Y6, Y4, Y4        \
	VMOVDQU    (SI)(AX*1), Y5    \
	VPANDN     Y4, Y5, Y4        \
	VPTEST     (DI)(AX*1), Y4    \
	SETNE      (BX)              \
	VPXOR      Y15, Y4, Y4       \
	VMOVDQU    Y4, (DI)(AX*1)    \
	VPXOR      Y5, Y4, Y4        \
	VPOR       Y4, Y14, Y14

// func sweepSIMD(f *Flood, first, step int)
TEXT ·sweepSIMD(SB), NOSPLIT, $0-24
	MOVQ     f+0(FP), R8
	MOVQ     first+8(FP), R9         // the row
	MOVQ     step+16(FP), R10
	MOVQ     Flood_Settled(R8), R11
	MOVQ     Flood_Stride(R8), R12
	SHLQ     $3, R12
	LEAQ     -32(R12), CX            // the offset of its last vector
	MOVQ     R9, DX
	IMULQ    R12, DX
	ADDQ     Flood_Dry(R8), DX
	VPCMPEQQ Y15, Y15, Y15

row:
	MOVQ       R9, BX
	IMULQ      R12, BX
	MOVQ       Flood_Dry(R8), DI
	ADDQ       BX, DI
	CMPB       (R11)(R9*1), $0
	JNE        next
	MOVQ       Flood_Wall(R8), SI
	ADDQ       BX, SI
	SHRQ       $5, BX
	ADDQ       Flood_Changed(R8), BX
	VPXOR      Y14, Y14, Y14
	XORL       AX, AX
	SOAK(0, Y0)
	VPERM2I128 $0x08, Y0, Y0, Y2
	TESTQ      CX, CX
	JZ         last

vector:
	SOAK(32, Y1)
	SPILL
	VMOVDQA Y1, Y0
	INCQ    BX
	ADDQ    $32, AX
	CMPQ    AX, CX
	JB      vector

last:
	VPXOR  Y1, Y1, Y1
	SPILL
	VPTEST Y14, Y14
	SETEQ  (R11)(R9*1)

next:
	MOVQ DI, DX
	ADDQ R10, R9
	CMPQ R9, (Flood_Settled+8)(R8)
	JB   row
	LEAVE
