package plan

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/released"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Compiler makes and keeps the plans for one set of rules and one purpose. It is safe for concurrent use.
type Compiler struct {
	Rules   *rules.Set
	Purpose wire.Purpose

	mu       sync.Mutex
	plans    map[reflect.Type]*Plan
	byWire   map[*wire.Type]*Plan
	maps     map[[2]*Plan]*Plan
	derived  map[any]*Plan
	unlinked []*Plan
	met      []reflect.Type
	problems []error
	sink     *Plan
}

// NewCompiler returns a Compiler with no plans yet.
func NewCompiler(set *rules.Set, purpose wire.Purpose) *Compiler {
	return &Compiler{
		Rules: set, Purpose: purpose,
		plans: map[reflect.Type]*Plan{}, byWire: map[*wire.Type]*Plan{}, maps: map[[2]*Plan]*Plan{}, derived: map[any]*Plan{},
	}
}

// Plan returns the plan of t. A type with a mistake in it is treated as if it had no tag or form: see Problem.
func (c *Compiler) Plan(t reflect.Type) *Plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.compile(t)
	// What a reference leads to is compiled after its holder, whose width it may need.
	for ; len(c.unlinked) > 0; c.unlinked = c.unlinked[1:] {
		c.link(c.unlinked[0])
	}
	return p
}

// Held is Plan for a type found inside an interface.
func (c *Compiler) Held(t reflect.Type) *Plan {
	c.meet(t)
	return c.InInterface(t)
}

func (c *Compiler) meet(t reflect.Type) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.met, t) {
		c.met = append(c.met, t)
		rules.Meet(t)
	}
}

// MeetHandles lets a load find the types in the tables of handles.
func (c *Compiler) MeetHandles() {
	for _, t := range c.Rules.Handles.Held() {
		c.meet(t)
	}
}

// Met returns the types found inside interfaces so far.
func (c *Compiler) Met() []reflect.Type {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.met)
}

// Of returns the plan that a layout belongs to.
func (c *Compiler) Of(t *wire.Type) *Plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byWire[t]
}

// Sink returns the plan of probe.Sink, or nil if no type so far leads to one.
func (c *Compiler) Sink() *Plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sink
}

// Problem returns the mistakes in the types compiled so far.
func (c *Compiler) Problem() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return errors.Join(c.problems...)
}

// NameOf implements forms.Names.
func (c *Compiler) NameOf(t reflect.Type) string {
	c.meet(t)
	return c.Rules.Name(t)
}

// TypeNamed implements forms.Names.
func (c *Compiler) TypeNamed(name string) (reflect.Type, error) {
	found := c.Rules.Resolve(name, c.Met())
	if len(found) != 1 {
		return nil, UnknownType(name, len(found))
	}
	return found[0], nil
}

// UnknownType is the error for a stored name that fits no type, or several.
func UnknownType(name string, fits int) error {
	if fits > 1 {
		return fmt.Errorf("%d types are named %s; give each a name of its own with state.Register", fits, name)
	}
	return fmt.Errorf("it holds a %s, %w; add it to the rules with state.Register", name, ErrUndeclared)
}

// ErrUndeclared is in the error for a stored name that fits no type.
var ErrUndeclared = errors.New("a type that this program has not declared")

func (c *Compiler) leavesOut(mode rules.Mode) bool {
	return mode > rules.Unhashed || mode == rules.Unhashed && c.Purpose == wire.ForComparing
}

func (c *Compiler) note(problem error) {
	if problem != nil {
		c.problems = append(c.problems, problem)
	}
}

func (c *Compiler) compile(t reflect.Type) *Plan {
	if p := c.plans[t]; p != nil {
		return p
	}
	p := &Plan{Go: t, Size: int(t.Size()), Wire: &wire.Type{Name: c.Rules.Name(t)}, Inline: mem.StoredInline(t)}
	p.NameHash = wire.NameHash(p.Wire.Name, 0)
	c.plans[t], c.byWire[p.Wire] = p, p
	if released.IsSink(t) {
		c.sink = p
	}
	p.Kind = c.classify(p)
	p.Width, p.Refs = p.Kind.Width(), p.Kind.IsRef() || p.Kind == wire.Interface
	p.Wire.Indirect = p.Refs || p.Kind == wire.String
	switch {
	case p.Kind == wire.Struct:
		c.compileFields(p)
	case p.Kind == wire.Array:
		p.Elem = c.compile(t.Elem())
		p.Wire.Elem, p.Wire.Len = p.Elem.Wire, t.Len()
		p.holds(p.Elem, t.Len())
	case p.Kind.IsRef():
		c.unlinked = append(c.unlinked, p)
	}
	if p.Nesting == wire.MaxNesting+1 {
		c.note(fmt.Errorf("%s nests structs and arrays more than %d deep; put a pointer in between", t, wire.MaxNesting))
	}
	p.Wire.Kind, p.Wire.Width = p.Kind, p.Width
	p.compileParts()
	return p
}

func (p *Plan) holds(inner *Plan, count int) {
	p.Width += count * inner.Width
	p.Nesting = max(p.Nesting, inner.Nesting+1)
	p.Refs = p.Refs || inner.Refs
	p.Wire.Indirect = p.Wire.Indirect || inner.Wire.Indirect
}

func (c *Compiler) compileFields(p *Plan) {
	fields, err := c.Rules.Fields(p.Go)
	c.note(err)
	for _, f := range fields {
		if f.Mode == rules.Added && c.Purpose == wire.ForLoading {
			p.Added = append(p.Added, Added{f.Offset, p.Go, f.Name, f.Type})
		}
		if c.leavesOut(f.Mode) {
			continue
		}
		if inner := c.compile(f.Type); inner.Width > 0 {
			p.Fields = append(p.Fields, Field{f.Offset, inner})
			p.Wire.Fields = append(p.Wire.Fields, wire.Field{Name: f.Name, At: p.Width, Type: inner.Wire})
			p.holds(inner, 1)
		}
	}
	for _, v := range c.Rules.Views(p.Go) {
		inner := c.compileView(v)
		p.Fields = append(p.Fields, Field{0, inner})
		p.Wire.Fields = append(p.Wire.Fields, wire.Field{Name: v.Name, At: p.Width, Type: inner.Wire})
		p.holds(inner, 1)
	}
}

// compileView makes a form that takes no memory and starts where its owner does.
// Loading it is all in the making of its pointees.
func (c *Compiler) compileView(v *rules.View) *Plan {
	const kind = wire.Form
	form := &forms.Form{Name: "state.Pointees/1", Type: v.Type, Get: v.Get, Load: func(_, _ mem.Ptr) error { return nil }}
	p := &Plan{Go: reflect.TypeFor[struct{}](), Kind: kind, Width: kind.Width(), Form: form, View: v, Refs: true}
	p.Wire = &wire.Type{Kind: kind, Name: c.Rules.Name(v.Type), Width: p.Width, Form: form.Name, Indirect: true}
	p.compileParts()
	c.byWire[p.Wire], c.unlinked = p, append(c.unlinked, p)
	return p
}

var kinds = map[reflect.Kind]wire.Kind{
	reflect.Bool: wire.Bool, reflect.String: wire.String,
	reflect.Int8: wire.Int8, reflect.Int16: wire.Int16, reflect.Int32: wire.Int32, reflect.Int64: wire.Int64,
	reflect.Uint8: wire.Uint8, reflect.Uint16: wire.Uint16, reflect.Uint32: wire.Uint32, reflect.Uint64: wire.Uint64,
	reflect.Int: wire.Int64, reflect.Uint: wire.Uint64, reflect.Uintptr: wire.Uint64,
	reflect.Float32: wire.Float32, reflect.Float64: wire.Float64,
	reflect.Complex64: wire.Complex64, reflect.Complex128: wire.Complex128,
	reflect.Pointer: wire.Pointer, reflect.Slice: wire.Slice, reflect.Map: wire.Map,
	reflect.Interface: wire.Interface, reflect.Array: wire.Array, reflect.Struct: wire.Struct,
}

func (c *Compiler) classify(p *Plan) wire.Kind {
	switch {
	case c.leavesOut(c.Rules.Type(p.Go)):
		return wire.Void
	case p.Go != forms.TypeDescriptor && c.Rules.Handles.Requires(p.Go):
		p.Handle = true
	case rules.IsCallback(p.Go):
		return wire.Interface
	case rules.IsOpaque(p.Go):
		return wire.Opaque
	case p.Go == forms.TypeDescriptor:
		p.Form = forms.ForTypeDescriptor(c)
	default:
		var err error
		p.Form, err = forms.For(p.Go)
		c.note(err)
	}
	if p.Form != nil {
		p.Wire.Form = p.Form.Name
		p.LogOffset, p.Paged = pagelog.Offset(p.Go)
		return wire.Form
	}
	return kinds[p.Go.Kind()]
}

func (c *Compiler) link(p *Plan) {
	if p.Kind == wire.Form {
		p.Elem = c.compile(p.Form.Type)
	} else {
		p.Elem = c.compile(p.Go.Elem())
	}
	p.Wire.Elem, p.Target, p.TargetCount = p.Elem.Wire, p.Elem, 1
	switch {
	case p.Kind == wire.Pointer && p.Elem.Kind == wire.Array:
		p.Target, p.TargetCount = p.Elem.Elem, p.Elem.Wire.Len
	case p.Kind == wire.Map:
		p.Key = c.compile(p.Go.Key())
		p.Wire.Key = p.Key.Wire
		pair := [2]*Plan{p.Key, p.Elem}
		if c.maps[pair] == nil {
			p.Map = mem.NewMapType(p.Go, len(c.maps))
			c.maps[pair] = p
		}
		p.Target = c.maps[pair]
		p.Map = p.Target.Map
	}
}
