// Package trace compares what two runs did in one tick, and follows a field back to where they began to differ.
package trace

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
)

// Comparison is one tick in two runs, or in one.
type Comparison struct {
	code *rewrite.Result
	runs []*run
	// target is the write of the field, or where the game stopped.
	target place
	// way leads from each tainted node that the target depends on towards the target.
	way *search
}

// place is a node of a run.
type place struct {
	run *run
	n   int32
}

func (p place) node() *node { return &p.run.nodes[p.n] }

func (p place) twin() place { return place{p.run.other, p.node().twin} }

// Compare reads the traces of a tick. path is the field in question, or empty if a run stopped. b may be nil.
func Compare(code *rewrite.Result, a, b *spy.Trace, path string) *Comparison {
	c := &Comparison{code: code, runs: []*run{read(code, a)}}
	if b != nil {
		c.runs = append(c.runs, read(code, b))
		align(c.runs[0], c.runs[1])
	}
	for _, r := range c.runs {
		r.link()
	}
	c.target = c.findTarget(path)
	c.way = searchFrom(c.target, true)
	return c
}

var fieldName = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

func (c *Comparison) findTarget(path string) place {
	counts := func(r *run, n int32) bool { return n != none && (r.other == nil || r.nodes[n].tainted) }
	latest := func(r *run, is func(*node) bool) int32 {
		for n := int32(len(r.nodes) - 1); n >= 0; n-- {
			if counts(r, n) && is(&r.nodes[n]) {
				return n
			}
		}
		return none
	}
	choices := []func(*run) int32{func(r *run) int32 {
		if path == "" && !r.trace.Returned {
			return latest(r, func(n *node) bool { return n.kind == started || n.kind == computed })
		}
		for _, n := range slices.Backward(r.writes) {
			if counts(r, n) {
				return n
			}
		}
		return none
	}}
	// In New there is no state to watch yet, and some paths cannot be followed.
	for _, name := range slices.Backward(fieldName.FindAllString(path, -1)) {
		choices = append(choices, func(r *run) int32 { return r.lastWriteOf(name) })
	}
	choices = append(choices, func(r *run) int32 {
		return latest(r, func(n *node) bool { return n.kind == ended || n.kind == returned })
	})
	for _, choose := range choices {
		for _, r := range slices.Backward(c.runs) {
			if n := choose(r); n != none {
				return place{r, n}
			}
		}
	}
	return place{}
}

func (r *run) lastWriteOf(name string) int32 {
	writers, last := r.lastTainted, int32(none)
	if r.other == nil {
		writers = r.lastWriter
	}
	for i, location := range r.code.Locations {
		if location.Name == name && (location.Scope == rewrite.Field || location.Scope == rewrite.Global) {
			last = max(last, writers[i])
		}
	}
	return last
}

// search is the nodes that one depends on, nearest first.
type search struct {
	order   []place
	towards map[place]place
}

const maxSearched = 1 << 19

func searchFrom(start place, onlyTainted bool) *search {
	s := &search{towards: map[place]place{}}
	visit := func(p, from place) {
		if _, seen := s.towards[p]; !seen && p.run != nil && p.n != none && (!onlyTainted || p.node().tainted) {
			s.towards[p], s.order = from, append(s.order, p)
		}
	}
	visit(start, place{})
	for i := 0; i < len(s.order) && i < maxSearched; i++ {
		p := s.order[i]
		// What only the other run wrote explains a difference as well.
		visit(p.twin(), p)
		if p.run.hasSameInputs(p.n) && onlyTainted {
			continue
		}
		for _, n := range p.run.dependencies(p.n) {
			visit(place{p.run, n}, p)
		}
	}
	return s
}

// values returns what a node was in the first run and in the second, if they differ and can be shown.
func (c *Comparison) values(p place) (a, b string) {
	if !p.node().differs || p.node().event == p.twin().node().event {
		return "", ""
	}
	if p.run != c.runs[0] {
		p = p.twin()
	}
	if a, b = p.text(), p.twin().text(); a == b {
		return "", ""
	}
	return a, b
}

func (p place) text() string {
	switch e := p.node().event; {
	case e.Kind == reflect.Bool:
		return strconv.FormatBool(e.Bits != 0)
	case e.Kind >= reflect.Int && e.Kind <= reflect.Int64:
		return strconv.FormatInt(int64(e.Bits), 10)
	case e.Kind >= reflect.Uint && e.Kind <= reflect.Uintptr:
		return strconv.FormatUint(e.Bits, 10)
	case e.Kind == reflect.Float32:
		return fmt.Sprint(float32(math.Float64frombits(e.Bits)))
	case e.Kind == reflect.Float64:
		return fmt.Sprint(math.Float64frombits(e.Bits))
	case e.Kind == reflect.String:
		if text, ok := p.run.trace.Texts[e.Bits]; ok {
			return strconv.Quote(text)
		}
	}
	return ""
}
