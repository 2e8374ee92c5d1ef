// A vector of Lanes words takes two registers. The argument OP of a macro is orr or and.

// WALK goes through the R1 words of a string of bits, for kernels that need each word's
// neighbours. LOAD brings the next vector to v2 and v3. WORK finds the one at hand in v0 and v1,
// the words before those in v4 and v5, and the words after them in v5 and v6. Beyond the ends
// are zeros. A vector is loaded before the one at hand is stored, so the two may share an array.
#define WALK(LOAD, WORK, loop, last) \
	LOAD                \
	VMOVI $0, V1.B16    \
	ext(v4, v1, v2, 8)  \
	SUBS  $4, R1        \
	BEQ   last          \
loop:                   \
	mov(v0, v2)         \
	mov(v1, v3)         \
	LOAD                \
	ext(v5, v0, v1, 8)  \
	ext(v6, v1, v2, 8)  \
	WORK                \
	mov(v4, v6)         \
	SUBS  $4, R1        \
	BNE   loop          \
last:                   \
	mov(v0, v2)         \
	mov(v1, v3)         \
	VMOVI $0, V2.B16    \
	ext(v5, v0, v1, 8)  \
	ext(v6, v1, v2, 8)  \
	WORK

// BEFORE sets v16 and v17 to the combination of each bit of lo and hi with the one that lies
// k before it in the vector at hand.
#define BEFORE(OP, k, lo, hi) \
	shl(d2, v18, v0, k)    \
	shl(d2, v19, v1, k)    \
	sri(d2, v18, v4, 64-k) \
	sri(d2, v19, v5, 64-k) \
	OP(v16, lo, v18)       \
	OP(v17, hi, v19)

// AFTER does the same with the one that lies k after it.
#define AFTER(OP, k, lo, hi) \
	ushr(d2, v20, v0, k)   \
	ushr(d2, v21, v1, k)   \
	sli(d2, v20, v5, 64-k) \
	sli(d2, v21, v6, 64-k) \
	OP(v16, lo, v20)       \
	OP(v17, hi, v21)

#define REACH_1_0(OP) BEFORE(OP, 1, v0, v1)
#define REACH_0_1(OP) AFTER(OP, 1, v0, v1)
#define REACH_1_1(OP) REACH_1_0(OP); AFTER(OP, 1, v16, v17)
#define REACH_2_2(OP) REACH_1_1(OP); BEFORE(OP, 2, v16, v17); AFTER(OP, 2, v16, v17)

// JOIN combines lo and hi with the next vectors at the pointers p and q.
#define JOIN(OP, lo, hi, p, q) \
	FLDPQ.P 32(p), (F22, F23) \
	FLDPQ.P 32(q), (F24, F25) \
	OP(lo, lo, v22)           \
	OP(hi, hi, v23)           \
	OP(lo, lo, v24)           \
	OP(hi, hi, v25)

// PUT stores v16 and v17 as the next vector at R0.
#define PUT FSTPQ.P (F16, F17), 32(R0)
