//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// The shuffle that turns the bytes of each 16-bit lane round.
DATA ·swapBytes+0(SB)/8, $0x0607040502030001
DATA ·swapBytes+8(SB)/8, $0x0e0f0c0d0a0b0809
GLOBL ·swapBytes(SB), RODATA|NOPTR, $16

// SWAP returns after it has turned CX levels round.
#define SWAP \
	MOVQ           dst_base+0(FP), DI  \
	MOVQ           src_base+24(FP), SI \
	VBROADCASTI128 ·swapBytes(SB), Y15 \
	BLOCKS(16)                         \
loop:                                      \
	VMOVDQU        (SI)(AX*2), Y0      \
	VPSHUFB        Y15, Y0, Y0         \
	VMOVDQU        Y0, (DI)(AX*2)      \
	NEXT_BLOCK(16, loop)               \
	LEAVE

// func fromBigEndianSIMD(dst []uint16, src []byte)
TEXT ·fromBigEndianSIMD(SB), NOSPLIT, $0-48
	MOVQ dst_len+8(FP), CX
	SWAP

// func toBigEndianSIMD(dst []byte, src []uint16)
TEXT ·toBigEndianSIMD(SB), NOSPLIT, $0-48
	MOVQ src_len+32(FP), CX
	SWAP

// func highBytesSIMD(dst, src []byte)
TEXT ·highBytesSIMD(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	SPLAT($0x00ff00ff, X15, Y15)
	BLOCKS(32)

loop:
	VPAND     (SI)(AX*2), Y15, Y0
	VPAND     32(SI)(AX*2), Y15, Y1
	VPACKUSWB Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*1)
	NEXT_BLOCK(32, loop)
	LEAVE

// OUTSIDE tells for 16 levels whether they lie outside the limits. Subtracting Y13 moves lo
// to the least signed number, so that one comparison, with Y14, does it.
#define OUTSIDE(offset, y) \
	VMOVDQU  offset(SI), y \
	VPSHUFB  Y15, y, y     \
	VPSUBW   Y13, y, y     \
	VPCMPGTW Y14, y, y

// WITHIN stores a bit for each of 32 levels.
#define WITHIN(offset) \
	OUTSIDE((16*offset), Y0)    \
	OUTSIDE((16*offset+32), Y1) \
	VPACKSSWB Y1, Y0, Y0        \
	VPERMQ    $0xd8, Y0, Y0     \
	VPMOVMSKB Y0, AX            \
	NOTL      AX                \
	MOVL      AX, offset(DI)

// func pack16SIMD(dst []uint64, src []byte, lo, hi uint16)
TEXT ·pack16SIMD(SB), NOSPLIT, $0-52
	MOVQ           dst_base+0(FP), DI
	MOVQ           dst_len+8(FP), CX
	MOVQ           src_base+24(FP), SI
	MOVWLZX        lo+48(FP), AX
	MOVWLZX        hi+50(FP), BX
	XORL           $0x8000, AX
	SUBL           AX, BX
	VMOVD          AX, X13
	VMOVD          BX, X14
	VPBROADCASTW   X13, Y13
	VPBROADCASTW   X14, Y14
	VBROADCASTI128 ·swapBytes(SB), Y15

loop:
	WITHIN(0)
	WITHIN(4)
	ADDQ $128, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  loop
	LEAVE
