//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "twin_amd64.h"

// EDGES_OF_BYTE appends the edges in one byte of the rank at R8, without a branch:
// it stores eight, and counts in BX those that are real. Y0 is the byte's position.
#define EDGES_OF_BYTE(i) \
	MOVBLZX   i(R8), AX      \
	VPMOVZXBD (R9)(AX*8), Y1 \
	VPADDD    Y0, Y1, Y1     \
	VMOVDQU   Y1, (DI)(BX*4) \
	POPCNTL   AX, AX         \
	ADDQ      AX, BX         \
	VPADDD    Y14, Y0, Y0

// func edges(dst []int32, ranks []Rank, row []uint64) int
TEXT ·edges(SB), NOSPLIT, $0-80
	UNLESS_AVX2(·edgesGo)
	MOVQ         dst_base+0(FP), DI
	MOVQ         ranks_base+24(FP), R8
	MOVQ         row_base+48(FP), SI
	MOVQ         row_len+56(FP), CX
	LEAQ         ·bitPositions(SB), R9
	MOVL         $8, AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	VPSLLD       $3, Y14, Y15
	VPXOR        Y0, Y0, Y0
	XORL         BX, BX
	XORL         R10, R10              // the last bit of the previous word
	TESTQ        CX, CX
	JZ           done

word:
	MOVQ   (SI), AX
	LEAQ   (R10)(AX*2), DX
	MOVQ   AX, R10
	SHRQ   $63, R10
	XORQ   AX, DX
	MOVQ   DX, Rank_edges(R8)
	MOVQ   BX, Rank_before(R8)
	JNZ    busy
	VPADDD Y15, Y0, Y0

next:
	ADDQ $8, SI
	ADDQ $Rank__size, R8
	DECQ CX
	JNZ  word

done:
	MOVQ BX, ret+72(FP)
	LEAVE

busy:
	EDGES_OF_BYTE(0)
	EDGES_OF_BYTE(1)
	EDGES_OF_BYTE(2)
	EDGES_OF_BYTE(3)
	EDGES_OF_BYTE(4)
	EDGES_OF_BYTE(5)
	EDGES_OF_BYTE(6)
	EDGES_OF_BYTE(7)
	JMP next

// COUNT_BEFORE sets x, a position, to the number of edges above that lie before it.
// INCLUDE may count the one at x too. It spoils CX.
#define COUNT_BEFORE(x, INCLUDE) \
	RORXL   $2, x, CX                  \
	ANDL    $0x3ffffff0, CX            \
	ANDL    $63, x                     \
	INCLUDE(x)                         \
	BZHIQ   x, Rank_edges(R8)(CX*1), x \
	POPCNTQ x, x                       \
	ADDQ    Rank_before(R8)(CX*1), x

#define INCLUSIVE(x) INCL x
#define EXCLUSIVE(x) NOP

// LINK labels the run at SI, and goes on up to R15. Whether a run is new, or a
// fork, cannot be predicted, so both are always written and only at times kept.
// AX and BX are the first and last run touched, DX the label, R12 the next new one.
#define LINK(START, END, loop) \
loop:                                   \
	MOVL         (SI), AX               \
	MOVL         4(SI), BX              \
	MOVL         BX, R14                \
	SUBL         AX, R14                \
	COUNT_BEFORE(AX, START)             \
	COUNT_BEFORE(BX, END)               \
	SHRL         $1, AX                 \
	INCL         AX                     \
	INCL         BX                     \
	SHRL         $1, BX                 \
	MOVL         AX, Fork_First(R13)    \
	MOVL         BX, Fork_Last(R13)     \
	MOVL         (R9)(AX*4), DX         \
	MOVL         (R9)(BX*4), CX         \
	MOVL         (R10)(DX*4), DX        \
	CMPL         (R10)(CX*4), DX        \
	SETNE        CX                     \
	MOVBLZX      CX, CX                 \
	SUBL         AX, BX                 \
	CMOVLCS      R12, DX                \
	ADCL         $0, R12                \
	ADDL         BX, CX                 \
	LEAQ         Fork__size(R13), AX    \
	CMPL         CX, $2                 \
	CMOVQGE      AX, R13                \
	MOVL         DX, (DI)               \
	SHLQ         $6, DX                 \
	ADDQ         R11, DX                \
	VPBROADCASTQ (SI), Y0               \
	VPBLENDD     $0xfc, Y15, Y0, Y1     \
	VPXOR        X14, X1, X1            \
	VPMAXSD      Tally_most(DX), X1, X1 \
	VMOVDQU      X1, Tally_most(DX)     \
	VPSHUFD      $0x50, Y0, Y0          \
	VPBLENDD     $0xf0, Y15, Y0, Y1     \
	VPMULUDQ     Y1, Y0, Y0             \
	VPADDQ       Tally_sums(DX), Y0, Y0 \
	VMOVDQU      Y0, Tally_sums(DX)     \
	ADDQ         R14, Tally_Area(DX)    \
	ADDQ         $4, DI                 \
	ADDQ         $8, SI                 \
	CMPQ         SI, R15                \
	JB           loop

// What turns x0, x1, y and y into the numbers in Tally.most.
DATA mostFlips<>+0(SB)/8, $0x7fffffff
DATA mostFlips<>+8(SB)/8, $0x7fffffff
GLOBL mostFlips<>(SB), RODATA|NOPTR, $16

// func link(l *Linking) (labels, forks int)
TEXT ·link(SB), NOSPLIT, $0-24
	UNLESS_AVX2(·linkGo)
	MOVQ         l+0(FP), AX
	MOVQ         Linking_Edges(AX), SI
	MOVQ         (Linking_Edges+8)(AX), R15
	LEAQ         (SI)(R15*4), R15
	MOVQ         Linking_Above(AX), R8
	MOVQ         Linking_AboveLabels(AX), R9
	MOVQ         Linking_Parents(AX), R10
	MOVQ         Linking_Labels(AX), DI
	MOVQ         Linking_Tallies(AX), R11
	MOVQ         (Linking_Tallies+8)(AX), R12
	MOVQ         Linking_Forks(AX), R13
	VPBROADCASTD Linking_Y(AX), Y15
	VMOVDQU      mostFlips<>(SB), X14
	CMPB         Linking_Diagonal(AX), $0
	JEQ          four
	LINK(EXCLUSIVE, INCLUSIVE, eight)
	JMP          done
	LINK(INCLUSIVE, EXCLUSIVE, four)

done:
	MOVQ l+0(FP), AX
	SUBQ Linking_Forks(AX), R13
	SHRQ $3, R13
	MOVQ R12, labels+8(FP)
	MOVQ R13, forks+16(FP)
	LEAVE
