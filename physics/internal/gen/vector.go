package main

import (
	"fmt"
	"slices"
	"strings"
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

// A listing is AVX2 code with unlimited registers.
type listing []instruction

func (p *listing) compute(text string, inputs ...vector) vector {
	*p = append(*p, instruction{text: text, inputs: inputs})
	return vector(len(*p) - 1)
}

func (p *listing) effect(text string, inputs ...vector) {
	*p = append(*p, instruction{text: text, inputs: inputs, effect: true})
}

func (p *listing) load(address string) vector {
	*p = append(*p, instruction{text: "VMOVUPS " + address + ", {Y}", source: address})
	return vector(len(*p) - 1)
}

// constant reads a whole vector from the pool, so that it can be an operand and needs no register.
func (p *listing) constant(bits uint32, pool map[uint32]bool) vector {
	pool[bits] = true
	return p.load(constantName(bits) + "(SB)")
}

func constantName(bits uint32) string { return fmt.Sprintf("bits%08x<>", bits) }

var mnemonics = map[opcode]string{add: "VADDPS", subtract: "VSUBPS", multiply: "VMULPS", divide: "VDIVPS", greater: "VMAXPS", lesser: "VMINPS"}

// vectorise does the program's operations on all lanes at once, and adds the constants that it needs to the pool.
func (p program) vectorise(pool map[uint32]bool, names []string, batch string) listing {
	var l listing
	results, gathered, masks := make([]vector, len(p)), map[number][4]vector{}, map[vector]vector{}
	for i, o := range p {
		a, b, c := results[o.inputs[0]], results[o.inputs[1]], results[o.inputs[2]]
		if o.twin && o.opcode != broadcast {
			o.at.slice.offset += "+" + batch + "__size"
			o.at.indices.offset += "+" + batch + "__size"
		}
		switch o.opcode {
		case constant:
			results[i] = l.constant(o.bits, pool)
		case load:
			results[i] = l.load(o.at.slice.operand(0))
		case broadcast:
			results[i] = l.compute("VBROADCASTSS " + o.at.slice.operand(0) + ", {Y}")
		case gather:
			gathered[number(i)] = l.gather(o.at.indices, base(o.at.slice, names))
		case component:
			results[i] = gathered[o.inputs[0]][o.bits]
		case store:
			l.effect("VMOVUPS {0}, "+o.at.slice.operand(0), a)
		case scatter:
			l.scatter(o.at.indices, base(o.at.slice, names), [4]vector{a, b, c, l.constant(0, pool)})
		case negate:
			results[i] = l.binary("VXORPS", a, l.constant(1<<31, pool))
		case abs:
			results[i] = l.binary("VANDPS", a, l.constant(1<<31-1, pool))
		case sqrt:
			results[i] = l.compute("VSQRTPS {0}, {Y}", a)
		case ifPositive:
			if _, known := masks[a]; !known {
				masks[a] = l.binary("VCMPPS $0x1e,", a, l.constant(0, pool))
			}
			results[i] = l.compute("VBLENDVPS {0}, {1}, {2}, {Y}", masks[a], b, c)
		default:
			results[i] = l.binary(mnemonics[o.opcode], a, b)
		}
	}
	return l
}

// binary computes a op b. Go's assembler lists operands backwards.
func (p *listing) binary(opcode string, a, b vector) vector {
	return p.compute(opcode+" {1}, {0}, {Y}", a, b)
}

// transpose swaps the rows and columns of the 4x4 matrices in the low and high halves of four vectors.
func (p *listing) transpose(v [4]vector) [4]vector {
	lowA, lowB := p.binary("VUNPCKLPS", v[0], v[1]), p.binary("VUNPCKLPS", v[2], v[3])
	highA, highB := p.binary("VUNPCKHPS", v[0], v[1]), p.binary("VUNPCKHPS", v[2], v[3])
	return [4]vector{
		p.binary("VUNPCKLPD", lowA, lowB), p.binary("VUNPCKHPD", lowA, lowB),
		p.binary("VUNPCKLPD", highA, highB), p.binary("VUNPCKHPD", highA, highB),
	}
}

// sliceRegister is the first of those that hold the frame's slices.
const sliceRegister = 8

// base returns the operand that addresses the element of a slice whose doubled index is in AX.
func base(slice place, names []string) string {
	return fmt.Sprintf("(R%d)(AX*8)", sliceRegister+slices.Index(names, strings.TrimPrefix(slice.path, "f.")))
}

func loadIndex(indices place, lane int) string {
	return fmt.Sprintf("MOVL %s, AX\nADDQ AX, AX\n", indices.operand(4*lane))
}

// gather loads whole Motions and transposes them, which is faster than VGATHERDPS.
func (p *listing) gather(indices place, operand string) [4]vector {
	var rows [4]vector
	for i := range rows {
		low, high := loadIndex(indices, i), loadIndex(indices, i+4)
		rows[i] = p.compute(low + "VMOVUPS " + operand + ", {X}\n" + high + "VINSERTF128 $1, " + operand + ", {Y}, {Y}")
	}
	return p.transpose(rows)
}

func (p *listing) scatter(indices place, operand string, columns [4]vector) {
	for i, row := range p.transpose(columns) {
		low, high := loadIndex(indices, i), loadIndex(indices, i+4)
		p.effect(low+"VMOVUPS {X0}, "+operand+"\n"+high+"VEXTRACTF128 $1, {0}, "+operand, row)
	}
}

func (p place) operand(bytes int) string {
	offset := p.offset[1:]
	if bytes != 0 {
		offset += fmt.Sprintf("+%d", bytes)
	}
	return fmt.Sprintf("(%s)(%s)", offset, p.register)
}
