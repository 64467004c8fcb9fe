// Code generated from kernel.go by physics/internal/solver/gen. DO NOT EDIT.

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func prepareAVX2(batches []batch, f *frame, twoPoints bool)
TEXT ·prepareAVX2(SB), 0, $0-33
	MOVQ batches_base+0(FP), DI
	MOVQ batches_len+8(FP), CX
	MOVQ f+24(FP), SI
	MOVQ frame_velocities(SI), R8
	MOVQ frame_shifts(SI), R9
	CMPB twoPoints+32(FP), $0
	JNE two

one:
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VMOVUPS (batch_first+batchPoint_anchorX)(DI), Y4
	VMULPS (batch_normalY)(DI), Y4, Y4
	VMOVUPS (batch_first+batchPoint_anchorY)(DI), Y7
	VMULPS (batch_normalX)(DI), Y7, Y7
	VSUBPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_anchorX)(DI), Y7
	VSUBPS (batch_offsetX)(DI), Y7, Y7
	VMULPS (batch_normalY)(DI), Y7, Y7
	VMOVUPS (batch_first+batchPoint_anchorY)(DI), Y8
	VSUBPS (batch_offsetY)(DI), Y8, Y8
	VMULPS (batch_normalX)(DI), Y8, Y8
	VSUBPS Y8, Y7, Y7
	MOVL $0x3f800000, AX
	VMOVD AX, X8
	VBROADCASTSS X8, Y8
	VMULPS Y4, Y4, Y9
	VMOVUPS (batch_invInertiaA)(DI), Y10
	VMULPS Y9, Y10, Y9
	VMULPS Y7, Y7, Y10
	VMOVUPS (batch_invInertiaB)(DI), Y11
	VMULPS Y10, Y11, Y10
	VADDPS Y10, Y9, Y9
	VMOVUPS (batch_invMassA)(DI), Y10
	VADDPS (batch_invMassB)(DI), Y10, Y10
	VADDPS Y9, Y10, Y9
	VDIVPS Y9, Y8, Y8
	VMOVUPS Y4, (batch_first+batchPoint_armA)(DI)
	VMOVUPS Y7, (batch_first+batchPoint_armB)(DI)
	VMOVUPS Y8, (batch_first+batchPoint_mass)(DI)
	VSUBPS Y2, Y5, Y2
	VMULPS (batch_normalX)(DI), Y2, Y2
	VSUBPS Y3, Y6, Y3
	VMULPS (batch_normalY)(DI), Y3, Y3
	VADDPS Y3, Y2, Y2
	VMULPS Y7, Y1, Y1
	VMULPS Y4, Y0, Y0
	VSUBPS Y0, Y1, Y0
	VADDPS Y0, Y2, Y0
	VXORPS Y1, Y1, Y1
	VMOVUPS Y0, (batch_first+batchPoint_startSpeed)(DI)
	VMOVUPS (batch_first+batchPoint_startGap)(DI), Y0
	VMOVUPS Y0, (batch_first+batchPoint_gap)(DI)
	VMOVUPS Y1, (batch_first+batchPoint_totalImpulse)(DI)
	VMOVUPS (batch_first+batchPoint_anchorX)(DI), Y0
	VMULPS (batch_normalX)(DI), Y0, Y0
	VMOVUPS (batch_first+batchPoint_anchorY)(DI), Y1
	VMULPS (batch_normalY)(DI), Y1, Y1
	VADDPS Y1, Y0, Y0
	VMOVUPS (batch_offsetX)(DI), Y1
	VMULPS (batch_normalX)(DI), Y1, Y1
	VMOVUPS (batch_offsetY)(DI), Y2
	VMULPS (batch_normalY)(DI), Y2, Y2
	VADDPS Y2, Y1, Y1
	VSUBPS Y1, Y0, Y1
	MOVL $0x3f800000, AX
	VMOVD AX, X2
	VBROADCASTSS X2, Y2
	VMULPS Y0, Y0, Y3
	VMOVUPS (batch_invInertiaA)(DI), Y4
	VMULPS Y3, Y4, Y3
	VMULPS Y1, Y1, Y4
	VMOVUPS (batch_invInertiaB)(DI), Y5
	VMULPS Y4, Y5, Y4
	VADDPS Y4, Y3, Y3
	VMOVUPS (batch_invMassA)(DI), Y4
	VADDPS (batch_invMassB)(DI), Y4, Y4
	VADDPS Y3, Y4, Y3
	VDIVPS Y3, Y2, Y2
	VMOVUPS Y0, (batch_tangentArmA)(DI)
	VMOVUPS Y1, (batch_tangentArmB)(DI)
	VMOVUPS Y2, (batch_tangentMass)(DI)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ one
	VZEROUPPER
	RET

two:
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VMOVUPS (batch_first+batchPoint_anchorX)(DI), Y4
	VMULPS (batch_normalY)(DI), Y4, Y4
	VMOVUPS (batch_first+batchPoint_anchorY)(DI), Y7
	VMULPS (batch_normalX)(DI), Y7, Y7
	VSUBPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_anchorX)(DI), Y7
	VSUBPS (batch_offsetX)(DI), Y7, Y7
	VMULPS (batch_normalY)(DI), Y7, Y7
	VMOVUPS (batch_first+batchPoint_anchorY)(DI), Y8
	VSUBPS (batch_offsetY)(DI), Y8, Y8
	VMULPS (batch_normalX)(DI), Y8, Y8
	VSUBPS Y8, Y7, Y7
	MOVL $0x3f800000, AX
	VMOVD AX, X8
	VBROADCASTSS X8, Y8
	VMULPS Y4, Y4, Y9
	VMOVUPS (batch_invInertiaA)(DI), Y10
	VMULPS Y9, Y10, Y9
	VMULPS Y7, Y7, Y10
	VMOVUPS (batch_invInertiaB)(DI), Y11
	VMULPS Y10, Y11, Y10
	VADDPS Y10, Y9, Y9
	VMOVUPS (batch_invMassA)(DI), Y10
	VADDPS (batch_invMassB)(DI), Y10, Y10
	VADDPS Y9, Y10, Y9
	VDIVPS Y9, Y8, Y8
	VMOVUPS Y4, (batch_first+batchPoint_armA)(DI)
	VMOVUPS Y7, (batch_first+batchPoint_armB)(DI)
	VMOVUPS Y8, (batch_first+batchPoint_mass)(DI)
	VSUBPS Y2, Y5, Y8
	VMULPS (batch_normalX)(DI), Y8, Y8
	VSUBPS Y3, Y6, Y9
	VMULPS (batch_normalY)(DI), Y9, Y9
	VADDPS Y9, Y8, Y8
	VMULPS Y7, Y1, Y7
	VMULPS Y4, Y0, Y4
	VSUBPS Y4, Y7, Y4
	VADDPS Y4, Y8, Y4
	VXORPS Y7, Y7, Y7
	VMOVUPS Y4, (batch_first+batchPoint_startSpeed)(DI)
	VMOVUPS (batch_first+batchPoint_startGap)(DI), Y4
	VMOVUPS Y4, (batch_first+batchPoint_gap)(DI)
	VMOVUPS Y7, (batch_first+batchPoint_totalImpulse)(DI)
	VMOVUPS (batch_first+batchPoint_anchorX)(DI), Y4
	VMULPS (batch_normalX)(DI), Y4, Y4
	VMOVUPS (batch_first+batchPoint_anchorY)(DI), Y7
	VMULPS (batch_normalY)(DI), Y7, Y7
	VADDPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_startGap)(DI), Y7
	VSUBPS (batch_second+batchPoint_startGap)(DI), Y7, Y7
	VMOVUPS (batch_second+batchPoint_anchorX)(DI), Y8
	VMULPS (batch_normalY)(DI), Y8, Y8
	VMOVUPS (batch_second+batchPoint_anchorY)(DI), Y9
	VMULPS (batch_normalX)(DI), Y9, Y9
	VSUBPS Y9, Y8, Y8
	VMOVUPS (batch_second+batchPoint_anchorX)(DI), Y9
	VSUBPS (batch_offsetX)(DI), Y9, Y9
	VMULPS (batch_normalY)(DI), Y9, Y9
	VMOVUPS (batch_second+batchPoint_anchorY)(DI), Y10
	VSUBPS (batch_offsetY)(DI), Y10, Y10
	VMULPS (batch_normalX)(DI), Y10, Y10
	VSUBPS Y10, Y9, Y9
	MOVL $0x3f800000, AX
	VMOVD AX, X10
	VBROADCASTSS X10, Y10
	VMULPS Y8, Y8, Y11
	VMOVUPS (batch_invInertiaA)(DI), Y12
	VMULPS Y11, Y12, Y11
	VMULPS Y9, Y9, Y12
	VMOVUPS (batch_invInertiaB)(DI), Y13
	VMULPS Y12, Y13, Y12
	VADDPS Y12, Y11, Y11
	VMOVUPS (batch_invMassA)(DI), Y12
	VADDPS (batch_invMassB)(DI), Y12, Y12
	VADDPS Y11, Y12, Y11
	VDIVPS Y11, Y10, Y10
	VMOVUPS Y8, (batch_second+batchPoint_armA)(DI)
	VMOVUPS Y9, (batch_second+batchPoint_armB)(DI)
	VMOVUPS Y10, (batch_second+batchPoint_mass)(DI)
	VSUBPS Y2, Y5, Y2
	VMULPS (batch_normalX)(DI), Y2, Y2
	VSUBPS Y3, Y6, Y3
	VMULPS (batch_normalY)(DI), Y3, Y3
	VADDPS Y3, Y2, Y2
	VMULPS Y9, Y1, Y1
	VMULPS Y8, Y0, Y0
	VSUBPS Y0, Y1, Y0
	VADDPS Y0, Y2, Y0
	VXORPS Y1, Y1, Y1
	VMOVUPS Y0, (batch_second+batchPoint_startSpeed)(DI)
	VMOVUPS (batch_second+batchPoint_startGap)(DI), Y0
	VMOVUPS Y0, (batch_second+batchPoint_gap)(DI)
	VMOVUPS Y1, (batch_second+batchPoint_totalImpulse)(DI)
	VMOVUPS (batch_second+batchPoint_anchorX)(DI), Y0
	VMULPS (batch_normalX)(DI), Y0, Y0
	VMOVUPS (batch_second+batchPoint_anchorY)(DI), Y1
	VMULPS (batch_normalY)(DI), Y1, Y1
	VADDPS Y1, Y0, Y0
	VXORPS Y1, Y1, Y1
	VCMPPS $0x1e, Y1, Y7, Y1
	VBLENDVPS Y1, Y0, Y4, Y0
	VMOVUPS (batch_first+batchPoint_armA)(DI), Y1
	VMULPS (batch_second+batchPoint_armA)(DI), Y1, Y1
	VMOVUPS (batch_invInertiaA)(DI), Y2
	VMULPS Y1, Y2, Y1
	VMOVUPS (batch_first+batchPoint_armB)(DI), Y2
	VMULPS (batch_second+batchPoint_armB)(DI), Y2, Y2
	VMOVUPS (batch_invInertiaB)(DI), Y3
	VMULPS Y2, Y3, Y2
	VADDPS Y2, Y1, Y1
	VMOVUPS (batch_invMassA)(DI), Y2
	VADDPS (batch_invMassB)(DI), Y2, Y2
	VADDPS Y1, Y2, Y1
	VMOVUPS Y1, (batch_coupling)(DI)
	VMOVUPS (batch_offsetX)(DI), Y1
	VMULPS (batch_normalX)(DI), Y1, Y1
	VMOVUPS (batch_offsetY)(DI), Y2
	VMULPS (batch_normalY)(DI), Y2, Y2
	VADDPS Y2, Y1, Y1
	VSUBPS Y1, Y0, Y1
	MOVL $0x3f800000, AX
	VMOVD AX, X2
	VBROADCASTSS X2, Y2
	VMULPS Y0, Y0, Y3
	VMOVUPS (batch_invInertiaA)(DI), Y4
	VMULPS Y3, Y4, Y3
	VMULPS Y1, Y1, Y4
	VMOVUPS (batch_invInertiaB)(DI), Y5
	VMULPS Y4, Y5, Y4
	VADDPS Y4, Y3, Y3
	VMOVUPS (batch_invMassA)(DI), Y4
	VADDPS (batch_invMassB)(DI), Y4, Y4
	VADDPS Y3, Y4, Y3
	VDIVPS Y3, Y2, Y2
	VMOVUPS Y0, (batch_tangentArmA)(DI)
	VMOVUPS Y1, (batch_tangentArmB)(DI)
	VMOVUPS Y2, (batch_tangentMass)(DI)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ two
	VZEROUPPER
	RET

// func warmStartAVX2(batches []batch, f *frame, twoPoints bool)
TEXT ·warmStartAVX2(SB), 0, $0-33
	MOVQ batches_base+0(FP), DI
	MOVQ batches_len+8(FP), CX
	MOVQ f+24(FP), SI
	MOVQ frame_velocities(SI), R8
	MOVQ frame_shifts(SI), R9
	CMPB twoPoints+32(FP), $0
	JNE two

one:
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y0
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y1
	VMOVUPS (batch_tangentImpulse)(DI), Y2
	VMULPS (batch_tangentArmA)(DI), Y2, Y3
	VADDPS Y3, Y1, Y1
	VMULPS (batch_first+batchPoint_armB)(DI), Y0, Y3
	VMULPS (batch_tangentArmB)(DI), Y2, Y4
	VADDPS Y4, Y3, Y3
	VMULPS (batch_normalX)(DI), Y0, Y4
	VMULPS (batch_normalY)(DI), Y2, Y5
	VSUBPS Y5, Y4, Y4
	VMULPS (batch_normalY)(DI), Y0, Y0
	VMULPS (batch_normalX)(DI), Y2, Y2
	VADDPS Y2, Y0, Y0
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X7
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y7, Y7
	VUNPCKLPS Y5, Y2, Y8
	VUNPCKLPS Y7, Y6, Y9
	VUNPCKHPS Y5, Y2, Y2
	VUNPCKHPS Y7, Y6, Y5
	VUNPCKLPD Y9, Y8, Y6
	VUNPCKHPD Y9, Y8, Y7
	VUNPCKLPD Y5, Y2, Y2
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X8
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y8, Y8
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X9
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y9, Y9
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X10
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y10, Y10
	VUNPCKLPS Y8, Y5, Y11
	VUNPCKLPS Y10, Y9, Y12
	VUNPCKHPS Y8, Y5, Y5
	VUNPCKHPS Y10, Y9, Y8
	VUNPCKLPD Y12, Y11, Y9
	VUNPCKHPD Y12, Y11, Y10
	VUNPCKLPD Y8, Y5, Y5
	VMOVUPS (batch_invInertiaA)(DI), Y8
	VMULPS Y1, Y8, Y1
	VMOVUPS (batch_invMassA)(DI), Y8
	VMULPS Y4, Y8, Y11
	VSUBPS Y11, Y6, Y6
	VMULPS Y0, Y8, Y8
	VSUBPS Y8, Y7, Y7
	VSUBPS Y1, Y2, Y1
	VXORPS Y2, Y2, Y2
	VUNPCKLPS Y7, Y6, Y8
	VUNPCKLPS Y2, Y1, Y11
	VUNPCKHPS Y7, Y6, Y6
	VUNPCKHPS Y2, Y1, Y1
	VUNPCKLPD Y11, Y8, Y2
	VUNPCKHPD Y11, Y8, Y7
	VUNPCKLPD Y1, Y6, Y8
	VUNPCKHPD Y1, Y6, Y1
	MOVL (batch_writeA)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeA+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X7, (R8)(AX*8)
	MOVL (batch_writeA+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y7, (R8)(AX*8)
	MOVL (batch_writeA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X8, (R8)(AX*8)
	MOVL (batch_writeA+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y8, (R8)(AX*8)
	MOVL (batch_writeA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X1, (R8)(AX*8)
	MOVL (batch_writeA+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y1, (R8)(AX*8)
	VMOVUPS (batch_invInertiaB)(DI), Y1
	VMULPS Y3, Y1, Y1
	VMOVUPS (batch_invMassB)(DI), Y2
	VMULPS Y4, Y2, Y3
	VADDPS Y3, Y9, Y3
	VMULPS Y0, Y2, Y0
	VADDPS Y0, Y10, Y0
	VADDPS Y1, Y5, Y1
	VXORPS Y2, Y2, Y2
	VUNPCKLPS Y0, Y3, Y4
	VUNPCKLPS Y2, Y1, Y5
	VUNPCKHPS Y0, Y3, Y0
	VUNPCKHPS Y2, Y1, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y4
	VUNPCKHPD Y1, Y0, Y0
	MOVL (batch_writeB)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeB+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeB+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X4, (R8)(AX*8)
	MOVL (batch_writeB+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y4, (R8)(AX*8)
	MOVL (batch_writeB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeB+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ one
	VZEROUPPER
	RET

two:
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y0
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y1
	VMOVUPS (batch_tangentImpulse)(DI), Y2
	VMULPS (batch_tangentArmA)(DI), Y2, Y3
	VADDPS Y3, Y1, Y1
	VMULPS (batch_first+batchPoint_armB)(DI), Y0, Y3
	VMULPS (batch_tangentArmB)(DI), Y2, Y4
	VADDPS Y4, Y3, Y3
	VADDPS (batch_second+batchPoint_impulse)(DI), Y0, Y0
	VMOVUPS (batch_second+batchPoint_impulse)(DI), Y4
	VMULPS (batch_second+batchPoint_armA)(DI), Y4, Y4
	VADDPS Y4, Y1, Y1
	VMOVUPS (batch_second+batchPoint_impulse)(DI), Y4
	VMULPS (batch_second+batchPoint_armB)(DI), Y4, Y4
	VADDPS Y4, Y3, Y3
	VMULPS (batch_normalX)(DI), Y0, Y4
	VMULPS (batch_normalY)(DI), Y2, Y5
	VSUBPS Y5, Y4, Y4
	VMULPS (batch_normalY)(DI), Y0, Y0
	VMULPS (batch_normalX)(DI), Y2, Y2
	VADDPS Y2, Y0, Y0
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X7
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y7, Y7
	VUNPCKLPS Y5, Y2, Y8
	VUNPCKLPS Y7, Y6, Y9
	VUNPCKHPS Y5, Y2, Y2
	VUNPCKHPS Y7, Y6, Y5
	VUNPCKLPD Y9, Y8, Y6
	VUNPCKHPD Y9, Y8, Y7
	VUNPCKLPD Y5, Y2, Y2
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X8
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y8, Y8
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X9
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y9, Y9
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X10
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y10, Y10
	VUNPCKLPS Y8, Y5, Y11
	VUNPCKLPS Y10, Y9, Y12
	VUNPCKHPS Y8, Y5, Y5
	VUNPCKHPS Y10, Y9, Y8
	VUNPCKLPD Y12, Y11, Y9
	VUNPCKHPD Y12, Y11, Y10
	VUNPCKLPD Y8, Y5, Y5
	VMOVUPS (batch_invInertiaA)(DI), Y8
	VMULPS Y1, Y8, Y1
	VMOVUPS (batch_invMassA)(DI), Y8
	VMULPS Y4, Y8, Y11
	VSUBPS Y11, Y6, Y6
	VMULPS Y0, Y8, Y8
	VSUBPS Y8, Y7, Y7
	VSUBPS Y1, Y2, Y1
	VXORPS Y2, Y2, Y2
	VUNPCKLPS Y7, Y6, Y8
	VUNPCKLPS Y2, Y1, Y11
	VUNPCKHPS Y7, Y6, Y6
	VUNPCKHPS Y2, Y1, Y1
	VUNPCKLPD Y11, Y8, Y2
	VUNPCKHPD Y11, Y8, Y7
	VUNPCKLPD Y1, Y6, Y8
	VUNPCKHPD Y1, Y6, Y1
	MOVL (batch_writeA)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeA+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X7, (R8)(AX*8)
	MOVL (batch_writeA+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y7, (R8)(AX*8)
	MOVL (batch_writeA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X8, (R8)(AX*8)
	MOVL (batch_writeA+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y8, (R8)(AX*8)
	MOVL (batch_writeA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X1, (R8)(AX*8)
	MOVL (batch_writeA+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y1, (R8)(AX*8)
	VMOVUPS (batch_invInertiaB)(DI), Y1
	VMULPS Y3, Y1, Y1
	VMOVUPS (batch_invMassB)(DI), Y2
	VMULPS Y4, Y2, Y3
	VADDPS Y3, Y9, Y3
	VMULPS Y0, Y2, Y0
	VADDPS Y0, Y10, Y0
	VADDPS Y1, Y5, Y1
	VXORPS Y2, Y2, Y2
	VUNPCKLPS Y0, Y3, Y4
	VUNPCKLPS Y2, Y1, Y5
	VUNPCKHPS Y0, Y3, Y0
	VUNPCKHPS Y2, Y1, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y4
	VUNPCKHPD Y1, Y0, Y0
	MOVL (batch_writeB)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeB+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeB+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X4, (R8)(AX*8)
	MOVL (batch_writeB+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y4, (R8)(AX*8)
	MOVL (batch_writeB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeB+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ two
	VZEROUPPER
	RET

// func pushAVX2(batches []batch, f *frame, twoPoints bool)
TEXT ·pushAVX2(SB), 0, $0-33
	MOVQ batches_base+0(FP), DI
	MOVQ batches_len+8(FP), CX
	MOVQ f+24(FP), SI
	MOVQ frame_velocities(SI), R8
	MOVQ frame_shifts(SI), R9
	CMPB twoPoints+32(FP), $0
	JNE two

one:
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VBROADCASTSS (frame_rate)(SI), Y4
	VMOVUPS (batch_first+batchPoint_gap)(DI), Y7
	VMULPS Y4, Y7, Y4
	VBROADCASTSS (frame_biasRate)(SI), Y8
	VMULPS Y8, Y7, Y8
	VBROADCASTSS (frame_pushLimit)(SI), Y9
	VMAXPS Y9, Y8, Y8
	VXORPS Y9, Y9, Y9
	VCMPPS $0x1e, Y9, Y7, Y9
	VBLENDVPS Y9, Y4, Y8, Y4
	MOVL $0x3f800000, AX
	VMOVD AX, X8
	VBROADCASTSS X8, Y8
	VBROADCASTSS (frame_massScale)(SI), Y9
	VXORPS Y10, Y10, Y10
	VCMPPS $0x1e, Y10, Y7, Y10
	VBLENDVPS Y10, Y8, Y9, Y8
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y9
	VMULPS Y8, Y9, Y8
	VXORPS Y9, Y9, Y9
	VBROADCASTSS (frame_impulseScale)(SI), Y10
	VXORPS Y11, Y11, Y11
	VCMPPS $0x1e, Y11, Y7, Y7
	VBLENDVPS Y7, Y9, Y10, Y7
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y9
	VMULPS Y7, Y9, Y7
	VSUBPS Y7, Y9, Y7
	VMULPS Y4, Y8, Y4
	VSUBPS Y4, Y7, Y4
	VSUBPS Y2, Y5, Y7
	VMULPS (batch_normalX)(DI), Y7, Y7
	VSUBPS Y3, Y6, Y9
	VMULPS (batch_normalY)(DI), Y9, Y9
	VADDPS Y9, Y7, Y7
	VMULPS (batch_first+batchPoint_armB)(DI), Y1, Y9
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y10
	VSUBPS Y10, Y9, Y9
	VADDPS Y9, Y7, Y7
	VMULPS Y7, Y8, Y7
	VSUBPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y7
	VXORPS Y8, Y8, Y8
	VMAXPS Y8, Y4, Y4
	VMOVUPS Y4, (batch_first+batchPoint_impulse)(DI)
	VSUBPS Y7, Y4, Y4
	VMULPS (batch_first+batchPoint_armA)(DI), Y4, Y7
	VMULPS (batch_first+batchPoint_armB)(DI), Y4, Y8
	VMULPS (batch_invMassA)(DI), Y4, Y9
	VMULPS (batch_invMassB)(DI), Y4, Y4
	VMULPS (batch_normalX)(DI), Y9, Y10
	VSUBPS Y10, Y2, Y2
	VMULPS (batch_normalY)(DI), Y9, Y9
	VSUBPS Y9, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y7, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS (batch_normalX)(DI), Y4, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalY)(DI), Y4, Y4
	VADDPS Y4, Y6, Y4
	VMULPS (batch_invInertiaB)(DI), Y8, Y6
	VADDPS Y6, Y1, Y1
	VMOVUPS (batch_friction)(DI), Y6
	VMULPS (batch_first+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS (batch_tangentImpulse)(DI), Y7
	VPCMPEQD Y8, Y8, Y8
	VPSLLD $31, Y8, Y8
	VMOVUPS (batch_normalY)(DI), Y9
	VXORPS Y8, Y9, Y8
	VSUBPS Y2, Y5, Y9
	VMULPS Y8, Y9, Y9
	VSUBPS Y3, Y4, Y10
	VMULPS (batch_normalX)(DI), Y10, Y10
	VADDPS Y10, Y9, Y9
	VMULPS (batch_tangentArmB)(DI), Y1, Y10
	VMULPS (batch_tangentArmA)(DI), Y0, Y11
	VSUBPS Y11, Y10, Y10
	VADDPS Y10, Y9, Y9
	VMOVUPS (batch_tangentMass)(DI), Y10
	VMULPS Y9, Y10, Y9
	VSUBPS Y9, Y7, Y9
	VPCMPEQD Y10, Y10, Y10
	VPSLLD $31, Y10, Y10
	VXORPS Y10, Y6, Y10
	VMAXPS Y10, Y9, Y9
	VMINPS Y6, Y9, Y6
	VMOVUPS Y6, (batch_tangentImpulse)(DI)
	VSUBPS Y7, Y6, Y6
	VMULPS (batch_tangentArmA)(DI), Y6, Y7
	VMULPS (batch_tangentArmB)(DI), Y6, Y9
	VMULPS (batch_invMassA)(DI), Y6, Y10
	VMULPS (batch_invMassB)(DI), Y6, Y6
	VMULPS Y8, Y10, Y11
	VSUBPS Y11, Y2, Y2
	VMULPS (batch_normalX)(DI), Y10, Y10
	VSUBPS Y10, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y7, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS Y8, Y6, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalX)(DI), Y6, Y6
	VADDPS Y6, Y4, Y4
	VMULPS (batch_invInertiaB)(DI), Y9, Y6
	VADDPS Y6, Y1, Y1
	VXORPS Y6, Y6, Y6
	VUNPCKLPS Y3, Y2, Y7
	VUNPCKLPS Y6, Y0, Y8
	VUNPCKHPS Y3, Y2, Y2
	VUNPCKHPS Y6, Y0, Y0
	VUNPCKLPD Y8, Y7, Y3
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y0, Y2, Y7
	VUNPCKHPD Y0, Y2, Y0
	MOVL (batch_writeA)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeA+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X6, (R8)(AX*8)
	MOVL (batch_writeA+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y6, (R8)(AX*8)
	MOVL (batch_writeA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X7, (R8)(AX*8)
	MOVL (batch_writeA+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y7, (R8)(AX*8)
	MOVL (batch_writeA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeA+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	VXORPS Y0, Y0, Y0
	VUNPCKLPS Y4, Y5, Y2
	VUNPCKLPS Y0, Y1, Y3
	VUNPCKHPS Y4, Y5, Y4
	VUNPCKHPS Y0, Y1, Y0
	VUNPCKLPD Y3, Y2, Y1
	VUNPCKHPD Y3, Y2, Y2
	VUNPCKLPD Y0, Y4, Y3
	VUNPCKHPD Y0, Y4, Y0
	MOVL (batch_writeB)(DI), AX
	ADDQ AX, AX
	VMOVUPS X1, (R8)(AX*8)
	MOVL (batch_writeB+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y1, (R8)(AX*8)
	MOVL (batch_writeB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeB+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeB+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeB+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ one
	VZEROUPPER
	RET

two:
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VBROADCASTSS (frame_rate)(SI), Y4
	VMOVUPS (batch_first+batchPoint_gap)(DI), Y7
	VMULPS Y4, Y7, Y4
	VBROADCASTSS (frame_biasRate)(SI), Y8
	VMULPS Y8, Y7, Y8
	VBROADCASTSS (frame_pushLimit)(SI), Y9
	VMAXPS Y9, Y8, Y8
	VXORPS Y9, Y9, Y9
	VCMPPS $0x1e, Y9, Y7, Y9
	VBLENDVPS Y9, Y4, Y8, Y4
	MOVL $0x3f800000, AX
	VMOVD AX, X8
	VBROADCASTSS X8, Y8
	VBROADCASTSS (frame_massScale)(SI), Y9
	VXORPS Y10, Y10, Y10
	VCMPPS $0x1e, Y10, Y7, Y10
	VBLENDVPS Y10, Y8, Y9, Y8
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y9
	VMULPS Y8, Y9, Y8
	VXORPS Y9, Y9, Y9
	VBROADCASTSS (frame_impulseScale)(SI), Y10
	VXORPS Y11, Y11, Y11
	VCMPPS $0x1e, Y11, Y7, Y7
	VBLENDVPS Y7, Y9, Y10, Y7
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y9
	VMULPS Y7, Y9, Y7
	VSUBPS Y7, Y9, Y7
	VMULPS Y4, Y8, Y4
	VSUBPS Y4, Y7, Y4
	VSUBPS Y2, Y5, Y7
	VMULPS (batch_normalX)(DI), Y7, Y7
	VSUBPS Y3, Y6, Y9
	VMULPS (batch_normalY)(DI), Y9, Y9
	VADDPS Y9, Y7, Y7
	VMULPS (batch_first+batchPoint_armB)(DI), Y1, Y9
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y10
	VSUBPS Y10, Y9, Y9
	VADDPS Y9, Y7, Y7
	VMULPS Y7, Y8, Y7
	VSUBPS Y7, Y4, Y4
	VBROADCASTSS (frame_rate)(SI), Y7
	VMOVUPS (batch_second+batchPoint_gap)(DI), Y9
	VMULPS Y7, Y9, Y7
	VBROADCASTSS (frame_biasRate)(SI), Y10
	VMULPS Y10, Y9, Y10
	VBROADCASTSS (frame_pushLimit)(SI), Y11
	VMAXPS Y11, Y10, Y10
	VXORPS Y11, Y11, Y11
	VCMPPS $0x1e, Y11, Y9, Y11
	VBLENDVPS Y11, Y7, Y10, Y7
	MOVL $0x3f800000, AX
	VMOVD AX, X10
	VBROADCASTSS X10, Y10
	VBROADCASTSS (frame_massScale)(SI), Y11
	VXORPS Y12, Y12, Y12
	VCMPPS $0x1e, Y12, Y9, Y12
	VBLENDVPS Y12, Y10, Y11, Y10
	VMOVUPS (batch_second+batchPoint_mass)(DI), Y11
	VMULPS Y10, Y11, Y10
	VXORPS Y11, Y11, Y11
	VBROADCASTSS (frame_impulseScale)(SI), Y12
	VXORPS Y13, Y13, Y13
	VCMPPS $0x1e, Y13, Y9, Y9
	VBLENDVPS Y9, Y11, Y12, Y9
	VMOVUPS (batch_second+batchPoint_impulse)(DI), Y11
	VMULPS Y9, Y11, Y9
	VSUBPS Y9, Y11, Y9
	VMULPS Y7, Y10, Y7
	VSUBPS Y7, Y9, Y7
	VSUBPS Y2, Y5, Y9
	VMULPS (batch_normalX)(DI), Y9, Y9
	VSUBPS Y3, Y6, Y11
	VMULPS (batch_normalY)(DI), Y11, Y11
	VADDPS Y11, Y9, Y9
	VMULPS (batch_second+batchPoint_armB)(DI), Y1, Y11
	VMULPS (batch_second+batchPoint_armA)(DI), Y0, Y12
	VSUBPS Y12, Y11, Y11
	VADDPS Y11, Y9, Y9
	VMULPS Y9, Y10, Y9
	VSUBPS Y9, Y7, Y7
	VMULPS (batch_coupling)(DI), Y8, Y8
	VMULPS (batch_coupling)(DI), Y10, Y9
	MOVL $0x3f800000, AX
	VMOVD AX, X10
	VBROADCASTSS X10, Y10
	MOVL $0x3f800000, AX
	VMOVD AX, X11
	VBROADCASTSS X11, Y11
	VMULPS Y9, Y8, Y12
	VSUBPS Y12, Y11, Y11
	MOVL $0x3b03126f, AX
	VMOVD AX, X12
	VBROADCASTSS X12, Y12
	VMAXPS Y12, Y11, Y11
	VDIVPS Y11, Y10, Y10
	VSUBPS (batch_first+batchPoint_impulse)(DI), Y4, Y11
	VSUBPS (batch_second+batchPoint_impulse)(DI), Y7, Y12
	VMULPS Y12, Y8, Y12
	VSUBPS Y12, Y11, Y11
	VMULPS Y11, Y10, Y10
	VPCMPEQD Y11, Y11, Y11
	VPSLLD $31, Y11, Y11
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y12
	VXORPS Y11, Y12, Y11
	VMAXPS Y11, Y10, Y10
	VMULPS Y10, Y9, Y9
	VSUBPS Y9, Y7, Y7
	VMOVUPS (batch_second+batchPoint_impulse)(DI), Y9
	VXORPS Y10, Y10, Y10
	VMAXPS Y10, Y7, Y7
	VMOVUPS Y7, (batch_second+batchPoint_impulse)(DI)
	VSUBPS Y9, Y7, Y7
	VMULPS Y7, Y8, Y8
	VSUBPS Y8, Y4, Y4
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y8
	VXORPS Y9, Y9, Y9
	VMAXPS Y9, Y4, Y4
	VMOVUPS Y4, (batch_first+batchPoint_impulse)(DI)
	VSUBPS Y8, Y4, Y4
	VMULPS (batch_first+batchPoint_armA)(DI), Y4, Y8
	VMULPS (batch_second+batchPoint_armA)(DI), Y7, Y9
	VADDPS Y9, Y8, Y8
	VMULPS (batch_first+batchPoint_armB)(DI), Y4, Y9
	VMULPS (batch_second+batchPoint_armB)(DI), Y7, Y10
	VADDPS Y10, Y9, Y9
	VADDPS Y7, Y4, Y4
	VMULPS (batch_invMassA)(DI), Y4, Y7
	VMULPS (batch_invMassB)(DI), Y4, Y4
	VMULPS (batch_normalX)(DI), Y7, Y10
	VSUBPS Y10, Y2, Y2
	VMULPS (batch_normalY)(DI), Y7, Y7
	VSUBPS Y7, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y8, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS (batch_normalX)(DI), Y4, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalY)(DI), Y4, Y4
	VADDPS Y4, Y6, Y4
	VMULPS (batch_invInertiaB)(DI), Y9, Y6
	VADDPS Y6, Y1, Y1
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y6
	VADDPS (batch_second+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS (batch_friction)(DI), Y7
	VMULPS Y6, Y7, Y6
	VMOVUPS (batch_tangentImpulse)(DI), Y7
	VPCMPEQD Y8, Y8, Y8
	VPSLLD $31, Y8, Y8
	VMOVUPS (batch_normalY)(DI), Y9
	VXORPS Y8, Y9, Y8
	VSUBPS Y2, Y5, Y9
	VMULPS Y8, Y9, Y9
	VSUBPS Y3, Y4, Y10
	VMULPS (batch_normalX)(DI), Y10, Y10
	VADDPS Y10, Y9, Y9
	VMULPS (batch_tangentArmB)(DI), Y1, Y10
	VMULPS (batch_tangentArmA)(DI), Y0, Y11
	VSUBPS Y11, Y10, Y10
	VADDPS Y10, Y9, Y9
	VMOVUPS (batch_tangentMass)(DI), Y10
	VMULPS Y9, Y10, Y9
	VSUBPS Y9, Y7, Y9
	VPCMPEQD Y10, Y10, Y10
	VPSLLD $31, Y10, Y10
	VXORPS Y10, Y6, Y10
	VMAXPS Y10, Y9, Y9
	VMINPS Y6, Y9, Y6
	VMOVUPS Y6, (batch_tangentImpulse)(DI)
	VSUBPS Y7, Y6, Y6
	VMULPS (batch_tangentArmA)(DI), Y6, Y7
	VMULPS (batch_tangentArmB)(DI), Y6, Y9
	VMULPS (batch_invMassA)(DI), Y6, Y10
	VMULPS (batch_invMassB)(DI), Y6, Y6
	VMULPS Y8, Y10, Y11
	VSUBPS Y11, Y2, Y2
	VMULPS (batch_normalX)(DI), Y10, Y10
	VSUBPS Y10, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y7, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS Y8, Y6, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalX)(DI), Y6, Y6
	VADDPS Y6, Y4, Y4
	VMULPS (batch_invInertiaB)(DI), Y9, Y6
	VADDPS Y6, Y1, Y1
	VXORPS Y6, Y6, Y6
	VUNPCKLPS Y3, Y2, Y7
	VUNPCKLPS Y6, Y0, Y8
	VUNPCKHPS Y3, Y2, Y2
	VUNPCKHPS Y6, Y0, Y0
	VUNPCKLPD Y8, Y7, Y3
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y0, Y2, Y7
	VUNPCKHPD Y0, Y2, Y0
	MOVL (batch_writeA)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeA+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X6, (R8)(AX*8)
	MOVL (batch_writeA+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y6, (R8)(AX*8)
	MOVL (batch_writeA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X7, (R8)(AX*8)
	MOVL (batch_writeA+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y7, (R8)(AX*8)
	MOVL (batch_writeA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeA+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	VXORPS Y0, Y0, Y0
	VUNPCKLPS Y4, Y5, Y2
	VUNPCKLPS Y0, Y1, Y3
	VUNPCKHPS Y4, Y5, Y4
	VUNPCKHPS Y0, Y1, Y0
	VUNPCKLPD Y3, Y2, Y1
	VUNPCKHPD Y3, Y2, Y2
	VUNPCKLPD Y0, Y4, Y3
	VUNPCKHPD Y0, Y4, Y0
	MOVL (batch_writeB)(DI), AX
	ADDQ AX, AX
	VMOVUPS X1, (R8)(AX*8)
	MOVL (batch_writeB+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y1, (R8)(AX*8)
	MOVL (batch_writeB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeB+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeB+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeB+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ two
	VZEROUPPER
	RET

// func relaxAVX2(batches []batch, f *frame, twoPoints bool)
TEXT ·relaxAVX2(SB), 0, $0-33
	MOVQ batches_base+0(FP), DI
	MOVQ batches_len+8(FP), CX
	MOVQ f+24(FP), SI
	MOVQ frame_velocities(SI), R8
	MOVQ frame_shifts(SI), R9
	CMPB twoPoints+32(FP), $0
	JNE two

one:
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VSUBPS Y2, Y5, Y2
	VMULPS (batch_normalX)(DI), Y2, Y2
	VSUBPS Y3, Y6, Y3
	VMULPS (batch_normalY)(DI), Y3, Y3
	VADDPS Y3, Y2, Y2
	VMULPS (batch_first+batchPoint_armB)(DI), Y1, Y1
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y0
	VSUBPS Y0, Y1, Y0
	VADDPS Y0, Y2, Y0
	VMOVUPS (batch_first+batchPoint_startGap)(DI), Y1
	VADDPS Y0, Y1, Y0
	VMOVUPS Y0, (batch_first+batchPoint_gap)(DI)
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VBROADCASTSS (frame_rate)(SI), Y4
	VMOVUPS (batch_first+batchPoint_gap)(DI), Y7
	VMULPS Y4, Y7, Y4
	VXORPS Y7, Y7, Y7
	VMAXPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y7
	VMULPS Y4, Y7, Y4
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y7
	VSUBPS Y4, Y7, Y4
	VSUBPS Y2, Y5, Y7
	VMULPS (batch_normalX)(DI), Y7, Y7
	VSUBPS Y3, Y6, Y8
	VMULPS (batch_normalY)(DI), Y8, Y8
	VADDPS Y8, Y7, Y7
	VMULPS (batch_first+batchPoint_armB)(DI), Y1, Y8
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y9
	VSUBPS Y9, Y8, Y8
	VADDPS Y8, Y7, Y7
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y8
	VMULPS Y7, Y8, Y7
	VSUBPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y7
	VXORPS Y8, Y8, Y8
	VMAXPS Y8, Y4, Y4
	VMOVUPS Y4, (batch_first+batchPoint_impulse)(DI)
	VSUBPS Y7, Y4, Y4
	VMULPS (batch_first+batchPoint_armA)(DI), Y4, Y7
	VMULPS (batch_first+batchPoint_armB)(DI), Y4, Y8
	VMULPS (batch_invMassA)(DI), Y4, Y9
	VMULPS (batch_invMassB)(DI), Y4, Y4
	VMULPS (batch_normalX)(DI), Y9, Y10
	VSUBPS Y10, Y2, Y2
	VMULPS (batch_normalY)(DI), Y9, Y9
	VSUBPS Y9, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y7, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS (batch_normalX)(DI), Y4, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalY)(DI), Y4, Y4
	VADDPS Y4, Y6, Y4
	VMULPS (batch_invInertiaB)(DI), Y8, Y6
	VADDPS Y6, Y1, Y1
	VMOVUPS (batch_friction)(DI), Y6
	VMULPS (batch_first+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS (batch_tangentImpulse)(DI), Y7
	VPCMPEQD Y8, Y8, Y8
	VPSLLD $31, Y8, Y8
	VMOVUPS (batch_normalY)(DI), Y9
	VXORPS Y8, Y9, Y8
	VSUBPS Y2, Y5, Y9
	VMULPS Y8, Y9, Y9
	VSUBPS Y3, Y4, Y10
	VMULPS (batch_normalX)(DI), Y10, Y10
	VADDPS Y10, Y9, Y9
	VMULPS (batch_tangentArmB)(DI), Y1, Y10
	VMULPS (batch_tangentArmA)(DI), Y0, Y11
	VSUBPS Y11, Y10, Y10
	VADDPS Y10, Y9, Y9
	VMOVUPS (batch_tangentMass)(DI), Y10
	VMULPS Y9, Y10, Y9
	VSUBPS Y9, Y7, Y9
	VPCMPEQD Y10, Y10, Y10
	VPSLLD $31, Y10, Y10
	VXORPS Y10, Y6, Y10
	VMAXPS Y10, Y9, Y9
	VMINPS Y6, Y9, Y6
	VMOVUPS Y6, (batch_tangentImpulse)(DI)
	VSUBPS Y7, Y6, Y6
	VMULPS (batch_tangentArmA)(DI), Y6, Y7
	VMULPS (batch_tangentArmB)(DI), Y6, Y9
	VMULPS (batch_invMassA)(DI), Y6, Y10
	VMULPS (batch_invMassB)(DI), Y6, Y6
	VMULPS Y8, Y10, Y11
	VSUBPS Y11, Y2, Y2
	VMULPS (batch_normalX)(DI), Y10, Y10
	VSUBPS Y10, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y7, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS Y8, Y6, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalX)(DI), Y6, Y6
	VADDPS Y6, Y4, Y4
	VMULPS (batch_invInertiaB)(DI), Y9, Y6
	VADDPS Y6, Y1, Y1
	VMOVUPS (batch_first+batchPoint_totalImpulse)(DI), Y6
	VADDPS (batch_first+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS Y6, (batch_first+batchPoint_totalImpulse)(DI)
	VXORPS Y6, Y6, Y6
	VUNPCKLPS Y3, Y2, Y7
	VUNPCKLPS Y6, Y0, Y8
	VUNPCKHPS Y3, Y2, Y2
	VUNPCKHPS Y6, Y0, Y0
	VUNPCKLPD Y8, Y7, Y3
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y0, Y2, Y7
	VUNPCKHPD Y0, Y2, Y0
	MOVL (batch_writeA)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeA+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X6, (R8)(AX*8)
	MOVL (batch_writeA+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y6, (R8)(AX*8)
	MOVL (batch_writeA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X7, (R8)(AX*8)
	MOVL (batch_writeA+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y7, (R8)(AX*8)
	MOVL (batch_writeA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeA+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	VXORPS Y0, Y0, Y0
	VUNPCKLPS Y4, Y5, Y2
	VUNPCKLPS Y0, Y1, Y3
	VUNPCKHPS Y4, Y5, Y4
	VUNPCKHPS Y0, Y1, Y0
	VUNPCKLPD Y3, Y2, Y1
	VUNPCKHPD Y3, Y2, Y2
	VUNPCKLPD Y0, Y4, Y3
	VUNPCKHPD Y0, Y4, Y0
	MOVL (batch_writeB)(DI), AX
	ADDQ AX, AX
	VMOVUPS X1, (R8)(AX*8)
	MOVL (batch_writeB+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y1, (R8)(AX*8)
	MOVL (batch_writeB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeB+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeB+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeB+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ one
	VZEROUPPER
	RET

two:
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R9)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R9)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VSUBPS Y2, Y5, Y4
	VMULPS (batch_normalX)(DI), Y4, Y4
	VSUBPS Y3, Y6, Y7
	VMULPS (batch_normalY)(DI), Y7, Y7
	VADDPS Y7, Y4, Y4
	VMULPS (batch_first+batchPoint_armB)(DI), Y1, Y7
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y8
	VSUBPS Y8, Y7, Y7
	VADDPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_startGap)(DI), Y7
	VADDPS Y4, Y7, Y4
	VMOVUPS Y4, (batch_first+batchPoint_gap)(DI)
	VSUBPS Y2, Y5, Y2
	VMULPS (batch_normalX)(DI), Y2, Y2
	VSUBPS Y3, Y6, Y3
	VMULPS (batch_normalY)(DI), Y3, Y3
	VADDPS Y3, Y2, Y2
	VMULPS (batch_second+batchPoint_armB)(DI), Y1, Y1
	VMULPS (batch_second+batchPoint_armA)(DI), Y0, Y0
	VSUBPS Y0, Y1, Y0
	VADDPS Y0, Y2, Y0
	VMOVUPS (batch_second+batchPoint_startGap)(DI), Y1
	VADDPS Y0, Y1, Y0
	VMOVUPS Y0, (batch_second+batchPoint_gap)(DI)
	MOVL (batch_readA)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X0
	MOVL (batch_readA+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y0, Y0
	MOVL (batch_readA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readA+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X2
	MOVL (batch_readA+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y2, Y2
	MOVL (batch_readA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X3
	MOVL (batch_readA+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y3, Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y0
	VUNPCKHPS Y3, Y2, Y1
	VUNPCKLPD Y5, Y4, Y2
	VUNPCKHPD Y5, Y4, Y3
	VUNPCKLPD Y1, Y0, Y0
	MOVL (batch_readB)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X1
	MOVL (batch_readB+16)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y1, Y1
	MOVL (batch_readB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X4
	MOVL (batch_readB+20)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y4, Y4
	MOVL (batch_readB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X5
	MOVL (batch_readB+24)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y5, Y5
	MOVL (batch_readB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS (R8)(AX*8), X6
	MOVL (batch_readB+28)(DI), AX
	ADDQ AX, AX
	VINSERTF128 $1, (R8)(AX*8), Y6, Y6
	VUNPCKLPS Y4, Y1, Y7
	VUNPCKLPS Y6, Y5, Y8
	VUNPCKHPS Y4, Y1, Y1
	VUNPCKHPS Y6, Y5, Y4
	VUNPCKLPD Y8, Y7, Y5
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y4, Y1, Y1
	VBROADCASTSS (frame_rate)(SI), Y4
	VMOVUPS (batch_first+batchPoint_gap)(DI), Y7
	VMULPS Y4, Y7, Y4
	VXORPS Y7, Y7, Y7
	VMAXPS Y7, Y4, Y4
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y7
	VMULPS Y4, Y7, Y4
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y7
	VSUBPS Y4, Y7, Y4
	VSUBPS Y2, Y5, Y7
	VMULPS (batch_normalX)(DI), Y7, Y7
	VSUBPS Y3, Y6, Y8
	VMULPS (batch_normalY)(DI), Y8, Y8
	VADDPS Y8, Y7, Y7
	VMULPS (batch_first+batchPoint_armB)(DI), Y1, Y8
	VMULPS (batch_first+batchPoint_armA)(DI), Y0, Y9
	VSUBPS Y9, Y8, Y8
	VADDPS Y8, Y7, Y7
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y8
	VMULPS Y7, Y8, Y7
	VSUBPS Y7, Y4, Y4
	VBROADCASTSS (frame_rate)(SI), Y7
	VMOVUPS (batch_second+batchPoint_gap)(DI), Y8
	VMULPS Y7, Y8, Y7
	VXORPS Y8, Y8, Y8
	VMAXPS Y8, Y7, Y7
	VMOVUPS (batch_second+batchPoint_mass)(DI), Y8
	VMULPS Y7, Y8, Y7
	VMOVUPS (batch_second+batchPoint_impulse)(DI), Y8
	VSUBPS Y7, Y8, Y7
	VSUBPS Y2, Y5, Y8
	VMULPS (batch_normalX)(DI), Y8, Y8
	VSUBPS Y3, Y6, Y9
	VMULPS (batch_normalY)(DI), Y9, Y9
	VADDPS Y9, Y8, Y8
	VMULPS (batch_second+batchPoint_armB)(DI), Y1, Y9
	VMULPS (batch_second+batchPoint_armA)(DI), Y0, Y10
	VSUBPS Y10, Y9, Y9
	VADDPS Y9, Y8, Y8
	VMOVUPS (batch_second+batchPoint_mass)(DI), Y9
	VMULPS Y8, Y9, Y8
	VSUBPS Y8, Y7, Y7
	VMOVUPS (batch_first+batchPoint_mass)(DI), Y8
	VMULPS (batch_coupling)(DI), Y8, Y8
	VMOVUPS (batch_second+batchPoint_mass)(DI), Y9
	VMULPS (batch_coupling)(DI), Y9, Y9
	MOVL $0x3f800000, AX
	VMOVD AX, X10
	VBROADCASTSS X10, Y10
	MOVL $0x3f800000, AX
	VMOVD AX, X11
	VBROADCASTSS X11, Y11
	VMULPS Y9, Y8, Y12
	VSUBPS Y12, Y11, Y11
	MOVL $0x3b03126f, AX
	VMOVD AX, X12
	VBROADCASTSS X12, Y12
	VMAXPS Y12, Y11, Y11
	VDIVPS Y11, Y10, Y10
	VSUBPS (batch_first+batchPoint_impulse)(DI), Y4, Y11
	VSUBPS (batch_second+batchPoint_impulse)(DI), Y7, Y12
	VMULPS Y12, Y8, Y12
	VSUBPS Y12, Y11, Y11
	VMULPS Y11, Y10, Y10
	VPCMPEQD Y11, Y11, Y11
	VPSLLD $31, Y11, Y11
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y12
	VXORPS Y11, Y12, Y11
	VMAXPS Y11, Y10, Y10
	VMULPS Y10, Y9, Y9
	VSUBPS Y9, Y7, Y7
	VMOVUPS (batch_second+batchPoint_impulse)(DI), Y9
	VXORPS Y10, Y10, Y10
	VMAXPS Y10, Y7, Y7
	VMOVUPS Y7, (batch_second+batchPoint_impulse)(DI)
	VSUBPS Y9, Y7, Y7
	VMULPS Y7, Y8, Y8
	VSUBPS Y8, Y4, Y4
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y8
	VXORPS Y9, Y9, Y9
	VMAXPS Y9, Y4, Y4
	VMOVUPS Y4, (batch_first+batchPoint_impulse)(DI)
	VSUBPS Y8, Y4, Y4
	VMULPS (batch_first+batchPoint_armA)(DI), Y4, Y8
	VMULPS (batch_second+batchPoint_armA)(DI), Y7, Y9
	VADDPS Y9, Y8, Y8
	VMULPS (batch_first+batchPoint_armB)(DI), Y4, Y9
	VMULPS (batch_second+batchPoint_armB)(DI), Y7, Y10
	VADDPS Y10, Y9, Y9
	VADDPS Y7, Y4, Y4
	VMULPS (batch_invMassA)(DI), Y4, Y7
	VMULPS (batch_invMassB)(DI), Y4, Y4
	VMULPS (batch_normalX)(DI), Y7, Y10
	VSUBPS Y10, Y2, Y2
	VMULPS (batch_normalY)(DI), Y7, Y7
	VSUBPS Y7, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y8, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS (batch_normalX)(DI), Y4, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalY)(DI), Y4, Y4
	VADDPS Y4, Y6, Y4
	VMULPS (batch_invInertiaB)(DI), Y9, Y6
	VADDPS Y6, Y1, Y1
	VMOVUPS (batch_first+batchPoint_impulse)(DI), Y6
	VADDPS (batch_second+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS (batch_friction)(DI), Y7
	VMULPS Y6, Y7, Y6
	VMOVUPS (batch_tangentImpulse)(DI), Y7
	VPCMPEQD Y8, Y8, Y8
	VPSLLD $31, Y8, Y8
	VMOVUPS (batch_normalY)(DI), Y9
	VXORPS Y8, Y9, Y8
	VSUBPS Y2, Y5, Y9
	VMULPS Y8, Y9, Y9
	VSUBPS Y3, Y4, Y10
	VMULPS (batch_normalX)(DI), Y10, Y10
	VADDPS Y10, Y9, Y9
	VMULPS (batch_tangentArmB)(DI), Y1, Y10
	VMULPS (batch_tangentArmA)(DI), Y0, Y11
	VSUBPS Y11, Y10, Y10
	VADDPS Y10, Y9, Y9
	VMOVUPS (batch_tangentMass)(DI), Y10
	VMULPS Y9, Y10, Y9
	VSUBPS Y9, Y7, Y9
	VPCMPEQD Y10, Y10, Y10
	VPSLLD $31, Y10, Y10
	VXORPS Y10, Y6, Y10
	VMAXPS Y10, Y9, Y9
	VMINPS Y6, Y9, Y6
	VMOVUPS Y6, (batch_tangentImpulse)(DI)
	VSUBPS Y7, Y6, Y6
	VMULPS (batch_tangentArmA)(DI), Y6, Y7
	VMULPS (batch_tangentArmB)(DI), Y6, Y9
	VMULPS (batch_invMassA)(DI), Y6, Y10
	VMULPS (batch_invMassB)(DI), Y6, Y6
	VMULPS Y8, Y10, Y11
	VSUBPS Y11, Y2, Y2
	VMULPS (batch_normalX)(DI), Y10, Y10
	VSUBPS Y10, Y3, Y3
	VMULPS (batch_invInertiaA)(DI), Y7, Y7
	VSUBPS Y7, Y0, Y0
	VMULPS Y8, Y6, Y7
	VADDPS Y7, Y5, Y5
	VMULPS (batch_normalX)(DI), Y6, Y6
	VADDPS Y6, Y4, Y4
	VMULPS (batch_invInertiaB)(DI), Y9, Y6
	VADDPS Y6, Y1, Y1
	VMOVUPS (batch_second+batchPoint_totalImpulse)(DI), Y6
	VADDPS (batch_second+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS Y6, (batch_second+batchPoint_totalImpulse)(DI)
	VMOVUPS (batch_first+batchPoint_totalImpulse)(DI), Y6
	VADDPS (batch_first+batchPoint_impulse)(DI), Y6, Y6
	VMOVUPS Y6, (batch_first+batchPoint_totalImpulse)(DI)
	VXORPS Y6, Y6, Y6
	VUNPCKLPS Y3, Y2, Y7
	VUNPCKLPS Y6, Y0, Y8
	VUNPCKHPS Y3, Y2, Y2
	VUNPCKHPS Y6, Y0, Y0
	VUNPCKLPD Y8, Y7, Y3
	VUNPCKHPD Y8, Y7, Y6
	VUNPCKLPD Y0, Y2, Y7
	VUNPCKHPD Y0, Y2, Y0
	MOVL (batch_writeA)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeA+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeA+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X6, (R8)(AX*8)
	MOVL (batch_writeA+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y6, (R8)(AX*8)
	MOVL (batch_writeA+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X7, (R8)(AX*8)
	MOVL (batch_writeA+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y7, (R8)(AX*8)
	MOVL (batch_writeA+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeA+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	VXORPS Y0, Y0, Y0
	VUNPCKLPS Y4, Y5, Y2
	VUNPCKLPS Y0, Y1, Y3
	VUNPCKHPS Y4, Y5, Y4
	VUNPCKHPS Y0, Y1, Y0
	VUNPCKLPD Y3, Y2, Y1
	VUNPCKHPD Y3, Y2, Y2
	VUNPCKLPD Y0, Y4, Y3
	VUNPCKHPD Y0, Y4, Y0
	MOVL (batch_writeB)(DI), AX
	ADDQ AX, AX
	VMOVUPS X1, (R8)(AX*8)
	MOVL (batch_writeB+16)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y1, (R8)(AX*8)
	MOVL (batch_writeB+4)(DI), AX
	ADDQ AX, AX
	VMOVUPS X2, (R8)(AX*8)
	MOVL (batch_writeB+20)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y2, (R8)(AX*8)
	MOVL (batch_writeB+8)(DI), AX
	ADDQ AX, AX
	VMOVUPS X3, (R8)(AX*8)
	MOVL (batch_writeB+24)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y3, (R8)(AX*8)
	MOVL (batch_writeB+12)(DI), AX
	ADDQ AX, AX
	VMOVUPS X0, (R8)(AX*8)
	MOVL (batch_writeB+28)(DI), AX
	ADDQ AX, AX
	VEXTRACTF128 $1, Y0, (R8)(AX*8)
	ADDQ $batch__size, DI
	DECQ CX
	JNZ two
	VZEROUPPER
	RET
