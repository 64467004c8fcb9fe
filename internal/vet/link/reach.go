package link

import (
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// visit tells how a symbol was first reached.
type visit struct {
	symbol  summary.Symbol
	from    *visit
	at      summary.Position
	startup bool // it runs only while package variables are initialized
	escapes bool // it is called through a value or an interface, by a caller that does not know it
}

// reached is a rapid type analysis: a method is reached once its type is put in an interface,
// and a method of that name is called through an interface that the type satisfies.
type reached struct {
	*program
	order    []*visit
	visits   map[summary.Symbol]*visit
	startup  bool
	boxed    map[string][]*summary.Type // by method
	invoked  map[string][]invocation
	deferred []deferredRef
	alive    map[summary.Symbol]*visit        // what the whole program runs
	waiting  map[summary.Symbol][]deferredRef // for the function that stores them
}

type invocation struct {
	summary.Invoke
	from *visit
}

type deferredRef struct {
	summary.Ref
	from *visit
}

// reach goes breadth first, so that chains are short, and leaves initializers until the simulation is done.
// What a field or variable holds counts only if the function that stores it is reached, or is alive elsewhere.
func (p *program) reach(entries []summary.Ref, alive map[summary.Symbol]*visit) *reached {
	r := &reached{
		program: p, alive: alive, visits: map[summary.Symbol]*visit{}, waiting: map[summary.Symbol][]deferredRef{},
		boxed: map[string][]*summary.Type{}, invoked: map[string][]invocation{},
	}
	for _, entry := range entries {
		r.add(entry, nil)
	}
	for next := 0; next < len(r.order); next++ {
		if r.follow(r.order[next]); next == len(r.order)-1 {
			r.startup = true
			for _, d := range r.deferred {
				r.add(d.Ref, d.from)
			}
			r.deferred = nil
		}
	}
	return r
}

func (r *reached) add(ref summary.Ref, from *visit) {
	if ref.By != "" && r.visits[ref.By] == nil && r.alive[ref.By] == nil {
		r.waiting[ref.By] = append(r.waiting[ref.By], deferredRef{ref, from})
		return
	}
	v := r.visits[ref.To]
	if v == nil {
		v = &visit{symbol: ref.To, from: from, at: ref.At, startup: r.startup}
		r.visits[ref.To], r.order = v, append(r.order, v)
	}
	v.escapes = v.escapes || !ref.Call
}

func (r *reached) follow(v *visit) {
	for _, d := range r.waiting[v.symbol] {
		r.add(d.Ref, d.from)
	}
	if t := r.types[v.symbol]; t != nil {
		for _, name := range slices.Sorted(maps.Keys(t.Methods)) {
			r.boxed[name] = append(r.boxed[name], t)
			for _, call := range r.invoked[name] {
				r.dispatch(call, t)
			}
		}
	}
	for _, node := range r.nodes[v.symbol] {
		for _, ref := range node.Refs {
			r.add(ref, v)
		}
		for _, ref := range node.Startup {
			r.deferred = append(r.deferred, deferredRef{ref, v})
		}
		for _, invoke := range node.Invokes {
			r.invoke(invocation{invoke, v})
		}
	}
}

func (r *reached) invoke(call invocation) {
	if slices.ContainsFunc(r.invoked[call.Method], func(seen invocation) bool { return slices.Equal(seen.Interface, call.Interface) }) {
		return
	}
	r.invoked[call.Method] = append(r.invoked[call.Method], call)
	for _, t := range r.boxed[call.Method] {
		r.dispatch(call, t)
	}
}

func (r *reached) dispatch(call invocation, t *summary.Type) {
	if !slices.ContainsFunc(call.Interface, func(name string) bool { return t.Methods[name] == "" }) {
		r.add(summary.Ref{To: t.Methods[call.Method], At: call.At}, call.from)
	}
}
