//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "blocks_arm64.h"

// ALONG sets x to the coordinates of four points, at the distances in v5.
#define ALONG(x, origin, direction) \
	fmul(x, v5, direction) \
	fcvtzs(x, x)           \
	add(s4, x, x, origin)

// POINTS4 sets x and y to the four points that v16 numbers, and counts on.
#define POINTS4(x, y) \
	scvtf(v5, v16)    \
	fmul(v6, v5, v24) \
	fadd(v6, v6, v25) \
	fdiv(v5, v5, v6)  \
	ALONG(x, v20, v22) \
	ALONG(y, v21, v23) \
	add(s4, v16, v16, v17)

// func raySIMD(xs, ys []int32, r *Ray)
TEXT ·raySIMD(SB), NOSPLIT, $0-56
	MOVD  xs_base+0(FP), R0
	MOVD  xs_len+8(FP), R15
	MOVD  ys_base+24(FP), R1
	MOVD  r+48(FP), R2
	SPLAT_FIELD(Ray_X(R2), V20.S4)
	SPLAT_FIELD(Ray_Y(R2), V21.S4)
	SPLAT_FIELD(Ray_DX(R2), V22.S4)
	SPLAT_FIELD(Ray_DY(R2), V23.S4)
	SPLAT_FIELD(Ray_Recede(R2), V24.S4)
	SPLAT($0x3f800000, V25.S4)            // 1.0
	SPLAT($4, V17.S4)
	VMOVQ $0x100000000, $0x300000002, V16 // 0 to 3
	BLOCKS(8)

loop:
	POINTS4(v0, v2)
	POINTS4(v1, v3)
	FSTPQ.P (F0, F1), 32(R0)
	FSTPQ.P (F2, F3), 32(R1)
	NEXT_BLOCK(8, loop)
	BACK(R0, 2); BACK(R1, 2)
	VDUP    R15, V0.S4
	add(s4, v16, v16, v0)
	LAST_BLOCK(loop)
