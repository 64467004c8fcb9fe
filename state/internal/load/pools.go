package load

import (
	"reflect"
	"sync"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/wire"
)

var poolType = reflect.TypeFor[sync.Pool]()

// pools gives each loaded sync.Pool the New of the target's pool at the same path.
// No file can hold that function, and code that takes from a pool counts on it.
type pools struct {
	contents map[reflect.Type]contents
	queue    []counterparts
	seen     map[view]bool
}

// counterparts are a loaded value, and the one that the target had at its path.
type counterparts struct{ now, was reflect.Value }

type view struct {
	at    mem.Ptr
	t     reflect.Type
	count int
}

// contents is what a type holds by value.
type contents struct{ pool, reference bool }

// notePools copies the roots before they are overwritten, if a pool lies outside them.
func (l *loader) notePools(n int) error {
	if l.pools.queue != nil || l.im.Blocks[n].Role == wire.AsRoot || !l.pools.contentsOf(l.blocks[n].plan.Go).pool {
		return nil
	}
	l.pools.seen = map[view]bool{}
	for _, root := range l.Roots {
		now, was := mem.Value(root.Plan.Go, root.At), reflect.New(root.Plan.Go).Elem()
		was.Set(now)
		l.pools.queue = append(l.pools.queue, counterparts{now, was})
	}
	return nil
}

func (p *pools) contentsOf(t reflect.Type) contents {
	c, known := p.contents[t]
	if known {
		return c
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		c.reference = true
	case reflect.Array:
		c = p.contentsOf(t.Elem())
	case reflect.Struct:
		c.pool = t == poolType
		for f := range t.Fields() {
			inner := p.contentsOf(f.Type)
			c = contents{c.pool || inner.pool, c.reference || inner.reference}
		}
	}
	if p.contents == nil {
		p.contents = map[reflect.Type]contents{}
	}
	p.contents[t] = c
	return c
}

// KeepPools gives each sync.Pool that now leads to the New of the pool at the same path in was.
func KeepPools(now, was reflect.Value) {
	p := pools{seen: map[view]bool{}, queue: []counterparts{{now, was}}}
	p.keepNew()
}

func (p *pools) keepNew() {
	for ; len(p.queue) > 0; p.queue = p.queue[1:] {
		p.pair(p.queue[0].now, p.queue[0].was)
	}
}

func (p *pools) pair(now, was reflect.Value) {
	if !now.IsValid() || !was.IsValid() || now.Type() != was.Type() || p.contentsOf(now.Type()) == (contents{}) {
		return
	}
	switch kind := now.Kind(); {
	case now.Type() == poolType:
		if now.CanAddr() && was.CanAddr() {
			if pool := mem.As[sync.Pool](now.Addr().UnsafePointer()); pool.New == nil {
				pool.New = mem.As[sync.Pool](was.Addr().UnsafePointer()).New
			}
		}
	case kind == reflect.Struct:
		for i := range now.NumField() {
			p.pair(now.Field(i), was.Field(i))
		}
	case kind == reflect.Interface, kind == reflect.Pointer && p.enters(now, was, 1):
		p.queue = append(p.queue, counterparts{now.Elem(), was.Elem()})
	case kind == reflect.Map && p.enters(now, was, 1):
		for key, value := range now.Seq2() {
			p.queue = append(p.queue, counterparts{value, was.MapIndex(key)})
		}
	case kind == reflect.Array, kind == reflect.Slice && p.enters(now, was, now.Len()):
		for i := range min(now.Len(), was.Len()) {
			p.queue = append(p.queue, counterparts{now.Index(i), was.Index(i)})
		}
	}
}

// enters reports whether a reference leads to loaded memory that may hold a pool, and has not been followed yet.
func (p *pools) enters(now, was reflect.Value, count int) bool {
	v := view{now.UnsafePointer(), now.Type(), count}
	if v.at == was.UnsafePointer() || was.IsNil() || p.seen[v] || p.contentsOf(v.t.Elem()) == (contents{}) {
		return false
	}
	p.seen[v] = true
	return true
}
