package state

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/snap"
)

// OwnGlobals returns a private copy of the variables that [Global] rules declare. Lock waits until no other
// copy is in use and puts this one into the variables, where it stays until another is locked.
// Every copy starts from the values that the variables had when the first one was made.
func (s *Schema[T]) OwnGlobals() sync.Locker {
	var own globals
	for i, root := range s.memory.roots[1:] {
		if s.rules.Globals[i].Type == rules.MatchType { // each Sim has one of its own
			continue
		}
		entry, _ := variables.LoadOrStore(variableKey{root.At, s.rules.Globals[i].Type}, &variable{at: root.At})
		v := entry.(*variable)
		v.once.Do(func() { snap.NewSaver(s.memory.compiler).Save(&v.first, []snap.Root{root}, nil) })
		own = append(own, &variableCopy{variable: v})
	}
	// One order for all, so that two games which share some variables cannot deadlock.
	slices.SortFunc(own, func(a, b *variableCopy) int { return cmp.Compare(uintptr(a.at), uintptr(b.at)) })
	return own
}

// variables holds each declared variable of the process, whichever schemas declare it.
var variables sync.Map

type variableKey struct {
	at  mem.Ptr
	typ reflect.Type
}

type variable struct {
	at mem.Ptr

	// first is all the memory that copies have in common: what the variable led to at the start. Anything
	// allocated later belongs to one copy, so only these blocks are swapped, and nothing needs to be cloned.
	once  sync.Once
	first snap.Snapshot

	mu    sync.Mutex
	owner *variableCopy
}

type variableCopy struct {
	*variable
	parked *snap.Snapshot // nil until it is first swapped out
}

type globals []*variableCopy

func (g globals) Lock() {
	// All are parked before any is restored, because two variables may lead to the same memory.
	for _, c := range g {
		if c.mu.Lock(); c.owner != c && c.owner != nil {
			c.owner.parked = cmp.Or(c.owner.parked, new(snap.Snapshot))
			c.owner.parked.Retake(&c.first)
		}
	}
	for _, c := range g {
		if c.owner != c {
			c.owner = c
			cmp.Or(c.parked, &c.first).Restore()
		}
	}
}

func (g globals) Unlock() {
	for _, c := range g {
		c.mu.Unlock()
	}
}
