#include "textflag.h"

TEXT ·control(SB), NOSPLIT, $0-8
	MRS  FPCR, R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·setControl(SB), NOSPLIT, $0-8
	MOVD bits+0(FP), R0
	MSR  R0, FPCR
	RET
