package load

import (
	"reflect"
	"sync"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
)

// keepPools gives each sync.Pool in the first values of a block the New of the target's pool at the same path.
// No file can hold that function, and code that takes from a pool counts on it.
func (l *loader) keepPools(b *block, count int) {
	if count == 0 || b.at == b.was.Data {
		return
	}
	offsets, known := l.pools[b.plan]
	if !known {
		if l.pools == nil {
			l.pools = map[*plan.Plan][]int{}
		}
		offsets = poolsIn(b.plan.Go)
		l.pools[b.plan] = offsets
	}
	for _, offset := range offsets {
		for i := range count {
			at := i*b.plan.Size + offset
			mem.As[sync.Pool](mem.Add(b.at, at)).New = mem.As[sync.Pool](mem.Add(b.was.Data, at)).New
		}
	}
}

func poolsIn(t reflect.Type) (offsets []int) {
	switch {
	case t == reflect.TypeFor[sync.Pool]():
		return []int{0}
	case t.Kind() == reflect.Array:
		for _, inner := range poolsIn(t.Elem()) {
			for i := range t.Len() {
				offsets = append(offsets, i*int(t.Elem().Size())+inner)
			}
		}
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			for _, inner := range poolsIn(f.Type) {
				offsets = append(offsets, int(f.Offset)+inner)
			}
		}
	}
	return offsets
}
