// A loop over the R15 elements of slices, at least one block long, whose body advances the
// pointers. Its last block overlaps the one before, so there is no tail:
//
//		BLOCKS(16)
//	loop:
//		...
//		NEXT_BLOCK(16, loop)
//		BACK(R0, 0); BACK(R1, 2)
//		LAST_BLOCK(loop)
#define BLOCKS(n) SUB $n, R15

// NEXT_BLOCK returns from the function once nothing is left.
#define NEXT_BLOCK(n, loop) \
	SUBS $n, R15 \
	BGE  loop    \
	CMN  $n, R15 \
	BNE  2(PC)   \
	RET

// BACK moves a pointer to elements of 1<<size bytes back to the last block.
#define BACK(pointer, size) ADD R15<<size, pointer

#define LAST_BLOCK(loop) \
	MOVD $0, R15 \
	B    loop

// SPLAT fills each lane of an arranged register, such as V8.H8, with a value. Uses R16.
#define SPLAT(value, lanes) \
	MOVD value, R16 \
	VDUP R16, lanes

// SPLAT_FIELD is SPLAT for 32 bits in memory.
#define SPLAT_FIELD(address, lanes) \
	MOVW address, R16 \
	VDUP R16, lanes
