//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// BEYOND tells in x which of four places lie outside the spans.
#define BEYOND(x, y) \
	sub(s4, x, x, v16)  \
	sub(s4, y, y, v18)  \
	cmhs(s4, x, x, v17) \
	cmhs(s4, y, y, v19) \
	orr(x, x, y)

// func outsideSIMD(dst []byte, xs, ys []int32, spans *[2]Span)
TEXT ·outsideSIMD(SB), NOSPLIT, $0-80
	MOVD  dst_base+0(FP), R0
	MOVD  xs_base+24(FP), R2
	MOVD  xs_len+32(FP), R1
	MOVD  ys_base+48(FP), R3
	MOVD  spans+72(FP), R4
	VLD4R (R4), [V16.S4, V17.S4, V18.S4, V19.S4]
	VMOVQ $0x0008000400020001, $0x0080004000200010, V20

loop:
	FLDPQ.P 32(R2), (F0, F1)
	FLDPQ.P 32(R3), (F2, F3)
	BEYOND(v0, v2)
	BEYOND(v1, v3)
	uzp1(h8, v0, v0, v1)
	and(v0, v0, v20)
	addv(h8, v0, v0)
	VST1.P  V0.B[0], 1(R0)
	SUBS    $8, R1
	BNE     loop
	RET
