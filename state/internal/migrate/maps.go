package migrate

import (
	"errors"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A loadedMap is the holder around the entries of a map. It moves those whose keys the hook has changed all at once,
// since one may take the key that another gives up.
type loadedMap struct {
	*holder
	m       reflect.Value
	rekeyed []entryDraft
}

// An entryDraft is an entry as the hook may change it. placed is the key that it has in the map.
type entryDraft struct{ key, value, placed reflect.Value }

func (l *Loader) newMap(m reflect.Value, v wire.Value, outer *holder) *loadedMap {
	loaded := &loadedMap{holder: l.newHolder(v, outer), m: m}
	loaded.store, loaded.refresh = loaded.rekey, func() bool { return true }
	return loaded
}

func (lm *loadedMap) rekey() error {
	entries := lm.rekeyed
	lm.rekeyed = nil
	for _, e := range entries {
		e.value.Set(lm.m.MapIndex(e.placed))
		lm.m.SetMapIndex(e.placed, reflect.Value{})
	}
	for _, e := range entries {
		if lm.m.MapIndex(e.key).IsValid() {
			return errors.New("two of its keys are now equal; keep them apart, or merge their entries before the loop")
		}
		lm.m.SetMapIndex(e.key, e.value)
		e.placed.Set(e.key)
	}
	return nil
}

// entries loads one block of a map.
func (l *Loader) entries(p *pair, lm *loadedMap, b *wire.Block) {
	v := lm.value
	if b.Role == wire.AsTies || b.Stride() == 0 && b.Count > 1 {
		l.fail(v, errors.New("its entries are missing; the data is damaged"))
		return
	}
	keys, values := l.allocate(v, p.key.own, b.Count), l.allocate(v, p.elem.own, b.Count)
	placed := keys
	if holdsValues(p.key.own) {
		placed = l.allocate(v, p.key.own, b.Count)
	}
	if l.err != nil {
		return
	}
	draft := func(i int) entryDraft {
		at := func(own *plan.Plan, first mem.Ptr) reflect.Value {
			return mem.Value(own.Go, mem.Add(first, i*own.Size))
		}
		return entryDraft{at(p.key.own, keys), at(p.elem.own, values), at(p.key.own, placed)}
	}
	all := l.newHolder(v, lm.outer)
	all.store = func() error {
		want := lm.m.Len() + b.Count
		for i := range b.Count {
			e := draft(i)
			e.placed.Set(e.key)
			lm.m.SetMapIndex(e.key, e.value)
		}
		if lm.m.Len() != want {
			return errors.New("two of its keys are one in this build; give the map another name, and take the old one in the hook")
		}
		return nil
	}
	l.finishers = append(l.finishers, all)
	for i := range b.Count {
		key, value := b.Entry(i)
		toKey := place{at: mem.Add(keys, i*p.key.own.Size), keyDepth: 1}
		toValue := place{at: mem.Add(values, i*p.elem.own.Size), holder: lm.outer}
		if holdsValues(p.key.own) {
			toKey.holder = l.keyHolder(lm, draft(i))
			l.addSite(site{p.key, toKey.at, key, 1, toKey.holder})
		}
		if holdsValues(p.elem.own) {
			toValue.holder = l.valueHolder(lm, draft(i))
			l.addSite(site{p.elem, toValue.at, value, 1, toValue.holder})
		}
		l.value(p.key, toKey, key)
		l.value(p.elem, toValue, value)
	}
}

func holdsValues(p *plan.Plan) bool { return p.Kind >= wire.Form }

// lookUp returns the entry's value in the map, which is not valid if the hook has deleted it.
func (l *Loader) lookUp(lm *loadedMap, e entryDraft) reflect.Value {
	value := lm.m.MapIndex(e.placed)
	if !value.IsValid() && !e.placed.Equal(e.placed) { //nolint:gocritic // only a NaN differs from itself
		l.fail(lm.value, errors.New("a key holds a NaN, so state.Each cannot reach its entry; give the map another name, and go through the old one with Elements"))
	}
	return value
}

func (l *Loader) keyHolder(lm *loadedMap, e entryDraft) *holder {
	h := l.newHolder(lm.value, lm.holder)
	h.refresh = func() bool { return l.lookUp(lm, e).IsValid() }
	h.store = func() error {
		if h.refresh() {
			lm.rekeyed = append(lm.rekeyed, e)
		}
		return nil
	}
	return h
}

func (l *Loader) valueHolder(lm *loadedMap, e entryDraft) *holder {
	h := l.newHolder(lm.value, lm.outer)
	h.store = func() error {
		if l.lookUp(lm, e).IsValid() {
			lm.m.SetMapIndex(e.placed, e.value)
		}
		return nil
	}
	h.refresh = func() bool {
		now := l.lookUp(lm, e)
		if now.IsValid() {
			e.value.Set(now)
		}
		return now.IsValid()
	}
	return h
}
