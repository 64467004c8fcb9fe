//go:build !purego

#include "textflag.h"

// func scan(src, mask []byte) bool
TEXT ·scan(SB), NOSPLIT, $0-49
	MOVQ  src_base+0(FP), SI
	MOVQ  src_len+8(FP), CX
	MOVQ  mask_base+24(FP), R8
	MOVQ  mask_len+32(FP), R9
	ADDQ  SI, CX
	ADDQ  R8, R9
	VPXOR Y4, Y4, Y4
	MOVQ  R8, DX
	CMPQ  mask_len+32(FP), $128
	JNE   step

	// The usual mask fits in registers, which halves the loads.
	VMOVDQU (DX), Y5
	VMOVDQU 32(DX), Y6
	VMOVDQU 64(DX), Y7
	VMOVDQU 96(DX), Y8

short:
	VPAND  (SI), Y5, Y0
	VPAND  32(SI), Y6, Y1
	VPAND  64(SI), Y7, Y2
	VPAND  96(SI), Y8, Y3
	VCMPPS $3, Y0, Y1, Y0
	VCMPPS $3, Y2, Y3, Y2
	VPOR   Y0, Y2, Y0
	VPOR   Y0, Y4, Y4
	ADDQ   $128, SI
	CMPQ   SI, CX
	JB     short
	JMP    done

step:
	VMOVDQU (DX), Y0
	VMOVDQU 32(DX), Y1
	VMOVDQU 64(DX), Y2
	VMOVDQU 96(DX), Y3
	VPAND   (SI), Y0, Y0
	VPAND   32(SI), Y1, Y1
	VPAND   64(SI), Y2, Y2
	VPAND   96(SI), Y3, Y3

	// Predicate 3 is "unordered": either operand is a NaN.
	VCMPPS  $3, Y0, Y1, Y0
	VCMPPS  $3, Y2, Y3, Y2
	VPOR    Y0, Y2, Y0
	VPOR    Y0, Y4, Y4
	ADDQ    $128, DX
	CMPQ    DX, R9
	CMOVQEQ R8, DX
	ADDQ    $128, SI
	CMPQ    SI, CX
	JB      step

done:
	VPTEST Y4, Y4
	SETNE  ret+48(FP)
	VZEROUPPER
	RET

#define PAIR(n) \
	VMOVDQU      (32*n)(SI), Y0;     \
	VPSHUFB      (64*n)(DX), Y0, Y0; \
	MOVQ         (64*n+32)(DX), AX;  \
	VMOVDQU      X0, (DI);           \
	VEXTRACTI128 $1, Y0, (DI)(AX*1); \
	ADDQ         (64*n+40)(DX), DI

// func pack(dst, src []byte, pairs []lanePair)
TEXT ·pack(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ pairs_base+48(FP), R8
	MOVQ pairs_len+56(FP), R9
	ADDQ SI, CX
	SHLQ $6, R9
	ADDQ R8, R9
	MOVQ R8, DX

step:
	PAIR(0)
	PAIR(1)
	PAIR(2)
	PAIR(3)
	ADDQ    $256, DX
	CMPQ    DX, R9
	CMOVQEQ R8, DX
	ADDQ    $128, SI
	CMPQ    SI, CX
	JB      step
	VZEROUPPER
	RET
