#include "textflag.h"

// func scaleVector(to []float32, obs []byte, high []float32) (done int)
TEXT ·scaleVector(SB), NOSPLIT, $0-80
	XORQ AX, AX
	CMPB ·vector(SB), $0
	JEQ done
	MOVQ to_base+0(FP), DI
	MOVQ obs_base+24(FP), SI
	MOVQ high_base+48(FP), BX
	MOVQ high_len+56(FP), CX
	ANDQ $~7, CX
	JZ done

eight:
	VPMOVZXBD (SI)(AX*1), Y0
	VCVTDQ2PS Y0, Y0
	VDIVPS (BX)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	ADDQ $8, AX
	CMPQ AX, CX
	JLT eight
	VZEROUPPER

done:
	MOVQ AX, done+72(FP)
	RET
