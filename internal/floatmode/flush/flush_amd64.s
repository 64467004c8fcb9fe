#include "textflag.h"

TEXT ·control(SB), NOSPLIT, $8-8
	STMXCSR 0(SP)
	MOVL    0(SP), AX
	MOVQ    AX, ret+0(FP)
	RET

TEXT ·setControl(SB), NOSPLIT, $8-8
	MOVQ    bits+0(FP), AX
	MOVL    AX, 0(SP)
	LDMXCSR 0(SP)
	RET
