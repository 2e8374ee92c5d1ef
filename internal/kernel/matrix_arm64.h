// MatrixLanes numbers take four registers. These are those of the rows of a tile.
#define ROW0 [V0.S4, V1.S4, V2.S4, V3.S4]
#define ROW1 [V4.S4, V5.S4, V6.S4, V7.S4]
#define ROW2 [V8.S4, V9.S4, V10.S4, V11.S4]
#define ROW3 [V12.S4, V13.S4, V14.S4, V15.S4]
#define ROW4 [V16.S4, V17.S4, V18.S4, V19.S4]
#define ROW5 [V20.S4, V21.S4, V22.S4, V23.S4]

#define WEIGHTS [V24.S4, V25.S4, V26.S4, V27.S4]

// ADD_TO adds the number at an address, times WEIGHTS, to the row that starts with the register
// first. The number goes through a scratch register, given by both of its names.
#define ADD_TO(first, address, F, scratch) \
	FMOVS address, F                    \
	fmla_lane(first, v24, scratch, 0)   \
	fmla_lane(first+1, v25, scratch, 0) \
	fmla_lane(first+2, v26, scratch, 0) \
	fmla_lane(first+3, v27, scratch, 0)
