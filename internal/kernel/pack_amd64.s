//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// LIMITS takes lo in AX and hi in BX. Subtracting Y14 from a byte moves lo to -128,
// so that one signed comparison, with Y15, tells whether it lay outside the limits.
#define LIMITS \
	XORL         $0x80, AX \
	SUBL         AX, BX    \
	VMOVD        AX, X14   \
	VMOVD        BX, X15   \
	VPBROADCASTB X14, Y14  \
	VPBROADCASTB X15, Y15

// The loops that pack count CX, the offset in dst, up to 0 from the ends of the slices.
#define FROM_THE_ENDS \
	SHLQ $3, CX         \
	ADDQ CX, DI         \
	LEAQ (SI)(CX*8), SI \
	LEAQ (DX)(CX*8), DX \
	NEGQ CX

// WITHIN stores a bit for each byte of Y0: whether it lies within the limits.
#define WITHIN(offset) \
	VPSUBB    Y14, Y0, Y0 \
	VPCMPGTB  Y15, Y0, Y0 \
	VPMOVMSKB Y0, AX      \
	NOTL      AX          \
	MOVL      AX, offset(DI)(CX*1)

// DISTANCE sets Y0 to the absolute differences of the bytes at SI and DX.
#define DISTANCE(offset) \
	VMOVDQU offset(SI)(CX*8), Y1 \
	VMOVDQU offset(DX)(CX*8), Y2 \
	VPMAXUB Y1, Y2, Y0           \
	VPMINUB Y1, Y2, Y1           \
	VPSUBB  Y1, Y0, Y0

// SPREAD stores a byte for each of the 32 bits at an offset from SI.
#define SPREAD(offset) \
	VPBROADCASTD offset(SI), Y0 \
	VPSHUFB      Y14, Y0, Y0    \
	VPAND        Y15, Y0, Y0    \
	VPCMPEQB     Y15, Y0, Y0    \
	VMOVDQU      Y0, (8*offset)(DI)

// func packSIMD(dst *uint64, src *byte, n int, r Rows, lo, hi byte)
TEXT ·packSIMD(SB), NOSPLIT, $0-50
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVQ    r_Count+24(FP), R8
	MOVQ    r_WordStride+32(FP), R9
	MOVQ    r_ByteStride+40(FP), R10
	MOVBLZX lo+48(FP), AX
	MOVBLZX hi+49(FP), BX
	LIMITS
	FROM_THE_ENDS
	MOVQ    CX, R11

row:
	MOVQ R11, CX

loop:
	VMOVDQU (SI)(CX*8), Y0
	WITHIN(0)
	VMOVDQU 32(SI)(CX*8), Y0
	WITHIN(4)
	ADDQ    $8, CX
	JNZ     loop
	LEAQ    (DI)(R9*8), DI
	ADDQ    R10, SI
	DECQ    R8
	JNZ     row
	LEAVE

// func packDiffSIMD(dst []uint64, a, b []byte, lo, hi byte)
TEXT ·packDiffSIMD(SB), NOSPLIT, $0-74
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), CX
	MOVQ    a_base+24(FP), SI
	MOVQ    b_base+48(FP), DX
	MOVBLZX lo+72(FP), AX
	MOVBLZX hi+73(FP), BX
	LIMITS
	FROM_THE_ENDS
	JZ      done

loop:
	DISTANCE(0)
	WITHIN(0)
	DISTANCE(32)
	WITHIN(4)
	ADDQ $8, CX
	JNZ  loop

done:
	LEAVE

// Which byte of the source, and which bit of that, each byte of a vector stands for.
DATA unpackByte<>+0(SB)/8, $0x0000000000000000
DATA unpackByte<>+8(SB)/8, $0x0101010101010101
DATA unpackByte<>+16(SB)/8, $0x0202020202020202
DATA unpackByte<>+24(SB)/8, $0x0303030303030303
GLOBL unpackByte<>(SB), RODATA|NOPTR, $32
DATA unpackBit<>+0(SB)/8, $0x8040201008040201
GLOBL unpackBit<>(SB), RODATA|NOPTR, $8

// func unpackSIMD(dst *byte, src *uint64, n int, r Rows)
TEXT ·unpackSIMD(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), AX
	MOVQ         src+8(FP), BX
	MOVQ         n+16(FP), R11
	MOVQ         r_Count+24(FP), R8
	MOVQ         r_WordStride+32(FP), R9
	MOVQ         r_ByteStride+40(FP), R10
	VMOVDQU      unpackByte<>(SB), Y14
	VPBROADCASTQ unpackBit<>(SB), Y15

row:
	MOVQ AX, DI
	MOVQ BX, SI
	MOVQ R11, CX

loop:
	SPREAD(0)
	SPREAD(4)
	ADDQ $8, SI
	ADDQ $64, DI
	DECQ CX
	JNZ  loop
	ADDQ R10, AX
	LEAQ (BX)(R9*8), BX
	DECQ R8
	JNZ  row
	LEAVE

// func packFloatsSIMD(dst []uint64, src []float32, lo, hi float32)
TEXT ·packFloatsSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	VBROADCASTSS lo+48(FP), Y14
	VBROADCASTSS hi+52(FP), Y15

loop:
	VMOVUPS   (SI), Y0
	VCMPPS    $2, Y0, Y14, Y1 // at most
	VCMPPS    $2, Y15, Y0, Y0
	VANDPS    Y1, Y0, Y0
	VMOVMSKPS Y0, AX
	MOVB      AX, (DI)
	INCQ      DI
	ADDQ      $32, SI
	SUBQ      $8, CX
	JNZ       loop
	LEAVE
