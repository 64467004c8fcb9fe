package inspect

import (
	"bytes"
	"slices"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// Stretch remembers which bytes of a state have changed over some ticks, so that a search for a change can pass over them.
// It takes twice the memory of one capture.
type Stretch struct {
	first         *Tree
	records, text []byte // not zero where a later state had another byte
}

// NewStretch starts at a state.
func NewStretch(first *Tree) *Stretch {
	return &Stretch{first, make([]byte, len(first.im.Records)), make([]byte, len(first.im.Text))}
}

// Add takes the state of the next tick. Blocks are paired by number, so one that is renumbered counts as changed.
func (s *Stretch) Add(next *Tree) {
	a, b := s.first.im, next.im
	markChanges(s.text, a.Text, b.Text)
	for n := 1; n < len(a.Blocks); n++ {
		was, now := &a.Blocks[n], []byte(nil)
		if n < len(b.Blocks) && b.Blocks[n].Role == was.Role && b.Blocks[n].Type.Name == was.Type.Name {
			now = b.Records[b.Blocks[n].Start:][:b.Blocks[n].Size()]
		}
		markChanges(s.records[was.Start:][:was.Size()], a.Records[was.Start:][:was.Size()], now)
	}
}

func markChanges(marks, was, now []byte) {
	common := min(len(was), len(now))
	if !bytes.Equal(was[:common], now[:common]) {
		for i, b := range now[:common] {
			marks[i] |= was[i] ^ b
		}
	}
	for i := common; i < len(marks); i++ {
		marks[i] = 1
	}
}

// Constant reports whether the value at a path is certain to have been the same on every tick.
func (s *Stretch) Constant(path string) bool {
	t, constant := s.first, true
	isClear := func(marks []byte) bool { return !slices.ContainsFunc(marks, func(mark byte) bool { return mark != 0 }) }
	t.note = func(v wire.Value) {
		constant = constant && isClear(s.records[v.At:][:v.Type.Width])
		if v.Type.Kind == wire.String {
			start, end := t.im.Span(v)
			constant = constant && isClear(s.text[start:end])
		} else if v.Type.Indirect && (v.Type.Kind == wire.Struct || v.Type.Kind == wire.Array) {
			constant = false
		}
	}
	defer func() { t.note = nil }()
	at, _, found := t.at(t.steps(path))
	if !found || at.Type.Kind > wire.String && at.origin.Type.Indirect {
		return false
	}
	if at.Type.Kind > wire.String {
		t.depend(at.origin) // which may be a slot of a pool, with more in it than the object
	}
	t.depend(at.Value)
	return constant
}
