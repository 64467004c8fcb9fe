package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A site is values that lie side by side in memory, and the first of the records that they were loaded from.
type site struct {
	*pair
	at     mem.Ptr
	first  wire.Value
	count  int
	holder *holder
}

func (l *Loader) addSite(s site) {
	if s.cells == nil && s.fit >= l.least && (s.own.Kind == wire.Struct || s.own.Kind == wire.Array) {
		l.sites = append(l.sites, s)
	}
}

// Each yields the address of every loaded struct of type t, with its record. What yield changes is then copied into the holders.
func (l *Loader) Each(t reflect.Type, yield func(mem.Ptr, Cursor) bool) {
	if t.Kind() != reflect.Struct {
		l.refuse(errors.New("state.Each needs a struct type, and not " + t.String() + "; for a pointer, name what it points to"))
		return
	}
	sites := slices.DeleteFunc(slices.Clone(l.sites), func(s site) bool { return !contains(s.own, t) })
	fresh, changed := map[*holder]bool{}, map[*holder]bool{}
	var before []byte
	for _, s := range sites {
		if !l.refresh(s.holder, fresh) {
			continue
		}
		goOn := l.visit(s, t, func(at mem.Ptr, v wire.Value) bool {
			memory := mem.Bytes(at, int(t.Size()))
			before = append(before[:0], memory...)
			goOn := yield(at, Cursor{l: l, value: v})
			for h := s.holder; h != nil && !changed[h] && !bytes.Equal(before, memory); h = h.outer {
				changed[h] = true
			}
			return goOn
		})
		if !goOn {
			break
		}
	}
	for _, h := range slices.SortedFunc(maps.Keys(changed), func(a, b *holder) int { return b.number - a.number }) {
		if l.err != nil {
			return
		}
		if err := h.safely(); err != nil && (!l.sample || !h.isForm) {
			l.fail(h.value, fmt.Errorf("it cannot hold what the hook has made of it in state.Each: %w", err))
		}
	}
}

// refresh brings in what the hook has changed so far, and reports whether the contents of h are still in the state.
func (l *Loader) refresh(h *holder, fresh map[*holder]bool) bool {
	var stale []*holder
	isThere := true
	for ; h != nil; h = h.outer {
		if known, seen := fresh[h]; seen {
			isThere = known
			break
		}
		stale = append(stale, h)
	}
	for _, h := range slices.Backward(stale) {
		if isThere && !h.refresh() {
			if isThere = h.isForm && l.sample; h.isForm && !l.sample {
				l.fail(h.value, errors.New("the hook has added or removed entries here, so state.Each cannot find the old ones; call it before that"))
			}
		}
		fresh[h] = isThere
	}
	return isThere
}

func contains(p *plan.Plan, t reflect.Type) bool {
	if p.Kind == wire.Array {
		return contains(p.Elem, t)
	}
	return p.Go == t || slices.ContainsFunc(p.Fields, func(f plan.Field) bool { return contains(f.Plan, t) })
}

func (l *Loader) visit(s site, t reflect.Type, yield func(mem.Ptr, wire.Value) bool) bool {
	if s.fit == never || s.cells != nil || s.stored.Width == 0 && s.own.Size == 0 || !contains(s.own, t) {
		return true
	}
	for i := range s.count {
		at, v := mem.Add(s.at, i*s.own.Size), wire.Value{Type: s.stored, At: s.first.At + i*s.stored.Width}
		switch {
		case s.own.Go == t:
			if !yield(at, v) {
				return false
			}
		case s.own.Kind == wire.Array:
			if !l.visit(site{s.elem, at, v.Index(0), min(s.stored.Len, s.own.Wire.Len), nil}, t, yield) {
				return false
			}
		case !l.isVacant(v):
			for _, f := range l.fieldsOf(s.pair).moves {
				if !l.visit(site{f.pair, mem.Add(at, f.offset), f.in(v), 1, nil}, t, yield) {
					return false
				}
			}
		}
	}
	return true
}
