//go:build !purego

#include "textflag.h"
#include "twin_amd64.h"

// As in growing, Y0 is the wet bits of the vector at hand and Y1 those of the next.
// Y2 straddles the previous vector and Y0, and Y3 straddles Y0 and Y1. Y14 gathers
// the bits that stay dry without being wall, and Y15 is all ones.

// SOAK sets wet to the water that enters a vector and runs within its words.
#define SOAK(offset, wet) \
	VPXOR   offset(SI)(AX*1), Y15, Y4 \
	VMOVDQU offset(DI)(AX*1), wet     \
	VPAND   offset(DX)(AX*1), wet, wet \
	VPANDN  Y4, wet, wet              \
	VPADDQ  Y4, wet, Y5               \
	VPANDN  Y4, Y5, Y5                \
	VPOR    Y5, wet, wet              \
	VPSRLQ  $1, Y4, Y5                \
	VPAND   Y5, Y4, Y4                \
	VPSRLQ  $2, wet, Y5               \
	VPAND   Y5, Y4, Y4                \
	VPOR    Y4, wet, wet

// SPILL takes the last step, across words, and stores the vector at hand.
#define SPILL \
	VPALIGNR $8, Y2, Y0, Y4     \
	VPALIGNR $8, Y0, Y3, Y5     \
	VPSRLQ   $63, Y4, Y4        \
	VPSLLQ   $63, Y5, Y5        \
	VPSRLQ   $1, Y0, Y6         \
	VPOR     Y5, Y4, Y4         \
	VPOR     Y6, Y0, Y6         \
	VPOR     Y6, Y4, Y4         \
	VMOVDQU  (SI)(AX*1), Y5     \
	VPANDN   Y4, Y5, Y4         \
	VPTEST   (DI)(AX*1), Y4     \
	SETNE    (BX)               \
	VPXOR    Y15, Y4, Y4        \
	VMOVDQU  Y4, (DI)(AX*1)     \
	VPXOR    Y5, Y4, Y4         \
	VPOR     Y4, Y14, Y14

// func seep(dry, wall, from []uint64, changed []byte) bool
TEXT ·seep(SB), NOSPLIT, $0-97
	UNLESS_AVX2(·seepGo)
	MOVQ       dry_base+0(FP), DI
	MOVQ       dry_len+8(FP), CX
	MOVQ       wall_base+24(FP), SI
	MOVQ       from_base+48(FP), DX
	MOVQ       changed_base+72(FP), BX
	VPXOR      Y14, Y14, Y14
	VPCMPEQQ   Y15, Y15, Y15
	XORL       AX, AX
	SOAK(0, Y0)
	VPERM2I128 $0x08, Y0, Y0, Y2
	SHLQ       $3, CX
	SUBQ       $32, CX
	JZ         last

loop:
	SOAK(32, Y1)
	VPERM2I128 $0x21, Y1, Y0, Y3
	SPILL
	VMOVDQA    Y1, Y0
	VMOVDQA    Y3, Y2
	INCQ       BX
	ADDQ       $32, AX
	CMPQ       AX, CX
	JB         loop

last:
	VPERM2I128 $0x81, Y0, Y0, Y3
	SPILL
	VPTEST     Y14, Y14
	SETEQ      ret+96(FP)
	LEAVE
