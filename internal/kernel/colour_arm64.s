//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// CHANNELS is 16 pixels, with a register for each of their four bytes.
#define CHANNELS [V0.B16, V1.B16, V2.B16, V3.B16]

// WEIGH4 sets sum to the weighted sums of the lower or upper half of v16 to v19.
#define WEIGH4(half, sum) \
	umull_lane(half, sum, v16, v7, 0) \
	umlal_lane(half, sum, v17, v7, 1) \
	umlal_lane(half, sum, v18, v7, 2) \
	umlal_lane(half, sum, v19, v7, 3)

// WEIGH8 sets means to those of the lower or upper half of CHANNELS.
#define WEIGH8(half, means) \
	ushll(half, v16, v0, 0)   \
	ushll(half, v17, v1, 0)   \
	ushll(half, v18, v2, 0)   \
	ushll(half, v19, v3, 0)   \
	WEIGH4(h4, v20)           \
	WEIGH4(h8, v21)           \
	rshrn(h4, means, v20, 14) \
	rshrn(h8, means, v21, 14)

// func weighSIMD(dst, src []byte, weights *[4]int16) (opaque bool)
TEXT ·weighSIMD(SB), NOSPLIT, $0-57
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R15
	MOVD  src_base+24(FP), R1
	MOVD  weights+48(FP), R2
	FMOVD (R2), F7
	VMOVI $0xff, V6.B16
	BLOCKS(16)

loop:
	VLD4.P  64(R1), CHANNELS
	WEIGH8(b8, v4)
	WEIGH8(b16, v5)
	uzp1(b16, v4, v4, v5)
	and(v6, v6, v3)
	FMOVQ.P F4, 16(R0)
	SUBS    $16, R15
	BGE     loop
	CMN     $16, R15
	BEQ     done
	BACK(R0, 0); BACK(R1, 2)
	LAST_BLOCK(loop)

done:
	uminv(b16, v6, v6)
	VMOV V6.B[0], R0
	CMP  $0xff, R0
	CSET EQ, R0
	MOVB R0, opaque+56(FP)
	RET

// FROM_CHROMA sets x to coefficient·chroma, rounded. The multiplication drops 15 bits, not 14.
#define FROM_CHROMA(x, chroma, coefficient) \
	add(h8, x, chroma, chroma) \
	sqrdmulh(h8, x, x, coefficient)

// PRIMARY adds the luma in v4 to x, and brings it to the range of a byte.
#define PRIMARY(x) \
	uaddw(b8, x, x, v4) \
	sqxtun(b8, x, x)

// func fromYCbCrSIMD(dst, y, cb, cr []byte)
TEXT ·fromYCbCrSIMD(SB), NOSPLIT, $0-96
	MOVD  dst_base+0(FP), R0
	MOVD  y_base+24(FP), R1
	MOVD  y_len+32(FP), R15
	MOVD  cb_base+48(FP), R2
	MOVD  cr_base+72(FP), R3
	VMOVI $0xff, V3.B16
	VMOVI $128, V20.B16
	SPLAT($const_crToRed, V21.H8)
	SPLAT($const_cbToGreen, V22.H8)
	SPLAT($const_crToGreen, V23.H8)
	SPLAT($const_cbToBlue, V24.H8)
	BLOCKS(8)

loop:
	FMOVD.P 8(R1), F4
	FMOVD.P 8(R2), F5
	FMOVD.P 8(R3), F6
	usubl(b8, v5, v5, v20)
	usubl(b8, v6, v6, v20)
	FROM_CHROMA(v0, v6, v21)
	FROM_CHROMA(v2, v5, v24)
	smull(h4, v16, v5, v22)
	smull(h8, v17, v5, v22)
	smlal(h4, v16, v6, v23)
	smlal(h8, v17, v6, v23)
	rshrn(h4, v1, v16, 14)
	rshrn(h8, v1, v17, 14)
	PRIMARY(v0)
	PRIMARY(v1)
	PRIMARY(v2)
	VST4.P  [V0.B8, V1.B8, V2.B8, V3.B8], 32(R0)
	NEXT_BLOCK(8, loop)
	BACK(R0, 2); BACK(R1, 0); BACK(R2, 0); BACK(R3, 0)
	LAST_BLOCK(loop)

// func interleaveSIMD(dst, r, g, b, a []byte)
TEXT ·interleaveSIMD(SB), NOSPLIT, $0-120
	MOVD dst_base+0(FP), R0
	MOVD r_base+24(FP), R1
	MOVD r_len+32(FP), R15
	MOVD g_base+48(FP), R2
	MOVD b_base+72(FP), R3
	MOVD a_base+96(FP), R4
	BLOCKS(16)

loop:
	FMOVQ.P 16(R1), F0
	FMOVQ.P 16(R2), F1
	FMOVQ.P 16(R3), F2
	FMOVQ.P 16(R4), F3
	VST4.P  CHANNELS, 64(R0)
	NEXT_BLOCK(16, loop)
	BACK(R0, 2); BACK(R1, 0); BACK(R2, 0); BACK(R3, 0); BACK(R4, 0)
	LAST_BLOCK(loop)

// func deinterleaveSIMD(r, g, b, a, src []byte)
TEXT ·deinterleaveSIMD(SB), NOSPLIT, $0-120
	MOVD r_base+0(FP), R0
	MOVD r_len+8(FP), R15
	MOVD g_base+24(FP), R1
	MOVD b_base+48(FP), R2
	MOVD a_base+72(FP), R3
	MOVD src_base+96(FP), R4
	BLOCKS(16)

loop:
	VLD4.P 64(R4), [V0.B16, V1.B16, V2.B16, V3.B16]
	VST1.P [V0.B16], 16(R0)
	VST1.P [V1.B16], 16(R1)
	VST1.P [V2.B16], 16(R2)
	VST1.P [V3.B16], 16(R3)
	NEXT_BLOCK(16, loop)
	BACK(R0, 0); BACK(R1, 0); BACK(R2, 0); BACK(R3, 0); BACK(R4, 2)
	LAST_BLOCK(loop)
