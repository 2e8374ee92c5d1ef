//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "blocks_amd64.h"

// Y0 to Y7 hold two blocks, one in each half. Y12 is zero, and Y13 to Y15 are the multipliers.

// TAKE loads the coefficients of the frequency u across.
#define TAKE(u, x, y) \
	VMOVDQU     (16*u)(SI), x             \
	VINSERTI128 $1, (16*u+128)(SI), y, y

#define SCALE(u, y) \
	VBROADCASTI128 (16*u)(R8), Y8 \
	VBROADCASTI128 (16*u)(R9), Y9 \
	VPMULLW        Y8, y, y       \
	VPMULHRSW      Y9, y, y

// BUTTERFLY lets the difference, but not the sum, replace a or b.
#define BUTTERFLY(a, b, sum, difference) \
	VPADDW b, a, sum \
	VPSUBW b, a, difference

// TIMES sets to to x·(1+by).
#define TIMES(x, by, to) \
	VPMULHRSW by, x, to \
	VPADDW    x, to, to

// TRANSFORM is inverseDCT8, in each lane of Y0 to Y7.
#define TRANSFORM \
	BUTTERFLY(Y0, Y4, Y8, Y9)   \
	BUTTERFLY(Y2, Y6, Y10, Y6)  \
	TIMES(Y6, Y13, Y2)          \
	VPSUBW    Y10, Y2, Y2       \
	BUTTERFLY(Y8, Y10, Y11, Y8) \
	BUTTERFLY(Y9, Y2, Y10, Y9)  \
	BUTTERFLY(Y5, Y3, Y2, Y5)   \
	BUTTERFLY(Y1, Y7, Y4, Y1)   \
	BUTTERFLY(Y4, Y2, Y7, Y4)   \
	TIMES(Y4, Y13, Y2)          \
	TIMES(Y1, Y14, Y6)          \
	TIMES(Y5, Y14, Y4)          \
	VPMULHRSW Y15, Y5, Y5       \
	VPMULHRSW Y15, Y1, Y1       \
	VPSUBW    Y5, Y6, Y6        \
	VPADDW    Y1, Y4, Y4        \
	VPSUBW    Y7, Y6, Y6        \
	VPSUBW    Y6, Y2, Y5        \
	VPSUBW    Y5, Y4, Y4        \
	BUTTERFLY(Y11, Y7, Y0, Y7)  \
	BUTTERFLY(Y10, Y6, Y1, Y6)  \
	BUTTERFLY(Y9, Y5, Y2, Y5)   \
	BUTTERFLY(Y8, Y4, Y3, Y4)

#define ZIP(FIRST, SECOND, a, b, first, second) \
	FIRST  b, a, first \
	SECOND b, a, second

#define TRANSPOSE \
	ZIP(VPUNPCKLWD, VPUNPCKHWD, Y0, Y1, Y8, Y1)    \
	ZIP(VPUNPCKLWD, VPUNPCKHWD, Y2, Y3, Y9, Y3)    \
	ZIP(VPUNPCKLWD, VPUNPCKHWD, Y4, Y5, Y10, Y5)   \
	ZIP(VPUNPCKLWD, VPUNPCKHWD, Y6, Y7, Y11, Y7)   \
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, Y8, Y9, Y0, Y2)    \
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, Y1, Y3, Y4, Y6)    \
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, Y10, Y11, Y8, Y9)  \
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, Y5, Y7, Y10, Y11)  \
	ZIP(VPUNPCKHQDQ, VPUNPCKLQDQ, Y0, Y8, Y1, Y0)  \
	ZIP(VPUNPCKHQDQ, VPUNPCKLQDQ, Y2, Y9, Y3, Y2)  \
	ZIP(VPUNPCKHQDQ, VPUNPCKLQDQ, Y4, Y10, Y5, Y4) \
	ZIP(VPUNPCKHQDQ, VPUNPCKLQDQ, Y6, Y11, Y7, Y6)

// A rounding multiplication by 1/64, and the shift from signed samples.
DATA toSamples<>+0(SB)/4, $0x02000200
DATA toSamples<>+4(SB)/4, $0x80808080
GLOBL toSamples<>(SB), RODATA|NOPTR, $8

#define TO_SAMPLES \
	VPBROADCASTD toSamples<>+0(SB), Y10 \
	VPBROADCASTD toSamples<>+4(SB), Y11

// SAMPLES sets Y8 to the 16 samples of the row a, and then those of b.
#define SAMPLES(a, b) \
	VPMULHRSW Y10, a, Y8    \
	VPMULHRSW Y10, b, Y9    \
	VPACKSSWB Y9, Y8, Y8    \
	VPXOR     Y11, Y8, Y8   \
	VPERMQ    $0xd8, Y8, Y8

#define PUT \
	VMOVDQU      X8, (AX)           \
	VEXTRACTI128 $1, Y8, (AX)(BX*1) \
	LEAQ         (AX)(BX*2), AX

// func inverseDCTSIMD(dst []byte, stride int, blocks []Block, steps, scales *Block)
TEXT ·inverseDCTSIMD(SB), NOSPLIT, $0-72
	MOVQ  dst_base+0(FP), DI
	MOVQ  stride+24(FP), BX
	MOVQ  blocks_base+32(FP), SI
	MOVQ  blocks_len+40(FP), CX
	MOVQ  steps+56(FP), R8
	MOVQ  scales+64(FP), R9
	VPXOR Y12, Y12, Y12
	SPLAT($(const_dctRoot*0x10001), X13, Y13)
	SPLAT($(const_dctCos*0x10001), X14, Y14)
	SPLAT($(const_dctSin*0x10001), X15, Y15)

pair:
	TAKE(0, X0, Y0)
	TAKE(1, X1, Y1)
	TAKE(2, X2, Y2)
	TAKE(3, X3, Y3)
	TAKE(4, X4, Y4)
	TAKE(5, X5, Y5)
	TAKE(6, X6, Y6)
	TAKE(7, X7, Y7)
	MOVQ    DI, AX
	VPSRLDQ $2, Y0, Y10
	VPOR    Y1, Y10, Y10
	VPOR    Y2, Y10, Y10
	VPOR    Y3, Y10, Y10
	VPOR    Y4, Y5, Y11
	VPOR    Y6, Y11, Y11
	VPOR    Y7, Y11, Y11
	VPOR    Y11, Y10, Y10
	SCALE(0, Y0)
	VMOVDQU Y12, (SI)
	VMOVDQU Y12, 128(SI)
	VPTEST  Y10, Y10
	JZ      flat

	VMOVDQU Y12, 32(SI)
	VMOVDQU Y12, 64(SI)
	VMOVDQU Y12, 96(SI)
	VMOVDQU Y12, 160(SI)
	VMOVDQU Y12, 192(SI)
	VMOVDQU Y12, 224(SI)
	SCALE(1, Y1)
	SCALE(2, Y2)
	SCALE(3, Y3)
	SCALE(4, Y4)
	SCALE(5, Y5)
	SCALE(6, Y6)
	SCALE(7, Y7)
	TRANSFORM
	TRANSPOSE
	TRANSFORM
	TO_SAMPLES
	SAMPLES(Y0, Y1); PUT
	SAMPLES(Y2, Y3); PUT
	SAMPLES(Y4, Y5); PUT
	SAMPLES(Y6, Y7); PUT

next:
	ADDQ $256, SI
	ADDQ $16, DI
	SUBQ $2, CX
	JNZ  pair
	LEAVE

flat:
	VPSHUFLW    $0, Y0, Y0
	VPUNPCKLQDQ Y0, Y0, Y0
	TO_SAMPLES
	SAMPLES(Y0, Y0)
	PUT; PUT; PUT; PUT
	JMP         next
