package main

import (
	"fmt"
	"math"
)

// A vector is named by the index of the instruction that computes it.
type vector int

// An instruction's text has {0}, {1}... for its inputs' registers, {X0} for the low half of the first,
// and {Y} or {X} for its result.
type instruction struct {
	text   string
	inputs []vector
	effect bool   // it has no result, and is kept for what it stores
	source string // the address of a plain load
}

// A program is straight-line code with unlimited registers.
type program []instruction

func (p *program) compute(text string, inputs ...vector) vector {
	*p = append(*p, instruction{text: text, inputs: inputs})
	return vector(len(*p) - 1)
}

func (p *program) effect(text string, inputs ...vector) {
	*p = append(*p, instruction{text: text, inputs: inputs, effect: true})
}

func (p *program) load(address string) vector {
	*p = append(*p, instruction{text: "VMOVUPS " + address + ", {Y}", source: address})
	return vector(len(*p) - 1)
}

func (p *program) constant(x float64) vector {
	switch {
	case math.Float64bits(x) == 0:
		return p.compute("VXORPS {Y}, {Y}, {Y}")
	case x == 0:
		return p.compute("VPCMPEQD {Y}, {Y}, {Y}\nVPSLLD $31, {Y}, {Y}")
	}
	return p.compute(fmt.Sprintf("MOVL $%#x, AX\nVMOVD AX, {X}\nVBROADCASTSS {X}, {Y}", math.Float32bits(float32(x))))
}

// binary computes a op b. Go's assembler lists operands backwards.
func (p *program) binary(opcode string, a, b vector) vector {
	return p.compute(opcode+" {1}, {0}, {Y}", a, b)
}

// transpose swaps the rows and columns of the 4x4 matrices in the low and high halves of four vectors.
func (p *program) transpose(v [4]vector) [4]vector {
	lowA, lowB := p.binary("VUNPCKLPS", v[0], v[1]), p.binary("VUNPCKLPS", v[2], v[3])
	highA, highB := p.binary("VUNPCKHPS", v[0], v[1]), p.binary("VUNPCKHPS", v[2], v[3])
	return [4]vector{
		p.binary("VUNPCKLPD", lowA, lowB), p.binary("VUNPCKHPD", lowA, lowB),
		p.binary("VUNPCKLPD", highA, highB), p.binary("VUNPCKHPD", highA, highB),
	}
}

// locate returns code that finds one lane's Motion, and the operand that then addresses it.
func (e element) locate(lane int) (code, operand string) {
	base := map[string]string{"+frame_velocities": "R8", "+frame_shifts": "R9"}[e.slice.offset]
	return fmt.Sprintf("MOVL %s, AX\nADDQ AX, AX\n", e.indices.operand(4*lane)), "(" + base + ")(AX*8)"
}

// gather loads whole Motions and transposes them, which is faster than VGATHERDPS.
func (p *program) gather(e element) motion {
	var rows [4]vector
	for i := range rows {
		low, operand := e.locate(i)
		high, _ := e.locate(i + 4)
		rows[i] = p.compute(low + "VMOVUPS " + operand + ", {X}\n" + high + "VINSERTF128 $1, " + operand + ", {Y}, {Y}")
	}
	columns := p.transpose(rows)
	return motion(columns[:3])
}

func (p *program) scatter(e element, m motion) {
	for i, row := range p.transpose([4]vector{m[0], m[1], m[2], p.constant(0)}) {
		low, operand := e.locate(i)
		high, _ := e.locate(i + 4)
		p.effect(low+"VMOVUPS {X0}, "+operand+"\n"+high+"VEXTRACTF128 $1, {0}, "+operand, row)
	}
}
