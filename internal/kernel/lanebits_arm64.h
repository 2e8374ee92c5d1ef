// LANE_BITS prepares v31 for STORE_BITS. Uses R16.
#define LANE_BITS \
	MOVD  $0x8040201008040201, R16 \
	FMOVD R16, F31

// STORE_BITS stores a byte, with a bit for each 32-bit lane of the masks v0 and v1, and advances the pointer.
#define STORE_BITS(pointer) \
	uzp1(h8, v0, v0, v1) \
	xtn(b8, v0, v0)      \
	and(v0, v0, v31)     \
	addv(b8, v0, v0)     \
	VST1.P V0.B[0], 1(pointer)
