package migrate

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A holder is a map entry, an interface or a logical form. Its contents have no lasting address,
// so they are built in a draft, which is copied in once all inside it is finished.
type holder struct {
	value  wire.Value
	outer  *holder
	number int // an inner one has a higher number
	isForm bool

	store   func() error
	refresh func() bool // copies the contents back to the draft, if they are still there
}

func (l *Loader) newHolder(v wire.Value, outer *holder) *holder {
	l.holders++
	return &holder{value: v, outer: outer, number: l.holders}
}

// nearestForm returns the form that may copy what the slices and maps in h hold, as no other holder does.
// It gives up in a long chain of interfaces, which would cost quadratic time.
func (h *holder) nearestForm() *holder {
	for range wire.MaxNesting {
		if h == nil || h.isForm {
			return h
		}
		h = h.outer
	}
	return nil
}

func (l *Loader) finish(h *holder) {
	if l.err != nil {
		return
	}
	if err := h.safely(); err != nil && (!l.sample || !h.isForm) {
		l.fail(h.value, err)
	}
}

func (h *holder) safely() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the stored value is impossible: %v", r)
		}
	}()
	return h.store()
}

// draft loads v later, into memory of its own.
func (l *Loader) draft(p *pair, v wire.Value, h *holder, keyDepth int) mem.Ptr {
	at := l.allocate(h.value, p.own, 1)
	l.finishers = append(l.finishers, h)
	l.queue = append(l.queue, func() {
		l.addSite(site{p, at, v, 1, h})
		l.value(p, place{at: at, holder: h, keyDepth: keyDepth}, v)
	})
	return at
}

// Hashing a key recurses through the interfaces in it.
const maxKeyNesting = 1000

func (l *Loader) iface(p *pair, to place, v wire.Value) {
	stored := l.HeldType(v)
	if stored == nil {
		l.use(v)
		return
	}
	held := l.heldIn(p.own.Go, stored)
	switch {
	case held.pair == nil:
		l.explain(v, held.problem)
		return
	case held.fit < l.least:
		l.misfit(v, held.pair)
		return
	case to.keyDepth > maxKeyNesting:
		l.fail(v, fmt.Errorf("a map key nests more than %d interfaces", maxKeyNesting))
		return
	case to.keyDepth > 0:
		to.keyDepth++
	}
	l.note(v.At, 8, used) // a reference in the rest speaks for itself
	inside, box := l.Held(v)
	if box != 0 {
		l.use(v)
	}
	h, slot := l.newHolder(v, to.holder), mem.Value(p.own.Go, to.at)
	at := l.draft(held.pair, inside, h, to.keyDepth)
	h.store = func() error {
		switch {
		case held.callback == nil:
			slot.Set(mem.Value(held.own.Go, at))
		case *mem.As[mem.Ptr](at) == nil:
			return errors.New("the callback's captures are missing; the data is damaged")
		default:
			*mem.As[mem.Ptr](to.at) = held.callback.Bind(*mem.As[mem.Ptr](at))
		}
		return nil
	}
	h.refresh = func() bool {
		isThere := held.callback == nil && !slot.IsNil() && slot.Elem().Type() == held.own.Go
		if isThere {
			mem.Value(held.own.Go, at).Set(slot.Elem())
		}
		return isThere
	}
}

func (l *Loader) form(p *pair, to place, v wire.Value) {
	l.use(v)
	h := l.newHolder(v, to.holder)
	at := l.draft(p.elem, l.elem(l.Block(v), 0), h, to.keyDepth)
	h.isForm = true
	h.store = func() error { return p.own.Form.Load(to.at, at) }
	h.refresh = func() bool { return copyForm(p.own.Elem, at, p.own.Form.Get(to.at)) }
}

// copyForm keeps the addresses of the elements of to's slices, and fails if their number has changed.
func copyForm(p *plan.Plan, to, from mem.Ptr) bool {
	switch p.Kind {
	case wire.Struct:
		for _, f := range p.Fields {
			if !copyForm(f.Plan, mem.Add(to, f.Offset), mem.Add(from, f.Offset)) {
				return false
			}
		}
	case wire.Slice:
		draft, now := mem.Value(p.Go, to), mem.Value(p.Go, from)
		return draft.Len() == now.Len() && reflect.Copy(draft, now) == now.Len()
	default:
		mem.Value(p.Go, to).Set(mem.Value(p.Go, from))
	}
	return true
}
