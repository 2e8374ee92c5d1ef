//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// The shuffle that puts each channel of a pixel beside that of the next.
DATA pairChannels<>+0(SB)/8, $0x0703060205010400
DATA pairChannels<>+8(SB)/8, $0x0f0b0e0a0d090c08
GLOBL pairChannels<>(SB), RODATA|NOPTR, $16

#define PAIRED(y)
#define PAIR_CHANNELS(y) VPSHUFB Y10, y, y

// HALVE is the body of a function. Y9 is a rounding multiplication by 1/4. Where a and b are
// rows of a picture it fetches the pair after next, as the processor does not foresee the leap
// from one part of a row to the next.
#define HALVE(pair) \
	MOVQ         dst_base+0(FP), DI \
	MOVQ         dst_len+8(FP), CX  \
	MOVQ         a_base+24(FP), SI  \
	MOVQ         b_base+48(FP), BX  \
	SPLAT($0x01010101, X8, Y8)      \
	SPLAT($0x20002000, X9, Y9)      \
	BLOCKS(16)                      \
	MOVQ         BX, R10            \
	SUBQ         SI, R10            \
	LEAQ         (SI)(R10*4), R8    \
	LEAQ         (BX)(R10*4), R9    \
loop:                                   \
	PREFETCHT0   (R8)(AX*2)         \
	PREFETCHT0   (R9)(AX*2)         \
	VMOVDQU      (SI)(AX*2), Y0     \
	VMOVDQU      (BX)(AX*2), Y1     \
	pair(Y0)                        \
	pair(Y1)                        \
	VPMADDUBSW   Y8, Y0, Y0         \
	VPMADDUBSW   Y8, Y1, Y1         \
	VPADDW       Y1, Y0, Y0         \
	VPMULHRSW    Y9, Y0, Y0         \
	VEXTRACTI128 $1, Y0, X1         \
	VPACKUSWB    X1, X0, X0         \
	VMOVDQU      X0, (DI)(AX*1)     \
	NEXT_BLOCK(16, loop)            \
	LEAVE

// func halveSIMD(dst, a, b []byte)
TEXT ·halveSIMD(SB), NOSPLIT, $0-72
	HALVE(PAIRED)

// func halveRGBASIMD(dst, a, b []byte)
TEXT ·halveRGBASIMD(SB), NOSPLIT, $0-72
	VBROADCASTI128 pairChannels<>(SB), Y10
	HALVE(PAIR_CHANNELS)

// func smoothSIMD(dst, a, b, c []byte, side int)
//
// The weighted sum is b + (a + c - 2b)·side/256.
TEXT ·smoothSIMD(SB), NOSPLIT, $0-104
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   a_base+24(FP), SI
	MOVQ   b_base+48(FP), BX
	MOVQ   c_base+72(FP), R8
	MOVQ   side+96(FP), R9
	IMUL3L $0x00800080, R9, R9
	SPLAT(R9, X8, Y8)
	BLOCKS(16)

loop:
	VPMOVZXBW    (SI)(AX*1), Y0
	VPMOVZXBW    (BX)(AX*1), Y1
	VPMOVZXBW    (R8)(AX*1), Y2
	VPSUBW       Y1, Y0, Y0
	VPSUBW       Y1, Y2, Y2
	VPADDW       Y2, Y0, Y0
	VPMULHRSW    Y8, Y0, Y0
	VPADDW       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB    X1, X0, X0
	VMOVDQU      X0, (DI)(AX*1)
	NEXT_BLOCK(16, loop)
	VZEROUPPER
	RET

// AXIS turns the coordinates in v into the index of a sample, in whole, and a fraction, in v.
// Y14 is zero, and Y15 one whole sample.
#define AXIS(v, whole, origin, shift, last) \
	VPSUBD  origin, v, v; \
	VPSRAVD shift, v, v; \
	VPMAXSD Y14, v, v; \
	VPSRLD  $const_SubpixelBits, v, whole; \
	VPMINSD last, whole, whole; \
	VPSLLD  $const_SubpixelBits, whole, Y4; \
	VPSUBD  Y4, v, v; \
	VPMINSD Y15, v, v

// func tapsSIMD(offsets []uint32, weights []uint16, xs, ys []int32, l *Layout)
TEXT ·tapsSIMD(SB), NOSPLIT, $0-104
	MOVQ         offsets_base+0(FP), DI
	MOVQ         offsets_len+8(FP), CX
	MOVQ         weights_base+24(FP), R8
	MOVQ         xs_base+48(FP), SI
	MOVQ         ys_base+72(FP), BX
	MOVQ         l+96(FP), R9
	VPBROADCASTD Layout_X(R9), Y7
	VPBROADCASTD Layout_Y(R9), Y8
	VPBROADCASTD Layout_ShiftX(R9), Y9
	VPBROADCASTD Layout_ShiftY(R9), Y10
	VPBROADCASTD Layout_Width(R9), Y11
	VPBROADCASTD Layout_Height(R9), Y12
	VPBROADCASTD Layout_Stride(R9), Y13
	SPLAT($2, X0, Y0)
	VPSUBD       Y0, Y11, Y11
	VPSUBD       Y0, Y12, Y12
	VPXOR        Y14, Y14, Y14
	SPLAT($const_subpixels, X15, Y15)
	BLOCKS(8)

loop:
	VMOVDQU      (SI)(AX*4), Y0
	VMOVDQU      (BX)(AX*4), Y1
	AXIS(Y0, Y2, Y7, Y9, Y11)
	AXIS(Y1, Y3, Y8, Y10, Y12)
	VPMULLD      Y13, Y3, Y3
	VPADDD       Y2, Y3, Y3
	VMOVDQU      Y3, (DI)(AX*4)
	VPSLLD       $8, Y1, Y1
	VPOR         Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VMOVDQU      X0, (R8)(AX*2)
	NEXT_BLOCK(8, loop)
	VZEROUPPER
	RET

// Shuffles that spread eight pairs of fractions: across to four bytes each, down to two words.
DATA spreadAcross<>+0(SB)/8, $0x0202020200000000
DATA spreadAcross<>+8(SB)/8, $0x0606060604040404
DATA spreadAcross<>+16(SB)/8, $0x0a0a0a0a08080808
DATA spreadAcross<>+24(SB)/8, $0x0e0e0e0e0c0c0c0c
GLOBL spreadAcross<>(SB), RODATA|NOPTR, $32

DATA spreadDown<>+0(SB)/8, $0x8003800380018001
DATA spreadDown<>+8(SB)/8, $0x8007800780058005
DATA spreadDown<>+16(SB)/8, $0x800b800b80098009
DATA spreadDown<>+24(SB)/8, $0x800f800f800d800d
GLOBL spreadDown<>(SB), RODATA|NOPTR, $32

// TAPS4 loads the four taps of each of four pixels, from the i-th of the block, into x.
// Single loads are faster than gathers on AMD processors, and read no byte too many.
#define TAPS4(i, x) \
	MOVL    (4*i)(R8)(AX*4), R10; \
	MOVL    (4*i+4)(R8)(AX*4), R11; \
	MOVL    (4*i+8)(R8)(AX*4), R12; \
	MOVL    (4*i+12)(R8)(AX*4), R13; \
	VPINSRW $0, (SI)(R10*1), X8, x; \
	VPINSRW $1, (BX)(R10*1), x, x; \
	VPINSRW $2, (SI)(R11*1), x, x; \
	VPINSRW $3, (BX)(R11*1), x, x; \
	VPINSRW $4, (SI)(R12*1), x, x; \
	VPINSRW $5, (BX)(R12*1), x, x; \
	VPINSRW $6, (SI)(R13*1), x, x; \
	VPINSRW $7, (BX)(R13*1), x, x

// MIX8 interpolates the eight pixels whose taps are in y and X2. A fraction f becomes
// 128-f as ^f + 129. The samples are made signed, as VPMADDUBSW needs.
#define MIX8(i, y) \
	VINSERTI128    $1, X2, y, y; \
	VBROADCASTI128 (2*i)(R9)(AX*2), Y3; \
	VPSHUFB        Y9, Y3, Y4; \
	VPSHUFB        Y10, Y3, Y3; \
	VPXOR          Y11, Y4, Y4; \
	VPADDB         Y12, Y4, Y4; \
	VPXOR          Y13, Y3, Y3; \
	VPADDW         Y14, Y3, Y3; \
	VPXOR          Y8, y, y; \
	VPMADDUBSW     y, Y4, y; \
	VPMADDWD       Y3, y, y; \
	VPADDD         Y7, y, y; \
	VPSRLD         $14, y, y

// func bilinearSIMD(dst, src []byte, stride int, offsets []uint32, weights []uint16)
TEXT ·bilinearSIMD(SB), NOSPLIT, $0-104
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), CX
	MOVQ    src_base+24(FP), SI
	MOVQ    stride+48(FP), BX
	ADDQ    SI, BX
	MOVQ    offsets_base+56(FP), R8
	MOVQ    weights_base+80(FP), R9
	SPLAT($0x00202000, X7, Y7) // 128.5 << 14: undoes the sign, and rounds
	SPLAT($0x80808080, X8, Y8)
	VMOVDQU spreadAcross<>(SB), Y9
	VMOVDQU spreadDown<>(SB), Y10
	SPLAT($0x00ff00ff, X11, Y11)
	SPLAT($0x00810081, X12, Y12)
	SPLAT($0x0000ffff, X13, Y13)
	SPLAT($0x00000081, X14, Y14)
	BLOCKS(16)

loop:
	TAPS4(0, X0)
	TAPS4(4, X2)
	MIX8(0, Y0)
	TAPS4(8, X1)
	TAPS4(12, X2)
	MIX8(8, Y1)
	STORE16((DI)(AX*1))
	NEXT_BLOCK(16, loop)
	VZEROUPPER
	RET

// The shuffle that brings the four taps of each channel together.
DATA byChannel<>+0(SB)/8, $0x0d0905010c080400
DATA byChannel<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL byChannel<>(SB), RODATA|NOPTR, $16

// MIX_RGBA interpolates the pixels i and i+4 of the block into y, whose lower half is x. Their
// four weights are the first bytes of each half of Y6, which it moves on.
#define MIX_RGBA(i, x, y) \
	MOVL        (4*i)(R8)(AX*4), R10    \
	MOVL        (4*i+16)(R8)(AX*4), R11 \
	VMOVQ       (SI)(R10*4), x          \
	VMOVHPS     (BX)(R10*4), x, x       \
	VMOVQ       (SI)(R11*4), X4         \
	VMOVHPS     (BX)(R11*4), X4, X4     \
	VINSERTI128 $1, X4, y, y            \
	VPSHUFB     Y9, y, y                \
	VPXOR       Y8, y, y                \
	VPSHUFB     Y10, Y6, Y4             \
	VPSHUFB     Y11, Y6, Y5             \
	VPSRLDQ     $4, Y6, Y6              \
	VPMADDUBSW  y, Y4, y                \
	VPMADDWD    Y5, y, y                \
	VPADDD      Y7, y, y                \
	VPSRLD      $14, y, y

// func bilinearRGBASIMD(dst, src []byte, stride int, offsets []uint32, weights []uint16)
TEXT ·bilinearRGBASIMD(SB), NOSPLIT, $0-104
	MOVQ           dst_base+0(FP), DI
	MOVQ           src_base+24(FP), SI
	MOVQ           stride+48(FP), BX
	ADDQ           SI, BX
	MOVQ           offsets_base+56(FP), R8
	MOVQ           offsets_len+64(FP), CX
	MOVQ           weights_base+80(FP), R9
	SPLAT($0x00202000, X7, Y7)   // 128.5 << 14: undoes the sign, and rounds
	SPLAT($0x80808080, X8, Y8)
	VBROADCASTI128 byChannel<>(SB), Y9
	SPLAT($0x01000100, X10, Y10) // the weights across, as bytes
	SPLAT($0x80038002, X11, Y11) // those down, as words
	SPLAT($0x00ff00ff, X12, Y12)
	SPLAT($0x00800080, X13, Y13)
	BLOCKS(8)

loop:
	VPMOVZXBW (R9)(AX*2), Y6
	VPMULLW   Y12, Y6, Y6
	VPADDW    Y13, Y6, Y6     // 255·f + 128 has the bytes 128-f and f
	MIX_RGBA(0, X0, Y0)
	MIX_RGBA(1, X1, Y1)
	MIX_RGBA(2, X2, Y2)
	MIX_RGBA(3, X3, Y3)
	VPACKUSDW Y1, Y0, Y0
	VPACKUSDW Y3, Y2, Y2
	VPACKUSWB Y2, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*4)
	NEXT_BLOCK(8, loop)
	LEAVE

DATA columns<>+0(SB)/8, $0x0706050403020100
GLOBL columns<>(SB), RODATA|NOPTR, $8

// func rampSIMD(dst []int32, stride, w, h int, r *Ramp)
TEXT ·rampSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         stride+24(FP), BX
	MOVQ         w+32(FP), DX
	MOVQ         h+40(FP), CX
	MOVQ         r+48(FP), SI
	VPMOVZXBD    columns<>(SB), Y5
	VPBROADCASTD Ramp_Base(SI), Y4
	VPBROADCASTD Ramp_Start(SI), Y0
	VPBROADCASTD Ramp_Down(SI), Y1
	VPBROADCASTD Ramp_Across(SI), Y2
	VPBROADCASTD Ramp_Twist(SI), Y3
	VPMULLD      Y5, Y2, Y2
	VPMULLD      Y5, Y3, Y3
	VPADDD       Y2, Y0, Y0
	VPADDD       Y3, Y1, Y1

loop:
	VPSRAD  $const_RampBits, Y0, Y2
	VPADDD  Y4, Y2, Y2
	VPADDD  Y1, Y0, Y0
	CMPQ    DX, $4
	JEQ     narrow
	VMOVDQU Y2, (DI)
	JMP     next

narrow:
	VMOVDQU X2, (DI)

next:
	LEAQ (DI)(BX*4), DI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET
