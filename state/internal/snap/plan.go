// Package snap saves the memory of a state and writes it back in place.
package snap

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
)

// Plan says which memory of a type to save and where it leads. It follows real fields, not logical forms.
type Plan struct {
	id     int
	typ    reflect.Type
	size   int
	inline bool

	spans  []span // the bytes to save; they take in padding, to be few
	words  []int  // pointers among them, which must be written through the collector's barrier
	runs   []span // the spans without the words
	steers []int  // the words and capacities that decide where the links lead
	masks  wordMasks
	links  []link
	plain  bool // the value is its bytes and nothing more
	whole  bool // one span covers the value

	elem, key     *Plan
	entries       *mem.MapType
	header, group *Plan // of a map that is saved as the memory that it is
	skipped       []skipped
	skips         bool // there are skipped parts, here or in a long array
}

type skipped struct {
	offset int
	typ    reflect.Type
}

type span struct{ offset, len int }

type linkKind uint8

const (
	toPointee linkKind = iota
	toElements
	toEntries
	toHeld
	toCaptures
	toReflected
	toArray   // a long array is a block of its own, to keep the plan short
	toSyncMap // saved and restored through its form
	toBuilder // the buffer of a strings.Builder
	toPool
	toView      // what a Pointees rule lists
	toPages     // the cells of a paged array, by way of its log
	toDirectory // from a map's header
	toGroups    // from a map's table
)

type link struct {
	kind   linkKind
	offset int
	plan   *Plan
	view   *rules.View
}

// Compiler makes and keeps the plans for one set of rules. It is safe for concurrent use.
type Compiler struct {
	rules *rules.Set

	mu              sync.Mutex
	plans           map[reflect.Type]*Plan
	count, mapTypes int
}

// NewCompiler returns a Compiler with no plans yet.
func NewCompiler(set *rules.Set) *Compiler {
	return &Compiler{rules: set, plans: map[reflect.Type]*Plan{}}
}

// Plan returns the plan of t.
func (c *Compiler) Plan(t reflect.Type) *Plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.compile(t)
}

func (c *Compiler) compile(t reflect.Type) *Plan {
	if p := c.plans[t]; p != nil {
		return p
	}
	b := c.begin(t)
	p := b.plan
	p.inline, c.plans[t] = mem.StoredInline(t), p
	b.add(t, 0, c.rules.Type(t), true)
	b.finish()
	switch t.Kind() {
	case reflect.Map:
		p.entries = mem.NewMapType(t, c.mapTypes)
		c.mapTypes++
		p.key, p.elem = c.compile(t.Key()), c.compile(t.Elem())
		p.header, p.group = c.compileMap(p.entries.Layout)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		if len(p.links) > 0 {
			p.elem = c.compile(t.Elem())
		}
	}
	return p
}

// builder flattens one type. It reads only the types, since the plans that it links to may be unfinished.
type builder struct {
	*Compiler
	plan *Plan
	gap  bool // something since the last span must not be written
}

func (c *Compiler) begin(t reflect.Type) *builder {
	c.count++
	return &builder{Compiler: c, plan: &Plan{id: c.count, typ: t, size: int(t.Size())}}
}

func (b *builder) finish() *Plan {
	p := b.plan
	if n := len(p.spans); n > 0 && !b.gap {
		p.spans[n-1].len = p.size - p.spans[n-1].offset
	}
	p.whole = len(p.spans) == 1 && p.spans[0].len == p.size
	p.plain = p.whole && len(p.words)+len(p.links) == 0
	slices.Sort(p.words)
	p.runs = withoutWords(p.spans, p.words)
	for _, l := range p.links {
		switch l.kind {
		case toPointee, toEntries, toCaptures, toPages, toDirectory, toGroups:
			p.steers = append(p.steers, l.offset)
		case toElements:
			p.steers = append(p.steers, l.offset, l.offset+2*mem.WordSize)
		case toHeld:
			p.steers = append(p.steers, l.offset, l.offset+mem.WordSize)
		default:
		}
	}
	p.masks = masksOf(p)
	return p
}

func withoutWords(spans []span, words []int) (runs []span) {
	for _, s := range spans {
		start, end := s.offset, s.offset+s.len
		for ; len(words) > 0 && words[0] < end; words = words[1:] {
			runs, start = append(runs, span{start, words[0] - start}), words[0]+mem.WordSize
		}
		runs = append(runs, span{start, end - start})
	}
	return slices.DeleteFunc(runs, func(s span) bool { return s.len == 0 })
}

const maxUnrolled = 16

func (b *builder) add(t reflect.Type, offset int, mode rules.Mode, follow bool) {
	if t.Size() == 0 {
		return
	}
	if mode == rules.Skipped {
		b.link(toPool, offset, t, follow && t == poolType)
		b.gap, b.plan.skips, b.plan.skipped = true, true, append(b.plan.skipped, skipped{offset, t})
		return
	}
	// A time.Location is read-only, but the local one is filled in lazily by whoever asks first.
	follow = follow && (!rules.IsOpaque(t) || rules.IsCallback(t)) && t != forms.TypeDescriptor && t != locationType && !b.rules.Handles.Requires(t)
	switch {
	case t == syncMapType:
		b.link(toSyncMap, offset, forms.SyncMap.Type, follow)
		b.gap = true
	case t == builderType:
		buffer, _ := t.FieldByName("buf")
		b.link(toBuilder, offset+int(buffer.Offset), t, follow)
		b.addStruct(t, offset, false)
	case t == valueType:
		b.link(toReflected, offset, t, follow)
		b.addStruct(t, offset, false)
	case t.Kind() == reflect.Struct:
		b.addStruct(t, offset, follow)
	case t.Kind() == reflect.Array:
		b.addArray(t, offset, follow)
	default:
		b.addLeaf(t, offset, follow)
	}
}

var (
	locationType = reflect.TypeFor[*time.Location]()
	syncMapType  = reflect.TypeFor[sync.Map]()
	poolType     = reflect.TypeFor[sync.Pool]()
	builderType  = reflect.TypeFor[strings.Builder]()
	valueType    = reflect.TypeFor[reflect.Value]()
)

func (b *builder) addStruct(t reflect.Type, offset int, follow bool) {
	if log, paged := pagelog.Offset(t); paged && follow {
		b.plan.links, follow = append(b.plan.links, link{kind: toPages, offset: offset + log}), false
	}
	fields, _ := b.rules.Fields(t) // mistakes are reported with the stored layout
	for _, f := range fields {
		b.add(f.Type, offset+f.Offset, f.Mode, follow)
	}
	for _, v := range b.rules.Views(t) {
		if follow {
			b.plan.links = append(b.plan.links, link{toView, offset, b.compile(v.Type), v})
		}
	}
}

func (b *builder) addArray(t reflect.Type, offset int, follow bool) {
	elem, mode := t.Elem(), b.rules.Type(t.Elem())
	probe := builder{Compiler: b.Compiler, plan: &Plan{}}
	probe.add(elem, 0, mode, follow)
	switch p := probe.plan; {
	case !p.skips && len(p.words)+len(p.links) == 0:
		b.keep(offset, int(t.Size()))
	case follow && t.Len()*(len(p.spans)+len(p.words)) > maxUnrolled:
		b.link(toArray, offset, t, true)
		b.gap, b.plan.skips = true, b.plan.skips || p.skips
	default:
		for i := range t.Len() {
			b.add(elem, offset+i*int(elem.Size()), mode, follow)
		}
	}
}

func (b *builder) addLeaf(t reflect.Type, offset int, follow bool) {
	b.keep(offset, int(t.Size()))
	switch t.Kind() {
	case reflect.Pointer:
		b.link(toPointee, offset, t, follow)
	case reflect.Slice:
		b.link(toElements, offset, t, follow)
	case reflect.Map:
		b.link(toEntries, offset, t, follow)
	case reflect.Interface:
		b.link(toHeld, offset, t, follow)
		b.plan.words = append(b.plan.words, offset+mem.WordSize)
	case reflect.Func:
		b.link(toCaptures, offset, t, follow)
	case reflect.String, reflect.Chan, reflect.UnsafePointer:
	default:
		return
	}
	b.plan.words = append(b.plan.words, offset)
}

func (b *builder) link(kind linkKind, offset int, t reflect.Type, follow bool) {
	if follow {
		b.plan.links = append(b.plan.links, link{kind: kind, offset: offset, plan: b.compile(t)})
	}
}

func (b *builder) keep(offset, size int) {
	spans := b.plan.spans
	switch {
	case len(spans) > 0 && !b.gap:
		spans[len(spans)-1].len = offset + size - spans[len(spans)-1].offset
	case !b.gap:
		b.plan.spans = append(b.plan.spans, span{0, offset + size})
	default:
		b.plan.spans = append(b.plan.spans, span{offset, size})
	}
	b.gap = false
}
