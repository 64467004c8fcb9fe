package main

import (
	"fmt"
	"slices"
	"strings"
)

const (
	registers          = 15 // Y15 is left alone, since Go keeps zero there
	vectorBytes        = 32
	none        vector = -1
)

// allocator assigns registers. When they run out, it evicts the vector whose next use is furthest away.
type allocator struct {
	program listing
	uses    [][]int // for each vector, the instructions that have yet to read it
	held    [registers]vector
	homes   map[vector]string // where a vector can be loaded from
	stack   int
	text    strings.Builder
}

// assemble returns the listing's text and the bytes of stack that it needs.
func (p listing) assemble() (text string, stack int) {
	a := allocator{program: p, uses: make([][]int, len(p)), homes: map[vector]string{}}
	for r := range a.held {
		a.held[r] = none
	}
	for i, in := range slices.Backward(p) {
		if in.effect || len(a.uses[i]) > 0 {
			for _, v := range in.inputs {
				a.uses[v] = slices.Insert(a.uses[v], 0, i)
			}
		}
	}
	for i, in := range p {
		switch {
		case !in.effect && len(a.uses[i]) == 0:
		case in.source != "" && !a.overwritten(vector(i)):
			a.homes[vector(i)] = in.source
		default:
			a.emit(vector(i), in)
		}
	}
	return a.text.String(), a.stack
}

// overwritten reports whether a load's address is stored to before the last use of what was loaded.
func (a *allocator) overwritten(v vector) bool {
	return slices.ContainsFunc(a.program[v:slices.Max(a.uses[v])], func(in instruction) bool {
		return in.effect && strings.HasSuffix(in.text, a.program[v].source)
	})
}

func (a *allocator) emit(result vector, in instruction) {
	var names []string
	for k, v := range in.inputs {
		r := slices.Index(a.held[:], v)
		if r < 0 && len(in.inputs) == 2 && k == 1 {
			names = append(names, "{1}", a.homes[v]) // this operand can come straight from memory
			continue
		}
		if r < 0 {
			r = a.claim(v, in.inputs)
			a.line(fmt.Sprintf("VMOVUPS %s, Y%d", a.homes[v], r))
		}
		names = append(names, fmt.Sprintf("{%d}", k), fmt.Sprintf("Y%d", r), fmt.Sprintf("{X%d}", k), fmt.Sprintf("X%d", r))
	}
	for _, v := range in.inputs {
		a.uses[v] = a.uses[v][1:]
	}
	if !in.effect {
		r := a.claim(result, nil)
		names = append(names, "{Y}", fmt.Sprintf("Y%d", r), "{X}", fmt.Sprintf("X%d", r))
	}
	for line := range strings.SplitSeq(strings.NewReplacer(names...).Replace(in.text), "\n") {
		a.line(line)
	}
}

// claim returns a register for v, which is none of those that hold the vectors in keep.
func (a *allocator) claim(v vector, keep []vector) int {
	best, furthest := 0, -1
	for r, held := range a.held {
		if held == none || len(a.uses[held]) == 0 {
			a.held[r] = v
			return r
		}
		if next := a.uses[held][0]; next > furthest && !slices.Contains(keep, held) {
			best, furthest = r, next
		}
	}
	if evicted := a.held[best]; a.homes[evicted] == "" {
		a.homes[evicted] = fmt.Sprintf("%d(SP)", a.stack)
		a.stack += vectorBytes
		a.line(fmt.Sprintf("VMOVUPS Y%d, %s", best, a.homes[evicted]))
	}
	a.held[best] = v
	return best
}

func (a *allocator) line(text string) { a.text.WriteString("\t" + text + "\n") }
