package inspect

import (
	"slices"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// orderedEntries compares two ordered.Maps key by key, so that one missing entry does not shift all the rest.
func (d *differ) orderedEntries(lenA, lenB int, a, b func(int) wire.Value) {
	inA, inB := d.a.listOrdered(lenA, a), d.b.listOrdered(lenB, b)
	d.matchEntries(inA, inB)
	keysA, keysB := commonKeys(inA, inB), commonKeys(inB, inA)
	for i := range min(len(keysA), len(keysB)) {
		if keysA[i] != keysB[i] {
			d.report(keysA[i], keysB[i], "the keys are in another order from these on")
			return
		}
	}
}

// nothing stands for a value that has no record, as in a set.
var nothing = wire.Value{Type: &wire.Type{Kind: wire.Struct, Name: "struct"}}

func (h *homes) listOrdered(n int, element func(int) wire.Value) []entry {
	list := make([]entry, n)
	for i := range list {
		v := element(i)
		list[i] = entry{h.keyStep(v.Field(0)), v.Field(0), nothing}
		if len(v.Type.Fields) > 1 {
			list[i].value = v.Field(1)
		}
	}
	return list
}

func commonKeys(list, other []entry) []string {
	inOther := make(map[string]bool, len(other))
	for _, e := range other {
		inOther[e.step] = true
	}
	var keys []string
	for _, e := range slices.DeleteFunc(slices.Clone(list), func(e entry) bool { return !inOther[e.step] }) {
		keys = append(keys, e.step[1:len(e.step)-1])
	}
	return keys
}
