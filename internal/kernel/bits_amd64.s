//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// The loops are macros whose argument OP is VPOR or VPAND. In all of them DI is
// dst, CX its length in bytes, and AX the offset of the vector at hand.

// MERGED sets v to the combination of the vectors at SI, R8 and R9.
#define MERGED(OP, offset, v) \
	VMOVDQU offset(SI)(AX*1), v    \
	OP      offset(R8)(AX*1), v, v \
	OP      offset(R9)(AX*1), v, v

#define MERGE(OP, loop) \
loop:                      \
	MERGED(OP, 0, Y0)      \
	VMOVDQU Y0, (DI)(AX*1) \
	ADDQ    $32, AX        \
	CMPQ    AX, CX         \
	JB      loop           \
	LEAVE

// func mergeSIMD(op Op, dst, a, b, c []uint64)
TEXT ·mergeSIMD(SB), NOSPLIT, $0-104
	MOVQ dst_base+8(FP), DI
	MOVQ dst_len+16(FP), CX
	MOVQ a_base+32(FP), SI
	MOVQ b_base+56(FP), R8
	MOVQ c_base+80(FP), R9
	XORL AX, AX
	SHLQ $3, CX
	JZ   done
	CMPB op+0(FP), $0
	JNE  and
	MERGE(VPOR, orLoop)

and:
	MERGE(VPAND, andLoop)

done:
	RET

// Growing keeps the merged vector at hand in Y0 and the next in Y1. Y2 straddles
// two successive vectors, which puts each word's neighbours a shuffle away: the
// previous words go to Y5, and the next to Y6. The result builds up in Y4.

// BEFORE combines each bit of from with the one n before it. Y3 is Y0 shifted up by n.
#define BEFORE(OP, n, from) \
	VPSRLQ $(64-n), Y5, Y8 \
	VPOR   Y8, Y3, Y7      \
	OP     Y7, from, Y4

// AFTER combines each bit of from with the one n after it.
#define AFTER(OP, n, from) \
	VPSRLQ $n, Y0, Y7      \
	VPSLLQ $(64-n), Y6, Y8 \
	VPOR   Y8, Y7, Y7      \
	OP     Y7, from, Y4

#define PREVIOUS VPALIGNR $8, Y2, Y0, Y5
#define STRADDLE VPERM2I128 $0x21, Y1, Y0, Y2
#define NEXT     VPALIGNR $8, Y0, Y2, Y6

#define REACH_1_0(OP) PREVIOUS; STRADDLE; VPADDQ Y0, Y0, Y3; BEFORE(OP, 1, Y0)
#define REACH_0_1(OP) STRADDLE; NEXT; AFTER(OP, 1, Y0)
#define REACH_1_1(OP) REACH_1_0(OP); NEXT; AFTER(OP, 1, Y4)
#define REACH_2_2(OP) REACH_1_1(OP); VPADDQ Y3, Y3, Y3; BEFORE(OP, 2, Y4); AFTER(OP, 2, Y4)

// GROW stops its loop one vector short, as the last has zeros for a next.
#define GROW(OP, REACH, loop, last) \
	MERGED(OP, 0, Y0)            \
	VPERM2I128 $0x08, Y0, Y0, Y2 \
	SUBQ       $32, CX           \
	JZ         last              \
loop:                            \
	MERGED(OP, 32, Y1)           \
	REACH(OP)                    \
	VMOVDQU    Y4, (DI)(AX*1)    \
	VMOVDQA    Y1, Y0            \
	ADDQ       $32, AX           \
	CMPQ       AX, CX            \
	JB         loop              \
last:                            \
	VPXOR      Y1, Y1, Y1        \
	REACH(OP)                    \
	VMOVDQU    Y4, (DI)(AX*1)    \
	LEAVE

// func growSIMD(op Op, dst, a, b, c []uint64, before, after int)
TEXT ·growSIMD(SB), NOSPLIT, $0-120
	MOVQ dst_base+8(FP), DI
	MOVQ dst_len+16(FP), CX
	MOVQ a_base+32(FP), SI
	MOVQ b_base+56(FP), R8
	MOVQ c_base+80(FP), R9
	MOVQ before+104(FP), BX
	MOVQ after+112(FP), DX
	XORL AX, AX
	SHLQ $3, CX
	CMPB op+0(FP), $0
	JNE  and
	CMPQ BX, DX
	JA   or10
	JB   or01
	CMPQ BX, $1
	JA   or22
	GROW(VPOR, REACH_1_1, or11Loop, or11Last)

or10:
	GROW(VPOR, REACH_1_0, or10Loop, or10Last)

or01:
	GROW(VPOR, REACH_0_1, or01Loop, or01Last)

or22:
	GROW(VPOR, REACH_2_2, or22Loop, or22Last)

and:
	CMPQ BX, DX
	JA   and10
	JB   and01
	CMPQ BX, $1
	JA   and22
	GROW(VPAND, REACH_1_1, and11Loop, and11Last)

and10:
	GROW(VPAND, REACH_1_0, and10Loop, and10Last)

and01:
	GROW(VPAND, REACH_0_1, and01Loop, and01Last)

and22:
	GROW(VPAND, REACH_2_2, and22Loop, and22Last)

// Smearing is written for Or. For And, Y6 flips all bits on the way in and out.
// Whole bytes of the shift are in SI, the rest in Y7 and its complement to 64 in Y8.
// Y0 is the shifted word at hand, Y1 the next, and Y5 zero.

#define STEP(count) \
	VPSRLVQ count, Y0, Y2 \
	VPOR    Y2, Y0, Y0

#define STEPS_3 STEP(Y10); STEP(Y11); STEP(Y12)
#define STEPS_4 STEPS_3; STEP(Y13)
#define STEPS_5 STEPS_4; STEP(Y14)
#define STEPS_6 STEPS_5; STEP(Y15)

// The bits that were shifted out of Y1 matter only to the widest smears.
#define STEPS_WIDEST \
	STEPS_6                      \
	VPXOR   16(SI)(AX*1), Y6, Y2 \
	VPSLLVQ Y8, Y2, Y2           \
	VPOR    Y2, Y1, Y1

// Any 15 bits hold a whole byte. Where no byte is zero, such a smear is all ones.
#define UNLESS_DENSE(loop, work) \
	VPMINUB   Y0, Y1, Y2     \
	VPCMPEQB  Y5, Y2, Y2     \
	VPMOVMSKB Y2, DX         \
	TESTL     DX, DX         \
	JNZ       work           \
	VMOVDQU   Y4, (DI)(AX*1) \
	ADDQ      $32, AX        \
	CMPQ      AX, CX         \
	JB        loop           \
	LEAVE

#define ALWAYS(loop, work) NOP

#define SMEAR(STEPS, TEST, loop, work) \
loop:                           \
	VPXOR   (SI)(AX*1), Y6, Y0  \
	VPXOR   8(SI)(AX*1), Y6, Y1 \
	TEST(loop, work)            \
work:                           \
	VPSRLVQ Y7, Y0, Y0          \
	VPSLLVQ Y8, Y1, Y2          \
	VPOR    Y2, Y0, Y0          \
	VPSRLVQ Y7, Y1, Y1          \
	STEPS                       \
	VPSUBQ  Y1, Y5, Y2          \
	VPOR    Y2, Y1, Y1          \
	VPSLLVQ Y9, Y1, Y1          \
	VPOR    Y1, Y0, Y0          \
	VPXOR   Y6, Y0, Y0          \
	VMOVDQU Y0, (DI)(AX*1)      \
	ADDQ    $32, AX             \
	CMPQ    AX, CX              \
	JB      loop                \
	LEAVE

// SPLAT_LESS sets each word of y, whose lower half is x, to n-r.
#define SPLAT_LESS(n, r, x, y) \
	MOVQ         $n, AX \
	SUBQ         r, AX  \
	VMOVQ        AX, x  \
	VPBROADCASTQ x, y

// func smearSIMD(op Op, dst, src []uint64, shift, width int, steps *[6]uint64)
TEXT ·smearSIMD(SB), NOSPLIT, $0-80
	MOVBQZX      op+0(FP), R8
	MOVQ         dst_base+8(FP), DI
	MOVQ         dst_len+16(FP), CX
	MOVQ         src_base+32(FP), SI
	MOVQ         shift+56(FP), R9
	MOVQ         width+64(FP), BX
	MOVQ         steps+72(FP), DX
	MOVQ         R9, AX
	SHRQ         $3, AX
	ADDQ         AX, SI
	ANDQ         $7, R9
	VPXOR        Y5, Y5, Y5
	SPLAT_LESS(-1, $0, X4, Y4)
	SPLAT_LESS(0, R8, X6, Y6)
	VPXOR        Y6, Y4, Y4
	VMOVQ        R9, X7
	VPBROADCASTQ X7, Y7
	SPLAT_LESS(64, R9, X8, Y8)
	SPLAT_LESS(65, BX, X9, Y9)
	VPBROADCASTQ 0(DX), Y10
	VPBROADCASTQ 8(DX), Y11
	VPBROADCASTQ 16(DX), Y12
	VPBROADCASTQ 24(DX), Y13
	VPBROADCASTQ 32(DX), Y14
	VPBROADCASTQ 40(DX), Y15
	XORL         AX, AX
	SHLQ         $3, CX
	CMPQ         BX, $58
	JA           widest
	CMPQ         BX, $32
	JA           six
	CMPQ         BX, $14
	JA           five
	CMPQ         BX, $8
	JA           four
	SMEAR(STEPS_3, ALWAYS, threeLoop, threeWork)

four:
	SMEAR(STEPS_4, ALWAYS, fourLoop, fourWork)

five:
	SMEAR(STEPS_5, UNLESS_DENSE, fiveLoop, fiveWork)

six:
	SMEAR(STEPS_6, UNLESS_DENSE, sixLoop, sixWork)

widest:
	SMEAR(STEPS_WIDEST, UNLESS_DENSE, widestLoop, widestWork)

// Stacking goes down columns that are a cache line wide, from the offset BX in the
// first row. DX is the stride, and R8 points to the row that all windows hold.

#define PIVOT \
	VMOVDQU (R8)(BX*1), Y0 \
	VMOVDQU 32(R8)(BX*1), Y1

#define TAKE(OP, base) \
	OP (base)(AX*1), Y0, Y0 \
	OP 32(base)(AX*1), Y1, Y1

// A last column that would be half as wide overlaps the one before it instead.
#define STACK(OP, column, skip, up, down, next) \
column:                          \
	CMPQ    BX, R10              \
	CMOVQHI R10, BX              \
	PIVOT                        \
	LEAQ    (R9)(BX*1), AX       \
skip:                            \
	CMPQ    AX, CX               \
	JB      up                   \
	TAKE(OP, SI)                 \
	SUBQ    DX, AX               \
	JMP     skip                 \
up:                              \
	TAKE(OP, SI)                 \
	VMOVDQU Y0, (DI)(AX*1)       \
	VMOVDQU Y1, 32(DI)(AX*1)     \
	SUBQ    DX, AX               \
	JAE     up                   \
	PIVOT                        \
	LEAQ    (DX)(BX*1), AX       \
	CMPQ    AX, CX               \
	JAE     next                 \
down:                            \
	TAKE(OP, R8)                 \
	OP      (DI)(AX*1), Y0, Y2   \
	OP      32(DI)(AX*1), Y1, Y3 \
	VMOVDQU Y2, (DI)(AX*1)       \
	VMOVDQU Y3, 32(DI)(AX*1)     \
	ADDQ    DX, AX               \
	CMPQ    AX, CX               \
	JB      down                 \
next:                            \
	ADDQ    $64, BX              \
	CMPQ    BX, DX               \
	JB      column               \
	LEAVE

// func stackSIMD(op Op, dst, src []uint64, stride int)
TEXT ·stackSIMD(SB), NOSPLIT, $0-64
	MOVQ dst_base+8(FP), DI
	MOVQ dst_len+16(FP), CX
	MOVQ src_base+32(FP), SI
	MOVQ src_len+40(FP), R9
	MOVQ stride+56(FP), DX
	SUBQ CX, R9
	SHLQ $3, R9
	SHLQ $3, CX
	SHLQ $3, DX
	LEAQ (SI)(R9*1), R8
	XORL BX, BX
	MOVQ DX, R10
	SUBQ $64, R10         // the last column
	CMPB op+0(FP), $0
	JNE  and
	STACK(VPOR, orColumn, orSkip, orUp, orDown, orNext)

and:
	STACK(VPAND, andColumn, andSkip, andUp, andDown, andNext)

// func isZeroSIMD(src []uint64) bool
TEXT ·isZeroSIMD(SB), NOSPLIT, $0-25
	MOVQ src_base+0(FP), SI
	MOVQ src_len+8(FP), CX
	CMPQ CX, $16
	JB   word
	LEAQ -128(SI)(CX*8), DX // the last block, which may overlap the one before

block:
	VMOVDQU (SI), Y0
	VPOR    32(SI), Y0, Y0
	VPOR    64(SI), Y0, Y0
	VPOR    96(SI), Y0, Y0
	VPTEST  Y0, Y0
	JNZ     done
	SUBQ    $-128, SI
	CMPQ    SI, DX
	JB      block
	VMOVDQU (DX), Y0
	VPOR    32(DX), Y0, Y0
	VPOR    64(DX), Y0, Y0
	VPOR    96(DX), Y0, Y0
	VPTEST  Y0, Y0
	JMP     done

word:
	TESTQ CX, CX
	JZ    done
	DECQ  CX
	CMPQ  (SI)(CX*8), $0
	JEQ   word

done:
	SETEQ ret+24(FP)
	LEAVE

// func shareByteSIMD(a, b, c []uint64) bool
TEXT ·shareByteSIMD(SB), NOSPLIT, $0-73
	MOVQ     a_base+0(FP), SI
	MOVQ     a_len+8(FP), CX
	MOVQ     b_base+24(FP), R8
	MOVQ     c_base+48(FP), R9
	VPCMPEQB Y15, Y15, Y15
	XORL     AX, AX
	SHLQ     $3, CX
	LEAQ     -128(CX), BX
	JMP      more

four:
	MERGED(VPAND, 0, Y0)
	MERGED(VPAND, 32, Y1)
	MERGED(VPAND, 64, Y2)
	MERGED(VPAND, 96, Y3)
	VPMAXUB Y1, Y0, Y0
	VPMAXUB Y3, Y2, Y2
	VPMAXUB Y2, Y0, Y0
	SUBQ    $-128, AX

test:
	VPCMPEQB  Y15, Y0, Y0
	VPMOVMSKB Y0, DX
	TESTL     DX, DX
	JNZ       done

more:
	CMPQ AX, BX
	JLE  four
	CMPQ AX, CX
	JEQ  done
	MERGED(VPAND, 0, Y0)
	ADDQ $32, AX
	JMP  test

done:
	SETNE ret+72(FP)
	LEAVE
