//go:build !purego

#include "textflag.h"
#include "blocks_amd64.h"

// These take the 32 bytes at an offset in the term at R8 into y, or store y. Those for
// 16 bits turn the bytes round with Y15.
#define LOAD8(at, y)       VMOVDQU at(R8)(AX*1), y
#define PICK8(pick, at, y) pick at(R8)(AX*1), y, y
#define STORE8(at, y)      VMOVDQU y, at(DI)(AX*1)

#define LOAD_BIG(at, y)       LOAD8(at, y); VPSHUFB Y15, y, y
#define PICK_BIG(pick, at, y) LOAD_BIG(at, Y4); pick Y4, y, y
#define STORE_BIG(at, y)      VPSHUFB Y15, y, y; STORE8(at, y)

// NEXT_TERM points R8 at the next term, or jumps if there is none.
#define NEXT_TERM(none) \
	CMPQ BX, DX   \
	JEQ  none     \
	MOVQ (BX), R8 \
	ADDQ $8, BX   \
	ADDQ R12, R8

// EXTREME returns after it has set the CX bytes at DI from those at R11, and those at the offsets
// from R12 that lie from SI up to DX: 128 at a time, then 32, and at last 32 that overlap the others.
#define EXTREME(load, take, store, pick, wide, wideTerm, wideStore, rest, narrow, narrowTerm, narrowStore) \
	XORL AX, AX          \
	LEAQ -128(CX), R9    \
	LEAQ -32(CX), R10    \
	CMPQ AX, R9          \
	JGT  narrow          \
wide:                        \
	MOVQ SI, BX          \
	MOVQ R11, R8         \
	load(0, Y0)          \
	load(32, Y1)         \
	load(64, Y2)         \
	load(96, Y3)         \
	NEXT_TERM(wideStore) \
wideTerm:                    \
	take(pick, 0, Y0)    \
	take(pick, 32, Y1)   \
	take(pick, 64, Y2)   \
	take(pick, 96, Y3)   \
	NEXT_TERM(wideStore) \
	JMP  wideTerm        \
wideStore:                   \
	store(0, Y0)         \
	store(32, Y1)        \
	store(64, Y2)        \
	store(96, Y3)        \
	ADDQ $128, AX        \
	CMPQ AX, R9          \
	JLE  wide            \
rest:                        \
	CMPQ AX, CX          \
	JEQ  done            \
	CMPQ AX, R10         \
	CMOVQGT R10, AX      \
narrow:                      \
	MOVQ SI, BX          \
	MOVQ R11, R8         \
	load(0, Y0)          \
narrowTerm:                  \
	NEXT_TERM(narrowStore) \
	take(pick, 0, Y0)    \
	JMP  narrowTerm      \
narrowStore:                 \
	store(0, Y0)         \
	ADDQ $32, AX         \
	JMP  rest

#define ARGUMENTS \
	MOVQ dst_base+8(FP), DI      \
	MOVQ dst_len+16(FP), CX      \
	MOVQ first+32(FP), R11       \
	MOVQ src+40(FP), R12         \
	MOVQ offsets_base+48(FP), SI \
	MOVQ offsets_len+56(FP), DX  \
	LEAQ (SI)(DX*8), DX

// EXCESS returns after it has subtracted b from a, 32 bytes at a time.
#define EXCESS(load, take, store, subtract) \
	MOVQ dst_base+0(FP), DI \
	MOVQ dst_len+8(FP), CX  \
	MOVQ a_base+24(FP), SI  \
	MOVQ b_base+48(FP), DX  \
	XORL AX, AX             \
loop:                           \
	MOVQ SI, R8             \
	load(0, Y0)             \
	MOVQ DX, R8             \
	take(subtract, 0, Y0)   \
	store(0, Y0)            \
	ADDQ $32, AX            \
	CMPQ AX, CX             \
	JB   loop               \
	LEAVE

// func extremeSIMD(op Op, dst []byte, first, src *byte, offsets []int)
TEXT ·extremeSIMD(SB), NOSPLIT, $0-72
	ARGUMENTS
	CMPB op+0(FP), $0
	JNE  least
	EXTREME(LOAD8, PICK8, STORE8, VPMAXUB, max1, max2, max3, max4, max5, max6, max7)

least:
	EXTREME(LOAD8, PICK8, STORE8, VPMINUB, min1, min2, min3, min4, min5, min6, min7)

done:
	LEAVE

// func extreme16SIMD(op Op, dst []byte, first, src *byte, offsets []int)
TEXT ·extreme16SIMD(SB), NOSPLIT, $0-72
	ARGUMENTS
	VBROADCASTI128 ·swapBytes(SB), Y15
	CMPB           op+0(FP), $0
	JNE            least
	EXTREME(LOAD_BIG, PICK_BIG, STORE_BIG, VPMAXUW, max1, max2, max3, max4, max5, max6, max7)

least:
	EXTREME(LOAD_BIG, PICK_BIG, STORE_BIG, VPMINUW, min1, min2, min3, min4, min5, min6, min7)

done:
	LEAVE

// func excessSIMD(dst, a, b []byte)
TEXT ·excessSIMD(SB), NOSPLIT, $0-72
	EXCESS(LOAD8, PICK8, STORE8, VPSUBUSB)

// func excess16SIMD(dst, a, b []byte)
TEXT ·excess16SIMD(SB), NOSPLIT, $0-72
	VBROADCASTI128 ·swapBytes(SB), Y15
	EXCESS(LOAD_BIG, PICK_BIG, STORE_BIG, VPSUBUSW)
