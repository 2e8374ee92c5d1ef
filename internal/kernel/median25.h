// The networks of median25.go, for any processor and depth. The includer names the registers W0
// to W12, and defines MIN(d, a, b), MAX(d, a, b), LOAD(d, row, level) and STORE(w, row).

#define SORT2(lo, a, hi) \
	MIN(lo, a, hi); \
	MAX(hi, a, hi)

// SORT5 sorts five registers into t, d, c, a and e, in that order.
#define SORT5(a, b, c, d, e, t) \
	SORT2(t, a, b); SORT2(a, d, e); SORT2(d, c, e); \
	SORT2(c, d, a); SORT2(d, t, a); SORT2(t, d, c); \
	SORT2(d, b, e); SORT2(b, d, a); SORT2(d, b, c)

#define SORT_COLUMNS \
	LOAD(W0, IN0, 0); LOAD(W1, IN1, 0); LOAD(W2, IN2, 0); LOAD(W3, IN3, 0); LOAD(W4, IN4, 0); \
	SORT5(W0, W1, W2, W3, W4, W5); \
	STORE(W5, OUT0); STORE(W3, OUT1); STORE(W2, OUT2); STORE(W0, OUT3); STORE(W4, OUT4)

// SORT_ROW puts five neighbours into the registers, from the least to the greatest. Uses W12.
#define SORT_ROW(row, s0, s1, s2, s3, s4) \
	LOAD(s3, row, 0); LOAD(W12, row, 1); LOAD(s2, row, 2); LOAD(s1, row, 3); LOAD(s4, row, 4); \
	SORT5(s3, W12, s2, s1, s4, s0)

// The first diagonal's greatest is W5, the third's least W6, and the second is W7 to W11.
#define MEDIAN_OF_25 \
	SORT_ROW(IN0, W0, W1, W2, W5, W7);                                   \
	SORT_ROW(IN1, W0, W1, W2, W8, W6);  MAX(W5, W5, W2);                  \
	SORT_ROW(IN2, W0, W1, W9, W3, W4);  MAX(W5, W5, W1); MIN(W6, W6, W3); \
	SORT_ROW(IN3, W0, W10, W2, W3, W4); MAX(W5, W5, W0); MIN(W6, W6, W2); \
	SORT_ROW(IN4, W11, W1, W2, W3, W4); MIN(W6, W6, W1);                  \
	SORT5(W7, W8, W9, W10, W11, W0);                                     \
	SORT2(W0, W5, W6); MIN(W6, W6, W9); MAX(W0, W0, W6);                 \
	STORE(W0, OUT0)
