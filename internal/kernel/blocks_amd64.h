// A loop over the CX elements of a slice, at least one block long, with the index in AX.
// Its last block overlaps the one before, so there is no tail. Uses DX.
#define BLOCKS(n) \
	XORQ AX, AX; \
	LEAQ -n(CX), DX

#define NEXT_BLOCK(n, loop) \
	ADDQ $n, AX; \
	CMPQ AX, DX; \
	JLE  loop; \
	CMPQ AX, CX; \
	MOVQ DX, AX; \
	JLT  loop

// SPLAT fills each 32-bit lane of y, whose lower half is x, with a value. Uses AX.
#define SPLAT(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTD x, y

// STORE16 narrows the 32-bit lanes of Y0 and then Y1 to 16 bytes at dst.
#define STORE16(dst) \
	VPACKUSDW    Y1, Y0, Y0; \
	VEXTRACTI128 $1, Y0, X1; \
	VPACKUSWB    X1, X0, X0; \
	VPSHUFD      $0xd8, X0, X0; \
	VMOVDQU      X0, dst

// LEAVE returns from a function that has used the upper halves of the registers.
#define LEAVE \
	VZEROUPPER \
	RET
