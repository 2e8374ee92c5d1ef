//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// Edges are found in chunks of up to 64 words. A first pass ranks them, and notes in
// R11 which words have any. A second lists the edges of those words, in the way that
// suits their number. Each way stores more than are real, to spare itself branches
// that could not be predicted.

// RANK ranks the i-th word from the one at hand, whose rank is at R13. R12 is its bit for R11.
#define RANK(i) \
	MOVQ    (8*i)(SI)(CX*8), AX                 \
	LEAQ    (R10)(AX*2), DX                     \
	MOVQ    AX, R10                             \
	SHRQ    $63, R10                            \
	XORQ    AX, DX                              \
	LEAQ    (R11)(R12*1), AX                    \
	CMOVQNE AX, R11                             \
	MOVQ    DX, (i*Rank__size+Rank_edges)(R13)  \
	MOVQ    BX, (i*Rank__size+Rank_before)(R13) \
	POPCNTQ DX, DX                              \
	ADDQ    DX, BX                              \
	ADDQ    R12, R12

// NEXT_BUSY takes a word from R11. It sets R12 to its position, AX to the address of
// its rank, and R13 to where its edges go.
#define NEXT_BUSY \
	TZCNTQ R11, R12             \
	ADDQ   R14, R12             \
	SHLQ   $4, R12              \
	LEAQ   (R8)(R12*1), AX      \
	SHLQ   $2, R12              \
	MOVQ   Rank_before(AX), R13 \
	LEAQ   (DI)(R13*4), R13

// SCAN moves the lowest bit of DX to the list.
#define SCAN(offset) \
	TZCNTQ DX, AX          \
	ADDL   R12, AX         \
	MOVL   AX, offset(R13) \
	BLSRQ  DX, DX

// LOOK_UP lists the edges in one byte of a rank. Y0 is the byte's position.
#define LOOK_UP(i) \
	MOVBLZX   i(AX), DX        \
	VPMOVZXBD (R9)(DX*8), Y1   \
	VPADDD    Y0, Y1, Y1       \
	VMOVDQU   Y1, (R13)        \
	POPCNTL   DX, DX           \
	LEAQ      (R13)(DX*4), R13 \
	VPADDD    Y14, Y0, Y0

// func edgesSIMD(dst []int32, ranks []Rank, row []uint64) int
TEXT ·edgesSIMD(SB), NOSPLIT, $0-80
	MOVQ  dst_base+0(FP), DI
	MOVQ  ranks_base+24(FP), R8
	MOVQ  row_base+48(FP), SI
	LEAQ  ·bitPositions(SB), R9
	VPXOR X15, X15, X15
	XORL  BX, BX                // the number of edges
	XORL  CX, CX                // the word at hand
	XORL  R10, R10              // the last bit of the previous word

chunk:
	MOVQ    row_len+56(FP), R15
	CMPQ    CX, R15
	JAE     done
	MOVQ    CX, R14             // its first word
	LEAQ    64(CX), AX
	CMPQ    AX, R15
	CMOVQLT AX, R15             // its end
	MOVQ    CX, R13
	SHLQ    $4, R13
	ADDQ    R8, R13
	XORL    R11, R11
	MOVL    $1, R12

quad:
	LEAQ 4(CX), AX
	CMPQ AX, R15
	JA   word
	MOVQ (SI)(CX*8), DX
	ORQ  8(SI)(CX*8), DX
	ORQ  16(SI)(CX*8), DX
	ORQ  24(SI)(CX*8), DX
	ORQ  R10, DX
	JZ   blank
	RANK(0)
	RANK(1)
	RANK(2)
	RANK(3)
	JMP  next

blank:
	VPINSRQ $1, BX, X15, X0
	VMOVDQU X0, (R13)
	VMOVDQU X0, 16(R13)
	VMOVDQU X0, 32(R13)
	VMOVDQU X0, 48(R13)
	SHLQ    $4, R12

next:
	ADDQ $(4*Rank__size), R13
	ADDQ $4, CX
	JMP  quad

word:
	CMPQ CX, R15
	JAE  list
	RANK(0)
	ADDQ $Rank__size, R13
	INCQ CX
	JMP  word

list:
	// Bit scans are quicker than the table up to three edges to a busy word.
	POPCNTQ R11, AX
	JZ      chunk
	MOVQ    R14, R13
	SHLQ    $4, R13
	MOVQ    BX, DX
	SUBQ    Rank_before(R8)(R13*1), DX
	LEAQ    (AX)(AX*2), AX
	CMPQ    DX, AX
	JBE     few

	MOVL         $8, AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14

many:
	NEXT_BUSY
	VMOVD        R12, X0
	VPBROADCASTD X0, Y0
	LOOK_UP(0)
	LOOK_UP(1)
	LOOK_UP(2)
	LOOK_UP(3)
	LOOK_UP(4)
	LOOK_UP(5)
	LOOK_UP(6)
	LOOK_UP(7)
	BLSRQ        R11, R11
	JNZ          many
	VZEROUPPER
	JMP          chunk

few:
	NEXT_BUSY
	MOVQ Rank_edges(AX), DX

four:
	SCAN(0)
	SCAN(4)
	SCAN(8)
	SCAN(12)
	LEAQ  16(R13), R13
	JNZ   four
	BLSRQ R11, R11
	JNZ   few
	JMP   chunk

done:
	MOVQ BX, ret+72(FP)
	RET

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

// func linkSIMD(l *Linking) (labels, forks int)
TEXT ·linkSIMD(SB), NOSPLIT, $0-24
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
