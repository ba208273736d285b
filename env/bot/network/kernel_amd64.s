#include "textflag.h"

// ADD adds to a sum the term's value times the weights at that place in its row.
#define ADD(place, sum, value, product) \
	VMULPS place(SI)(AX*1), value, product \
	VADDPS product, sum, sum

// func addRowsAVX512(sums, bias *[block]float32, weights *float32, terms []term)
TEXT ·addRowsAVX512(SB), NOSPLIT, $0-48
	MOVQ sums+0(FP), DI
	MOVQ bias+8(FP), DX
	MOVQ weights+16(FP), SI
	MOVQ terms_base+24(FP), BX
	MOVQ terms_len+32(FP), CX
	VMOVUPS 0(DX), Z0
	VMOVUPS 64(DX), Z1
	VMOVUPS 128(DX), Z2
	VMOVUPS 192(DX), Z3
	TESTQ CX, CX
	JZ done

term:
	MOVL (BX), AX
	VBROADCASTSS 4(BX), Z8
	ADD(0, Z0, Z8, Z9)
	ADD(64, Z1, Z8, Z9)
	ADD(128, Z2, Z8, Z9)
	ADD(192, Z3, Z8, Z9)
	ADDQ $8, BX
	DECQ CX
	JNZ term

done:
	VMOVUPS Z0, 0(DI)
	VMOVUPS Z1, 64(DI)
	VMOVUPS Z2, 128(DI)
	VMOVUPS Z3, 192(DI)
	VZEROUPPER
	RET

// func addRowsAVX2(sums, bias *[block]float32, weights *float32, terms []term)
TEXT ·addRowsAVX2(SB), NOSPLIT, $0-48
	MOVQ sums+0(FP), DI
	MOVQ bias+8(FP), DX
	MOVQ weights+16(FP), SI
	MOVQ terms_base+24(FP), BX
	MOVQ terms_len+32(FP), CX
	VMOVUPS 0(DX), Y0
	VMOVUPS 32(DX), Y1
	VMOVUPS 64(DX), Y2
	VMOVUPS 96(DX), Y3
	VMOVUPS 128(DX), Y4
	VMOVUPS 160(DX), Y5
	VMOVUPS 192(DX), Y6
	VMOVUPS 224(DX), Y7
	TESTQ CX, CX
	JZ done

term:
	MOVL (BX), AX
	VBROADCASTSS 4(BX), Y8
	ADD(0, Y0, Y8, Y9)
	ADD(32, Y1, Y8, Y9)
	ADD(64, Y2, Y8, Y9)
	ADD(96, Y3, Y8, Y9)
	ADD(128, Y4, Y8, Y9)
	ADD(160, Y5, Y8, Y9)
	ADD(192, Y6, Y8, Y9)
	ADD(224, Y7, Y8, Y9)
	ADDQ $8, BX
	DECQ CX
	JNZ term

done:
	VMOVUPS Y0, 0(DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	VZEROUPPER
	RET

DATA offsets<>+0(SB)/8, $0x0000010000000000
DATA offsets<>+8(SB)/8, $0x0000030000000200
DATA offsets<>+16(SB)/8, $0x0000050000000400
DATA offsets<>+24(SB)/8, $0x0000070000000600
GLOBL offsets<>(SB), RODATA|NOPTR, $32

// func positiveAVX512(terms []term, values []float32) (kept int)
// Eight terms at a time are put together in Z3, and those above 0 are packed to its front.
TEXT ·positiveAVX512(SB), NOSPLIT, $0-56
	MOVQ terms_base+0(FP), DI
	MOVQ values_base+24(FP), SI
	MOVQ values_len+32(FP), CX
	XORQ DX, DX
	VPXORQ Z0, Z0, Z0
	VPMOVZXDQ offsets<>(SB), Z1
	MOVQ $(8*256), AX
	VPBROADCASTQ AX, Z2

eight:
	VMOVUPS (SI), Y3
	VCMPPS $0x1e, Z0, Z3, K1 // greater than, and no NaN
	VPMOVZXDQ Y3, Z3
	VPSLLQ $32, Z3, Z3
	VPORQ Z1, Z3, Z3
	VPCOMPRESSQ Z3, K1, Z3
	VMOVDQU64 Z3, (DI)(DX*8)
	KMOVW K1, AX
	POPCNTL AX, AX
	ADDQ AX, DX
	VPADDQ Z2, Z1, Z1
	ADDQ $32, SI
	SUBQ $8, CX
	JG eight

	MOVQ DX, kept+48(FP)
	VZEROUPPER
	RET
