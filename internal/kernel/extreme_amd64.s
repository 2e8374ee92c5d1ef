//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// EXTREME returns after it has set the CX bytes at DI, 128 at a time, from the slices
// whose headers lie from SI up to DX.
#define EXTREME(pick, block, term, store) \
	XORL    AX, AX                 \
block:                                 \
	MOVQ    SI, BX                 \
	MOVQ    (BX), R8               \
	VMOVDQU (R8)(AX*1), Y0         \
	VMOVDQU 32(R8)(AX*1), Y1       \
	VMOVDQU 64(R8)(AX*1), Y2       \
	VMOVDQU 96(R8)(AX*1), Y3       \
	ADDQ    $24, BX                \
	CMPQ    BX, DX                 \
	JEQ     store                  \
term:                                  \
	MOVQ    (BX), R8               \
	pick    (R8)(AX*1), Y0, Y0     \
	pick    32(R8)(AX*1), Y1, Y1   \
	pick    64(R8)(AX*1), Y2, Y2   \
	pick    96(R8)(AX*1), Y3, Y3   \
	ADDQ    $24, BX                \
	CMPQ    BX, DX                 \
	JNE     term                   \
store:                                 \
	VMOVDQU Y0, (DI)(AX*1)         \
	VMOVDQU Y1, 32(DI)(AX*1)       \
	VMOVDQU Y2, 64(DI)(AX*1)       \
	VMOVDQU Y3, 96(DI)(AX*1)       \
	ADDQ    $128, AX               \
	CMPQ    AX, CX                 \
	JB      block                  \
	LEAVE

// func extremeSIMD(op Op, dst []uint8, terms [][]uint8)
TEXT ·extremeSIMD(SB), NOSPLIT, $0-56
	MOVQ   dst_base+8(FP), DI
	MOVQ   dst_len+16(FP), CX
	MOVQ   terms_base+32(FP), SI
	MOVQ   terms_len+40(FP), DX
	IMUL3Q $24, DX, DX
	ADDQ   SI, DX
	CMPB   op+0(FP), $0
	JNE    least
	EXTREME(VPMAXUB, maxBlock, maxTerm, maxStore)

least:
	EXTREME(VPMINUB, minBlock, minTerm, minStore)

// func extreme16SIMD(op Op, dst []uint16, terms [][]uint16)
TEXT ·extreme16SIMD(SB), NOSPLIT, $0-56
	MOVQ   dst_base+8(FP), DI
	MOVQ   dst_len+16(FP), CX
	ADDQ   CX, CX
	MOVQ   terms_base+32(FP), SI
	MOVQ   terms_len+40(FP), DX
	IMUL3Q $24, DX, DX
	ADDQ   SI, DX
	CMPB   op+0(FP), $0
	JNE    least
	EXTREME(VPMAXUW, maxBlock, maxTerm, maxStore)

least:
	EXTREME(VPMINUW, minBlock, minTerm, minStore)

// func excessSIMD(dst, a, b []uint8)
TEXT ·excessSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	XORL AX, AX

loop:
	VMOVDQU  (SI)(AX*1), Y0
	VPSUBUSB (DX)(AX*1), Y0, Y0
	VMOVDQU  Y0, (DI)(AX*1)
	ADDQ     $32, AX
	CMPQ     AX, CX
	JB       loop
	LEAVE
