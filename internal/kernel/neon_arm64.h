// Go's assembler knows few NEON instructions, so these macros encode them. They have the names
// and the operand order of Arm's manual, the destination first, with the arrangement t in front:
// uabd(b16, v0, v1, v2) is UABD V0.16B, V1.16B, V2.16B. Loads and stores are Go's own.

#define b8  0x00000000
#define b16 0x40000000
#define h4  0x00400000
#define h8  0x40400000
#define s2  0x00800000
#define s4  0x40800000
#define d2  0x40c00000

#define v0  0
#define v1  1
#define v2  2
#define v3  3
#define v4  4
#define v5  5
#define v6  6
#define v7  7
#define v8  8
#define v9  9
#define v10 10
#define v11 11
#define v12 12
#define v13 13
#define v14 14
#define v15 15
#define v16 16
#define v17 17
#define v18 18
#define v19 19
#define v20 20
#define v21 21
#define v22 22
#define v23 23
#define v24 24
#define v25 25
#define v26 26
#define v27 27
#define v28 28
#define v29 29
#define v30 30
#define v31 31

// The assembler's shifts do not bind as Go's do, hence all the brackets.
#define SIZE(t)                 (((t)>>22)&3)
#define THREE(op, t, d, n, m)   WORD $((op) | (t) | (m)<<16 | (n)<<5 | (d))
#define LEFT(op, t, d, n, by)   THREE(op, (t)&b16, d, n, (8<<SIZE(t))+(by))
#define RIGHT(op, t, d, n, by)  THREE(op, (t)&b16, d, n, (16<<SIZE(t))-(by))
#define LANE(op, t, d, n, m, i) THREE((op) | (((i)<<SIZE(t))&6)<<19 | (((i)<<SIZE(t))&8)<<8, t, d, n, m)

// Moves. ext takes 16 bytes from byte i of n on, and goes on into m. tbl looks the bytes of m up in n.
#define mov(d, n)         THREE(0x4ea01c00, 0, d, n, n)
#define not(d, n)         THREE(0x6e205800, 0, d, n, 0)
#define ext(d, n, m, i)   THREE(0x6e000000 | (i)<<11, 0, d, n, m)
#define tbl(d, n, m)      THREE(0x4e000000, 0, d, n, m)
#define dup(t, d, n, i)   THREE(0x0e000400, (t)&b16, d, n, (2*(i)+1)<<SIZE(t))

// Lane by lane.
#define add(t, d, n, m)    THREE(0x0e208400, t, d, n, m)
#define sub(t, d, n, m)    THREE(0x2e208400, t, d, n, m)
#define mul(t, d, n, m)    THREE(0x0e209c00, t, d, n, m)
#define mla(t, d, n, m)    THREE(0x0e209400, t, d, n, m)
#define mls(t, d, n, m)    THREE(0x2e209400, t, d, n, m)
#define addp(t, d, n, m)   THREE(0x0e20bc00, t, d, n, m)
#define uqadd(t, d, n, m)  THREE(0x2e200c00, t, d, n, m)
#define uqsub(t, d, n, m)  THREE(0x2e202c00, t, d, n, m)
#define sqadd(t, d, n, m)  THREE(0x0e200c00, t, d, n, m)
#define sqsub(t, d, n, m)  THREE(0x0e202c00, t, d, n, m)
#define uhadd(t, d, n, m)  THREE(0x2e200400, t, d, n, m)
#define urhadd(t, d, n, m) THREE(0x2e201400, t, d, n, m)
#define uabd(t, d, n, m)   THREE(0x2e207400, t, d, n, m)
#define umin(t, d, n, m)   THREE(0x2e206c00, t, d, n, m)
#define umax(t, d, n, m)   THREE(0x2e206400, t, d, n, m)
#define smin(t, d, n, m)   THREE(0x0e206c00, t, d, n, m)
#define smax(t, d, n, m)   THREE(0x0e206400, t, d, n, m)
#define uminp(t, d, n, m)  THREE(0x2e20ac00, t, d, n, m)
#define umaxp(t, d, n, m)  THREE(0x2e20a400, t, d, n, m)
#define cmeq(t, d, n, m)   THREE(0x2e208c00, t, d, n, m)
#define cmhi(t, d, n, m)   THREE(0x2e203400, t, d, n, m)
#define cmhs(t, d, n, m)   THREE(0x2e203c00, t, d, n, m)
#define cmgt(t, d, n, m)   THREE(0x0e203400, t, d, n, m)
#define cmge(t, d, n, m)   THREE(0x0e203c00, t, d, n, m)
#define cmtst(t, d, n, m)  THREE(0x0e208c00, t, d, n, m)
#define ushl(t, d, n, m)   THREE(0x2e204400, t, d, n, m)
#define sshl(t, d, n, m)   THREE(0x0e204400, t, d, n, m)
#define zip1(t, d, n, m)   THREE(0x0e003800, t, d, n, m)
#define zip2(t, d, n, m)   THREE(0x0e007800, t, d, n, m)
#define uzp1(t, d, n, m)   THREE(0x0e001800, t, d, n, m)
#define uzp2(t, d, n, m)   THREE(0x0e005800, t, d, n, m)
#define trn1(t, d, n, m)   THREE(0x0e002800, t, d, n, m)
#define trn2(t, d, n, m)   THREE(0x0e006800, t, d, n, m)
#define sqdmulh(t, d, n, m)  THREE(0x0e20b400, t, d, n, m)
#define sqrdmulh(t, d, n, m) THREE(0x2e20b400, t, d, n, m)
#define abs(t, d, n)   THREE(0x0e20b800, t, d, n, 0)
#define neg(t, d, n)   THREE(0x2e20b800, t, d, n, 0)
#define cnt(t, d, n)   THREE(0x0e205800, t, d, n, 0)
#define clz(t, d, n)   THREE(0x2e204800, t, d, n, 0)
#define rev16(d, n)    THREE(0x4e201800, 0, d, n, 0)
#define rev64(t, d, n) THREE(0x0e200800, t, d, n, 0)

// Across the lanes, into the first.
#define addv(t, d, n)  THREE(0x0e31b800, t, d, n, 0)
#define umaxv(t, d, n) THREE(0x2e30a800, t, d, n, 0)
#define uminv(t, d, n) THREE(0x2e31a800, t, d, n, 0)
#define smaxv(t, d, n) THREE(0x0e30a800, t, d, n, 0)
#define sminv(t, d, n) THREE(0x0e31a800, t, d, n, 0)

// Bitwise, on all 16 bytes.
#define and(d, n, m) THREE(0x4e201c00, 0, d, n, m)
#define orr(d, n, m) THREE(0x4ea01c00, 0, d, n, m)
#define eor(d, n, m) THREE(0x6e201c00, 0, d, n, m)
#define bic(d, n, m) THREE(0x4e601c00, 0, d, n, m)
#define orn(d, n, m) THREE(0x4ee01c00, 0, d, n, m)
#define bsl(d, n, m) THREE(0x6e601c00, 0, d, n, m)
#define bit(d, n, m) THREE(0x6ea01c00, 0, d, n, m)
#define bif(d, n, m) THREE(0x6ee01c00, 0, d, n, m)

// Widening. t is the narrow arrangement: b8 takes the lower half, and b16 the upper, as umull2 does.
#define uaddl(t, d, n, m) THREE(0x2e200000, t, d, n, m)
#define usubl(t, d, n, m) THREE(0x2e202000, t, d, n, m)
#define saddl(t, d, n, m) THREE(0x0e200000, t, d, n, m)
#define ssubl(t, d, n, m) THREE(0x0e202000, t, d, n, m)
#define umull(t, d, n, m) THREE(0x2e20c000, t, d, n, m)
#define umlal(t, d, n, m) THREE(0x2e208000, t, d, n, m)
#define umlsl(t, d, n, m) THREE(0x2e20a000, t, d, n, m)
#define smull(t, d, n, m) THREE(0x0e20c000, t, d, n, m)
#define smlal(t, d, n, m) THREE(0x0e208000, t, d, n, m)
#define smlsl(t, d, n, m) THREE(0x0e20a000, t, d, n, m)
#define uaddw(t, d, n, m) THREE(0x2e201000, t, d, n, m)
#define usubw(t, d, n, m) THREE(0x2e203000, t, d, n, m)
#define saddw(t, d, n, m) THREE(0x0e201000, t, d, n, m)
#define ssubw(t, d, n, m) THREE(0x0e203000, t, d, n, m)

// Sums of neighbours, twice as wide as t.
#define uaddlp(t, d, n) THREE(0x2e202800, t, d, n, 0)
#define uadalp(t, d, n) THREE(0x2e206800, t, d, n, 0)

// Narrowing. t is the narrow arrangement: b8 fills the lower half, and b16 the upper, as xtn2 does.
#define xtn(t, d, n)    THREE(0x0e212800, t, d, n, 0)
#define uqxtn(t, d, n)  THREE(0x2e214800, t, d, n, 0)
#define sqxtn(t, d, n)  THREE(0x0e214800, t, d, n, 0)
#define sqxtun(t, d, n) THREE(0x2e212800, t, d, n, 0)

// Shifts by a constant; those that widen or narrow take t as above.
#define shl(t, d, n, by) LEFT(0x0f005400, t, d, n, by)
#define sli(t, d, n, by) LEFT(0x2f005400, t, d, n, by)
#define ushll(t, d, n, by) LEFT(0x2f00a400, t, d, n, by)
#define sshll(t, d, n, by) LEFT(0x0f00a400, t, d, n, by)
#define ushr(t, d, n, by)  RIGHT(0x2f000400, t, d, n, by)
#define sshr(t, d, n, by)  RIGHT(0x0f000400, t, d, n, by)
#define urshr(t, d, n, by) RIGHT(0x2f002400, t, d, n, by)
#define srshr(t, d, n, by) RIGHT(0x0f002400, t, d, n, by)
#define usra(t, d, n, by)  RIGHT(0x2f001400, t, d, n, by)
#define sri(t, d, n, by)   RIGHT(0x2f004400, t, d, n, by)
#define shrn(t, d, n, by)     RIGHT(0x0f008400, t, d, n, by)
#define rshrn(t, d, n, by)    RIGHT(0x0f008c00, t, d, n, by)
#define sqrshrn(t, d, n, by)  RIGHT(0x0f009c00, t, d, n, by)
#define sqrshrun(t, d, n, by) RIGHT(0x2f008c00, t, d, n, by)

// By lane i of m, which for 16-bit lanes is one of v0 to v15.
#define mul_lane(t, d, n, m, i)      LANE(0x0f008000, t, d, n, m, i)
#define mla_lane(t, d, n, m, i)      LANE(0x2f000000, t, d, n, m, i)
#define sqrdmulh_lane(t, d, n, m, i) LANE(0x0f00d000, t, d, n, m, i)
#define smull_lane(t, d, n, m, i) LANE(0x0f00a000, t, d, n, m, i)
#define smlal_lane(t, d, n, m, i) LANE(0x0f002000, t, d, n, m, i)
#define smlsl_lane(t, d, n, m, i) LANE(0x0f006000, t, d, n, m, i)
#define umull_lane(t, d, n, m, i) LANE(0x2f00a000, t, d, n, m, i)
#define umlal_lane(t, d, n, m, i) LANE(0x2f002000, t, d, n, m, i)

// On four float32.
#define fadd(d, n, m)  THREE(0x4e20d400, 0, d, n, m)
#define fsub(d, n, m)  THREE(0x4ea0d400, 0, d, n, m)
#define fmul(d, n, m)  THREE(0x6e20dc00, 0, d, n, m)
#define fdiv(d, n, m)  THREE(0x6e20fc00, 0, d, n, m)
#define fmla(d, n, m)  THREE(0x4e20cc00, 0, d, n, m)
#define fmls(d, n, m)  THREE(0x4ea0cc00, 0, d, n, m)
#define fmax(d, n, m)  THREE(0x4e20f400, 0, d, n, m)
#define fmin(d, n, m)  THREE(0x4ea0f400, 0, d, n, m)
#define faddp(d, n, m) THREE(0x6e20d400, 0, d, n, m)
#define fcmgt(d, n, m) THREE(0x6ea0e400, 0, d, n, m)
#define fcmge(d, n, m) THREE(0x6e20e400, 0, d, n, m)
#define fabs(d, n)   THREE(0x4ea0f800, 0, d, n, 0)
#define fneg(d, n)   THREE(0x6ea0f800, 0, d, n, 0)
#define fsqrt(d, n)  THREE(0x6ea1f800, 0, d, n, 0)
#define scvtf(d, n)  THREE(0x4e21d800, 0, d, n, 0)
#define ucvtf(d, n)  THREE(0x6e21d800, 0, d, n, 0)
#define fcvtzs(d, n) THREE(0x4ea1b800, 0, d, n, 0)
#define fcvtns(d, n) THREE(0x4e21a800, 0, d, n, 0)
#define fcvtms(d, n) THREE(0x4e21b800, 0, d, n, 0)
#define fmul_lane(d, n, m, i) LANE(0x0f009000, s4, d, n, m, i)
#define fmla_lane(d, n, m, i) LANE(0x0f001000, s4, d, n, m, i)

// On two float64. fcvtn narrows them into the lower half of d for s2, and the upper for s4.
#define scvtf_double(d, n) THREE(0x4e61d800, 0, d, n, 0)
#define fcvtn(t, d, n)     THREE(0x0e616800, (t)&b16, d, n, 0)
