package main

import "math"

// A number is named by the index of the operation that computes it. It stands for a float32 in each lane.
type number int

// A place is an address in the batch or the frame.
type place struct {
	register string
	offset   string // a sum of names from go_asm.h
	path     string // the same in Go
}

// An element is the Motion that each lane's index picks from one of the frame's slices.
type element struct{ slice, indices place }

type opcode int

const (
	constant  opcode = iota
	load             // from lanes
	broadcast        // from the frame
	gather           // of an element; it has no value itself
	component        // of a gather
	store
	scatter
	negate
	add
	subtract
	multiply
	divide
	sqrt
	abs
	greater
	lesser
	ifPositive
)

// An operation can be compared, which finds those that are repeated.
type operation struct {
	opcode opcode
	inputs [3]number
	arity  int
	bits   uint32 // of a constant, or which component
	at     element
	twin   bool // it is for the second of two batches
}

func (o operation) isEffect() bool { return o.opcode == store || o.opcode == scatter }

// A program is straight-line code, from which both the assembly and the portable Go are written.
type program []operation

func (p *program) append(o operation, inputs ...number) number {
	o.arity = copy(o.inputs[:], inputs)
	if o.opcode == constant || o.opcode >= negate {
		for i, earlier := range *p {
			if earlier == o {
				return number(i)
			}
		}
	}
	*p = append(*p, o)
	return number(len(*p) - 1)
}

func (p *program) constant(x float32) number {
	return p.append(operation{opcode: constant, bits: math.Float32bits(x)})
}

// compute leaves out only what cannot change a bit.
func (p *program) compute(code opcode, inputs ...number) number {
	if code == multiply {
		for k, n := range inputs {
			if o := (*p)[n]; o.opcode == constant && o.bits == math.Float32bits(1) {
				return inputs[1-k]
			}
		}
	}
	if o := (*p)[inputs[0]]; code == negate && o.opcode == constant {
		return p.constant(-math.Float32frombits(o.bits))
	}
	return p.append(operation{opcode: code}, inputs...)
}

// twice does the program on two batches in turn, an operation at a time. A kernel is one long chain of
// dependent operations, and a CPU does not look far enough ahead to overlap two of them by itself.
func (p program) twice() program {
	var both program
	for _, o := range p {
		twin := o
		for k, n := range o.inputs {
			o.inputs[k], twin.inputs[k] = 2*n, 2*n+1
			if p[n].opcode == constant || p[n].opcode == broadcast {
				twin.inputs[k]--
			}
		}
		twin.twin = true
		both = append(both, o, twin)
	}
	return both
}

// used reports which operations lead to an effect.
func (p program) used() []bool {
	used := make([]bool, len(p))
	for i := len(p) - 1; i >= 0; i-- {
		if used[i] = used[i] || p[i].isEffect(); used[i] {
			for _, n := range p[i].inputs[:p[i].arity] {
				used[n] = true
			}
		}
	}
	return used
}
