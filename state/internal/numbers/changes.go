package numbers

import (
	"bytes"

	"github.com/lockstep/lockstep/internal/toolbox"
)

// values holds the numbers from one read to the next, so that a read costs what has changed, and not what a level holds.
type values struct {
	fields  []toolbox.Field
	numbers []float64
	setIn   []int // for each field, the read that last gave it a number
	reads   int

	// What this read and the one before have met. Whatever only that one has met is gone, and reads as 0.
	loose, looseBefore []int32
	lists, listsBefore []*memo
	inList             *memo

	dirty   []int32
	isDirty []bool
}

// memo is a list of plain values as it was last read.
type memo struct {
	records []byte
	fields  []int32
	metIn   int
}

// leastMemo is the size in bytes from which comparing is quicker than reading.
const leastMemo = 24

// Fields implements [toolbox.NumberReader].
func (v *values) Fields() []toolbox.Field { return v.fields }

// Changed implements [toolbox.NumberReader].
func (v *values) Changed() []int32 {
	changed := v.dirty
	for _, field := range changed {
		v.isDirty[field] = false
	}
	v.dirty = v.dirty[:0]
	return changed
}

func (v *values) set(field int32, number float64) {
	if v.numbers[field] = number; !v.isDirty[field] {
		v.isDirty[field], v.dirty = true, append(v.dirty, field)
	}
}

// put adds, since one node may stand for many elements.
func (v *values) put(n *node, number float64, label, float bool) {
	if n.field == noField {
		n.field = int32(len(v.fields))
		v.fields = append(v.fields, toolbox.Field{Path: n.path, Class: n.class, Holder: n.holder, Label: label, Float: float, Summed: n.summed})
		v.numbers, v.setIn, v.isDirty = append(v.numbers, 0), append(v.setIn, 0), append(v.isDirty, false)
	}
	switch field := n.field; {
	case v.setIn[field] == v.reads:
		v.set(field, v.numbers[field]+number)
		return
	case v.numbers[field] != number:
		v.set(field, number)
	}
	if v.setIn[n.field] = v.reads; v.inList != nil {
		v.inList.fields = append(v.inList.fields, n.field)
	} else {
		v.loose = append(v.loose, n.field)
	}
}

func (v *values) begin() {
	v.reads++
	v.loose, v.looseBefore = v.looseBefore[:0], v.loose
	v.lists, v.listsBefore = v.listsBefore[:0], v.lists
}

// beginList reports whether a list has to be read, and then the caller must set inList to nil afterwards.
func (v *values) beginList(m *memo, records []byte, isTrusted bool) bool {
	isSame := isTrusted && m.metIn == v.reads-1 && bytes.Equal(m.records, records)
	m.metIn, v.lists = v.reads, append(v.lists, m)
	if !isSame {
		v.looseBefore = append(v.looseBefore, m.fields...)
		m.records, m.fields, v.inList = append(m.records[:0], records...), m.fields[:0], m
	}
	return !isSame
}

func (v *values) end() {
	for _, m := range v.listsBefore {
		if m.metIn != v.reads {
			v.looseBefore, m.fields = append(v.looseBefore, m.fields...), m.fields[:0]
		}
	}
	for _, field := range v.looseBefore {
		if v.setIn[field] != v.reads && v.numbers[field] != 0 {
			v.set(field, 0)
		}
	}
}

// Effort implements [toolbox.NumberReader].
func (v *values) Effort() int { return len(v.looseBefore) }
