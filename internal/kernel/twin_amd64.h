// UNLESS_AVX2 hands a call, with its arguments, to the Go twin if the processor
// lacks AVX2. It opens a function that has no frame.
#define UNLESS_AVX2(twin) \
	CMPB ·HasAVX2(SB), $0 \
	JNE  2(PC)            \
	JMP  twin(SB)

// LEAVE returns from a function that has used the upper halves of the registers.
#define LEAVE \
	VZEROUPPER \
	RET
