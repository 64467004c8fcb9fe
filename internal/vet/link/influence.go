package link

import (
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// influences returns the symbols whose values can affect the state.
func (p *program) influences(r *reached, states []summary.Symbol) map[summary.Symbol]bool {
	sources := map[summary.Symbol][]summary.Symbol{}
	queue := []summary.Symbol{summary.State}
	for _, v := range r.order {
		if v.escapes {
			queue = append(queue, v.symbol.Result())
		}
		if p.types[v.symbol] != nil { // an interface in the state may hold it
			states = append(states, v.symbol)
		}
		for _, node := range p.nodes[v.symbol] {
			for _, flow := range node.Flows {
				sources[flow.To] = append(sources[flow.To], flow.From)
			}
		}
	}
	for _, path := range p.paths {
		queue = append(queue, p.packages[path].Globals...)
	}
	compared := p.comparedFields(states)
	for to := range sources {
		// Nothing is known of the fields of an unnamed struct, or of a library's.
		if _, known := p.fields[to]; compared[to] || !known && p.isForeignField(to) {
			queue = append(queue, to)
		}
	}
	matters := map[summary.Symbol]bool{}
	for len(queue) > 0 {
		symbol := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; !matters[symbol] {
			matters[symbol], queue = true, append(queue, sources[symbol]...)
		}
	}
	return matters
}

// isForeignField tells a field from the other symbols: locals and parameters have a mark, and variables a package that is read.
func (p *program) isForeignField(symbol summary.Symbol) bool {
	owner := symbol[:max(0, strings.LastIndexByte(string(symbol), '.'))]
	return !strings.ContainsAny(string(symbol), "@#") && p.packages[string(owner)] == nil
}

// comparedFields returns the types and fields that a checksum of the state can cover.
func (p *program) comparedFields(queue []summary.Symbol) map[summary.Symbol]bool {
	exempt := map[summary.Symbol]bool{}
	for _, path := range p.paths {
		for _, symbol := range p.packages[path].Exempt {
			exempt[symbol] = true
		}
	}
	if slices.Contains(queue, summary.State) {
		for symbol := range p.types {
			queue = append(queue, symbol)
		}
	}
	compared := map[summary.Symbol]bool{}
	for i := 0; i < len(queue); i++ {
		symbol := queue[i]
		short := symbol[strings.LastIndexByte(string(symbol), '/')+1:] // as a rule by name may spell it
		if compared[symbol] || exempt[symbol] || exempt[short] || p.fields[symbol].Exempt {
			continue
		}
		compared[symbol], queue = true, append(queue, p.fields[symbol].Holds...)
		if t := p.types[symbol]; t != nil {
			queue = append(queue, t.Holds...)
		}
	}
	return compared
}
