//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func accelerate(velocities []Motion, drifts []Drift)
TEXT ·accelerate(SB), NOSPLIT, $0-48
	MOVQ velocities_base+0(FP), DI
	MOVQ drifts_base+24(FP), SI
	MOVQ drifts_len+32(FP), CX
	TESTQ CX, CX
	JZ done

next:
	MOVUPS (DI), X0
	MOVUPS Drift_Keep(SI), X1
	MOVUPS Drift_Gain(SI), X2
	MULPS X1, X0
	ADDPS X2, X0
	MOVUPS X0, (DI)
	ADDQ $Motion__size, DI
	ADDQ $Drift__size, SI
	DECQ CX
	JNZ next

done:
	RET

// func moveUsual(velocities, shifts []Motion, drifts []Drift, h float32) int
TEXT ·moveUsual(SB), NOSPLIT, $0-88
	MOVQ velocities_base+0(FP), DI
	MOVQ shifts_base+24(FP), DX
	MOVQ drifts_base+48(FP), SI
	MOVQ drifts_len+56(FP), CX
	MOVSS h+72(FP), X3
	SHUFPS $0, X3, X3
	PCMPEQL X4, X4
	PSRLL $1, X4 // all but the sign
	XORL BX, BX
	JMP test

next:
	MOVUPS (DI), X0
	MOVUPS Drift_Usual(SI), X2
	MOVAPS X0, X1
	ANDPS X4, X1
	CMPPS X2, X1, $6 // not less or equal, which a NaN is too
	MOVMSKPS X1, AX
	TESTL $7, AX
	JNZ done
	MOVUPS (DX), X1
	MULPS X3, X0
	ADDPS X0, X1
	MOVUPS X1, (DX)
	ADDQ $Motion__size, DI
	ADDQ $Motion__size, DX
	ADDQ $Drift__size, SI
	INCQ BX

test:
	CMPQ BX, CX
	JLT next

done:
	MOVQ BX, ret+80(FP)
	RET
