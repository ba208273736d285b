#include "textflag.h"

// Go's assembler lacks the vector FMUL and FADD, so they are spelled as words.
// ADD4 multiplies the weights in register w by the value in V20, and adds them to register sum.
#define ADD4(w, sum) \
	WORD $(0x6E20DC00 | 20<<16 | w<<5 | w) \
	WORD $(0x4E20D400 | w<<16 | sum<<5 | sum)

// ADD16 does the row's next sixteen weights.
#define ADD16(a, b, c, d) \
	VLD1.P 64(R5), [V16.S4, V17.S4, V18.S4, V19.S4] \
	ADD4(16, a) \
	ADD4(17, b) \
	ADD4(18, c) \
	ADD4(19, d)

// func addRowsNEON(sums, bias *[block]float32, weights *float32, terms []term)
TEXT ·addRowsNEON(SB), NOSPLIT, $0-48
	MOVD sums+0(FP), R0
	MOVD weights+16(FP), R1
	MOVD terms_base+24(FP), R2
	MOVD terms_len+32(FP), R3
	MOVD bias+8(FP), R4
	VLD1.P 64(R4), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R4), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R4), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1.P 64(R4), [V12.S4, V13.S4, V14.S4, V15.S4]
	CBZ  R3, done

term:
	MOVWU.P 4(R2), R5
	VLD1R.P 4(R2), [V20.S4]
	ADD R1, R5
	ADD16(0, 1, 2, 3)
	ADD16(4, 5, 6, 7)
	ADD16(8, 9, 10, 11)
	ADD16(12, 13, 14, 15)
	SUBS $1, R3
	BNE  term

done:
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0)
	RET
