//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// func recedeSIMD(dst, before []float32, row []uint64)
TEXT ·recedeSIMD(SB), NOSPLIT, $0-72
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  before_base+24(FP), R2
	MOVD  row_base+48(FP), R3
	MOVD  $0x8040201008040201, R4
	VMOV  R4, V30.D[0]
	ushll(b8, v30, v30, 0)
	ushll(h4, v29, v30, 0)
	ushll(h8, v30, v30, 0)
	FMOVS $1.0, F31
	dup(s4, v31, v31, 0)

loop:
	VLD1R.P 1(R3), [V2.B16]
	VLD1.P  32(R2), [V0.S4, V1.S4]
	cmtst(s4, v3, v2, v29)
	cmtst(s4, v4, v2, v30)
	fadd(v0, v0, v31)
	fadd(v1, v1, v31)
	and(v0, v0, v3)
	and(v1, v1, v4)
	VST1.P  [V0.S4, V1.S4], 32(R0)
	SUBS    $8, R1
	BNE     loop
	RET

// func approachSIMD(columns, row []float32, sites []site)
TEXT ·approachSIMD(SB), NOSPLIT, $0-72
	MOVD  columns_base+0(FP), R0
	MOVD  columns_len+8(FP), R1
	MOVD  row_base+24(FP), R2
	MOVD  sites_base+48(FP), R3
	FMOVS $1.0, F31
	dup(s4, v31, v31, 0)

loop:
	VLD1   (R0), [V0.S4, V1.S4]
	VLD1.P 32(R2), [V2.S4, V3.S4]
	VLD2   (R3), [V4.H8, V5.H8]
	fadd(v0, v0, v31)
	fadd(v1, v1, v31)
	fmin(v0, v0, v2)
	fmin(v1, v1, v3)
	VST1.P [V0.S4, V1.S4], 32(R0)
	fcvtzs(v0, v0)
	fcvtzs(v1, v1)
	sqxtn(h4, v5, v0)              // which stops at far
	sqxtn(h8, v5, v1)
	VST2.P [V4.H8, V5.H8], 32(R3)
	SUBS   $8, R1
	BNE    loop
	RET

// SQUARED sets a and b to the squared distances from the next eight sites at R5 to the
// pixel whose column is in v31, and v4 to the columns of those sites.
#define SQUARED(a, b) \
	VLD2.P 32(R5), [V4.H8, V5.H8] \
	sub(h8, v6, v4, v31)          \
	smull(h4, a, v5, v5)          \
	smull(h8, b, v5, v5)          \
	smlal(h4, a, v6, v6)          \
	smlal(h8, b, v6, v6)

// func bisectSIMD(nearest []int32, sites []site, step int)
TEXT ·bisectSIMD(SB), NOSPLIT, $0-56
	MOVD nearest_base+0(FP), R0
	MOVD nearest_len+8(FP), R1
	SUB  $1, R1
	MOVD sites_base+24(FP), R2
	MOVD step+48(FP), R3
	MOVD R3, R4                 // i

block:
	// Try the sites from R5 to R6. None that is farther to the side than the pixel's
	// own site is from the row can be nearer than that.
	LSL   $4, R4, R7
	ADD   $1, R7
	VDUP  R7, V31.H8
	MOVWU (R2)(R7<<2), R8
	SUB   R3, R4, R5
	MOVWU (R0)(R5<<2), R5
	ADD   R3, R4, R6
	CMP   R1, R6
	CSEL  GT, R1, R6, R6
	MOVWU (R0)(R6<<2), R6
	ADD   R8>>16, R7, R9
	SUB   R8>>16, R7, R7
	CMP   R7, R5
	CSEL  LT, R7, R5, R5
	CMP   R9, R6
	CSEL  GT, R9, R6, R6
	ADD   R5<<2, R2, R5
	ADD   R6<<2, R2, R6

	// v0 and v1 have the least squared distance in each lane, and v2 its column.
	SQUARED(v0, v1)
	mov(v2, v4)
	CMP R6, R5
	BHI reduce

sites:
	SQUARED(v16, v17)
	cmgt(s4, v6, v0, v16)
	cmgt(s4, v7, v1, v17)
	smin(s4, v0, v0, v16)
	smin(s4, v1, v1, v17)
	uzp1(h8, v6, v6, v7)
	bit(v2, v4, v6)
	CMP R6, R5
	BLS sites

reduce:
	smin(s4, v3, v0, v1)
	sminv(s4, v3, v3)
	dup(s4, v3, v3, 0)
	cmeq(s4, v0, v0, v3)
	cmeq(s4, v1, v1, v3)
	uzp1(h8, v0, v0, v1)
	orn(v2, v2, v0)
	uminv(h8, v2, v2)
	FMOVS F2, (R0)(R4<<2)
	ADD   R3<<1, R4
	CMP   R1, R4
	BLT   block
	RET

// TRY lowers the squared distances in v0 to v3 to those from a site, whose column is in
// lane i of v4. Its squared distance from the row is in lane i of v5.
#define TRY(i) \
	dup(h8, v7, v4, i)      \
	sub(h8, v6, v7, v30)    \
	sub(h8, v7, v7, v31)    \
	dup(s4, v16, v5, i)     \
	dup(s4, v17, v5, i)     \
	dup(s4, v18, v5, i)     \
	dup(s4, v19, v5, i)     \
	smlal(h4, v16, v6, v6)  \
	smlal(h8, v17, v6, v6)  \
	smlal(h4, v18, v7, v7)  \
	smlal(h8, v19, v7, v7)  \
	umin(s4, v0, v0, v16)   \
	umin(s4, v1, v1, v17)   \
	umin(s4, v2, v2, v18)   \
	umin(s4, v3, v3, v19)

#define ROOT(x) \
	scvtf(x, x) \
	fsqrt(x, x)

// func measureSIMD(dst []float32, sites []site, nearest []int32, x int)
TEXT ·measureSIMD(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD sites_base+24(FP), R2
	MOVD nearest_base+48(FP), R3
	MOVD x+72(FP), R4
	ADD  R4<<2, R2, R4           // the block's own sites

block:
	VLD1.P 64(R4), [V0.H8, V1.H8, V2.H8, V3.H8]
	uzp1(h8, v30, v0, v1)
	uzp1(h8, v31, v2, v3)
	orr(v0, v0, v1)
	orr(v2, v2, v3)
	orr(v0, v0, v2)
	umaxv(s4, v0, v0)
	FMOVS  F0, R5
	LSR    $16, R5
	CBZ    R5, background
	VMOVI  $0xff, V0.B16
	mov(v1, v0)
	mov(v2, v0)
	mov(v3, v0)
	LDPW   (R3), (R5, R6)
	ADD    R5<<2, R2, R5
	ADD    R6<<2, R2, R6

sites:
	VLD2.P 16(R5), [V4.H4, V5.H4]
	smull(h4, v5, v5, v5)
	TRY(0)
	TRY(1)
	TRY(2)
	TRY(3)
	CMP    R6, R5
	BLS    sites
	ROOT(v0)
	ROOT(v1)
	ROOT(v2)
	ROOT(v3)
	VST1   [V0.S4, V1.S4, V2.S4, V3.S4], (R0)

background: // which is 0 already
	ADD  $64, R0
	ADD  $4, R3
	SUBS $const_siteBlock, R1
	BNE  block
	RET
