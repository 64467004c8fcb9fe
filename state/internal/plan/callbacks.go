package plan

import (
	"reflect"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// In a sealed build a function is stored as an interface is. It holds a pointer to its captures, of a type that bears its name.

// IsCallback reports whether p is the plan of such a function.
func (p *Plan) IsCallback() bool { return p.Kind == wire.Interface && p.Go.Kind() == reflect.Func }

// Callback returns the plan of what a function holds. For nil, which is a function that is not registered, that is an opaque value.
func (c *Compiler) Callback(callback *seal.Callback) *Plan {
	if callback == nil {
		return c.derive(callback, func() *Plan {
			return &Plan{Go: reflect.TypeFor[func()](), Wire: &wire.Type{Kind: wire.Opaque, Name: wire.CallbackPrefix + "(not sealed)"}}
		})
	}
	pointer := c.Plan(callback.Captures)
	return c.derive(callback, func() *Plan {
		p, stored := *pointer, *pointer.Wire
		stored.Name, p.Wire = wire.CallbackPrefix+rules.CallbackName(callback), &stored
		return &p
	})
}

// InInterface is Plan for the value in an interface. The format has no interface directly inside another, so a function gets a struct around it.
func (c *Compiler) InInterface(t reflect.Type) *Plan {
	inner := c.Plan(t)
	if !inner.IsCallback() {
		return inner
	}
	return c.derive(t, func() *Plan {
		p := &Plan{Go: t, Fields: []Field{{0, inner}}}
		p.Wire = &wire.Type{Kind: wire.Struct, Name: inner.Wire.Name, Fields: []wire.Field{{Name: "func", Type: inner.Wire}}}
		p.holds(inner, 1)
		return p
	})
}

// derive keeps a plan that is not that of its Go type. key is a callback or a type.
func (c *Compiler) derive(key any, draft func() *Plan) *Plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.derived[key] == nil {
		p := draft()
		p.Kind, p.Size, p.Inline, p.NameHash = p.Wire.Kind, int(p.Go.Size()), true, wire.NameHash(p.Wire.Name, 0)
		p.Width = max(p.Width, p.Kind.Width())
		p.Wire.Width = p.Width
		p.compileParts()
		c.derived[key], c.byWire[p.Wire] = p, p
	}
	return c.derived[key]
}
