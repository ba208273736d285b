#include "textflag.h"

// For each of 32 bytes: which byte of a set has its bit, and then which bit of that.
DATA places<>+0(SB)/8, $0x0000000000000000
DATA places<>+8(SB)/8, $0x0101010101010101
DATA places<>+16(SB)/8, $0x0202020202020202
DATA places<>+24(SB)/8, $0x0303030303030303
DATA places<>+32(SB)/8, $0x8040201008040201
GLOBL places<>(SB), RODATA|NOPTR, $40

#define LOAD_CONSTANTS \
	VMOVDQU places<>+0(SB), Y1 \
	VPBROADCASTQ places<>+32(SB), Y2 \
	VPBROADCASTB places<>+8(SB), Y3

// PUT writes the 32 bits at one address as 32 bytes at another.
#define PUT(from, to) \
	VPBROADCASTD from, Y0 \
	VPSHUFB Y1, Y0, Y0 \
	VPAND Y2, Y0, Y0 \
	VPMINUB Y3, Y0, Y0 \
	VMOVDQU Y0, to

// func unpackVector(to, packed []byte) (done int)
TEXT ·unpackVector(SB), NOSPLIT, $0-56
	XORQ AX, AX
	CMPB ·vector(SB), $0
	JEQ done
	MOVQ to_base+0(FP), DI
	MOVQ packed_base+24(FP), SI
	MOVQ packed_len+32(FP), CX
	ANDQ $~7, CX
	JZ done
	LOAD_CONSTANTS

word:
	PUT((SI)(AX*1), (DI)(AX*8))
	PUT(4(SI)(AX*1), 32(DI)(AX*8))
	ADDQ $8, AX
	CMPQ AX, CX
	JLT word
	VZEROUPPER

done:
	MOVQ AX, done+48(FP)
	RET

// func scatterVector(row []byte, starts []uint16, sets []uint32) (done int)
TEXT ·scatterVector(SB), NOSPLIT, $0-80
	XORQ AX, AX
	CMPB ·vector(SB), $0
	JEQ done
	MOVQ row_base+0(FP), DI
	MOVQ row_len+8(FP), R8
	SUBQ $32, R8 // the last start that has room
	MOVQ starts_base+24(FP), BX
	MOVQ sets_base+48(FP), SI
	MOVQ sets_len+56(FP), CX
	TESTQ CX, CX
	JZ done
	LOAD_CONSTANTS

set:
	MOVWQZX (BX)(AX*2), DX
	CMPQ DX, R8
	JGT stop
	PUT((SI)(AX*4), (DI)(DX*1))
	INCQ AX
	CMPQ AX, CX
	JLT set

stop:
	VZEROUPPER

done:
	MOVQ AX, done+72(FP)
	RET
